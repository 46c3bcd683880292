//! Finds the fields of a row that nothing publishes, so that they can be reported.

use super::Scope;
use crate::model::config::FieldPath;
use crate::model::node::{Field, Node, same_key};
use crate::model::term::{Term, is_internal, is_own_key};
use crate::pipeline::sources::{FileType, Row};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unpublished {
    /// Its name means nothing, and no mapping names it.
    Unknown,
    /// It is recognised, but a mapping for this term takes its place.
    Replaced(Term),
}

/// Each such field's path, once, with its first line.
pub fn fields(row: &Row, scope: Scope) -> Vec<(Unpublished, String, usize)> {
    let mut unknown = Vec::new();
    for field in &row.fields {
        let speaks_of_itself =
            scope.file_type != FileType::Xml && is_own_key(&field.key) && !is_page_text(field);
        if !speaks_of_itself {
            collect(&field.key, field, scope, &mut unknown);
        }
    }
    let unknown = unknown.into_iter().map(|(path, line)| (Unpublished::Unknown, path, line));
    let mut all: Vec<_> = unknown.chain(replaced(row, scope)).collect();
    all.sort_unstable();
    all.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
    all
}

fn replaced(row: &Row, scope: Scope) -> impl Iterator<Item = (Unpublished, String, usize)> {
    let candidates = if scope.group.fields.is_empty() { &[][..] } else { &row.fields };
    candidates.iter().filter(|field| !field.node.is_blank()).filter_map(move |field| {
        let term = scope.recognised_as(&field.key)?.term;
        let mapped = scope.group.replacing(term)?;
        let is_named = |named: &FieldPath| {
            same_key(&named.name, &field.key) || lies_inside(&named.name, &field.key)
        };
        let is_lost = !scope.group.mapped_fields().any(is_named);
        is_lost.then(|| (Unpublished::Replaced(mapped), field.key.trim().to_owned(), field.line))
    })
}

/// Whether `name` leads to a key nested in `path`.
fn lies_inside(name: &str, path: &str) -> bool {
    let parts = name.split_at_checked(path.len());
    parts.is_some_and(|(head, rest)| rest.starts_with('.') && same_key(head, path))
}

/// `about` with plain text in it is somebody's column, not a container.
fn is_page_text(field: &Field) -> bool {
    same_key(&field.key, "about") && field.node.fields().is_empty()
}

fn collect(path: &str, field: &Field, scope: Scope, unknown: &mut Vec<(String, usize)>) {
    let group = scope.group;
    let named = || group.named_fields().map(|named| &named.name).chain(&group.ignore);
    if field.node.is_blank() || named().any(|name| same_key(name, path)) {
        return;
    }
    let is_served = scope.served_as(path).is_some();
    if is_served || named().any(|name| lies_inside(name, path)) {
        let nested = field.node.items().iter().filter(|item| item.tagged_text().is_none());
        for inner in nested.flat_map(Node::fields) {
            collect(&format!("{path}.{}", inner.key), inner, scope, unknown);
        }
    } else if !is_internal(path) {
        unknown.push((path.trim().to_owned(), field.line));
    }
}
