//! Writes a file that people own and edit, such as the configuration.

use super::local::patiently;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

/// Puts the bytes in the file's place in one step, so that a failed write leaves the old file or
/// none. A link stays a link, and the file keeps its mode and, where that is allowed, its owner.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = real.parent().unwrap_or(&real);
    fs::create_dir_all(folder)?;
    // Made in this way, a new file gets the usual mode, and not that of a temporary one.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = real.metadata() {
        keep_owner(new.as_file(), &old);
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    // It is closed first, and removed again unless it has got its name.
    let staged = new.into_temp_path();
    patiently(|| fs::rename(&staged, &real))
}

/// Only root may give a file away, but any member of a group may keep it in that group.
#[cfg(unix)]
fn keep_owner(new: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    if fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
        let _ = fchown(new, None, Some(old.gid()));
    }
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    #[test]
    fn a_file_keeps_its_mode_its_owner_and_the_link_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("a"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o660)).unwrap();
        // Anybody but root stays the owner, which must then be kept too.
        let _ = chown(&file, Some(1234), Some(1234));
        symlink(&file, &link).unwrap();
        let state = || file.metadata().map(|one| (one.mode(), one.uid(), one.gid())).unwrap();
        let before = state();
        save(&link, b"new").unwrap();
        assert_eq!((state(), fs::read(&file).unwrap()), (before, b"new".into()));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_new_file_has_the_usual_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (usual, saved) = (folder.path().join("a"), folder.path().join("b/c"));
        fs::write(&usual, "").unwrap();
        save(&saved, b"").unwrap();
        assert_eq!(saved.metadata().unwrap().mode(), usual.metadata().unwrap().mode());
    }
}
