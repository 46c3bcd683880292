use super::Findings;
use crate::model::held_back::HeldBack;
use crate::model::problem::Problem;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, Identifier};
use crate::pipeline::index::Index;
use crate::pipeline::ledger::{Change, ChangeKind, Changes, ElementCount, History, Ledger};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// What a build did. `--json` prints it, so its fields are an interface. Records are counted as
/// items.
#[derive(Default, Serialize)]
pub struct Summary {
    pub base_url: String,
    pub first_build: bool,
    pub records: usize,
    pub deleted_records: usize,
    pub sets: usize,
    pub formats: Vec<String>,
    pub added: usize,
    pub changed: usize,
    pub deleted: usize,
    pub by_format: BTreeMap<String, FormatChanges>,
    pub elements: Vec<ElementCount>,
    /// Deletions that are no longer served.
    pub forgotten: usize,
    pub published_at: Option<Datestamp>,
    pub deploy_by: Option<Datestamp>,
    /// The files in the folders of scans that are published.
    pub scans: usize,
    pub files_read: usize,
    pub files_not_read: Vec<Arc<str>>,
    pub rows_filtered: usize,
    pub held_back: HeldBack,
    pub files: usize,
    pub files_written: usize,
    pub files_removed: usize,
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

#[derive(Default, Serialize)]
pub struct FormatChanges {
    pub added: usize,
    pub changed: usize,
    pub deleted: usize,
}

fn by_format(changes: &[Change]) -> BTreeMap<String, FormatChanges> {
    let mut formats = BTreeMap::<_, FormatChanges>::new();
    for Change { change, format, .. } in changes {
        let counts = formats.entry(format).or_default();
        match change {
            ChangeKind::Added => counts.added += 1,
            ChangeKind::Changed => counts.changed += 1,
            ChangeKind::Deleted => counts.deleted += 1,
        }
    }
    formats.into_iter().map(|(prefix, counts)| (prefix.to_string(), counts)).collect()
}

/// One change for each item, whatever its formats.
pub fn by_item(changes: &[Change]) -> impl Iterator<Item = (ChangeKind, &Identifier)> {
    changes.chunk_by(|a, b| a.identifier == b.identifier).map(|item| {
        let is_alike = item.iter().all(|one| one.change == item[0].change);
        (if is_alike { item[0].change } else { ChangeKind::Changed }, &item[0].identifier)
    })
}

fn forgotten(old: &Ledger, new: &Ledger) -> usize {
    let deletions =
        old.versions.iter().filter(|one| one.is_deleted() && one.prefix == OAI_DC.prefix);
    deletions
        .filter(|gone| new.versions.binary_search_by(|one| one.key().cmp(&gone.key())).is_err())
        .count()
}

impl Summary {
    pub fn new(
        index: &Index,
        findings: &Findings,
        ledger: &Ledger,
        history: &History,
        Changes { records: changes, elements }: Changes,
    ) -> Self {
        let items = index.items();
        let records =
            items.iter().filter(|item| item.iter().any(|entry| entry.record.is_some())).count();
        let scans = findings.records.iter().flat_map(|record| record.scans());
        let count = |wanted| by_item(&changes).filter(|(kind, _)| *kind == wanted).count();
        let new = &ledger.publications[history
            .ledger
            .as_ref()
            .map_or(0, |old| old.publications.len())
            .min(ledger.publications.len())..];
        Self {
            base_url: index.config.base_url.to_string(),
            first_build: history.base().is_none(),
            records,
            deleted_records: items.len() - records,
            sets: index.sets.len(),
            formats: index.formats.iter().map(|format| format.prefix.to_string()).collect(),
            added: count(ChangeKind::Added),
            changed: count(ChangeKind::Changed),
            deleted: count(ChangeKind::Deleted),
            by_format: by_format(&changes),
            elements,
            forgotten: history.base().map_or(0, |old| forgotten(old, ledger)),
            published_at: Some(index.last_publication),
            deploy_by: new
                .iter()
                .filter(|publication| publication.deadline)
                .map(|publication| publication.time)
                .min(),
            scans: HashSet::<&Arc<str>>::from_iter(scans.map(|scan| &scan.file.name)).len(),
            files_read: findings.files_read,
            files_not_read: findings
                .files_not_read
                .iter()
                .map(|place| place.file.clone())
                .collect(),
            rows_filtered: findings.filtered,
            held_back: findings.held_back.clone(),
            changes,
            ..Self::default()
        }
    }
}
