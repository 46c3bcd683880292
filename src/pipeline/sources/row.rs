//! What a reader hands to the mapping.

use crate::model::config::SetLabel;
use crate::model::node::Field;
use crate::model::problem::Problem;
use crate::model::protocol::{Format, Header, MetadataPrefix, SetSpec};
use crate::model::record::Payload;
use crate::plumbing::xml::Element;

/// One record's fields, before any of them has a meaning.
#[derive(Default)]
pub struct Row<'a> {
    pub line: usize,
    pub fields: Vec<Field<'a>>,
    /// The file holds no other record, so its path may name this one.
    pub alone: bool,
    /// The id that the format itself carries: a MARC 001, a handle, an `rdf:about`.
    pub own_id: Option<String>,
    /// The sets that the export itself puts the record in.
    pub own_sets: Option<Vec<SetSpec>>,
    pub harvested: Option<Harvested>,
    pub original: Option<Original<'a>>,
    /// In a table, the names of all columns, also of those that are blank in this row.
    pub columns: &'a [String],
    pub visibility: Visibility,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Shown,
    /// Hidden by a spreadsheet's filter.
    Filtered,
    Hidden,
}

/// A record in a richer format, which is served as it is. The mapping derives its fields.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    pub format: &'a Format,
    pub root: Element<'a>,
}

/// What came with a record that was saved from another repository.
pub struct Harvested {
    pub header: Header,
    /// The format in which the record is deleted.
    pub deleted_in: Option<MetadataPrefix>,
    pub about: Vec<Payload>,
}

pub trait Sink {
    fn row(&mut self, row: Row);
    fn problem(&mut self, problem: Problem);
    /// The file is such an export, whether or not it is read as one.
    fn export(&mut self, _export: super::Export) {}

    /// From a saved ListSets response.
    fn set_label(&mut self, _spec: &str, _label: SetLabel) {}
}
