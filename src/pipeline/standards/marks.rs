//! How a standard says that something is not for the public, and what its schema needs when that is
//! cut out.
//!
//! Every standard is asked about every element, by its local name alone: one record may be wrapped
//! in another, and a hand-made one often has the wrong namespace.

use super::ALL;
use crate::plumbing::xml::{Element, Tree};

/// Where an element has several, the last of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// A record calls itself deleted.
    Deleted,
    Private,
    /// A catalogue keeps a record from the public.
    Suppressed,
}

/// What must be done for the XML to stay valid without an element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    /// Its empty outline stays.
    StandIn,
    ParentGoes,
}

/// An attribute that holds the IDs of other elements.
pub struct Reference {
    pub attribute: &'static str,
    /// This attribute repeats what those elements say, and so goes with the last of them.
    pub echo: Option<&'static str>,
}

pub trait Marks: Sync {
    fn mark(&self, _element: Element) -> Option<Mark> {
        None
    }

    /// The name by which `publish_parts` asks for an element that is kept for the staff, unless it
    /// is marked as public.
    fn staff_part(&self, _element: Element) -> Option<String> {
        None
    }

    /// A regular expression that finds its marks in a record which cannot be parsed.
    fn signs(&self) -> Option<String> {
        None
    }

    /// How a message names a private element, if its name does not say enough.
    fn label(&self, _element: Element) -> Option<String> {
        None
    }

    /// `was_last` says that the parent has no other child of that name left.
    fn repair(&self, _parent: Element, _lost: Element, _was_last: bool) -> Option<Repair> {
        None
    }

    /// Whether the element only introduces or links its siblings, and says nothing without them.
    fn is_accessory(&self, _element: Element) -> bool {
        false
    }

    /// How many children the element needs, where that is not one.
    fn least_children(&self, _element: Element) -> Option<usize> {
        None
    }

    /// The parts of a record of which one must stay, if any of it is to be published.
    fn vital_parts<'a>(&self, _record: Element<'a>) -> Vec<Element<'a>> {
        Vec::new()
    }

    fn references(&self) -> &'static [Reference] {
        &[]
    }

    /// Keys that must say yes for their row or value to be public, in a file of any type.
    fn consent_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// Keys that repeat another of the row's values, whether that is private or not.
    fn echoing_keys(&self) -> &'static [&'static str] {
        &[]
    }
}

pub fn all() -> impl Iterator<Item = &'static dyn Marks> {
    ALL.iter().filter_map(|standard| standard.marks())
}

pub fn mark_of(element: Element) -> Option<Mark> {
    all().filter_map(|marks| marks.mark(element)).max()
}

pub fn is_private(node: Element) -> bool {
    node.is_element() && mark_of(node) == Some(Mark::Private)
}

/// Whether the element, or one around it, is private.
pub fn is_within_private(element: Element) -> bool {
    element.ancestors().any(is_private)
}

/// Whether the attribute is there with one of these values, whatever their letter case.
pub fn says(element: Element, name: &str, values: &[&str]) -> bool {
    let mut named = element.attributes().filter(|given| given.name().eq_ignore_ascii_case(name));
    named.any(|given| values.iter().any(|value| given.value().trim().eq_ignore_ascii_case(value)))
}

/// Whether an element at this path [`says`] so.
pub fn states(record: Element, path: &str, name: &str, values: &[&str]) -> bool {
    record.select(path).into_iter().any(|part| says(part, name, values))
}

/// The name of an element that is for the staff, unless the archive has asked for it. An X in what
/// it asks for stands for any digit.
pub fn unasked_part(element: Element, asked: &[String]) -> Option<String> {
    let name = all().find_map(|marks| marks.staff_part(element))?;
    let fits = |(wanted, is): (char, char)| {
        wanted.eq_ignore_ascii_case(&is)
            || (wanted.eq_ignore_ascii_case(&'x') && is.is_ascii_digit())
    };
    let is_meant =
        |wanted: &String| wanted.len() == name.len() && wanted.chars().zip(name.chars()).all(fits);
    (!asked.iter().any(is_meant)).then_some(name)
}
