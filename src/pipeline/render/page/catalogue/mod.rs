//! The files from which the page lists and searches records. They hold only what an item says in
//! oai_dc, and the address of its thumbnail. `docs/design.md` describes them.

pub mod card;
mod holders;
mod indexer;
mod word_index;
pub mod words;
pub mod years;

use super::glossary::Glossary;
use super::runs::{Hashed, Names, cut, natural_order};
use crate::model::config::Config;
use crate::model::protocol::SetSpec;
use crate::model::site::{Output, Recipe, SitePath, paths};
use crate::pipeline::index::Entry;
use card::{Card, card, id_of, media_of};
pub use indexer::filter_key;
use indexer::{Indexer, fields_in};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

/// A search asks each volume for each word, and a new record renews the index of its volume.
const LONGEST_VOLUME: usize = 12_000;
/// A file of cards is for up to so many records, and one of words for about so many. Ranked results
/// lie far apart, so each of them costs a visitor a whole file.
const RECORDS_A_FILE: usize = 32;
/// A catalogue this small is soon loaded whole, so it is better kept in few files.
const SMALL: usize = 2000;
const RECORDS_A_FILE_IF_SMALL: usize = 128;
const SAMPLES: usize = 6;

pub type Member<'a> = Hashed<&'a Entry<'a>>;

/// The live records in oai_dc, in the order of their identifiers.
pub struct Catalogue<'a> {
    pub members: Vec<Member<'a>>,
    pub fields: Vec<&'static str>,
    repository: &'a str,
    glossary: &'a Glossary<'a>,
}

struct Run<'a> {
    name: String,
    members: &'a [Member<'a>],
}

/// Neighbours in the catalogue, with an index of their own.
struct Volume<'a> {
    run: Run<'a>,
    blocks: Vec<Run<'a>>,
    shards: usize,
}

/// With `<` escaped, no server can take a title for a directive, nor a browser for HTML.
pub fn as_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the keys are strings");
    if json.contains('<') { json.replace('<', r"\u003c") } else { json }
}

fn thumbnail_of<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    media_of(entry)?.thumbnail.as_deref()
}

impl<'a> Run<'a> {
    fn entries(&self) -> impl Iterator<Item = &'a Entry<'a>> {
        self.members.iter().map(|(_, entry)| *entry)
    }
}

impl Volume<'_> {
    /// In the order in which [`Catalogue::texts`] gives their contents.
    fn paths(&self, fields: &[&str]) -> Vec<SitePath> {
        let name = &self.run.name;
        let mut all = vec![paths::BLOCKS.path(&[name])];
        all.extend(self.blocks.iter().map(|block| paths::CARDS.path(&[&block.name])));
        all.extend((0..self.shards).map(|shard| paths::WORDS.path(&[&format!("{name}-{shard}")])));
        all.extend(fields.iter().map(|field| paths::VALUES.path(&[&format!("{name}-{field}")])));
        all
    }
}

impl<'a> Catalogue<'a> {
    pub fn new(listed: &[&'a Entry], config: &'a Config, glossary: &'a Glossary) -> Self {
        let repository = &config.repository_identifier;
        let identifier = |entry: &Entry<'a>| entry.version.identifier.as_str();
        let mut members: Vec<_> =
            listed.iter().map(|&entry| (xxh3_64(identifier(entry).as_bytes()), entry)).collect();
        members.sort_by(|(_, a), (_, b)| natural_order(identifier(a), identifier(b)));
        Self { members, fields: fields_in(listed), repository, glossary }
    }

    pub fn has_mostly_pictures(&self) -> bool {
        2 * self.members.iter().filter_map(|(_, entry)| thumbnail_of(entry)).count()
            > self.members.len()
    }

    /// A few records for the front page, which stay the same from one build to the next.
    pub fn samples(&self) -> Vec<Card<'a>> {
        let ranked = |&(hash, entry): &Member<'a>| {
            // The site's own scans come first, since they are sure to load.
            let picture = thumbnail_of(entry).map(|address| address.contains("://"));
            ((picture.is_none(), picture, hash), entry)
        };
        let mut all: Vec<_> = self.members.iter().map(ranked).collect();
        all.sort_unstable_by_key(|(rank, _)| *rank);
        let chosen = all.into_iter().take(SAMPLES);
        chosen.map(|(_, entry)| card(entry, self.repository, self.glossary)).collect()
    }

    /// `page` is the text of the page, whose change an open tab must notice too.
    pub fn write(&self, page: &str, out: &dyn Output) {
        let mut names = Names::default();
        let mut named = |members| Run { name: names.give(members), members };
        let is_small = self.members.len() <= SMALL;
        let a_file = if is_small { RECORDS_A_FILE_IF_SMALL } else { RECORDS_A_FILE };
        let mut volumes = Vec::new();
        for members in cut(&self.members, LONGEST_VOLUME) {
            volumes.push(Volume {
                run: named(members),
                blocks: cut(members, a_file).into_iter().map(&mut named).collect(),
                shards: members.len().div_ceil(a_file).next_power_of_two(),
            });
        }
        let each = volumes.par_iter().with_max_len(1);
        let recipes: Vec<_> = each.map(|volume| self.write_volume(volume, out)).collect();
        let volumes = volumes.iter().map(|one| (&one.run.name, one.run.members.len(), one.shards));
        let contents =
            json!({ "build": Recipe::of((recipes, page)), "volumes": volumes.collect::<Vec<_>>() });
        out.put(paths::CATALOGUE.path(&[]), &as_json(&contents));
    }

    /// A word's file depends on every record of the volume, so all is kept or nothing.
    fn write_volume(&self, volume: &Volume, out: &dyn Output) -> Recipe {
        let records: Vec<_> =
            volume.run.entries().map(|entry| (entry.recipe, media_of(entry))).collect();
        let paths = volume.paths(&self.fields);
        let names: Vec<_> = paths.iter().map(|path| &path.text).collect();
        let sets =
            volume.run.entries().flat_map(|entry| &entry.version.sets).flat_map(SetSpec::lineage);
        let sets: Vec<_> = sets.map(|set| self.glossary.set_name(set)).collect();
        let Glossary { words, languages, .. } = self.glossary;
        let languages: Vec<_> = [words].into_iter().chain(languages).map(|own| own.code).collect();
        let of_all = Recipe::of((self.repository, languages, sets, records, names));
        let of_file = |path: &SitePath| Recipe::of((of_all, &path.text));
        if !paths.iter().all(|path| out.keep(of_file(path)).is_some()) {
            for (path, text) in paths.into_iter().zip(self.texts(volume)) {
                let recipe = of_file(&path);
                out.put_made(path, &text, Some(recipe));
            }
        }
        of_all
    }

    fn texts(&self, volume: &Volume<'a>) -> Vec<String> {
        let Self { repository, glossary, .. } = *self;
        let listed = |block: &Run| format!("{}:{}", block.name, block.members.len());
        let blocks: Vec<_> = volume.blocks.iter().map(listed).collect();
        let mut texts = vec![as_json(&[blocks.join(" ")])];
        for block in &volume.blocks {
            let cards = block.entries().map(|entry| card(entry, repository, glossary));
            texts.push(as_json(&cards.collect::<Vec<_>>()));
        }
        let mut indexer = Indexer::new(glossary);
        for entry in volume.run.entries() {
            indexer.add(entry, &id_of(entry, repository));
        }
        texts.extend(indexer.files(volume.shards, &self.fields));
        texts
    }
}
