//! A double click on the program, or a folder that is dropped on it, stands for `preview`.

use clap::CommandFactory;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Windows gives a console of its own to a program that no shell has started.
#[cfg(windows)]
fn is_started_by_click(_program: &Path) -> bool {
    let mut ids = [0; 2];
    // SAFETY: the length is that of the buffer.
    unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(ids.as_mut_ptr(), 2) == 1 }
}

/// The Finder has Terminal run the program by its whole path, in the user's home.
#[cfg(not(windows))]
fn is_started_by_click(program: &Path) -> bool {
    std::env::var_os("TERM_PROGRAM").is_some_and(|name| name == "Apple_Terminal")
        && program.is_absolute()
        && std::env::current_dir().ok() == std::env::home_dir()
}

/// The folder to preview, if the arguments name no command.
pub fn folder(arguments: &[OsString]) -> Option<PathBuf> {
    match arguments {
        [program] if is_started_by_click(Path::new(program)) => {
            Some(std::env::current_exe().ok()?.parent()?.into())
        }
        [_, word]
            if word == "help" || super::Arguments::command().find_subcommand(word).is_some() =>
        {
            None
        }
        [_, dropped] if Path::new(dropped).is_dir() => Some(dropped.into()),
        // A sheet that is dropped stands for the folder that it lies in.
        [_, dropped] if Path::new(dropped).is_absolute() && Path::new(dropped).is_file() => {
            Path::new(dropped).parent().map(Into::into)
        }
        _ => None,
    }
}

/// The window would close with the program, before anyone has read why it ended.
pub fn keep_window_open() {
    if cfg!(windows) && is_started_by_click(Path::new("")) {
        super::report::say("Press Enter to close this window.");
        let _ = std::io::stdin().lines().next();
    }
}
