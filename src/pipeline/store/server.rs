//! A site on a server that is reached by SFTP or FTPS. Each file is staged under a name of its own,
//! and then renamed.

use super::address::ServerAddress;
use super::folder::STAGING;
use super::inventory::{Listed, Listing};
use super::remote::{Connection, Fetched, Mark};
use super::server_problems::{cannot, cannot_connect};
use crate::model::problem::Problem;
use crate::model::site::paths;
use crate::plumbing::remote::{
    Fault, Files, Ftps, Login, Outcome, Refusal, Sftp, Source, if_there,
};
use crate::plumbing::upload::Upload;
use crate::plumbing::{locked, permissions};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock};

/// A ledger ends with its checksum, so this many of its last bytes stand for all of it.
const MARK_BYTES: usize = 80;

pub struct Server {
    files: Box<dyn Files>,
    address: ServerAddress,
    may_write: bool,
    /// What the names of this job's staged files begin with, and how many it has given.
    job: String,
    staged: AtomicU64,
    /// For when other jobs' staged files have been removed to make room.
    cleared: Once,
    replaces: OnceLock<Result<(), Problem>>,
    /// That of the site's folder, or of the nearest one above it that is there.
    mode: OnceLock<u32>,
    clock_ahead: OnceLock<i64>,
    /// The folders that have been found missing, and made.
    made: Mutex<HashMap<String, Arc<Once>>>,
}

fn mark_of(bytes: &[u8]) -> Mark {
    String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(MARK_BYTES)..]).into()
}

fn trial<'a>() -> io::Result<Box<dyn Read + 'a>> {
    Ok(Box::new(&b"trial"[..]))
}

/// The top folder's path is empty.
fn parent_of(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(parent, _)| parent)
}

impl Server {
    pub fn connect(address: &str, may_write: bool, login: &Login) -> Result<Self, Problem> {
        let address = ServerAddress::parse(address)?;
        let refused = |refusal| cannot_connect(&address, refusal);
        let files: Box<dyn Files> = if address.is_ftp {
            Box::new(Ftps::connect(&address.account, login).map_err(refused)?)
        } else {
            Box::new(Sftp::connect(&address.account, login).map_err(refused)?)
        };
        Ok(Self {
            files,
            address,
            may_write,
            job: format!("{:016x}", RandomState::new().hash_one(())),
            staged: 0.into(),
            cleared: Once::new(),
            replaces: OnceLock::new(),
            mode: OnceLock::new(),
            clock_ahead: OnceLock::new(),
            made: Mutex::default(),
        })
    }

    fn path(&self, path: &str) -> String {
        format!("{}/{path}", self.address.root)
    }

    fn told<T>(&self, action: &str, path: &str, outcome: Outcome<T>) -> Result<T, Problem> {
        outcome.map_err(|fault| cannot(&self.address, action, path, fault))
    }

    fn mode(&self) -> u32 {
        *self.mode.get_or_init(|| {
            let root = &*self.address.root;
            let mut folders = std::iter::successors(Some(root), |path| parent_of(path));
            folders.find_map(|path| self.files.mode(path).ok()).flatten().unwrap_or(0)
        })
    }

    /// With those above it.
    fn make_folder(&self, path: &str) -> Outcome<()> {
        let make = || self.files.make_folder(path, permissions::for_folders(self.mode()));
        match (make(), parent_of(path)) {
            (Err(Fault::Missing(_)), Some(parent)) => {
                self.make_folder(parent).and_then(|()| make())
            }
            (outcome, _) => outcome,
        }
    }

    /// A server tells the time only as that of a file which has just been written.
    fn time(&self) -> Option<i64> {
        let staged = self.stage(&trial).ok()?;
        let time = self.files.modified(&staged);
        self.files.remove(&staged).and(time).ok()?
    }

    fn list_all(&self) -> Outcome<Listing> {
        let mut listing = Listing::default();
        let mut folders = Vec::from_iter([""].into_iter().chain(paths::FOLDERS).map(String::from));
        while !folders.is_empty() {
            let found =
                self.files.list(&folders.iter().map(|one| self.path(one)).collect::<Vec<_>>())?;
            for (folder, entries) in std::mem::take(&mut folders).into_iter().zip(found) {
                for entry in entries {
                    let name = entry.name;
                    let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                    let is_own = paths::is_legal(&path) || paths::FOLDERS.contains(&&*path);
                    let widened = |bits| permissions::widened(entry.mode?, bits);
                    if !entry.is_folder {
                        let is_closed = widened(permissions::for_files(self.mode())).is_some();
                        let (size, modified) = (entry.size, entry.modified);
                        listing.insert(path, Listed { size, modified, is_closed });
                    } else if is_own {
                        let wider = widened(permissions::for_folders(self.mode()));
                        if let Some(wider) = wider.filter(|_| self.may_write) {
                            self.files.set_mode(&self.path(&path), wider);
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

    /// Most files go into a folder that is already there, so it is made only when found missing.
    fn with_parent(&self, path: &str, action: impl Fn() -> Outcome<()>) -> Outcome<()> {
        let (None, Some(parent)) = (if_there(action())?, parent_of(path)) else {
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
    fn stage(&self, source: Source) -> Outcome<String> {
        let number = self.staged.fetch_add(1, Ordering::Relaxed);
        let staged = self.path(&format!("{STAGING}/{}-{number}", self.job));
        let bits = permissions::for_files(self.mode());
        let write = || self.with_parent(&staged, || self.files.write(&staged, source, bits));
        let mut written = write();
        if let Err(Fault::Full(_)) = written {
            self.cleared.call_once(|| self.clear_staging());
            written = write();
        }
        self.unless_placed(&staged, written).map(|()| staged)
    }

    /// A file that will never be used must not take up the quota.
    fn unless_placed(&self, staged: &str, outcome: Outcome<()>) -> Outcome<()> {
        outcome.inspect_err(|_| drop(self.files.remove(staged)))
    }

    /// A job that was killed has left its last files there.
    fn clear_staging(&self) {
        let entries = self.files.list(&[self.path(STAGING)]).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !entry.name.starts_with(&self.job)) {
            let _ = self.files.remove(&self.path(&format!("{STAGING}/{}", entry.name)));
        }
    }

    /// Tried once, before the first file goes.
    fn require_replacing(&self) -> Result<(), Problem> {
        let try_it = || {
            let stage = || self.told("write", STAGING, self.stage(&trial));
            let (one, other) = (stage()?, stage()?);
            let replaced = self.unless_placed(&one, self.files.replace(&one, &other));
            let _ = self.files.remove(&other);
            match replaced {
                Ok(()) | Err(Fault::Lost) => self.told("write", STAGING, replaced),
                Err(_) => Err(cannot_connect(&self.address, Refusal::NoReplacing)),
            }
        };
        if self.files.promises_to_replace() {
            Ok(())
        } else {
            self.replaces.get_or_init(try_it).clone()
        }
    }

    fn place(&self, source: Source, path: &str) -> Result<(), Problem> {
        self.require_replacing()?;
        let (staged, target) = (self.told("write", path, self.stage(source))?, self.path(path));
        let placed = self.with_parent(&target, || self.files.replace(&staged, &target));
        self.told("write", path, self.unless_placed(&staged, placed))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if *self.staged.get_mut() > 0 {
            let _ = self.files.remove_folder(&self.path(STAGING));
        }
    }
}

impl Connection for Server {
    fn address(&self) -> String {
        self.address.to_string()
    }

    fn fetch(&self, path: &str, unless: Option<&Mark>) -> Result<Fetched, Problem> {
        let (whole, told) = (self.path(path), |bytes| self.told("read", path, if_there(bytes)));
        let end = || told(self.files.read_end(&whole, MARK_BYTES));
        if unless.is_some() && end()?.map(|end| mark_of(&end)).as_ref() == unless {
            return Ok(Fetched::Unchanged);
        }
        Ok(told(self.files.read(&whole))?.map_or(Fetched::Absent, |bytes| {
            let mark = mark_of(&bytes);
            Fetched::Found(bytes, mark)
        }))
    }

    fn put(&self, path: &str, bytes: &[u8]) -> Result<Mark, Problem> {
        self.place(&|| Ok(Box::new(bytes)), path).map(|()| mark_of(bytes))
    }

    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem> {
        self.place(&|| Ok(Box::new(upload.open()?)), path)
    }

    fn put_new(&self, path: &str, bytes: &[u8]) -> Result<Option<Mark>, Problem> {
        self.require_replacing()?;
        let staged = self.told("write", path, self.stage(&|| Ok(Box::new(bytes))))?;
        match self.unless_placed(&staged, self.files.rename(&staged, &self.path(path))) {
            Err(_) if self.files.modified(&self.path(path)).is_ok() => Ok(None),
            outcome => self.told("write", path, outcome).map(|()| Some(mark_of(bytes))),
        }
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        if path == paths::PENDING {
            self.clear_staging();
        }
        self.told("remove", path, if_there(self.files.remove(&self.path(path))))?;
        let _ = path
            .rmatch_indices('/')
            .try_for_each(|(end, _)| self.files.remove_folder(&self.path(&path[..end])));
        Ok(())
    }

    fn list(&self) -> Result<Listing, Problem> {
        // Both will be needed, and now they cost no time of their own.
        std::thread::scope(|threads| {
            threads.spawn(|| (self.mode(), self.clock_ahead()));
            self.told("list", "", self.list_all())
        })
    }

    fn promote(&self, bytes: &[u8], _mark: &Mark) -> Result<(), Problem> {
        let pending = self.path(paths::PENDING);
        // A file that is newer than the ledger is taken to have been changed since.
        let now = chrono::Utc::now().timestamp() + self.clock_ahead();
        let is_newest = std::thread::scope(|threads| {
            threads.spawn(|| self.clear_staging());
            self.files.set_modified(&pending, now)
        });
        if !is_newest {
            self.put(paths::LEDGER, bytes)?;
            return self.told("remove", paths::PENDING, self.files.remove(&pending));
        }
        self.told("write", paths::LEDGER, self.files.replace(&pending, &self.path(paths::LEDGER)))
    }

    fn clock_ahead(&self) -> i64 {
        *self.clock_ahead.get_or_init(|| {
            let is_there = self.may_write && self.files.mode(&self.address.root).is_ok();
            let time = is_there.then(|| self.time()).flatten();
            time.map_or(0, |time| time - chrono::Utc::now().timestamp())
        })
    }

    fn parallelism(&self) -> usize {
        self.files.parallelism()
    }
}
