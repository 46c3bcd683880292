//! `skip_if` and `only_if`.

use super::rules;
use crate::model::config::{Condition, Group, section};
use crate::model::node::same_key;
use crate::pipeline::read::Row;

/// `skip_if` leaves a row out if any of its conditions holds, `only_if` unless all do.
pub fn admit(group: &Group, row: &Row) -> bool {
    let holds = |condition| holds(condition, row);
    !group.skip_if.iter().any(holds) && group.only_if.iter().all(holds)
}

fn holds(condition: &Condition, row: &Row) -> bool {
    let nodes = rules::filled(row, &condition.field.name);
    let texts = || nodes.iter().map(|node| node.tagged_text().map_or("…", |(text, _)| text));
    let has = |value: &String| {
        texts().any(|text| is_equal(text, value)) || (value.is_empty() && nodes.is_empty())
    };
    match &condition.values[..] {
        [] => texts().any(|text| !text.eq_ignore_ascii_case("false")),
        values => values.iter().any(has),
    }
}

/// Spreadsheets turn 1 into TRUE and back.
fn is_equal(a: &str, b: &str) -> bool {
    same_key(a, b) || section::flag(a).is_ok_and(|flag| section::flag(b) == Ok(flag))
}
