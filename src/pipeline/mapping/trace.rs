//! For a review: each row as it was typed, and what the mapping made of it. A build notes nothing.

use super::{Mapped, Mapper, Scope};
use crate::model::config::Rule;
use crate::model::node::{Field, Node, same_key};
use crate::model::problem::Place;
use crate::model::protocol::{Identifier, MetadataPrefix};
use crate::model::statement::RowName;
use crate::model::term::is_own_key;
use crate::pipeline::sources::{FileType, Row};
use std::collections::HashMap;

#[derive(Clone)]
pub struct RowTrace {
    pub place: Place,
    pub number: u32,
    /// The position of its entry under `sources`.
    pub group: Option<usize>,
    /// The item that it describes, or would have described. For a child row, its parent.
    pub identifier: Option<Identifier>,
    /// No mark and no filter has kept it out.
    pub is_admitted: bool,
    /// The format of an original. The values are then those that were derived from it.
    pub original: Option<MetadataPrefix>,
    pub values: Vec<TypedValue>,
}

#[derive(Clone)]
pub struct TypedValue {
    /// As a mapping would name it.
    pub field: String,
    pub text: String,
    /// Taken out as private, hidden or a placeholder.
    pub is_held: bool,
    /// What its field decides besides statements.
    pub decides: Option<Decides>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decides {
    /// The identifier, sets or datestamp, which are public.
    Header,
    /// Whether the row is published, or to which parent it belongs.
    Selection,
}

impl RowTrace {
    pub fn name(&self) -> RowName {
        (self.place.file.clone(), self.number)
    }
}

/// Each value with its field's path.
pub fn typed_values(fields: &[Field]) -> Vec<(String, String)> {
    fn collect(path: &str, node: &Node, values: &mut Vec<(String, String)>) {
        match node.tagged_text() {
            Some(("", _)) => {}
            Some((text, _)) => values.push((path.to_owned(), text.to_owned())),
            None if node.is_list() => {
                node.items().iter().for_each(|item| collect(path, item, values))
            }
            None => node.fields().iter().for_each(|inner| {
                collect(&format!("{path}.{}", inner.key.trim()), &inner.node, values)
            }),
        }
    }
    let mut values = Vec::new();
    fields.iter().for_each(|field| collect(field.key.trim(), &field.node, &mut values));
    values
}

impl Scope<'_> {
    fn decides(self, path: &str) -> Option<Decides> {
        let group = self.group;
        let names = |rule: &Rule| rule.fields().any(|field| same_key(&field.name, path));
        let key = path.split('.').next().unwrap_or(path);
        let is_own = is_own_key(key)
            && self.file_type != FileType::Xml
            && !group.ignores(key)
            && !group.overrides(key);
        if is_own || group.header_rules().any(names) {
            return Some(Decides::Header);
        }
        let filters = group.filter_fields().any(|field| same_key(&field.name, path));
        (filters || group.parent.iter().any(names)).then_some(Decides::Selection)
    }
}

impl Mapper<'_> {
    /// `typed` is what the row held before the mapping took anything out.
    pub fn trace(&mut self, row: &Row, typed: Vec<(String, String)>, is_admitted: bool) {
        let left = typed_values(&row.fields);
        let typed = if row.original.is_some() { left.clone() } else { typed };
        let mut left = left.into_iter().peekable();
        let value = |typed: (String, String)| TypedValue {
            is_held: left.next_if_eq(&typed).is_none(),
            decides: self.scope.decides(&typed.0),
            field: typed.0,
            text: typed.1,
        };
        let values = typed.into_iter().map(value).collect();
        let problems = self.problems.len();
        let identifier = self.parent(row).or_else(|| Some(self.identify_quietly(row)?.0));
        self.problems.truncate(problems);
        self.out.traces.push(RowTrace {
            place: self.scope.file.at(row.line),
            number: self.scope.row,
            group: self.scope.group_number,
            identifier,
            is_admitted,
            original: row.original.map(|original| original.format.prefix.clone()),
            values,
        });
    }
}

/// An item may have got another identifier since, from a sibling file or from `repeated_ids`.
pub fn follow_renamed(Mapped { traces, items, .. }: &mut Mapped) {
    if traces.is_empty() {
        return;
    }
    let names: HashMap<_, _> =
        items.iter().map(|item| ((item.place.file.clone(), item.row), &item.identifier)).collect();
    for trace in traces {
        trace.identifier =
            names.get(&trace.name()).map(|&name| name.clone()).or(trace.identifier.take());
    }
}
