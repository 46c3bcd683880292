//! What an entry of `sources` does with one column.

use super::reading::Reading;
use crate::model::config::{Decision, Group, Rule};
use crate::model::term::{OwnKey, Term};
use crate::pipeline::mapping::RowTrace;

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

/// What a column is for, beside being published.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    None,
    Id,
    Set,
    /// It decides which rows are public.
    Rows,
    /// It names the record of which its row is a page.
    Parent,
}

/// One column under the configuration as it is.
pub struct Column<'a> {
    pub reading: &'a Reading,
    pub entry: Option<usize>,
    pub group: &'a Group,
    pub name: &'a str,
}

impl<'a> Column<'a> {
    pub fn rows(&self) -> impl Iterator<Item = &'a RowTrace> {
        self.reading.review.rows().iter().filter(|row| row.group == self.entry)
    }

    pub fn is_in<'r>(&self, rules: impl IntoIterator<Item = &'r Rule>) -> bool {
        rules.into_iter().any(|rule| rule.uses(self.name))
    }

    pub fn is_own(&self, key: OwnKey) -> bool {
        OwnKey::of(self.name) == Some(key)
            && !self.group.overrides(key)
            && !self.group.ignores(self.name)
    }

    pub fn purpose(&self) -> Purpose {
        let is_set = self.is_in(self.group.sets.rules());
        if self.is_in(&self.group.id) || self.is_own(OwnKey::Id) {
            Purpose::Id
        } else if self.group.is_filtered_by(self.name) {
            Purpose::Rows
        } else if self.is_in(&self.group.children.parent) {
            Purpose::Parent
        } else if is_set || self.is_own(OwnKey::Sets) {
            Purpose::Set
        } else {
            Purpose::None
        }
    }

    /// The names of all the entry's columns, but for hidden ones, which no name publishes.
    pub fn neighbours(&self) -> Vec<&'a str> {
        let all = self.reading.review.profiles_of(self.entry).flat_map(|profile| &profile.columns);
        let visible =
            all.filter(|one| !one.is_hidden || self.group.hidden == Some(Decision::Publish));
        let mut seen = HashSet::new();
        visible.map(|column| &*column.name).filter(|name| seen.insert(*name)).collect()
    }

    /// The first rule that publishes it.
    pub fn rule(&self) -> Option<(Term, &'a Rule)> {
        self.group.publishing_rules().find(|(_, rule)| rule.uses(self.name))
    }

    pub fn term(&self) -> Option<Term> {
        self.rule().map(|(term, _)| term).or(self.group.by_name(self.name).map(|known| known.term))
    }

    /// What its cells are split at. It is empty for nothing.
    pub fn separator(&self, term: Option<Term>) -> Option<&'a str> {
        let inherited =
            self.group.separator.as_ref().filter(|_| term.is_some_and(|own| !own.is_prose()));
        self.rule().and_then(|(_, rule)| rule.separator.as_ref()).or(inherited).map(String::as_str)
    }

    /// Each value with its number of rows. An empty one stands for an empty cell.
    pub fn values(&self) -> BTreeMap<&'a str, usize> {
        let mut counts = BTreeMap::new();
        for profile in self.reading.review.profiles_of(self.entry) {
            let column = profile.column(self.name);
            for (text, count) in column.iter().flat_map(|column| column.counts()) {
                *counts.entry(text).or_default() += count;
            }
            let blank = profile.rows() - column.map_or(0, |column| column.filled_rows());
            if blank > 0 {
                *counts.entry("").or_default() += blank;
            }
        }
        counts
    }
}
