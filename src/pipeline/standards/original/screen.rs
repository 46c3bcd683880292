//! Cuts what is marked private out of an original, so that what is left stays valid.

use super::copy::Omissions;
use crate::model::held_back::Held;
use crate::pipeline::standards::marks;
use crate::pipeline::standards::marks::{Mark, Reference, Repair, mark_of};
use crate::plumbing::xml::{Element, Tree};
use std::collections::HashSet;

#[derive(Default)]
pub struct Cuts {
    pub omissions: Omissions,
    /// The name of each marked element, without any of its text.
    pub marked: Vec<String>,
}

/// Fails if nothing of the record may be published.
pub fn screen(record: Element, asked: &[String]) -> Result<Cuts, Held> {
    if mark_of(record) == Some(Mark::Suppressed) {
        return Err(Held::SuppressedRecords);
    }
    let mut cuts = Cuts::default();
    if marks::is_within_private(record) || !cuts.survives(record, asked) {
        return Err(Held::PrivateRecords);
    }
    if cuts.marked.is_empty() {
        return Ok(cuts);
    }
    let vital: Vec<_> = marks::all().flat_map(|marks| marks.vital_parts(record)).collect();
    if !vital.is_empty() && vital.iter().all(|part| cuts.is_removed(*part)) {
        return Err(Held::PrivateRecords);
    }
    cuts.drop_references(record);
    Ok(cuts)
}

impl Cuts {
    fn is_removed(&self, element: Element) -> bool {
        self.omissions.removed.contains(&element.id())
    }

    /// Takes the private parts out of an element, and says whether anything of it is left.
    fn survives(&mut self, element: Element, asked: &[String]) -> bool {
        let mut gone = Vec::new();
        for child in element.elements() {
            if mark_of(child).is_some() {
                let label = marks::all().find_map(|marks| marks.label(child));
                self.marked.push(label.unwrap_or_else(|| format!("<{}>", child.name())));
                gone.push(child);
            } else if let Some(name) = marks::unasked_part(child, asked) {
                self.marked.push(name);
                gone.push(child);
            } else if !self.survives(child, asked) {
                gone.push(child);
            }
        }
        if gone.is_empty() {
            return true;
        }
        self.omissions.removed.extend(gone.iter().map(Element::id));
        let kept: Vec<_> = element.elements().filter(|child| !self.is_removed(*child)).collect();
        if is_emptied(element, &kept) {
            return false;
        }
        let mut present: HashSet<_> = kept.iter().map(|child| child.name()).collect();
        for child in gone {
            let was_last = present.insert(child.name());
            match marks::all().find_map(|marks| marks.repair(element, child, was_last)) {
                Some(Repair::StandIn) => self.hollow(child),
                Some(Repair::ParentGoes) => return false,
                None => {}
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

    /// A reference to an ID that has gone would be invalid.
    fn drop_references(&mut self, record: Element) {
        let mut lost = HashSet::new();
        self.collect_lost_ids(record, false, &mut lost);
        let references: Vec<_> = marks::all().flat_map(|marks| marks.references()).collect();
        for element in record.descendants().filter(Element::is_element) {
            for &&Reference { attribute, echo } in &references {
                let Some(ids) = element.attribute(attribute) else { continue };
                let (dead, live): (Vec<_>, Vec<_>) =
                    ids.split_whitespace().partition(|id| lost.contains(id));
                if dead.is_empty() {
                    continue;
                }
                let changes = self.omissions.attributes.entry(element.id()).or_default();
                changes.push((attribute, live.join(" ")));
                if let Some(echo) = echo
                    && live.is_empty()
                {
                    changes.push((echo, String::new()));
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
        for child in element.elements() {
            self.collect_lost_ids(child, is_lost, lost);
        }
    }
}

fn has_words(element: Element) -> bool {
    element
        .children()
        .any(|child| child.is_text() && child.text().is_some_and(|text| !text.trim().is_empty()))
}

/// Whether an element that has lost children has nothing left to say.
fn is_emptied(element: Element, kept: &[Element]) -> bool {
    let is_link = element.attributes().any(|given| given.name() == "href");
    let least = marks::all().find_map(|marks| marks.least_children(element));
    let is_content = |child: &&Element| !marks::all().any(|marks| marks.is_accessory(**child));
    kept.iter().filter(is_content).count() < least.unwrap_or(usize::from(!is_link))
        && !has_words(element)
}
