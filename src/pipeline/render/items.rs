//! One file an item, which answers both GetRecord and ListMetadataFormats for it.

use super::directives::{Choice, DONE, answer, include, name_is};
use super::{lookup, verbs, xml};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{ErrorCode, Verb};
use crate::model::site::{Output, paths};
use crate::pipeline::index::{Entry, Index};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use std::collections::HashMap;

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
        let mut choice = Choice::default();
        choice.when(&asks_for_formats, &format_lists[&prefixes(item)]);
        for entry in *item {
            record.clear();
            xml::push_get_record(record, entry, index.config.granularity);
            record.push_str(DONE);
            // A large TEI text lies apart, so that it does not slow down the item's other answers.
            if entry.version.prefix != OAI_DC.prefix {
                *record = include(&lookup::put_part(out, record));
            }
            choice.when(&name_is("oai_prefix", entry.version.prefix.as_str()), record);
        }
        let identifier = item[0].version.identifier.as_str();
        let path = paths::item(identifier, &index.config.repository_identifier);
        let action = include(&path);
        out.put(path, &choice.otherwise(&other_format));
        progress.advance(item.len());
        (identifier, action)
    };
    let known = items.par_iter().map_init(String::new, write_item).collect();
    lookup::write(paths::ITEM_LOOKUP, known, &answer(&ErrorCode::IdDoesNotExist.element()), out);
}
