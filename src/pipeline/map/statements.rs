//! A row's statements: those of the fields that are recognised by name, and those of the mapping.

use super::clean::{Uncleaned, clean};
use super::{Scope, rules};
use crate::model::config::Group;
use crate::model::item::Statement;
use crate::model::node::{Node, Value};
use crate::model::problem::Problem;
use crate::model::term::recognise;
use crate::pipeline::read::Row;

pub fn of(row: &Row, scope: Scope, problems: &mut Vec<Problem>) -> Vec<Statement> {
    let mut found = Vec::with_capacity(row.fields.len() + 8);
    if !scope.group.mapped_only {
        recognised(row, scope, &mut found);
    }
    mapped(row, scope.group, &mut found, problems);
    let mut statements = Vec::with_capacity(found.len());
    statements.extend(found.into_iter().filter_map(|value| clean(value, problems)));
    statements
}

fn recognised<'r>(
    row: &'r Row,
    Scope { config, group, .. }: Scope,
    found: &mut Vec<Uncleaned<'r>>,
) {
    for field in row.fields.iter().filter(|field| !group.ignores(&field.key)) {
        let Some(key) = recognise(&field.key) else { continue };
        let is_replaced = group.fields.iter().any(|(term, _)| term.replaces(key.term));
        if is_replaced || !key.term.is_served(config.qualified_dc) {
            continue;
        }
        let separator = rules::separator(None, Some(key.term), group);
        each_text(&field.node, &mut |text, lang, line| {
            found.extend(rules::split(text, separator).map(|part| Uncleaned {
                term: key.term,
                text: part.into(),
                lang: lang.or(key.lang),
                is_html: group.html,
                line,
            }));
        });
    }
}

/// Calls `visit` with each text in a value or its lists, its language and its line.
fn each_text<'r>(node: &'r Node, visit: &mut impl FnMut(&'r str, Option<&'r str>, usize)) {
    if let Value::List(items) = &node.value {
        items.iter().for_each(|item| each_text(item, visit));
    } else if let Some((text, lang)) = node.tagged_text() {
        visit(text, lang, node.line);
    }
}

fn mapped<'r>(
    row: &'r Row,
    group: &'r Group,
    found: &mut Vec<Uncleaned<'r>>,
    problems: &mut Vec<Problem>,
) {
    for (term, rules) in &group.fields {
        for rule in rules {
            let separator = rules::separator(Some(rule), Some(*term), group);
            let values = rules::apply(rule, row, separator, problems);
            found.extend(values.into_iter().map(|value| Uncleaned {
                term: *term,
                text: value.text,
                lang: rule.lang.as_deref().or(value.lang),
                is_html: rule.html.unwrap_or(group.html),
                line: value.line,
            }));
        }
    }
}
