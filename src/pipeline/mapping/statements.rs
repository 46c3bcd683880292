//! A row's statements: those of the fields that are recognised by name, and those of the mapping.

use super::clean::{Treatment, clean};
use super::extract::Extraction;
use super::found::Found;
use super::{Keep, Scope, rules};
use crate::model::node::{Field, Node, Value, same_key};
use crate::model::problem::Problem;
use crate::model::statement::{Origin, Statement};
use crate::model::term::{Recognised, recognise, recognise_translated};
use crate::pipeline::sources::{FileType, Row};

impl Scope<'_> {
    /// With `normalise`; or where a row that is meant as a record would otherwise say nothing.
    pub fn should_translate(self, row: &Row) -> bool {
        let is_meant = self.group_number.is_some() || self.file_type == FileType::Yaml;
        let is_unknown = |field: &Field| recognise(&field.key).is_none();
        self.group.conventions.normalise
            || (is_meant && self.group.fields.is_empty() && row.fields.iter().all(is_unknown))
    }

    /// Cleans the value, and for a review notes which fields it came from.
    fn statement(
        self,
        value: Found,
        treatment: Treatment,
        fields: impl Fn() -> Vec<String>,
        problems: &mut Vec<Problem>,
    ) -> Option<Statement> {
        if self.keep != Keep::Traces {
            return clean(value, treatment, None, problems);
        }
        let row = (self.file.file.clone(), self.row);
        let origin = Origin { row, fields: fields(), text: value.text.to_string() };
        clean(value, treatment, Some(origin.into()), problems)
    }

    /// What a field's name means, if some format has a place for that.
    pub fn served_as(self, key: &str) -> Option<Recognised<'_>> {
        let translated = || self.translates.then(|| recognise_translated(key)).flatten();
        recognise(key).or_else(translated).filter(|found| self.config.serves(found.term))
    }

    /// What a field would be published as by its name, if no mapping took its place.
    pub fn recognised_as(self, key: &str) -> Option<Recognised<'_>> {
        self.served_as(key).filter(|_| !self.group.mapped_only && !self.group.ignores(key))
    }

    /// What a field is published as by its name alone.
    pub fn published_as(self, key: &str) -> Option<Recognised<'_>> {
        // `dcterms:created: Datierung` says what the field is. It is not to be a plain date as
        // well.
        let is_placed = || {
            recognise(key).is_none()
                && self.group.mapped_fields().any(|field| same_key(&field.name, key))
        };
        self.recognised_as(key).filter(|found| {
            self.group.replacing(found.term).is_none() && !(self.translates && is_placed())
        })
    }
}

pub fn of(row: &Row, scope: Scope, problems: &mut Vec<Problem>) -> Vec<Statement> {
    let mut statements = Vec::with_capacity(row.fields.len() + 4);
    for field in &row.fields {
        recognised(field, scope, &mut statements, problems);
    }
    for (term, rules) in &scope.group.fields {
        for rule in rules {
            let column = rule.fields().next().map_or("", |field| &field.name);
            let treatment = Treatment {
                term: *term,
                column,
                is_html: rule.html.unwrap_or(scope.group.html),
                normalise: rule.normalise.unwrap_or(scope.group.conventions.normalise),
            };
            let values = rules::apply(rule, row, Extraction::new(Some(*term), scope), problems);
            let fields = || rule.fields().map(|field| field.name.clone()).collect();
            statements.extend(
                values
                    .into_iter()
                    .filter_map(|value| scope.statement(value, treatment, fields, problems)),
            );
        }
    }
    // These are kept until all files are read. Shrinking in place would free nothing.
    let mut exact = Vec::with_capacity(statements.len());
    exact.append(&mut statements);
    exact
}

fn recognised(
    field: &Field,
    scope: Scope,
    statements: &mut Vec<Statement>,
    problems: &mut Vec<Problem>,
) {
    let Some(Recognised { term, lang }) = scope.published_as(&field.key) else { return };
    let how = Extraction::new(Some(term), scope);
    let treatment = Treatment {
        term,
        column: &field.key,
        is_html: scope.group.html,
        normalise: scope.group.conventions.normalise,
    };
    let mut warnings = Vec::new();
    each_value(&field.node, &mut |node| {
        how.each(&field.key, node, problems, |part| {
            let found = Found::in_node(node, part.text, part.lang.or(lang));
            statements.extend(scope.statement(
                found,
                treatment,
                || vec![field.key.trim().to_owned()],
                &mut warnings,
            ));
        });
    });
    problems.append(&mut warnings);
}

/// Calls `visit` with the value, or with each in its lists.
fn each_value<'r>(node: &'r Node, visit: &mut impl FnMut(&'r Node)) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| each_value(item, visit)),
        _ => visit(node),
    }
}
