//! METS describes nothing itself: this reads the record that it wraps for the object, and the links
//! and rights of the DFG Viewer profile.

use crate::model::term::Term;
use crate::pipeline::mapping::crosswalk::text::words;
use crate::pipeline::mapping::crosswalk::{Derived, attribute, joined, mods};
use crate::plumbing::xml::{Element, Tree};
use std::collections::HashSet;

/// Kinds of division that stand for a whole series, of which a file holds one part.
const SERIES: [&str; 7] =
    ["multivolumework", "multipartwork", "periodical", "newspaper", "year", "month", "day"];

/// All divisions, those of the logical structure first.
fn divisions(mets: Element<'_>) -> Vec<Element<'_>> {
    let mut maps: Vec<_> = mets.all("structMap").collect();
    maps.sort_by_key(|map| !attribute(*map, "TYPE").eq_ignore_ascii_case("logical"));
    maps.iter().flat_map(Element::descendants).filter(|node| node.name() == "div").collect()
}

/// The division for the volume or issue, where the file's structure begins above that.
fn part_of_series(mets: Element<'_>) -> Option<Element<'_>> {
    let top = *divisions(mets).first()?;
    let points_away = |division: Element| division.child("mptr").is_some();
    let is_series = |division: Element| {
        let kind = attribute(division, "TYPE").to_lowercase().replace(['_', ' ', '-'], "");
        points_away(division) || SERIES.contains(&&*kind)
    };
    let mut division = top;
    while is_series(division) {
        // Where the last division points away, the file describes the series itself.
        let [only] = division.select("div")[..] else { return None };
        division = only;
    }
    (division != top).then_some(division)
}

/// The sections that describe the object itself.
pub fn main_sections(mets: Element<'_>) -> Vec<Element<'_>> {
    let own = part_of_series(mets).and_then(|division| division.attribute("DMDID"));
    let ids =
        own.or_else(|| divisions(mets).iter().find_map(|division| division.attribute("DMDID")));
    let ids: HashSet<_> = ids.unwrap_or("").split_whitespace().collect();
    let is_named = |section: &Element| section.attribute("ID").is_some_and(|id| ids.contains(id));
    let sections: Vec<_> = mets.all("dmdSec").filter(is_named).collect();
    if sections.is_empty() { mets.child("dmdSec").into_iter().collect() } else { sections }
}

/// A volume often has no title of its own, only its series' and a number.
fn title_in_series(mets: Element, part: Element) -> String {
    let of =
        |sections: &[Element], path: &str| {
            let found = sections
                .iter()
                .flat_map(|section| section.select(&format!("mdWrap/xmlData/mods/{path}")));
            found
                .map(|element| {
                    if element.name() == "titleInfo" {
                        mods::title(element)
                    } else {
                        words(element)
                    }
                })
                .next()
        };
    let own = main_sections(mets);
    let above: HashSet<_> = part
        .ancestors()
        .skip(1)
        .filter_map(|division| division.attribute("DMDID"))
        .flat_map(str::split_whitespace)
        .collect();
    let parents: Vec<_> = mets
        .all("dmdSec")
        .filter(|section| section.attribute("ID").is_some_and(|id| above.contains(id)))
        .collect();
    let series = of(&own, "relatedItem/titleInfo").or_else(|| of(&parents, "titleInfo"));
    let label = attribute(part, "LABEL");
    let number = of(&own, "part/detail/number").unwrap_or_else(|| attribute(part, "ORDERLABEL"));
    if label.is_empty() { joined([series.unwrap_or_default(), number], ". ") } else { label }
}

pub fn read(mets: Element, out: &mut Derived) {
    for data in main_sections(mets).iter().flat_map(|section| section.select("mdWrap/xmlData")) {
        match data.elements().collect::<Vec<_>>()[..] {
            [wrapped] if wrapped.elements().next().is_some() => {
                out.read(wrapped, wrapped.tag_name().namespace().unwrap_or(""))
            }
            _ => out.by_name(data),
        }
    }
    if let Some(part) = part_of_series(mets).filter(|_| !out.has(Term::Title)) {
        out.add(Term::Title, title_in_series(mets, part));
    }
    if !out.has(Term::Title) {
        let mut labels =
            [mets].into_iter().chain(divisions(mets)).map(|holder| attribute(holder, "LABEL"));
        out.add(Term::Title, labels.find(|label| !label.is_empty()).unwrap_or_default());
    }
    for data in mets.select("amdSec/rightsMD|digiprovMD/mdWrap/xmlData") {
        out.copy(
            data,
            &[
                (Term::Identifier, "links/presentation"),
                (Term::Rights, "rights/license"),
                (Term::Rights, "RightsDeclarationMD/RightsDeclaration"),
            ],
        );
    }
    out.offer_id(attribute(mets, "OBJID"));
}
