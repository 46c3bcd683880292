//! What both kinds of Dublin Core are: a root, and an element for each statement.

use crate::model::item::Item;
use crate::model::record::{Canonical, Payload};
use crate::model::term::Term;
use crate::plumbing::xml::WriteXml;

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
    let statements = item.as_configured();
    let size: usize = statements.iter().map(|statement| statement.text.len() + 40).sum();
    let mut xml = String::with_capacity(start_tag.len() + size + 40);
    let mut form = Canonical::with_capacity(size);
    xml.raw(start_tag);
    // No element says the same thing twice, even where two terms fold into it.
    let mut seen =
        foldhash::HashSet::with_capacity_and_hasher(statements.len(), Default::default());
    for statement in &statements {
        let Some(name) = name_of(statement.term) else { continue };
        if !seen.insert((name.written, &statement.text, statement.lang)) {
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
