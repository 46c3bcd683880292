//! Publishes a finished build into a store, or checks that it could be.

use super::commit::{Commit, no_longer_needed};
use super::{Folder, Origin, Store, ownership};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::Datestamp;
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::{History, Ledger, timeline};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use serde::Serialize;

/// A build that ran to its end.
pub struct Built<'a> {
    folder: &'a Folder,
    pub ledger: Ledger,
    bytes: Vec<u8>,
}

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

impl<'a> Built<'a> {
    pub fn open(folder: &'a Folder) -> Result<Self, Problem> {
        let refusal = |cause: &str| {
            Problem::error(
                Topic::NoBuild,
                format!("{} {cause}", folder.address()),
                "Run `oai-static build`, and name its output folder.",
            )
        };
        if folder.path(paths::PENDING).exists() {
            return Err(refusal("holds a build that did not finish"));
        }
        let bytes = folder
            .read(paths::LEDGER)?
            .ok_or_else(|| refusal("holds no built site: there is no ledger.jsonl in it"))?;
        Ok(Self { ledger: Ledger::from_bytes(&bytes, &folder.address())?, folder, bytes })
    }

    fn contents(&self, file: &SiteFile) -> Result<Vec<u8>, Problem> {
        self.folder.read(&file.path)?.filter(|bytes| file.is(bytes)).ok_or_else(|| {
            let cause = format!(
                "{} is missing, or has changed since the build",
                self.folder.path(&file.path).display()
            );
            Problem::error(
                Topic::DamagedBuild,
                cause,
                "Build again. If the site travels as a CI artifact, include its hidden files.",
            )
        })
    }

    fn accept(
        &self,
        target: &dyn Origin,
        live: &History,
        now: Datestamp,
    ) -> Result<Deployed, Problem> {
        let deadline = timeline::accept(&self.ledger, live, &target.address(), now)?;
        Ok(Deployed {
            target: target.address(),
            first_deploy: live.base().is_none(),
            deadline,
            problems: live
                .base()
                .is_none()
                .then(|| timeline::trial_deletions(&self.ledger))
                .flatten()
                .into_iter()
                .collect(),
            ..Deployed::default()
        })
    }

    /// Every check of a deploy, for a site that something else will copy.
    pub fn check(&self, target: &dyn Origin, now: Datestamp) -> Result<Deployed, Problem> {
        self.ledger.files.par_iter().try_for_each(|file| self.contents(file).map(drop))?;
        self.accept(target, &target.history()?, now)
    }

    pub fn deploy(
        &self,
        store: &dyn Store,
        dry_run: bool,
        clock: &(dyn Fn() -> Datestamp + Sync),
        progress: &dyn Progress,
    ) -> Result<Deployed, Problem> {
        let live = store.history()?;
        let mut deployed = self.accept(store, &live, clock())?;
        let mut changed = store.lacking(&self.ledger.files, &live)?;
        let mut removed = no_longer_needed(&self.ledger, &live);

        let touched = changed.iter().map(|file| file.path.as_str()).chain(removed.iter().copied());
        let foreign = ownership::foreign(store, &live, touched.collect(), |path| store.has(path))?;
        changed.retain(|file| !foreign.contains(&file.path.as_str()));
        removed.retain(|path| !foreign.contains(path));
        deployed.problems.extend(foreign.iter().map(|path| ownership::kept(store, path)));
        if changed.is_empty()
            && live.pending.is_none()
            && live.ledger.as_ref() == Some(&self.ledger)
        {
            return Ok(deployed);
        }
        changed.par_iter().try_for_each(|file| self.contents(file).map(drop))?;
        deployed.copied =
            changed.iter().map(|file| file.path.clone()).chain([paths::LEDGER.into()]).collect();
        deployed.bytes =
            changed.iter().map(|file| file.size).sum::<u64>() + self.bytes.len() as u64;
        deployed.removed = removed.iter().map(|path| path.to_string()).collect();
        if dry_run {
            return Ok(deployed);
        }

        progress.start("Copying", changed.len());
        let copy = |file: &&SiteFile| {
            store.put(&file.path, &self.contents(file)?).map(|()| progress.advance(1))
        };
        let in_time = || timeline::check_deadline(deployed.deadline, &deployed.target, clock());
        let commit = Commit {
            ledger: &self.ledger,
            ledger_bytes: &self.bytes,
            live: &live,
            changed,
            removed,
        };
        let run = || commit.run(store, |files| files.par_iter().try_for_each(copy), in_time);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(store.parallelism()).build();
        threads
            .map_err(|error| {
                Problem::error(
                    Topic::Deploy,
                    format!("cannot start threads: {error}"),
                    "Run the command again.",
                )
            })?
            .install(run)?;
        Ok(deployed)
    }
}
