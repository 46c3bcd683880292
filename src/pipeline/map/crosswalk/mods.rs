//! After the Library of Congress's mapping from MODS to Dublin Core.

use super::{Derived, attribute, first_filled, joined, words};
use crate::plumbing::xml::{Element, Tree};

fn title(info: Element) -> String {
    let main = joined(info.select("nonSort|title").into_iter().map(words), " ").replace("' ", "'");
    let with_subtitle = joined([main].into_iter().chain(info.all("subTitle").map(words)), ": ");
    joined(
        [with_subtitle]
            .into_iter()
            .chain(info.select("partNumber|partName").into_iter().map(words)),
        ". ",
    )
}

fn name(element: Element) -> String {
    let parts = |kind| {
        element.all("namePart").filter(move |part| part.attribute("type") == kind).map(words)
    };
    let order = [None, Some("family"), Some("given"), Some("termsOfAddress"), Some("date")];
    first_filled([joined(order.into_iter().flat_map(parts), ", "), element.text_of("displayForm")])
}

fn is_creator(name: Element) -> bool {
    let makes = |role: &Element| {
        let role = role.content().to_lowercase();
        [
            "creator",
            "cre",
            "author",
            "aut",
            "photographer",
            "pht",
            "artist",
            "art",
            "composer",
            "cmp",
        ]
        .contains(&role.as_str())
    };
    name.attribute("usage") == Some("primary") || name.select("role/roleTerm").iter().any(makes)
}

fn resource_type(term: &str) -> &str {
    match term {
        "text" | "notated music" => "Text",
        "cartographic" => "Image",
        "still image" => "StillImage",
        "moving image" => "MovingImage",
        "three dimensional object" => "PhysicalObject",
        "software, multimedia" => "Software",
        _ if term.starts_with("sound recording") => "Sound",
        _ => term,
    }
}

fn dates(origin: Element, out: &mut Derived) {
    for (key, element) in [
        ("dcterms:created", "dateCreated"),
        ("dcterms:issued", "dateIssued"),
        ("dcterms:dateCopyrighted", "copyrightDate"),
        ("date", "dateOther"),
    ] {
        let at = |point| {
            origin.all(element).filter(move |date| date.attribute("point") == point).map(words)
        };
        at(None).for_each(|date| out.add(key, date));
        out.add(key, joined(at(Some("start")).take(1).chain(at(Some("end")).take(1)), "/"));
    }
}

fn subject(subject: Element, out: &mut Derived) {
    let heading = subject.elements().map(|part| match part.name() {
        "topic" | "occupation" | "genre" => words(part),
        "name" => name(part),
        "titleInfo" => title(part),
        _ => String::new(),
    });
    out.add("subject", joined(heading, "--"));
    out.copy(
        subject,
        &[("dcterms:spatial", "geographic"), ("dcterms:spatial", "cartographics/coordinates")],
    );
    out.add("dcterms:temporal", joined(subject.all("temporal").map(words), "-"));
    subject
        .all("hierarchicalGeographic")
        .for_each(|place| out.add("dcterms:spatial", joined(place.elements().map(words), "--")));
}

pub fn read(mods: Element, out: &mut Derived) {
    for info in mods.all("titleInfo") {
        let is_main = info.attribute("type").is_none()
            || mods.all("titleInfo").all(|other| other.has_attribute("type"));
        out.add(if is_main { "title" } else { "dcterms:alternative" }, title(info));
    }
    mods.all("name").for_each(|agent| {
        out.add(if is_creator(agent) { "creator" } else { "contributor" }, name(agent))
    });
    mods.all("subject").for_each(|heading| subject(heading, out));
    mods.all("typeOfResource")
        .for_each(|kind| out.add("type", resource_type(&words(kind)).to_owned()));
    // The digitisation is an event of the copy, not of the work.
    let of_the_work = |origin: &Element| {
        origin.attribute("eventType") != Some("digitization")
            && origin.text_of("edition") != "[Electronic ed.]"
    };
    for origin in mods.all("originInfo").filter(of_the_work) {
        dates(origin, out);
        out.copy(origin, &[("publisher", "publisher"), ("publisher", "agent/namePart")]);
    }
    out.copy(
        mods,
        &[
            ("subject", "classification"),
            ("dcterms:abstract", "abstract"),
            ("dcterms:tableOfContents", "tableOfContents"),
            ("type", "genre"),
            ("format", "physicalDescription/form|internetMediaType"),
            ("dcterms:extent", "physicalDescription/extent"),
            ("language", "language/languageTerm"),
            ("identifier", "location/url"),
        ],
    );
    let is_public = |note: &Element| {
        !["private", "internal", "admin"]
            .iter()
            .any(|kind| attribute(*note, "type").to_lowercase().contains(kind))
    };
    mods.all("note").filter(is_public).for_each(|note| out.add("description", words(note)));
    mods.all("identifier")
        .filter(|id| !id.has_attribute("invalid"))
        .for_each(|id| out.add("identifier", words(id)));
    for condition in mods.all("accessCondition") {
        out.add("rights", words(condition));
        out.add("rights", attribute(condition, "href"));
    }
    for related in mods.all("relatedItem") {
        let key = match related.attribute("type") {
            Some("original") => "source",
            Some("host" | "series") => "dcterms:isPartOf",
            _ => "relation",
        };
        let links = related
            .select("identifier")
            .into_iter()
            .chain(related.select("location/url"))
            .map(words);
        out.add(key, joined(related.all("titleInfo").map(title).chain(links), "--"));
    }
    mods.select("recordInfo/recordIdentifier")
        .into_iter()
        .chain(mods.all("identifier"))
        .for_each(|id| out.offer_id(id.content()));
}
