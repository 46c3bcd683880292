//! A site on a server that is reached by SFTP.

use super::folder::STAGING;
use super::inventory::{Listed, Listing};
use super::permissions;
use super::remote::{Connection, Fetched, Mark};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::plumbing::locked;
use crate::plumbing::remote::sftp::{Entry, Outcome, Refusal, Sftp, explain, if_there};
use crate::plumbing::upload::Upload;
use percent_encoding::percent_decode_str;
use russh_sftp::protocol::FileAttributes;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock};
use std::time::{Duration, SystemTime};

/// A ledger ends with its checksum, so this many of its last bytes stand for all of it.
const MARK_BYTES: usize = 80;

pub struct Server {
    sftp: Sftp,
    address: String,
    /// Absolute, or relative to the user's home.
    root: String,
    may_write: bool,
    has_staged: AtomicBool,
    /// That of the site's folder, or of the nearest one above it that is there.
    mode: OnceLock<u32>,
    clock_ahead: OnceLock<i64>,
    /// The folders that have been found missing, and made.
    made: Mutex<HashMap<String, Arc<Once>>>,
}

fn mark_of(bytes: &[u8]) -> Mark {
    String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(MARK_BYTES)..]).into()
}

fn cannot_connect(address: &str, refusal: Refusal) -> Problem {
    let (reason, fix) = match refusal {
        Refusal::Login(said) => (
            said,
            "Check that the `sftp` command can log in there. In CI, the job needs the private key \
             and the server's line in known_hosts.",
        ),
        Refusal::Greeting => (
            "the account's shell prints a greeting before SFTP begins".into(),
            "On the server, take out what prints it, usually in ~/.bashrc or ~/.profile.",
        ),
        Refusal::NoReplacing => (
            "the server lacks the SFTP extension posix-rename, so it cannot replace a file in one \
             step"
                .into(),
            "Ask your host for it, and whether the account is read-only. Until then, build into a \
             folder and copy that with rsync, as the manual's page on publishing shows.",
        ),
    };
    Problem::error(Topic::Sftp, format!("cannot connect to {address}: {reason}"), fix)
}

fn parent_of(path: &str) -> Option<&str> {
    match path.rsplit_once('/') {
        None => (path != ".").then_some("."),
        Some(("", name)) => (!name.is_empty()).then_some("/"),
        Some((parent, _)) => Some(parent),
    }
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
        let sftp = Sftp::connect(host, user.as_deref(), url.port())
            .map_err(|refusal| cannot_connect(address, refusal))?;
        let path = decoded(url.path());
        let root = match path.trim_end_matches('/') {
            "/~" => ".",
            path => path.strip_prefix("/~/").unwrap_or(path),
        };
        let address = address.trim_end_matches('/').into();
        Ok(Self {
            sftp,
            address,
            root: root.into(),
            may_write,
            has_staged: false.into(),
            mode: OnceLock::new(),
            clock_ahead: OnceLock::new(),
            made: Mutex::default(),
        })
    }

    fn path(&self, path: &str) -> String {
        format!("{}/{path}", self.root)
    }

    fn told<T>(&self, action: &str, path: &str, outcome: Outcome<T>) -> Result<T, Problem> {
        outcome.map_err(|error| {
            let (reason, fix) = explain(&error);
            let cause = format!("cannot {action} {}/{path}: {reason}", self.address);
            Problem::error(Topic::Sftp, cause, fix)
        })
    }

    fn mode(&self) -> u32 {
        *self.mode.get_or_init(|| {
            let mut folders = std::iter::successors(Some(&*self.root), |path| parent_of(path));
            let found = folders.find_map(|path| self.sftp.attributes(&format!("{path}/")).ok());
            found.and_then(|found| found.permissions).unwrap_or(0)
        })
    }

    /// Some servers refuse modes, and still publish well.
    fn open_folder(&self, path: &str, mode: Option<u32>) {
        let bits = permissions::for_folders(self.mode());
        if let Some(wider) = mode.and_then(|mode| permissions::widened(mode, bits)) {
            let _ = self.sftp.set_mode(path, wider);
        }
    }

    /// With those above it.
    fn make_folder(&self, path: &str) -> Outcome<()> {
        let made = match (if_there(self.sftp.make_folder(path)), parent_of(path)) {
            (Ok(None), Some(parent)) => {
                self.make_folder(parent).and_then(|()| self.sftp.make_folder(path))
            }
            (outcome, _) => outcome.map(drop),
        };
        match (made, self.sftp.attributes(path)) {
            (Ok(()), found) => self.open_folder(path, found?.permissions),
            // It was there, or another job has made it.
            (Err(_), Ok(_)) => {}
            (Err(error), Err(_)) => return Err(error),
        }
        Ok(())
    }

    /// SFTP tells the time only as that of a file which has just been written.
    fn time(&self) -> Option<u32> {
        let staged = self.stage(b"").ok()?;
        let attributes = self.sftp.attributes(&staged);
        self.sftp.remove(&staged).and(attributes).ok()?.mtime
    }

    fn list_all(&self) -> Outcome<Listing> {
        let mut listing = Listing::default();
        let mut folders = Vec::from_iter([""].into_iter().chain(paths::FOLDERS).map(String::from));
        while !folders.is_empty() {
            let found =
                self.sftp.list(&folders.iter().map(|one| self.path(one)).collect::<Vec<_>>())?;
            for (folder, entries) in std::mem::take(&mut folders).into_iter().zip(found) {
                for Entry { name, attributes } in entries {
                    let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                    let is_own = paths::is_legal(&path) || paths::FOLDERS.contains(&&*path);
                    if !attributes.is_dir() {
                        listing.insert(path, self.listed(&attributes));
                    } else if is_own {
                        if self.may_write {
                            self.open_folder(&self.path(&path), attributes.permissions);
                        }
                        if !folder.is_empty() {
                            folders.push(path);
                        }
                    }
                }
            }
        }
        Ok(listing)
    }

    fn listed(&self, attributes: &FileAttributes) -> Listed {
        let bits = permissions::for_files(self.mode());
        let since = attributes.mtime.map(|seconds| Duration::from_secs(seconds.into()));
        Listed {
            size: attributes.size,
            modified: since.map(|since| SystemTime::UNIX_EPOCH + since),
            is_closed: attributes.permissions.is_some_and(|mode| mode & bits != bits),
        }
    }

    /// Most files go into a folder that is already there, so it is made only when found missing.
    fn with_parent(&self, path: &str, action: impl Fn() -> Outcome<()>) -> Outcome<()> {
        let (None, Some((parent, _))) = (if_there(action())?, path.rsplit_once('/')) else {
            return Ok(());
        };
        // Many threads find the same folder missing at once, and one of them makes it.
        let once = locked(&self.made).entry(parent.into()).or_insert(Once::new().into()).clone();
        once.call_once(|| drop(self.make_folder(parent)));
        match if_there(action())? {
            Some(()) => Ok(()),
            // That failed, or the folder has been removed again since.
            None => self.make_folder(parent).and_then(|()| action()),
        }
    }

    /// Writes the bytes under a name that no other job has, and gives that name.
    fn stage(&self, bytes: &[u8]) -> Outcome<String> {
        self.stage_from(|| Ok(bytes))
    }

    fn stage_from<R: Read>(&self, open: impl Fn() -> io::Result<R>) -> Outcome<String> {
        let staged = self.path(&format!("{STAGING}/{:016x}", RandomState::new().hash_one(())));
        self.has_staged.store(true, Ordering::Relaxed);
        let bits = permissions::for_files(self.mode());
        let mode = (bits != 0).then_some(0o600 | bits);
        self.with_parent(&staged, || self.sftp.write(&staged, open(), mode)).map(|()| staged)
    }

    fn place(&self, staged: Outcome<String>, path: &str) -> Result<(), Problem> {
        let target = self.path(path);
        let place =
            |staged: String| self.with_parent(&target, || self.sftp.replace(&staged, &target));
        self.told("write", path, staged.and_then(place))
    }

    /// A job that was killed has left its last files there.
    fn clear_staging(&self) {
        for entry in self.sftp.list(&[self.path(STAGING)]).into_iter().flatten().flatten() {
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
        let (whole, told) = (self.path(path), |bytes| self.told("read", path, if_there(bytes)));
        let end = || told(self.sftp.read_end(&whole, MARK_BYTES));
        if unless.is_some() && end()?.map(|end| mark_of(&end)).as_ref() == unless {
            return Ok(Fetched::Unchanged);
        }
        Ok(told(self.sftp.read(&whole))?.map_or(Fetched::Absent, |bytes| {
            let mark = mark_of(&bytes);
            Fetched::Found(bytes, mark)
        }))
    }

    fn put(&self, path: &str, bytes: &[u8]) -> Result<Mark, Problem> {
        self.place(self.stage(bytes), path).map(|()| mark_of(bytes))
    }

    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem> {
        self.place(self.stage_from(|| upload.open()), path)
    }

    fn put_new(&self, path: &str, bytes: &[u8]) -> Result<Option<Mark>, Problem> {
        let staged = self.told("write", path, self.stage(bytes))?;
        match self.sftp.rename(&staged, &self.path(path)) {
            Err(_) if self.sftp.attributes(&self.path(path)).is_ok() => {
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

    fn list(&self) -> Result<Listing, Problem> {
        // Both will be needed, and now they cost no time of their own.
        std::thread::scope(|threads| {
            threads.spawn(|| (self.mode(), self.clock_ahead()));
            self.told("list", "", self.list_all())
        })
    }

    fn promote(&self, _pending: &[u8], _mark: &Mark) -> Result<(), Problem> {
        let pending = self.path(paths::PENDING);
        std::thread::scope(|threads| {
            threads.spawn(|| self.clear_staging());
            // A file that is newer than the ledger is taken to have been changed since.
            let now = chrono::Utc::now().timestamp() + self.clock_ahead();
            let _ = self.sftp.set_modified(&pending, now as u32);
        });
        self.told("write", paths::LEDGER, self.sftp.replace(&pending, &self.path(paths::LEDGER)))
    }

    fn clock_ahead(&self) -> i64 {
        *self.clock_ahead.get_or_init(|| {
            let is_there = self.may_write && self.sftp.attributes(&self.path("")).is_ok();
            let time = is_there.then(|| self.time()).flatten();
            time.map_or(0, |time| i64::from(time) - chrono::Utc::now().timestamp())
        })
    }

    fn parallelism(&self) -> usize {
        self.sftp.parallelism
    }
}
