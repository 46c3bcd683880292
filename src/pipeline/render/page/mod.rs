//! The page for people: `index.html`, and the catalogue that it lists and searches from.

mod catalogue;
mod glossary;
mod home;
mod language;

use crate::model::protocol::Identifier;
use crate::model::protocol::format::OAI_DC;
use crate::model::site::{Output, SitePath, paths};
use crate::model::vocabulary;
use crate::pipeline::index::{Entry, Index};
use crate::plumbing::pattern::pattern;
use crate::plumbing::template::fill;
use catalogue::Catalogue;
use glossary::Glossary;
use serde_json::json;

/// In the order in which they run.
const MODULES: [&str; 20] = [
    include_str!("script/dom.js"),
    include_str!("script/site.js"),
    include_str!("script/wording.js"),
    include_str!("script/links.js"),
    include_str!("script/words.js"),
    include_str!("script/catalogue.js"),
    include_str!("script/endpoint.js"),
    include_str!("script/static-catalogue.js"),
    include_str!("script/query.js"),
    include_str!("script/search.js"),
    include_str!("script/place.js"),
    include_str!("script/pager.js"),
    include_str!("script/filters.js"),
    include_str!("script/card.js"),
    include_str!("script/list.js"),
    include_str!("script/xml.js"),
    include_str!("script/description.js"),
    include_str!("script/record.js"),
    include_str!("script/home.js"),
    include_str!("script/main.js"),
];

/// Installed rules serve no other file beside the page, so its modules stand in it as one. Their
/// comments would be a third of what a visitor loads.
fn joined(modules: &[&str]) -> String {
    let unneeded = pattern!(r"(?ms)^(?:import [^;]*;| *//[^\n]*| */\*\*(?:[^*]|\*[^/])*\*/)\r?\n");
    unneeded.replace_all(&modules.join("\n"), "").into_owned()
}

/// The page with more modules, which can use those of its own, and more style. They can read `note`
/// from the element of that id, and the page's words in English from `english`.
pub fn extended(page: &str, modules: &[&str], style: &str, note: &str) -> String {
    let (before, after) = page.rsplit_once("</script>").unwrap_or((page, ""));
    let (script, note) = (joined(modules), html_escape::encode_text(note));
    let english = json!(vocabulary::english().page);
    format!(
        "{before}\n{script}</script>\n<style>\n{style}</style><p id=\"note\" hidden>{note}</p>\
         <script id=\"english\" type=\"application/json\">{english}</script>{after}"
    )
}

pub fn write(index: &Index, has_static_repository: bool, out: &dyn Output) {
    let (config, words) = (index.config, language::of_page(index.config));
    let is_listed =
        |entry: &&Entry| entry.record.is_some() && entry.version.prefix == OAI_DC.prefix;
    let listed: Vec<_> = index.entries.iter().filter(is_listed).collect();
    let glossary = Glossary::new(&listed, words);
    let catalogue = Catalogue::new(&listed, &config.repository_identifier, &glossary);

    let file = |kind: paths::FileKind| [paths::DATA, kind.pattern].join("/");
    let mut context = home::context(index);
    context["style"] = include_str!("style.css").into();
    context["script"] = joined(&MODULES).into();
    context["site"] = json!({
        "name": config.name,
        "baseUrl": config.base_url.as_str(),
        "pageUrl": config.page_address(),
        "identifierStart": Identifier::local(&config.repository_identifier, "").ok(),
        "staticRepository": has_static_repository.then_some(paths::STATIC_REPOSITORY),
        "files": {
            "catalogue": file(paths::CATALOGUE),
            "blocks": file(paths::BLOCKS),
            "cards": file(paths::CARDS),
            "media": file(paths::MEDIA),
            "words": file(paths::WORDS),
            "values": file(paths::VALUES),
        },
        "scans": paths::SCANS_FOLDER,
        "language": words.code,
        "words": words.page,
        "search": language::for_search(config, glossary.languages()),
        "glossary": glossary,
        "fields": catalogue.fields,
        "longestFilter": catalogue::card::LONGEST_LABEL,
        "samples": catalogue.samples(),
    });
    let page = fill(paths::PAGE, include_str!("index.html"), &context);
    catalogue.write(&page, out);
    out.put(SitePath::outside(paths::PAGE), &page);
}
