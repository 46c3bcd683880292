//! Files on an SFTP server. The system's `ssh` makes the connection, so the user's keys, agent,
//! configuration and known hosts apply, and the server needs no shell.

use super::sftp_replies;
use futures_util::future::{join, join3};
use futures_util::stream::FuturesOrdered;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use russh_sftp::client::RawSftpSession;
use russh_sftp::client::error::Error;
use russh_sftp::protocol::{FileAttributes, OpenFlags, Packet, StatusCode};
use std::io::{self, Read};
use std::process::Stdio;
use tokio::io::{AsyncReadExt, BufReader};
use tokio::process::Command;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

/// Every server takes this much in one request.
const CHUNK: usize = 32_000;
/// Requests that are under way at once, so that distance costs little.
const WINDOW: usize = 64;
/// The library keeps handles as text, and so garbles OpenSSH's from the 128th on.
const MOST_OPEN_FILES: usize = 120;
/// For a server that states no limit.
const SAFE_OPEN_FILES: usize = 48;
/// Each gives about a hundred names.
const LISTING_WINDOW: usize = 16;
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
    can_flush: bool,
    /// A permit for each file or folder that may be open.
    handles: Semaphore,
    /// How many requests are worth making at once. Not all of them hold a file open.
    pub parallelism: usize,
}

pub struct Entry {
    pub name: String,
    pub attributes: FileAttributes,
}

/// Why no connection came about.
pub enum Refusal {
    /// What `ssh` said.
    Login(String),
    /// Something other than SFTP came first.
    Greeting,
    NoReplacing,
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

/// It also gives the names of the server's extensions.
async fn start(
    host: &str,
    user: Option<&str>,
    port: Option<u16>,
) -> Result<(RawSftpSession, Vec<String>), Refusal> {
    let mut ssh = Command::new("ssh");
    ssh.args(SSH_OPTIONS.map(|option| format!("-o{option}")));
    ssh.args(user.into_iter().flat_map(|user| ["-l", user]))
        .args(port.map(|port| format!("-p{port}")));
    ssh.args(["-s", "--", host, "sftp"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = ssh
        .spawn()
        .map_err(|error| Refusal::Login(format!("the program ssh cannot be started: {error}")))?;
    let pipes = child.stdout.take().zip(child.stdin.take()).zip(child.stderr.take());
    let ((output, input), mut errors) = pipes.expect("all three are piped");
    let said = tokio::spawn(async move {
        let mut text = String::new();
        errors.read_to_string(&mut text).await.map(|_| text)
    });
    let (replies, relayed) = tokio::io::duplex(WINDOW * CHUNK);
    let relay = tokio::spawn(sftp_replies::relay(BufReader::new(output), relayed));
    let session = RawSftpSession::new(tokio::io::join(replies, input));
    // Long enough to type a passphrase.
    session.set_timeout(300);
    match session.init().await {
        Ok(version) if version.extensions.contains_key(REPLACE) => {
            Ok((session, version.extensions.into_keys().collect()))
        }
        Ok(_) => Err(Refusal::NoReplacing),
        Err(error) => {
            let _ = child.kill().await;
            if matches!(relay.await, Ok(Err(end)) if end.kind() == std::io::ErrorKind::InvalidData)
            {
                return Err(Refusal::Greeting);
            }
            let said = said.await.ok().and_then(Result::ok).filter(|text| !text.trim().is_empty());
            let on_one_line = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
            Err(Refusal::Login(said.map_or(error.to_string(), on_one_line)))
        }
    }
}

fn with_mode(mode: u32) -> FileAttributes {
    FileAttributes { permissions: Some(mode), ..FileAttributes::empty() }
}

impl Sftp {
    pub fn connect(host: &str, user: Option<&str>, port: Option<u16>) -> Result<Self, Refusal> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| Refusal::Login(error.to_string()))?;
        let (session, extensions) = runtime.block_on(start(host, user, port))?;
        let has = |name: &str| extensions.iter().any(|own| own == name);
        let limits = has("limits@openssh.com").then(|| runtime.block_on(session.limits()).ok());
        let open_files = match limits.flatten().map(|limits| limits.max_open_handles as usize) {
            Some(0) => MOST_OPEN_FILES,
            Some(limit) => MOST_OPEN_FILES.min(limit),
            None => SAFE_OPEN_FILES,
        };
        let (can_flush, handles) = (has("fsync@openssh.com"), Semaphore::new(open_files));
        Ok(Self { session, runtime, can_flush, handles, parallelism: open_files * 3 / 2 })
    }

    /// Sends the request, and does not wait. For what was only read, the answer does not matter.
    fn close_later(&self, handle: String) {
        self.session.close(handle).now_or_never();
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

    pub fn read(&self, path: &str) -> Outcome<Vec<u8>> {
        self.runtime.block_on(async {
            let _permit = self.handles.acquire().await;
            let handle =
                self.session.open(path, OpenFlags::READ, FileAttributes::empty()).await?.handle;
            // Most files end within their first chunk, so that is asked for beside the size.
            let first = self.session.read(&handle, 0, CHUNK as u32);
            let (attributes, first) = join(self.session.fstat(&handle), first).await;
            let size = attributes?.attrs.size.filter(|&size| size <= LARGEST_FILE);
            let size =
                size.ok_or(Error::Limited("the file is too large, or of unknown size".into()))?;
            let first = unless(StatusCode::Eof, first)?;
            let mut bytes = first.map(|part| part.data.to_vec()).unwrap_or_default();
            let chunks = stream::iter((bytes.len() as u64..size).step_by(CHUNK))
                .map(|start| self.read_chunk(&handle, start, CHUNK.min((size - start) as usize)));
            bytes.append(&mut chunks.buffered(WINDOW).try_concat().await?);
            self.close_later(handle);
            Ok(bytes)
        })
    }

    /// So many of the file's last bytes. If it is replaced just then, they may be any of its bytes.
    pub fn read_end(&self, path: &str, length: usize) -> Outcome<Vec<u8>> {
        self.runtime.block_on(async {
            let _permit = self.handles.acquire().await;
            let opening = self.session.open(path, OpenFlags::READ, FileAttributes::empty());
            let (opened, attributes) = join(opening, self.session.stat(path)).await;
            let handle = opened?.handle;
            let size = attributes.ok().and_then(|found| found.attrs.size).unwrap_or(0);
            let start = size.saturating_sub(length as u64);
            let bytes = self.read_chunk(&handle, start, (size - start) as usize).await;
            self.close_later(handle);
            bytes
        })
    }

    /// The file is on the server's disk when this returns, if the server can promise that.
    pub fn write(
        &self,
        path: &str,
        source: io::Result<impl Read>,
        mode: Option<u32>,
    ) -> Outcome<()> {
        let unreadable = |error: io::Error| Error::Limited(error.to_string());
        let mut source = source.map_err(unreadable)?;
        let mut next_chunk = || {
            let mut chunk = Vec::with_capacity(CHUNK);
            source.by_ref().take(CHUNK as u64).read_to_end(&mut chunk).map_err(unreadable)?;
            Ok::<_, Error>(chunk)
        };
        let flags = OpenFlags::WRITE | OpenFlags::CREATE | OpenFlags::TRUNCATE;
        self.runtime.block_on(async {
            let _permit = self.handles.acquire().await;
            let handle = self.session.open(path, flags, FileAttributes::empty()).await?.handle;
            let (mut last, mut end, mut writes) = (next_chunk()?, 0, FuturesOrdered::new());
            while last.len() == CHUNK {
                let full = std::mem::replace(&mut last, next_chunk()?);
                writes.push_back(self.session.write(&handle, end, full));
                end += CHUNK as u64;
                if writes.len() == WINDOW {
                    writes.try_next().await?;
                }
            }
            writes.try_for_each(async |_| Ok(())).await?;
            // A server takes one file's requests in order, so none of these waits for an answer.
            let set_mode = async { Some(self.session.fsetstat(&handle, with_mode(mode?)).await) };
            let flush = async {
                if self.can_flush { self.session.fsync(&handle).await.map(drop) } else { Ok(()) }
            };
            let finish = join3(self.session.write(&handle, end, last), set_mode, flush);
            // Some servers refuse modes, and still publish well.
            let ((written, _, flushed), closed) = join(finish, self.session.close(&handle)).await;
            written.and(flushed).and(closed).map(drop)
        })
    }

    /// Gives the file this time, in seconds since 1970.
    pub fn set_modified(&self, path: &str, time: u32) -> Outcome<()> {
        let times =
            FileAttributes { atime: Some(time), mtime: Some(time), ..FileAttributes::empty() };
        self.runtime.block_on(self.session.setstat(path, times)).map(drop)
    }

    pub fn set_mode(&self, path: &str, mode: u32) -> Outcome<()> {
        self.runtime.block_on(self.session.setstat(path, with_mode(mode))).map(drop)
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

    pub fn make_folder(&self, path: &str) -> Outcome<()> {
        self.runtime.block_on(self.session.mkdir(path, FileAttributes::empty())).map(drop)
    }

    /// Fails unless it is empty.
    pub fn remove_folder(&self, path: &str) -> Outcome<()> {
        self.runtime.block_on(self.session.rmdir(path)).map(drop)
    }

    pub fn attributes(&self, path: &str) -> Outcome<FileAttributes> {
        Ok(self.runtime.block_on(self.session.stat(path))?.attrs)
    }

    async fn entries(&self, path: &str) -> Outcome<Vec<Entry>> {
        let _permit = self.handles.acquire().await;
        let (handle, mut entries) = (self.session.opendir(path).await?.handle, Vec::new());
        let mut parts =
            stream::repeat_with(|| self.session.readdir(&handle)).buffered(LISTING_WINDOW);
        while let Some(part) = parts.next().await
            && let Some(part) = unless(StatusCode::Eof, part)?
        {
            let real = part.files.into_iter().filter(|file| !matches!(&*file.filename, "." | ".."));
            entries.extend(real.map(|file| Entry { name: file.filename, attributes: file.attrs }));
        }
        drop(parts);
        self.close_later(handle);
        Ok(entries)
    }

    /// The entries of each of the folders. One that is not there has none.
    pub fn list(&self, folders: &[String]) -> Outcome<Vec<Vec<Entry>>> {
        let each = stream::iter(folders)
            .map(async |path| Ok(if_there(self.entries(path).await)?.unwrap_or_default()));
        self.runtime.block_on(each.buffered(self.parallelism).try_collect())
    }
}

/// What went wrong, in words. OpenSSH says only "Failure" of a full disk.
pub fn explain(error: &Error) -> (String, &'static str) {
    match error {
        Error::Status(status) if status.status_code == StatusCode::PermissionDenied => (
            "the server denies permission".into(),
            "Check the path, and that this account may write there. In a chroot, the path begins \
             at the account's own top folder.",
        ),
        Error::Status(status) if status.status_code == StatusCode::Failure => (
            format!(
                "the server could not do it, most likely since its disk is full or the \
                     quota is used up (it says {:?})",
                status.error_message
            ),
            "Free some space there, and run the command again: it goes on where it stopped.",
        ),
        Error::Status(_) | Error::Limited(_) => {
            (error.to_string(), "Check the path, and run the command again.")
        }
        _ => (
            "the connection to the server was lost".into(),
            "Run the command again: it goes on where it stopped.",
        ),
    }
}
