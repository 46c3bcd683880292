//! What the page asks about the sources, as JSON.

mod advice;
mod columns;
mod defaults;
mod goal;
mod left_out;
mod lists;
mod live;
mod problems;
mod publish;
mod values;

use super::desk::State;
use super::details::details;
use super::reading::{Reading, basis};
use crate::model::problem::Result;
use crate::model::protocol::Identifier;
use crate::model::site::paths;
use crate::review::init::holdings::holdings;
pub use advice::in_words;
use lists::{Asked, MOST_ERRORS, text};
pub use problems::problems_with_cause;
use serde_json::{Value, json};

/// Changes whenever a view may.
pub fn version(state: &State) -> String {
    format!("{} {}", state.version, state.job.course().count)
}

fn status(state: &State) -> Value {
    let shown = state.shown.as_deref();
    let stopped = state.latest.iter().filter(|latest| !latest.is_good);
    let questions =
        stopped.flat_map(|latest| &latest.questions().1).filter(|one| one.stops_build).count();
    json!({
        "version": version(state),
        "basis": shown.map(|shown| basis(&shown.settings.text)),
        "page": shown.map(|shown| format!("{}/{}", shown.config().base_url.path(), paths::PAGE)),
        "has_good_state": shown.is_some_and(|shown| shown.is_good),
        "is_unsaved": state.is_unsaved,
        "steps": state.steps,
        "stage": state.job.course().stage,
        "questions": questions,
        "count": state.errors.len(),
        "errors": state.errors.iter().take(MOST_ERRORS).map(in_words).collect::<Vec<_>>(),
    })
}

fn start(shown: &Reading, state: &State) -> Value {
    let is_empty = shown.review.rows().is_empty() && state.errors.is_empty();
    let folder = std::path::absolute(&shown.options.source).unwrap_or_default();
    json!({
        "settings": details(shown.config()),
        "questions": state.latest.as_ref().map_or(&[][..], |latest| &latest.questions().1),
        "errors": state.errors.iter().take(MOST_ERRORS).map(in_words).collect::<Vec<_>>(),
        "notes": state.notes.iter().map(in_words).collect::<Vec<_>>(),
        "records": shown.review.sources.findings.items.len(),
        "is_unsaved": state.is_unsaved,
        "empty_folder": is_empty.then(|| folder.display().to_string()),
    })
}

fn files(shown: &Reading, state: &State) -> Result<Value> {
    const KINDS: [&str; 6] = ["name", "same", "tables", "scans", "scan", "files"];
    let latest = state.latest.as_deref().unwrap_or(shown);
    let mut questions: Vec<_> = latest.questions().1.iter().collect();
    questions.retain(|one| KINDS.contains(&one.id.split(':').next().unwrap_or_default()));
    Ok(json!({ "holdings": holdings(&latest.draft()?)?, "questions": questions }))
}

fn item(shown: &Reading, state: &State, asked: &Asked) -> Option<Value> {
    let review = &shown.review;
    let row = match asked.get("record") {
        Some(name) => review
            .rows_of(&Identifier::parse(name).ok()?)
            .max_by_key(|row| (row.is_admitted, !row.is_child))?,
        None => review.row(&(text(asked, "file").into(), text(asked, "row").parse().ok()?))?,
    };
    let of_aims = state.aims(shown).into_iter().flat_map(|aim| shown.verdict(aim).all_problems());
    let is_withdrawn = row.identifier.as_ref().is_some_and(|id| shown.config().is_withdrawn(id));
    let account = review.account(row, shown.problems().iter().chain(of_aims));
    let remarks = account.remarks.iter().map(|one| (one.kind, in_words(one)));
    Some(json!({
        "remarks": Vec::from_iter(remarks),
        "account": account,
        "title": review.any_title(row),
        "why": left_out::why(row, shown),
        "is_withdrawn": is_withdrawn,
        "is_served": shown.is_good && review.item_of(row).is_some(),
    }))
}

/// It is null where there is no such thing.
pub fn answer(view: &str, asked: &Asked, state: &State) -> Result<Value> {
    let Some(shown) = state.shown.as_deref() else {
        return Ok(status(state));
    };
    Ok(match view {
        "status" => status(state),
        "start" => start(shown, state),
        "files" => files(shown, state)?,
        "values" => values::all(shown, asked).unwrap_or_default(),
        "tables" => values::tables(shown)?,
        "fields" => columns::all(shown),
        "defaults" => defaults::all(shown),
        "try" => defaults::trial(shown, asked)?,
        "goal" => goal::all(shown, state),
        "refused" => goal::refused(shown, asked).unwrap_or_default(),
        "problems" => problems::all(shown, state),
        "problem" => problems::places(shown, state, asked),
        "left-out" => left_out::all(shown, asked),
        "item" => item(shown, state, asked).unwrap_or_default(),
        "publish" => publish::changes(shown, state, asked)?,
        "before" => publish::live_record(shown, state, asked)?,
        _ => Value::Null,
    })
}
