//! The first three stages: reads and maps files, and writes the records.

use crate::model::config::{Config, Group, SetLabel};
use crate::model::held_back::HeldBack;
use crate::model::item::Item;
use crate::model::problem::{Place, Problem, Topic, counted, quoted};
use crate::model::protocol::SetSpec;
use crate::model::record::Record;
use crate::pipeline::mapping::Columns;
use crate::pipeline::mapping::{FileMapping, Keep, LookUpTables, Mapped, RowTrace, Scope};
use crate::pipeline::records::Formatted;
use crate::pipeline::sources::FileType;
use crate::pipeline::sources::SourceFile;
use crate::pipeline::sources::Tooling;
use crate::pipeline::standards::Input;
use crate::pipeline::standards::Reading;
use crate::pipeline::{assemble, records, sources};

use std::collections::BTreeMap;

pub struct Scan {
    /// Ordered by identifier, then format.
    pub records: Vec<Record>,
    /// The live items, if they were asked for.
    pub items: Vec<Item>,
    /// With them, the originals that stand in for generated records.
    pub originals: Vec<Record>,
    /// Every row, if that was asked for. Ordered by file, then position.
    pub traces: Vec<RowTrace>,
    /// Names that the sources give to sets.
    pub set_labels: BTreeMap<SetSpec, SetLabel>,
    pub files_read: usize,
    pub files_not_read: Vec<Place>,
    /// Rows that `skip_if` or `only_if` left out.
    pub filtered: usize,
    pub held_back: HeldBack,
    pub problems: Vec<Problem>,
}

pub struct Scanner<'a> {
    config: &'a Config,
    /// For the files that no entry of `sources` names.
    default_group: Group,
    tables: LookUpTables,
    keep: Keep,
}

impl<'a> Scanner<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            default_group: Group::unnamed(&config.conventions),
            tables: LookUpTables::default(),
            keep: Keep::Records,
        }
    }

    pub fn with(self, tables: LookUpTables, keep: Keep) -> Self {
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
        load: impl FnOnce() -> Result<Input<'f>, Problem>,
        columns: &mut Columns,
        into: &mut Mapped,
    ) {
        let config = self.config;
        let group_number =
            config.sources.iter().position(|group| group.files.matches(&file.place.file));
        let Some(file_type) = FileType::of(file.name(), group_number.is_some()) else {
            into.unread_exports
                .extend(FileType::export(file.name()).map(|export| (export, file.place.clone())));
            return into.files_not_read.push(file.place.clone());
        };
        let group = group_number.map_or(&self.default_group, |number| &config.sources[number]);
        let look_ups: Vec<_> =
            self.tables.0.keys().filter(|look_up| *look_up.file == *file.place.file).collect();
        // A look-up's file holds no records, unless `files` says so in as many words.
        if look_ups.iter().any(|look_up| look_up.sheet.is_none())
            && !group.files.spell_out(file.name())
        {
            return;
        }
        let reading = Reading {
            layout: &group.layout,
            declared_formats: &config.formats,
            entry: group_number.map(|_| group),
            honours_marks: config.honours_marks(group),
            is_wanted: &|name| group.uses(name),
            look_up_sheets: &look_ups
                .iter()
                .filter_map(|look_up| look_up.sheet.as_deref())
                .collect::<Vec<_>>(),
        };
        let input = load();
        if let Some(tooling) =
            Tooling::of(file.name(), file_type).filter(|_| !group.files.spell_out(file.name()))
            && !input.as_ref().is_ok_and(|input| tooling.holds_records(input, file_type, &reading))
        {
            return into.files_not_read.push(file.place.clone());
        }
        let mut mapping = FileMapping::new(
            Scope {
                file: &file.place,
                file_type,
                config,
                group,
                group_number,
                tables: &self.tables,

                keep: self.keep,
            },
            columns,
            into,
        );
        let outcome =
            input.and_then(|input| sources::read(&input, file_type, &reading, &mut mapping));
        mapping.finish(outcome);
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
        assemble::complete(&mut mapped, self.config, Keep::Records);
        (records::write_all(mapped.items, self.config, false).records, mapped.problems)
    }

    /// The steps that need all files at once. `batches` is what they came to, in their order.
    pub fn finish(&self, batches: Vec<Mapped>, files: &[SourceFile], config_file: &Place) -> Scan {
        let mut mapped = Mapped::default();
        mapped.items.reserve(batches.iter().map(|batch| batch.items.len()).sum());
        for batch in batches {
            mapped.append(batch);
        }
        assemble::complete(&mut mapped, self.config, self.keep);
        let mut problems = once_a_prefix(std::mem::take(&mut mapped.problems));
        problems.extend(mapped.exports_not_read());
        problems.extend(mapped.unpublished_fields());
        problems.extend(self.unused_settings(&mapped, files, config_file));
        let Formatted { records, items, originals, problems: more, held_back, .. } =
            records::write_all(mapped.items, self.config, self.keep >= Keep::Items);
        problems.extend(more);
        mapped.held_back.append(held_back);
        Scan {
            records,
            items,
            originals,
            traces: mapped.traces,
            set_labels: mapped.set_labels,
            files_read: files.len() - mapped.files_not_read.len(),
            files_not_read: mapped.files_not_read,
            filtered: mapped.filtered,
            held_back: mapped.held_back,
            problems,
        }
    }

    fn unused_settings(
        &self,
        mapped: &Mapped,
        files: &[SourceFile],
        config_file: &Place,
    ) -> Vec<Problem> {
        let unused = |line, cause| {
            Problem::warning(Topic::UnusedSetting, cause, "Check the spelling.")
                .at(config_file.at(line))
        };
        let mut problems = Vec::new();
        for (number, group) in self.config.sources.iter().enumerate() {
            if !files.iter().any(|file| group.files.matches(&file.place.file)) {
                problems.push(unused(group.line, "`files` matches no file".into()));
                continue;
            }
            for field in group.named_fields().filter(|field| !mapped.is_filled(number, &field.name))
            {
                let cause = format!("no record has a value for {}", quoted(&field.name));
                // A misspelt `skip_if` would publish just what it was meant to keep back.
                let is_skip_if =
                    group.skip_if.iter().any(|condition| condition.field.name == field.name);
                problems.push(match mapped.field_like(&field.name).filter(|_| is_skip_if) {
                    Some(meant) => {
                        let fix = format!(
                            "Did you mean {}? If not, list that under `ignore`.",
                            quoted(meant)
                        );
                        Problem::error(
                            Topic::UnusedSetting,
                            cause + ", so `skip_if` skips nothing",
                            fix,
                        )
                        .at(config_file.at(field.line))
                    }
                    None => unused(field.line, cause),
                });
            }
        }
        problems
    }
}

/// An export that lacks a declaration lacks it in every file.
fn once_a_prefix(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut by_cause = BTreeMap::new();
    for problem in problems.extract_if(.., |problem| problem.kind == Topic::UndeclaredPrefix) {
        by_cause.entry(problem.cause.clone()).or_insert((problem, 0)).1 += 1;
    }
    problems.extend(by_cause.into_values().map(|(mut first, files)| {
        first.cause += &format!(" ({})", counted(files, "file"));
        first
    }));
    problems
}
