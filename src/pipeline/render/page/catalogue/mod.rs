//! The files from which the page lists and searches records. They hold only what an item says in
//! oai_dc. `docs/reference/page.md` describes them.

mod runs;
mod words;

use crate::model::dublin_core::DublinCore;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Identifier, SetSpec};
use crate::model::site::{Output, Recipe, paths};
use crate::model::term::Term;
use crate::model::values::is_link;
use crate::pipeline::index::{Entry, Index};
use rayon::prelude::*;
use runs::{Block, Tag, blocks};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;

const RECORDS_A_SHARD: usize = 256;
const LONGEST_LABEL: usize = 300;

/// What a list shows of a record: its tag, identifier, title, the title's language, and a byline.
type Card<'a> = (String, &'a str, String, &'a str, String);

/// The records that hold one word, as `block:tagtag block`. A block alone means all of it.
#[derive(Default)]
struct Holders {
    text: String,
    /// The last that was added, by its block's position and its own, each counted from 1.
    last: (usize, usize),
    in_block: usize,
}

/// The index of some neighbouring blocks.
#[derive(Default)]
struct Indexer {
    holders: Vec<Holders>,
    positions: foldhash::HashMap<String, usize>,
    /// The words of each short stretch between two marks, as positions among the holders. Most
    /// stretches recur, and a number is far quicker to look up than a text.
    known: foldhash::HashMap<u128, Box<[usize]>>,
}

/// The record that is being indexed.
#[derive(Clone, Copy)]
struct Member<'a> {
    block: &'a str,
    block_length: usize,
    position: (usize, usize),
    tag: Tag,
}

impl Holders {
    fn add(&mut self, member: Member) {
        if self.last == member.position {
            return;
        }
        if self.last.0 != member.position.0 {
            self.text.extend([" ", member.block, ":"]);
            self.in_block = 0;
        }
        for letter in member.tag {
            self.text.push(letter);
        }
        (self.last, self.in_block) = (member.position, self.in_block + 1);
        if self.in_block == member.block_length {
            self.text.truncate(self.text.len() - 2 * self.in_block - 1);
        }
    }
}

impl Indexer {
    fn position(&mut self, word: String) -> usize {
        *self.positions.entry(word).or_insert_with(|| {
            self.holders.push(Holders::default());
            self.holders.len() - 1
        })
    }

    fn add_text(&mut self, text: &str, member: Member) {
        // The key is the stretch's bytes, of which none is zero.
        let (mut start, mut key) = (0, 0);
        for (at, byte) in text.bytes().enumerate() {
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
                key = key << 8 | u128::from(byte);
            } else {
                self.add_stretch(&text[start..at], key, member);
                (start, key) = (at + 1, 0);
            }
        }
        self.add_stretch(&text[start..], key, member);
    }

    fn add_stretch(&mut self, stretch: &str, key: u128, member: Member) {
        let is_short = stretch.len() <= size_of::<u128>();
        if is_short && let Some(positions) = self.known.get(&key) {
            for &position in positions {
                self.holders[position].add(member);
            }
            return;
        }
        let positions: Box<_> =
            words::words(stretch).into_iter().map(|word| self.position(word)).collect();
        for &position in &positions {
            self.holders[position].add(member);
        }
        if is_short {
            self.known.insert(key, positions);
        }
    }

    fn add_record<'a>(&mut self, entry: &Entry<'a>, member: Member, repository: &str) -> Card<'a> {
        let identifier = entry.version.identifier.as_str();
        let local = Identifier::local_part(identifier, repository).unwrap_or(identifier);
        let typed = percent_encoding::percent_decode_str(local).decode_utf8_lossy();
        self.add_text(&typed, member);
        for set in entry.version.sets.iter().flat_map(SetSpec::lineage) {
            let position = self.position(words::for_set(set));
            self.holders[position].add(member);
        }
        let (mut title, mut creator, mut date) = (None, None, None);
        for element in entry.dublin_core().into_iter().flat_map(DublinCore::elements) {
            // Nobody searches for the words in a licence's address.
            if element.term != Term::Rights || !is_link(element.text) {
                self.add_text(element.text, member);
            }
            match element.term {
                Term::Title => title = title.or(Some(element)),
                Term::Creator => creator = creator.or(Some(element.text)),
                Term::Date => date = date.or(Some(element.text)),
                _ => {}
            }
        }
        let (title, lang) = title.map_or((&*typed, None), |title| (title.text, title.lang));
        let byline: Vec<_> = [creator, date].into_iter().flatten().map(shortened).collect();
        (
            member.tag.iter().collect(),
            identifier,
            shortened(title),
            lang.unwrap_or_default(),
            byline.join(" · "),
        )
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// With `<` escaped, no server can take a title for a directive, nor a browser for HTML.
fn as_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the keys are strings").replace('<', r"\u003c")
}

fn recipe_of(block: &Block<&Entry>, repository: &str) -> Recipe {
    Recipe::of((
        repository,
        &block.name,
        block.members.iter().map(|(_, entry)| entry.recipe).collect::<Vec<_>>(),
    ))
}

/// Writes the blocks' cards, and gives each of their words with its holders.
fn index_blocks(
    blocks: &[Block<&Entry>],
    repository: &str,
    out: &dyn Output,
) -> Vec<(String, String)> {
    let mut indexer = Indexer::default();
    for (block, block_number) in blocks.iter().zip(1..) {
        let card = |(&(tag, entry), number)| {
            let (block_length, position) = (block.members.len(), (block_number, number));
            let member = Member { block: &block.name, block_length, position, tag };
            indexer.add_record(entry, member, repository)
        };
        let cards: Vec<_> = block.members.iter().zip(1..).map(card).collect();
        out.put_made(
            paths::CARDS.path(&[&block.name]),
            &as_json(&cards),
            Some(recipe_of(block, repository)),
        );
    }
    let Indexer { mut holders, positions, .. } = indexer;
    positions.into_iter().map(|(word, at)| (word, std::mem::take(&mut holders[at].text))).collect()
}

pub fn write(index: &Index, out: &dyn Output) {
    let is_listed =
        |entry: &&Entry| entry.record.is_some() && entry.version.prefix == OAI_DC.prefix;
    let listed: Vec<_> = index.entries.iter().filter(is_listed).collect();
    let shards = listed.len().div_ceil(RECORDS_A_SHARD).next_power_of_two();
    let blocks = blocks(listed, |entry| entry.version.identifier.as_str());

    let lengths: Vec<_> = blocks.iter().map(|block| (&block.name, block.members.len())).collect();
    out.put(paths::CATALOGUE.path(&[]), &as_json(&json!({ "shards": shards, "blocks": lengths })));

    // A word's file depends on every record, so all is kept or nothing.
    let repository = &index.config.repository_identifier;
    let of_blocks: Vec<_> = blocks.par_iter().map(|block| recipe_of(block, repository)).collect();
    let of_all = Recipe::of(&of_blocks);
    let of_shard = |shard: usize| Recipe::of((of_all, shard));
    if (0..shards).map(of_shard).chain(of_blocks).all(|recipe| out.keep(recipe).is_some()) {
        return;
    }
    let runs = blocks.par_chunks(blocks.len().div_ceil(16).max(1)).with_max_len(1);
    let mut by_shard = vec![Vec::new(); shards];
    for run in runs.map(|run| index_blocks(run, repository, out)).collect::<Vec<_>>() {
        for found in run {
            by_shard[words::shard(&found.0, shards)].push(found);
        }
    }
    by_shard.into_par_iter().enumerate().for_each(|(shard, found)| {
        let mut joined = BTreeMap::<_, String>::new();
        for (word, holders) in found {
            joined.entry(word).or_default().push_str(&holders);
        }
        out.put_made(
            paths::WORDS.path(&[&shard.to_string()]),
            &as_json(&joined),
            Some(of_shard(shard)),
        );
    });
}
