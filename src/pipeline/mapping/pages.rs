//! `children`: which rows are pages of another row's item.

use super::rules;
use crate::model::config::{Children, Condition};
use crate::model::row::Row;

/// A `*` at either end of a listed value stands for any text.
fn matches(text: &str, listed: &str) -> bool {
    let (text, listed) = (text.to_lowercase(), listed.to_lowercase());
    match (listed.strip_prefix('*'), listed.strip_suffix('*')) {
        (Some(_), Some(_)) => text.contains(listed.trim_matches('*')),
        (Some(end), None) => text.ends_with(end),
        (None, Some(start)) => text.starts_with(start),
        (None, None) => text == listed,
    }
}

fn holds_any(conditions: &[Condition], row: &Row) -> bool {
    conditions.iter().any(|Condition { field, values }| {
        let is_listed = |text: &&str| values.iter().any(|listed| matches(text, listed));
        rules::texts(row, &field.name).iter().any(|text| values.is_empty() || is_listed(text))
    })
}

/// Whether `if` and `unless` let the row be a child.
pub fn may_be_page(children: &Children, row: &Row) -> bool {
    (children.only.is_empty() || holds_any(&children.only, row))
        && !holds_any(&children.unless, row)
}

/// Whether the row is one whose pages stand before it.
pub fn ends_pages(children: &Children, row: &Row) -> bool {
    holds_any(&children.before, row)
}

/// Only a later row can tell whether this one is its page.
pub fn must_wait(children: &Children, row: &Row) -> bool {
    !children.before.is_empty() && may_be_page(children, row) && !ends_pages(children, row)
}
