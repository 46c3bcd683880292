//! A site in memory. Each is a first build, so no trial leaves a trace in the next.

use crate::model::problem::Result;
use crate::model::protocol::Datestamp;
use crate::model::scan::Scan;
use crate::model::site::{Output, Recipe, Role, SitePath, paths};
use crate::pipeline::ledger::History;
use crate::pipeline::run::{Options, Sources, Summary};
use crate::pipeline::scans::{Made, make};
use crate::plumbing::http_server::{Incoming, Outgoing};
use crate::plumbing::locked;
use crate::plumbing::packed::Packed;
use crate::plumbing::progress::Silent;
use crate::respond::Endpoint;
use std::collections::HashMap;
use std::fs::File;
use std::io::Cursor;
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Default)]
struct Files {
    by_path: foldhash::HashMap<Arc<str>, Arc<Packed>>,
    by_recipe: foldhash::HashMap<Recipe, (Role, Arc<str>, Arc<Packed>)>,
}

impl Files {
    fn insert(&mut self, role: Role, path: Arc<str>, text: Arc<Packed>, recipe: Option<Recipe>) {
        self.by_recipe.extend(recipe.map(|recipe| (recipe, (role, path.clone(), text.clone()))));
        self.by_path.insert(path, text);
    }
}

pub struct Site {
    pub endpoint: Endpoint,
    files: Files,
    /// By each of their paths. They are made when a browser asks.
    scans: HashMap<String, Scan>,
}

struct Collector<'a> {
    last: Option<&'a Site>,
    files: Mutex<Files>,
    /// The first item's file and the first page, most of which the others repeat.
    models: [OnceLock<Arc<str>>; 2],
}

impl Output for Collector<'_> {
    fn put_made(&self, path: SitePath, text: &str, recipe: Option<Recipe>) {
        let model = if path.role == Role::Item && path.text.ends_with(".xml") {
            self.models[0].get_or_init(|| text.into())
        } else if path.text.matches('/').count() == 2 && path.text.ends_with(".html") {
            self.models[1].get_or_init(|| text.into())
        } else {
            &Arc::default()
        };
        let text = Packed::new(text, model).into();
        locked(&self.files).insert(path.role, path.text.into(), text, recipe);
    }

    fn keep(&self, recipe: Recipe) -> Option<SitePath> {
        let (role, path, text) = self.last?.files.by_recipe.get(&recipe)?.clone();
        let kept = SitePath { role, text: path.to_string() };
        locked(&self.files).insert(role, path, text, Some(recipe));
        Some(kept)
    }
}

impl Site {
    /// It shares with `last` the files that have not changed. `sources` gain its warnings.
    pub fn build(
        sources: &mut Sources,
        options: &Options,
        now: Datestamp,
        last: Option<&Self>,
    ) -> Result<(Self, Summary)> {
        // The preview answers as a full host does, which is quicker to render.
        let plain = sources.config.plain.take();
        let mut problems = sources.findings.problems.clone();
        let (history, collector) = (
            History::default(),
            Collector { last, files: Mutex::default(), models: Default::default() },
        );
        let stamped = sources.stamp(options, &history, now, &mut problems)?;
        let (ledger, summary) = stamped.render(&collector, &Silent, &mut problems);
        let endpoint = Endpoint::new(&sources.config);
        rayon::spawn(move || drop(ledger));
        let files = std::mem::take(&mut *locked(&collector.files));
        sources.config.plain = plain;
        sources.findings.problems.clone_from(&problems);
        let by_path =
            |scan: &Scan| Vec::from_iter(scan.paths().map(|path| (path.into(), scan.clone())));
        let scans = sources.scans().flat_map(by_path).collect();
        Ok((Self { endpoint, files, scans }, Summary { problems, ..summary }))
    }

    /// For sources with errors, whose views still need the page around them.
    pub fn without_records(
        sources: &mut Sources,
        options: &Options,
        now: Datestamp,
    ) -> Result<Self> {
        let scan = std::mem::take(&mut sources.findings);
        let built = Self::build(sources, options, now, None);
        sources.findings = scan;
        Ok(built?.0)
    }

    /// There is none unless the request is for a scan that can be made.
    pub fn scan(&self, request: &Incoming) -> Option<Outgoing> {
        let path = self.endpoint.scan_in(request)?;
        let (scan, kind) = (self.scans.get(path)?, paths::content_type(path));
        match make(scan)? {
            Made::Copy => Outgoing::of_file(request, kind, File::open(&scan.file.path).ok()?).ok(),
            Made::Pictures([large, small]) => {
                let bytes = if path == scan.path { large } else { small };
                Outgoing::of_file(request, kind, Cursor::new(bytes)).ok()
            }
        }
    }

    pub fn file(&self, path: &str) -> Option<String> {
        self.files.by_path.get(path).map(|packed| packed.text())
    }
}
