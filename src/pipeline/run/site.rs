//! From records and their history to the files of a site, wherever those then go.

use super::{Options, Sources, Summary, cautions};
use crate::model::problem::{Problem, Result, stop_on_error};
use crate::model::protocol::Datestamp;
use crate::model::site::{Output, Recipe, Settings};
use crate::pipeline::index::Index;
use crate::pipeline::ledger::{Changes, History, Ledger, Restamp, Stamping, imported, timeline};
use crate::pipeline::render::hosts;
use crate::pipeline::{ledger, render};
use crate::plumbing::progress::Progress;
use std::fs;
use std::time::Duration;

/// Records with their datestamps, ready to be rendered.
pub struct Stamped<'a> {
    sources: &'a Sources,
    options: &'a Options,
    history: &'a History,
    ledger: Ledger,
    pub changes: Changes,
}

const DAY: Duration = Duration::from_secs(86_400);
/// So near its deadline, an unfinished publish is not worth going on with.
const LAST_MOMENT: Duration = Duration::from_secs(5);

impl Sources {
    /// The time for a publish that repeats an unfinished one. While there is time it is the same,
    /// so the files that have arrived stay right. After that, each further try gets longer.
    pub fn time_to_go_on(
        &self,
        options: &Options,
        history: &History,
        now: Datestamp,
    ) -> Option<Datestamp> {
        let finished = history.ledger.as_ref()?.publications.len();
        let unfinished = history.pending.as_ref()?.publications.get(finished..)?;
        let time = unfinished.last().filter(|last| last.deadline)?.time;
        let stamping = Stamping {
            config: &self.config,
            history,
            time,
            stock: &self.findings.stock,
            approval: &options.approval,
            restamp: Restamp::None,
            is_migration: false,
        };
        if options.restamp != Restamp::None || !stamping.repeats_pending(&self.findings.records) {
            return None;
        }
        let now = history.latest_clock(now);
        if time > now.plus(LAST_MOMENT) {
            return Some(time);
        }
        let longer = self.config.deploy_window * 4u32.pow(unfinished.len().min(3) as u32);
        Some(now.plus(longer.min(DAY).max(self.config.deploy_window)).max(time.plus(LAST_MOMENT)))
    }

    /// Stands for all that a publish would make public, and for the past that it would follow. The
    /// scans must have been hashed.
    pub fn fingerprint(&self, options: &Options, history: &History) -> Recipe {
        let records = self.findings.records.iter();
        let records = records.map(|one| Recipe::of((one.key(), one.hash(), &one.sets, &one.media)));
        let past = history.both().flat_map(|ledger| &ledger.publications).map(|one| &one.id);
        Recipe::of((&options.draft, Vec::from_iter(records), Vec::from_iter(past)))
    }

    /// Fails if `problems` holds an error. `now` is the only clock that a build reads.
    pub fn stamp<'a>(
        &'a mut self,
        options: &'a Options,
        history: &'a History,
        now: Datestamp,
        problems: &mut Vec<Problem>,
    ) -> Result<Stamped<'a>> {
        let Self { config, findings, imports, .. } = self;
        let automatic = history.latest_clock(now).plus(config.deploy_window);
        let last = history
            .last_publication()
            .filter(|&last| options.restamp != Restamp::Future || last <= automatic);
        let time = ledger::publication_time(options.published_at, automatic, last)?;
        problems.extend(ledger::far_future(time, history.earliest_clock(now)));
        problems.extend(ledger::future_datestamps(&findings.records, time));
        if history.base().is_none() {
            for file in imports.iter() {
                let notes = fs::read_to_string(&file.path)
                    .map_err(|error| Problem::io("read", &file.path, &error))?;
                imported::mark_changes(imported::parse(&notes), &file.place, &mut findings.records);
            }
        }
        stop_on_error(problems)?;
        let stamping = Stamping {
            config,
            history,
            time,
            stock: &findings.stock,
            approval: &options.approval,
            restamp: options.restamp,
            is_migration: !imports.is_empty(),
        };
        let (ledger, changes) = stamping.run(&findings.records, problems);
        stop_on_error(problems)?;
        problems.extend(timeline::changed_rules(
            &Settings::new(config, config.plain == Some(true)),
            history,
        ));
        Ok(Stamped { sources: self, options, history, ledger, changes })
    }
}

impl Stamped<'_> {
    /// The ledger that it gives still lacks the list of files.
    pub fn render(
        self,
        out: &dyn Output,
        progress: &dyn Progress,
        problems: &mut Vec<Problem>,
    ) -> (Ledger, Summary) {
        let Self {
            sources: Sources { config, findings, .. },
            options,
            history,
            mut ledger,
            changes,
        } = self;
        let index = Index::new(config, &ledger, &findings.records, &findings.set_labels, history);
        problems.extend(cautions::about(&index));
        let has_static_repository = options.static_repository || config.static_repository;
        let answers = || {
            if config.plain == Some(true) {
                let map = render::plain::write(&index, out, progress, problems);
                hosts::plain(config, &map, out, problems);
            } else {
                render::fragments(&index, out, progress);
                hosts::with_directives(config, out);
            }
        };
        rayon::join(answers, || render::page::write(&index, out));
        if let Some((path, text)) = ledger.job_file() {
            out.put(path, &text);
        }
        if has_static_repository {
            render::static_repository(&index, out, problems);
        }
        let summary = Summary::new(&index, findings, &ledger, history, changes);
        (ledger.formats, ledger.lists) = index.memory();
        (ledger, summary)
    }
}
