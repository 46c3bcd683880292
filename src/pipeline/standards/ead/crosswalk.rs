//! A finding aid's top level, after the crosswalk in the EAD tag library. It serves EAD 2002 and
//! EAD3.

use crate::model::term::Term;
use crate::model::values::Part;
use crate::pipeline::standards::Derived;
use crate::pipeline::standards::text::{attribute, first_filled, joined, prose, words};
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};
use regex::Captures;

pub const PUBLISHER: &str = "eadheader|control/filedesc/publicationstmt/publisher";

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
        let own = Part::greatest([attribute(name, "role"), attribute(name, "relator")]);
        match (Part::greatest([&label]), own) {
            (Some(Part::Giver), _) | (None | Some(Part::Other), Some(Part::Giver)) => {}
            (_, Some(Part::Giver | Part::Editor | Part::Helper)) => {
                out.add(Term::Contributor, heading(name))
            }
            _ if label.eq_ignore_ascii_case("subject") => out.add(Term::Subject, heading(name)),
            _ => out.add(Term::Creator, heading(name)),
        }
    }
}

fn access_points(list: Element, out: &mut Derived) {
    const SUBJECTS: &str = "subject|persname|corpname|famname|occupation|function|title";
    let is_giver = |name: &Element| {
        Part::greatest([attribute(*name, "role"), attribute(*name, "relator")]) == Some(Part::Giver)
    };
    for (key, path) in
        [(Term::Subject, SUBJECTS), (Term::Spatial, "geogname"), (Term::Type, "genreform")]
    {
        for term in list.select(path).into_iter().filter(|term| !is_giver(term)) {
            out.add(key, heading(term));
        }
    }
}

pub fn describe(unit: Element, out: &mut Derived) {
    out.copy(
        unit,
        &[
            (Term::Title, "did/unittitle"),
            (Term::Identifier, "did/unitid"),
            (Term::Abstract, "did/abstract"),
            (Term::Extent, "did/physdesc/extent"),
            (Term::Type, "did/physdesc/genreform"),
        ],
    );
    for date in unit.select("did/unitdate").into_iter().chain(unit.select("did/unittitle/unitdate"))
    {
        out.add(Term::Date, first_filled([attribute(date, "normal"), words(date)]));
    }
    for range in unit.select("did/unitdatestructured") {
        let dates = range
            .descendants()
            .filter(|part| matches!(part.name(), "datesingle" | "fromdate" | "todate"));
        out.add(
            Term::Date,
            joined(
                dates.map(|date| first_filled([attribute(date, "standarddate"), words(date)])),
                "/",
            ),
        );
    }
    for holder in unit.select("did/origination") {
        origination(holder, out);
    }
    for name in unit.select("did/repository").into_iter().flat_map(names) {
        out.add(Term::Publisher, words(name));
    }
    for language in unit
        .select("did/langmaterial")
        .iter()
        .flat_map(Element::descendants)
        .filter(|part| part.name() == "language")
    {
        out.add(Term::Language, first_filled([attribute(language, "langcode"), words(language)]));
    }
    for part in unit.elements().chain(unit.all("descgrp").flat_map(Tree::elements)) {
        match part.name() {
            "scopecontent" => out.add(Term::Description, note(part)),
            "accessrestrict" | "userestrict" => out.add(Term::Rights, note(part)),
            "otherfindaid" | "dao" => {
                for link in part.descendants() {
                    out.add(Term::Identifier, attribute(link, "href"));
                }
            }
            "controlaccess" => {
                for list in part.descendants().filter(|node| node.name() == "controlaccess") {
                    access_points(list, out);
                }
            }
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
            && !out.has(Term::Title)
        {
            describe(only, out);
        }
    }
    out.copy(
        ead,
        &[(
            if out.has(Term::Title) { Term::Alternative } else { Term::Title },
            "eadheader|control/filedesc/titlestmt/titleproper",
        )],
    );
    if !out.has(Term::Publisher) {
        out.copy(ead, &[(Term::Publisher, PUBLISHER)]);
    }
    out.add(Term::Type, "Collection".into());
    for id in ead.select("eadheader|control/eadid|recordid") {
        out.add(
            Term::Identifier,
            first_filled([attribute(id, "url"), attribute(id, "instanceurl")]),
        );
        out.offer_id(id.content());
    }
}
