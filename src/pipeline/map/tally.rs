//! What a run of files came to: its items, and the counts that are reported once for all files.

use super::{Scope, rules, unknown};
use crate::model::config::SetLabel;
use crate::model::item::Item;
use crate::model::problem::{Place, Problem, Topic, counted, nearest, quoted};
use crate::model::protocol::SetSpec;
use crate::model::term::ELEMENTS;
use crate::pipeline::read::Row;
use std::collections::{BTreeMap, BTreeSet};

struct UnknownField {
    records: usize,
    first: Place,
}

#[derive(Default)]
pub struct Mapped {
    pub items: Vec<Item>,
    pub problems: Vec<Problem>,
    /// Names that the sources give to sets.
    pub set_labels: BTreeMap<SetSpec, SetLabel>,
    pub files_not_read: Vec<Place>,
    /// Rows that `skip_if` or `only_if` left out.
    pub filtered: usize,
    unknown: BTreeMap<String, UnknownField>,
    /// For each entry of `sources`, those of the fields that it names which some record fills.
    filled: BTreeMap<usize, BTreeSet<String>>,
}

impl Mapped {
    pub(super) fn note_filled_fields(&mut self, scope: Scope, row: &Row) {
        let Some(number) = scope.group_number else { return };
        let filled = self.filled.entry(number).or_default();
        for field in scope.group.named_fields() {
            if !filled.contains(&field.name) && !rules::filled(row, &field.name).is_empty() {
                filled.insert(field.name.clone());
            }
        }
    }

    pub(super) fn note_unknown_fields(&mut self, scope: Scope, row: &Row) {
        for (name, line) in unknown::fields(row, scope) {
            let first = || UnknownField { records: 0, first: scope.file.at(line) };
            self.unknown.entry(name).or_insert_with(first).records += 1;
        }
    }

    /// Adds what later files came to.
    pub fn append(&mut self, later: Self) {
        self.items.extend(later.items);
        self.problems.extend(later.problems);
        self.files_not_read.extend(later.files_not_read);
        self.filtered += later.filtered;
        for (spec, label) in later.set_labels {
            self.set_labels.entry(spec).or_insert(label);
        }
        for (name, field) in later.unknown {
            self.unknown
                .entry(name)
                .and_modify(|known| known.records += field.records)
                .or_insert(field);
        }
        for (number, names) in later.filled {
            self.filled.entry(number).or_default().extend(names);
        }
    }

    pub fn unknown_fields(&self) -> impl Iterator<Item = Problem> {
        self.unknown.iter().map(|(name, field)| {
            let guess =
                nearest(name, ELEMENTS).map(|element| format!("; did you mean `{element}`?"));
            let records = counted(field.records, "record");
            let cause = format!(
                "{} is not published ({records}){}",
                quoted(name),
                guess.unwrap_or_default()
            );
            let fix = "To publish a field, map it under `sources` and `fields`; to hear no more \
                       of it, list it under `ignore`.";
            Problem::warning(Topic::UnknownField, cause, fix).at(field.first.clone())
        })
    }

    /// Whether any record under this entry of `sources` fills the field.
    pub fn is_filled(&self, group_number: usize, name: &str) -> bool {
        self.filled.get(&group_number).is_some_and(|names| names.contains(name))
    }
}
