//! From sources to a target in one go. Only the target's history counts, and only what it lacks is
//! kept and sent.

use super::build::keep_apart;
use super::misserved::misserved;
use super::supply::{Supplied, Supply};
use super::{Options, Setup, Sources, Summary};
use crate::plumbing::local::real_path;

use crate::model::problem::{Failure, Problem, Remedy, Result, Topic};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::{History, Ledger};
use crate::pipeline::store::address::KINDS_OF_TARGET;
use crate::pipeline::store::deploy::{Clock, Deployed, Deployment};
use crate::pipeline::store::inventory::{self, Listing};
use crate::pipeline::store::location::Purpose;
use crate::pipeline::store::{Outbox, Store, location, ownership, scans};
use crate::plumbing::progress::Progress;
use std::collections::HashSet;
use std::path::Path;

/// How often a publish that runs past its deadline begins anew.
const ATTEMPTS: usize = 4;

pub struct Publishing<'a> {
    pub options: &'a Options,
    /// Read all of the target's files, and do not go by their sizes and times.
    pub repair: bool,
    pub allow_new_base_url: bool,
    pub clock: Clock<'a>,
    pub progress: &'a dyn Progress,
}

pub struct Published {
    pub summary: Summary,
    pub deployed: Deployed,
    pub ledger: Ledger,
    /// No deploy to the target had ever ended.
    pub is_first: bool,
    /// How often it was restamped because it ran late.
    pub restarts: usize,
}

impl Publishing<'_> {
    pub fn run(&self) -> Result<Published> {
        let options = self.options;
        let setup = Setup::load(options)?;
        let target = setup.target(options.target.as_deref()).ok_or_else(|| {
            let fix =
                format!("Give --to {KINDS_OF_TARGET}, or set `publish_to` in the configuration.");
            Problem::error(Topic::Address, "there is no target to publish to", fix)
        })?;
        let previous = setup.previous(options);
        if let Ok(folder) = real_path(Path::new(&target)) {
            keep_apart(&options.source, &folder)?;
        }
        // Opening a folder for writing makes it, which a mistyped name must not.
        let is_mistyped = !location::is_remote(&target)
            && !Path::new(&target).exists()
            && !options.first_build
            && previous.is_none();
        let store = location::store(
            &target,
            if options.dry_run || is_mistyped { Purpose::Reading } else { Purpose::Publishing },
            &options.login,
        )?;
        let (sources, live, listing) = std::thread::scope(|threads| {
            let (live, listing) =
                (threads.spawn(|| store.history()), threads.spawn(|| store.list()));
            let sources = setup.read_sources(options, self.progress);
            let panicked = "reading a target does not panic";
            (sources, live.join().expect(panicked), listing.join().expect(panicked))
        });
        let (live, listing) = (live?, listing?);
        // A site that moves to a new host brings its history along.
        let elsewhere = match previous {
            Some(address) if live.base().is_none() => {
                Some(location::previous(&address, options.first_build)?)
            }
            _ => None,
        };
        if live.base().is_none() && elsewhere.is_none() && !options.first_build {
            return Err(location::missing_ledger(&target).into());
        }
        self.to_store(sources, &*store, (live, listing), elsewhere)
    }

    pub fn to_store(
        &self,
        mut sources: Sources,
        store: &dyn Store,
        (mut live, mut listing): (History, Listing),
        mut elsewhere: Option<History>,
    ) -> Result<Published> {
        self.require_as_shown(&sources, elsewhere.as_ref().unwrap_or(&live))?;
        let scans = self.supply(&mut sources, store, (&live, &mut listing), elsewhere.as_ref())?;
        // A damaged scan has the sources read again.
        self.require_as_shown(&sources, elsewhere.as_ref().unwrap_or(&live))?;
        let found = std::mem::take(&mut sources.findings.problems);
        let mut restarts = 0;
        loop {
            let (began, mut problems) = ((self.clock)(), found.clone());
            match self.attempt(
                &mut sources,
                store,
                (&live, &listing, &scans.files),
                elsewhere.take(),
                &mut problems,
            ) {
                Err(Failure(errors))
                    if errors.iter().any(is_lateness) && restarts + 1 < ATTEMPTS =>
                {
                    // All that changed is stamped and sent again, which takes about as long.
                    sources.config.deploy_window += 2 * (self.clock)().since(began);
                    (live, listing, restarts) = (store.history()?, store.list()?, restarts + 1);
                }
                outcome => {
                    rayon::spawn(move || drop((sources, live, listing)));
                    let mut published = outcome.map_err(|failure| failure.after(&problems))?;
                    published.deployed.count(&scans.sent);
                    published.summary.files_written += scans.sent.len();
                    return Ok(Published {
                        summary: Summary { problems, ..published.summary },
                        restarts,
                        ..published
                    });
                }
            }
        }
    }

    fn require_as_shown(&self, sources: &Sources, history: &History) -> Result<(), Problem> {
        let Some(shown) = self.options.shown else { return Ok(()) };
        sources.hash_scans(self.progress)?;
        if sources.fingerprint(self.options, history) == shown {
            return Ok(());
        }
        let cause = "your files or the target have changed since the list was shown";
        Err(Problem::error(Topic::DeployRefused, cause, "Look at the list again, and publish."))
    }

    fn supply(
        &self,
        sources: &mut Sources,
        store: &dyn Store,
        (live, listing): (&History, &mut Listing),
        elsewhere: Option<&History>,
    ) -> Result<Supplied> {
        let Self { options, progress, .. } = *self;
        let history = elsewhere.unwrap_or(live);
        let trial = |sources: &mut Sources, options: &Options| {
            let mut problems = sources.findings.problems.clone();
            sources.stamp(options, history, (self.clock)(), &mut problems)?;
            Ok(self.refuse_new_base_url(&mut problems)?)
        };
        let held = scans::held(store, listing, live, self.repair)?;
        Supply { options, store, live, history, trial: &trial, progress }
            .run(sources, held, listing)
    }

    /// A build only warns of it. A publish would have deployed before anyone read the warning.
    fn refuse_new_base_url(&self, problems: &mut Vec<Problem>) -> Result<(), Problem> {
        let is_refused =
            |one: &mut Problem| one.kind == Topic::BaseUrlDiffers && !self.allow_new_base_url;
        let Some(warning) = problems.extract_if(.., is_refused).next() else { return Ok(()) };
        let fix = "Put the old base_url back. If the endpoint is moving, publish with \
                   --allow-new-base-url, install the new rules, and tell your harvesters.";
        Err(Problem::error(warning.kind, warning.cause, fix))
    }

    /// `scans` are at the target already.
    fn attempt(
        &self,
        sources: &mut Sources,
        store: &dyn Store,
        (live, listing, scans): (&History, &Listing, &[SiteFile]),
        elsewhere: Option<History>,
        problems: &mut Vec<Problem>,
    ) -> Result<Published> {
        let Self { options, clock, progress, .. } = *self;

        let by_content = self.repair || (live.pending.is_some() && store.is_local());
        let sound = inventory::sound(store, listing, live, by_content, scans)?;
        let is_unfinished = live.pending.is_some() && !live.has_superseded_pending();
        // What an unfinished deploy has touched is stamped again anyway.
        let misserved = match &live.ledger {
            Some(ledger) if !is_unfinished => {
                misserved(store, listing, (ledger, &sound), &sources.findings.records)?
            }
            _ => HashSet::new(),
        };
        let differs = live.has_superseded_pending() || !misserved.is_empty();
        let settled = differs.then(|| History {
            ledger: live.ledger.clone(),
            pending: None,
            misserved,
            ..*live
        });
        let (followed, built) = (elsewhere.as_ref().or(settled.as_ref()).unwrap_or(live), clock());

        let published_at =
            options.published_at.or_else(|| sources.time_to_go_on(options, followed, built));
        let options = &Options { published_at, ..options.clone() };
        let stamped = sources.stamp(options, followed, built, problems)?;
        self.refuse_new_base_url(problems)?;
        let mut outbox = Outbox::new(&sound);
        let (mut ledger, mut summary) = stamped.render(&outbox, progress, problems);
        ledger.files = outbox.take_files(scans);
        // The ledger lists only what is written, and somebody else's file is not written over.
        let mut others: Vec<_> = ledger.files.iter().map(|file| &*file.path).collect();
        others.retain(|path| {
            !paths::is_data(path) && store.has(path) && SiteFile::find(&sound, path).is_none()
        });
        let foreign: Vec<String> = ownership::foreign(store, live, others, |_| true)?
            .into_iter()
            .map(Into::into)
            .collect();
        problems.extend(foreign.iter().map(|path| ownership::kept(store, path)));
        ledger.files.retain(|file| !foreign.contains(&file.path));

        let deployment = Deployment {
            ledger: &ledger,
            contents: &outbox,
            built,
            live,
            dry_run: options.dry_run,
            clock,
        };
        let mut deployed = deployment.run(store, listing, &sound, progress)?;
        problems.extend(
            deployed
                .problems
                .drain(..)
                .filter(|problem| elsewhere.is_none() || problem.kind == Topic::FileKept),
        );
        (summary.files, summary.files_written, summary.files_removed) =
            (ledger.files.len() + 1, deployed.copied.len(), deployed.removed.len());
        Ok(Published { summary, deployed, ledger, is_first: live.ledger.is_none(), restarts: 0 })
    }
}

fn is_lateness(problem: &Problem) -> bool {
    problem.remedy() == Some(&Remedy::StampAgain)
}
