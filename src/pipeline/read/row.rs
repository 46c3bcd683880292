//! What a reader hands to the mapping.

use super::Entry;
use super::record::Payload;
use crate::model::config::SetLabel;
use crate::model::problem::Problem;
use crate::model::protocol::MetadataPrefix;

/// One record's fields, before any of them has a meaning.
#[derive(Default)]
pub struct Row<'a> {
    pub line: usize,
    pub entries: Vec<Entry<'a>>,
    /// The file holds no other record, so its path may name this one.
    pub alone: bool,
    /// The id that the format itself carries: a MARC 001, a handle, an `rdf:about`.
    pub own_id: Option<String>,
    /// For a record saved from another repository.
    pub header: Option<Header>,
    /// The XML to serve as it is. `entries` then holds the Dublin Core derived from it.
    pub original: Option<(MetadataPrefix, Payload)>,
}

pub struct Header {
    pub identifier: String,
    pub datestamp: String,
    pub sets: Vec<String>,
    /// The format in which the record is deleted.
    pub deleted_in: Option<MetadataPrefix>,
    pub about: Vec<Payload>,
}

pub trait Sink {
    fn row(&mut self, row: Row);
    fn problem(&mut self, problem: Problem);
    /// From a saved ListSets response.
    fn set_label(&mut self, _spec: &str, _label: SetLabel) {}
}
