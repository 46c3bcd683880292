//! One rule of a mapping: where values come from, and what is done to them.

use super::group::{Condition, conditions};
use super::section::Section;
use super::{Replacement, conventions};
use crate::model::node::{Field, Node, Value};
use crate::model::problem::{Problem, Topic, quoted};
use crate::plumbing::pattern::pattern;
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

/// The field by which a mapping names the record's address on the page for people.
pub const RECORD_PAGE: &str = "record_page";
/// Rules may name these fields, though no source has them.
pub const LENT: [&str; 2] = ["id", RECORD_PAGE];

/// A field of a record, with dots between nested keys.
#[derive(Clone)]
pub struct FieldPath {
    pub name: String,
    pub line: usize,
}

impl FieldPath {
    pub fn new(name: &str, line: usize) -> Self {
        Self { name: name.trim().to_owned(), line }
    }
}

pub enum Piece {
    Text(String),
    Field(FieldPath),
}

/// Which text of a spreadsheet's cell is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellSide {
    Shown,
    Stored,
    Link,
}

impl CellSide {
    const NAMED: [(&str, Self); 3] =
        [("shown", Self::Shown), ("stored", Self::Stored), ("link", Self::Link)];
}

/// A table in which a value is the key to another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LookUp {
    pub line: usize,
    /// Relative to the source folder.
    pub file: String,
    pub sheet: Option<String>,
    /// The key that holds the list of rows.
    pub records: Option<String>,
    pub key: String,
    pub value: String,
    /// The column with the value's authority URI.
    pub uri: Option<String>,
}

/// Its steps are taken in the order of these fields.
#[derive(Default)]
pub struct Rule {
    /// A field alone and a fixed text are templates of one piece.
    pub pieces: Vec<Piece>,
    /// Instead of a template: the first of these that gives a value.
    pub first: Vec<Rule>,
    /// Instead of a template: the beginning and the end of a date.
    pub span: Option<Box<[Rule; 2]>>,
    /// Instead of a template: a code that stands for the values of all these.
    pub hash: Vec<Rule>,
    /// In a row for which one of these holds, the rule gives nothing.
    pub skip_if: Vec<Condition>,
    pub cell: Option<CellSide>,
    /// Overrides the group's; empty for no splitting.
    pub separator: Option<String>,
    pub separator_regex: Option<Regex>,
    /// `encode: false`
    pub keeps_reserved: bool,
    pub replace: Vec<Replacement>,
    pub replace_regex: Vec<(Regex, String)>,
    pub roles_in_text: bool,
    /// `donors: skip`
    pub skips_donors: bool,
    pub look_up: Option<LookUp>,
    /// What goes in front of a value that is no whole address.
    pub base: Option<String>,
    pub role: Option<Box<Rule>>,
    pub uri: Option<Box<Rule>>,
    pub lang: Option<String>,
    /// The field that names the values' language.
    pub lang_field: Option<FieldPath>,
    pub html: Option<bool>,
    pub normalise: Option<bool>,
    /// Its values stand beside the recognised ones, not in their place.
    pub add: bool,
}

/// A field's name, or a template with `{fields}` in it. A brace that is text is written twice.
pub fn pieces(text: &str, line: usize) -> Result<Vec<Piece>, String> {
    let (mut pieces, mut literal) = (Vec::new(), String::new());
    for found in pattern!(r"\{\{|\}\}|\{([^{}]*[^{}\s][^{}]*)\}|[{}]|[^{}]+").captures_iter(text) {
        match (&found[0], found.get(1)) {
            (_, Some(name)) => {
                if !literal.is_empty() {
                    pieces.push(Piece::Text(std::mem::take(&mut literal)));
                }
                pieces.push(Piece::Field(FieldPath::new(name.as_str(), line)));
            }
            ("{" | "}", _) => {
                return Err("Put one field's name between each { and }. For a fixed value, write \
                            {text: …}."
                    .into());
            }
            (brace @ ("{{" | "}}"), _) => literal += &brace[1..],
            (words, _) => literal += words,
        }
    }
    if pieces.is_empty() {
        pieces.push(Piece::Field(FieldPath::new(&literal, line)));
    } else if !literal.is_empty() {
        pieces.push(Piece::Text(literal));
    }
    Ok(pieces)
}

pub fn rules(nodes: &[Node], problems: &mut Vec<Problem>) -> Vec<Rule> {
    nodes
        .iter()
        .filter(|node| !node.is_blank())
        .map(|node| Rule::from_node(node, problems))
        .collect()
}

impl Rule {
    pub fn rewrites(&self) -> bool {
        !self.replace.is_empty() || !self.replace_regex.is_empty()
    }

    pub fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Self {
        let template = |text: &str| pieces(text, node.line);
        if node.text().is_some() {
            let pieces =
                Section::new(&Node::EMPTY, "", problems).convert("the template", node, template);
            return Self { pieces: pieces.unwrap_or_default(), ..Self::default() };
        }
        let mut section = Section::new(node, "a mapping", problems);
        let first = rules(section.items("first"), section.problems);
        let [from, to] = ["from", "to"]
            .map(|key| section.node(key).map(|node| Self::from_node(node, section.problems)));
        let span = from.zip(to).map(|ends| Box::new(ends.into()));
        let hash = rules(section.items("hash"), section.problems);
        let other_forms =
            [!first.is_empty(), span.is_some(), !hash.is_empty()].into_iter().filter(|is| *is);
        let (field, text) = (section.parsed("field", template), section.text("text"));
        let pieces = match (field, text, other_forms.count()) {
            (Some(pieces), None, 0) => pieces,
            (None, Some(text), 0) => vec![Piece::Text(text)],
            (None, None, 1) => Vec::new(),
            _ => {
                let fix = "Write {field: column}, {text: fixed value}, {first: [one, other]} or \
                    {from: start, to: end}. A template that begins with { needs quotes.";
                section.complain(
                    "field",
                    "a mapping needs one of `field`, `text` and `first`".into(),
                    fix,
                );
                Vec::new()
            }
        };
        let lang = section.text("lang");
        let lang_field = lang.as_deref().and_then(|text| text.strip_prefix('{')?.strip_suffix('}'));
        let lang_field = lang_field.map(|name| FieldPath::new(name, node.line));
        let rule = Self {
            pieces,
            first,
            span,
            hash,
            skip_if: conditions(&mut section, "skip_if"),
            base: section.parsed("base", super::section::uri),
            separator_regex: section.parsed("separator_regex", |text| {
                Regex::new(text).map_err(|error| {
                    format!("Write a regular expression in single quotes: {}.", explain(error))
                })
            }),
            roles_in_text: section.flag("roles_in_text").unwrap_or(false),
            skips_donors: section.choice("donors", &[("publish", false), ("skip", true)])
                == Some(true),
            cell: section.choice("cell", &CellSide::NAMED),
            separator: section
                .literal("separator")
                .map(|text| if text == "none" { String::new() } else { text }),
            keeps_reserved: section.flag("encode") == Some(false),
            replace: section
                .entries("replace")
                .iter()
                .map(|field| Replacement::from_field(field, section.problems))
                .collect(),
            replace_regex: section
                .entries("replace_regex")
                .iter()
                .filter_map(|field| regex_replacement(field, section.problems))
                .collect(),
            look_up: section
                .node("lookup")
                .and_then(|node| LookUp::from_node(node, section.problems)),
            role: section.node("role").map(|node| {
                Self::fixed_or_rule(node, |text| !text.contains('{'), section.problems)
            }),
            uri: section.node("uri").map(|node| {
                Self::fixed_or_rule(
                    node,
                    |text| text.contains("://") && !text.contains('{'),
                    section.problems,
                )
            }),
            lang: lang.filter(|_| lang_field.is_none()),
            lang_field,
            html: section.flag("html"),
            normalise: conventions::normalise(&mut section),
            add: section.flag("add").unwrap_or(false),
        };
        section.finish();
        rule
    }

    /// A rule, but a text for which `is_fixed` holds is the value itself, and no field's name.
    fn fixed_or_rule(
        node: &Node,
        is_fixed: fn(&str) -> bool,
        problems: &mut Vec<Problem>,
    ) -> Box<Self> {
        Box::new(match node.text().filter(|text| is_fixed(text)) {
            Some(text) => Self { pieces: vec![Piece::Text(text.into())], ..Self::default() },
            None => Self::from_node(node, problems),
        })
    }

    /// The rule itself, and every rule inside it.
    pub fn with_inner(&self) -> Vec<&Self> {
        let ends = self.span.iter().flat_map(|ends| &**ends);
        let beside = self.role.as_deref().into_iter().chain(self.uri.as_deref());
        let inner = self.first.iter().chain(&self.hash).chain(ends).chain(beside);
        [self].into_iter().chain(inner.flat_map(Self::with_inner)).collect()
    }

    /// Those of its own template.
    pub fn own_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Field(field) => Some(field),
            Piece::Text(_) => None,
        })
    }

    /// Those that only decide whether it gives a value.
    pub fn tested_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.with_inner().into_iter().flat_map(|rule| &rule.skip_if).map(|test| &test.field)
    }

    pub fn fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.with_inner().into_iter().flat_map(|rule| rule.own_fields().chain(&rule.lang_field))
    }
}

/// A group is written `$1` or `\1`, whatever follows it.
fn regex_replacement(field: &Field, problems: &mut Vec<Problem>) -> Option<(Regex, String)> {
    let mut refuse = |cause: String| {
        let fix =
            "Write the pattern in single quotes, and its groups as $1 and $2: '^(.*)ff$': $1/..";
        problems.push(Problem::error(Topic::Setting, cause, fix).on_line(field.line));
    };

    let regex = Regex::new(&field.key)
        .map_err(|error| {
            refuse(format!("{} is no regular expression: {}", quoted(&field.key), explain(error)))
        })
        .ok()?;
    let typed = if let Value::Text(text) = &field.node.value { text } else { "" };
    let new = pattern!(r"\$\$|[$\\]([0-9]+)").replace_all(typed, |found: &Captures| {
        found.get(1).map_or("$$".into(), |number| format!("${{{}}}", number.as_str()))
    });
    for group in pattern!(r"\$\$|\$\{?(\w+)").captures_iter(&new).filter_map(|found| found.get(1)) {
        let by_number =
            group.as_str().parse().is_ok_and(|number: usize| number < regex.captures_len());
        if !by_number && regex.capture_names().all(|name| name != Some(group.as_str())) {
            refuse(format!("{} has no group {}", quoted(&field.key), group.as_str()));
        }
    }
    Some((regex, new.into_owned()))
}

impl LookUp {
    fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Option<Self> {
        let mut section = Section::new(node, "`lookup`", problems);
        section.require("file", "file: people.csv");
        section.require("key", "key: id");
        section.require("value", "value: name");
        let [file, sheet, records, key, value, uri] =
            ["file", "sheet", "records", "key", "value", "uri"].map(|name| section.text(name));
        section.finish();
        let file = file?.trim_start_matches("./").nfc().collect();
        Some(Self { line: node.line, file, sheet, records, key: key?, value: value?, uri })
    }
}

fn explain(error: regex::Error) -> String {
    error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
}
