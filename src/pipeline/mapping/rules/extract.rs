//! From one field's value to the texts in it: split, and without placeholders.

use crate::model::config::{CellSide, Rule};
use crate::model::node::{Link, Node, Value};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::term::Term;
use crate::pipeline::mapping::{LookUpTables, Scope};

/// What exports write where there is no value.
#[rustfmt::skip]
pub const USUAL_PLACEHOLDERS: [&str; 15] = [
    "NULL", "null", r"\N", "N/A", "n/a", "NaN", "undefined", "#N/A", "#NV", "#REF!", "#VALUE!",
    "#NAME?", "#DIV/0!", "#NUM!", "#NULL!",
];

#[derive(Clone, Copy)]
pub struct Extraction<'a> {
    /// Empty for no splitting.
    pub separator: &'a str,
    cell: CellSide,
    /// What the values are for; none for an id, a set or a datestamp.
    pub term: Option<Term>,
    pub tables: &'a LookUpTables,
    /// None if the configuration has not said.
    placeholders: Option<&'a [String]>,
}

/// One of the texts in a value.
pub struct Part<'r> {
    pub text: &'r str,
    pub lang: Option<&'r str>,
    /// Empty parts count, so that two cells stay in step.
    pub position: usize,
}

impl<'a> Extraction<'a> {
    pub fn new(term: Option<Term>, Scope { group, tables, .. }: Scope<'a>) -> Self {
        // The group's separator spares prose, where a semicolon is punctuation.
        let separator = group.separator.as_deref().filter(|_| !term.is_some_and(Term::is_prose));
        Self {
            separator: separator.unwrap_or(""),
            cell: if term.is_some_and(Term::wants_link) { CellSide::Link } else { CellSide::Shown },
            term,
            tables,
            placeholders: group.placeholders.as_deref(),
        }
    }

    /// With what the rule says for itself. A template is made of labels, not of links.
    pub fn under(self, rule: &'a Rule) -> Self {
        let usual = if rule.pieces.len() > 1 && self.cell == CellSide::Link {
            CellSide::Shown
        } else {
            self.cell
        };
        Self {
            separator: rule.separator.as_deref().unwrap_or(self.separator),
            cell: rule.cell.unwrap_or(usual),
            ..self
        }
    }

    pub fn for_links(self) -> Self {
        Self { cell: CellSide::Link, ..self }
    }

    pub fn unsplit(self) -> Self {
        Self { separator: "", ..self }
    }

    /// Calls `visit` for each text, and gives the number of parts; none if the value is no text.
    pub fn each<'r>(
        self,
        name: &str,
        node: &'r Node,
        problems: &mut Vec<Problem>,
        mut visit: impl FnMut(Part<'r>),
    ) -> Option<usize> {
        let (text, lang) = node.tagged_text()?;
        let text = match (&node.value, self.cell) {
            (Value::Cell(cell), CellSide::Stored) => cell.stored.as_deref().unwrap_or(text),
            (Value::Cell(cell), CellSide::Link) => match &cell.link {
                Link::None => text,
                Link::Address(address) => {
                    visit(Part { text: address, lang: None, position: 0 });
                    return Some(1);
                }
                Link::Computed => {
                    problems.push(computed_link(name, text).on_line(node.line));
                    text
                }
            },
            _ => text,
        };
        let mut count = 0;
        for (position, text) in split(text, self.separator).enumerate() {
            count += 1;
            if self.placeholders.is_none() && USUAL_PLACEHOLDERS.contains(&text) {
                problems.push(placeholder(name, text).on_line(node.line));
            }
            if !text.is_empty() && !is_placeholder(self.placeholders, text) {
                visit(Part { text, lang, position });
            }
        }
        Some(count)
    }
}

pub fn is_placeholder(listed: Option<&[String]>, text: &str) -> bool {
    listed.is_some_and(|listed| listed.iter().any(|placeholder| placeholder == text))
}

/// The trimmed parts, empty ones included.
pub fn split<'t>(text: &'t str, separator: &str) -> impl Iterator<Item = &'t str> {
    let parts = (!separator.is_empty()).then(|| text.split(separator));
    let whole = separator.is_empty().then_some(text);
    parts.into_iter().flatten().chain(whole).map(str::trim)
}

fn placeholder(name: &str, text: &str) -> Problem {
    let cause =
        format!("{} holds {}, which is published as it is", quoted(name.trim()), quoted(text));
    let fix = format!(
        "If it stands for no value, set `placeholders: ['{text}']` under `sources`; if not, \
         `placeholders: []`."
    );
    Problem::warning(Topic::PlaceholderValue, cause, fix)
}

fn computed_link(name: &str, label: &str) -> Problem {
    let cause = format!(
        "a formula computes the link in {}, so only its label {} is published",
        quoted(name),
        quoted(label)
    );
    Problem::warning(
        Topic::Link,
        cause,
        "Put the address in a column of its own, or build it with a template under `fields`.",
    )
}
