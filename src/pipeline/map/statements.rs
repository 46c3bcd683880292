//! A row's statements: those of the fields that are recognised by name, and those of the mapping.

use super::clean::{Uncleaned, clean};
use super::extract::Extraction;
use super::{Scope, rules};
use crate::model::config::Group;
use crate::model::item::Statement;
use crate::model::node::{Node, Value};
use crate::model::problem::Problem;
use crate::model::term::{Recognised, Term, recognise};
use crate::pipeline::read::Row;

pub fn of(row: &Row, scope: Scope, problems: &mut Vec<Problem>) -> Vec<Statement> {
    let mut found = Vec::with_capacity(row.fields.len() + 8);
    recognised(row, scope, &mut found, problems);
    mapped(row, scope.group, &mut found, problems);
    let mut statements = Vec::with_capacity(found.len());
    statements.extend(found.into_iter().filter_map(|value| clean(value, problems)));
    statements
}

impl Scope<'_> {
    /// What a field would be published as by its name, if no mapping took its place.
    pub(super) fn recognised_as(self, key: &str) -> Option<Recognised<'_>> {
        let found =
            recognise(key).filter(|found| found.term.is_served(self.config.qualified_dc))?;
        (!self.group.mapped_only && !self.group.ignores(key)).then_some(found)
    }

    pub(super) fn is_replaced(self, term: Term) -> bool {
        self.group.fields.iter().any(|(mapped, _)| mapped.replaces(term))
    }

    /// What a field is published as by its name alone.
    pub(super) fn published_as(self, key: &str) -> Option<Recognised<'_>> {
        self.recognised_as(key).filter(|found| !self.is_replaced(found.term))
    }
}

fn recognised<'r>(
    row: &'r Row,
    scope: Scope,
    found: &mut Vec<Uncleaned<'r>>,
    problems: &mut Vec<Problem>,
) {
    for field in &row.fields {
        let Some(Recognised { term, lang }) = scope.published_as(&field.key) else { continue };
        let how = Extraction::new(None, Some(term), scope.group);
        each_value(&field.node, &mut |node| {
            how.each(&field.key, node, problems, |part| {
                found.push(Uncleaned {
                    term,
                    text: part.text.into(),
                    lang: part.lang.or(lang),
                    is_html: scope.group.html,
                    line: node.line,
                });
            });
        });
    }
}

/// Calls `visit` with the value, or with each in its lists.
fn each_value<'r>(node: &'r Node, visit: &mut impl FnMut(&'r Node)) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| each_value(item, visit)),
        _ => visit(node),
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
            let how = Extraction::new(Some(rule), Some(*term), group);
            let values = rules::apply(rule, row, how, problems);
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
