//! An original is XML in a richer format. It is served as it is, but for what is marked private.

mod copy;
mod screen;

use super::marks::{Mark, mark_of};
use super::{Derived, Standard, XmlFile};
use crate::model::elements::Elements;
use crate::model::held_back::Held;
use crate::model::protocol::Format;
use crate::model::row::{Original, Row};
use crate::pipeline::parse::xml::parse;
use crate::plumbing::xml::Element;
pub use copy::standalone;
use copy::standalone_without;
use screen::{Cuts, screen};

pub(super) fn row(
    record: Element,
    format: &Format,
    standard: &dyn Standard,
    file: &XmlFile,
) -> Row<'static> {
    let (line, honours_marks) = (file.line(record), file.reading.honours_marks);
    let original = |public_copy| Some(Original { prefix: format.prefix.clone(), public_copy });
    // The whole record's description only names a record that is held back, and is not published.
    let whole = || Derived::from(record, standard, file);
    let held = |kind| Row { held: Some(kind), original: original(None), ..whole() };
    let asked = file.reading.entry.map_or(&[][..], |entry| &entry.publish_parts);
    let screened = if honours_marks { screen(record, asked) } else { Ok(Cuts::default()) };
    let Cuts { omissions, marked } = match screened {
        Ok(cuts) => cuts,
        Err(kind) => return held(kind),
    };
    let copy = standalone_without(record, Some(format), &omissions);
    let described = |record: Element, file: &XmlFile| {
        let mut row = Derived::from(record, standard, file);
        standard.add_components(record, file, &mut row);
        row
    };
    let row = if omissions.is_empty() {
        described(record, file)
    } else {
        // The crosswalk reads the copy, and so cannot come upon what was cut.
        let xml = copy.xml();
        match parse(&xml) {
            Ok(public) => described(
                public.root_element(),
                &XmlFile::new(&xml, line, file.input, file.reading),
            ),
            Err(problem) => {
                return Row { problems: vec![problem.on_line(line)], ..held(Held::PrivateRecords) };
            }
        }
    };
    let is_deleted = honours_marks && mark_of(record) == Some(Mark::Deleted);
    let elements = |row: &Row| Elements::of(row.statements.iter().map(|one| one.term));
    let withheld = if marked.is_empty() {
        Elements::default()
    } else {
        elements(&whole()).without(elements(&row))
    };
    Row {
        original: original((!is_deleted).then_some(copy)),
        private_parts: marked,
        withheld,
        ..row
    }
}
