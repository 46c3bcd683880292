//! What only a spreadsheet knows of a row: what is hidden, and which cells show an error.

use super::privacy::{Withheld, is_mark};
use super::{Mapper, Scope};
use crate::model::config::Hidden;
use crate::model::held_back::Held;
use crate::model::node::{Value, same_key};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::term::is_own_key;
use crate::pipeline::sources::{Row, Visibility};

const CHOOSE: &str = "Say which is meant under `sources`: `hidden: publish` or `hidden: skip`.";

impl Scope<'_> {
    /// Whether the field's value decides anything, or is published.
    fn needs(self, key: &str) -> bool {
        let speaks_of_row = is_own_key(key) && !self.group.ignores(key);
        speaks_of_row || is_mark(key) || self.group.names(key) || self.published_as(key).is_some()
    }
}

impl Mapper<'_> {
    pub fn settle_hidden_row(&mut self, row: &Row) -> Result<(), Withheld> {
        let is_held = match (row.visibility, self.scope.group.hidden) {
            (Visibility::Shown, _) | (_, Some(Hidden::Publish)) => false,
            (_, Some(Hidden::Skip)) => true,
            (Visibility::Filtered, None) => {
                self.warn_hidden(
                    "the row is hidden by a filter, and is published".into(),
                    row.line,
                );
                false
            }
            (Visibility::Hidden, None) => {
                self.warn_hidden("the row is hidden, and is left out".into(), row.line);
                true
            }
        };
        if is_held {
            self.out.held_back.add(Held::HiddenRows, 1);
            self.may_be_stray = false;
            return Err(Withheld);
        }
        Ok(())
    }

    /// A hidden column can still name and filter rows, but its name alone does not publish it.
    pub fn settle_hidden_columns(&mut self, row: &mut Row) {
        let (scope, line) = (self.scope, row.line);
        let group = scope.group;
        row.fields.retain(|field| {
            let is_hidden = matches!(&field.node.value, Value::Cell(cell) if cell.hidden);
            let is_mapped =
                || group.mapped_fields().any(|mapped| same_key(&mapped.name, &field.key));
            if !is_hidden
                || group.hidden == Some(Hidden::Publish)
                || !(is_mapped() || scope.published_as(&field.key).is_some())
            {
                return true;
            }
            let is_used = group.hidden.is_none() && is_mapped();
            if group.hidden.is_none() && self.hidden_columns.insert(field.key.to_string()) {
                let outcome =
                    if is_used { "but is mapped, and so is published" } else { "and is left out" };
                self.warn_hidden(
                    format!("the column {} is hidden, {outcome}", quoted(&field.key)),
                    line,
                );
            }
            self.out.held_back.add(Held::HiddenCells, usize::from(!is_used));
            is_used
        });
    }

    fn warn_hidden(&mut self, cause: String, line: usize) {
        self.problems.push(Problem::warning(Topic::HiddenCells, cause, CHOOSE).on_line(line));
    }

    /// Refuses the faults in the columns for which `matters` holds.
    pub fn refuse_faults(
        &mut self,
        row: &Row,
        matters: impl Fn(&str) -> bool,
    ) -> Result<(), Withheld> {
        let before = self.problems.len();
        for field in &row.fields {
            if let Value::Cell(cell) = &field.node.value
                && let Some(fault) = cell.fault.as_ref().filter(|_| matters(&field.key))
            {
                self.problems.push(Problem::clone(fault).on_line(row.line));
                self.may_be_stray = false;
            }
        }
        if self.problems.len() == before { Ok(()) } else { Err(Withheld) }
    }

    pub fn refuse_published_faults(&mut self, row: &Row) -> Result<(), Withheld> {
        let scope = self.scope;
        self.refuse_faults(row, |key| scope.needs(key))
    }
}
