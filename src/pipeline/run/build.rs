//! A build into an output folder.

use super::site::Stamped;
use super::supply::{Supplied, Supply};
use super::{Options, Setup, Sources, Summary};
use crate::model::problem::{Failure, Problem, Result, Topic};
use crate::model::protocol::Datestamp;
use crate::model::site::paths;
use crate::pipeline::ledger::History;
use crate::pipeline::store::{Folder, Origin, Staging, location, scans};
use crate::plumbing::local::real_path;
use crate::plumbing::progress::Progress;
use std::path::Path;
use std::time::Instant;

pub struct Build {
    pub sources: Sources,
    histories: Result<Histories, Problem>,
    /// Locked from before the sources are read, if it exists by then.
    out: Folder,
}

struct Histories {
    /// What `--previous` names, if it is given.
    named: Option<History>,
    /// The output folder's.
    own: History,
}

impl Histories {
    fn read(previous: Option<&str>, first_build: bool, out: &Folder) -> Result<Self, Problem> {
        let mut histories = match previous {
            // The folder's own ledger then only says which files to remove, so its loss can be
            // borne.
            Some(address) => Self {
                named: Some(location::previous(address, first_build)?),
                own: out.history().unwrap_or_default(),
            },
            None => Self { named: None, own: out.history()? },
        };
        let followed = histories.named.as_mut().unwrap_or(&mut histories.own);
        if followed.has_superseded_pending() {
            followed.pending = None;
        }
        Ok(histories)
    }

    fn followed(&self) -> &History {
        self.named.as_ref().unwrap_or(&self.own)
    }

    fn stamp<'a>(
        &'a self,
        sources: &'a mut Sources,
        out: &Folder,
        options: &'a Options,
        now: Datestamp,
        problems: &mut Vec<Problem>,
    ) -> Result<Stamped<'a>> {
        sources.stamp(options, self.followed(), now, problems).map_err(|failure| {
            if self.named.is_some() { failure } else { with_advice_for_trials(failure, out) }
        })
    }

    fn supply(
        &self,
        sources: &mut Sources,
        out: &mut Folder,
        options: &Options,
        now: Datestamp,
        progress: &dyn Progress,
    ) -> Result<Supplied> {
        if sources.scans().next().is_none() {
            return Ok(Supplied::default());
        }
        lock(out, options)?;
        let trial = |sources: &mut Sources, options: &Options| {
            let mut problems = sources.findings.problems.clone();
            self.stamp(sources, out, options, now, &mut problems).map(drop)
        };
        let mut listing = out.list_scans()?;
        let held = scans::held(out, &listing, &self.own, false)?;
        let history = self.followed();
        Supply { options, store: out, live: &self.own, history, trial: &trial, progress }.run(
            sources,
            held,
            &mut listing,
        )
    }
}

impl Build {
    pub fn prepare(options: &Options, progress: &dyn Progress) -> Result<Self> {
        let setup = Setup::load(options)?;
        let previous = setup.previous(options);
        let mut out = Folder::new(&options.out);
        if let Ok(site) = real_path(&options.out) {
            keep_apart(&options.source, &site)?;
            if !options.dry_run {
                out.lock()?;
            }
        }
        let (sources, histories) = rayon::join(
            || setup.read_sources(options, progress),
            || Histories::read(previous.as_deref(), options.first_build, &out),
        );
        Ok(Self { sources, histories, out })
    }

    /// Unlocks the output folder at once, and frees the records without making the caller wait.
    pub fn release(self) {
        let bulk = (self.sources.findings, self.histories);
        rayon::spawn(move || drop(bulk));
    }

    pub fn run(
        &mut self,
        options: &Options,
        now: Datestamp,
        progress: &dyn Progress,
    ) -> Result<Summary> {
        let Self { sources, out, histories } = self;
        let histories = match histories {
            Ok(histories) => &*histories,
            Err(problem) => {
                return Err(Failure::from(problem.clone()).after(&sources.findings.problems));
            }
        };
        let began = Instant::now();
        let scans = histories.supply(sources, out, options, now, progress)?;
        let mut problems = std::mem::take(&mut sources.findings.problems);
        let now = now.plus(began.elapsed());
        let write = || {
            let stamped = histories.stamp(sources, out, options, now, &mut problems)?;
            lock(out, options)?;
            let staging = Staging::new(out, &histories.own, options.dry_run);
            let (mut ledger, mut summary) = stamped.render(&staging, progress, &mut problems);
            let written = staging.finish(&mut ledger, &scans.files, &mut problems)?;
            (summary.files, summary.files_written, summary.files_removed) =
                (ledger.files.len() + 1, written.written + scans.sent.len(), written.removed);
            rayon::spawn(move || drop(ledger));
            Ok(summary)
        };
        let summary = { write }().map_err(|failure: Failure| failure.after(&problems))?;
        Ok(Summary { problems, ..summary })
    }
}

/// A folder that was not there at the start must still be empty now.
fn lock(out: &mut Folder, options: &Options) -> Result<(), Problem> {
    if options.dry_run || out.is_locked() {
        return Ok(());
    }
    out.lock()?;
    if out.history()?.base().is_some() { Err(out.busy()) } else { Ok(()) }
}

/// The output folder's own history may be no more than somebody's trials.
fn with_advice_for_trials(Failure(mut problems): Failure, out: &Folder) -> Failure {
    let refusals = [Topic::RepositoryIdentifier, Topic::Loss];
    for problem in problems.iter_mut().filter(|problem| refusals.contains(&problem.kind)) {
        problem.fix = format!(
            "{} If nothing was ever deployed, you can also delete the folder {}: trial builds \
             need not count.",
            problem.fix,
            out.address()
        );
    }
    Failure(problems)
}

/// Sources among a site's files would be published with them.
pub(super) fn keep_apart(source: &Path, site: &Path) -> Result<(), Problem> {
    let Ok(source) = real_path(source) else { return Ok(()) };
    let cause = match paths::FOLDERS.into_iter().find(|own| source.starts_with(site.join(own))) {
        Some(own) => format!(
            "the source folder lies in {own}/ of the output folder, where the site keeps its own \
             files"
        ),
        None if source == site => "the output folder is the source folder".into(),
        None => return Ok(()),
    };
    Err(Problem::error(Topic::OutputFolder, cause, "Give the site a folder of its own."))
}
