//! One reader a file type. Each gives rows, and leaves their meaning to the mapping.

mod delimited;
mod json;
mod markdown;
mod table;
mod workbook;
mod yaml;

use super::node::same_key;
use super::{Node, Row, Sink, SourceFile, Value, text, xml};
use crate::model::config::{Config, Group};
use crate::model::problem::{Problem, Topic, quoted};
use encoding_rs::UTF_8;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Yaml,
    Json,
    Xml,
    Delimited,
    Workbook,
    Markdown,
}

/// Files that belong to a project's tooling, by their name before the first dot.
const NOT_RECORDS: [&str; 20] = [
    "readme",
    "license",
    "licence",
    "changelog",
    "contributing",
    "code_of_conduct",
    "_config",
    "_index",
    "package",
    "package-lock",
    "composer",
    "tsconfig",
    "mkdocs",
    "docker-compose",
    "compose",
    "hugo",
    "pnpm-lock",
    "azure-pipelines",
    "bitbucket-pipelines",
    "codemeta",
];

impl Kind {
    /// `chosen` files are named by a `sources` entry, and are read on less evidence.
    pub fn of(file: &SourceFile, chosen: bool) -> Option<Self> {
        let (stem, extension) = file.name().rsplit_once('.')?;
        let kind = match extension.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Self::Yaml,
            "json" | "jsonl" | "ndjson" | "jsonld" => Self::Json,
            "xml" | "rdf" | "mods" | "marcxml" | "tei" => Self::Xml,
            "csv" | "tsv" | "tab" => Self::Delimited,
            "txt" if chosen => Self::Delimited,
            "xlsx" | "xlsm" | "ods" => Self::Workbook,
            "md" | "markdown" => Self::Markdown,
            _ => return None,
        };
        let stem = stem.split('.').next().unwrap_or_default();
        let is_tooling = match kind {
            Self::Yaml | Self::Json | Self::Markdown => {
                NOT_RECORDS.iter().any(|name| name.eq_ignore_ascii_case(stem))
            }
            _ => stem.eq_ignore_ascii_case("readme"),
        };
        (!is_tooling).then_some(kind)
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Delimited | Self::Workbook)
    }
}

pub fn read(
    file: &SourceFile,
    kind: Kind,
    bytes: &[u8],
    group: &Group,
    config: &Config,
    sink: &mut dyn Sink,
) -> Result<(), Problem> {
    let decoded = || text::decode(bytes, group.encoding.unwrap_or(UTF_8));
    match kind {
        Kind::Yaml => rows_of(yaml::documents(&decoded()?, 0)?, group, sink),
        Kind::Json => rows_of(json::documents(&decoded()?)?, group, sink),
        Kind::Markdown => markdown::read(&decoded()?, group, sink),
        Kind::Delimited => delimited::read(&decoded()?, group, sink),
        Kind::Workbook => workbook::read(bytes, file.name(), group, sink),
        Kind::Xml => xml::read(file, bytes, group, config, sink),
    }
}

/// For the configuration, which outlives its file's text.
pub fn read_yaml_file(path: &Path) -> Result<Node<'static>, Problem> {
    let bytes = text::read_bytes(path)?;
    let text = text::decode(&bytes, UTF_8)?;
    let mut documents =
        yaml::documents(&text, 0)?.into_iter().filter(|document| !document.is_blank());
    let first = documents.next().unwrap_or(Node::EMPTY);
    match documents.next() {
        Some(second) => Err(Problem::error(
            Topic::Syntax,
            "a second YAML document begins here",
            "Remove the `---` line above it.",
        )
        .on_line(second.line)),
        None => Ok(first.into_owned()),
    }
}

fn under_key<'a>(node: Node<'a>, path: &str) -> Option<Node<'a>> {
    let Value::Map(entries) = node.value else { return None };
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    entries.into_iter().find_map(|entry| {
        match (same_key(&entry.key, path), same_key(&entry.key, first)) {
            (true, _) => Some(entry.node),
            (false, true) => under_key(entry.node, rest),
            (false, false) => None,
        }
    })
}

/// A document is one record, or a list of them.
fn rows_of(documents: Vec<Node>, group: &Group, sink: &mut dyn Sink) -> Result<(), Problem> {
    let mut nodes = Vec::new();
    for mut document in documents.into_iter().filter(|document| !document.is_blank()) {
        if let Some(key) = &group.records {
            let fix = "Set `records` to the key that holds the list of records, or narrow `files`.";
            let missing = Problem::error(
                Topic::Structure,
                format!("the file has no key {}", quoted(key)),
                fix,
            )
            .on_line(document.line);
            document = under_key(document, key).ok_or(missing)?;
        }
        match document.value {
            Value::List(items) => nodes.extend(items.into_iter().filter(|item| !item.is_blank())),
            _ => nodes.push(document),
        }
    }
    let alone = nodes.len() == 1;
    for node in nodes {
        let entries = match node.value {
            Value::Map(entries) => entries,
            _ => Vec::new(),
        };
        sink.row(Row { line: node.line, entries, alone, ..Row::default() });
    }
    Ok(())
}

/// Refuses a key that stands twice in one mapping, since one of its values would be lost.
fn check_distinct(entries: &[super::Entry]) -> Result<(), Problem> {
    let mut keys: Vec<_> = entries.iter().map(|entry| (&*entry.key, entry.line)).collect();
    keys.sort_unstable();
    let Some(pair) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0) else { return Ok(()) };
    let cause = format!("duplicate key {}: it is also on line {}", quoted(pair[0].0), pair[0].1);
    let fix = "Write the key once, with its values in a list: [first, second].";
    Err(Problem::error(Topic::DuplicateKey, cause, fix).on_line(pair[1].1))
}
