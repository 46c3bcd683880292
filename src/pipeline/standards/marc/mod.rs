//! MARC 21, as MARCXML, as binary records and in MarcEdit's text form.

mod binary;
mod crosswalk;
mod files;
mod isbd;
mod marc8;
mod marks;
mod mnemonic;
mod write;

use super::marks::Marks;
use super::{Derived, OwnFiles, Standard, Writer};
use crate::model::protocol::Format;
use crate::model::row::Export;
use crate::plumbing::xml::{Element, Tree};

static MARC21: Format = Format::new(
    "marc21",
    "http://www.loc.gov/MARC21/slim",
    "http://www.loc.gov/standards/marcxml/schema/MARC21slim.xsd",
);

pub struct Marc;

impl Standard for Marc {
    fn formats(&self) -> &'static [Format] {
        std::slice::from_ref(&MARC21)
    }

    fn xml_endings(&self) -> &'static [&'static str] {
        &["marcxml"]
    }

    fn short_names(&self) -> &'static [&'static str] {
        &["marc", "marcxml"]
    }

    fn collections(&self) -> &'static [&'static str] {
        &["collection"]
    }

    fn is_bare_record(&self, element: Element) -> bool {
        element.name() == "record" && !element.select("leader|controlfield|datafield").is_empty()
    }

    fn marks(&self) -> Option<&dyn Marks> {
        Some(self)
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        crosswalk::read(record, out);
    }

    fn own_files(&self) -> &'static [OwnFiles] {
        const EXPORT: Export = Export::named("a MARC export");
        &[
            OwnFiles { endings: &["mrc", "marc"], export: EXPORT, read: files::read_binary },
            OwnFiles { endings: &["mrk", "mrk8"], export: EXPORT, read: files::read_text },
        ]
    }

    fn writer(&self) -> Option<Writer> {
        Some(Writer { format: &MARC21, write: write::write })
    }
}

fn subfield<'a>(field: Element<'a>, code: &str) -> Option<Element<'a>> {
    field.all("subfield").find(|sub| sub.attribute("code") == Some(code))
}

/// A MARC field's tag; for an 880, that of the field which it repeats in another script.
fn effective_tag(field: Element<'_>) -> &str {
    let tag = field.attribute("tag").unwrap_or("").trim();
    let linked = || subfield(field, "6")?.text()?.trim().get(..3);
    if tag == "880" { linked().unwrap_or(tag) } else { tag }
}
