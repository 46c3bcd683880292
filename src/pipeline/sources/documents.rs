//! What YAML and JSON share: a document is one record, or a list of them.

use super::{Export, Reading, Row, Sink, iiif, omeka_s};
use crate::model::node::{Field, Node, Value, same_key};
use crate::model::problem::{Problem, Topic, quoted};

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
    let alone = nodes.len() == 1;
    nodes.into_iter().for_each(|node| row(node, alone, reading, sink));
    Ok(())
}

/// A list goes item by item, since an API's dump is many times its size as a tree.
pub fn json_rows(text: &str, reading: &Reading, sink: &mut dyn Sink) -> Result<(), Problem> {
    let is_plain = reading.is_named && reading.layout.records.is_none();
    let Some(items) = is_plain.then(|| super::json::list_items(text)).flatten() else {
        return rows(super::json::documents(text)?, reading, sink);
    };
    for node in items {
        Some(node?)
            .filter(|node| !node.is_blank())
            .into_iter()
            .for_each(|node| row(node, false, reading, sink));
    }
    Ok(())
}

fn row(node: Node, alone: bool, reading: &Reading, sink: &mut dyn Sink) {
    let export = match () {
        _ if omeka_s::is_resource(&node) => Some(Export::OmekaS),
        _ => iiif::is_manifest(&node).then_some(Export::Iiif),
    };
    export.into_iter().for_each(|export| sink.export(export));
    match (export.filter(|_| reading.is_named), node) {
        (Some(Export::OmekaS), node) => omeka_s::read(node, alone, reading, sink),
        (Some(_), node) => iiif::read(&node, alone, reading, sink),
        (None, Node { line, value: Value::Map(fields) }) => {
            sink.row(Row { line, fields, alone, ..Row::default() })
        }
        (None, Node { line, .. }) => sink.row(Row { line, alone, ..Row::default() }),
    }
}

/// Refuses a key that stands twice in one mapping, since one of its values would be lost.
pub fn check_distinct(fields: &[Field]) -> Result<(), Problem> {
    let is_new = |(at, field): (usize, &Field)| fields[..at].iter().all(|one| one.key != field.key);
    // For a few keys, this is quicker than sorting.
    if fields.len() <= 20 && fields.iter().enumerate().all(is_new) {
        return Ok(());
    }
    let mut keys: Vec<_> = fields.iter().map(|field| (&*field.key, field.line)).collect();
    keys.sort_unstable();
    let Some(&[(key, first), (_, second)]) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0)
    else {
        return Ok(());
    };
    let cause = format!("duplicate key {}: it is also on line {first}", quoted(key));
    let fix = "Write the key once, with its values in a list: [first, second].";
    Err(Problem::error(Topic::DuplicateKey, cause, fix).on_line(second))
}
