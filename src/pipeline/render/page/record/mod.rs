//! A record's own page: one file that is whole without a script. It says what the record's Dublin
//! Core does, with its pictures and the archive's own details.

mod body;
mod citation;
mod head;
mod links;
mod media;

use super::catalogue::card::id_of;
use super::frame::{END, Frame};
use super::glossary::Glossary;
use super::html::WriteHtml;
use crate::model::dublin_core::{DublinCore, Element};
use crate::model::media::Media;
use crate::model::protocol::format::OAI_DC;
use crate::model::site::{Output, Recipe, paths};
use crate::model::term::Term;
use crate::pipeline::index::{Entry, Index};
use rayon::prelude::*;
use std::borrow::Cow;

/// The way from a record's page to the top of the site.
const UP: &str = "../../";

/// All that a page is made from.
struct Page<'a> {
    entry: &'a Entry<'a>,
    /// The prefixes of the item's live records.
    formats: &'a [&'a str],
    elements: Vec<Element<'a>>,
    media: &'a Media,
    id: Cow<'a, str>,
    address: String,
    glossary: &'a Glossary<'a>,
    frame: &'a Frame<'a>,
}

impl<'a> Page<'a> {
    fn all(&self, term: Term) -> impl Iterator<Item = &'a str> {
        self.elements.iter().filter(move |one| one.term == term).map(|one| one.text)
    }

    fn first(&self, term: Term) -> Option<&'a str> {
        self.all(term).next()
    }

    fn title(&self) -> &str {
        self.first(Term::Title).unwrap_or(&self.id)
    }

    fn institution(&self) -> &str {
        let config = self.frame.config;
        self.media.institution.as_ref().or(config.institution.as_ref()).unwrap_or(&config.name)
    }

    /// For other sites, of a file that [`Media`] names.
    fn whole_address(&self, file: &str) -> String {
        if file.contains("://") { file.into() } else { self.frame.config.address_of(file) }
    }
}

/// For the page itself, of a file that [`Media`] names.
fn from_page(file: &str) -> Cow<'_, str> {
    if file.contains("://") { file.into() } else { [UP, file].concat().into() }
}

pub fn write_all(index: &Index, glossary: &Glossary, frame: &Frame, out: &dyn Output) {
    let (mut start, header, no_media) = (frame.head(UP), frame.header(UP), Media::default());
    let script = [UP, &paths::SCRIPT.path(&["record"]).text].concat();
    start.element("script", &[("type", "module"), ("src", &script)], "").raw("\n");
    let write = |html: &mut String, item: &[Entry]| {
        let live = || item.iter().filter(|entry| entry.record.is_some());
        let Some(entry) = live().find(|entry| entry.version.prefix == OAI_DC.prefix) else {
            return;
        };
        let formats: Vec<_> = live().map(|entry| entry.version.prefix.as_str()).collect();
        let media = entry.record.and_then(|record| record.media.as_deref()).unwrap_or(&no_media);
        let sets: Vec<_> =
            entry.version.sets.iter().map(|set| glossary.set_name(set.as_str())).collect();
        let recipe = Recipe::of(("page", frame.recipe, entry.recipe, media, &formats, sets));
        if out.keep(recipe).is_some() {
            return;
        }
        let path = paths::record_page(&entry.version.identifier);
        let page = Page {
            entry,
            formats: &formats,
            elements: entry.dublin_core().into_iter().flat_map(DublinCore::elements).collect(),
            media,
            id: id_of(entry, glossary.repository),
            address: frame.config.address_of(&path.text),
            glossary,
            frame,
        };
        html.clone_from(&start);
        page.write_head(html);
        html.raw(&header);
        page.write_body(html);
        out.put_made(path, html.raw(END), Some(recipe));
    };
    index.items().into_par_iter().with_max_len(512).for_each_init(String::new, write);
}
