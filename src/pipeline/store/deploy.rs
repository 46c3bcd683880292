//! Puts a finished site into a store.

use super::commit::{Commit, no_longer_needed};
use super::{Origin, Store, ownership};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::Datestamp;
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::{History, Ledger, timeline};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use serde::Serialize;

/// Where the bytes of a site's files are.
pub trait Contents: Sync {
    fn of(&self, file: &SiteFile) -> Result<Vec<u8>, Problem>;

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

impl<'a> Deployment<'a> {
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

    /// `lacking` gives the files that the store does not hold as it should.
    pub fn run(
        &self,
        store: &dyn Store,
        lacking: impl FnOnce(&'a [SiteFile]) -> Result<Vec<&'a SiteFile>, Problem>,
        progress: &dyn Progress,
    ) -> Result<Deployed, Problem> {
        let Self { ledger, live, contents, .. } = *self;
        let mut deployed = self.accept(store)?;
        let mut changed = lacking(&ledger.files)?;
        let mut removed = no_longer_needed(ledger, live);

        let touched = changed.iter().map(|file| file.path.as_str()).chain(removed.iter().copied());
        let foreign = ownership::foreign(store, live, touched.collect(), |path| store.has(path))?;
        changed.retain(|file| !foreign.contains(&file.path.as_str()));
        removed.retain(|path| !foreign.contains(path));
        deployed.problems.extend(foreign.iter().map(|path| ownership::kept(store, path)));
        if changed.is_empty() && live.pending.is_none() && live.ledger.as_ref() == Some(ledger) {
            return Ok(deployed);
        }
        changed.par_iter().try_for_each(|file| contents.check(file))?;
        let ledger_bytes = &ledger.to_bytes();
        deployed.copied =
            changed.iter().map(|file| file.path.clone()).chain([paths::LEDGER.into()]).collect();
        deployed.bytes =
            changed.iter().map(|file| file.size).sum::<u64>() + ledger_bytes.len() as u64;
        deployed.removed = removed.iter().map(|path| path.to_string()).collect();
        if self.dry_run {
            return Ok(deployed);
        }

        progress.start("Copying", changed.len());
        let copy = |file: &&SiteFile| {
            store.put(&file.path, &contents.of(file)?).map(|()| progress.advance(1))
        };
        let in_time = || {
            timeline::check_deadline(
                deployed.deadline,
                &deployed.target,
                live.latest_clock((self.clock)()),
            )
        };
        let commit = Commit { ledger, ledger_bytes, live, changed, removed };
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(store.parallelism())
            .build()
            .map_err(|error| {
                Problem::error(
                    Topic::Deploy,
                    format!("cannot start threads: {error}"),
                    "Run the command again.",
                )
            })?;
        threads
            .install(|| commit.run(store, |files| files.par_iter().try_for_each(copy), in_time))?;
        Ok(deployed)
    }
}
