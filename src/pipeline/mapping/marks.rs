//! The marks by which a row's own fields say that it, or one of its values, is not public.
//! `docs/privacy.md` lists them.

use super::columns::Columns;
use crate::model::held_back::Held;
use crate::model::node::{Field, Node, Value};
use crate::model::problem::quoted;
use crate::model::row::Row;
use crate::model::vocabulary::{is_no, is_yes};
use crate::pipeline::sources::FileType;
use crate::pipeline::standards::marks;
use std::collections::HashSet;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldMark {
    /// Holds the row back unless it is a clear yes.
    Consent,
    /// Holds it back if it is a clear no. The same name may hold a date, or something else.
    Public,
    Private,
    Draft,
    Published,
    /// AtoM's.
    PublicationStatus,
}

impl FieldMark {
    const NAMED: [(&str, Self); 6] = [
        ("public", Self::Public),
        ("private", Self::Private),
        ("suppressed", Self::Private),
        ("draft", Self::Draft),
        ("published", Self::Published),
        ("publicationStatus", Self::PublicationStatus),
    ];

    pub fn of(key: &str) -> Option<Self> {
        static KNOWN: LazyLock<Vec<(&str, FieldMark)>> = LazyLock::new(|| {
            let consents = marks::all().flat_map(|marks| marks.consent_keys());
            consents.map(|name| (*name, FieldMark::Consent)).chain(FieldMark::NAMED).collect()
        });
        let key = key.trim();
        KNOWN.iter().copied().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, mark)| mark)
    }

    fn holds_back(self, text: &str, file_type: FileType) -> Option<Held> {
        // In front matter `draft` has only one meaning. In a list of ships it has another.
        let is_draft = || {
            is_yes(text) || (file_type == FileType::Markdown && !text.is_empty() && !is_no(text))
        };
        match self {
            Self::Consent if !is_yes(text) => Some(Held::PrivateRecords),
            Self::Public if is_no(text) => Some(Held::PrivateRecords),
            Self::Private if is_yes(text) => Some(Held::PrivateRecords),
            Self::Draft if is_draft() => Some(Held::Drafts),
            Self::Published if is_no(text) => Some(Held::Drafts),
            Self::PublicationStatus if text.eq_ignore_ascii_case("draft") => Some(Held::Drafts),
            _ => None,
        }
    }
}

/// Why the row is held back, and the key that says so.
pub fn row_mark<'r>(
    row: &'r Row,
    columns: &'r Columns,
    file_type: FileType,
) -> Option<(Held, &'r str)> {
    for field in &row.fields {
        if let Some(mark) = columns.of(&field.key).mark
            && let Some((text, _)) = field.node.tagged_text()
            && let Some(held) = mark.holds_back(text, file_type)
        {
            return Some((held, field.key.trim()));
        }
    }
    let is_blank_consent = |heading: &&String| {
        columns.of(heading).mark == Some(FieldMark::Consent)
            && row.fields.iter().all(|field| field.key != **heading)
    };
    Some((Held::PrivateRecords, columns.of_table.iter().find(is_blank_consent)?))
}

/// Takes out the values that are marked private, at any depth, and names the field of each.
pub fn remove_private_values(fields: &mut Vec<Field>) -> Vec<String> {
    let mut removed = Vec::new();
    sweep_fields(fields, &mut removed);
    if removed.is_empty() {
        return Vec::new();
    }
    let texts: HashSet<_> =
        removed.iter().filter_map(|(_, node)| Some(node.tagged_text()?.0)).collect();
    let is_echo = |field: &Field| {
        marks::all().any(|marks| marks.echoing_keys().contains(&&*field.key))
            && field.node.text().is_some_and(|text| texts.contains(text))
    };
    fields.retain(|field| !is_echo(field));
    removed.iter().map(|(key, _)| quoted(key)).collect()
}

fn is_private_value(node: &Node) -> bool {
    node.fields().iter().any(|field| match (FieldMark::of(&field.key), field.node.text()) {
        (Some(FieldMark::Consent), Some(text)) => !is_yes(text),
        (Some(FieldMark::Public), Some(text)) => is_no(text),
        _ => false,
    })
}

fn sweep_fields<'a>(fields: &mut [Field<'a>], removed: &mut Vec<(String, Node<'a>)>) {
    for Field { key, node, is_private, .. } in fields {
        sweep(key, node, *is_private, removed);
    }
}

fn sweep<'a>(
    key: &str,
    node: &mut Node<'a>,
    is_private: bool,
    removed: &mut Vec<(String, Node<'a>)>,
) {
    if is_private || is_private_value(node) {
        return removed.push((key.to_owned(), std::mem::replace(node, Node::EMPTY)));
    }
    match &mut node.value {
        Value::List(items) => {
            for item in items {
                sweep(key, item, false, removed);
            }
        }
        Value::Map(fields) => sweep_fields(fields, removed),
        _ => {}
    }
}
