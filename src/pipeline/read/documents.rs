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
    for node in nodes {
        if omeka_s::is_resource(&node) {
            sink.export(Export::OmekaS);
            if reading.is_named {
                omeka_s::read(node, alone, reading, sink);
                continue;
            }
        } else if iiif::is_manifest(&node) {
            sink.export(Export::Iiif);
            if reading.is_named {
                iiif::read(&node, alone, reading, sink);
                continue;
            }
        }
        let fields = match node.value {
            Value::Map(fields) => fields,
            _ => Vec::new(),
        };
        sink.row(Row { line: node.line, fields, alone, ..Row::default() });
    }
    Ok(())
}

/// Refuses a key that stands twice in one mapping, since one of its values would be lost.
pub fn check_distinct(fields: &[Field]) -> Result<(), Problem> {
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
