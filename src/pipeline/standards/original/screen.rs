//! Cuts what is marked private out of an original, so that what is left stays valid.

use crate::model::held_back::Held;
use crate::model::protocol::format::TEI;
use crate::pipeline::mapping::crosswalk::main_sections;
use crate::pipeline::sources::xml::{Omissions, marks};
use crate::plumbing::xml::{Element, Tree};
use std::collections::HashSet;

/// Children that the schema requires of a parent which must stay. Their empty form stands in.
const STAND_INS: [(&str, &[&str]); 5] = [
    ("ead", &["eadheader", "control"]),
    ("eadheader", &["eadid", "filedesc"]),
    (
        "control",
        &["recordid", "filedesc", "maintenancestatus", "maintenanceagency", "maintenancehistory"],
    ),
    ("filedesc", &["titlestmt"]),
    ("titlestmt", &["titleproper"]),
];

/// Elements that make no sense, and are not valid, once one kind of child is missing.
#[rustfmt::skip]
const ALL_OR_NOTHING: [&str; 10] = [
    "change", "chronitem", "conventiondeclaration", "defitem", "indexentry", "languageset",
    "localtypedeclaration", "maintenanceagency", "maintenanceevent", "physdescstructured",
];

/// Children that only introduce the others.
const HEADINGS: [&str; 6] = ["head", "listhead", "thead", "colspec", "daodesc", "descriptivenote"];

/// Attributes that hold the IDs of other elements.
const REFERENCES: [&str; 5] = ["target", "parent", "DMDID", "ADMID", "FILEID"];

pub enum Verdict {
    /// Nothing of the record may be published.
    Held(Held),
    /// The record may be, without these parts; each mark is given with its element's name.
    Public { omissions: Omissions, marked: Vec<String> },
}

#[derive(Default)]
struct Sweep {
    omissions: Omissions,
    marked: Vec<String>,
}

pub fn screen(root: Element) -> Verdict {
    if marks::is_suppressed(root) {
        return Verdict::Held(Held::SuppressedRecords);
    }
    let mut sweep = Sweep::default();
    let is_marked = root.ancestors().any(|holder| holder.is_element() && marks::is_private(holder));
    if is_marked || !sweep.survives(root) || sweep.lost_its_description(root) {
        return Verdict::Held(Held::PrivateRecords);
    }
    if !sweep.marked.is_empty() {
        sweep.drop_references(root);
    }
    Verdict::Public { omissions: sweep.omissions, marked: sweep.marked }
}

impl Sweep {
    /// Takes the private parts out of an element, and says whether anything of it is left.
    fn survives(&mut self, element: Element) -> bool {
        let mut gone = Vec::new();
        for child in element.elements() {
            if marks::is_private(child) || marks::is_deleted(child) || marks::is_suppressed(child) {
                self.marked.push(label(child));
                gone.push(child);
            } else if !self.survives(child) {
                gone.push(child);
            }
        }
        if gone.is_empty() {
            return true;
        }
        self.omissions.removed.extend(gone.iter().map(Element::id));
        let kept: Vec<_> = element
            .elements()
            .filter(|child| !self.omissions.removed.contains(&child.id()))
            .collect();
        if is_emptied(element, &kept) {
            return false;
        }
        let mut present: HashSet<_> = kept.iter().map(|child| child.name()).collect();
        for child in gone {
            let was_last = present.insert(child.name());
            // A table's cell holds its column's place.
            if child.name() == "entry" || (was_last && needs_stand_in(element, child)) {
                self.hollow(child);
            } else if was_last
                && (ALL_OR_NOTHING.contains(&element.name()) || child.name() == "archdesc")
            {
                return false;
            }
        }
        true
    }

    /// Keeps an element's outline, with one child of each name, and none of its words.
    fn hollow(&mut self, element: Element) {
        self.omissions.removed.remove(&element.id());
        self.omissions.hollowed.insert(element.id());
        let mut seen = HashSet::new();
        let is_prose = has_words(element);
        for child in element.elements() {
            if !is_prose && seen.insert(child.name()) {
                self.hollow(child);
            } else {
                self.omissions.removed.insert(child.id());
            }
        }
    }

    /// A METS file's labels and links would tell of an object whose description is private.
    fn lost_its_description(&self, root: Element) -> bool {
        let is_gone = |section: &Element| self.omissions.removed.contains(&section.id());
        root.name() == "mets" && !self.marked.is_empty() && {
            let sections = main_sections(root);
            !sections.is_empty() && sections.iter().all(is_gone)
        }
    }

    /// A reference to an ID that has gone would be invalid, and a division's label repeats its
    /// title.
    fn drop_references(&mut self, root: Element) {
        let mut lost = HashSet::new();
        self.collect_lost_ids(root, false, &mut lost);
        for element in root.descendants().filter(Element::is_element) {
            for name in REFERENCES {
                let Some(ids) = element.attribute(name) else { continue };
                let (dead, live): (Vec<_>, Vec<_>) =
                    ids.split_whitespace().partition(|id| lost.contains(id));
                if dead.is_empty() {
                    continue;
                }
                self.omissions
                    .attributes
                    .entry(element.id())
                    .or_default()
                    .push((name, live.join(" ")));
                if name == "DMDID" && live.is_empty() {
                    self.omissions
                        .attributes
                        .entry(element.id())
                        .or_default()
                        .push(("LABEL", String::new()));
                }
            }
        }
    }

    fn collect_lost_ids<'a>(
        &self,
        element: Element<'a>,
        inside_lost: bool,
        lost: &mut HashSet<&'a str>,
    ) {
        let Omissions { removed, hollowed, .. } = &self.omissions;
        let is_lost =
            inside_lost || removed.contains(&element.id()) || hollowed.contains(&element.id());
        if is_lost {
            lost.extend(["id", "ID"].into_iter().filter_map(|name| element.attribute(name)));
        }
        element.elements().for_each(|child| self.collect_lost_ids(child, is_lost, lost));
    }
}

fn has_words(element: Element) -> bool {
    element
        .children()
        .any(|child| child.is_text() && child.text().is_some_and(|text| !text.trim().is_empty()))
}

/// Whether an element that has lost children has nothing left to say.
fn is_emptied(element: Element, kept: &[Element]) -> bool {
    // TEI lets nearly everything be empty, but not missing.
    if element.tag_name().namespace() == Some(&TEI.namespace) && element.name() != "notesStmt" {
        return false;
    }
    let is_content = |child: &Element| {
        let is_marc_link =
            child.name() == "subfield" && matches!(child.attribute("code"), Some("6" | "8"));
        !is_marc_link && !HEADINGS.contains(&child.name())
    };
    let least = if matches!(element.name(), "daoset" | "dateset") { 2 } else { 1 };
    let is_link = element.attributes().any(|given| given.name() == "href")
        && !matches!(element.name(), "relatedItem" | "relation");
    kept.iter().filter(|child| is_content(child)).count() < least && !has_words(element) && !is_link
}

fn needs_stand_in(parent: Element, child: Element) -> bool {
    let is_listed = |(name, children): &(&str, &[&str])| {
        *name == parent.name() && children.contains(&child.name())
    };
    child.name() == "did" || STAND_INS.iter().any(is_listed)
}

/// How a message names a private part, without any of its text.
fn label(element: Element) -> String {
    match (element.name(), element.parent_element()) {
        ("datafield", _) => marks::effective_tag(element).to_owned(),
        ("subfield", Some(field)) => format!("{} $x", marks::effective_tag(field)),
        (name, _) => format!("<{name}>"),
    }
}
