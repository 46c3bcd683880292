//! One column's distinct values with their counts, and what is published of each.

use super::lists::{Asked, page_of, text};
use crate::model::node::same_key;
use crate::model::problem::Result;
use crate::model::term::Term;
use crate::model::values::Rights;
use crate::pipeline::mapping::{RowTrace, split};
use crate::review::init::gaps::Gap;
use crate::review::init::holdings::all_tables;
use crate::review::init::questions::lacks::choices;
use crate::review::preview::column::Column;
use crate::review::preview::reading::Reading;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Each with its count, and a row that has it: a public one, if there is any.
fn distinct<'a>(column: &Column<'a>) -> Vec<(&'a str, (usize, &'a RowTrace))> {
    let (review, mark) = (&column.reading.review, column.separator(column.term()));
    let mut found = BTreeMap::<_, (usize, &RowTrace)>::new();
    for row in column.rows() {
        let parts = row.texts_of(column.name).into_iter();
        for part in parts.flat_map(|text| split(text, mark.unwrap_or_default())) {
            let (count, sample) = found.entry(part).or_insert((0, row));
            *count += 1;
            if review.item_of(sample).is_none() || sample.is_child {
                *sample = row;
            }
        }
    }
    let mut all: Vec<_> = found.into_iter().filter(|(text, _)| !text.is_empty()).collect();
    all.sort_by_key(|(_, (count, _))| Reverse(*count));
    all
}

fn line(column: &Column, typed: &str, count: usize, row: &RowTrace) -> Value {
    let (review, rule) = (&column.reading.review, column.rule().map(|(_, rule)| rule));
    let form = rule.map_or(typed.into(), |rule| rule.rewritten(typed.into()));
    let mut served = review.served(review.item_of(row));
    served.retain(|one| {
        let origin = one.origin.filter(|origin| origin.row == row.place.row_name());
        origin.is_some_and(|origin| origin.fields.iter().any(|name| same_key(name, column.name)))
    });
    // A cell may hold other values too.
    if served.iter().any(|one| one.typed == Some(&form)) || form.is_empty() {
        served.retain(|one| one.typed == Some(&form));
    }
    let wordings = &column.reading.config().rights_wordings;
    let chosen = wordings.iter().find(|one| one.is(typed)).and_then(|one| one.rights.as_ref());
    let is_wording = column.term() == Some(Term::Rights) && Rights::parse(typed).is_none();
    json!({
        "typed": typed,
        "count": count,
        "form": (form != typed).then_some(&form),
        "published": Vec::from_iter(served.iter().map(|one| &one.text)),
        "statement": is_wording.then(|| chosen.map_or("", |rights| &rights.label)),
    })
}

pub fn all(reading: &Reading, asked: &Asked) -> Option<Value> {
    let entry = text(asked, "entry").parse().ok();
    if entry >= Some(reading.config().sources.len()) {
        return None;
    }
    let group = reading.config().group(entry);
    let column = Column { reading, entry, group, name: text(asked, "values") };
    let (mut all, sought) = (distinct(&column), text(asked, "find").trim().to_lowercase());
    all.retain(|(text, _)| text.to_lowercase().contains(&sought));
    let mut page = page_of(&all, asked, |(typed, (count, row))| line(&column, typed, *count, row));
    let look_up = column.rule().and_then(|(_, rule)| rule.look_up.as_ref());
    page["label"] = json!(column.term().map(|term| term.label().unwrap_or(term.name())));
    page["choices"] = json!(column.term().and_then(Gap::for_term).map_or(&[][..], choices));
    page["look_up"] = json!(look_up.map(|own| [&own.file, &own.key, &own.value]));
    Some(page)
}

pub fn tables(reading: &Reading) -> Result<Value> {
    Ok(json!(all_tables(&reading.draft()?)?))
}
