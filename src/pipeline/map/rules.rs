//! Evaluates field names and templates on a row.

use crate::model::config::{Group, Piece, Rule};
use crate::model::limits;
use crate::model::node::{Field, Node, Value, same_key};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::term::Term;
use crate::pipeline::read::Row;
use std::borrow::Cow;

/// A list that a value was found in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ListId {
    /// A list in the source, known by its address in memory.
    Written { address: usize },
    /// A text that a separator split. Cells with equally many parts are read side by side.
    Split { parts: usize },
}

/// The position taken in one list on the way to a value.
#[derive(Clone, Copy)]
struct Step {
    list: ListId,
    position: usize,
}

#[derive(Clone, Default)]
pub struct Found<'r> {
    pub text: Cow<'r, str>,
    pub lang: Option<&'r str>,
    pub line: usize,
    steps: Vec<Step>,
}

impl<'r> Found<'r> {
    /// Two values from one list go together only at the same position: each surname with its own
    /// first name.
    fn goes_with(&self, other: &Self) -> bool {
        let agree = |a: &Step, b: &Step| a.list != b.list || a.position == b.position;
        self.steps.iter().all(|ours| other.steps.iter().all(|theirs| agree(ours, theirs)))
    }

    fn followed_by(&self, next: &Self) -> Self {
        Self {
            text: if self.text.is_empty() {
                next.text.clone()
            } else {
                [&*self.text, &next.text].concat().into()
            },
            lang: self.lang.or(next.lang),
            line: self.line.max(next.line),
            steps: [&self.steps[..], &next.steps].concat(),
        }
    }
}

type Visitor<'v, 'r> = &'v mut dyn FnMut(&'r Node<'r>, &mut Vec<Step>);

/// Calls `visit` for each value at `path`. A key may itself hold dots, as `dc.title` does.
fn descend<'r>(fields: &'r [Field], path: &str, steps: &mut Vec<Step>, visit: Visitor<'_, 'r>) {
    for field in fields {
        let key = field.key.trim();
        if same_key(key, path) {
            through_lists(&field.node, steps, visit);
        } else if let Some((head, rest)) = path.split_at_checked(key.len())
            && let Some(rest) = rest.strip_prefix('.')
            && same_key(key, head)
        {
            through_lists(&field.node, steps, &mut |node, steps| {
                descend(node.fields(), rest, steps, visit)
            });
        }
    }
}

fn through_lists<'r>(node: &'r Node, steps: &mut Vec<Step>, visit: Visitor<'_, 'r>) {
    let Value::List(items) = &node.value else { return visit(node, steps) };
    for (position, item) in items.iter().enumerate() {
        steps.push(Step { list: ListId::Written { address: items.as_ptr().addr() }, position });
        through_lists(item, steps, visit);
        steps.pop();
    }
}

/// The values at `path` that are not blank.
pub fn filled<'r>(row: &'r Row, path: &str) -> Vec<&'r Node<'r>> {
    let mut nodes = Vec::new();
    descend(&row.fields, path, &mut Vec::new(), &mut |node, _| nodes.push(node));
    nodes.retain(|node| !node.is_blank());
    nodes
}

/// Empty for no splitting. The group's separator spares prose, where a semicolon is punctuation.
pub fn separator<'a>(rule: Option<&'a Rule>, term: Option<Term>, group: &'a Group) -> &'a str {
    let shared = group.separator.as_deref().filter(|_| !term.is_some_and(Term::is_prose));
    rule.and_then(|rule| rule.separator.as_deref()).or(shared).unwrap_or("")
}

pub fn split<'t>(text: &'t str, separator: &str) -> impl Iterator<Item = &'t str> {
    let parts = (!separator.is_empty()).then(|| text.split(separator));
    let whole = separator.is_empty().then_some(text);
    parts.into_iter().flatten().chain(whole).map(str::trim).filter(|part| !part.is_empty())
}

fn values<'r>(
    row: &'r Row,
    path: &str,
    separator: &str,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    let mut found = Vec::new();
    descend(&row.fields, path, &mut Vec::new(), &mut |node, steps| {
        let Some((text, lang)) = node.tagged_text() else {
            return problems.extend(nested_field(path, node));
        };
        let parts = split(text, separator).count();
        for (position, part) in split(text, separator).enumerate() {
            let mut steps = steps.clone();
            steps.extend((parts > 1).then_some(Step { list: ListId::Split { parts }, position }));
            found.push(Found { text: part.into(), lang, line: node.line, steps });
        }
    });
    found
}

fn nested_field(path: &str, node: &Node) -> Option<Problem> {
    let example = format!("{path}.{}", node.fields().first()?.key);
    let cause = format!("{} holds keys of its own, not text, and is left out", quoted(path));
    let fix = format!("Name the key to publish, as in {}.", quoted(&example));
    Some(Problem::warning(Topic::NestedField, cause, fix).on_line(node.line))
}

/// The rule's values for this row. A template with an empty placeholder has none.
pub fn apply<'r>(
    rule: &'r Rule,
    row: &'r Row,
    separator: &str,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    let mut results = vec![Found { line: row.line, ..Found::default() }];
    for piece in &rule.pieces {
        let parts = match piece {
            Piece::Text(text) => vec![Found { text: text.into(), ..Found::default() }],
            Piece::Field(field) => values(row, &field.name, separator, problems),
        };
        let longer = results.iter().flat_map(|so_far| {
            parts.iter().filter(|part| so_far.goes_with(part)).map(|part| so_far.followed_by(part))
        });
        results = longer.take(limits::TEMPLATE_VALUES + 1).collect();
        if results.len() > limits::TEMPLATE_VALUES {
            let cause = format!(
                "one mapping gives this record more than the limit of {} values",
                limits::TEMPLATE_VALUES
            );
            problems.push(
                Problem::error(Topic::Limit, cause, "Map each list by itself.").on_line(row.line),
            );
            return Vec::new();
        }
    }
    for found in &mut results {
        found.text = replaced(std::mem::take(&mut found.text), &rule.replace);
    }
    results.retain(|found| !found.text.is_empty());
    results
}

/// Replaces a whole value; or its beginning, where the pattern ends in `*`.
fn replaced<'r>(text: Cow<'r, str>, replacements: &'r [(String, String)]) -> Cow<'r, str> {
    let replacement = replacements.iter().find_map(|(old, new)| {
        match (old.strip_suffix('*'), new.strip_suffix('*')) {
            (Some(start), Some(new)) => {
                text.strip_prefix(start).map(|rest| [new, rest].concat().into())
            }
            (Some(start), None) => text.starts_with(start).then(|| new.into()),
            (None, _) => (text == *old).then(|| new.into()),
        }
    });
    replacement.unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::read::parse_yaml;

    fn values_of(rule: &str, record: &str) -> Vec<String> {
        let mut problems = Vec::new();
        let rule = Rule::from_node(&parse_yaml(rule), &mut problems);
        let row = Row { fields: parse_yaml(record).fields().to_vec(), ..Row::default() };
        let found = apply(&rule, &row, ";", &mut problems);
        assert!(problems.is_empty(), "{problems:?}");
        found.into_iter().map(|value| value.text.into()).collect()
    }

    #[test]
    fn placeholders_in_one_list_go_together() {
        let record = "by: [{last: A, first: a}, {last: B}, {last: C, first: c}]";
        assert_eq!(values_of("'{by.last}, {by.first}'", record), ["A, a", "C, c"]);
    }

    #[test]
    fn cells_of_equal_length_are_read_side_by_side() {
        assert_eq!(values_of("'{x} {y} {z}'", "{x: A;B, y: a;b, z: 1}"), ["A a 1", "B b 1"]);
    }

    #[test]
    fn a_key_may_hold_dots_and_any_letter_case() {
        assert_eq!(values_of("dc.title", "{DC.Title: A, dc: {title: B}, dct: C}"), ["A", "B"]);
    }

    #[test]
    fn an_empty_placeholder_gives_no_value() {
        assert!(values_of("'Part of {parent}'", "{parent: ' '}").is_empty());
    }

    #[test]
    fn the_first_replacement_that_fits_counts() {
        let rule = "{field: x, replace: {a: whole, 'a*': 'A*', 'b*': B, c: ''}}";
        assert_eq!(values_of(rule, "x: a;ab;bc;c;d"), ["whole", "Ab", "B", "d"]);
    }
}
