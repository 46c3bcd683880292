//! MODS 3.

pub(super) mod crosswalk;
mod write;

use super::description::Description;
use super::marks::{Mark, Marks, says};
use super::{Derived, Standard, Writer};
use crate::model::protocol::Format;
use crate::model::record::Payload;
use crate::model::values::restriction;
use crate::plumbing::xml::{Element, Tree};

pub static MODS: Format = Format::new(
    "mods",
    "http://www.loc.gov/mods/v3",
    "http://www.loc.gov/standards/mods/v3/mods-3-8.xsd",
);

pub struct Mods;

impl Standard for Mods {
    fn formats(&self) -> &'static [Format] {
        std::slice::from_ref(&MODS)
    }

    fn xml_endings(&self) -> &'static [&'static str] {
        &["mods"]
    }

    fn collections(&self) -> &'static [&'static str] {
        &["modsCollection"]
    }

    fn is_bare_record(&self, element: Element) -> bool {
        element.name() == "mods"
    }

    fn marks(&self) -> Option<&dyn Marks> {
        Some(self)
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        crosswalk::read(record, out);
    }

    fn complete(&self, original: &Payload, description: &Description) -> Option<Payload> {
        write::complete(original, description)
    }

    fn writer(&self) -> Option<Writer> {
        Some(Writer { format: &MODS, write: write::write })
    }
}

impl Marks for Mods {
    /// The notes of TEI and EAD have the same name, and so are marked in the same way.
    fn mark(&self, element: Element) -> Option<Mark> {
        let says_private = |label: &str| restriction::in_name(label.trim_end_matches("note"));
        let is_private =
            says(element, "shareable", &["no"]) || note_labels(element).any(says_private);
        is_private.then_some(Mark::Private)
    }

    fn staff_part(&self, element: Element) -> Option<String> {
        note_labels(element).find(|label| restriction::is_for_staff(label)).map(str::to_owned)
    }

    fn signs(&self) -> Option<String> {
        Some(r#"<(?:\w+:)?note\s|shareable"#.into())
    }

    /// Its address is no more public than its description was.
    fn least_children(&self, element: Element) -> Option<usize> {
        (element.name() == "relatedItem").then_some(1)
    }
}

/// A note's type and label are free text.
fn note_labels(element: Element<'_>) -> impl Iterator<Item = &str> {
    let is_note = matches!(element.name(), "note" | "recordInfoNote");
    let names = ["type", "localtype", "displayLabel"].into_iter().filter(move |_| is_note);
    names.filter_map(move |name| element.attribute(name))
}
