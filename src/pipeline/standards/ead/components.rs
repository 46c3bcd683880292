//! The components of a finding aid as items: each has its own description, and what the levels
//! above say of it.

use super::crosswalk::{PUBLISHER, describe};
use crate::model::config::Components;
use crate::model::problem::{Problem, Topic, counted};
use crate::model::row::Row;
use crate::model::site::paths::digest;
use crate::model::statement::Statement;
use crate::model::term::Term;
use crate::model::values::{is_link, media_type_of};
use crate::pipeline::standards::text::{attribute, joined, words};
use crate::pipeline::standards::{Derived, XmlFile};
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};
use std::collections::HashMap;

/// What holds for a whole also holds for its parts, unless they say otherwise.
const INHERITED: [Term; 4] = [Term::Rights, Term::Publisher, Term::Creator, Term::Language];

/// What a level hands down. It is worked out once, however many components the level has.
struct Level {
    title: String,
    /// Its titles as they count in the id of a component that has none.
    naming_titles: Vec<String>,
    inherited: Vec<Statement>,
}

struct Walk<'a> {
    file: &'a XmlFile<'a>,
    wanted: Components,
    /// Those of the finding aid itself.
    publishers: Vec<String>,
    /// The levels around the present element. The outermost comes first.
    above: Vec<Level>,
    /// How many components have had each name.
    uses: HashMap<String, usize>,
    /// The lines of the components whose id may change.
    unstable: Vec<usize>,
    rows: Vec<Row<'static>>,
}

pub fn add(ead: Element, file: &XmlFile, whole: &mut Row) {
    let wanted = file.reading.entry.map_or(Components::None, |entry| entry.components);
    if wanted == Components::None {
        return;
    }
    let publishers = ead.select(PUBLISHER).into_iter().map(words).collect();
    let mut walk = Walk {
        file,
        wanted,
        publishers,
        above: Vec::new(),
        uses: HashMap::new(),
        unstable: Vec::new(),
        rows: Vec::new(),
    };
    walk.visit(ead);
    whole.components = walk.rows;
    if let Some(&first) = walk.unstable.first() {
        let cause = format!(
            "no `id` or <unitid> of their own names {}, so an id is made from title, date and \
             container, and numbered where it repeats",
            counted(walk.unstable.len(), "component")
        );
        let fix = "Give each an `id` attribute before you publish. Otherwise a corrected title, \
                   or a twin put before it, makes it a new record.";
        whole.problems.push(Problem::warning(Topic::UnstableId, cause, fix).on_line(first));
    }
}

impl Walk<'_> {
    fn visit(&mut self, element: Element) {
        let is_component = pattern!(r"^c(?:0[1-9]|1[0-2])?$").is_match(element.name());
        let is_level = is_component || element.name() == "archdesc";
        if is_level {
            let mut out = Derived::new(element, self.file);
            describe(element, &mut out);
            let statements = out.row.statements.iter();
            let level = Level {
                title: element
                    .select("did/unittitle")
                    .first()
                    .map(|title| words(*title))
                    .unwrap_or_default(),
                naming_titles: if is_component {
                    plain_texts(element, "did/unittitle")
                } else {
                    Vec::new()
                },
                inherited: statements
                    .filter(|one| INHERITED.contains(&one.term))
                    .cloned()
                    .collect(),
            };
            if is_component {
                self.add_component(element, out);
            }
            self.above.push(level);
        }
        for child in element.elements() {
            self.visit(child);
        }
        if is_level {
            self.above.pop();
        }
    }

    fn add_component(&mut self, component: Element, mut out: Derived) {
        // Those that are not wanted are named too, so that digitising one renames no other.
        let stated = stated_id(component);
        let name = stated.clone().unwrap_or_else(|| self.made_id(component));
        let count = self.uses.entry(name.clone()).or_default();
        *count += 1;
        let links = links_of(component);
        if self.wanted == Components::Digitised && links.is_empty() {
            return;
        }
        if stated.is_none() || *count > 1 {
            self.unstable.push(out.row.line);
        }
        out.row.own_id = Some(if *count > 1 { format!("{name}~{count}") } else { name });
        self.inherit(component, &mut out);
        add_links(links, &mut out);
        self.rows.push(out.row);
    }

    /// It is made of its own description and the titles above it, which siblings do not change.
    fn made_id(&self, component: Element) -> String {
        let mut parts = plain_texts(component, "did/unittitle|unitdate|container");
        parts.extend(self.above.iter().rev().flat_map(|level| level.naming_titles.clone()));
        digest(&parts.join("\n"), 10)
    }

    fn inherit(&self, component: Element, out: &mut Derived) {
        for term in INHERITED {
            if out.has(term) {
                continue;
            }
            let has_term = |level: &&Level| level.inherited.iter().any(|one| one.term == term);
            let Some(nearest) = self.above.iter().rfind(has_term) else { continue };
            for statement in nearest.inherited.iter().filter(|one| one.term == term) {
                out.add_with(term, &statement.text, statement.details().clone());
            }
        }
        if !out.has(Term::Publisher) {
            for publisher in &self.publishers {
                out.add(Term::Publisher, publisher.clone());
            }
        }
        out.add(Term::DataProvider, out.first(Term::Publisher).unwrap_or_default().to_owned());
        let titles = || self.above.iter().map(|level| level.title.clone());
        // A folder is often called only by its dates.
        if !out.has(Term::Title) {
            let series = titles().rfind(|title| !title.is_empty());
            let dates = component.select("did/unitdate").into_iter().map(words);
            out.add(Term::Title, joined(series.into_iter().chain(dates), ", "));
        }
        out.add(Term::IsPartOf, joined(titles(), " > "));
    }
}

fn plain_texts(unit: Element, path: &str) -> Vec<String> {
    let plain = |part: Element| part.content().split_whitespace().collect::<Vec<_>>().join(" ");
    unit.select(path).into_iter().map(plain).collect()
}

/// What the file calls the component, if anything.
fn stated_id(component: Element) -> Option<String> {
    let unit_id = component.select("did/unitid").first().map(|id| id.content());
    [component.attribute("id").map(str::to_owned), unit_id]
        .into_iter()
        .flatten()
        .find(|id| !id.trim().is_empty())
}

/// Its digital objects' addresses, each with whether it is a thumbnail.
fn links_of(component: Element) -> Vec<(String, bool)> {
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

fn add_links(links: Vec<(String, bool)>, out: &mut Derived) {
    out.retract(|text| links.iter().any(|(address, _)| address == text));
    for (address, is_thumbnail) in links {
        let term = match media_type_of(&address) {
            _ if is_thumbnail => Term::Preview,
            Some(_) if !out.has(Term::IsShownBy) => Term::IsShownBy,
            None if !out.has(Term::IsShownAt) => Term::IsShownAt,
            _ => Term::HasView,
        };
        out.add(term, address);
    }
    // Dublin Core has no place for a file, so it stands for the page that is missing.
    if !out.has(Term::IsShownAt) {
        out.add(Term::Identifier, out.first(Term::IsShownBy).unwrap_or_default().to_owned());
    }
}
