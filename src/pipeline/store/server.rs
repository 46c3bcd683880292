//! A site on a server that is reached by SFTP.

use super::folder::STAGING;
use super::remote::{Connection, Fetched, Listing, Mark};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::plumbing::sftp::{Outcome, Sftp, if_there};
use percent_encoding::percent_decode_str;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};

/// A ledger ends with its checksum, so this many of its last bytes stand for all of it.
const MARK_BYTES: usize = 80;

pub struct Server {
    sftp: Sftp,
    address: String,
    /// Absolute, or relative to the user's home.
    root: String,
    may_write: bool,
    has_staged: AtomicBool,
}

fn mark_of(bytes: &[u8]) -> Mark {
    String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(MARK_BYTES)..]).into()
}

impl Server {
    pub fn connect(address: &str, may_write: bool) -> Result<Self, Problem> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let is_plain = |url: &url::Url| {
            url.has_host()
                && url.password().is_none()
                && url.query().is_none()
                && url.fragment().is_none()
        };
        // The message leaves the address out, since it may hold a password.
        let url = url::Url::parse(address)
            .ok()
            .filter(is_plain)
            .filter(|url| !url.path().is_empty())
            .ok_or_else(|| {
                let fix = "Write sftp://user@host/var/www/oai, or \
             sftp://user@host:2222/~/public_html/oai for a folder in your home. Use a key, not a \
             password.";
                Problem::error(Topic::Address, "the SFTP address cannot be read", fix)
            })?;
        let user = Some(decoded(url.username())).filter(|user| !user.is_empty());
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let sftp = Sftp::connect(host, user.as_deref(), url.port()).map_err(|reason| {
            let fix = "Check that the `sftp` command can log in there. In CI, the job needs the \
                       private key and the server's line in known_hosts.";
            Problem::error(Topic::Sftp, format!("cannot connect to {address}: {reason}"), fix)
        })?;
        let path = decoded(url.path());
        let root = match path.trim_end_matches('/') {
            "/~" => ".",
            path => path.strip_prefix("/~/").unwrap_or(path),
        };
        let address = address.trim_end_matches('/').into();
        Ok(Self { sftp, address, root: root.into(), may_write, has_staged: false.into() })
    }

    fn path(&self, path: &str) -> String {
        format!("{}/{path}", self.root)
    }

    fn told<T>(&self, action: &str, path: &str, outcome: Outcome<T>) -> Result<T, Problem> {
        let fix = "Check the path, its permissions and the free space, and run the command again: \
                   it goes on where it stopped.";
        outcome.map_err(|error| {
            Problem::error(
                Topic::Sftp,
                format!("cannot {action} {}/{path}: {error}", self.address),
                fix,
            )
        })
    }

    /// Most files go into a folder that is already there, so it is made only when found missing.
    fn with_parent(&self, path: &str, action: impl Fn() -> Outcome<()>) -> Outcome<()> {
        match (if_there(action())?, path.rsplit_once('/')) {
            (None, Some((parent, _))) => self.sftp.make_folder(parent).and_then(|()| action()),
            _ => Ok(()),
        }
    }

    /// Writes the bytes under a name that no other job has, and gives that name.
    fn stage(&self, bytes: &[u8]) -> Outcome<String> {
        let staged = self.path(&format!("{STAGING}/{:016x}", RandomState::new().hash_one(())));
        self.has_staged.store(true, Ordering::Relaxed);
        self.with_parent(&staged, || self.sftp.write(&staged, bytes)).map(|()| staged)
    }

    /// A job that was killed has left its last files there.
    fn clear_staging(&self) {
        for entry in self.sftp.list(&self.path(STAGING)).unwrap_or_default() {
            let _ = self.sftp.remove(&self.path(&format!("{STAGING}/{}", entry.name)));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if *self.has_staged.get_mut() {
            let _ = self.sftp.remove_folder(&self.path(STAGING));
        }
    }
}

impl Connection for Server {
    fn address(&self) -> String {
        self.address.clone()
    }

    fn fetch(&self, path: &str, unless: Option<&Mark>) -> Result<Fetched, Problem> {
        let read = |last| self.told("read", path, if_there(self.sftp.read(&self.path(path), last)));
        if unless.is_some()
            && read(Some(MARK_BYTES as u64))?.map(|end| mark_of(&end)).as_ref() == unless
        {
            return Ok(Fetched::Unchanged);
        }
        Ok(read(None)?.map_or(Fetched::Absent, |bytes| {
            let mark = mark_of(&bytes);
            Fetched::Found(bytes, mark)
        }))
    }

    fn put(&self, path: &str, bytes: &[u8]) -> Result<Mark, Problem> {
        let target = self.path(path);
        let place =
            |staged: String| self.with_parent(&target, || self.sftp.replace(&staged, &target));
        self.told("write", path, self.stage(bytes).and_then(place)).map(|()| mark_of(bytes))
    }

    fn put_new(&self, path: &str, bytes: &[u8]) -> Result<Option<Mark>, Problem> {
        let staged = self.told("write", path, self.stage(bytes))?;
        match self.sftp.rename(&staged, &self.path(path)) {
            Err(_) if self.sftp.modified(&self.path(path)).is_ok() => {
                let _ = self.sftp.remove(&staged);
                Ok(None)
            }
            outcome => self.told("write", path, outcome).map(|()| Some(mark_of(bytes))),
        }
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        if path == paths::PENDING {
            self.clear_staging();
        }
        self.told("remove", path, if_there(self.sftp.remove(&self.path(path))))?;
        let _ = path
            .rmatch_indices('/')
            .try_for_each(|(end, _)| self.sftp.remove_folder(&self.path(&path[..end])));
        Ok(())
    }

    fn list(&self, folder: &str) -> Result<Listing, Problem> {
        let mut listing = Listing::new();
        for entry in self
            .told("list", folder, if_there(self.sftp.list(&self.path(folder))))?
            .unwrap_or_default()
        {
            let path = format!("{folder}/{}", entry.name);
            if !entry.is_folder {
                listing.insert(path, entry.size);
            } else if paths::is_legal(&path) {
                listing.extend(self.list(&path)?);
            }
        }
        Ok(listing)
    }

    fn promote(&self, _pending: &[u8], _mark: &Mark) -> Result<(), Problem> {
        self.clear_staging();
        let renamed = self.sftp.replace(&self.path(paths::PENDING), &self.path(paths::LEDGER));
        self.told("write", paths::LEDGER, renamed)
    }

    /// SFTP tells the time only as that of a file which has just been written.
    fn clock_ahead(&self) -> i64 {
        let time = || {
            let staged = self.stage(b"").ok()?;
            let modified = self.sftp.modified(&staged);
            self.sftp.remove(&staged).and(modified).ok()?
        };
        let is_there = self.may_write && self.sftp.modified(&self.path("")).is_ok();
        is_there
            .then(time)
            .flatten()
            .map_or(0, |time| i64::from(time) - chrono::Utc::now().timestamp())
    }
}
