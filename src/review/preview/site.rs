//! A site in memory. Each is a first build, so no trial leaves a trace in the next.

use crate::model::problem::{Problem, Result};
use crate::model::protocol::Datestamp;
use crate::model::site::{Output, SitePath};
use crate::pipeline::ledger::History;
use crate::pipeline::run::{Options, Sources, Summary};
use crate::plumbing::locked;
use crate::plumbing::progress::Silent;
use crate::respond::Endpoint;
use std::sync::{Arc, Mutex};

type Files = foldhash::HashMap<String, Arc<str>>;

pub struct Site {
    pub endpoint: Endpoint,
    /// Warnings and notes.
    pub problems: Vec<Problem>,
    files: Files,
}

struct Collector<'a> {
    last: Option<&'a Site>,
    files: Mutex<Files>,
}

impl Output for Collector<'_> {
    fn put(&self, path: SitePath, text: &str) {
        let same =
            self.last.and_then(|last| last.files.get(&path.text)).filter(|old| ***old == *text);
        let text = same.cloned().unwrap_or_else(|| text.into());
        locked(&self.files).insert(path.text, text);
    }
}

impl Site {
    /// It shares with `last` the files that have not changed.
    pub fn build(
        mut sources: Sources,
        options: &Options,
        now: Datestamp,
        last: Option<&Self>,
    ) -> Result<(Self, Summary)> {
        let mut problems = std::mem::take(&mut sources.scan.problems);
        let (history, collector) =
            (History::default(), Collector { last, files: Mutex::default() });
        let stamped = sources.stamp(options, &history, now, &mut problems)?;
        let (ledger, summary) = stamped.render(&collector, &Silent, &mut problems);
        let endpoint = Endpoint::new(&sources.config);
        rayon::spawn(move || drop((sources, ledger)));
        let files = std::mem::take(&mut *locked(&collector.files));
        Ok((Self { endpoint, problems: problems.clone(), files }, Summary { problems, ..summary }))
    }

    pub fn file(&self, path: &str) -> Option<String> {
        self.files.get(path).map(|text| text.to_string())
    }
}
