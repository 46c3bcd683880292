//! The page for people: `index.html`, and the catalogue that it lists and searches from.

mod catalogue;

use super::verbs::set_name;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Format, Granularity, Identifier};
use crate::model::site::{Output, SitePath, paths};
use crate::pipeline::index::{Index, List};
use crate::plumbing::pattern::pattern;
use crate::plumbing::template::fill;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};

const MOST_BARS: u64 = 24;

/// In the order in which they run.
const MODULES: [&str; 10] = [
    include_str!("script/dom.js"),
    include_str!("script/site.js"),
    include_str!("script/words.js"),
    include_str!("script/catalogue.js"),
    include_str!("script/endpoint.js"),
    include_str!("script/static-catalogue.js"),
    include_str!("script/list.js"),
    include_str!("script/record.js"),
    include_str!("script/home.js"),
    include_str!("script/main.js"),
];

/// Installed rules serve no other file beside the page, so its modules stand in it as one.
fn joined(modules: &[&str]) -> String {
    pattern!(r"(?m)^import [^;]*;\r?\n").replace_all(&modules.join("\n"), "").into_owned()
}

/// The page with more modules, which can use those of its own, and more style. They can read `note`
/// from the element of that id.
pub fn extended(page: &str, modules: &[&str], style: &str, note: &str) -> String {
    let (before, after) = page.rsplit_once("</script>").unwrap_or((page, ""));
    let (script, note) = (joined(modules), html_escape::encode_text(note));
    format!(
        "{before}\n{script}</script>\n<style>\n{style}</style><p id=\"note\" \
         hidden>{note}</p>{after}"
    )
}

pub fn write(index: &Index, has_static_repository: bool, out: &dyn Output) {
    catalogue::write(index, out);
    out.put(SitePath::outside(paths::PAGE), &html(index, has_static_repository));
}

fn for_script(index: &Index, has_static_repository: bool) -> Value {
    let file = |kind: paths::FileKind| [paths::DATA, kind.pattern].join("/");
    json!({
        "name": index.config.name,
        "baseUrl": index.config.base_url.as_str(),
        "identifierStart": Identifier::local(&index.config.repository_identifier, "").ok(),
        "staticRepository": has_static_repository.then_some(paths::STATIC_REPOSITORY),
        "files": {
            "catalogue": file(paths::CATALOGUE),
            "cards": file(paths::CARDS),
            "words": file(paths::WORDS),
        },
    })
}

/// Records by the month of their datestamp, or by as many years as keep the chart small.
fn chart(index: &Index) -> Vec<Value> {
    let live = index
        .entries
        .iter()
        .filter(|entry| entry.record.is_some() && entry.version.prefix == OAI_DC.prefix);
    let mut months = BTreeMap::<u64, usize>::new();
    for entry in live {
        let month = entry.key.stamp / 100_000_000;
        *months.entry(month / 100 * 12 + month % 100 - 1).or_default() += 1;
    }
    let Some((first, last)) = months.keys().next().copied().zip(months.keys().next_back().copied())
    else {
        return Vec::new();
    };
    let width = if last - first < MOST_BARS {
        1
    } else {
        12 * (last / 12 - first / 12 + 1).div_ceil(MOST_BARS)
    };
    let count = |bar: u64| {
        months.range(bar * width..(bar + 1) * width).map(|(_, count)| count).sum::<usize>()
    };
    let label = |start: u64| match width {
        1 => format!("{}-{:02}", start / 12, start % 12 + 1),
        12 => (start / 12).to_string(),
        _ => format!("{}–{}", start / 12, (start + width) / 12 - 1),
    };
    let bars = first / width..=last / width;
    let tallest = bars.clone().map(count).max().unwrap_or(1);
    let bar = |bar| {
        let percent = (100 * count(bar)).div_ceil(tallest);
        json!({ "label": label(bar * width), "count": count(bar), "percent": percent })
    };
    bars.map(bar).collect()
}

fn html(index: &Index, has_static_repository: bool) -> String {
    let config = index.config;
    let live =
        |list: &List| index.members(&list.members).filter(|entry| entry.record.is_some()).count();
    let counts: HashMap<_, _> =
        index.lists.iter().map(|list| (list.selector(), live(list))).collect();
    let count =
        |prefix: &str, set: &str| counts.get(&paths::selector(prefix, set)).copied().unwrap_or(0);
    let mut sets: Vec<_> = index.sets.iter().collect();
    sets.sort_by(|a, b| a.0.as_str().split(':').cmp(b.0.as_str().split(':')));
    let set = |(spec, label)| {
        json!({
            "spec": spec,
            "name": set_name(spec, label),
            "description": label.description,
            "depth": spec.lineage().count() - 1,
            "count": count("oai_dc", spec.as_str()),
        })
    };
    let format = |Format { prefix, namespace, .. }: &Format| {
        let records = count(prefix.as_str(), "");
        json!({ "prefix": prefix, "namespace": namespace, "count": records })
    };
    let in_query =
        |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
    let sample = index
        .entries
        .iter()
        .find(|entry| entry.record.is_some())
        .map(|entry| entry.version.identifier.as_str());
    let newest = index.entries.iter().map(|entry| entry.datestamp).max();
    let context = json!({
        "name": config.name,
        "description": config.description,
        "base_url": config.base_url.as_str(),
        "emails": config.admin_emails,
        "total": count("oai_dc", ""),
        "newest": newest.map(|stamp| stamp.text(Granularity::Day)),
        "sets": sets.into_iter().map(set).collect::<Vec<_>>(),
        "formats": index.formats.iter().map(format).collect::<Vec<_>>(),
        "bars": chart(index),
        "sample": sample.map(in_query),
        "style": include_str!("style.css"),
        "script": joined(&MODULES),
        "for_script": for_script(index, has_static_repository),
    });
    fill(paths::PAGE, include_str!("index.html"), &context)
}
