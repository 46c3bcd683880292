//! Scans go to a store one by one as they are made, and before any ledger names them. A list of
//! those that have arrived goes with them, so that the next run can go on where this one stopped.

use super::Store;
use super::inventory::{self, Listed, Listing};
use crate::model::problem::{Problem, Topic};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::History;
use crate::plumbing::locked;
use crate::plumbing::progress::Progress;
use crate::plumbing::upload::Upload;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, mpsc};

/// Enough to fill a line with files of this size.
const MOST_AT_ONCE: usize = 16;
/// Larger files go one at a time, so that a broken line costs only one of them.
const LARGE: u64 = 8 << 20;
/// The list is sent again after so many bytes of scans, or after fifty times its own size.
const BYTES_A_LIST: u64 = 4 << 20;

pub enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
}

pub struct Parcel {
    pub file: SiteFile,
    pub content: Content,
    /// Its steps of the progress.
    pub weight: u64,
}

/// All scans that were sound when it was written.
#[derive(Serialize, Deserialize)]
struct List {
    /// The store's last publication, as the sender saw it.
    after: String,
    files: Vec<SiteFile>,
}

fn last_publication(live: &History) -> String {
    let last = live.ledger.as_ref().and_then(|ledger| ledger.publications.last());
    last.map(|publication| publication.id.clone()).unwrap_or_default()
}

/// The scans that the store is known to hold, ordered by path.
pub fn held(
    store: &dyn Store,
    listing: &Listing,
    live: &History,
    by_content: bool,
) -> Result<Vec<SiteFile>, Problem> {
    let has_list = listing.contains_key(paths::SCANS_SENT);
    let list = if has_list { store.read(paths::SCANS_SENT)? } else { None };
    let list = list.and_then(|bytes| serde_json::from_slice::<List>(&bytes).ok());
    if let Some(List { files, .. }) = list.filter(|list| list.after == last_publication(live)) {
        let files = SiteFile::merged(&[], &files);
        return inventory::those_there(store, listing, &files, paths::SCANS_SENT, by_content);
    }
    let files = live.latest().into_iter().flat_map(|ledger| &ledger.files);
    let files: Vec<_> = files.filter(|file| paths::is_scan(&file.path)).cloned().collect();
    let written = if live.pending.is_some() { paths::PENDING } else { paths::LEDGER };
    // Any other list is that of a job which was overtaken, and may have written over anything.
    inventory::those_there(store, listing, &files, written, by_content || has_list)
}

pub struct Courier<'a> {
    store: &'a dyn Store,
    listing: &'a Listing,
    after: String,
    /// What the store holds, and is to keep.
    held: Vec<SiteFile>,
    /// The list as this job has last written it.
    list: Mutex<Option<Vec<u8>>>,
    progress: &'a dyn Progress,
    /// With the bytes of those that the store's list lacks.
    sent: Mutex<(Vec<SiteFile>, u64)>,
    large_file: Mutex<()>,
    begun: OnceLock<Result<(), Problem>>,
    failure: OnceLock<Problem>,
}

/// The files that have arrived, ordered by path.
pub struct Sent(Vec<SiteFile>);

impl Sent {
    pub fn noted_in(self, listing: &mut Listing) -> Vec<SiteFile> {
        for file in &self.0 {
            listing
                .insert(file.path.clone(), Listed { size: Some(file.size), ..Listed::default() });
            listing.entry(paths::SCANS_SENT.into()).or_default();
        }
        self.0
    }
}

impl<'a> Courier<'a> {
    /// `is_to_go` says of a path whether a new file may be sent there.
    pub fn new(
        store: &'a dyn Store,
        (live, listing): (&History, &'a Listing),
        all: &[SiteFile],
        is_to_go: impl Fn(&str) -> bool,
        progress: &'a dyn Progress,
    ) -> Self {
        let is_kept = |file: &&SiteFile| paths::is_scan(&file.path) && !is_to_go(&file.path);
        let held = all.iter().filter(is_kept).cloned().collect();
        let (after, (list, sent, large_file, begun, failure)) =
            (last_publication(live), Default::default());
        Self { store, listing, after, held, list, progress, sent, large_file, begun, failure }
    }

    /// The processors `pack` while the line carries, and only a few parcels wait between them.
    pub fn send<J: Sync>(
        self,
        jobs: &[J],
        pack: impl Fn(&J) -> Vec<Parcel> + Sync,
    ) -> Result<Sent, Problem> {
        let carriers = self.store.parallelism().clamp(1, MOST_AT_ONCE);
        let (packed, waiting) = mpsc::sync_channel(8 * carriers);
        let waiting = Mutex::new(waiting);
        std::thread::scope(|threads| {
            for _ in 0..carriers {
                threads.spawn(|| {
                    let parcels = std::iter::from_fn(|| locked(&waiting).recv().ok());
                    for parcel in parcels.filter(|_| self.failure.get().is_none()) {
                        let _ = self.carry(parcel).map_err(|problem| self.failure.set(problem));
                    }
                });
            }
            let jobs = jobs.iter().take_while(|_| self.failure.get().is_none()).par_bridge();
            jobs.flat_map_iter(&pack).for_each_with(packed, |to, parcel| drop(to.send(parcel)));
        });
        let (sent, _) = std::mem::take(&mut *locked(&self.sent));
        let listed = if self.begun.get().is_some() { self.put_list(&sent) } else { Ok(()) };
        self.failure.into_inner().map_or(listed, Err)?;
        Ok(Sent(SiteFile::merged(&[], &sent)))
    }

    /// Another job replaces or removes the list, and so this one learns that it is not alone.
    fn put_list(&self, sent: &[SiteFile]) -> Result<(), Problem> {
        let mut last = locked(&self.list);
        if last.is_some() && *last != self.store.read(paths::SCANS_SENT)? {
            self.store.put(paths::SCANS_SENT, b"{}")?;
            let cause = format!("another job has published to {} meanwhile", self.store.address());
            return Err(Problem::error(Topic::DeployRefused, cause, "Publish again."));
        }
        let files = SiteFile::merged(&self.held, &SiteFile::merged(&[], sent));
        let list =
            serde_json::to_vec(&List { after: self.after.clone(), files }).unwrap_or_default();
        self.store.flush()?;
        self.store.put(paths::SCANS_SENT, last.insert(list))
    }

    fn carry(&self, Parcel { file, content, weight }: Parcel) -> Result<(), Problem> {
        // From now on, the ledger may be wrong about the files that are written over.
        self.begun.get_or_init(|| self.put_list(&[])).clone()?;
        let _turn = (file.size > LARGE).then(|| locked(&self.large_file));
        // It may have arrived after the last list did.
        let listed = self.listing.get(&file.path);
        let may_be_there = listed.is_some_and(|one| one.size == Some(file.size) && !one.is_closed);
        match content {
            _ if may_be_there && self.store.holds(&file)? => self.progress.advance(weight as usize),
            Content::Bytes(bytes) => {
                self.store.put(&file.path, &bytes)?;
                self.progress.advance(weight as usize);
            }
            Content::File(path) => {
                let heard = &|count| self.progress.advance(count);
                self.store.put_file(&file.path, Upload { path: &path, size: file.size, heard })?;
            }
        }
        // The list takes several round trips, during which the other carriers keep the line full.
        self.note(file).map_or(Ok(()), |sent| self.put_list(&sent))
    }

    /// It gives all that has been sent, when it is time for a new list.
    fn note(&self, file: SiteFile) -> Option<Vec<SiteFile>> {
        let (sent, unlisted) = &mut *locked(&self.sent);
        *unlisted += file.size;
        sent.push(file);
        let length_of_list = 150 * (self.held.len() + sent.len()) as u64;
        // On this machine's own disk, looking at a file again costs less than waiting for the disk.
        if self.store.is_local() || *unlisted <= BYTES_A_LIST.max(50 * length_of_list) {
            return None;
        }
        *unlisted = 0;
        Some(sent.clone())
    }
}
