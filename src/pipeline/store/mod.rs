//! Puts a site's files in place, so that no request and no crash can cost a harvester a change.

pub mod address;
mod bucket;
mod built;
mod collected;
pub mod commit;
pub mod deploy;
mod folder;
pub mod inventory;
pub mod location;
mod outbox;
pub mod ownership;
mod remote;
pub mod scans;
mod server;
mod server_problems;
mod staging;

use crate::model::problem::{Problem, Topic};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::{History, Ledger};
use crate::plumbing::upload::Upload;
pub use built::Built;
pub use folder::Folder;
use inventory::Listing;
pub use outbox::Outbox;
pub use staging::Staging;

/// Somewhere that a site can be read from. Paths are relative to the top of the site.
pub trait Origin: Sync {
    /// For messages, and for `--previous`.
    fn address(&self) -> String;

    /// There is none if the file is known not to be there.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Problem>;

    fn ledger(&self, path: &str) -> Result<Option<Ledger>, Problem> {
        let origin = format!("{}/{path}", self.address().trim_end_matches('/'));
        self.read(path)?.map(|bytes| Ledger::from_bytes(&bytes, &origin)).transpose()
    }

    fn history(&self) -> Result<History, Problem> {
        // A deploy removes its pending ledger last, so in this order a deploy that ends meanwhile
        // is not missed.
        let pending = self.ledger(paths::PENDING)?;
        let ledger = self.ledger(paths::LEDGER)?;
        let mut history =
            History { pending, ledger, clock_ahead: self.clock_ahead(), ..History::default() };
        for id in if history.ledger.is_some() { self.jobs() } else { Vec::new() } {
            let file = (!history.knows(&id)).then(|| self.read(&paths::JOB.path(&[&id]).text));
            if let Some(job) =
                file.transpose()?.flatten().and_then(|bytes| serde_json::from_slice(&bytes).ok())
            {
                history.add_unfinished(job);
            }
        }
        Ok(history)
    }

    /// The ids of the publications whose files have been copied here. Only a site that is copied by
    /// other means needs to tell, since a store keeps a second job out.
    fn jobs(&self) -> Vec<String> {
        Vec::new()
    }

    /// By how many seconds its clock is ahead of this machine's. It is asked after a read.
    fn clock_ahead(&self) -> i64 {
        0
    }
}

/// Somewhere that a site can be published.
pub trait Store: Origin {
    /// Replaces the file whole, or not at all.
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Problem>;

    /// The same for a file of any size.
    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem>;

    fn remove(&self, path: &str) -> Result<(), Problem>;

    /// Whether the file is there with these very bytes. A large scan counts as missing, since
    /// sending it streams, and fetching it would not.
    fn holds(&self, file: &SiteFile) -> Result<bool, Problem> {
        if file.size > 16 << 20 && paths::is_scan(&file.path) {
            return Ok(false);
        }
        Ok(self.read(&file.path)?.is_some_and(|bytes| file.is(&bytes)))
    }

    /// Whether there is a file of this name. A remote store knows only after [`Store::list`].
    fn has(&self, path: &str) -> bool;

    /// The files at the top of the site, and all below its two folders. A store that is open for
    /// writing also opens those folders to the web server.
    fn list(&self) -> Result<Listing, Problem>;

    /// Whether reading a file costs about as little as listing it.
    fn is_local(&self) -> bool {
        false
    }

    /// Waits until all that was put is on disk.
    fn flush(&self) -> Result<(), Problem> {
        Ok(())
    }

    /// Whether it keeps what was replaced or removed, unless it is told not to.
    fn keeps_old_versions(&self) -> bool {
        false
    }

    /// Writes the pending ledger, unless another deploy has written one since `live` was read.
    fn claim(&self, pending: &[u8], _live: &History) -> Result<(), Problem> {
        self.put(paths::PENDING, pending)
    }

    /// Fails if another deploy has taken the claim over.
    fn check_claim(&self, _pending: &[u8]) -> Result<(), Problem> {
        Ok(())
    }

    /// Makes the pending ledger, whose bytes these are, the ledger.
    fn promote(&self, pending: &[u8]) -> Result<(), Problem> {
        self.put(paths::LEDGER, pending).and_then(|()| self.remove(paths::PENDING))
    }

    /// How many files to write at once; 0 for one a processor.
    fn parallelism(&self) -> usize {
        0
    }
}

/// Runs the work on as many threads as the store takes requests at once.
pub fn in_parallel<T: Send>(
    store: &dyn Store,
    work: impl FnOnce() -> Result<T, Problem> + Send,
) -> Result<T, Problem> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(store.parallelism()).build();
    let refusal = |error| {
        let cause = format!("cannot start threads: {error}");
        Problem::error(Topic::Deploy, cause, "Run the command again.")
    };
    threads.map_err(refusal)?.install(work)
}
