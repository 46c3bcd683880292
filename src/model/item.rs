//! An item describes one resource, in no format. Every record is written from one.

use super::config::Provenance;
use super::problem::Place;
use super::protocol::{Datestamp, Identifier, MetadataPrefix, SetSpec};
use super::record::Payload;
use super::term::Term;
use super::values::Date;
use std::sync::Arc;

/// What one row says of a resource. Several rows may describe the same one.
#[derive(Clone)]
pub struct Item {
    pub identifier: Identifier,
    pub naming: Naming,
    pub place: Place,
    /// Its row's position in that file, counted from 1. Several rows may stand on one line.
    pub row: u32,
    pub source: Source,
    pub sets: Vec<SetSpec>,
    pub sets_from: SetsFrom,
    /// The datestamp that the source states.
    pub declared: Option<Datestamp>,
    pub about: Vec<Container>,
    pub content: Content,
    /// In the order in which they are served.
    pub statements: Vec<Statement>,
    /// The same, all normalised and with their languages, for the generated formats. Empty if
    /// nothing asks for it.
    pub interpreted: Vec<Statement>,

    /// The position of its entry under `sources`.
    pub group: Option<usize>,
    /// What `repeated_ids` adds to the identifier if another item has it too.
    pub distinction: Option<Box<str>>,
}

/// One value of one term.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub term: Term,
    pub text: Box<str>,
    pub lang: Option<Box<str>>,
    /// Where it stands in the item's file. All statements are in memory at once, so this is small.
    pub line: u32,
    /// The configuration asks for it to be served in its normal form.
    pub normalise: bool,
    /// Few statements have any, so they lie apart.
    pub details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// The URI of the name or subject in an authority file.
    pub authority: Option<String>,
    /// What a person did, or what a link leads to, as MODS's `access` says it.
    pub role: Option<String>,
    /// A date that is understood, and the text that it was read from.
    pub date: Option<(Date, String)>,
    /// For a date such as 3/4/1900: its field, whose other values may show which is the month.
    pub column: Option<String>,
    /// Noted only for a review.
    pub origin: Option<Arc<Origin>>,
}

/// A row, by its file and its position there.
pub type RowName = (Arc<str>, u32);

/// What a statement was made from.
#[derive(Debug, PartialEq)]
pub struct Origin {
    pub row: RowName,
    /// None for a fixed text.
    pub fields: Vec<String>,
    /// Before it was cleaned and normalised.
    pub text: String,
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
        let line = line.try_into().unwrap_or(0);
        Self { term, text: text.into(), lang: None, line, normalise: false, details: None }
    }

    pub fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    pub fn authority(&self) -> Option<&str> {
        self.details.as_ref()?.authority.as_deref()
    }

    pub fn role(&self) -> Option<&str> {
        self.details.as_ref()?.role.as_deref()
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.details.as_ref()?.origin.as_deref()
    }

    pub fn date(&self) -> Option<&Date> {
        self.details.as_ref()?.date.as_ref().map(|(date, _)| date)
    }

    /// Whether it is of this element or refinement, or of a refinement of this element.
    pub fn is(&self, term: Term) -> bool {
        self.term.is(term)
    }
}
