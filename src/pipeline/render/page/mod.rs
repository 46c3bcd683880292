//! What people see: the front page, a page for each record, the lists and sitemaps that lead to
//! those, and the catalogue that the front page searches.

pub mod assets;
mod catalogue;
mod dates;
mod frame;
mod glossary;
mod home;
mod html;
mod language;
mod record;
mod runs;
mod signposts;

use crate::model::protocol::Identifier;
use crate::model::protocol::format::OAI_DC;
use crate::model::site::{Output, Recipe, SitePath, paths};
use crate::pipeline::index::{Entry, Index};
use crate::plumbing::template::fill;
use catalogue::Catalogue;
use frame::Frame;
use glossary::Glossary;
use serde_json::json;

pub fn write(index: &Index, out: &dyn Output) {
    let (config, words) = (index.config, language::of_page(index.config));
    let is_listed =
        |entry: &&Entry| entry.record.is_some() && entry.version.prefix == OAI_DC.prefix;
    let listed: Vec<_> = index.entries.iter().filter(is_listed).collect();
    let glossary = Glossary::new(&listed, index, words);
    let frame = Frame::new(config, words);
    let front = || {
        let catalogue = Catalogue::new(&listed, config, &glossary);
        let (page, ()) = rayon::join(
            || front_page(index, &listed, &catalogue, &glossary, &frame),
            || signposts::write(&catalogue.members, &glossary, &frame, out),
        );
        catalogue.write(&page, out);
        out.put(SitePath::outside(paths::PAGE), &page);
    };
    rayon::join(front, || record::write_all(index, &glossary, &frame, out));
    assets::write(config, out);
}

fn front_page(
    index: &Index,
    listed: &[&Entry],
    catalogue: &Catalogue,
    glossary: &Glossary,
    frame: &Frame,
) -> String {
    let config = index.config;
    let file = |kind: paths::FileKind| [paths::DATA, kind.pattern].join("/");
    let mut context = home::context(index, listed, glossary);
    context["head"] = frame.head("").into();
    context["masthead"] = frame.masthead("", "h1").into();
    context["samples"] = json!(catalogue.samples());
    context["site"] = json!({
        "release": Recipe::of(()),
        "name": config.name,
        "baseUrl": config.base_url.as_str(),
        "isBesideEndpoint": config.page_url.is_none(),
        "identifierStart": Identifier::local(&config.repository_identifier, "").ok(),
        "files": {
            "catalogue": file(paths::CATALOGUE),
            "blocks": file(paths::BLOCKS),
            "cards": file(paths::CARDS),
            "words": file(paths::WORDS),
            "values": file(paths::VALUES),
        },
        "language": frame.words.code,
        "words": frame.words.page,
        "search": language::for_search(&glossary.languages),
        "fields": catalogue.fields,
        "hasPictures": catalogue.has_mostly_pictures(),
    });
    fill(paths::PAGE, include_str!("index.html"), &context)
}
