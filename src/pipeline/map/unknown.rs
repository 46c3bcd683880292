//! Finds the fields of a row that nothing publishes, so that they can be reported.

use super::Scope;
use crate::model::node::{Field, Node, same_key};
use crate::model::term::{is_internal, is_own_key, recognise};
use crate::pipeline::read::{FileType, Row};

/// Each such field's path, once, with its first line.
pub fn fields(row: &Row, scope: Scope) -> Vec<(String, usize)> {
    let mut unknown = Vec::new();
    for field in &row.fields {
        let speaks_of_itself =
            scope.file_type != FileType::Xml && is_own_key(&field.key) && !is_page_text(field);
        if !speaks_of_itself {
            collect(&field.key, field, scope, &mut unknown);
        }
    }
    unknown.sort_unstable();
    unknown.dedup_by(|a, b| a.0 == b.0);
    unknown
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
    let lies_inside = |name: &String| {
        let parts = name.split_at_checked(path.len());
        parts.is_some_and(|(head, rest)| rest.starts_with('.') && same_key(head, path))
    };
    let is_served =
        recognise(path).is_some_and(|key| key.term.is_served(scope.config.qualified_dc));
    if is_served || named().any(lies_inside) {
        let nested = field.node.items().iter().filter(|item| item.tagged_text().is_none());
        for inner in nested.flat_map(Node::fields) {
            collect(&format!("{path}.{}", inner.key), inner, scope, unknown);
        }
    } else if !is_internal(path) {
        unknown.push((path.trim().to_owned(), field.line));
    }
}
