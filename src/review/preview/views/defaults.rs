//! What holds for all records that do not say it themselves.

use super::lists::{Asked, text};
use crate::model::problem::Result;
use crate::model::term::Term;
use crate::pipeline::assemble::defaults::lacks;
use crate::pipeline::mapping::RowTrace;
use crate::pipeline::standards::description::{Description, Links};
use crate::review::init::gaps::Gap;
use crate::review::init::questions::lacks::choices;
use crate::review::preview::details::details;
use crate::review::preview::reading::Reading;
use crate::review::rows::Review;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::HashSet;

const SAMPLES: usize = 3;
const GAPS: [Gap; 8] = [
    Gap::Rights,
    Gap::Type,
    Gap::Language,
    Gap::TextLanguage,
    Gap::ItemUrl,
    Gap::FileUrl,
    Gap::Access,
    Gap::EuropeanaRights,
];

/// The first links of this kind. With `old`, those that it lacks come before all others.
fn first_links(review: &Review, term: Term, old: Option<&Review>) -> Vec<String> {
    let links = |review: &Review| -> Vec<String> {
        let link = |item| {
            let Links { page, files, .. } = Description::new(item, &review.sources.config).links;
            if term == Term::IsShownAt { page } else { files.first().copied() }.map(Into::into)
        };
        review.sources.findings.items.par_iter().filter_map(link).collect()
    };
    let known: HashSet<_> = old.map(links).into_iter().flatten().collect();
    let mut all = links(review);
    all.sort_by_key(|link| known.contains(link));
    all.truncate(SAMPLES);
    all
}

/// The columns that are published as this term, each with its entry.
fn columns_for(reading: &Reading, term: Term) -> Vec<(Option<usize>, &str)> {
    let mut columns = Vec::new();
    for item in &reading.review.sources.findings.items {
        let origins = item.statements.iter().filter(|one| one.is(term));
        for origin in origins.filter_map(|one| one.details().origin.as_ref()) {
            for name in &origin.fields {
                let has_it = |row: &RowTrace| row.fills(name);
                let column = (item.group, &**name);
                if !columns.contains(&column) && reading.review.row(&origin.row).is_some_and(has_it)
                {
                    columns.push(column);
                }
            }
        }
    }
    columns
}

/// What the page needs to ask for one answer.
pub fn control(reading: &Reading, gap: Gap) -> Value {
    let (review, is_link) = (&reading.review, gap.term().is_some_and(Term::is_address));
    let mut names = Vec::new();
    for value in review.rows().iter().take(200).flat_map(|row| row.values()) {
        if is_link && !names.contains(&value.field) && !value.field.contains(['{', '}']) {
            names.push(value.field);
        }
    }
    let address = gap.term().filter(|term| term.is_address());
    json!({
        "gap": gap,
        "answer": gap.answer(reading.config()),
        "choices": choices(gap),
        "columns": names,
        "links": address.map(|term| first_links(review, term, None)),
    })
}

pub fn all(reading: &Reading) -> Value {
    let (config, items) = (reading.config(), &reading.review.sources.findings.items);
    let descriptions: Vec<_> = items.par_iter().map(|one| Description::new(one, config)).collect();
    let of_gap = |gap: Gap| {
        let term = if gap != Gap::EuropeanaRights { gap.term() } else { None };
        let lacking = term.map(|term| descriptions.iter().filter(|one| lacks(one, term)).count());
        let own = term.filter(|term| !term.is_address()).map(|term| columns_for(reading, term));
        json!({ "control": control(reading, gap), "lacking": lacking, "own": own })
    };
    json!({ "gaps": GAPS.map(of_gap), "records": items.len(), "settings": details(config) })
}

/// The first links that a template would give. Nothing is changed.
pub fn trial(reading: &Reading, asked: &Asked) -> Result<Value> {
    let gap = if text(asked, "gap") == "item-url" { Gap::ItemUrl } else { Gap::FileUrl };
    let mut draft = reading.draft()?;
    let change = gap.filled(text(asked, "text").trim(), &draft)?;
    draft.change(&*change)?;
    let links = gap.term().map(|term| first_links(draft.trial(), term, Some(&reading.review)));
    Ok(json!({ "links": links }))
}
