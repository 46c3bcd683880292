//! Wires the stages together, from a source folder to a site in an output folder.

mod cautions;
mod look_ups;
mod scan;
mod summary;

use crate::model::config;
use crate::model::config::{BaseUrl, Config};
use crate::model::problem::{Failure, Place, Problem, Result, Topic, stop_on_error};
use crate::model::protocol::Datestamp;
use crate::model::site::{Output, paths};
use crate::pipeline::index::Index;
use crate::pipeline::ledger::{History, Stamping, imported};
use crate::pipeline::read::{IMPORT_NOTES, SourceFile, Walk, load_configuration};
use crate::pipeline::render::hosts;
use crate::pipeline::store::{Folder, Origin, Staging, location};
use crate::pipeline::{ledger, render};
use crate::plumbing::progress::Progress;
pub use scan::{Scan, Scanner};
use std::fs;
use std::path::{Path, PathBuf};
pub use summary::Summary;

#[derive(Default)]
pub struct Options {
    pub source: PathBuf,
    pub out: PathBuf,
    pub config: Option<PathBuf>,
    pub base_url: Option<BaseUrl>,
    pub previous: Option<String>,
    pub first_build: bool,
    pub published_at: Option<Datestamp>,
    pub allow_mass_deletion: bool,
    pub dry_run: bool,
    pub plain: bool,
    pub static_repository: bool,
    /// Keep the items after their records are written, for a review.
    pub keep_items: bool,
}

/// The sources as they were read, mistakes and all.
pub struct Sources {
    pub config: Config,
    pub scan: Scan,
    imports: Vec<SourceFile>,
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
        histories.named.as_mut().unwrap_or(&mut histories.own).drop_superseded_pending();
        Ok(histories)
    }
}

impl Sources {
    pub fn read(options: &Options, progress: &dyn Progress) -> Result<Self> {
        let mut problems = Vec::new();
        let config_path = options.config.clone().unwrap_or(options.source.join(config::FILE_NAME));
        let config_path = config_path.strip_prefix(".").unwrap_or(&config_path);
        let mut config = load_configuration(config_path, &mut problems)?;
        config.base_url = options.base_url.clone().unwrap_or(config.base_url);
        let beside_config = |address: &String| match location::is_remote(address) {
            true => address.clone(),
            false => config_path.with_file_name(address).display().to_string(),
        };
        let previous = options.previous.clone().or(config.previous.as_ref().map(beside_config));

        let mut out = Folder::new(&options.out);
        if let Ok(site) = options.out.canonicalize() {
            keep_apart(&options.source, &site)?;
            if !options.dry_run {
                out.lock()?;
            }
        }
        let not_sources: Vec<_> = [config_path, &options.out]
            .into_iter()
            .chain(previous.as_ref().map(Path::new))
            .collect();
        let config_file = Place::file(&config_path.display().to_string());
        let walk =
            Walk { root: &options.source, exclude: &config.exclude, not_sources: &not_sources };
        let walk = || walk.files(&config_file, &mut problems);
        let (mut files, histories) =
            rayon::join(walk, || Histories::read(previous.as_deref(), options.first_build, &out));
        let imports = files.extract_if(.., |file| file.name() == IMPORT_NOTES).collect();
        let tables = look_ups::read_tables(&config, &options.source, &config_file, &mut problems);
        let mut scan = Scanner::new(&config).with_tables(tables).scan(
            &files,
            &config_file,
            options.keep_items,
            progress,
        );
        scan.problems.splice(..0, problems);
        rayon::spawn(move || drop(files));
        Ok(Self { config, scan, imports, histories, out })
    }

    /// Unlocks the output folder at once, and frees the records without making the caller wait.
    pub fn release(self) {
        let bulk = (self.scan, self.histories);
        rayon::spawn(move || drop(bulk));
    }

    /// `now` is the only clock that a build reads.
    pub fn build(
        &mut self,
        options: &Options,
        now: Datestamp,
        progress: &dyn Progress,
    ) -> Result<Summary> {
        let mut problems = std::mem::take(&mut self.scan.problems);
        let mut summary = self
            .publish(options, now, progress, &mut problems)
            .map_err(|Failure(errors)| Failure([&problems[..], &errors].concat()))?;
        summary.problems = problems;
        Ok(summary)
    }

    fn publish(
        &mut self,
        options: &Options,
        now: Datestamp,
        progress: &dyn Progress,
        problems: &mut Vec<Problem>,
    ) -> Result<Summary> {
        let Self { config, scan, out, imports, histories } = self;
        let Histories { named, own } = histories.as_ref().map_err(Problem::clone)?;
        let history = named.as_ref().unwrap_or(own);
        let time = ledger::publication_time(
            options.published_at,
            now.plus(config.deploy_window),
            history,
        )?;
        problems.extend(ledger::future_datestamps(&scan.records, time));
        if history.base().is_none() {
            for file in imports.iter() {
                let notes = fs::read_to_string(&file.path)
                    .map_err(|error| Problem::io("read", &file.path, &error))?;
                imported::mark_changes(imported::parse(&notes), &file.place, &mut scan.records);
            }
        }
        stop_on_error(problems)?;
        let stamping =
            Stamping { config, history, time, allow_mass_deletion: options.allow_mass_deletion };
        let (mut ledger, changes) = stamping.run(&scan.records, problems);
        stop_on_error(problems)?;

        if !options.dry_run && !out.is_locked() {
            out.lock()?;
            if out.history()?.base().is_some() {
                return Err(out.busy().into());
            }
        }
        let index = Index::new(config, &ledger, &scan.records, &scan.set_labels, history);
        problems.extend(cautions::about(&index));
        let staging = Staging::new(out, own, options.dry_run);
        write_site(&index, options, &staging, progress, problems);
        let mut summary = Summary::new(&index, scan, &ledger, history, changes);
        (ledger.formats, ledger.set_names, ledger.lists) = index.memory();
        let written = staging.finish(&mut ledger, problems)?;
        (summary.files, summary.files_written, summary.files_removed) =
            (ledger.files.len() + 1, written.written, written.removed);
        rayon::spawn(move || drop(ledger));
        Ok(summary)
    }
}

/// Sources among a site's files would be published with them.
fn keep_apart(source: &Path, site: &Path) -> Result<(), Problem> {
    let Ok(source) = source.canonicalize() else { return Ok(()) };
    let cause = match [paths::DATA, paths::HOSTS]
        .into_iter()
        .find(|own| source.starts_with(site.join(own)))
    {
        Some(own) => format!(
            "the source folder lies in {own}/ of the output folder, where the site keeps its own \
             files"
        ),
        None if source == site => "the output folder is the source folder".into(),
        None => return Ok(()),
    };
    Err(Problem::error(Topic::OutputFolder, cause, "Name a folder of its own with --out."))
}

fn write_site(
    index: &Index,
    options: &Options,
    out: &dyn Output,
    progress: &dyn Progress,
    problems: &mut Vec<Problem>,
) {
    if options.plain {
        let map = render::plain::write(index, out, progress, problems);
        hosts::plain(index.config, &map, out, problems);
    } else {
        rayon::join(
            || render::fragments(index, out, progress),
            || hosts::with_directives(index.config, out),
        );
    }
    let has_static_repository = options.static_repository || index.config.static_repository;
    render::page::write(index, has_static_repository, out);
    if has_static_repository {
        render::static_repository(index, out, problems);
    }
}
