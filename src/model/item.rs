//! An item describes one resource, in no format. Every record is written from one.

use super::config::Provenance;
use super::problem::Place;
use super::protocol::{Datestamp, Identifier, MetadataPrefix, SetSpec};
use super::record::Payload;
use super::scan::Scan;
use super::statement::Statement;
use crate::model::elements::Elements;
use std::sync::Arc;

/// What one row says of a resource. Several rows may describe the same one.
#[derive(Clone)]
pub struct Item {
    pub identifier: Identifier,
    pub naming: Naming,
    pub place: Place,

    pub source: Source,
    pub sets: Vec<SetSpec>,
    pub sets_from: SetsFrom,
    /// The datestamp that the source states.
    pub declared: Option<Datestamp>,
    pub about: Vec<Container>,
    pub content: Content,
    /// In the order in which they are served.
    pub statements: Vec<Statement>,
    /// What `defaults` offers. Until the item is whole, nobody can tell which of these it needs.
    pub defaults: Box<[Statement]>,
    /// Its statements have their addresses too.
    pub scans: Option<Arc<[Scan]>>,
    /// The elements from which a takedown has removed something. Their loss needs no approval.
    pub withheld: Elements,
    /// A hash of what its row says, by which a copy of a withdrawn record is known.
    pub likeness: Option<u64>,
    /// The position of its entry under `sources`.
    pub group: Option<usize>,
    /// What `repeated_ids` adds to the identifier if another item has it too.
    pub distinction: Option<Box<str>>,
}

#[derive(Clone)]
pub enum Content {
    /// The statements are the item's own description.
    Statements,
    /// XML that is served as it is. The statements are derived from it.
    Original(MetadataPrefix, Payload),
    /// The source marks the record in this format as deleted.
    Deleted(MetadataPrefix),
}

/// Where the identifier came from. A stem is a path without its endings, which `x.yaml` and
/// `x.mods.xml` share.
#[derive(Clone)]
pub enum Naming {
    /// From the path of a file that holds nothing else.
    Path { stem: Arc<str> },
    /// From a field, in a file that holds nothing else.
    OwnFile { stem: Arc<str> },
    /// From a field or a header, in a file whose path says nothing of it.
    Row,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Local,
    /// Saved from another repository, with its header.
    Harvested,
}

/// Sets that somebody wrote down outrank those that are taken from folders.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetsFrom {
    Folders,
    Statement,
}

/// What an `about` element says of a record.
#[derive(Clone)]
pub enum Container {
    /// A URI, or a statement in words.
    Rights(Arc<str>),
    Provenance(Box<Provenance>),
    /// As another repository served it.
    Copied(Payload),
}

impl Item {
    pub fn scans(&self) -> &[Scan] {
        self.scans.as_deref().unwrap_or_default()
    }

    /// A harvested record keeps its order, so that it is served as its old server served it.
    pub fn keeps_order(&self) -> bool {
        self.source == Source::Harvested && !matches!(self.content, Content::Original(..))
    }
}

impl Naming {
    pub fn stem(&self) -> Option<&Arc<str>> {
        match self {
            Self::Path { stem } | Self::OwnFile { stem } => Some(stem),
            Self::Row => None,
        }
    }
}

pub fn has_dublin_core(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| statement.term.element().is_some())
}
