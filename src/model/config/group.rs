//! One entry of `sources:`: how a group of files is read and mapped.

use super::section::Section;
use super::{Patterns, illegal_set};
use crate::model::problem::{Problem, Topic, nearest, quoted};
use crate::model::protocol::SetSpec;
use crate::pipeline::read::{About, ELEMENTS, Node, Term, Value, recognise};
use encoding_rs::Encoding;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// A field of a record, with dots between nested keys.
pub struct FieldPath {
    pub name: String,
    pub line: usize,
    /// Set once any record has the field, so that a misspelt name can be reported.
    seen: AtomicBool,
}

impl FieldPath {
    pub fn new(name: &str, line: usize) -> Self {
        Self { name: name.trim().to_owned(), line, seen: AtomicBool::new(false) }
    }

    pub fn mark_seen(&self) {
        if !self.was_seen() {
            self.seen.store(true, Relaxed);
        }
    }

    pub fn was_seen(&self) -> bool {
        self.seen.load(Relaxed)
    }
}

pub enum Piece {
    Text(String),
    Field(FieldPath),
}

/// Where values come from. A field alone and a fixed text are templates of one piece.
#[derive(Default)]
pub struct Rule {
    pub pieces: Vec<Piece>,
    /// Overrides the group's; empty for no splitting.
    pub separator: Option<String>,
    pub replace: Vec<(String, String)>,
    pub html: Option<bool>,
    pub lang: Option<String>,
}

/// Holds when the field is filled and, if values are listed, has one of them.
pub struct Condition {
    pub field: FieldPath,
    pub values: Vec<String>,
}

#[derive(Default)]
pub enum Sets {
    /// The record's own, or else its folders.
    #[default]
    Own,
    Chosen {
        fixed: Vec<SetSpec>,
        rules: Vec<Rule>,
    },
}

#[derive(Default)]
pub struct Group {
    pub line: usize,
    pub files: Patterns,
    pub encoding: Option<&'static Encoding>,
    pub delimiter: Option<u8>,
    pub sheet: Option<String>,
    pub header_row: Option<usize>,
    /// The key under which a file keeps its list of records.
    pub records: Option<String>,
    pub id: Vec<Rule>,
    pub oai_identifier: Vec<Rule>,
    pub datestamp: Vec<Rule>,
    pub sets: Sets,
    pub separator: Option<String>,
    pub skip_if: Vec<Condition>,
    pub only_if: Vec<Condition>,
    /// `auto: false`
    pub mapped_only: bool,
    pub html: bool,
    pub fields: Vec<(Term, Vec<Rule>)>,
    pub ignore: Vec<String>,
    pub about: Option<About>,
}

impl Group {
    pub fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Self {
        let mut section = Section::new(node, "an entry of `sources`", problems);
        section.require("files", "files: \"*.csv\"");
        let encoding = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or("Name one such as utf-8, windows-1252, gb18030 or utf-16.".into())
        };
        let group = Self {
            line: node.line,
            files: Patterns::new(section.each("files", Patterns::glob)),
            encoding: section.parsed("encoding", encoding),
            delimiter: section
                .choice("delimiter", &[(",", b','), (";", b';'), ("tab", b'\t'), ("|", b'|')]),
            sheet: section.text("sheet"),
            header_row: section.number("header_row", 1),
            records: section.text("records"),
            id: rules(section.items("id"), section.problems),
            oai_identifier: rules(section.items("oai_identifier"), section.problems),
            datestamp: rules(section.items("datestamp"), section.problems),
            sets: sets(&mut section),
            separator: section.literal("separator"),
            skip_if: conditions(&mut section, "skip_if"),
            only_if: conditions(&mut section, "only_if"),
            mapped_only: section.flag("auto") == Some(false),
            html: section.flag("html").unwrap_or(false),
            fields: fields(&mut section),
            ignore: section.each("ignore", |name| Ok(name.to_owned())),
            about: section.node("about").map(|node| About::from_node(node, section.problems)),
        };
        section.finish();
        group
    }

    /// Every field that the group's settings name.
    pub fn named_fields(&self) -> impl Iterator<Item = &FieldPath> {
        let for_sets = match &self.sets {
            Sets::Own => &[][..],
            Sets::Chosen { rules, .. } => rules,
        };
        let rules =
            (self.id.iter().chain(&self.oai_identifier).chain(&self.datestamp).chain(for_sets))
                .chain(self.fields.iter().flat_map(|(_, rules)| rules));
        let in_rules = rules.flat_map(|rule| &rule.pieces).filter_map(|piece| match piece {
            Piece::Field(field) => Some(field),
            Piece::Text(_) => None,
        });
        in_rules.chain(self.skip_if.iter().chain(&self.only_if).map(|condition| &condition.field))
    }
}

/// A field's name, or a template with `{fields}` in it.
fn pieces(text: &str, line: usize) -> Result<Vec<Piece>, String> {
    if !text.contains(['{', '}']) {
        return Ok(vec![Piece::Field(FieldPath::new(text, line))]);
    }
    let mut pieces = Vec::new();
    for (position, part) in text.split('{').enumerate() {
        let (field, literal) = match part.split_once('}') {
            None if position == 0 => (None, part),
            Some((field, rest))
                if position > 0 && !field.trim().is_empty() && !rest.contains('}') =>
            {
                (Some(field), rest)
            }
            _ => {
                return Err("Put one field's name between each { and }. For a fixed value, write \
                            {text: …}."
                    .into());
            }
        };
        pieces.extend(field.map(|name| Piece::Field(FieldPath::new(name, line))));
        pieces.extend((!literal.is_empty()).then(|| Piece::Text(literal.to_owned())));
    }
    Ok(pieces)
}

fn rules(nodes: &[Node], problems: &mut Vec<Problem>) -> Vec<Rule> {
    nodes.iter().filter(|node| !node.is_blank()).map(|node| rule(node, problems)).collect()
}

fn rule(node: &Node, problems: &mut Vec<Problem>) -> Rule {
    let template = |text: &str| pieces(text, node.line);
    if node.text().is_some() {
        let pieces =
            Section::new(&Node::EMPTY, "", problems).convert("the template", node, template);
        return Rule { pieces: pieces.unwrap_or_default(), ..Rule::default() };
    }
    let mut section = Section::new(node, "a mapping", problems);
    let pieces = match (section.parsed("field", template), section.text("text")) {
        (Some(pieces), None) => pieces,
        (None, Some(text)) => vec![Piece::Text(text)],
        _ => {
            let fix = "Write {field: column} or {text: fixed value}. A template that begins with \
                       { needs quotes.";
            section.complain("field", "a mapping needs either `field` or `text`".into(), fix);
            Vec::new()
        }
    };
    let replacements = section.entries("replace").iter();
    let rule = Rule {
        pieces,
        replace: replacements
            .map(|entry| (entry.key.to_string(), entry.node.text().unwrap_or_default().to_owned()))
            .collect(),
        separator: section
            .literal("separator")
            .map(|text| if text == "none" { String::new() } else { text }),
        html: section.flag("html"),
        lang: section.text("lang"),
    };
    section.finish();
    rule
}

fn sets(section: &mut Section) -> Sets {
    let Some(node) = section.node("sets") else { return Sets::Own };
    let (mut fixed, mut rules) = (Vec::new(), Vec::new());
    for item in node.items() {
        match (item.text(), &node.value) {
            (Some("none"), Value::Text(_)) => {}
            // A list of plain values names sets, as it does in a record.
            (Some(spec), Value::List(_)) if !spec.contains('{') => match SetSpec::parse(spec) {
                Some(spec) => fixed.push(spec),
                None => section.problems.push(illegal_set(spec).on_line(item.line)),
            },
            _ => rules.push(rule(item, section.problems)),
        }
    }
    Sets::Chosen { fixed, rules }
}

fn conditions(section: &mut Section, key: &'static str) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for item in section.items(key) {
        conditions.extend(
            item.text().map(|name| Condition {
                field: FieldPath::new(name, item.line),
                values: Vec::new(),
            }),
        );
        for entry in item.entries() {
            let values = entry
                .node
                .items()
                .iter()
                .map(|value| value.text().unwrap_or_default().to_owned())
                .collect();
            conditions.push(Condition { field: FieldPath::new(&entry.key, entry.line), values });
        }
    }
    conditions
}

fn fields(section: &mut Section) -> Vec<(Term, Vec<Rule>)> {
    let mut fields = Vec::new();
    for entry in section.entries("fields") {
        let Some(key) = recognise(&entry.key) else {
            let fix = match nearest(&entry.key, ELEMENTS) {
                Some(element) => format!("Did you mean `{element}`?"),
                None => "Write `element: your field`, with one of the 15 elements, or a term such \
                         as dcterms:created or edm:isShownAt."
                    .into(),
            };
            let cause = format!("{} is no Dublin Core element", quoted(&entry.key));
            section.problems.push(Problem::error(Topic::Setting, cause, fix).on_line(entry.line));
            continue;
        };
        let mut rules = rules(entry.node.items(), section.problems);
        for rule in rules.iter_mut().filter(|rule| rule.lang.is_none()) {
            rule.lang = key.lang.map(str::to_owned);
        }
        fields.push((key.term, rules));
    }
    fields
}
