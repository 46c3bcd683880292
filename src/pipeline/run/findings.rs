//! The first three stages: reads and maps files, and writes the records.

use crate::model::config::{Config, SetLabel};
use crate::model::held_back::{Held, HeldBack};
use crate::model::item::Item;
use crate::model::node::same_key;
use crate::model::problem::{Place, Problem, Remedy, Topic, counted, quoted};
use crate::model::protocol::SetSpec;
use crate::model::record::Record;
use crate::model::scan::Scan;
use crate::pipeline::assemble::scans::{Holdings, Undecided};
use crate::pipeline::ledger::Stock;
use crate::pipeline::mapping::{Columns, LeftOut, no_entry, old_headings};
use crate::pipeline::mapping::{FileMapping, Keep, LookUpTables, Mapped, Profile, RowTrace, Scope};
use crate::pipeline::parse::text::doubt_about_encoding;
use crate::pipeline::records::Formatted;
use crate::pipeline::sources::FileType;
use crate::pipeline::sources::SourceFile;
use crate::pipeline::sources::Tooling;
use crate::pipeline::standards::Input;
use crate::pipeline::standards::Reading;
use crate::pipeline::{assemble, records, scans, sources};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
pub struct Findings {
    /// Ordered by identifier, then format.
    pub records: Vec<Record>,
    /// The live items, if they were asked for.
    pub items: Vec<Item>,
    /// With them, the originals that stand in for generated records.
    pub originals: Vec<Record>,
    /// Every row, if that was asked for. Ordered by file, then position.
    pub traces: Vec<RowTrace>,
    /// With them, each table and each other file, in the same order.
    pub profiles: Vec<Arc<Profile>>,
    /// Names that the sources give to sets.
    pub set_labels: BTreeMap<SetSpec, SetLabel>,
    pub files_read: usize,
    pub files_not_read: Vec<Place>,
    /// Rows that `skip_if` or `only_if` left out.
    pub filtered: usize,
    pub held_back: HeldBack,
    pub stock: Stock,
    pub undecided_scans: Undecided,
    pub logo: Option<Scan>,
    pub problems: Vec<Problem>,
}

pub struct Reader<'a> {
    config: &'a Config,
    /// For each entry of `sources`.
    tables: Vec<LookUpTables>,
    keep: Keep,
}

impl<'a> Reader<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, tables: Vec::new(), keep: Keep::Records }
    }

    pub fn with(self, tables: Vec<LookUpTables>, keep: Keep) -> Self {
        Self { tables, keep, ..self }
    }

    pub fn map(&self, files: &[SourceFile]) -> Mapped {
        let (mut mapped, mut columns) = (Mapped::default(), Columns::default());
        mapped.items.reserve(files.len());
        for file in files {
            self.map_file(file, || sources::load(file), &mut columns, &mut mapped);
        }
        mapped
    }

    fn map_file<'f>(
        &self,
        file: &'f SourceFile,
        load: impl Fn() -> Result<Input<'f>, Problem>,
        columns: &mut Columns,
        into: &mut Mapped,
    ) {
        let entries = self.config.entries_for(&file.place.file);
        let mut rows = self.map_by(entries.first().copied(), file, &load, 0, columns, into);
        for &number in entries.iter().skip(1) {
            rows = self.map_by(Some(number), file, &load, rows, columns, into);
        }
    }

    /// Maps a file by one entry of `sources`, or by none. It counts the rows on from `rows_before`.
    fn map_by<'f>(
        &self,
        group_number: Option<usize>,
        file: &'f SourceFile,
        load: impl Fn() -> Result<Input<'f>, Problem>,
        rows_before: u32,
        columns: &mut Columns,
        into: &mut Mapped,
    ) -> u32 {
        let config = self.config;
        let tables = self.tables.iter().flat_map(|tables| &tables.0);
        let look_ups: Vec<_> = tables
            .map(|(look_up, _)| look_up)
            .filter(|look_up| *look_up.file == *file.place.file)
            .collect();
        let Some(file_type) = FileType::of(file.name(), group_number.is_some()) else {
            let export = if look_ups.is_empty() { FileType::export(file.name()) } else { None };
            into.problems.extend(export.map(|export| no_entry(export.name, &file.place)));
            into.files_not_read.push(file.place.clone());
            return 0;
        };
        let group = config.group(group_number);
        // A look-up's file holds no records, unless `files` says so in as many words.
        if look_ups.iter().any(|look_up| look_up.sheet.is_none())
            && !group.files.spell_out(file.name())
        {
            return 0;
        }
        let look_up_sheets: Vec<_> =
            look_ups.iter().filter_map(|look_up| look_up.sheet.as_deref()).collect();
        let is_known_sheet = |name: &str| {
            let entries = config.entries_for(&file.place.file);
            // One of a workbook's entries is enough to report it.
            entries.first().copied() != group_number
                || entries.iter().any(|number| config.sources[*number].accounts_for_sheet(name))
                || look_up_sheets.iter().any(|own| same_key(own, name))
        };
        let reading = Reading {
            layout: &group.layout,
            declared_formats: &config.formats,
            entry: group_number.map(|_| group),
            honours_marks: config.honours_marks(group),
            is_wanted: &|name| group.uses(name) || old_headings::was_read(name, group, config),
            look_up_sheets: &look_up_sheets,
            is_known_sheet: &is_known_sheet,
        };
        let input = load();
        if let Some(tooling) = Tooling::of(file.name(), file_type)
            && !group.files.spell_out(file.name())
            && !input.as_ref().is_ok_and(|input| tooling.holds_records(input, file_type, &reading))
        {
            into.files_not_read.push(file.place.clone());
            return 0;
        }
        if file_type.is_table() && group_number.is_none() && config.has_entries() {
            if look_ups.is_empty() {
                into.problems.push(no_entry("a table", &file.place));
            }
            return 0;
        }
        if let Ok(input) = &input
            && !group.is_undecided
            && !matches!(file_type, FileType::Workbook | FileType::OfAStandard)
        {
            let doubt = doubt_about_encoding(&input.bytes, &group.layout);
            into.problems.extend(doubt.map(|problem| problem.at(file.place.clone())));
        }
        let no_tables = LookUpTables::default();
        let scope = Scope {
            file: &file.place,
            file_type,
            config,
            group,
            group_number,
            tables: group_number.and_then(|number| self.tables.get(number)).unwrap_or(&no_tables),
            keep: self.keep,
        };
        let mut mapping = FileMapping::new(scope, rows_before, columns, into);
        let is_open_ended = input.as_ref().is_ok_and(|input| !input.bytes.ends_with(b"\n"));
        let outcome =
            input.and_then(|input| sources::read(&input, file_type, &reading, &mut mapping));
        if is_open_ended {
            mapping.note_open_end();
        }
        mapping.finish(outcome)
    }

    /// The records of one file that is already in memory.
    pub fn records_in(&self, file: &SourceFile, bytes: &[u8]) -> (Vec<Record>, Vec<Problem>) {
        let mut mapped = Mapped::default();
        self.map_file(
            file,
            || Ok(Input { name: file.name(), bytes: bytes.into(), handle: None }),
            &mut Columns::default(),
            &mut mapped,
        );
        let holdings = Holdings { shelf: &Default::default(), inspector: &Default::default() };
        assemble::complete(&mut mapped, self.config, Keep::Records, holdings);
        (records::write_all(mapped.items, self.config, Keep::Records).records, mapped.problems)
    }

    /// The steps that need all files at once. `batches` is what they came to, in their order.
    pub fn finish(
        &self,
        batches: Vec<Mapped>,
        files: &[SourceFile],
        holdings: Holdings,
        config_file: &Place,
    ) -> Findings {
        let mut mapped = Mapped::default();
        mapped.items.reserve(batches.iter().map(|batch| batch.items.len()).sum());
        for batch in batches {
            mapped.append(batch);
        }
        let undecided_scans = assemble::complete(&mut mapped, self.config, self.keep, holdings);
        let empty_scan_folders = holdings.shelf.empty.clone();
        let stock = Stock { empty_scan_folders, ..stock(&mut mapped, files, config_file) };
        let mut problems = once_a_cause(std::mem::take(&mut mapped.problems));

        problems.extend(mapped.unpublished_fields());
        problems.extend(self.not_there(&mapped, files, config_file));
        let Formatted { records, items, originals, problems: more, held_back, .. } =
            records::write_all(mapped.items, self.config, self.keep);
        problems.extend(more);
        let logo = holdings.shelf.logo.as_ref().map(|file| scans::logo(file, holdings.inspector));
        let logo =
            logo.and_then(|own| own.map_err(|bad| problems.push(bad.at(config_file.clone()))).ok());
        mapped.held_back.append(held_back);
        Findings {
            records,
            items,
            originals,
            traces: mapped.traces,
            profiles: mapped.profiles,
            set_labels: mapped.set_labels,
            files_read: files.len().saturating_sub(mapped.files_not_read.len()),
            files_not_read: mapped.files_not_read,
            filtered: mapped.filtered,
            held_back: mapped.held_back,
            stock,
            undecided_scans,
            logo,
            problems,
        }
    }

    /// For the files and fields that an entry of `sources` names in vain.
    fn not_there(
        &self,
        mapped: &Mapped,
        files: &[SourceFile],
        config_file: &Place,
    ) -> Vec<Problem> {
        let (mut problems, entries) = (Vec::new(), &self.config.sources);
        let paths = || files.iter().map(|file| &*file.place.file);
        for (number, group) in entries.iter().enumerate() {
            let is_free = |path: &&str| {
                !entries[..number].iter().any(|one| one.files.matches(path))
                    || self.config.entries_for(path).contains(&number)
            };
            for pattern in group.files.idle(paths().filter(is_free)) {
                let problem = |why: &str, fix: &str| {
                    let cause = format!("{} under `files` matches {why}", quoted(&pattern.text));
                    Problem::error(Topic::NotThere, cause, fix).at(config_file.at(pattern.line))
                };
                let gone = Remedy::AskWhereFileWent(pattern.text.clone());
                problems.push(match pattern.near_miss(paths()) {
                    Some(path) if !is_free(&path) => problem(
                        "only files that an earlier entry takes",
                        "Put this entry before that one, or take it out.",
                    ),
                    Some(path) => problem("no file", &format!("Did you mean {}?", quoted(path)))
                        .ended_by(gone),
                    None => {
                        let fix = "If the file has been renamed, write its new name here. If it \
                                   has gone for good or is excluded, take it out here.";
                        problem("no file", fix).ended_by(gone)
                    }
                });
            }
            if let Some(presence) = mapped.presence.get(&number) {
                problems.extend(presence.missing(group, config_file));
            }
        }
        problems
    }
}

fn stock(mapped: &mut Mapped, files: &[SourceFile], config_file: &Place) -> Stock {
    mapped.unterminated.sort();
    let unstated_rows: HashSet<_> =
        mapped.unstated.iter().map(|(_, place)| place.row_name()).collect();
    let mut unstated: HashMap<_, _> =
        mapped.unstated.drain(..).map(|(name, place)| (name.to_string(), place)).collect();
    let mut taken_down = HashSet::new();
    for row in &mapped.left_out {
        let Some((identifier, _)) = &row.name else { continue };
        let follows_another = row.reason == LeftOut::Held(Held::CompanionRecords);
        if !follows_another && !unstated_rows.contains(&row.place.row_name()) {
            unstated.remove(identifier.as_str());
        }
        taken_down.insert(identifier.to_string());
    }
    Stock {
        config_file: config_file.clone(),
        files: files.iter().map(|file| file.place.file.clone()).collect(),
        taken_down,
        unstated,
        left_out: mapped.left_out.iter().map(|row| row.place.clone()).collect(),
        unterminated: std::mem::take(&mut mapped.unterminated),
        empty_scan_folders: Vec::new(),
    }
}

/// What one setting mends is said once, however many records show it.
fn once_a_cause(mut problems: Vec<Problem>) -> Vec<Problem> {
    let repeating = [
        Topic::UndeclaredPrefix,
        Topic::NotThere,
        Topic::NotMapped,
        Topic::Undecided,
        Topic::PlaceholderValue,
    ];
    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for problem in problems.extract_if(.., |problem| repeating.contains(&problem.kind)) {
        by_cause.entry((problem.cause.clone(), problem.fix.clone())).or_default().push(problem);
    }
    for mut alike in by_cause.into_values() {
        let mut first = alike.remove(0);
        if let Some(second) = alike.first().and_then(|second| second.place.as_ref()) {
            first.cause +=
                &format!(" ({}; the next is {second})", counted(alike.len() + 1, "place"));
        }
        problems.push(first.also_at(alike.iter().flat_map(Problem::places).cloned().collect()));
    }
    problems
}
