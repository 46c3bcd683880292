//! A build that ran to its end in a folder, and is deployed from there.

use super::deploy::{Clock, Contents, Deployed, Deployment};
use super::{Folder, Origin, Store, inventory, scans};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::Datestamp;
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::{History, Ledger, timeline};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use std::path::PathBuf;

pub struct Built<'a> {
    folder: &'a Folder,
    pub ledger: Ledger,
    pub time: Datestamp,
}

impl Contents for Built<'_> {
    fn of(&self, file: &SiteFile) -> Result<Vec<u8>, Problem> {
        self.folder.read(&file.path)?.filter(|bytes| file.is(bytes)).ok_or_else(|| self.lack(file))
    }

    fn path_of(&self, scan: &SiteFile) -> Option<PathBuf> {
        Some(self.folder.path(&scan.path))
    }

    fn check(&self, file: &SiteFile) -> Result<(), Problem> {
        self.folder.holds(file)?.then_some(()).ok_or_else(|| self.lack(file))
    }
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
        let ledger = folder
            .ledger(paths::LEDGER)?
            .ok_or_else(|| refusal("holds no built site: there is no ledger.jsonl in it"))?;
        let modified = folder.path(paths::LEDGER).metadata().and_then(|found| found.modified());
        Ok(Self { ledger, folder, time: modified.map_or(Datestamp::now(), Datestamp::from) })
    }

    fn lack(&self, file: &SiteFile) -> Problem {
        let path = self.folder.path(&file.path);
        let cause = format!("{} is missing, or has changed since the build", path.display());
        let fix = "Build again. If the site travels as a CI artifact, include its hidden files.";
        Problem::error(Topic::DamagedBuild, cause, fix)
    }

    fn deployment<'s>(
        &'s self,
        live: &'s History,
        dry_run: bool,
        clock: Clock<'s>,
    ) -> Deployment<'s> {
        Deployment { ledger: &self.ledger, contents: self, built: self.time, live, dry_run, clock }
    }

    fn with_word_on_base_url(
        &self,
        mut deployed: Deployed,
        live: &History,
    ) -> Result<Deployed, Problem> {
        let settings = self
            .folder
            .read(paths::SETTINGS)?
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        deployed
            .problems
            .extend(settings.and_then(|settings| timeline::changed_rules(&settings, live)));
        Ok(deployed)
    }

    /// Every check of a deploy, for a site that something else will copy.
    pub fn check(&self, target: &dyn Origin) -> Result<Deployed, Problem> {
        self.ledger.files.par_iter().try_for_each(|file| Contents::check(self, file))?;
        let live = target.history()?;
        self.with_word_on_base_url(
            self.deployment(&live, true, &Datestamp::now).accept(target)?,
            &live,
        )
    }

    pub fn deploy(
        &self,
        store: &dyn Store,
        dry_run: bool,
        clock: Clock,
        progress: &dyn Progress,
    ) -> Result<Deployed, Problem> {
        let live = store.history()?;
        let listing = store.list()?;
        let scans = scans::held(store, &listing, &live, false)?;
        let sound = inventory::sound(store, &listing, &live, store.is_local(), &scans)?;
        let deployed =
            self.deployment(&live, dry_run, clock).run(store, &listing, &sound, progress)?;
        self.with_word_on_base_url(deployed, &live)
    }
}
