//! Files on a server that is logged in to, by SFTP or by FTP with TLS.

mod ftps;
mod ftps_login;
mod login;
mod sftp;
mod sftp_replies;
mod ssh;

pub use ftps::Ftps;
pub use login::{Account, Login, PASSWORD_VARIABLE, Refusal};
pub use sftp::Sftp;
pub use ssh::answer_for_ssh;
use std::io::{self, Read};
use std::time::SystemTime;

/// Nothing larger is read into memory.
const LARGEST_FILE: u64 = 2 << 30;

/// Why a request has failed, with the server's own words.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The file or its folder is not there. Of a file that it cannot write, FTP says no more.
    Missing(String),
    Denied(String),
    /// The disk is full, or the account's quota is used up.
    Full(String),
    Lost,
    Other(String),
}

pub type Outcome<T> = Result<T, Fault>;

pub fn if_there<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Fault::Missing(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub size: Option<u64>,
    pub modified: Option<SystemTime>,
    pub mode: Option<u32>,
}

/// Gives the bytes from their start, as often as it is asked.
pub type Source<'a> = &'a (dyn Fn() -> io::Result<Box<dyn Read + 'a>> + Sync);

/// Paths are absolute, or begin with `.` for the account's home. Modes are Unix's, and a server
/// that refuses them still publishes well.
pub trait Files: Sync {
    fn read(&self, path: &str) -> Outcome<Vec<u8>>;

    /// So many of the file's last bytes. If it is replaced just then, they may be any of its bytes.
    fn read_end(&self, path: &str, length: usize) -> Outcome<Vec<u8>>;

    /// The file gets at least these bits of mode.
    fn write(&self, path: &str, source: Source, bits: u32) -> Outcome<()>;

    /// Fails if there is a file at `to`.
    fn rename(&self, from: &str, to: &str) -> Outcome<()>;

    fn replace(&self, from: &str, to: &str) -> Outcome<()>;

    /// Whether the server has said that [`Files::replace`] works.
    fn promises_to_replace(&self) -> bool;

    fn remove(&self, path: &str) -> Outcome<()>;

    /// In seconds since 1970, by the server's clock.
    fn modified(&self, file: &str) -> Outcome<Option<i64>>;

    /// Says whether it could.
    fn set_modified(&self, file: &str, time: i64) -> bool;

    /// It gets at least these bits of mode. One that is there already is no fault.
    fn make_folder(&self, path: &str, bits: u32) -> Outcome<()>;

    /// Fails unless it is empty.
    fn remove_folder(&self, path: &str) -> Outcome<()>;

    fn mode(&self, folder: &str) -> Outcome<Option<u32>>;

    fn set_mode(&self, path: &str, mode: u32);

    /// The entries of each of the folders. One that is not there has none.
    fn list(&self, folders: &[String]) -> Outcome<Vec<Vec<Entry>>>;

    /// How many requests are worth making at once.
    fn parallelism(&self) -> usize;
}
