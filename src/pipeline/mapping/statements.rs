//! A row's statements: those of its standard, those of the columns that are known by name, and
//! those of the rules.

use super::clean::{Treatment, clean};
use super::columns::Columns;
use super::identity::Name;
use super::rules::{Extraction, Found};
use super::{Keep, Scope, rules};
use crate::model::node::{Field, same_key};
use crate::model::problem::{Place, Problem};
use crate::model::row::Row;
use crate::model::statement::{Origin, Statement};

/// The field by which a mapping names the record's address on the page for people.
pub const RECORD_PAGE: &str = "record_page";

pub fn of(
    row: &mut Row,
    name: Option<&Name>,
    columns: &Columns,
    place: &Place,
    scope: Scope,
    problems: &mut Vec<Problem>,
) -> Vec<Statement> {
    let own_fields = row.fields.len();
    let lent = name.map(|name| fields_from(name, row, scope)).unwrap_or_default();
    row.fields.extend(lent);
    let mut statements = Vec::with_capacity(2 * own_fields + row.statements.len());
    let mut add = |value: Found,
                   treatment: Treatment,
                   fields: &dyn Fn() -> Vec<String>,
                   problems: &mut Vec<Problem>| {
        let origin = (scope.keep == Keep::Traces).then(|| Origin {
            row: place.row_name(),
            fields: fields(),
            text: value.text.to_string(),
        });
        statements.extend(clean(value, treatment, origin, problems));
    };
    for statement in &row.statements {
        let Some(term) = columns.of_term(statement.term).term else { continue };
        for value in Extraction::new(Some(term), scope).of_statement(statement, problems) {
            add(
                value,
                Treatment::new(term, term.name(), scope),
                &|| vec![term.name().into()],
                problems,
            );
        }
    }
    let mut values = Vec::new();
    for Field { key, node, .. } in &row.fields[..own_fields] {
        let column = columns.of(key);
        let Some(term) = column.term else { continue };
        Extraction::new(Some(term), scope).of_node(key, node, &mut values, problems);
        for mut value in values.drain(..) {
            value.lang = value.lang.or(column.lang.as_deref());
            add(value, Treatment::new(term, key, scope), &|| vec![key.trim().into()], problems);
        }
    }
    for (term, rules) in &scope.group.fields {
        for rule in rules {
            let treatment = Treatment::under(rule, *term, scope);
            let fields = || rule.fields().map(|field| field.name.clone()).collect();
            for value in rules::apply(rule, row, Extraction::new(Some(*term), scope), problems) {
                add(value, treatment, &fields, problems);
            }
        }
    }
    row.fields.truncate(own_fields);
    // They are kept until all files are read, and a copy has no room to spare.
    let mut exact = Vec::with_capacity(statements.len());
    exact.append(&mut statements);
    exact
}

/// Rules may name the `id` and the `record_page` that the row gets, though it has no such fields.
fn fields_from(name: &Name, row: &Row, scope: Scope) -> Vec<Field<'static>> {
    let is_lacking = |key| {
        scope.group.mapped_fields().any(|field| same_key(&field.name, key))
            && rules::texts(row, key).is_empty()
    };
    let mut fields = Vec::new();
    if is_lacking("id")
        && let Some(id) = name.identifier.local_id(&scope.config.repository_identifier)
    {
        fields.push(Field::text("id", id, row.line));
    }
    if is_lacking(RECORD_PAGE) {
        fields.push(Field::text(RECORD_PAGE, scope.config.record_page(&name.identifier), row.line));
    }
    fields
}
