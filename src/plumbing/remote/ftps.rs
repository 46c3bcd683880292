//! Files on an FTP server, over a few connections with TLS. Each does one thing at a time.

use super::ftps_login::{Dialler, words_of};
use super::if_there;
use super::{Account, Entry, Fault, Files, LARGEST_FILE, Login, Outcome, Refusal, Source};
use crate::plumbing::pattern::pattern;
use crate::plumbing::permissions::widened;
use crate::plumbing::{http, locked};
use std::io::{self, IsTerminal, Read, Write};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use suppaftp::list::{File, ListParser, PosixPexQuery};
use suppaftp::{DataStream, FtpError, RustlsFtpStream, TlsStream};

/// Shared hosts commonly allow eight from one address.
const MOST_CONNECTIONS: usize = 6;
/// A server ends a connection that is idle, and a poor line any. So a request gets a second one.
const ATTEMPTS: usize = 3;

type Line = RustlsFtpStream;

struct Pool {
    idle: Vec<Line>,
    /// With those that are in use, or being opened.
    open: usize,
    most: usize,
}

pub struct Ftps {
    dialler: Dialler,
    password: String,
    home: String,
    /// It gives times to the second, where a plain listing has minutes.
    has_mlsd: bool,
    /// Whether new files lack bits of mode. The first one shows it.
    needs_modes: OnceLock<bool>,
    pool: Mutex<Pool>,
    returned: Condvar,
}

fn fault(error: FtpError) -> Fault {
    let FtpError::UnexpectedResponse(reply) = &error else { return Fault::Lost };
    let said = words_of(&error);
    let is_full = pattern!(r"(?i)quota|no space|disk (?:is )?full|failure writing to local");
    match reply.status.code() {
        452 | 552 => Fault::Full(said),
        _ if is_full.is_match(&said) => Fault::Full(said),
        421 | 425 | 426 => Fault::Lost,
        450 | 451 | 501 | 550 | 553 => Fault::Missing(said),
        _ => Fault::Other(said),
    }
}

fn entry(file: &File) -> Entry {
    let bits = |who| {
        let may = [file.can_read(who), file.can_write(who), file.can_execute(who)];
        may.into_iter().fold(0, |bits, is_set| 2 * bits + u32::from(is_set))
    };
    let all = [PosixPexQuery::Owner, PosixPexQuery::Group, PosixPexQuery::Others];
    Entry {
        name: file.name().into(),
        is_folder: file.is_directory(),
        size: Some(file.size() as u64),
        modified: Some(file.modified()),
        mode: Some(all.into_iter().fold(0, |mode, who| 8 * mode + bits(who))),
    }
}

fn password_for(account: &Account, login: &Login) -> Option<String> {
    let may_ask = !login.is_unattended && io::stderr().is_terminal();
    let Account { host, user, .. } = account;
    let prompt = format!("Password of {} at {host}: ", user.as_deref().unwrap_or_default());
    login.password().or_else(|| may_ask.then(|| rpassword::prompt_password(prompt).ok())?)
}

impl Ftps {
    pub fn connect(account: &Account, login: &Login) -> Result<Self, Refusal> {
        let (dialler, mut line) = Dialler::new(account, http::authorities())?;
        let password = password_for(account, login).ok_or(Refusal::NoPassword)?;
        dialler.log_in(&mut line, &password)?;
        let home = line.pwd().map_err(|error| Refusal::Unreachable(words_of(&error)))?;
        let has_mlsd = line.feat().is_ok_and(|features| features.contains_key("MLST"));
        Ok(Self {
            dialler,
            password,
            home: home.trim_end_matches('/').into(),
            has_mlsd,
            needs_modes: OnceLock::new(),
            pool: Pool { idle: vec![line], open: 1, most: MOST_CONNECTIONS }.into(),
            returned: Condvar::new(),
        })
    }

    /// A connection's own folder changes, so each request names a whole path.
    fn whole(&self, path: &str) -> String {
        let whole = path.strip_prefix('.').map_or(path.into(), |rest| [&self.home, rest].concat());
        if whole.is_empty() { "/".into() } else { whole }
    }

    fn take_line(&self) -> Outcome<Line> {
        let mut pool = locked(&self.pool);
        loop {
            if let Some(line) = pool.idle.pop() {
                return Ok(line);
            }
            if pool.open >= pool.most {
                pool = self.returned.wait(pool).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            pool.open += 1;
            drop(pool);
            if let Ok(mut line) = self.dialler.dial()
                && self.dialler.log_in(&mut line, &self.password).is_ok()
            {
                return Ok(line);
            }
            // The server allows no more than there are.
            pool = locked(&self.pool);
            pool.open -= 1;
            pool.most = pool.open.max(1);
            self.returned.notify_all();
            if pool.open == 0 {
                return Err(Fault::Lost);
            }
        }
    }

    fn ask<T>(&self, request: impl Fn(&mut Line) -> Outcome<T>) -> Outcome<T> {
        for _ in 0..ATTEMPTS {
            let mut line = self.take_line()?;
            let outcome = request(&mut line);
            let (mut pool, is_lost) = (locked(&self.pool), matches!(outcome, Err(Fault::Lost)));
            self.returned.notify_all();
            if !is_lost {
                pool.idle.push(line);
                return outcome;
            }
            // Whatever has ended this one has most likely ended the idle ones too.
            pool.open -= 1 + std::mem::take(&mut pool.idle).len();
        }
        Err(Fault::Lost)
    }

    /// FTP has one code for a file that is missing and for one that is forbidden.
    fn ask_of_file<T>(
        &self,
        path: &str,
        request: impl Fn(&mut Line, &str) -> Outcome<T>,
    ) -> Outcome<T> {
        let path = self.whole(path);
        self.ask(|line| match request(line, &path) {
            // If another job has only just put the file there, a second try succeeds.
            Err(Fault::Missing(said)) if if_there(line.size(&path).map_err(fault))?.is_some() => {
                if_there(request(line, &path))?.ok_or(Fault::Denied(said))
            }
            outcome => outcome,
        })
    }

    fn download(line: &mut Line, path: &str) -> Outcome<Vec<u8>> {
        let mut transfer = line.retr_as_stream(path).map_err(fault)?;
        let mut bytes = Vec::new();
        // Some servers close without ending TLS. The reply then says whether all was sent.
        let read = (&mut transfer).take(LARGEST_FILE).read_to_end(&mut bytes);
        transfer.finish().map_err(fault)?;
        match read {
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(Fault::Lost),
            Err(_) if line.size(path).ok() < Some(bytes.len()) => Err(Fault::Lost),
            _ => Ok(bytes),
        }
    }

    fn upload(&self, line: &mut Line, path: &str, source: Source) -> Outcome<()> {
        let unreadable = |error: io::Error| Fault::Other(error.to_string());
        let mut source = source().map_err(unreadable)?;
        let mut transfer = line.put_with_stream(path).map_err(fault)?;
        let mut buffer = vec![0; 1 << 16];
        let sent = loop {
            match source.read(&mut buffer).map_err(unreadable)? {
                0 => break transfer.flush(),
                count => match transfer.write_all(&buffer[..count]) {
                    Ok(()) => {}
                    failed => break failed,
                },
            }
        };
        if let DataStream::Ssl(secured) = transfer.get_mut()
            && self.dialler.uses_tickets()
        {
            // The ticket for the next transfer is waiting to be read.
            let stream = secured.mut_ref();
            stream.conn.send_close_notify();
            let _ = stream.sock.set_read_timeout(Some(Duration::from_secs(2)));
            let _ = stream.flush().and_then(|()| stream.read(&mut buffer));
        }
        // A server that runs out of space breaks the transfer off, and its reply says why.
        transfer.finish().map_err(fault)?;
        sent.map_err(|_| Fault::Lost)
    }

    /// With the folder itself, as ".".
    fn entries(&self, folder: &str) -> Outcome<Vec<Entry>> {
        self.ask(|line| {
            line.cwd(self.whole(folder)).map_err(fault)?;
            let lines = if self.has_mlsd { line.mlsd(None) } else { line.list(Some("-a")) };
            let lines = if_there(lines.map_err(fault))?;
            let lines = lines.ok_or(Fault::Denied("the folder cannot be listed".into()))?;
            let parse =
                if self.has_mlsd { ListParser::parse_mlsd } else { ListParser::parse_posix };
            Ok(lines.iter().flat_map(|text| parse(text)).map(|file| entry(&file)).collect())
        })
    }

    fn mode_of(&self, folder: &str, name: &str) -> Outcome<Option<u32>> {
        Ok(self.entries(folder)?.iter().find(|one| one.name == name).and_then(|one| one.mode))
    }
}

impl Files for Ftps {
    fn read(&self, path: &str) -> Outcome<Vec<u8>> {
        self.ask_of_file(path, Self::download)
    }

    fn read_end(&self, path: &str, length: usize) -> Outcome<Vec<u8>> {
        self.ask_of_file(path, |line, path| {
            let size = line.size(path).map_err(fault)?;
            line.resume_transfer(size.saturating_sub(length)).map_err(fault)?;
            match Self::download(line, path) {
                // The server cannot begin amid a file, or this one has been replaced.
                Err(Fault::Other(_) | Fault::Missing(_)) => Self::download(line, path),
                outcome => outcome,
            }
        })
    }

    fn write(&self, path: &str, source: Source, bits: u32) -> Outcome<()> {
        self.ask(|line| self.upload(line, &self.whole(path), source))?;
        let lacks_bits = || {
            let (folder, name) = path.rsplit_once('/').unwrap_or_default();
            self.mode_of(folder, name).ok().flatten().and_then(|mode| widened(mode, bits)).is_some()
        };
        if bits != 0 && *self.needs_modes.get_or_init(lacks_bits) {
            self.set_mode(path, 0o600 | bits);
        }
        Ok(())
    }

    /// FTP cannot look and rename in one step. The checks of the claim make up for that.
    fn rename(&self, from: &str, to: &str) -> Outcome<()> {
        match if_there(self.modified(to))? {
            Some(_) => Err(Fault::Other("there is such a file already".into())),
            None => self.replace(from, to),
        }
    }

    fn replace(&self, from: &str, to: &str) -> Outcome<()> {
        self.ask(|line| line.rename(self.whole(from), self.whole(to)).map_err(fault))
    }

    fn promises_to_replace(&self) -> bool {
        false
    }

    fn remove(&self, path: &str) -> Outcome<()> {
        self.ask_of_file(path, |line, path| line.rm(path).map_err(fault))
    }

    fn modified(&self, file: &str) -> Outcome<Option<i64>> {
        let time = self.ask(|line| line.mdtm(self.whole(file)).map_err(fault))?;
        let time = time.to_string().parse::<chrono::NaiveDateTime>();
        Ok(time.ok().map(|time| time.and_utc().timestamp()))
    }

    /// Servers disagree on the command for it, and on its time zone.
    fn set_modified(&self, _file: &str, _time: i64) -> bool {
        false
    }

    fn make_folder(&self, path: &str, bits: u32) -> Outcome<()> {
        let whole = self.whole(path);
        let is_new = self.ask(|line| match line.mkdir(&whole).map_err(fault) {
            Err(Fault::Missing(_)) if line.cwd(&whole).is_ok() => Ok(false),
            outcome => outcome.map(|()| true),
        })?;
        if is_new
            && self.needs_modes.get() != Some(&false)
            && let Some(wider) = self.mode(path)?.and_then(|mode| widened(mode, bits))
        {
            self.set_mode(path, wider);
        }
        Ok(())
    }

    fn remove_folder(&self, path: &str) -> Outcome<()> {
        self.ask(|line| line.rmdir(self.whole(path)).map_err(fault))
    }

    fn mode(&self, folder: &str) -> Outcome<Option<u32>> {
        self.mode_of(folder, ".")
    }

    fn set_mode(&self, path: &str, mode: u32) {
        let command = format!("CHMOD {:o} {}", mode & 0o777, self.whole(path));
        let _ = self.ask(|line| line.site(&command).map_err(fault));
    }

    fn list(&self, folders: &[String]) -> Outcome<Vec<Vec<Entry>>> {
        let list = |folder: &String| {
            let mut entries = if_there(self.entries(folder))?.unwrap_or_default();
            entries.retain(|one| !matches!(&*one.name, "." | "..") && !one.name.contains('/'));
            Ok(entries)
        };
        let shares = folders.chunks(folders.len().div_ceil(MOST_CONNECTIONS).max(1));
        std::thread::scope(|threads| {
            let start = |share: &'_ [String]| share.iter().map(list).collect::<Vec<_>>();
            let all: Vec<_> = shares.map(|share| threads.spawn(move || start(share))).collect();
            all.into_iter().flat_map(|one| one.join().expect("listing does not panic")).collect()
        })
    }

    fn parallelism(&self) -> usize {
        MOST_CONNECTIONS
    }
}
