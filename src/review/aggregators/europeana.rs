//! Europeana takes EDM, and ranks a record's metadata by the lowest of three scores.

use super::content_tier;
use super::fetch::Fetched;
use super::verdict::{Aggregator, Judgement, Refusal, Verdict};
use crate::model::config::Config;
use crate::model::item::{Content, Item};
use crate::model::problem::{Problem, Topic};
use crate::model::term::Term;
use crate::pipeline::standards::description::Description;
use crate::pipeline::standards::edm::EDM;
use crate::pipeline::standards::edm::subject_uri;
use crate::pipeline::standards::edm::{EdmRecord, Entity, Property};
use std::collections::HashMap;
use std::collections::HashSet;

const TIERS: [&str; 4] = ["0", "A", "B", "C"];

/// The properties whose language counts.
#[rustfmt::skip]
const TEXT_PROPERTIES: [Term; 19] = [
    Term::Coverage, Term::Description, Term::Format, Term::Relation, Term::Rights, Term::Source,
    Term::Subject, Term::Title, Term::Type, Term::Alternative, Term::HasPart,
    Term::IsPartOf, Term::IsReferencedBy, Term::Medium, Term::Provenance,
    Term::References, Term::Spatial, Term::TableOfContents,
    Term::Temporal,
];

/// Each enabling element, its group, and what it is mapped from.
const ENABLING: [(Term, &str, &str); 10] = [
    (Term::Created, "time", "a date"),
    (Term::Creator, "agent", "a creator"),
    (Term::Spatial, "place", "a place (dcterms:spatial)"),
    (Term::Format, "concept", "a format"),
    (Term::Type, "concept", "a type"),
    (Term::Publisher, "agent", "a publisher"),
    (Term::Contributor, "agent", "a contributor"),
    (Term::Medium, "concept", "a material (dcterms:medium)"),
    (Term::Issued, "time", "a date of issue (dcterms:issued)"),
    (Term::Temporal, "time", "a period (dcterms:temporal)"),
];

/// A position in `TIERS`, and the cheapest way to raise it.
struct Score {
    tier: usize,
    step: String,
}

fn language(properties: &[Property]) -> Score {
    let has = |term: Term, test: fn(&Property) -> bool| {
        properties.iter().any(|one| one.term == term && test(one))
    };
    let used: Vec<_> = TEXT_PROPERTIES.iter().filter(|term| has(**term, |_| true)).collect();
    let tagged = used.iter().filter(|term| has(***term, |one| one.lang.is_some())).count();
    let step = "say which language its texts are in, as in `text_language: de`".into();
    Score { tier: (4 * tagged / used.len().max(1)).min(3), step }
}

fn enabling_elements(properties: &[Property]) -> Score {
    let is_used = |term: Term| properties.iter().any(|one| one.term == term);
    let has_linked_subject =
        properties.iter().any(|one| one.term == Term::Subject && one.entity.is_some());
    let (used, unused): (Vec<_>, Vec<_>) =
        ENABLING.into_iter().partition(|(term, ..)| is_used(*term));
    let groups: HashSet<_> = used
        .iter()
        .map(|(_, group, _)| *group)
        .chain(has_linked_subject.then_some("concept"))
        .collect();
    let count = used.len() + usize::from(has_linked_subject);
    let (tier, missing) = match (count, groups.len()) {
        (4.., 2..) => (3, 0),
        (3, 2..) => (2, 1),
        (1.., _) => (1, 3_usize.saturating_sub(count).max(1)),
        _ => (0, 1),
    };
    // Those of a group that the record lacks help the most.
    let mut wanted = unused;
    wanted.sort_by_key(|(_, group, _)| groups.contains(group));
    let wanted: Vec<_> = wanted.iter().take(missing).map(|(_, _, what)| *what).collect();
    Score { tier, step: format!("add {}", wanted.join(" and ")) }
}

const CLOSED_DATE: &str =
    "give it a date that has a beginning and an end, such as 1850 or 1850-1860";

/// An agent counts only with a life date or the like, and a place only with coordinates.
fn linked_entities(properties: &[Property]) -> Score {
    let has = |test: fn(&Entity) -> bool| {
        properties.iter().filter_map(|one| one.entity.as_ref()).any(test)
    };
    let has_time = has(|entity| matches!(entity, Entity::TimeSpan { .. }));
    let has_concept = has(|entity| matches!(entity, Entity::Concept { .. }));
    let step = if has_time {
        "give a subject its authority URI, with `uri` or as [label](URI)"
    } else {
        CLOSED_DATE
    };
    Score { tier: 1 + usize::from(has_time) + usize::from(has_concept), step: step.into() }
}

fn rank(judgement: &mut Judgement, item: &Item, properties: &[Property]) {
    const HEADINGS: [&str; 3] = ["Europeana: tier 0", "Europeana: tier A", "Europeana: tier B"];
    let scores = [language(properties), enabling_elements(properties), linked_entities(properties)];
    let tier = scores.iter().map(|score| score.tier).min().unwrap_or(0);
    judgement.tier = Some(TIERS[tier]);
    let Some(heading) = HEADINGS.get(tier) else { return };
    let mut steps: Vec<_> =
        scores.iter().filter(|score| score.tier == tier).map(|score| &*score.step).collect();
    if steps.contains(&CLOSED_DATE) {
        steps.retain(|step| *step != "add a date");
    }
    let step = format!("To go higher, {}.", steps.join("; and "));
    let cause = format!("{} is in metadata tier {}", item.identifier, TIERS[tier]);
    judgement
        .problems
        .push(Problem::note(Topic::Aggregator(heading), cause, &step).at(item.place.clone()));
    judgement.next_step = Some(step);
}

fn rank_content(
    judgement: &mut Judgement,
    record: &EdmRecord,
    description: &Description,
    fetched: &Fetched,
) {
    let tier = content_tier::of(record, description, fetched);
    judgement.content_tier = (tier.least == tier.most).then_some(tier.most);
    if tier.most > 0 {
        return;
    }
    let has =
        format!("content tier 0, since {}", content_tier::why_none(record, description, fetched));
    let fix = "Europeana's search hides such a record. An image needs the address of its picture \
               itself, with 100,000 pixels or more, and any other a link that works. Mend the \
               address, or publish the scans with `oai-static init --scans FOLDER`.";
    let heading = "Europeana: nothing to show";
    judgement.reject(description.item, heading, &has, Refusal::under(heading, fix, None));
}

/// Europeana's own id has a `_` for all but letters and digits, and it keeps one record an id.
fn refuse_colliding_ids(verdict: &mut Verdict, items: &[&Item]) {
    let mut first_with = HashMap::new();
    for (judgement, item) in verdict.records.iter_mut().zip(items).filter(|(one, _)| one.accepted) {
        let id = subject_uri(&item.identifier).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let first = *first_with.entry(id).or_insert(&item.identifier);
        if *first != item.identifier {
            let fix = "Europeana takes all marks for one. Let the ids differ in a letter or digit.";
            judgement.refuse(
                item,
                "Europeana: ids collide",
                &format!("the same id there as {first}"),
                fix,
            );
            (judgement.tier, judgement.next_step) = (None, None);
        }
    }
}

pub fn judge(config: &Config, items: &[&Item], fetched: &Fetched) -> Verdict {
    let is_generated = config.generate.contains(&&EDM);
    let has_own = |item: &&Item| match &item.content {
        Content::Original(prefix, _) => *prefix == EDM.prefix,
        _ => false,
    };
    let is_served = is_generated || (!items.is_empty() && items.iter().all(has_own));
    let format = if is_served { "edm" } else { "edm, once it is generated" };
    let mut verdict = Verdict::new(Aggregator::Europeana, format, items, |item| {
        let mut judgement = Judgement::new(item);
        let description = Description::new(item, config);
        match EdmRecord::of(&description) {
            Ok(record) => {
                rank(&mut judgement, item, &record.properties);
                rank_content(&mut judgement, &record, &description, fetched);
            }
            Err(lacks) => {
                judgement.refuse_for(item, "Europeana: a mandatory field is missing", &lacks)
            }
        }
        judgement
    });
    refuse_colliding_ids(&mut verdict, items);
    if !is_served {
        verdict.warn(
            "Europeana: no edm",
            "Europeana takes only edm, which is not generated",
            "Add `generate: [edm]` to the configuration.",
        );
    }
    verdict
}
