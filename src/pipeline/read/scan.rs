//! Reads every source file in parallel, and gathers the results in file order.

use super::mapping::{Mapped, Mapper, UnknownField};
use super::merge::merge;
use super::{Kind, Record, SourceFile, readers, text};
use crate::model::config::{Config, Group, SetLabel};
use crate::model::problem::{Place, Problem, Topic, counted, nearest, quoted};
use crate::model::protocol::SetSpec;
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Scan {
    /// Ordered by identifier, then format.
    pub records: Vec<Record>,
    /// Names that the sources give to sets.
    pub set_labels: BTreeMap<SetSpec, SetLabel>,
    pub files_read: usize,
    pub files_not_read: Vec<Place>,
    /// Rows that `skip_if` or `only_if` left out.
    pub filtered: usize,
    pub problems: Vec<Problem>,
}

fn map_file(
    file: &SourceFile,
    bytes: Option<&[u8]>,
    config: &Config,
    default: &Group,
    into: &mut Mapped,
) {
    let chosen = config.sources.iter().find(|group| group.files.matches(&file.place.file));
    let Some(kind) = Kind::of(file, chosen.is_some()) else {
        return into.files_not_read.push(file.place.clone());
    };
    let group = chosen.unwrap_or(default);
    let mut mapper = Mapper::new(file, kind, config, group, chosen.is_some(), into);
    let outcome = match bytes {
        Some(bytes) => readers::read(file, kind, bytes, group, config, &mut mapper),
        None => text::read_bytes(&file.path)
            .and_then(|bytes| readers::read(file, kind, &bytes, group, config, &mut mapper)),
    };
    mapper.finish(outcome);
}

/// The records of one file that is already in memory.
pub fn records_in(file: &SourceFile, bytes: &[u8], config: &Config) -> (Vec<Record>, Vec<Problem>) {
    let mut mapped = Mapped::default();
    map_file(file, Some(bytes), config, &Group::default(), &mut mapped);
    (mapped.drafts.into_iter().map(|draft| draft.record).collect(), mapped.problems)
}

pub fn scan(
    files: &[SourceFile],
    config: &Config,
    config_file: &Place,
    progress: &Progress,
) -> Scan {
    let default = Group::default();
    progress.start("Reading", files.len());
    let batches: Vec<Mapped> = (files.par_chunks(files.len().div_ceil(256).max(1)))
        .map(|batch| {
            let mut mapped = Mapped::default();
            batch.iter().for_each(|file| map_file(file, None, config, &default, &mut mapped));
            progress.advance(batch.len());
            mapped
        })
        .collect();

    let mut scan = Scan::default();
    let mut drafts = Vec::with_capacity(batches.iter().map(|batch| batch.drafts.len()).sum());
    let mut unknown: BTreeMap<String, UnknownField> = BTreeMap::new();
    for batch in batches {
        drafts.extend(batch.drafts);
        scan.problems.extend(batch.problems);
        scan.files_not_read.extend(batch.files_not_read);
        scan.filtered += batch.filtered;
        for (spec, label) in batch.set_labels {
            scan.set_labels.entry(spec).or_insert(label);
        }
        for (name, field) in batch.unknown {
            unknown.entry(name).and_modify(|known| known.count += field.count).or_insert(field);
        }
    }
    scan.files_read = files.len() - scan.files_not_read.len();
    scan.problems.extend(unknown.into_iter().map(unknown_field));
    scan.problems.extend(unused_settings(config, files, config_file));
    scan.records = merge(drafts, &mut scan.problems);
    scan
}

fn unknown_field((name, field): (String, UnknownField)) -> Problem {
    let guess = nearest(&name, super::ELEMENTS)
        .map(|element| format!("; did you mean `{element}`?"))
        .unwrap_or_default();
    let cause =
        format!("{} is not published ({}){guess}", quoted(&name), counted(field.count, "record"));
    let fix = "To publish a field, map it under `sources` and `fields`; to hear no more of it, \
               list it under `ignore`.";
    Problem::warning(Topic::UnknownField, cause, fix).at(field.first)
}

fn unused_settings(config: &Config, files: &[SourceFile], config_file: &Place) -> Vec<Problem> {
    let unused = |line, cause| {
        Problem::warning(Topic::UnusedSetting, cause, "Check the spelling.")
            .at(config_file.at(line))
    };
    let mut problems = Vec::new();
    for group in &config.sources {
        if files.iter().any(|file| group.files.matches(&file.place.file)) {
            let unseen = group.named_fields().filter(|field| !field.was_seen());
            problems.extend(unseen.map(|field| {
                unused(field.line, format!("no record has a value for {}", quoted(&field.name)))
            }));
        } else {
            problems.push(unused(group.line, "`files` matches no file".into()));
        }
    }
    problems
}
