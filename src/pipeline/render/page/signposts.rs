//! Plain lists and sitemaps, by which a crawler or a reader without scripts finds every record.

use super::catalogue::Member;
use super::catalogue::card::{id_of, title_of};
use super::frame::{END, Frame};
use super::glossary::Glossary;
use super::html::{WriteHtml, direction};
use super::runs::{Names, cut};
use crate::model::protocol::Granularity;
use crate::model::site::{MARK, Output, Recipe, SitePath, paths};
use rayon::prelude::*;

/// A sitemap may have 50,000 addresses, but each edit rewrites one.
const LONGEST_PART: usize = 1000;
const UP: &str = "../";

fn sitemap(root: &str, entries: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- This file is {MARK}. -->\n\
         <{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{entries}</{root}>\n"
    )
}

fn addresses(members: &[Member], frame: &Frame) -> String {
    let mut xml = String::new();
    for (_, entry) in members {
        let address = frame.config.record_page(&entry.version.identifier);
        xml.raw("<url>").element("loc", &[], &address);
        xml.element("lastmod", &[], &entry.datestamp.text(Granularity::Day)).raw("</url>\n");
    }
    xml
}

fn list_page(title: &str, lines: &str, frame: &Frame) -> String {
    let mut html = frame.head(UP);
    html.element("title", &[], &format!("{title} – {}", frame.config.name)).raw("\n");
    html.raw(&frame.header(UP)).element("h1", &[], title);
    html.raw("\n<ul class=\"plain\">\n").raw(lines).raw("</ul>\n").raw(END);
    html
}

fn links(members: &[Member], glossary: &Glossary) -> String {
    let mut html = String::new();
    for (_, entry) in members {
        let (title, _) = title_of(entry, glossary.repository);
        let path = [UP, &paths::record_page(&entry.version.identifier).text].concat();
        html.raw("<li>")
            .element("a", &[("href", &path), ("dir", direction(&title))], &title)
            .raw("</li>\n");
    }
    html
}

/// `members` are in the catalogue's order.
pub fn write(members: &[Member], glossary: &Glossary, frame: &Frame, out: &dyn Output) {
    let all = |lines: &str| {
        let path = SitePath::in_records(&paths::LIST_OF_ALL[paths::RECORDS.len() + 1..]);
        out.put(path, &list_page(frame.say("all_records"), lines, frame));
    };
    if members.len() <= LONGEST_PART {
        let mut entries = String::from("<url>");
        entries.element("loc", &[], &frame.config.page_address()).raw("</url>\n");
        entries.raw(&addresses(members, frame));
        out.put(SitePath::outside(paths::SITEMAP), &sitemap("urlset", &entries));
        return all(&links(members, glossary));
    }
    let (mut names, mut parts, mut lines, mut index) =
        (Names::default(), Vec::new(), String::new(), String::new());
    for part in cut(members, LONGEST_PART) {
        let name = names.give(part);
        let [list, map] = [format!("list-{name}.html"), format!("sitemap-{name}.xml")];
        let ends = [0, part.len() - 1].map(|at| id_of(part[at].1, glossary.repository)).join(" – ");
        lines.raw("<li>").element("a", &[("href", &list)], &ends).raw("</li>\n");
        let [list, map] = [list, map].map(|name| SitePath::in_records(&name));
        index
            .raw("<sitemap>")
            .element("loc", &[], &frame.config.address_of(&map.text))
            .raw("</sitemap>\n");
        parts.push((part, ends, list, map));
    }
    parts.into_par_iter().for_each(|(part, ends, list, map)| {
        let records: Vec<_> = part.iter().map(|(_, entry)| entry.recipe).collect();
        let put = |path: SitePath, text: &dyn Fn() -> String| {
            let recipe = Recipe::of((frame.recipe, &path.text, &records));
            if out.keep(recipe).is_none() {
                out.put_made(path, &text(), Some(recipe));
            }
        };
        put(list, &|| list_page(&ends, &links(part, glossary), frame));
        put(map, &|| sitemap("urlset", &addresses(part, frame)));
    });
    out.put(SitePath::outside(paths::SITEMAP), &sitemap("sitemapindex", &index));
    all(&lines);
}
