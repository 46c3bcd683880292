//! EAD 2002 and EAD3.

mod components;
mod crosswalk;

use super::marks::{Mark, Marks, Reference, Repair, says, states};
use super::{Derived, Standard, XmlFile};
use crate::model::protocol::Format;
use crate::model::row::Row;
use crate::plumbing::xml::{Element, Tree};

static FORMATS: [Format; 2] = [
    Format::new("ead", "urn:isbn:1-931666-22-9", "http://www.loc.gov/ead/ead.xsd"),
    Format::new("ead3", "http://ead3.archivists.org/schema/", "https://www.loc.gov/ead/ead3.xsd"),
];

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

pub struct Ead;

impl Standard for Ead {
    fn formats(&self) -> &'static [Format] {
        &FORMATS
    }

    /// Older EAD has no namespace.
    fn is_bare_record(&self, element: Element) -> bool {
        element.name() == "ead"
    }

    fn marks(&self) -> Option<&dyn Marks> {
        Some(self)
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        crosswalk::read(record, out);
    }

    fn add_components(&self, record: Element, file: &XmlFile, row: &mut Row) {
        components::add(record, file, row);
    }
}

impl Marks for Ead {
    fn mark(&self, element: Element) -> Option<Mark> {
        let deletions =
            ["deleted", "deletedsplit", "deletedmerged", "deletedreplaced", "cancelled"];
        if says(element, "audience", &["internal"]) {
            Some(Mark::Private)
        } else if element.name() == "ead"
            && states(element, "control/maintenancestatus", "value", &deletions)
        {
            Some(Mark::Deleted)
        } else {
            None
        }
    }

    fn staff_part(&self, element: Element) -> Option<String> {
        let is_for_staff = matches!(element.name(), "acqinfo" | "processinfo" | "appraisal");
        (is_for_staff && !says(element, "audience", &["external"])).then(|| element.name().into())
    }

    fn signs(&self) -> Option<String> {
        Some(r#"=\s*["']internal|acqinfo|processinfo|appraisal"#.into())
    }

    fn repair(&self, parent: Element, lost: Element, was_last: bool) -> Option<Repair> {
        let (parent, lost) = (parent.name(), lost.name());
        let is_required = lost == "did"
            || STAND_INS.iter().any(|(name, children)| *name == parent && children.contains(&lost));
        // A table's cell holds its column's place.
        if lost == "entry" || (was_last && is_required) {
            Some(Repair::StandIn)
        } else if was_last && (ALL_OR_NOTHING.contains(&parent) || lost == "archdesc") {
            Some(Repair::ParentGoes)
        } else {
            None
        }
    }

    fn is_accessory(&self, element: Element) -> bool {
        HEADINGS.contains(&element.name())
    }

    fn least_children(&self, element: Element) -> Option<usize> {
        match element.name() {
            "daoset" | "dateset" => Some(2),
            "relation" => Some(1),
            _ => None,
        }
    }

    fn references(&self) -> &'static [Reference] {
        &[
            Reference { attribute: "target", echo: None },
            Reference { attribute: "parent", echo: None },
        ]
    }
}
