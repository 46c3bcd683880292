//! A finding aid's top level, after the crosswalk in the EAD tag library. It serves EAD 2002 and
//! EAD3.

use super::{Derived, attribute, first_filled, joined, words};
use crate::plumbing::xml::{Element, Tree};

/// A note's text without its heading.
fn note(element: Element) -> String {
    first_filled([
        joined(element.elements().filter(|part| part.name() != "head").map(words), " "),
        element.text().unwrap_or("").to_owned(),
    ])
}

fn describe(unit: Element, out: &mut Derived) {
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
    for (key, path) in [("creator", "did/origination"), ("publisher", "did/repository")] {
        for holder in unit.select(path) {
            let names = holder.select("persname|corpname|famname|name");
            names.iter().for_each(|&name| out.add(key, words(name)));
            if names.is_empty() {
                out.add(key, words(holder));
            }
        }
    }
    for language in unit
        .select("did/langmaterial")
        .iter()
        .flat_map(Element::descendants)
        .filter(|part| part.name() == "language")
    {
        out.add("language", first_filled([attribute(language, "langcode"), words(language)]));
    }
    for part in unit
        .elements()
        .chain(unit.all("descgrp").flat_map(Tree::elements))
        .filter(|part| part.attribute("audience") != Some("internal"))
    {
        match part.name() {
            "scopecontent" => out.add("description", note(part)),
            "accessrestrict" | "userestrict" => out.add("rights", note(part)),
            "otherfindaid" | "dao" => {
                part.descendants().for_each(|link| out.add("identifier", attribute(link, "href")))
            }
            "controlaccess" => part
                .descendants()
                .filter(|node| node.name() == "controlaccess")
                .for_each(|headings| {
                    let subjects = "subject|persname|corpname|famname|occupation|function|title";
                    out.copy(
                        headings,
                        &[
                            ("subject", subjects),
                            ("dcterms:spatial", "geogname"),
                            ("type", "genreform"),
                        ],
                    );
                }),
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
