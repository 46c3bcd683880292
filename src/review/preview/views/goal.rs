//! How many records each aggregator would accept, and why it refuses the others.

use super::lists::{Asked, entry, page_of, text};
use super::{advice, defaults, problems};
use crate::model::problem::{Problem, Remedy, Topic, quoted};
use crate::model::term::Term;
use crate::pipeline::assemble::defaults::lacks;
use crate::pipeline::standards::description::Description;
use crate::review::aggregators::{Aggregator, Judgement, Refusal, Verdict};
use crate::review::init::gaps::Gap;
use crate::review::preview::desk::State;
use crate::review::preview::reading::Reading;
use clap::ValueEnum;
use serde_json::{Value, json};

const SAMPLES: usize = 3;

/// The record's row, with the column in which the lack can be mended.
fn line(reading: &Reading, record: &Judgement, term: Option<Term>) -> Value {
    let review = &reading.review;
    let mut rows = review.rows_of(&record.identifier);
    let row = rows.find(|row| review.item_of(row).is_some_and(|item| item.place == row.place));
    let group = row.and_then(|row| row.group).map(|number| &reading.config().sources[number]);
    let wanted = term.map(|term| if term.is_address() { term } else { term.broadest() });
    let rules = group.into_iter().flat_map(|group| group.fields.rules());
    let own = rules.filter(|(own, _)| wanted.is_some_and(|term| own.is(term)));
    let column = own.flat_map(|(_, rule)| rule.fields()).next();
    let remark = column.map(|column| format!("column {}", quoted(&column.name)));
    entry(review, row.map(|row| &row.place), row, &remark.unwrap_or_default())
}

fn cause(reading: &Reading, refusal: &Refusal, records: &[&Judgement]) -> Value {
    let review = &reading.review;
    // A value for the records that have none does not help one whose own value is the fault.
    let is_lacking = |record: &&Judgement| {
        let item = review.rows_of(&record.identifier).find_map(|row| review.item_of(row));
        let lacks_it = |(item, term)| lacks(&Description::new(item, reading.config()), term);
        item.zip(refusal.term).is_some_and(lacks_it)
    };
    let helps = |gap: &Gap| {
        [Gap::EuropeanaRights, Gap::FileUrl].contains(gap) || records.iter().any(is_lacking)
    };
    let gap = refusal.term.and_then(Gap::for_term).filter(helps);
    let first = records.iter().take(SAMPLES).map(|record| line(reading, record, refusal.term));
    json!({
        "what": refusal.what,
        "said": advice::in_words(&Problem::warning(Topic::Setting, "", refusal.fix.to_string())),
        "label": refusal.term.and_then(Term::label),
        "count": records.len(),
        "control": gap.map(|gap| defaults::control(reading, gap)),
        "first": first.collect::<Vec<_>>(),
    })
}

fn outlook(reading: &Reading, verdict: &Verdict) -> Value {
    let causes = verdict.causes();
    let is_advice = |problem: &&Problem| problem.remedy() != Some(&Remedy::MeetRequirement);
    let entries: Vec<_> = causes.iter().map(|(one, all)| cause(reading, one, all)).collect();
    json!({
        "accepted": verdict.accepted,
        "total": verdict.records.len(),
        "tiers": verdict.content_tiers(),
        "unchecked_links": verdict.unchecked_links,
        "causes": entries,
        "advice": problems::groups(reading, verdict.all_problems().filter(is_advice)),
    })
}

pub fn all(reading: &Reading, state: &State) -> Value {
    let aims = state.aims(reading);
    let of_aggregator = |&aggregator: &Aggregator| {
        let is_aim = aims.contains(&aggregator);
        let outlook = is_aim.then(|| outlook(reading, reading.verdict(aggregator)));
        json!({ "aggregator": aggregator, "name": aggregator.name(), "outlook": outlook })
    };
    let goals: Vec<_> = Aggregator::value_variants().iter().map(of_aggregator).collect();
    json!({ "goals": goals, "is_good": reading.is_good })
}

/// All records of one cause.
pub fn refused(reading: &Reading, asked: &Asked) -> Option<Value> {
    let causes = reading.verdict(Aggregator::from_str(text(asked, "by"), true).ok()?).causes();
    let own = causes.iter().filter(|(refusal, _)| refusal.what == text(asked, "refused"));
    let all: Vec<_> =
        own.flat_map(|(one, all)| all.iter().map(|record| (record, one.term))).collect();
    Some(page_of(&all, asked, |(record, term)| line(reading, record, *term)))
}
