//! The Europeana Data Model. It is only written: as a source, it is Dublin Core in RDF.

mod record;
mod write;

use super::{Standard, Writer};
use crate::model::protocol::Format;
pub use record::{EdmRecord, Entity, Property};
pub use write::subject_uri;

/// An EDM record's root is RDF's.
pub static EDM: Format = Format::new(
    "edm",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "https://www.europeana.eu/schemas/edm/EDM.xsd",
);

pub struct Edm;

impl Standard for Edm {
    fn writer(&self) -> Option<Writer> {
        Some(Writer { format: &EDM, write: write::write })
    }
}
