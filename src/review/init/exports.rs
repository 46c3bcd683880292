//! The entries of `sources` that exports need, since they are read only where one names them.

use crate::model::config::Components;
use crate::model::config::Group;
use crate::model::problem::Problem;
use crate::model::row::Export;
use crate::model::row::Row;
use crate::model::row::Sink;
use crate::pipeline::sources;
use crate::pipeline::sources::FileType;
use crate::pipeline::sources::SourceFile;
use crate::pipeline::standards::Reading;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// A finding aid needs no entry, but its components do.
const FINDING_AID: Export = Export::named("a finding aid with digitised components");

#[derive(Serialize)]
pub struct ExportEntry {
    files: Vec<String>,
    kind: &'static str,
    id: Option<&'static str>,
    components: bool,
    /// Several files hold a record of one id.
    repeats: bool,
}

#[derive(Default)]
struct Sighting {
    export: Option<Export>,
    ids: Vec<String>,
}

impl Sink for Sighting {
    fn row(&mut self, row: Row) {
        self.ids.extend(row.own_id);
        if !row.components.is_empty() {
            self.export = Some(FINDING_AID);
        }
    }

    fn problem(&mut self, _: Problem) {}

    fn export(&mut self, export: Export) {
        self.export = Some(export);
    }
}

fn sight(file: &SourceFile) -> Sighting {
    let mut found = Sighting { export: FileType::export(file.name()), ids: Vec::new() };
    let mut group = Group::default();
    group.components = Components::Digitised;
    let reading = Reading { entry: Some(&group), ..Reading::new(&group.layout, &|_| false) };
    let kind = FileType::of(file.name(), true)
        .filter(|kind| !kind.is_table() && *kind != FileType::Markdown);
    // What is wrong with a file is for `check` to say.
    if let Some(kind) = kind
        && let Ok(input) = sources::load(file)
    {
        let _ = sources::read(&input, kind, &reading, &mut found);
    }
    found
}

fn ending(file: &SourceFile) -> &str {
    file.name().rsplit('.').next().unwrap_or_default()
}

/// Takes the exports out of `files`. A workbook stays, since its columns need a mapping.
pub fn take_exports(files: &mut Vec<SourceFile>) -> Vec<ExportEntry> {
    let mut by_kind = BTreeMap::<_, (Vec<SourceFile>, Vec<String>)>::new();
    for file in std::mem::take(files) {
        match sight(&file) {
            Sighting { export: Some(export), ids }
                if FileType::of(file.name(), true) != Some(FileType::Workbook) =>
            {
                let (known_files, known_ids) = by_kind.entry(export).or_default();
                known_files.push(file);
                known_ids.extend(ids);
            }
            _ => files.push(file),
        }
    }
    let entry = |(&export, (own, ids)): (&Export, &(Vec<SourceFile>, Vec<String>))| {
        let others =
            by_kind.iter().filter(|(kind, _)| **kind != export).flat_map(|(_, (theirs, _))| theirs);
        let shared: HashSet<_> = others.chain(files.iter()).map(ending).collect();
        let pattern = |file: &SourceFile| match ending(file) {
            ending if !shared.contains(ending) => format!("*.{ending}"),
            _ => format!("./{}", globset::escape(&file.place.file)),
        };
        ExportEntry {
            files: own.iter().map(pattern).collect::<BTreeSet<_>>().into_iter().collect(),
            kind: export.name,
            id: export.id,
            components: export == FINDING_AID,
            repeats: ids.iter().collect::<HashSet<_>>().len() < ids.len(),
        }
    };
    by_kind.iter().map(entry).collect()
}
