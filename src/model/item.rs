//! An item describes one resource, in no format. Every record is written from one.

use super::config::Provenance;
use super::problem::Place;
use super::protocol::{Datestamp, Identifier, MetadataPrefix, SetSpec};
use super::record::Payload;
use super::term::Term;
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
}

/// One value of one term.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub term: Term,
    pub text: Box<str>,
    pub lang: Option<Box<str>>,
    /// Where it stands in the item's file.
    pub line: usize,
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

impl Naming {
    pub fn stem(&self) -> Option<&Arc<str>> {
        match self {
            Self::Path { stem } | Self::OwnFile { stem } => Some(stem),
            Self::Row => None,
        }
    }
}

impl Statement {
    pub fn new(term: Term, text: &str, line: usize) -> Self {
        Self { term, text: text.into(), lang: None, line }
    }
}

impl Item {
    /// The texts under one of the 15 elements, its refinements included.
    pub fn texts<'a>(&'a self, elements: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let is_wanted = |term: Term| term.element().is_some_and(|name| elements.contains(&name));
        self.statements.iter().filter(move |one| is_wanted(one.term)).map(|one| &*one.text)
    }
}
