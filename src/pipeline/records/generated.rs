//! The formats of `generate`, and the report of the items that are left out of them.

use super::description::{Description, Lack};
use super::{edm, marc21, mods, oai_openaire};
use crate::model::item::Item;
use crate::model::problem::{Place, Problem, Topic};
use crate::model::protocol::Identifier;
use crate::model::protocol::format::Generated;
use crate::model::record::Payload;
use std::collections::BTreeMap;

pub fn write(format: Generated, description: &Description) -> Result<Payload, Vec<Lack>> {
    match format {
        Generated::Edm => edm::write(description),
        Generated::Marc21 => marc21::write(description),
        Generated::Mods => mods::write(description),
        Generated::OaiOpenaire => oai_openaire::write(description),
    }
}

/// For each format and lack, the first item and the places of all.
#[derive(Default)]
pub struct LeftOut(BTreeMap<(Generated, Lack), (Identifier, Vec<Place>)>);

impl LeftOut {
    pub fn add(&mut self, format: Generated, lacks: Vec<Lack>, item: &Item) {
        for lack in lacks {
            self.0
                .entry((format, lack))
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
        self.0.into_iter().map(|((format, lack), (first, mut places))| {
            let count = places.len();
            let who = match count {
                1 => format!("{first} is"),
                _ => format!("{first} and {} more are", count - 1),
            };
            let cause = format!("{who} left out of {}: no {}", format.format().prefix, lack.what);
            Problem::warning(Topic::FormatLeftOut, cause, lack.fix)
                .at(places.remove(0))
                .also_at(places)
        })
    }
}
