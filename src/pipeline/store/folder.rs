//! A site in a folder of this machine.

use super::{Origin, Store};
use crate::model::problem::{Problem, Topic};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::History;
use rayon::prelude::*;
use std::cell::RefCell;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Files are written here first, and take their place by renaming.
pub const STAGING: &str = ".oai-static-staging";

pub struct Folder {
    root: PathBuf,
    lock: Option<File>,
}

/// Most files go into a folder that is already there, so it is made only when found missing.
fn with_parent(path: &Path, action: impl Fn() -> io::Result<()>) -> Result<(), Problem> {
    let outcome = match (action(), path.parent()) {
        (Err(error), Some(parent)) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(parent).and_then(|()| action())
        }
        (outcome, _) => outcome,
    };
    outcome.map_err(|error| Problem::io("write", path, &error))
}

impl Folder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), lock: None }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Makes the folder, and keeps other builds and deploys out until this value is dropped or its
    /// process ends.
    pub fn lock(&mut self) -> Result<(), Problem> {
        fs::create_dir_all(&self.root)
            .map_err(|error| Problem::io("make the folder", &self.root, &error))?;
        self.take_lock(File::try_lock)?;
        self.clear_staging();
        Ok(())
    }

    /// Keeps builds out, but not other readers.
    pub fn lock_for_reading(&mut self) -> Result<(), Problem> {
        self.take_lock(File::try_lock_shared)
    }

    fn take_lock(&mut self, attempt: fn(&File) -> Result<(), TryLockError>) -> Result<(), Problem> {
        let unusable = |error| Problem::io("use the folder", &self.root, &error);
        let file = if cfg!(unix) {
            File::open(&self.root)
        } else {
            File::create(self.path(".oai-static-lock"))
        }
        .map_err(unusable)?;
        match attempt(&file) {
            Ok(()) => self.lock = Some(file),
            Err(TryLockError::WouldBlock) => return Err(self.busy()),
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
        }
        Ok(())
    }

    pub fn is_locked(&self) -> bool {
        self.lock.is_some()
    }

    pub fn busy(&self) -> Problem {
        Problem::error(
            Topic::FolderInUse,
            format!("another build or deploy is using {}", self.address()),
            "Run the command again when it has ended.",
        )
    }

    fn staged(&self, path: &str) -> PathBuf {
        [&self.root, Path::new(STAGING), Path::new(path)].iter().collect()
    }

    fn clear_staging(&self) {
        let _ = fs::remove_dir_all(self.path(STAGING));
    }

    pub fn stage(&self, path: &str, bytes: &[u8]) -> Result<(), Problem> {
        let staged = self.staged(path);
        // Every other file can be made again, so only the ledger is worth waiting for the disk.
        let is_history = paths::is_ledger(path);
        with_parent(&staged, || {
            let mut file = File::create(&staged)?;
            file.write_all(bytes).and_then(|()| if is_history { file.sync_data() } else { Ok(()) })
        })
    }

    /// Moves a staged file or folder into place.
    pub fn unstage(&self, path: &str) -> Result<(), Problem> {
        let target = self.path(path);
        with_parent(&target, || fs::rename(self.staged(path), &target))
    }

    /// Whether the file is here with this size and with bytes that `is_right` accepts. Reading is
    /// far cheaper than writing.
    pub fn holds(&self, path: &str, size: u64, is_right: impl Fn(&[u8]) -> bool) -> bool {
        thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
        let Ok(mut file) = File::open(self.path(path)) else { return false };
        let size = size as usize;
        BUFFER.with_borrow_mut(|found| {
            found.resize(found.len().max(size + 1), 0);
            // One byte more is asked for than should be there, so a single read settles the length.
            let Ok(first) = file.read(&mut found[..=size]) else { return false };
            let whole = first == size
                || (first < size
                    && file.read_exact(&mut found[first..size]).is_ok()
                    && matches!(file.read(&mut [0]), Ok(0)));
            whole && is_right(&found[..size])
        })
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_locked() {
            self.clear_staging();
        }
    }
}

impl Origin for Folder {
    fn address(&self) -> String {
        self.root.display().to_string()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        match fs::read(self.path(path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            outcome => {
                outcome.map(Some).map_err(|error| Problem::io("read", &self.path(path), &error))
            }
        }
    }
}

impl Store for Folder {
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.stage(path, bytes).and_then(|()| self.unstage(path))
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        match fs::remove_file(self.path(path)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Problem::io("remove", &self.path(path), &error));
            }
            _ => {}
        }
        // Only an empty folder can be removed this way.
        let _ = path
            .rmatch_indices('/')
            .try_for_each(|(end, _)| fs::remove_dir(self.path(&path[..end])));
        Ok(())
    }

    fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    fn lacking<'a>(
        &self,
        files: &'a [SiteFile],
        _live: &History,
    ) -> Result<Vec<&'a SiteFile>, Problem> {
        Ok(files
            .par_iter()
            .filter(|file| !self.holds(&file.path, file.size, |bytes| file.is(bytes)))
            .collect())
    }

    fn promote(&self, _pending: &[u8]) -> Result<(), Problem> {
        let ledger = self.path(paths::LEDGER);
        fs::rename(self.path(paths::PENDING), &ledger)
            .map_err(|error| Problem::io("write", &ledger, &error))
    }
}
