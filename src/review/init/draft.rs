//! A configuration in the making, with what a build by it would give. Nothing is written for it.

use super::survey::Survey;
use crate::model::config::{Config, Group, Patterns, exactly};
use crate::model::node::same_key;
use crate::model::problem::{Place, Problem, Remedy, Result, Topic};
use crate::pipeline::mapping::{Keep, RowTrace, old_headings, private_names};
use crate::pipeline::run::{Options, Setup};
use crate::pipeline::scans::Shelf;
use crate::pipeline::sources::{self, FileType, SourceFile};
use crate::plumbing::progress::Silent;
use crate::review::rows::Review;
use crate::review::settings::Settings;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A change to the decisions, which can be kept until somebody chooses it.
pub type Change = Arc<dyn Fn(&mut Config) + Send + Sync>;

pub struct Draft {
    options: Options,
    pub settings: Settings,
    /// It is made when it is first needed, since many changes follow each other.
    trial: OnceCell<Arc<Review>>,
    /// The files that are not excluded, in the order of their names.
    pub files: Vec<SourceFile>,
    pub shelf: Shelf,
    /// For each file, the entries that it follows.
    entries: Vec<Vec<usize>>,
    /// What was decided unasked, or could not be read.
    pub notes: Vec<Problem>,
}

/// The entries that some rows follow.
#[derive(Clone)]
pub struct Entries {
    numbers: BTreeSet<usize>,
    /// For rows that follow none, the files of the entry that they are to get.
    new: Option<Patterns>,
}

impl Entries {
    pub fn one(number: usize) -> Self {
        Self { numbers: [number].into(), new: None }
    }

    /// Whether rows that follow this entry, or none, are among them.
    pub fn include(&self, entry: Option<usize>) -> bool {
        entry.map_or(self.new.is_some(), |number| self.numbers.contains(&number))
    }

    /// `change` hears which entry it has, or that it has the new one.
    pub fn change(&self, config: &mut Config, mut change: impl FnMut(&mut Group, Option<usize>)) {
        for number in &self.numbers {
            change(&mut config.sources[*number], Some(*number));
        }
        let Some(files) = &self.new else { return };
        if config.sources.last().is_none_or(|last| last.files != *files) {
            config.sources.push(Group::for_files(files.clone()));
        }
        change(config.sources.last_mut().expect("it has just been added"), None);
    }

    /// The same change to each, for later.
    pub fn each(&self, change: impl Fn(&mut Group) + Send + Sync + 'static) -> Change {
        let entries = self.clone();
        Arc::new(move |config| entries.change(config, |entry, _| change(entry)))
    }
}

pub fn decision(survey: &Survey, cause: String, fix: &str) -> Problem {
    Problem::note(Topic::Decision, cause, fix).at(Place::file(&survey.name()))
}

impl Draft {
    pub fn new(options: &Options, settings: Settings) -> Result<Self> {
        let options =
            Options { draft: Some(settings.text.clone()), keep: Keep::Trial, ..options.clone() };
        let mut setup = Setup::load(&options)?;
        let (files, shelf) = (setup.files(&options), setup.shelf);
        let entries =
            files.iter().map(|file| settings.decisions.entries_for(&file.place.file)).collect();
        Ok(Self {
            options,
            settings,
            trial: OnceCell::new(),
            files,
            shelf,
            entries,
            notes: Vec::new(),
        })
    }

    /// For a trial that has been made already.
    pub fn with_trial(self, trial: Arc<Review>) -> Self {
        Self { trial: trial.into(), ..self }
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Config)) -> Result<()> {
        let settings = self.settings.changed(change)?;
        if settings.text != self.settings.text {
            let notes = std::mem::take(&mut self.notes);
            let old =
                std::mem::replace(self, Self { notes, ..Self::new(&self.options, settings)? });
            // Freeing a large archive takes long.
            rayon::spawn(move || drop(old));
        }
        Ok(())
    }

    pub fn config(&self) -> &Config {
        &self.settings.decisions
    }

    pub fn trial(&self) -> &Review {
        let read =
            || Review::read(&self.options, &Silent).expect("the settings have been read before");
        self.trial.get_or_init(|| read().into())
    }

    pub fn problems(&self) -> &[Problem] {
        &self.trial().sources.findings.problems
    }

    /// Each place that has a problem with this remedy.
    pub fn places_for(&self, remedy: Remedy) -> impl Iterator<Item = &Place> {
        let problems = self.problems().iter().filter(move |one| one.remedy() == Some(&remedy));
        problems.flat_map(Problem::places)
    }

    /// The rows at those places, by their entries.
    pub fn rows_for(&self, remedy: Remedy) -> BTreeMap<usize, Vec<&RowTrace>> {
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for row in self.places_for(remedy).filter_map(|place| self.trial().row_at(place)) {
            if let Some(number) = row.group {
                rows.entry(number).or_default().push(row);
            }
        }
        rows
    }

    pub fn files_of(&self, entry: usize) -> impl Iterator<Item = &SourceFile> {
        let all = self.files.iter().zip(&self.entries);
        all.filter(move |(_, entries)| entries.contains(&entry)).map(|(file, _)| file)
    }

    /// An entry's files as the trial has read them.
    pub fn survey(&self, entry: usize) -> Option<Survey> {
        let profiles: Vec<_> = self.trial().profiles_of(Some(entry)).collect();
        Survey::of_entry(&self.config().sources[entry], &profiles)
    }

    /// A file as an entry would read it.
    pub fn survey_by(&self, group: &Group, file: &SourceFile) -> Option<Survey> {
        let (kind, input) = (FileType::of(file.name(), true)?, sources::load(file).ok()?);
        let is_wanted = |name: &str| {
            group.uses(name)
                || group.ignores(name)
                || old_headings::was_read(name, group, self.config())
        };
        Survey::read(&file.place.file, &input, kind, group.layout.clone(), &is_wanted).ok()
    }

    pub fn position_of(&self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| (*file.place.file).cmp(path)).ok()
    }

    /// The entry that a place's rows follow, if they follow any.
    pub fn entry_at(&self, place: &Place) -> Option<usize> {
        let entries = &self.entries[self.position_of(&place.file)?];
        let has_sheet = |number: &&usize| {
            let sheets = &self.config().sources[**number].layout.sheets;
            place.sheet.as_ref().is_some_and(|sheet| sheets.iter().any(|own| **own == **sheet))
        };
        entries.iter().find(has_sheet).or(entries.first()).copied()
    }

    pub fn entries_at<'p>(&self, places: impl IntoIterator<Item = &'p Place>) -> Entries {
        let (mut numbers, mut endings) = (BTreeSet::new(), BTreeSet::new());
        for place in places {
            match self.entry_at(place) {
                Some(number) => numbers.insert(number),
                None => endings.insert(place.file.rsplit('.').next().unwrap_or_default()),
            };
        }
        let patterns = endings.iter().map(|ending| format!("*.{}", globset::escape(ending)));
        Entries { numbers, new: (!endings.is_empty()).then(|| Patterns::of(patterns)) }
    }

    /// The patterns that match nothing but these files and folders, with their entries' positions.
    pub fn idle_without(&self, paths: &BTreeSet<&str>) -> Vec<(usize, String)> {
        let (mut idle, is_meant) =
            (Vec::new(), |file: &str| paths.iter().any(|path| lies_at(file, path)));
        for (number, group) in self.config().sources.iter().enumerate() {
            let own = || self.files_of(number).map(|file| &*file.place.file);
            if own().any(is_meant) {
                let patterns = group.files.idle(own().filter(|path| !is_meant(path)));
                idle.extend(patterns.into_iter().map(|pattern| (number, pattern.text.clone())));
            }
        }
        idle
    }

    /// The change that keeps these files and folders out. A pattern that would then match nothing
    /// goes too, and so does an entry without patterns.
    pub fn exclusion(&self, paths: &BTreeSet<&str>) -> Change {
        excluding(paths, self.idle_without(paths))
    }

    /// The files that no entry names, and in which no rule looks anything up.
    pub fn without_entry(&self) -> impl Iterator<Item = &SourceFile> {
        let looked_up: BTreeSet<_> = self.config().look_ups().map(|table| &*table.file).collect();
        let all = self.files.iter().zip(&self.entries);
        let unnamed = all.filter(|(_, entries)| entries.is_empty()).map(|(file, _)| file);
        unnamed.filter(move |file| !looked_up.contains(&*file.place.file))
    }

    /// The outermost of the file's folders, or the table itself, whose name says "private".
    pub fn private_path<'f>(&self, file: &'f str) -> Option<&'f str> {
        Some(private_names(file, FileType::of(file, true)?, &self.config().exclude).next()?.0)
    }

    /// The files without an entry whose paths raise no doubt.
    pub fn unplaced(&self) -> impl Iterator<Item = &SourceFile> {
        self.without_entry().filter(|file| self.private_path(&file.place.file).is_none())
    }

    /// The files that may be given an entry. A table always may, since its entry can be undecided.
    pub fn placeable(&self) -> impl Iterator<Item = &SourceFile> {
        self.without_entry()
            .filter(|file| is_table(file) || self.private_path(&file.place.file).is_none())
    }

    /// The same with all tables public, if some are undecided. What is said of those in the
    /// meantime holds once they are ticked. The entries keep their positions.
    pub fn as_if_ticked(&self) -> Result<Option<Self>> {
        if !self.config().sources.iter().any(|entry| entry.is_undecided) {
            return Ok(None);
        }
        let tick = |config: &mut Config| {
            for entry in &mut config.sources {
                entry.is_undecided = false;
            }
        };
        self.with(tick).map(Some)
    }

    /// Another draft, which differs by this change.
    pub fn with(&self, change: impl FnOnce(&mut Config)) -> Result<Self> {
        Self::new(&self.options, self.settings.changed(change)?)
    }
}

/// `idle` is what [`Draft::idle_without`] gives for these paths.
pub fn excluding(paths: &BTreeSet<&str>, idle: Vec<(usize, String)>) -> Change {
    let excluded: Vec<_> = paths.iter().map(|path| exactly(path)).collect();
    Arc::new(move |config| {
        for (number, pattern) in &idle {
            config.sources[*number].files.retain(|own| own != pattern);
        }
        config.sources.retain(|entry| !entry.files.typed.is_empty());
        config.exclude.add(excluded.clone());
    })
}

/// An entry that is left without sheets loses its files, and the caller takes it out.
pub fn keep_sheet_private(file: &str, sheet: &str, config: &mut Config) {
    let mut private = vec![sheet.to_owned()];
    for number in config.entries_for(file) {
        let entry = &mut config.sources[number];
        let had_sheets = !entry.layout.sheets.is_empty();
        entry.layout.sheets.retain(|own| !same_key(own, sheet));
        if had_sheets && entry.layout.sheets.is_empty() {
            private.extend(std::mem::take(entry).private_sheets);
        }
    }
    hand_over_private_sheets(file, private, config);
}

/// Another entry of the workbook lists them. If it has none, the whole file is private.
pub fn hand_over_private_sheets(file: &str, private: Vec<String>, config: &mut Config) {
    match config.entries_for(file).first() {
        Some(&other) => config.sources[other].private_sheets.extend(private),
        None => config.exclude.add([exactly(file)]),
    }
}

pub fn is_table(file: &SourceFile) -> bool {
    FileType::of(file.name(), true).is_some_and(FileType::is_table)
}

/// Whether the file has this path, or lies in the folder that has.
pub fn lies_at(file: &str, path: &str) -> bool {
    file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
