//! One rule of a mapping: where values come from, and what is done to them.

use super::Replacement;
use super::section::Section;
use crate::model::node::Node;
use crate::model::problem::Problem;

/// A field of a record, with dots between nested keys.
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

/// Where values come from. A field alone and a fixed text are templates of one piece.
#[derive(Default)]
pub struct Rule {
    pub pieces: Vec<Piece>,
    /// Overrides the group's; empty for no splitting.
    pub separator: Option<String>,
    pub replace: Vec<Replacement>,
    pub cell: Option<CellSide>,
    pub html: Option<bool>,
    pub lang: Option<String>,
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

pub fn rules(nodes: &[Node], problems: &mut Vec<Problem>) -> Vec<Rule> {
    nodes
        .iter()
        .filter(|node| !node.is_blank())
        .map(|node| Rule::from_node(node, problems))
        .collect()
}

impl Rule {
    pub fn fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Field(field) => Some(field),
            Piece::Text(_) => None,
        })
    }

    pub fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Self {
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
                let fix = "Write {field: column} or {text: fixed value}. A template that begins \
                           with { needs quotes.";
                section.complain("field", "a mapping needs either `field` or `text`".into(), fix);
                Vec::new()
            }
        };
        let replacements = section.entries("replace").iter();
        let rule = Rule {
            pieces,
            replace: replacements
                .map(|field| Replacement::from_field(field, section.problems))
                .collect(),
            cell: section.choice("cell", &CellSide::NAMED),
            separator: section
                .literal("separator")
                .map(|text| if text == "none" { String::new() } else { text }),
            html: section.flag("html"),
            lang: section.text("lang"),
        };
        section.finish();
        rule
    }
}
