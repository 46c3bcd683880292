//! METS describes nothing itself: this reads the record that it wraps for the whole object,
//! and the links and rights of the DFG Viewer profile.

use super::{Derived, attribute, words};
use crate::plumbing::xml::{Element, Tree};

pub fn read(mets: Element, out: &mut Derived) {
    let mut maps: Vec<_> = mets.all("structMap").collect();
    maps.sort_by_key(|map| !attribute(*map, "TYPE").eq_ignore_ascii_case("logical"));
    let divisions: Vec<_> =
        maps.iter().flat_map(Element::descendants).filter(|node| node.name() == "div").collect();
    let described = divisions.iter().find_map(|division| division.attribute("DMDID")).unwrap_or("");
    let mut sections: Vec<_> = mets
        .all("dmdSec")
        .filter(|section| {
            described.split_whitespace().any(|id| section.attribute("ID") == Some(id))
        })
        .collect();
    if sections.is_empty() {
        sections.extend(mets.child("dmdSec"));
    }
    for data in sections.iter().flat_map(|section| section.select("mdWrap/xmlData")) {
        match data.elements().collect::<Vec<_>>()[..] {
            [wrapped] if wrapped.elements().next().is_some() => {
                out.read(wrapped, wrapped.tag_name().namespace().unwrap_or(""))
            }
            _ => out.by_name(data),
        }
    }
    if !out.has("title") {
        let label = [mets]
            .iter()
            .chain(&divisions)
            .map(|holder| attribute(*holder, "LABEL"))
            .find(|label| !label.is_empty());
        out.add("title", label.unwrap_or_default());
    }
    for data in mets.select("amdSec/rightsMD|digiprovMD/mdWrap/xmlData") {
        data.select("links/presentation")
            .into_iter()
            .for_each(|link| out.add("identifier", words(link)));
        out.copy(
            data,
            &[("rights", "rights/license"), ("rights", "RightsDeclarationMD/RightsDeclaration")],
        );
    }
    out.offer_id(attribute(mets, "OBJID"));
}
