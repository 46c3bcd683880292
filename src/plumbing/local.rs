//! What this computer's files need on Windows, where other programs hold them.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;
/// In milliseconds.
const PAUSES: [u64; 6] = [50, 100, 200, 400, 800, 800];

/// Whether another program, such as Excel, has the file open.
pub fn is_held(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// For a rename or a removal. A virus scanner holds each new file for a moment, and with it the
/// folder that it lies in.
pub fn patiently(action: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    with_pauses(action, if cfg!(windows) { &PAUSES } else { &[] })
}

fn with_pauses(mut action: impl FnMut() -> io::Result<()>, pauses: &[u64]) -> io::Result<()> {
    for pause in pauses {
        match action() {
            Err(error)
                if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) =>
            {
                std::thread::sleep(Duration::from_millis(*pause));
            }
            outcome => return outcome,
        }
    }
    action()
}

/// Without links, where the drive can tell. Some virtual ones cannot.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| path.metadata().and_then(|_| std::path::absolute(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_held_file_is_waited_for_and_not_for_ever() {
        let tries = |mut errors: Vec<i32>| {
            let action = || errors.pop().map_or(Ok(()), |n| Err(io::Error::from_raw_os_error(n)));
            with_pauses(action, &[0, 0]).is_ok()
        };
        assert!(tries(vec![5, 32]) && !tries(vec![32, 32, 32]) && !tries(vec![2]));
    }
}
