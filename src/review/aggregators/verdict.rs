//! The aggregators, and what one of them would make of the records.

use crate::model::item::Item;
use crate::model::problem::{Problem, Remedy, Topic, counted};
use crate::model::protocol::{Format, Identifier};
use crate::model::term::Term;
use crate::pipeline::standards::description::Lack;
use crate::pipeline::standards::{edm::EDM, mods::MODS, openaire::OAI_OPENAIRE};
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aggregator {
    Dpla,
    Base,
    Openaire,
    Europeana,
}

impl Aggregator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dpla => "DPLA",
            Self::Base => "BASE",
            Self::Openaire => "OpenAIRE",
            Self::Europeana => "Europeana",
        }
    }

    /// The format that it takes, unless that is plain Dublin Core.
    pub fn format(self) -> Option<&'static Format> {
        match self {
            Self::Dpla => Some(&MODS),
            Self::Base => None,
            Self::Openaire => Some(&OAI_OPENAIRE),
            Self::Europeana => Some(&EDM),
        }
    }
}

/// What an aggregator would make of one record.
#[derive(Serialize)]
pub struct Judgement {
    pub identifier: Identifier,
    pub accepted: bool,
    /// Europeana's metadata tier: 0, A, B or C.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<&'static str>,
    /// Europeana's content tier, from 0 to 4. It is missing while it depends on what nobody has
    /// checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_tier: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_step: Option<String>,
    #[serde(skip)]
    pub problems: Vec<Problem>,
    /// Why it is not accepted.
    #[serde(skip)]
    pub refusals: Vec<Refusal>,
}

/// A cause for which records are refused. It is the same for all of them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Refusal {
    /// Such as "no title".
    pub what: String,
    pub fix: String,
    /// What would mend it.
    #[serde(skip)]
    pub term: Option<Term>,
}

/// `--json` prints it, so its fields are an interface.
#[derive(Serialize)]
pub struct Verdict {
    pub aggregator: &'static str,
    /// The format and the guidelines that the records were judged by.
    pub judged_as: &'static str,
    pub accepted: usize,
    /// The records count as accepted if these lead where they seem to.
    pub unchecked_links: usize,
    pub records: Vec<Judgement>,
    /// About the repository as a whole.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

impl Judgement {
    pub(super) fn new(item: &Item) -> Self {
        Self {
            identifier: item.identifier.clone(),
            accepted: true,
            tier: None,
            content_tier: None,
            next_step: None,
            problems: Vec::new(),
            refusals: Vec::new(),
        }
    }

    pub(super) fn warning(item: &Item, heading: &'static str, has: &str, fix: &str) -> Problem {
        let cause = format!("{} has {has}", item.identifier);
        Problem::warning(Topic::Aggregator(heading), cause, fix).at(item.place.clone())
    }

    pub(super) fn warn(&mut self, item: &Item, heading: &'static str, has: &str, fix: &str) {
        self.problems.push(Self::warning(item, heading, has, fix));
    }

    pub(super) fn reject(
        &mut self,
        item: &Item,
        heading: &'static str,
        has: &str,
        refusal: Refusal,
    ) {
        let warning = Self::warning(item, heading, has, &refusal.fix);
        self.problems.push(warning.ended_by(Remedy::MeetRequirement));
        self.add_refusal(refusal);
    }

    pub(super) fn add_refusal(&mut self, refusal: Refusal) {
        self.refusals.push(refusal);
        self.accepted = false;
    }

    pub(super) fn refuse(&mut self, item: &Item, heading: &'static str, has: &str, fix: &str) {
        self.reject(item, heading, has, Refusal::under(heading, fix, None));
    }

    pub(super) fn refuse_for(&mut self, item: &Item, heading: &'static str, lacks: &[Lack]) {
        for lack in lacks {
            let has = format!("no {}", lack.what);
            let refusal =
                Refusal { what: has.clone(), fix: lack.fix.into(), term: Some(lack.term) };
            self.reject(item, heading, &has, refusal);
        }
    }
}

impl Refusal {
    /// A heading is written as "Aggregator: what".
    pub(super) fn under(heading: &str, fix: &str, term: Option<Term>) -> Self {
        let what = heading.split_once(": ").map_or(heading, |(_, rest)| rest);
        Self { what: what.into(), fix: fix.into(), term }
    }
}

impl Verdict {
    pub(super) fn new(
        aggregator: Aggregator,
        judged_as: &'static str,
        items: &[&Item],
        judge: impl Fn(&Item) -> Judgement + Sync,
    ) -> Self {
        let records: Vec<_> = items.par_iter().map(|item| judge(item)).collect();
        let accepted = records.iter().filter(|record| record.accepted).count();
        let aggregator = aggregator.name();
        Self { aggregator, judged_as, accepted, unchecked_links: 0, records, problems: Vec::new() }
    }

    pub(super) fn warn(&mut self, heading: &'static str, cause: impl Into<String>, fix: &str) {
        self.problems.push(Problem::warning(Topic::Aggregator(heading), cause, fix));
    }

    /// For a repository that the aggregator could not harvest at all.
    pub(super) fn refuse_all(&mut self) {
        for record in &mut self.records {
            record.accepted = false;
        }
        self.accepted = 0;
    }

    pub fn all_problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().chain(self.records.iter().flat_map(|record| &record.problems))
    }

    /// Each cause with its records. The one whose mending would gain most comes first.
    pub fn causes(&self) -> Vec<(&Refusal, Vec<&Judgement>)> {
        let mut causes = BTreeMap::<_, Vec<_>>::new();
        for record in &self.records {
            for refusal in &record.refusals {
                causes.entry(refusal).or_default().push(record);
            }
        }
        let mut causes: Vec<_> = causes.into_iter().collect();
        causes.sort_by_key(|(_, records)| {
            let gained = records.iter().filter(|record| record.refusals.len() == 1).count();
            Reverse((gained, records.len()))
        });
        causes
    }

    pub fn in_words(&self) -> Vec<String> {
        let count = |tier| self.records.iter().filter(|record| record.tier == Some(tier)).count();
        let tiers: Vec<_> = ["C", "B", "A", "0"]
            .into_iter()
            .filter(|tier| count(tier) > 0)
            .map(|tier| format!("{} in {tier}", count(tier)))
            .collect();
        let tiers = (!tiers.is_empty()).then(|| format!("Metadata tiers: {}.", tiers.join(", ")));
        let Self { aggregator, judged_as, accepted, .. } = self;
        let verdict = format!(
            "{aggregator} ({judged_as}): {accepted} of {} records would be accepted.",
            self.records.len()
        );
        let unchecked = (self.unchecked_links > 0).then(|| {
            let links = counted(self.unchecked_links, "link");
            format!("Not checked: {links}. `oai-static check --links` fetches them.")
        });
        [tiers, self.content_tiers(), unchecked, Some(verdict)].into_iter().flatten().collect()
    }

    pub fn content_tiers(&self) -> Option<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for record in self.records.iter().filter(|record| record.tier.is_some()) {
            *counts.entry(record.content_tier).or_default() += 1;
        }
        let in_words = |(tier, count): (Option<u8>, usize)| match tier {
            Some(tier) => format!("{count} in {tier}"),
            None => format!("{count} not known"),
        };
        let tiers: Vec<_> = counts.into_iter().rev().map(in_words).collect();
        (!tiers.is_empty()).then(|| format!("Content tiers: {}.", tiers.join(", ")))
    }
}
