//! What a bucket and a server share. Neither can be locked, so the pending ledger is the
//! claim that keeps a second job out.

use super::inventory::Listing;
use super::{Origin, Store};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::pipeline::ledger::{History, Ledger};
use crate::plumbing::upload::Upload;
use crate::plumbing::{gzip, locked};
use std::collections::HashMap;
use std::sync::Mutex;

/// Stands for a file's content, so that it need not be fetched to be recognised. Empty if unknown.
pub type Mark = String;

pub enum Fetched {
    Absent,
    /// It still has the mark that was given.
    Unchanged,
    Found(Vec<u8>, Mark),
}

/// Paths are relative to the top of the site.
pub trait Connection: Sync {
    fn address(&self) -> String;
    fn fetch(&self, path: &str, unless: Option<&Mark>) -> Result<Fetched, Problem>;
    /// Replaces the file whole, or not at all.
    fn put(&self, path: &str, bytes: &[u8]) -> Result<Mark, Problem>;
    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem>;
    /// It gives nothing if there is such a file already.
    fn put_new(&self, path: &str, bytes: &[u8]) -> Result<Option<Mark>, Problem>;
    fn remove(&self, path: &str) -> Result<(), Problem>;
    fn list(&self) -> Result<Listing, Problem>;
    /// Makes the pending ledger the ledger, if it can without sending it again.
    fn promote(&self, pending: &[u8], mark: &Mark) -> Result<(), Problem>;
    fn clock_ahead(&self) -> i64;
    /// How many requests may be under way at once.
    fn parallelism(&self) -> usize;
    fn keeps_old_versions(&self) -> bool {
        false
    }
}

pub struct Remote<C> {
    connection: C,
    /// Of the files that were last listed.
    names: Mutex<foldhash::HashSet<String>>,
    /// Of the two ledgers, as they were last read or written.
    marks: Mutex<HashMap<String, Mark>>,
}

impl<C: Connection> Remote<C> {
    pub fn new(connection: C) -> Self {
        Self { connection, names: Mutex::default(), marks: Mutex::default() }
    }

    fn mark(&self, path: &str) -> Option<Mark> {
        locked(&self.marks).get(path).filter(|mark| !mark.is_empty()).cloned()
    }

    /// Fails unless the ledger is as it was last seen, or `is_expected` accepts what is there now.
    fn expect(
        &self,
        path: &str,
        is_expected: impl Fn(Option<&[u8]>) -> bool,
    ) -> Result<(), Problem> {
        let holds = match self.connection.fetch(path, self.mark(path).as_ref())? {
            Fetched::Unchanged => true,
            Fetched::Absent => is_expected(None),
            Fetched::Found(bytes, _) => is_expected(Some(&gzip::unpacked(&bytes))),
        };
        let address = self.address();
        let fix = format!(
            "Let one job deploy at a time. When the other has ended, publish again; or build \
             again with `--previous {address}`, and deploy that."
        );
        holds.then_some(()).ok_or(Problem::error(
            Topic::DeployRefused,
            format!("another deploy to {address} is running"),
            fix,
        ))
    }

    fn expect_ledger(&self, path: &str, known: Option<&Ledger>) -> Result<(), Problem> {
        self.expect(path, |bytes| {
            bytes.map(|bytes| Ledger::from_bytes(bytes, path).ok()).as_ref().map(Option::as_ref)
                == known.map(Some)
        })
    }
}

impl<C: Connection> Origin for Remote<C> {
    fn address(&self) -> String {
        self.connection.address()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let (bytes, mark) = match self.connection.fetch(path, None)? {
            Fetched::Found(bytes, mark) => (Some(bytes), mark),
            _ => (None, Mark::new()),
        };
        if paths::is_ledger(path) {
            locked(&self.marks).insert(path.into(), mark);
        }
        Ok(bytes)
    }

    fn clock_ahead(&self) -> i64 {
        self.connection.clock_ahead()
    }
}

impl<C: Connection> Store for Remote<C> {
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.connection.put(path, bytes).map(drop)
    }

    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem> {
        self.connection.put_file(path, upload)
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        self.connection.remove(path)
    }

    fn has(&self, path: &str) -> bool {
        locked(&self.names).contains(path)
    }

    fn list(&self) -> Result<Listing, Problem> {
        let listing = self.connection.list()?;
        *locked(&self.names) = listing.keys().cloned().collect();
        Ok(listing)
    }

    fn keeps_old_versions(&self) -> bool {
        self.connection.keeps_old_versions()
    }

    fn claim(&self, pending: &[u8], live: &History) -> Result<(), Problem> {
        // Some stores ignore the condition of `put_new`, so look first as well.
        self.expect_ledger(paths::PENDING, live.pending.as_ref())?;
        let mark = match live.pending {
            None => self.connection.put_new(paths::PENDING, pending)?,
            Some(_) => Some(self.connection.put(paths::PENDING, pending)?),
        };
        locked(&self.marks).insert(paths::PENDING.into(), mark.clone().unwrap_or_default());
        if mark.is_none() {
            // A retry can meet its own first attempt.
            self.check_claim(pending)?;
        }
        let unchanged = self.expect_ledger(paths::LEDGER, live.ledger.as_ref());
        unchanged.inspect_err(|_| drop(live.pending.is_none().then(|| self.remove(paths::PENDING))))
    }

    fn check_claim(&self, pending: &[u8]) -> Result<(), Problem> {
        self.expect(paths::PENDING, |bytes| bytes == Some(pending))
    }

    fn promote(&self, pending: &[u8]) -> Result<(), Problem> {
        self.connection.promote(pending, &self.mark(paths::PENDING).unwrap_or_default())
    }

    fn parallelism(&self) -> usize {
        self.connection.parallelism()
    }
}
