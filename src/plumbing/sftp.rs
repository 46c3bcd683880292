//! Files on an SFTP server. The system's `ssh` makes the connection, so the user's keys, agent,
//! configuration and known hosts apply, and the server needs no shell.

use futures_util::{StreamExt, TryStreamExt, stream};
use russh_sftp::client::RawSftpSession;
use russh_sftp::client::error::Error;
use russh_sftp::protocol::{FileAttributes, OpenFlags, Packet, StatusCode};
use std::process::Stdio;
use tokio::io::AsyncReadExt;
use tokio::process::Command;
use tokio::runtime::Runtime;

/// Every server takes this much in one request.
const CHUNK: usize = 32_000;
/// Requests that are under way at once, so that distance costs little.
const WINDOW: usize = 64;
const LARGEST_FILE: u64 = 2 << 30;
/// A plain rename refuses to replace a file.
const REPLACE: &str = "posix-rename@openssh.com";
/// What the `sftp` command sets too, and compression, since ledgers and pages shrink to a fifth.
const SSH_OPTIONS: [&str; 7] = [
    "ForwardX11=no",
    "ForwardAgent=no",
    "PermitLocalCommand=no",
    "ClearAllForwardings=yes",
    "RequestTTY=no",
    "Compression=yes",
    "ServerAliveInterval=15",
];

pub type Outcome<T> = Result<T, Error>;

pub struct Sftp {
    session: RawSftpSession,
    runtime: Runtime,
}

pub struct Entry {
    pub name: String,
    pub size: Option<u64>,
    pub is_folder: bool,
}

/// None in the place of this status.
fn unless<T>(code: StatusCode, outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Error::Status(status)) if status.status_code == code => Ok(None),
        outcome => outcome.map(Some),
    }
}

pub fn if_there<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    unless(StatusCode::NoSuchFile, outcome)
}

async fn start(
    host: &str,
    user: Option<&str>,
    port: Option<u16>,
) -> Result<RawSftpSession, String> {
    let mut ssh = Command::new("ssh");
    ssh.args(SSH_OPTIONS.map(|option| format!("-o{option}")));
    ssh.args(user.into_iter().flat_map(|user| ["-l", user]))
        .args(port.map(|port| format!("-p{port}")));
    ssh.args(["-s", "--", host, "sftp"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child =
        ssh.spawn().map_err(|error| format!("the program ssh cannot be started: {error}"))?;
    let pipes = child.stdout.take().zip(child.stdin.take()).zip(child.stderr.take());
    let ((output, input), mut errors) = pipes.expect("all three are piped");
    let said = tokio::spawn(async move {
        let mut text = String::new();
        errors.read_to_string(&mut text).await.map(|_| text)
    });
    let session = RawSftpSession::new(tokio::io::join(output, input));
    // Long enough to type a passphrase.
    session.set_timeout(300);
    match session.init().await {
        Ok(version) if version.extensions.contains_key(REPLACE) => Ok(session),
        Ok(_) => Err(format!("the server cannot replace a file in one step: it lacks {REPLACE}")),
        Err(error) => {
            let _ = child.kill().await;
            let said = said.await.ok().and_then(Result::ok).filter(|text| !text.trim().is_empty());
            Err(said.map_or(error.to_string(), |text| {
                text.split_whitespace().collect::<Vec<_>>().join(" ")
            }))
        }
    }
}

impl Sftp {
    /// Fails with the reason.
    pub fn connect(host: &str, user: Option<&str>, port: Option<u16>) -> Result<Self, String> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| error.to_string())?;
        Ok(Self { session: runtime.block_on(start(host, user, port))?, runtime })
    }

    /// A server may give less than it is asked for.
    async fn read_chunk(&self, handle: &str, start: u64, length: usize) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            let reading = self.session.read(
                handle,
                start + bytes.len() as u64,
                (length - bytes.len()) as u32,
            );
            match unless(StatusCode::Eof, reading.await)? {
                Some(part) if !part.data.is_empty() => bytes.extend(part.data),
                _ => break,
            }
        }
        Ok(bytes)
    }

    /// The file, or only so many of its last bytes.
    pub fn read(&self, path: &str, last: Option<u64>) -> Outcome<Vec<u8>> {
        self.runtime.block_on(async {
            let handle =
                self.session.open(path, OpenFlags::READ, FileAttributes::empty()).await?.handle;
            let size =
                self.session.fstat(&handle).await?.attrs.size.filter(|&size| size <= LARGEST_FILE);
            let size =
                size.ok_or(Error::Limited("the file is too large, or of unknown size".into()))?;
            let starts = (last.map_or(0, |last| size.saturating_sub(last))..size).step_by(CHUNK);
            let chunks = stream::iter(starts)
                .map(|start| self.read_chunk(&handle, start, CHUNK.min((size - start) as usize)));
            let bytes = chunks.buffered(WINDOW).try_concat().await?;
            self.session.close(handle).await.map(|_| bytes)
        })
    }

    pub fn write(&self, path: &str, bytes: &[u8]) -> Outcome<()> {
        self.runtime.block_on(async {
            let flags = OpenFlags::WRITE | OpenFlags::CREATE | OpenFlags::TRUNCATE;
            let handle = self.session.open(path, flags, FileAttributes::empty()).await?.handle;
            let chunks = stream::iter(bytes.chunks(CHUNK).zip((0..).step_by(CHUNK)));
            let writes =
                chunks.map(|(chunk, start)| self.session.write(&handle, start, chunk.to_vec()));
            writes.buffered(WINDOW).try_for_each(async |_| Ok(())).await?;
            self.session.close(handle).await.map(drop)
        })
    }

    /// Fails if there is a file at `to`.
    pub fn rename(&self, from: &str, to: &str) -> Outcome<()> {
        self.runtime.block_on(self.session.rename(from, to)).map(drop)
    }

    pub fn replace(&self, from: &str, to: &str) -> Outcome<()> {
        let with_length =
            |path: &str| [&(path.len() as u32).to_be_bytes(), path.as_bytes()].concat();
        let request = self.session.extended(REPLACE, [from, to].map(with_length).concat());
        match self.runtime.block_on(request)? {
            Packet::Status(status) if status.status_code == StatusCode::Ok => Ok(()),
            Packet::Status(status) => Err(status.into()),
            _ => Err(Error::UnexpectedPacket),
        }
    }

    pub fn remove(&self, path: &str) -> Outcome<()> {
        self.runtime.block_on(self.session.remove(path)).map(drop)
    }

    /// With those above it.
    pub fn make_folder(&self, path: &str) -> Outcome<()> {
        let make = || self.runtime.block_on(self.session.mkdir(path, FileAttributes::empty()));
        let outcome = match (if_there(make()), path.rsplit_once('/')) {
            (Ok(None), Some((parent, _))) => {
                self.make_folder(parent).and_then(|()| make().map(drop))
            }
            (outcome, _) => outcome.map(drop),
        };
        // It may have been there, or another thread may have made it.
        outcome.or_else(|error| self.modified(path).map(drop).map_err(|_| error))
    }

    /// Fails unless it is empty.
    pub fn remove_folder(&self, path: &str) -> Outcome<()> {
        self.runtime.block_on(self.session.rmdir(path)).map(drop)
    }

    /// In seconds since 1970, by the server's clock.
    pub fn modified(&self, path: &str) -> Outcome<Option<u32>> {
        Ok(self.runtime.block_on(self.session.stat(path))?.attrs.mtime)
    }

    pub fn list(&self, path: &str) -> Outcome<Vec<Entry>> {
        self.runtime.block_on(async {
            let (handle, mut entries) = (self.session.opendir(path).await?.handle, Vec::new());
            while let Some(some) = unless(StatusCode::Eof, self.session.readdir(&handle).await)? {
                let real =
                    some.files.into_iter().filter(|file| !matches!(&*file.filename, "." | ".."));
                entries.extend(real.map(|file| Entry {
                    size: file.attrs.size,
                    is_folder: file.attrs.is_dir(),
                    name: file.filename,
                }));
            }
            self.session.close(handle).await.map(|_| entries)
        })
    }
}
