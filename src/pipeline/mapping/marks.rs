//! The marks by which a row's own fields say that it, or one of its values, is not public.

use crate::model::held_back::Held;
use crate::model::node::{Field, Node, Value};
use crate::model::problem::quoted;
use crate::model::vocabulary::{is_no, is_yes};
use crate::pipeline::sources::{FileType, Row};
use std::borrow::Cow;
use std::collections::HashSet;

/// Omeka S's, which its CSV export leaves blank for a private item.
const OMEKA_KEYS: [&str; 2] = ["o:is_public", "is_public"];

enum Mark {
    /// Holds the row back unless it is a clear yes.
    OmekaPublic,
    /// Holds it back if it is a clear no. The same name may hold a date, or something else.
    Public,
    Private,
    Draft,
    Published,
    /// AtoM's.
    PublicationStatus,
}

fn mark(key: &str) -> Option<Mark> {
    let key = key.trim();
    let is = |name: &str| key.eq_ignore_ascii_case(name);
    Some(match () {
        _ if OMEKA_KEYS.into_iter().any(is) => Mark::OmekaPublic,
        _ if is("public") => Mark::Public,
        _ if is("private") || is("suppressed") => Mark::Private,
        _ if is("draft") => Mark::Draft,
        _ if is("published") => Mark::Published,
        _ if is("publicationStatus") => Mark::PublicationStatus,
        _ => return None,
    })
}

pub fn is_mark(key: &str) -> bool {
    mark(key).is_some()
}

/// Why the row is held back, and the key that says so.
pub fn row_mark<'r>(row: &'r Row, file_type: FileType) -> Option<(Held, &'r str)> {
    let marked = row.fields.iter().find_map(|field| {
        let (mark, text) = (mark(&field.key)?, field.node.tagged_text()?.0);
        // In front matter `draft` has only one meaning. In a list of ships it has another.
        let is_draft = || {
            is_yes(text) || (file_type == FileType::Markdown && !text.is_empty() && !is_no(text))
        };
        let held = match mark {
            Mark::OmekaPublic if !is_yes(text) => Held::PrivateRecords,
            Mark::Public if is_no(text) => Held::PrivateRecords,
            Mark::Private if is_yes(text) => Held::PrivateRecords,
            Mark::Draft if is_draft() => Held::Drafts,
            Mark::Published if is_no(text) => Held::Drafts,
            Mark::PublicationStatus if text.eq_ignore_ascii_case("draft") => Held::Drafts,
            _ => return None,
        };
        Some((held, field.key.trim()))
    });
    marked.or_else(|| {
        let column =
            row.columns.iter().find(|name| matches!(mark(name), Some(Mark::OmekaPublic)))?;
        row.fields
            .iter()
            .all(|field| field.key != *column)
            .then_some((Held::PrivateRecords, column))
    })
}

fn is_private_value(node: &Node) -> bool {
    let denies = |field: &Field| match (mark(&field.key), field.node.text()) {
        (Some(Mark::OmekaPublic), Some(text)) => !is_yes(text),
        (Some(Mark::Public), Some(text)) => is_no(text),
        _ => false,
    };
    node.fields().iter().any(denies)
}

/// Takes out the values that are marked private, at any depth, and names the field of each.
pub fn remove_private_values(fields: &mut Vec<Field>) -> Vec<String> {
    let mut removed = Vec::new();
    sweep_fields(fields, &mut removed);
    // Omeka S repeats one value as the item's display title, private or not.
    let texts: HashSet<_> =
        removed.iter().filter_map(|(_, node)| Some(node.tagged_text()?.0)).collect();
    if !texts.is_empty() {
        fields.retain(|field| {
            !(field.key == "o:title"
                && field.node.text().is_some_and(|title| texts.contains(title)))
        });
    }
    removed.iter().map(|(key, _)| quoted(key)).collect()
}

fn sweep_fields<'a>(fields: &mut [Field<'a>], removed: &mut Vec<(Cow<'a, str>, Node<'a>)>) {
    for Field { key, node, .. } in fields {
        sweep(key, node, removed);
    }
}

fn sweep<'a>(key: &str, node: &mut Node<'a>, removed: &mut Vec<(Cow<'a, str>, Node<'a>)>) {
    if is_private_value(node) {
        return removed.push((key.to_owned().into(), std::mem::replace(node, Node::EMPTY)));
    }
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| sweep(key, item, removed)),
        Value::Map(fields) => sweep_fields(fields, removed),
        _ => {}
    }
}
