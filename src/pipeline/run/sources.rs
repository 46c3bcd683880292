//! From a folder to its records: the configuration, the walk and the reading.

use super::{Findings, Options, Reader, look_ups};
use crate::model::config;
use crate::model::config::Config;
use crate::model::problem::{Place, Problem};
use crate::pipeline::assemble::scans::Holdings;
use crate::pipeline::mapping::Mapped;
use crate::pipeline::scans::Shelf;
use crate::pipeline::sources::IMPORT_NOTES;
use crate::pipeline::sources::SourceFile;
use crate::pipeline::sources::Walk;
use crate::pipeline::sources::{configuration_in, load_configuration};
use crate::pipeline::store::location;
use crate::plumbing::progress::Progress;

use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// The configuration, before any source is read.
pub struct Setup {
    pub config: Config,
    path: PathBuf,
    /// It is listed with the files.
    pub shelf: Shelf,
    pub problems: Vec<Problem>,
}

/// The sources as they were read, mistakes and all.
pub struct Sources {
    pub config: Config,
    pub findings: Findings,
    pub(super) imports: Vec<SourceFile>,
}

impl Setup {
    pub fn path(options: &Options) -> PathBuf {
        let path = options.config.clone().unwrap_or(options.source.join(config::FILE_NAME));
        path.strip_prefix(".").unwrap_or(&path).to_owned()
    }

    pub fn load(options: &Options) -> Result<Self, Problem> {
        let (path, mut problems) = (Self::path(options), Vec::new());
        let mut config = match &options.draft {
            Some(text) => configuration_in(text, &path, &mut problems)?,
            None => load_configuration(&path, &mut problems)?,
        };
        config.base_url = options.base_url.clone().unwrap_or(config.base_url);
        config.plain = options.plain.then_some(true).or(config.plain);
        config.now = options.published_at.unwrap_or(config.now);
        Ok(Self { config, path, shelf: Shelf::default(), problems })
    }

    /// What the command line says, or else the configuration, whose paths are relative to itself.
    pub(super) fn address(&self, given: Option<&str>, configured: Option<&str>) -> Option<String> {
        let given = given.map(|address| location::resolved(address, Path::new("")));
        given.or(configured.map(|address| location::resolved(address, &self.path)))
    }

    pub fn previous(&self, options: &Options) -> Option<String> {
        self.address(options.previous.as_deref(), self.config.previous.as_deref())
    }

    /// Where to publish.
    pub fn target(&self, given: Option<&str>) -> Option<String> {
        self.address(given, self.config.publish_to.as_deref())
    }

    fn place(&self) -> Place {
        Place::file(&self.path.display().to_string())
    }

    pub fn files(&mut self, options: &Options) -> Vec<SourceFile> {
        let sites = [self.previous(options), self.target(options.target.as_deref())];
        let not_sources: Vec<_> = [&*self.path, &options.out]
            .into_iter()
            .chain(sites.iter().flatten().map(Path::new))
            .collect();
        self.shelf = Shelf::list(&self.config, &options.source, &not_sources, &mut self.problems);
        let used = self.shelf.files.iter().flat_map(|file| &file.excluded_by);
        let walk = Walk {
            used_elsewhere: &used.copied().collect::<Vec<_>>(),
            root: &options.source,
            exclude: &self.config.exclude,
            not_sources: &not_sources,
        };
        let mut files = walk.files(&self.place(), &mut self.problems);
        let is_named = |file: &str| !self.config.entries_for(file).is_empty();
        files.retain(|file| {
            let name = &*file.place.file;
            let is_scan = self.shelf.position_of(name).is_some() && !is_named(name);
            !is_scan && self.config.logo.as_deref() != Some(name)
        });
        files
    }

    /// `map` gives what the files come to, in batches.
    pub(super) fn read_by(
        self,
        options: &Options,
        mut files: Vec<SourceFile>,
        map: impl FnOnce(&Reader, &[SourceFile]) -> Vec<Mapped>,
    ) -> Sources {
        let place = self.place();
        let Self { config, mut problems, shelf, .. } = self;
        let imports = files.extract_if(.., |file| file.name() == IMPORT_NOTES).collect();
        let tables = look_ups::read_tables(&config, &options.source, &place, &mut problems);
        let reader = Reader::new(&config).with(tables, options.keep);
        let holdings = Holdings { shelf: &shelf, inspector: &options.inspector };
        let mut findings = reader.finish(map(&reader, &files), &files, holdings, &place);
        findings.problems.splice(..0, problems);
        rayon::spawn(move || drop(files));
        Sources { config, findings, imports }
    }

    pub fn read_sources(mut self, options: &Options, progress: &dyn Progress) -> Sources {
        let files = self.files(options);
        self.read_by(options, files, |reader, files| {
            progress.start("Reading", files.len());
            let map_batch = |batch: &[SourceFile]| {
                let mapped = reader.map(batch);
                progress.advance(batch.len());
                mapped
            };
            // Left to itself, rayon hands out long runs of batches, and one thread ends up waiting.
            let batches = files.par_chunks(files.len().div_ceil(256).max(1)).with_max_len(1);
            batches.map(map_batch).collect()
        })
    }
}
