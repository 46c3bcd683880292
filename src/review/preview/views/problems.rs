//! Problems, with one entry for each column or cause.

use super::advice::{cause_in_words, in_words};
use super::lists::{Asked, entry, page_of, text};
use crate::model::problem::{Problem, Remedy, quoted};
use crate::pipeline::mapping::RowTrace;
use crate::review::aggregators::{Aggregator, common_faults};
use crate::review::preview::desk::State;
use crate::review::preview::reading::{Reading, basis};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;

fn column_of(problem: &Problem) -> Option<&str> {
    problem.remedy()?.field()
}

/// Problems have one cause if one thing mends them. The page names it by this code.
fn cause_of(problem: &Problem) -> String {
    let mending = match problem.remedy() {
        None | Some(Remedy::MeetRequirement) => problem.fix.clone(),
        // Each repeated id has another rival, but one answer settles them all.
        Some(Remedy::AskAboutRival(_)) => String::new(),
        Some(remedy) => format!("{remedy:?}"),
    };
    basis(&[problem.kind.heading(), &mending].join("\n"))
}

/// The column whose cell holds what the problem quotes.
fn cell_of<'r>(problem: &Problem, row: &'r RowTrace) -> Option<&'r str> {
    let is_quoted = |text: &str| problem.cause.contains(&quoted(text.trim()));
    let whole = row.values().find(|value| is_quoted(value.text));
    let part = || row.values().find(|value| value.text.split([';', '|', ',', '\n']).any(is_quoted));
    Some(whole.or_else(part)?.field)
}

pub fn groups<'p>(reading: &Reading, problems: impl Iterator<Item = &'p Problem>) -> Vec<Value> {
    let (mut by_text, mut groups) = (BTreeMap::new(), BTreeMap::<_, (&Problem, usize)>::new());
    for problem in problems {
        let text = (problem.kind.heading(), column_of(problem), &problem.fix);
        let cause = by_text.entry(text).or_insert_with(|| cause_of(problem)).clone();
        groups.entry(cause).or_insert((problem, 0)).1 += 1 + problem.also_at.len();
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, (first, count))| {
        (Reverse(first.severity), first.kind.heading(), Reverse(*count), &first.cause)
    });
    let group = |(cause, (first, count)): (String, (&Problem, usize))| {
        let row = first.place.as_ref().and_then(|place| reading.review.row_at(place));
        json!({
            "cause": cause,
            "severity": first.severity,
            "kind": first.kind,
            "said": in_words(first),
            "mending": basis(&first.fix),
            "column": column_of(first),
            "cell": row.and_then(|row| Some((row.group, cell_of(first, row)?))),
            "count": count,
        })
    };
    groups.into_iter().map(group).collect()
}

fn of_values(reading: &Reading) -> Vec<Problem> {
    common_faults(reading.config(), &reading.review.sources.findings.items, &reading.review.fetched)
}

/// Two aggregators have their own headings for one lack, and the sources may have reported it too.
fn is_same_cause(one: &Value, other: &Value) -> bool {
    let is_alike = |part: &str| one["said"][part] == other["said"][part];
    let is_same_place = one["count"] == other["count"] && is_alike("place");
    let is_same_cell = !one["cell"].is_null() && one["cell"] == other["cell"];
    one["cause"] == other["cause"]
        || (is_same_place && (one["mending"] == other["mending"] || is_same_cell))
}

pub fn all(reading: &Reading, state: &State) -> Value {
    let latest = state.latest.as_deref().unwrap_or(reading);
    let mut sections = vec![("What stops a publish".into(), groups(latest, state.errors.iter()))];
    for aim in state.aims(reading) {
        let own = groups(reading, reading.verdict(aim).all_problems());
        sections.push((format!("For {}", aim.name()), own));
    }
    sections.push(("In your files".into(), groups(reading, reading.problems().iter())));
    sections.push(("For every aggregator".into(), groups(reading, of_values(reading).iter())));
    let mut earlier = Vec::new();
    for (_, groups) in &mut sections {
        groups.retain(|group| !earlier.iter().any(|other| is_same_cause(group, other)));
        earlier.extend(groups.iter().cloned());
    }
    sections.retain(|(_, groups)| !groups.is_empty());
    sections.iter().map(|(title, groups)| json!({ "title": title, "groups": groups })).collect()
}

fn those(
    reading: &Reading,
    aims: &[Aggregator],
    is_meant: impl Fn(&Problem) -> bool,
) -> Vec<Problem> {
    let (of_values, of_aims) = (of_values(reading), aims.iter().map(|aim| reading.verdict(*aim)));
    let all = reading.problems().iter().chain(&of_values);
    all.chain(of_aims.flat_map(|one| one.all_problems()))
        .filter(|one| is_meant(one))
        .cloned()
        .collect()
}

/// Of those that the sources and their values have.
pub fn problems_with_cause(reading: &Reading, cause: &str) -> Vec<Problem> {
    those(reading, &[], |one| cause_of(one) == cause)
}

/// The places of one cause, or of all causes of one kind.
pub fn places(shown: &Reading, state: &State, asked: &Asked) -> Value {
    let is_meant = |one: &Problem| {
        one.kind.heading() == text(asked, "problem")
            && asked.get("cause").is_none_or(|cause| cause_of(one) == *cause)
    };
    let latest = state.latest.as_deref().filter(|_| state.errors.iter().any(is_meant));
    let (review, problems) = match latest {
        Some(latest) => (&latest.review, those(latest, &[], is_meant)),
        None => (&shown.review, those(shown, &state.aims(shown), is_meant)),
    };
    let all: Vec<_> =
        problems.iter().flat_map(|one| review.occurrences(one).map(move |at| (one, at))).collect();
    page_of(&all, asked, |(problem, (place, row))| {
        let cell = row.and_then(|row| cell_of(problem, row));
        let column = cell.map(|name| format!("column {}: ", quoted(name))).unwrap_or_default();
        let mut line = entry(review, *place, *row, &(column + &cause_in_words(&problem.cause)));
        line["fix"] = in_words(problem)["fix"].take();
        line
    })
}
