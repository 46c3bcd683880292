//! Files on an SFTP server. The system's `ssh` makes the connection, so the user's keys, agent,
//! configuration and known hosts apply, and the server needs no shell.

use super::{Account, Entry, Fault, Files, LARGEST_FILE, Login, Outcome, Refusal, Source};
use super::{if_there, sftp_replies, ssh};
use crate::plumbing::permissions::widened;
use futures_util::future::{Either, join, join3, select};
use futures_util::stream::FuturesOrdered;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use russh_sftp::client::RawSftpSession;
use russh_sftp::client::error::Error;
use russh_sftp::protocol::{FileAttributes, OpenFlags, Packet, StatusCode};
use std::io::{self, Read};
use std::pin::pin;
use std::time::{Duration, SystemTime};
use tokio::io::{AsyncReadExt, BufReader};
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, watch};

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
/// A plain rename refuses to replace a file.
const REPLACE: &str = "posix-rename@openssh.com";

type Answer<T> = Result<T, Error>;

pub struct Sftp {
    session: RawSftpSession,
    runtime: Runtime,
    /// Its sender is dropped when `ssh` ends.
    line: watch::Receiver<()>,
    can_flush: bool,
    /// A permit for each file or folder that may be open.
    handles: Semaphore,
    /// Not all requests hold a file open, so this is more than the permits.
    parallelism: usize,
}

/// None in the place of this status.
fn unless<T>(code: StatusCode, answer: Answer<T>) -> Answer<Option<T>> {
    match answer {
        Err(Error::Status(status)) if status.status_code == code => Ok(None),
        answer => answer.map(Some),
    }
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Status(status) => match status.status_code {
            StatusCode::NoSuchFile => Fault::Missing(status.error_message),
            StatusCode::PermissionDenied => Fault::Denied(status.error_message),
            // OpenSSH says only "Failure" of a full disk.
            StatusCode::Failure => Fault::Full(status.error_message),
            _ => Fault::Other(status.error_message),
        },
        Error::Limited(reason) => Fault::Other(reason),
        _ => Fault::Lost,
    }
}

/// It also gives the names of the server's extensions.
async fn start(
    account: &Account,
    login: &Login,
    line: watch::Sender<()>,
) -> Result<(RawSftpSession, Vec<String>), Refusal> {
    let mut child = ssh::command(account, login).spawn().map_err(|error| {
        Refusal::Unreachable(format!("the program ssh cannot be started: {error}"))
    })?;
    let pipes = child.stdout.take().zip(child.stdin.take()).zip(child.stderr.take());
    let ((output, input), mut errors) = pipes.expect("all three are piped");
    let said = tokio::spawn(async move {
        let mut text = String::new();
        errors.read_to_string(&mut text).await.map(|_| text)
    });
    let ended = line.subscribe();
    let (replies, relayed) = tokio::io::duplex(WINDOW * CHUNK);
    let relaying = sftp_replies::relay(BufReader::new(output), relayed);
    let relay = tokio::spawn(relaying.inspect(|_| drop(line)));
    let session = RawSftpSession::new(tokio::io::join(replies, input));
    // Long enough to type a passphrase.
    session.set_timeout(300);
    match while_connected(ended, session.init()).await {
        Ok(version) if version.extensions.contains_key(REPLACE) => {
            Ok((session, version.extensions.into_keys().collect()))
        }
        Ok(_) => Err(Refusal::NoReplacing),
        Err(_) => {
            // It may close its output before it says why.
            let _ = tokio::time::timeout(Duration::from_secs(1), child.wait()).await;
            let _ = child.kill().await;
            if matches!(relay.await, Ok(Err(end)) if end.kind() == io::ErrorKind::InvalidData) {
                return Err(Refusal::Greeting);
            }
            let said = said.await.ok().and_then(Result::ok).filter(|text| !text.trim().is_empty());
            Err(ssh::refusal(said.as_deref().unwrap_or("the server does not speak SFTP")))
        }
    }
}

/// The library lets a request that is sent as the line ends wait for its whole time limit.
async fn while_connected<T>(
    mut line: watch::Receiver<()>,
    request: impl Future<Output = Answer<T>>,
) -> Outcome<T> {
    match select(pin!(request), pin!(line.changed())).await {
        Either::Left((answer, _)) => answer.map_err(fault),
        Either::Right(_) => Err(Fault::Lost),
    }
}

fn with_mode(mode: u32) -> FileAttributes {
    FileAttributes { permissions: Some(mode), ..FileAttributes::empty() }
}

fn entry(name: String, attributes: &FileAttributes) -> Entry {
    let since = attributes.mtime.map(|seconds| Duration::from_secs(seconds.into()));
    Entry {
        name,
        is_folder: attributes.is_dir(),
        size: attributes.size,
        modified: since.map(|since| SystemTime::UNIX_EPOCH + since),
        mode: attributes.permissions,
    }
}

impl Sftp {
    pub fn connect(account: &Account, login: &Login) -> Result<Self, Refusal> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| Refusal::Unreachable(error.to_string()))?;
        let (sender, line) = watch::channel(());
        let (session, extensions) = runtime.block_on(start(account, login, sender))?;
        let has = |name: &str| extensions.iter().any(|own| own == name);
        let limits = || runtime.block_on(while_connected(line.clone(), session.limits())).ok();
        let limits = has("limits@openssh.com").then(limits).flatten();
        let open_files = match limits.map(|limits| limits.max_open_handles as usize) {
            Some(0) => MOST_OPEN_FILES,
            Some(limit) => MOST_OPEN_FILES.min(limit),
            None => SAFE_OPEN_FILES,
        };
        let (can_flush, handles) = (has("fsync@openssh.com"), Semaphore::new(open_files));
        Ok(Self { session, runtime, line, can_flush, handles, parallelism: open_files * 3 / 2 })
    }

    fn wait<T>(&self, request: impl Future<Output = Answer<T>>) -> Outcome<T> {
        self.runtime.block_on(while_connected(self.line.clone(), request))
    }

    /// Sends the request, and does not wait. For what was only read, the answer does not matter.
    fn close_later(&self, handle: String) {
        self.session.close(handle).now_or_never();
    }

    /// A server may give less than it is asked for.
    async fn read_chunk(&self, handle: &str, start: u64, length: usize) -> Answer<Vec<u8>> {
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

    async fn entries(&self, path: &str) -> Answer<Vec<Entry>> {
        let _permit = self.handles.acquire().await;
        let (handle, mut entries) = (self.session.opendir(path).await?.handle, Vec::new());
        let mut parts =
            stream::repeat_with(|| self.session.readdir(&handle)).buffered(LISTING_WINDOW);
        while let Some(part) = parts.next().await
            && let Some(part) = unless(StatusCode::Eof, part)?
        {
            let real = part.files.into_iter().filter(|file| !matches!(&*file.filename, "." | ".."));
            entries.extend(real.map(|file| entry(file.filename, &file.attrs)));
        }
        drop(parts);
        self.close_later(handle);
        Ok(entries)
    }
}

impl Files for Sftp {
    fn read(&self, path: &str) -> Outcome<Vec<u8>> {
        self.wait(async {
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

    fn read_end(&self, path: &str, length: usize) -> Outcome<Vec<u8>> {
        self.wait(async {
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
    fn write(&self, path: &str, source: Source, bits: u32) -> Outcome<()> {
        let unreadable = |error: io::Error| Error::Limited(error.to_string());
        let mut source = source().map_err(|error| Fault::Other(error.to_string()))?;
        let mode = (bits != 0).then_some(0o600 | bits);
        let mut next_chunk = || {
            let mut chunk = Vec::with_capacity(CHUNK);
            source.by_ref().take(CHUNK as u64).read_to_end(&mut chunk).map_err(unreadable)?;
            Ok::<_, Error>(chunk)
        };
        let flags = OpenFlags::WRITE | OpenFlags::CREATE | OpenFlags::TRUNCATE;
        self.wait(async {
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
            let ((written, _, flushed), closed) = join(finish, self.session.close(&handle)).await;
            written.and(flushed).and(closed).map(drop)
        })
    }

    fn rename(&self, from: &str, to: &str) -> Outcome<()> {
        self.wait(self.session.rename(from, to)).map(drop)
    }

    fn replace(&self, from: &str, to: &str) -> Outcome<()> {
        let with_length =
            |path: &str| [&(path.len() as u32).to_be_bytes(), path.as_bytes()].concat();
        match self.wait(self.session.extended(REPLACE, [from, to].map(with_length).concat()))? {
            Packet::Status(status) if status.status_code == StatusCode::Ok => Ok(()),
            Packet::Status(status) => Err(fault(status.into())),
            _ => Err(Fault::Lost),
        }
    }

    fn promises_to_replace(&self) -> bool {
        true
    }

    fn remove(&self, path: &str) -> Outcome<()> {
        self.wait(self.session.remove(path)).map(drop)
    }

    fn modified(&self, file: &str) -> Outcome<Option<i64>> {
        Ok(self.wait(self.session.stat(file))?.attrs.mtime.map(Into::into))
    }

    fn set_modified(&self, file: &str, time: i64) -> bool {
        let time = time.try_into().ok();
        let times = FileAttributes { atime: time, mtime: time, ..FileAttributes::empty() };
        self.wait(self.session.setstat(file, times)).is_ok()
    }

    fn make_folder(&self, path: &str, bits: u32) -> Outcome<()> {
        let made = self.wait(self.session.mkdir(path, FileAttributes::empty()));
        let Some(mode) = if_there(self.mode(path))? else { return made.map(drop) };
        if made.is_ok()
            && let Some(wider) = mode.and_then(|mode| widened(mode, bits))
        {
            self.set_mode(path, wider);
        }
        Ok(())
    }

    fn remove_folder(&self, path: &str) -> Outcome<()> {
        self.wait(self.session.rmdir(path)).map(drop)
    }

    fn mode(&self, folder: &str) -> Outcome<Option<u32>> {
        Ok(self.wait(self.session.stat(format!("{folder}/")))?.attrs.permissions)
    }

    fn set_mode(&self, path: &str, mode: u32) {
        let _ = self.wait(self.session.setstat(path, with_mode(mode)));
    }

    fn list(&self, folders: &[String]) -> Outcome<Vec<Vec<Entry>>> {
        let each = stream::iter(folders).map(async |path| {
            Ok(unless(StatusCode::NoSuchFile, self.entries(path).await)?.unwrap_or_default())
        });
        self.wait(each.buffered(self.parallelism).try_collect())
    }

    fn parallelism(&self) -> usize {
        self.parallelism
    }
}
