//! Evaluates a group's field names, templates and conditions on a row.

use super::Term;
use crate::model::config::{Condition, Group, Piece, Rule, section};
use crate::model::problem::{Problem, Topic, quoted};
use crate::pipeline::read::node::same_key;
use crate::pipeline::read::{Entry, Node, Row, Value, limits};
use std::borrow::Cow;

/// The position taken in each list on the way to a value. Two placeholders that pass through
/// one list go together only at the same position: each surname with its own first name.
type Trail = Vec<(usize, usize)>;

#[derive(Clone, Default)]
pub struct Found<'r> {
    pub text: Cow<'r, str>,
    pub lang: Option<&'r str>,
    pub line: usize,
    trail: Trail,
}

/// Calls `visit` for each value at `path`. A key may itself hold dots, as `dc.title` does.
fn descend<'r>(
    entries: &'r [Entry],
    path: &str,
    trail: &mut Trail,
    visit: &mut dyn FnMut(&'r Node, &Trail),
) {
    for entry in entries {
        let key = entry.key.trim();
        if same_key(key, path) {
            through_lists(&entry.node, trail, &mut |node, trail| visit(node, trail));
        } else if let Some((head, rest)) = path.split_at_checked(key.len())
            && let Some(rest) = rest.strip_prefix('.')
            && same_key(key, head)
        {
            through_lists(&entry.node, trail, &mut |node, trail| {
                descend(node.entries(), rest, trail, visit)
            });
        }
    }
}

fn through_lists<'r>(
    node: &'r Node,
    trail: &mut Trail,
    visit: &mut dyn FnMut(&'r Node, &mut Trail),
) {
    let Value::List(items) = &node.value else { return visit(node, trail) };
    for (position, item) in items.iter().enumerate() {
        trail.push((items.as_ptr().addr(), position));
        through_lists(item, trail, visit);
        trail.pop();
    }
}

fn filled<'r>(row: &'r Row, path: &str) -> Vec<&'r Node<'r>> {
    let mut nodes = Vec::new();
    descend(&row.entries, path, &mut Trail::new(), &mut |node, _| {
        nodes.extend((!node.is_blank()).then_some(node))
    });
    nodes
}

pub fn mark_seen(group: &Group, row: &Row) {
    for field in group
        .named_fields()
        .filter(|field| !field.was_seen() && !filled(row, &field.name).is_empty())
    {
        field.mark_seen();
    }
}

/// `skip_if` leaves a row out if any of its conditions holds, `only_if` unless all do.
pub fn passes(group: &Group, row: &Row) -> bool {
    let holds = |condition: &Condition| {
        let nodes = filled(row, &condition.field.name);
        let texts = || nodes.iter().map(|node| node.tagged_text().map_or("…", |(text, _)| text));
        // Spreadsheets turn 1 into TRUE and back.
        let equal = |a: &str, b: &str| {
            same_key(a, b) || section::flag(a).is_ok_and(|flag| section::flag(b) == Ok(flag))
        };
        match &condition.values[..] {
            [] => texts().any(|text| !text.eq_ignore_ascii_case("false")),
            values => values.iter().any(|value| {
                texts().any(|text| equal(text, value)) || (value.is_empty() && nodes.is_empty())
            }),
        }
    };
    !group.skip_if.iter().any(holds) && group.only_if.iter().all(holds)
}

/// The group's separator spares prose, where a semicolon is punctuation.
pub fn separator<'a>(rule: &'a Rule, term: Option<Term>, group: &'a Group) -> &'a str {
    let shared = group.separator.as_deref().filter(|_| !term.is_some_and(Term::is_prose));
    rule.separator.as_deref().or(shared).unwrap_or("")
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
    descend(&row.entries, path, &mut Trail::new(), &mut |node, trail| {
        let Some((text, lang)) = node.tagged_text() else {
            if let Some(inner) = node.entries().first() {
                let cause =
                    format!("{} holds keys of its own, not text, and is left out", quoted(path));
                let fix = format!(
                    "Name the key to publish, as in {}.",
                    quoted(&format!("{path}.{}", inner.key))
                );
                problems.push(Problem::warning(Topic::NestedField, cause, fix).on_line(node.line));
            }
            return;
        };
        let count = split(text, separator).count();
        for (position, part) in split(text, separator).enumerate() {
            // Cells that split into equally many values are read side by side, as one list.
            let trail =
                trail.iter().copied().chain((count > 1).then_some((count, position))).collect();
            found.push(Found { text: part.into(), lang, line: node.line, trail });
        }
    });
    found
}

fn go_together(a: &Trail, b: &Trail) -> bool {
    a.iter()
        .all(|&(list, position)| b.iter().all(|&(other, there)| other != list || there == position))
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
        let pairs = results.iter().flat_map(|so_far| parts.iter().map(move |part| (so_far, part)));
        let joined = pairs.filter(|(so_far, part)| go_together(&so_far.trail, &part.trail)).map(
            |(so_far, part)| Found {
                text: if so_far.text.is_empty() {
                    part.text.clone()
                } else {
                    [&*so_far.text, &part.text].concat().into()
                },
                lang: so_far.lang.or(part.lang),
                line: so_far.line.max(part.line),
                trail: [&so_far.trail[..], &part.trail].concat(),
            },
        );
        results = joined.take(limits::TEMPLATE_VALUES + 1).collect();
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
