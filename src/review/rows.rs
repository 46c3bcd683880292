//! The sources' rows beside their items and records, and the ways from one to another.

use super::aggregators::{Aggregator, Fetched, Verdict, judge};
use crate::model::item::Item;
use crate::model::node::same_key;
use crate::model::problem::RowName;
use crate::model::problem::{Place, Problem};
use crate::model::protocol::Identifier;
use crate::model::record::Record;
use crate::model::term::{Term, recognise};
use crate::pipeline::mapping::{Keep, Profile, RowTrace};
use crate::pipeline::run::{Options, Setup, Sources};
use crate::plumbing::progress::Progress;
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// It holds private values, so nothing that it gives may reach a site.
pub struct Review {
    pub sources: Sources,
    /// The links that somebody has had checked.
    pub fetched: Arc<Fetched>,
    /// Positions among the traces.
    by_identifier: HashMap<Identifier, Vec<usize>>,
}

/// Of an ordered list, those for which `key` gives `wanted`.
fn run_of<T, K: Ord + ?Sized>(all: &[T], wanted: &K, key: impl Fn(&T) -> &K) -> Range<usize> {
    all.partition_point(|one| key(one) < wanted)..all.partition_point(|one| key(one) <= wanted)
}

impl Review {
    pub fn read(options: &Options, progress: &dyn Progress) -> Result<Self, Problem> {
        let options = Options { keep: options.keep.max(Keep::Traces), ..options.clone() };
        Ok(Self::new(Setup::load(&options)?.read_sources(&options, progress)))
    }

    pub fn new(sources: Sources) -> Self {
        let mut by_identifier = HashMap::<_, Vec<_>>::new();
        for (position, trace) in sources.findings.traces.iter().enumerate() {
            if let Some(identifier) = &trace.identifier {
                by_identifier.entry(identifier.clone()).or_default().push(position);
            }
        }
        Self { sources, fetched: Arc::default(), by_identifier }
    }

    pub fn rows(&self) -> &[RowTrace] {
        &self.sources.findings.traces
    }

    /// Those of the tables and files that follow this entry of `sources`, or none.
    pub fn profiles_of(&self, entry: Option<usize>) -> impl Iterator<Item = &Profile> {
        let all = self.sources.findings.profiles.iter();
        all.filter(move |profile| profile.group == entry).map(|profile| &**profile)
    }

    pub fn rows_in(&self, file: &str) -> &[RowTrace] {
        &self.rows()[run_of(self.rows(), file, |row| &*row.place.file)]
    }

    pub fn row(&self, (file, number): &RowName) -> Option<&RowTrace> {
        self.rows_in(file).get((*number as usize).checked_sub(1)?)
    }

    pub fn rows_of(&self, identifier: &Identifier) -> impl Iterator<Item = &RowTrace> {
        self.by_identifier
            .get(identifier)
            .into_iter()
            .flatten()
            .map(|&position| &self.rows()[position])
    }

    /// The row that a problem is about. One that is about a whole file is about its only row too.
    pub fn row_at(&self, place: &Place) -> Option<&RowTrace> {
        match self.rows_in(&place.file) {
            [only] => Some(only),
            _ => self.row(&place.row_name()),
        }
    }

    /// The live item that a row contributes to.
    pub fn item_of(&self, row: &RowTrace) -> Option<&Item> {
        let (items, identifier) = (&self.sources.findings.items, row.identifier.as_ref()?);
        if row.is_admitted {
            items[run_of(items, identifier, |item| &item.identifier)].first()
        } else {
            None
        }
    }

    pub fn records_of(&self, identifier: &Identifier) -> &[Record] {
        let records = &self.sources.findings.records;
        &records[run_of(records, identifier, |record| &record.identifier)]
    }

    pub fn title_of(&self, row: &RowTrace) -> Option<Cow<'_, str>> {
        Some(self.item_of(row)?.as_configured().into_iter().find(|one| one.is(Term::Title))?.text)
    }

    /// The row's own title as it is typed, even if the row gives no record.
    pub fn typed_title<'r>(&self, row: &'r RowTrace) -> Option<&'r str> {
        let rules = self.sources.config.group(row.group).fields.rules();
        let for_title = rules.filter(|(term, _)| *term == Term::Title);
        let mapped: Vec<_> = for_title.flat_map(|(_, rule)| rule.fields()).collect();
        let is_title = |name: &str| {
            mapped.iter().any(|field| same_key(&field.name, name))
                || (mapped.is_empty() && recognise(name).is_some_and(|key| key.term == Term::Title))
        };
        row.values().find(|value| is_title(value.field)).map(|value| value.text)
    }

    /// Its published title, or else the typed one.
    pub fn any_title<'r>(&'r self, row: &'r RowTrace) -> Option<Cow<'r, str>> {
        let is_its_own = self.item_of(row).is_some_and(|item| item.place == row.place);
        let published = if is_its_own { self.title_of(row) } else { None };
        published.or(self.typed_title(row).map(Cow::from))
    }

    pub fn verdicts(&self, aggregators: &[Aggregator]) -> Vec<Verdict> {
        let Sources { config, findings, .. } = &self.sources;
        aggregators
            .iter()
            .map(|one| judge(*one, config, &findings.items, &findings.originals, &self.fetched))
            .collect()
    }

    /// Each place that the problem stands for, with the row there. One with no place comes once.
    pub fn occurrences<'a>(
        &'a self,
        problem: &'a Problem,
    ) -> impl Iterator<Item = (Option<&'a Place>, Option<&'a RowTrace>)> {
        let places = [problem.place.as_deref()].into_iter().chain(problem.also_at.iter().map(Some));
        places.map(|place| (place, place.and_then(|place| self.row_at(place))))
    }
}
