//! What YAML and JSON share: a document is one record, or a list of them.

use crate::model::node::{Node, Value, same_key};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::row::{Row, Sink};
use crate::pipeline::parse::json;
use crate::pipeline::standards;
use crate::pipeline::standards::{Reading, Standard};
use std::collections::BTreeSet;

fn under_key<'a>(node: Node<'a>, path: &str) -> Option<Node<'a>> {
    let Value::Map(fields) = node.value else { return None };
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    fields.into_iter().find_map(|field| {
        match (same_key(&field.key, path), same_key(&field.key, first)) {
            (true, _) => Some(field.node),
            (false, true) => under_key(field.node, rest),
            (false, false) => None,
        }
    })
}

pub fn rows(documents: Vec<Node>, reading: &Reading, sink: &mut dyn Sink) -> Result<(), Problem> {
    let mut nodes = Vec::new();
    for mut document in documents.into_iter().filter(|document| !document.is_blank()) {
        if let Some(key) = &reading.layout.records {
            let cause = format!("the file has no key {}", quoted(key));
            let fix = "Set `records` to the key that holds the list of records, or narrow `files`.";
            let missing = Problem::error(Topic::Structure, cause, fix).on_line(document.line);
            document = under_key(document, key).ok_or(missing)?;
        }
        match document.value {
            Value::List(items) => nodes.extend(items.into_iter().filter(|item| !item.is_blank())),
            _ => nodes.push(document),
        }
    }
    let (alone, mut keys) = (nodes.len() == 1, Vec::new());
    for node in &nodes {
        keys.extend(own_keys(node));
    }
    sink.table(None, &keys);
    for node in nodes {
        row(node, alone, reading, sink);
    }
    Ok(())
}

/// A list goes item by item, since an API's dump is many times its size as a tree.
pub fn json_rows(text: &str, reading: &Reading, sink: &mut dyn Sink) -> Result<(), Problem> {
    let items = if reading.layout.records.is_none() { json::list_items(text) } else { None };
    let Some(items) = items else { return rows(json::documents(text)?, reading, sink) };
    let mut keys = BTreeSet::new();
    for node in items.clone() {
        keys.extend(own_keys(&node?).map(str::to_owned));
    }
    sink.table(None, &keys.iter().map(String::as_str).collect::<Vec<_>>());
    for node in items {
        let node = node?;
        if !node.is_blank() {
            row(node, false, reading, sink);
        }
    }
    Ok(())
}

fn standard_of(document: &Node) -> Option<&'static dyn Standard> {
    standards::ALL.iter().copied().find(|standard| standard.is_document(document))
}

/// The keys that the archive has chosen, which those of a standard are not.
fn own_keys<'n>(document: &'n Node) -> impl Iterator<Item = &'n str> {
    let fields = if standard_of(document).is_some() { &[] } else { document.fields() };
    fields.iter().map(|field| &*field.key)
}

fn row(node: Node, alone: bool, reading: &Reading, sink: &mut dyn Sink) {
    if let Some(standard) = standard_of(&node) {
        if let Some(export) = standard.export() {
            sink.export(export);
        }
        return standard.read_document(node, alone, reading, sink);
    }
    let fields = match node.value {
        Value::Map(fields) => fields,
        _ => Vec::new(),
    };
    sink.row(Row { line: node.line, fields, alone, ..Row::default() });
}
