//! A site in a folder of this machine.

use super::inventory::{Listed, Listing};
use super::{Origin, Store};
use crate::model::problem::{Problem, Topic};
use crate::model::site::{SiteFile, paths};
use crate::plumbing::local::patiently;
use crate::plumbing::permissions;
use crate::plumbing::upload::Upload;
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
    /// The bits of the mode that its files need, if the umask would take them away.
    bits_to_add: Option<u32>,
}

#[cfg(unix)]
fn mode_of(metadata: &fs::Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata)
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn mode_of(_: &fs::Metadata) -> u32 {
    0
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn lockable(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows locks no folder, so a file stands for it, which goes when its last user does.
#[cfg(windows)]
fn lockable(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let path = folder.join(".oai-static-lock");
    File::options().write(true).create(true).custom_flags(DELETE_ON_CLOSE).open(path)
}

/// Says whether the file or folder lacked any of the bits.
fn widen(path: &Path, bits: u32) -> io::Result<bool> {
    let wider = permissions::widened(mode_of(&path.metadata()?), bits);
    wider.map_or(Ok(false), |mode| set_mode(path, mode).map(|()| true))
}

/// With those above it, each as open as the one that it lies in.
fn make_folders(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    if path.is_dir() {
        return Ok(());
    }
    let Some(parent) = path.parent() else { return Ok(()) };
    make_folders(parent)?;
    fs::create_dir_all(&path)?;
    // Some file systems have no modes to set.
    let _ = widen(&path, permissions::for_folders(mode_of(&parent.metadata()?)));
    Ok(())
}

/// Most files go into a folder that is already there, so it is made only when found missing.
fn with_parent(path: &Path, action: impl Fn() -> io::Result<()>) -> Result<(), Problem> {
    let outcome = match (action(), path.parent()) {
        (Err(error), Some(parent)) if error.kind() == ErrorKind::NotFound => {
            make_folders(parent).and_then(|()| action())
        }
        (outcome, _) => outcome,
    };
    outcome.map_err(|error| Problem::io("write", path, &error))
}

impl Folder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), lock: None, bits_to_add: None }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Makes the folder, and keeps other builds and deploys out until this value is dropped or its
    /// process ends.
    pub fn lock(&mut self) -> Result<(), Problem> {
        make_folders(&self.root)
            .map_err(|error| Problem::io("make the folder", &self.root, &error))?;
        self.take_lock(File::try_lock)?;
        self.clear_staging();
        // What a new folder lacks shows the umask, and spares most sites two calls for each file.
        let (staging, above) = (self.path(STAGING), self.mode());
        let trial = fs::create_dir(&staging)
            .and_then(|()| widen(&staging, permissions::for_folders(above)));
        self.bits_to_add = trial.is_ok_and(|lacked| lacked).then(|| permissions::for_files(above));
        Ok(())
    }

    fn mode(&self) -> u32 {
        self.root.metadata().map_or(0, |found| mode_of(&found))
    }

    fn list_into(&self, listing: &mut Listing, entries: Vec<(String, PathBuf)>) -> io::Result<()> {
        let above = self.mode();
        let found: Vec<_> =
            entries.into_par_iter().map(|(name, path)| (name, path.metadata(), path)).collect();
        for (name, metadata, path) in found {
            let Ok(metadata) = metadata else { continue };
            if !metadata.is_dir() {
                let wider = permissions::widened(mode_of(&metadata), permissions::for_files(above));
                let (size, modified) = (Some(metadata.len()), metadata.modified().ok());
                listing.insert(name, Listed { size, modified, is_closed: wider.is_some() });
                continue;
            }
            if self.is_locked() {
                let _ = widen(&path, permissions::for_folders(above));
            }
            let mut inner = Vec::new();
            for entry in fs::read_dir(&path)? {
                let entry = entry?;
                let name = format!("{name}/{}", entry.file_name().to_string_lossy());
                if paths::is_legal(&name) && !entry.file_type()?.is_symlink() {
                    inner.push((name, entry.path()));
                }
            }
            self.list_into(listing, inner)?;
        }
        Ok(())
    }

    fn list_below<'n>(&self, names: impl Iterator<Item = &'n str>) -> Result<Listing, Problem> {
        let (top, mut listing) =
            (names.map(|name| (name.into(), self.path(name))), Listing::default());
        let listed = self.list_into(&mut listing, top.collect());
        listed.map(|()| listing).map_err(|error| Problem::io("list", &self.root, &error))
    }

    /// With the files that say which there should be.
    pub fn list_scans(&self) -> Result<Listing, Problem> {
        let folder = paths::SCANS_FOLDER.trim_end_matches('/');
        self.list_below([folder, paths::SCANS_SENT, paths::LEDGER, paths::PENDING].into_iter())
    }

    /// Keeps builds out, but not other readers.
    pub fn lock_for_reading(&mut self) -> Result<(), Problem> {
        self.take_lock(File::try_lock_shared)
    }

    fn take_lock(&mut self, attempt: fn(&File) -> Result<(), TryLockError>) -> Result<(), Problem> {
        let unusable = |error| Problem::io("use the folder", &self.root, &error);
        let file = lockable(&self.root).map_err(unusable)?;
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
        self.stage_by(path, |file| file.write_all(bytes))
    }

    fn stage_by(
        &self,
        path: &str,
        write: impl Fn(&mut File) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let staged = self.staged(path);
        // Every other file can be made again, so only the ledger is worth waiting for the disk.
        let is_history = paths::is_ledger(path);
        with_parent(&staged, || {
            let mut file = File::create(&staged)?;
            if let Some(bits) = self.bits_to_add {
                widen(&staged, bits)?;
            }
            write(&mut file).and_then(|()| if is_history { file.sync_data() } else { Ok(()) })
        })
    }

    /// Moves a staged file or folder into place.
    pub fn unstage(&self, path: &str) -> Result<(), Problem> {
        let target = self.path(path);
        with_parent(&target, || patiently(|| fs::rename(self.staged(path), &target)))
    }

    /// Whether the file is here with this size and with bytes that `is_right` accepts. Reading is
    /// far cheaper than writing.
    pub fn has_exactly(&self, path: &str, size: u64, is_right: impl Fn(&[u8]) -> bool) -> bool {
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

    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem> {
        self.stage_by(path, |file| {
            io::copy(&mut io::BufReader::with_capacity(1 << 20, upload.open()?), file).map(drop)
        })?;
        self.unstage(path)
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        match patiently(|| fs::remove_file(self.path(path))) {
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

    fn list(&self) -> Result<Listing, Problem> {
        self.list_below(paths::AT_TOP.into_iter().chain(paths::FOLDERS))
    }

    fn holds(&self, file: &SiteFile) -> Result<bool, Problem> {
        if !paths::is_scan(&file.path) {
            return Ok(self.has_exactly(&file.path, file.size, |bytes| file.is(bytes)));
        }
        let hash = File::open(self.path(&file.path)).and_then(SiteFile::hash_of_all);
        Ok(hash.is_ok_and(|hash| Some(hash) == file.hash))
    }

    fn is_local(&self) -> bool {
        true
    }

    #[cfg(unix)]
    fn flush(&self) -> Result<(), Problem> {
        #[cfg(target_os = "linux")]
        if let Some(folder) = &self.lock {
            let flushed = rustix::fs::syncfs(folder);
            return flushed.map_err(|error| Problem::io("write", &self.root, &error.into()));
        }
        rustix::fs::sync();
        Ok(())
    }

    fn promote(&self, _pending: &[u8]) -> Result<(), Problem> {
        let (pending, ledger) = (self.path(paths::PENDING), self.path(paths::LEDGER));
        // A file that is newer than the ledger is taken to have been changed since.
        let now = std::time::SystemTime::now();
        let _ = File::options().write(true).open(&pending).and_then(|file| file.set_modified(now));
        patiently(|| fs::rename(&pending, &ledger))
            .map_err(|error| Problem::io("write", &ledger, &error))
    }
}
