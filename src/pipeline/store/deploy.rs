//! Puts a finished site into a store.

use super::commit::{Commit, no_longer_needed};
use super::inventory::{self, Listing};
use super::scans::{Content, Courier, Parcel};
use super::{Origin, Store, in_parallel, ownership};
use crate::model::problem::{Problem, Topic, files_and_bytes};
use crate::model::protocol::Datestamp;
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::{History, Ledger, timeline};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use serde::Serialize;
use std::path::PathBuf;

/// Where the bytes of a site's files are.
pub trait Contents: Sync {
    fn of(&self, file: &SiteFile) -> Result<Vec<u8>, Problem>;

    /// Where a scan lies that is still to be sent.
    fn path_of(&self, _scan: &SiteFile) -> Option<PathBuf> {
        None
    }

    /// Asked of each file before the first is sent.
    fn check(&self, _file: &SiteFile) -> Result<(), Problem> {
        Ok(())
    }
}

/// This machine's.
pub type Clock<'a> = &'a (dyn Fn() -> Datestamp + Sync);

pub struct Deployment<'a> {
    pub ledger: &'a Ledger,
    pub contents: &'a dyn Contents,
    /// When the site was built.
    pub built: Datestamp,
    /// What the target says of itself.
    pub live: &'a History,
    pub dry_run: bool,
    pub clock: Clock<'a>,
}

/// `--json` prints it, so its fields are an interface.
#[derive(Default, Serialize)]
pub struct Deployed {
    pub target: String,
    pub first_deploy: bool,
    pub deadline: Option<Datestamp>,
    pub copied: Vec<String>,
    pub bytes: u64,
    pub removed: Vec<String>,
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

impl Deployed {
    /// For files that have been copied.
    pub fn count<'f>(&mut self, files: impl IntoIterator<Item = &'f SiteFile>) {
        for file in files {
            self.copied.push(file.path.clone());
            self.bytes += file.size;
        }
    }
}

impl Deployment<'_> {
    /// The checks that come before any copying.
    pub fn accept(&self, target: &dyn Origin) -> Result<Deployed, Problem> {
        let (target, mut problems) = (target.address(), Vec::new());
        let arrival = timeline::Arrival {
            build: self.ledger,
            built: self.built,
            live: self.live,
            target: &target,
            now: (self.clock)(),
        };
        let deadline = arrival.accept(&mut problems)?;
        Ok(Deployed {
            target,
            first_deploy: self.live.base().is_none(),
            deadline,
            problems,
            ..Deployed::default()
        })
    }

    /// `sound` are the files that the store is known to hold.
    pub fn run(
        &self,
        store: &dyn Store,
        listing: &Listing,
        sound: &[SiteFile],
        progress: &dyn Progress,
    ) -> Result<Deployed, Problem> {
        let Self { ledger, live, contents, .. } = *self;
        let mut deployed = self.accept(store)?;
        let is_lacking = |file: &&SiteFile| {
            !SiteFile::find(sound, &file.path).is_some_and(|there| there.is_like(file))
        };
        let mut changed: Vec<_> = ledger.files.par_iter().filter(is_lacking).collect();
        let mut removed = no_longer_needed(ledger, live);

        let touched = changed.iter().map(|file| file.path.as_str()).chain(removed.iter().copied());
        let touched = touched.collect();
        let foreign = in_parallel(store, || {
            ownership::foreign(store, live, touched, |path| store.has(path))
        })?;
        changed.retain(|file| !foreign.contains(&file.path.as_str()));
        removed.retain(|path| !foreign.contains(path));
        deployed.problems.extend(foreign.iter().map(|path| ownership::kept(store, path)));
        removed.extend(inventory::strays(store, listing, &ledger.files, live)?);
        removed.sort_unstable();
        let is_untouched = changed.is_empty() && removed.is_empty() && live.pending.is_none();
        if is_untouched && live.ledger.as_ref() == Some(ledger) {
            return Ok(deployed);
        }
        changed.par_iter().try_for_each(|file| contents.check(file))?;
        let ledger_bytes = &ledger.to_bytes();
        deployed.count(changed.iter().copied());
        deployed.copied.push(paths::LEDGER.into());
        deployed.bytes += ledger_bytes.len() as u64;
        let of_site = removed.iter().filter(|path| **path != paths::SCANS_SENT);
        deployed.removed = of_site.map(|path| path.to_string()).collect();
        if self.dry_run {
            return Ok(deployed);
        }

        if live.ledger.is_none() && !store.is_local() {
            let amount = files_and_bytes(deployed.copied.len(), deployed.bytes);
            progress.announce(&format!("Sending {amount}. A hosting plan may limit both."));
        }
        progress.start_transfer(changed.iter().map(|file| file.size).sum());
        let scans: Vec<_> = changed.extract_if(.., |file| paths::is_scan(&file.path)).collect();
        if !scans.is_empty() {
            let is_to_go =
                |path: &str| scans.binary_search_by(|file| (*file.path).cmp(path)).is_ok();
            let pack = |file: &&SiteFile| {
                let content = contents.path_of(file).map(Content::File);
                let parcel = |content| Parcel { file: (*file).clone(), content, weight: file.size };
                content.map(parcel).into_iter().collect()
            };
            Courier::new(store, (live, listing), sound, is_to_go, progress).send(&scans, pack)?;
            removed.push(paths::SCANS_SENT);
            removed.sort_unstable();
            removed.dedup();
            // If that has taken too long, the next build finds the scans there.
            self.accept(store)?;
        }
        let copy = |file: &SiteFile| {
            store.put(&file.path, &contents.of(file)?)?;
            progress.advance(file.size as usize);
            Ok(())
        };
        let in_time = || {
            store.flush()?;
            let now = live.latest_clock((self.clock)());
            timeline::check_deadline(deployed.deadline, &deployed.target, now)
        };
        let commit = Commit { ledger, ledger_bytes, live, changed, removed };
        in_parallel(store, || commit.run(store, copy, in_time))?;
        if store.keeps_old_versions() && !deployed.first_deploy {
            let cause = "Backblaze keeps old versions of files, those of withdrawn records too";
            let fix = "In the bucket's lifecycle settings, choose \"Keep only the last version\".";
            deployed.problems.push(Problem::warning(Topic::Bucket, cause, fix));
        }
        Ok(deployed)
    }
}
