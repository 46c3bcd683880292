//! A finding aid's top level, after the crosswalk in the EAD tag library. It serves EAD 2002 and
//! EAD3.

use super::roles::Part;
use super::text::prose;
use super::{Derived, attribute, first_filled, joined, roles, words};
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};
use regex::Captures;

/// A note's text without its heading.
fn note(element: Element) -> String {
    first_filled([
        joined(element.elements().filter(|part| part.name() != "head").map(prose), " "),
        element.text().unwrap_or("").to_owned(),
    ])
}

/// A name or a subject. EAD3 has its parts as elements; older files keep MARC's `|z` or `$x` in the
/// text.
fn heading(element: Element) -> String {
    let delimiter = pattern!(r"\s*[|‡ǂ]([a-z0-9])\s*|\s+\$([a-z])\s*");
    if element.child("part").is_some() {
        let is_term =
            !matches!(element.name(), "persname" | "corpname" | "famname" | "name" | "title");
        return joined(element.all("part").map(words), if is_term { "--" } else { " " });
    }
    let separator = |found: &Captures| match found.get(1).or(found.get(2)).map(|code| code.as_str())
    {
        Some("v" | "x" | "y" | "z") => "--",
        _ => " ",
    };
    delimiter.replace_all(&words(element), separator).into_owned()
}

/// The names in an `origination` or a `repository`, or else the element itself.
fn names(holder: Element<'_>) -> Vec<Element<'_>> {
    let names = holder.select("persname|corpname|famname|name");
    if names.is_empty() { vec![holder] } else { names }
}

/// ArchivesSpace lists those who gave the papers here too. They did not make them, and are left
/// out.
fn origination(holder: Element, out: &mut Derived) {
    let label = attribute(holder, "label");
    for name in names(holder) {
        let own = roles::greatest([attribute(name, "role"), attribute(name, "relator")]);
        match (roles::greatest([&label]), own) {
            (Some(Part::Giver), _) | (None | Some(Part::Other), Some(Part::Giver)) => {}
            (_, Some(Part::Giver | Part::Helper)) => out.add("contributor", heading(name)),
            _ if label.eq_ignore_ascii_case("subject") => out.add("subject", heading(name)),
            _ => out.add("creator", heading(name)),
        }
    }
}

fn access_points(list: Element, out: &mut Derived) {
    const SUBJECTS: &str = "subject|persname|corpname|famname|occupation|function|title";
    let is_giver = |name: &Element| {
        roles::greatest([attribute(*name, "role"), attribute(*name, "relator")])
            == Some(Part::Giver)
    };
    for (key, path) in
        [("subject", SUBJECTS), ("dcterms:spatial", "geogname"), ("type", "genreform")]
    {
        list.select(path)
            .into_iter()
            .filter(|term| !is_giver(term))
            .for_each(|term| out.add(key, heading(term)));
    }
}

pub fn describe(unit: Element, out: &mut Derived) {
    out.copy(
        unit,
        &[
            ("title", "did/unittitle"),
            ("identifier", "did/unitid"),
            ("dcterms:abstract", "did/abstract"),
            ("dcterms:extent", "did/physdesc/extent"),
            ("type", "did/physdesc/genreform"),
        ],
    );
    for date in unit.select("did/unitdate").into_iter().chain(unit.select("did/unittitle/unitdate"))
    {
        out.add("date", first_filled([attribute(date, "normal"), words(date)]));
    }
    for range in unit.select("did/unitdatestructured") {
        let dates = range
            .descendants()
            .filter(|part| matches!(part.name(), "datesingle" | "fromdate" | "todate"));
        out.add(
            "date",
            joined(
                dates.map(|date| first_filled([attribute(date, "standarddate"), words(date)])),
                "/",
            ),
        );
    }
    unit.select("did/origination").into_iter().for_each(|holder| origination(holder, out));
    unit.select("did/repository")
        .into_iter()
        .flat_map(names)
        .for_each(|name| out.add("publisher", words(name)));
    for language in unit
        .select("did/langmaterial")
        .iter()
        .flat_map(Element::descendants)
        .filter(|part| part.name() == "language")
    {
        out.add("language", first_filled([attribute(language, "langcode"), words(language)]));
    }
    for part in unit.elements().chain(unit.all("descgrp").flat_map(Tree::elements)) {
        match part.name() {
            "scopecontent" => out.add("description", note(part)),
            "accessrestrict" | "userestrict" => out.add("rights", note(part)),
            "otherfindaid" | "dao" => {
                part.descendants().for_each(|link| out.add("identifier", attribute(link, "href")))
            }
            "controlaccess" => part
                .descendants()
                .filter(|node| node.name() == "controlaccess")
                .for_each(|list| access_points(list, out)),
            _ => {}
        }
    }
}

pub fn read(ead: Element, out: &mut Derived) {
    if let Some(whole) = ead.child("archdesc") {
        describe(whole, out);
        // The German portal's profile leaves the top level bare, and describes the fonds as its one
        // component.
        if let [only] = whole.select("dsc/c|c01")[..]
            && !out.has("title")
        {
            describe(only, out);
        }
    }
    out.copy(
        ead,
        &[(
            if out.has("title") { "dcterms:alternative" } else { "title" },
            "eadheader|control/filedesc/titlestmt/titleproper",
        )],
    );
    if !out.has("publisher") {
        out.copy(ead, &[("publisher", "eadheader|control/filedesc/publicationstmt/publisher")]);
    }
    out.add("type", "Collection".into());
    for id in ead.select("eadheader|control/eadid|recordid") {
        out.add("identifier", first_filled([attribute(id, "url"), attribute(id, "instanceurl")]));
        out.offer_id(id.content());
    }
}
