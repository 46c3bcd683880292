//! The report of the items that are left out of a generated format.

use crate::model::item::Item;
use crate::model::problem::{Place, Problem, Topic};
use crate::model::protocol::Identifier;
use crate::model::protocol::{Format, MetadataPrefix};
use crate::pipeline::standards::description::Lack;
use std::collections::BTreeMap;

/// For each format and lack, the first item and the places of all.
#[derive(Default)]
pub struct LeftOut(BTreeMap<(MetadataPrefix, Lack), (Identifier, Vec<Place>)>);

impl LeftOut {
    pub fn add(&mut self, format: &Format, lacks: Vec<Lack>, item: &Item) {
        for lack in lacks {
            self.0
                .entry((format.prefix.clone(), lack))
                .or_insert_with(|| (item.identifier.clone(), Vec::new()))
                .1
                .push(item.place.clone());
        }
    }

    pub fn append(&mut self, later: Self) {
        for (key, (first, places)) in later.0 {
            self.0.entry(key).or_insert((first, Vec::new())).1.extend(places);
        }
    }

    pub fn problems(self) -> impl Iterator<Item = Problem> {
        self.0.into_iter().map(|((prefix, lack), (first, mut places))| {
            let count = places.len();
            let who = match count {
                1 => format!("{first} is"),
                _ => format!("{first} and {} more are", count - 1),
            };
            let cause = format!("{who} left out of {prefix}: no {}", lack.what);
            Problem::warning(Topic::FormatLeftOut, cause, lack.fix)
                .at(places.remove(0))
                .also_at(places)
        })
    }
}
