//! Problems, with one entry for each column or cause.

use super::lists::{Asked, entry, page_of, text};
use crate::model::problem::{Problem, Remedy};
use crate::review::aggregators::common_faults;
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

pub fn groups<'p>(problems: impl Iterator<Item = &'p Problem>) -> Vec<Value> {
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
        let column = column_of(first);
        json!({ "cause": cause, "first": first, "column": column, "count": count })
    };
    groups.into_iter().map(group).collect()
}

fn of_values(reading: &Reading) -> Vec<Problem> {
    common_faults(reading.config(), &reading.review.sources.findings.items, &reading.review.fetched)
}

pub fn all(reading: &Reading, state: &State) -> Value {
    let section = |title: &str, groups: Vec<Value>| json!({ "title": title, "groups": groups });
    let mut sections = vec![
        section("In the sources", groups(reading.problems().iter())),
        section("For every aggregator", groups(of_values(reading).iter())),
    ];
    for aim in state.aims(reading) {
        let title = format!("For {}", aim.name());
        sections.push(section(&title, groups(reading.verdict(aim).all_problems())));
    }
    sections.into()
}

/// The places of one cause, or of all causes of one kind.
pub fn places(reading: &Reading, state: &State, asked: &Asked) -> Value {
    let (review, of_values) = (&reading.review, of_values(reading));
    let of_aims =
        state.aims(reading).into_iter().flat_map(|aim| reading.verdict(aim).all_problems());
    let is_meant = |one: &&Problem| {
        one.kind.heading() == text(asked, "problem")
            && asked.get("cause").is_none_or(|cause| cause_of(one) == *cause)
    };
    let problems = reading.problems().iter().chain(&of_values).chain(of_aims).filter(is_meant);
    let all: Vec<_> =
        problems.flat_map(|one| review.occurrences(one).map(move |at| (one, at))).collect();
    page_of(&all, asked, |(problem, (place, row))| {
        let mut line = entry(review, *place, *row, &problem.cause);
        line["fix"] = problem.fix.clone().into();
        line
    })
}
