//! The one safe order of publishing, which builds and deploys share.

use super::Store;
use crate::model::problem::{Problem, Topic};
use crate::model::site::{Role, SiteFile, paths};
use crate::pipeline::ledger::{History, Ledger};
use crate::plumbing::locked;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub struct Commit<'a> {
    pub ledger: &'a Ledger,
    pub ledger_bytes: &'a [u8],
    /// What the store says of itself.
    pub live: &'a History,
    pub changed: Vec<&'a SiteFile>,
    pub removed: Vec<&'a str>,
}

/// The files that the store's ledgers name and the new one does not.
pub fn no_longer_needed<'a>(ledger: &Ledger, live: &'a History) -> Vec<&'a str> {
    let old = live
        .both()
        .filter(|old| old.files != ledger.files)
        .flat_map(|old| &old.files)
        .map(|file| file.path.as_str());
    let mut gone: Vec<_> = old
        .collect::<Vec<_>>()
        .into_par_iter()
        .filter(|path| SiteFile::find(&ledger.files, path).is_none())
        .collect();
    gone.sort_unstable();
    gone.dedup();
    gone
}

/// Files are put in place in this order, so that nothing ever points to what is not there yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    NewNames,
    /// Left by a deploy that died. Other pages may or may not point to them.
    UnfinishedPages,
    Pages,
    ListIndexes,
    LookUps,
    /// Identify is last: a harvester may take its date as the time up to which it has everything.
    Rest,
}

impl Commit<'_> {
    fn phase(&self, SiteFile { path, role, .. }: &SiteFile, store: &dyn Store) -> Phase {
        let is_published =
            || self.live.ledger.iter().any(|old| SiteFile::find(&old.files, path).is_some());
        match role {
            Role::Unchanging | Role::CataloguePart => Phase::NewNames,
            Role::Page if !is_published() && store.has(path) => Phase::UnfinishedPages,
            Role::Page if !is_published() => Phase::NewNames,
            Role::Page | Role::Item => Phase::Pages,
            Role::ListIndex => Phase::ListIndexes,
            Role::LookUp => Phase::LookUps,
            Role::Other => Phase::Rest,
        }
    }

    /// After a deploy that died, the pending ledger must say more than the ledger: which files may
    /// hold anything, or are still to go.
    fn pending(&self) -> Option<Vec<u8>> {
        let earlier = &self.live.pending.as_ref()?.files;
        let vouched = |file: &SiteFile| match SiteFile::find(earlier, &file.path) {
            Some(other) if !other.is_like(file) => SiteFile::unknown(&file.path),
            _ => file.clone(),
        };
        let mut files: Vec<_> = self
            .ledger
            .files
            .iter()
            .map(vouched)
            .chain(self.removed.iter().map(|path| SiteFile::unknown(path)))
            .collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Some(self.ledger.to_bytes_with(&files))
    }

    /// `place` puts one file in the store. `in_time` is asked once all are there, before the ledger
    /// follows.
    pub fn run(
        &self,
        store: &dyn Store,
        place: impl Fn(&SiteFile) -> Result<(), Problem> + Sync,
        in_time: impl Fn() -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let fuller = self.pending();
        let pending = fuller.as_deref().unwrap_or(self.ledger_bytes);
        store.claim(pending, self.live)?;
        let claim = Claim { store, pending, checked: Instant::now().into(), steps: 0.into() };
        self.write(&claim, place, in_time).map_err(|problem| claim.give_up(problem))?;
        if fuller.is_none() {
            return store.promote(pending);
        }
        store.put(paths::LEDGER, self.ledger_bytes)?;
        store.remove(paths::PENDING)
    }

    fn write(
        &self,
        claim: &Claim,
        place: impl Fn(&SiteFile) -> Result<(), Problem> + Sync,
        in_time: impl Fn() -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let Claim { store, pending, .. } = *claim;
        let mut ordered: Vec<_> =
            self.changed.iter().map(|&file| (self.phase(file, store), file)).collect();
        // The largest go first, so that none is still on its way when the others are done.
        ordered.sort_by_key(|&(phase, file)| (phase, Reverse(file.size)));
        for (number, phase) in ordered.chunk_by(|a, b| a.0 == b.0).enumerate() {
            if number > 0 {
                store.check_claim(pending)?;
            }
            let files = phase.iter().par_bridge();
            files.try_for_each(|(_, file)| claim.check_when_due().and_then(|()| place(file)))?;
        }
        store.check_claim(pending)?;
        in_time()?;

        // Nothing points to these any more. While they go, the old ledger still names them.
        if !self.removed.is_empty() {
            let remove = |path: &&str| claim.check_when_due().and_then(|()| store.remove(path));
            self.removed.par_iter().try_for_each(remove)?;
            store.check_claim(pending)?;
        }
        Ok(())
    }
}

/// The pending ledger that a job has written. One that was taken for dead must not go on writing
/// over its successor's files.
struct Claim<'a> {
    store: &'a dyn Store,
    pending: &'a [u8],
    checked: Mutex<Instant>,
    steps: AtomicUsize,
}

impl Claim<'_> {
    /// Asking before each file would double the requests.
    const PAUSE: Duration = Duration::from_secs(2);
    const MOST_STEPS: usize = 1000;

    fn check_when_due(&self) -> Result<(), Problem> {
        let step = self.steps.fetch_add(1, Ordering::Relaxed) + 1;
        // Other threads wait here meanwhile, so that a job which wakes from a stall writes no more.
        let mut checked = locked(&self.checked);
        if checked.elapsed() > Self::PAUSE || step.is_multiple_of(Self::MOST_STEPS) {
            self.store.check_claim(self.pending)?;
            *checked = Instant::now();
        }
        Ok(())
    }

    /// If the claim is gone, that is the cause, and nobody knows which files were written too late.
    fn give_up(&self, problem: Problem) -> Problem {
        match self.store.check_claim(self.pending) {
            Err(lost) if lost.kind == Topic::DeployRefused => {
                let _ = self.store.put(paths::OVERTAKEN, b"{}\n");
                lost
            }
            _ => problem,
        }
    }
}
