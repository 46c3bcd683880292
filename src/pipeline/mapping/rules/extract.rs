//! From one field's value to the texts in it: split, and without placeholders.

use super::found::Found;
use crate::model::config::Group;
use crate::model::config::{CellSide, Rule};
use crate::model::node::{Link, Node, Value};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::statement::Statement;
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
    /// It is empty for no splitting.
    pub separator: &'a str,
    cell: CellSide,
    /// What the values are for; none for an id, a set or a datestamp.
    pub term: Option<Term>,
    pub tables: &'a LookUpTables,
    pub group: &'a Group,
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
            group,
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

    /// Adds the texts of a value, or of each value in its lists. A value that holds keys of its own
    /// has none.
    pub fn of_node<'r>(
        self,
        name: &str,
        node: &'r Node,
        found: &mut Vec<Found<'r>>,
        problems: &mut Vec<Problem>,
    ) {
        if let Value::List(items) = &node.value {
            for item in items {
                self.of_node(name, item, found, problems);
            }
            return;
        }
        let Some((shown, lang)) = node.tagged_text() else { return };
        let text = match (&node.value, self.cell) {
            (Value::Cell(cell), CellSide::Stored) => cell.stored.as_deref().unwrap_or(shown),
            (Value::Cell(cell), CellSide::Link) => match &cell.link {
                Link::None => shown,
                Link::Address(address) => return found.push(Found::fixed(address, node.line)),
                Link::Computed => {
                    problems.push(computed_link(name, shown).on_line(node.line));
                    shown
                }
            },
            _ => shown,
        };
        self.add_parts(name, text, &Found::in_node(node, text, lang), found, problems);
    }

    pub fn of_statement<'r>(
        self,
        statement: &'r Statement,
        problems: &mut Vec<Problem>,
    ) -> Vec<Found<'r>> {
        let mut found = Vec::new();
        self.add_parts(
            statement.term.name(),
            &statement.text,
            &Found::in_statement(statement),
            &mut found,
            problems,
        );
        found
    }

    /// Each part has the language, the role and the authority of the whole.
    fn add_parts<'r>(
        self,
        name: &str,
        text: &'r str,
        whole: &Found<'r>,
        found: &mut Vec<Found<'r>>,
        problems: &mut Vec<Problem>,
    ) {
        let listed = self.group.placeholders.as_deref();
        // Empty parts count, so that two cells stay in step.
        let length =
            if self.separator.is_empty() { 1 } else { split(text, self.separator).count() };

        for (position, part) in split(text, self.separator).enumerate() {
            if listed.is_none() && USUAL_PLACEHOLDERS.contains(&part) {
                problems.push(placeholder(name, part).on_line(whole.line));
            }
            if !part.is_empty() && !is_placeholder(listed, part) {
                found.push(whole.part(part, position, length));
            }
        }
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
