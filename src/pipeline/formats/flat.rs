//! What both kinds of Dublin Core are: a root, and an element for each statement.

use crate::model::item::{Item, Statement};
use crate::model::record::{Canonical, Payload};
use crate::model::term::Term;
use crate::plumbing::xml::WriteXml;
use std::collections::HashSet;

/// An element's name as it is written, and as it counts in the hash.
pub struct ElementName {
    pub written: &'static str,
    pub hashed: &'static str,
}

/// Leaves out the statements whose term has no name in the format.
pub fn write(
    item: &Item,
    start_tag: &str,
    root: &str,
    name_of: impl Fn(Term) -> Option<ElementName>,
) -> Payload {
    let size: usize = item.statements.iter().map(|statement| statement.text.len() + 40).sum();
    let mut xml = String::with_capacity(start_tag.len() + size + 40);
    let mut form = Canonical::with_capacity(size);
    xml.raw(start_tag);
    // Two terms can fold into one element, which should then not say the same thing twice.
    let may_repeat =
        |one: &Statement| one.normalise || matches!(one.term, Term::IsShownAt | Term::EdmRights);
    let mut seen = item.statements.iter().any(may_repeat).then(HashSet::new);
    for statement in &item.statements {
        let Some(name) = name_of(statement.term) else { continue };
        let is_new = seen
            .as_mut()
            .is_none_or(|seen| seen.insert((name.written, &statement.text, &statement.lang)));
        if !is_new && may_repeat(statement) {
            continue;
        }
        xml.begin_tag(name.written, &[]);
        form.part(b'E', name.hashed);
        if let Some(lang) = &statement.lang {
            xml.attribute("xml:lang", lang);
            form.part(b'L', &**lang);
        }
        xml.raw(">").text(&statement.text).close(name.written);
        form.part(b'T', &*statement.text);
    }
    Payload::new(xml.close(root), &form)
}
