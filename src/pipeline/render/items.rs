//! One file an item, which answers both GetRecord and ListMetadataFormats for it.

use super::directives::{Choice, DONE, answer, include, name_is};
use super::{lookup, verbs, xml};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{ErrorCode, Verb};
use crate::model::site::{Output, Recipe, SitePath, paths};
use crate::pipeline::index::{Entry, Index};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use std::collections::HashMap;

/// A record of more bytes gets a file of its own.
const LARGEST_INSIDE: usize = 4096;

fn get_record<'t>(entry: &Entry, index: &Index, text: &'t mut String) -> &'t str {
    text.clear();
    xml::push_get_record(text, entry, index.config.granularity);
    text.push_str(DONE);
    text
}

fn record_apart(entry: &Entry, index: &Index, text: &mut String, out: &dyn Output) -> SitePath {
    out.keep(entry.recipe).unwrap_or_else(|| {
        let path = paths::part(get_record(entry, index, text));
        out.put_made(path.clone(), text, Some(entry.recipe));
        path
    })
}

pub fn write<'a>(index: &Index<'a>, out: &dyn Output, progress: &dyn Progress) {
    let items = index.items();
    let prefixes = |item: &[Entry]| {
        verbs::formats_of(item, index).into_iter().map(|format| &format.prefix).collect::<Vec<_>>()
    };
    let mut format_lists = HashMap::new();
    for item in &items {
        let written = || {
            include(&lookup::put_part(
                out,
                &answer(&verbs::formats(verbs::formats_of(item, index))),
            ))
        };
        format_lists.entry(prefixes(item)).or_insert_with(written);
    }
    let asks_for_formats = name_is("oai_verb", Verb::ListMetadataFormats.name());
    let other_format = answer(&ErrorCode::CannotDisseminateFormat.element());

    let write_item = |record: &mut String, item: &&[Entry<'a>]| {
        let identifier = item[0].version.identifier.as_str();
        let path = paths::item(identifier, &index.config.repository_identifier);
        let (action, formats) = (include(&path), &format_lists[&prefixes(item)]);
        // A large TEI text lies apart, so that it does not slow down the item's other answers.
        let apart = |entry: &Entry| {
            (entry.version.prefix != OAI_DC.prefix && entry.size() > LARGEST_INSIDE)
                .then(|| include(&record_apart(entry, index, record, out)))
        };
        let includes: Vec<_> = item.iter().map(apart).collect();
        let recipes: Vec<_> = item.iter().map(|entry| entry.recipe).collect();
        let recipe = Recipe::of((&path.text, formats, recipes));
        if out.keep(recipe).is_none() {
            let mut choice =
                Choice::with_room(item.iter().map(Entry::size).min().unwrap_or(0) + 1024);
            choice.when(&asks_for_formats, formats);
            for (entry, included) in item.iter().zip(&includes) {
                let body = included.as_deref().unwrap_or_else(|| get_record(entry, index, record));
                choice.when(&name_is("oai_prefix", entry.version.prefix.as_str()), body);
            }
            out.put_made(path, &choice.otherwise(&other_format), Some(recipe));
        }
        progress.advance(item.len());
        (identifier, action)
    };
    let known = items.par_iter().with_max_len(512).map_init(String::new, write_item).collect();
    lookup::write(paths::ITEM_LOOKUP, known, &answer(&ErrorCode::IdDoesNotExist.element()), out);
}
