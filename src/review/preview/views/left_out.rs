//! Every row that gives no record of its own, and why. Rows equal records plus these.

use super::lists::{Asked, entry, page_of, place_in_words, text};
use crate::model::config::RepeatedIds;
use crate::model::held_back::Held;
use crate::model::problem::{Problem, Remedy, Topic, quoted};
use crate::pipeline::mapping::{LeftOut, RowTrace, lets_through};
use crate::review::preview::reading::Reading;
use serde_json::Value;

fn by_filter(row: &RowTrace, reading: &Reading) -> Option<String> {
    let group = &reading.config().sources[row.group?];
    let mut names = group.filter_fields().map(|field| &*field.name);
    let name = names.find(|name| !lets_through(group, name, &row.texts_of(name)))?;
    Some(match row.texts_of(name).first() {
        Some(text) => format!("{} says {}.", quoted(name), quoted(text)),
        None => format!("{} is empty.", quoted(name)),
    })
}

fn gives_record(row: &RowTrace, reading: &Reading) -> bool {
    reading.review.item_of(row).is_some_and(|item| item.place == row.place)
}

/// There is no reason for a row that gives a record.
pub fn why(row: &RowTrace, reading: &Reading) -> Option<String> {
    if gives_record(row, reading) {
        return None;
    }
    if reading.config().group(row.group).is_undecided {
        return Some("Its table is not ticked as public yet, under Files.".into());
    }
    let review = &reading.review;
    let said = |is_meant: fn(&Problem) -> bool| {
        let is_here = |one: &&Problem| one.places().any(|at| at.row_name() == row.place.row_name());
        let problem = reading.problems().iter().filter(|one| is_meant(one)).find(is_here)?;
        let mut letters = problem.cause.chars();
        Some(format!("{}{}.", letters.next()?.to_uppercase(), letters.as_str()))
    };
    let repeats = row.group.map(|number| &reading.config().sources[number].repeated_ids);
    let reason = match (row.left_out, review.item_of(row)) {
        (Some(LeftOut::Held(Held::WithdrawnRecords)), _) => Some("It is withdrawn.".into()),
        (Some(LeftOut::Held(Held::HiddenRows)), _) => {
            Some("The row is hidden or struck through.".into())
        }
        (Some(LeftOut::Held(_)), _) => {
            said(|one| [Topic::HeldBack, Topic::Draft].contains(&one.kind))
                .or(Some("It belongs to a record that is held back.".into()))
        }
        (Some(LeftOut::Filtered), _) => by_filter(row, reading),
        (_, Some(item)) if row.is_child => {
            let whole = review.title_of(row).unwrap_or(item.identifier.as_str().into());
            Some(format!("It is a page of {}, and is published with that.", quoted(&whole)))
        }
        (_, Some(item)) if matches!(repeats, Some(RepeatedIds::First)) => {
            Some(format!("It has the id of {}, which is published.", place_in_words(&item.place)))
        }
        (_, Some(item)) => Some(format!(
            "It has the id of {}, and both make one record.",
            place_in_words(&item.place)
        )),
        (None, None) if row.is_child => Some("It is a page of a record that is left out.".into()),
        _ => said(Problem::is_error),
    };
    let is_deletion = row.identifier.as_ref().is_some_and(|id| !review.records_of(id).is_empty());
    let otherwise =
        if is_deletion { "It is marked as deleted." } else { "It has nothing to publish." };
    Some(reason.unwrap_or(otherwise.into()))
}

pub fn all(reading: &Reading, asked: &Asked) -> Value {
    let review = &reading.review;
    let rows = review.rows().iter().filter(|row| !gives_record(row, reading));
    let mut all: Vec<_> = rows.map(|row| (&row.place, Some(row))).collect();
    let records = review.rows().len() - all.len();
    let is_totals = |one: &&Problem| one.remedy() == Some(&Remedy::NameOrRemoveTotals);
    let totals = reading.problems().iter().filter(is_totals).flat_map(Problem::places);
    all.extend(totals.map(|place| (place, None)));
    all.sort_by_key(|(place, _)| (&place.file, &place.sheet, place.line));
    let (left_out, sought) = (all.len(), text(asked, "find").trim().to_lowercase());
    all.retain(|(_, row)| {
        let has_it =
            |row: &RowTrace| row.values().any(|one| one.text.to_lowercase().contains(&sought));
        sought.is_empty() || row.is_some_and(has_it)
    });
    let mut page = page_of(&all, asked, |(place, row)| {
        let why = row.and_then(|row| why(row, reading));
        entry(review, Some(place), *row, why.as_deref().unwrap_or("It is a line of totals."))
    });
    (page["records"], page["left_out"]) = (records.into(), left_out.into());
    page
}
