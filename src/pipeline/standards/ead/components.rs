//! A component of a finding aid: its own description, and what the levels above say of it.

use crate::model::node::Field;
use crate::model::term::Term;
use crate::model::values::{is_link, media_type_of};
use crate::pipeline::mapping::crosswalk::ead::describe;
use crate::pipeline::mapping::crosswalk::{Derived, attribute, joined, words};
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};

/// What holds for a whole also holds for its parts, unless they say otherwise.
const INHERITED: [Term; 4] = [Term::Rights, Term::Publisher, Term::Creator, Term::Language];

pub fn is_component(element: Element) -> bool {
    element.name().starts_with('c') && pattern!(r"^c(?:0[1-9]|1[0-2])?$").is_match(element.name())
}

/// Its digital objects' addresses, each with whether it is a thumbnail.
pub fn links_of(component: Element) -> Vec<(String, bool)> {
    let holders = ["dao|daogrp|daoset", "did/dao|daogrp|daoset"]
        .into_iter()
        .flat_map(|path| component.select(path));
    let link = |one: Element| {
        let role =
            ["role", "linkrole", "label", "localtype"].map(|name| attribute(one, name)).concat();
        (attribute(one, "href").trim().to_owned(), role.to_lowercase().contains("thumb"))
    };
    holders
        .flat_map(|holder| holder.descendants())
        .map(link)
        .filter(|(address, _)| is_link(address))
        .collect()
}

fn title(unit: Element) -> String {
    joined(unit.select("did/unittitle").into_iter().take(1).map(words), "")
}

pub fn component_fields(component: Element, line: usize) -> Vec<Field<'static>> {
    let described = |unit| {
        let mut out = Derived { fields: Vec::new(), id: None, line };
        describe(unit, &mut out);
        out
    };
    let mut out = described(component);
    let above: Vec<_> = component
        .ancestors()
        .skip(1)
        .filter(|one| is_component(*one) || one.name() == "archdesc")
        .collect();
    for level in above.iter().map(|&level| described(level)) {
        let lacking: Vec<_> =
            INHERITED.into_iter().filter(|key| !out.has(*key)).map(Term::name).collect();
        out.fields.extend(level.fields.into_iter().filter(|field| lacking.contains(&&*field.key)));
    }
    let ead = component.ancestors().find(|one| one.name() == "ead").unwrap_or(component);
    if !out.has(Term::Publisher) {
        out.copy(ead, &[(Term::Publisher, "eadheader|control/filedesc/publicationstmt/publisher")]);
    }
    let institution = out
        .fields
        .iter()
        .find(|field| field.key == Term::Publisher.name())
        .and_then(|field| field.node.text());
    out.add(Term::DataProvider, institution.unwrap_or_default().to_owned());
    // A folder is often called only by its dates.
    if !out.has(Term::Title) {
        let dates = component.select("did/unitdate").into_iter().map(words);
        let series = above.iter().map(|&level| title(level)).find(|title| !title.is_empty());
        out.add(Term::Title, joined(series.into_iter().chain(dates), ", "));
    }
    out.add(Term::IsPartOf, joined(above.iter().rev().map(|&level| title(level)), " > "));

    let links = links_of(component);
    out.fields.retain(|field| links.iter().all(|(address, _)| field.node.text() != Some(address)));
    for (address, is_thumbnail) in links {
        let key = match media_type_of(&address) {
            _ if is_thumbnail => Term::Preview,
            Some(_) if !out.has(Term::IsShownBy) => Term::IsShownBy,
            None if !out.has(Term::IsShownAt) => Term::IsShownAt,
            _ => Term::HasView,
        };
        out.add(key, address);
    }
    // Dublin Core has no place for a file, so it stands for the page that is missing.
    if let Some(file) = out
        .fields
        .iter()
        .find(|field| field.key == Term::IsShownBy.name())
        .filter(|_| !out.has(Term::IsShownAt))
    {
        out.add(Term::Identifier, file.node.text().unwrap_or_default().to_owned());
    }
    out.fields
}
