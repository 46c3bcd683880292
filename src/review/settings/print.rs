//! Writes a setting's value as YAML.

use crate::model::node::{Field, Node, Value};
use crate::plumbing::pattern::pattern;

/// A longer value is written over several lines.
const WIDTH: usize = 80;

/// Quotes whatever any reader of YAML could take for something other than this text.
fn scalar(text: &str) -> String {
    let is_plain = pattern!(r"^(?:\p{L}(?:[\w ./-]*\w)?|(?:dcterms|edm):\w+|[1-9][0-9]{0,8})$");
    let is_keyword = pattern!(r"(?i)^(?:null|y|n|yes|no|on|off|true|false)$");
    if ["true", "false"].contains(&text) || (is_plain.is_match(text) && !is_keyword.is_match(text))
    {
        return text.into();
    }
    // JSON leaves some characters as they are that YAML would take for line breaks, or refuse.
    let json = serde_json::json!(text).to_string();
    let escape = |found: &regex::Captures| {
        format!("\\u{:04x}", found[0].chars().next().map_or(0, u32::from))
    };
    pattern!("[\u{7f}-\u{a0}\u{2028}\u{2029}\u{feff}]").replace_all(&json, escape).into_owned()
}

pub fn on_one_line(node: &Node) -> String {
    let pair = |field: &Field| format!("{}: {}", scalar(&field.key), on_one_line(&field.node));
    match &node.value {
        Value::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(on_one_line)).join(", "))
        }
        Value::Map(fields) => format!("{{{}}}", Vec::from_iter(fields.iter().map(pair)).join(", ")),
        _ => node.untrimmed_text().map_or("null".into(), scalar),
    }
}

/// Entries and mappings get a line for each key, since that is where people add their own.
fn needs_lines(key: &str, node: &Node) -> bool {
    let has_parts = !node.fields().is_empty() || (node.is_list() && !node.items().is_empty());
    let is_section = ["sources", "when_public", "fields", "defaults", "exclude"].contains(&key);
    has_parts && (is_section || on_one_line(node).chars().count() > WIDTH)
}

/// The lines of a mapping that has this value under this key.
pub fn under(key: &str, node: &Node) -> Vec<String> {
    if !needs_lines(key, node) {
        return vec![format!("{}: {}", scalar(key), on_one_line(node))];
    }
    let inner = as_block(key, node).into_iter().map(|line| format!("  {line}"));
    [format!("{}:", scalar(key))].into_iter().chain(inner).collect()
}

/// The lines of a list or a mapping that stands under this key.
pub fn as_block(key: &str, node: &Node) -> Vec<String> {
    match &node.value {
        Value::List(items) => items.iter().flat_map(|item| as_item(key, item)).collect(),
        _ => node.fields().iter().flat_map(|field| under(&field.key, &field.node)).collect(),
    }
}

/// The lines of one item of a list that stands under this key.
pub fn as_item(key: &str, item: &Node) -> Vec<String> {
    let lines = if needs_lines(key, item) { as_block("", item) } else { vec![on_one_line(item)] };
    let marks = ['-'].into_iter().chain(std::iter::repeat(' '));
    marks.zip(lines).map(|(mark, line)| format!("{mark} {line}")).collect()
}
