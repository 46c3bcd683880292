//! What was published when. The ledger decides datestamps and deletions, and keeps page cuts.

mod file;
mod guards;
pub mod imported;
mod stamp;
pub mod timeline;
mod tracked;

use crate::model::protocol::{Datestamp, Format, Identifier, Key, MetadataPrefix, SetSpec};
use crate::model::record::ContentHash;
use crate::model::site::SiteFile;
pub use guards::{future_datestamps, publication_time};
use serde::{Deserialize, Serialize};
pub use stamp::{Change, ChangeKind, Stamping};

/// A build that changed what harvesters see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Publication {
    #[serde(rename = "publication")]
    pub id: String,
    pub time: Datestamp,
    /// It must be live by `time`, or a harvester could miss its changes.
    pub deadline: bool,
}

/// The published state of one item in one format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    #[serde(rename = "record")]
    pub identifier: Identifier,
    #[serde(rename = "format")]
    pub prefix: MetadataPrefix,
    /// None once it is deleted.
    pub hash: Option<ContentHash>,
    pub datestamp: Datestamp,
    pub sequence: u64,
    pub sets: Vec<SetSpec>,
}

impl Version {
    pub fn key(&self) -> (&Identifier, &MetadataPrefix) {
        (&self.identifier, &self.prefix)
    }

    pub fn is_deleted(&self) -> bool {
        self.hash.is_none()
    }
}

/// The keys at which a list's second and later pages begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cuts {
    #[serde(rename = "list")]
    pub prefix: MetadataPrefix,
    pub set: Option<SetSpec>,
    pub cuts: Vec<Key>,
}

/// Kept because a set's folder may go while its deleted records stay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetName {
    pub set: SetSpec,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    pub repository_identifier: String,
    pub next_sequence: u64,
    pub publications: Vec<Publication>,
    pub formats: Vec<Format>,
    pub set_names: Vec<SetName>,
    pub lists: Vec<Cuts>,
    /// Ordered by identifier, then format.
    pub versions: Vec<Version>,
    /// Ordered by path.
    pub files: Vec<SiteFile>,
}

/// What a site says of its past.
#[derive(Default)]
pub struct History {
    pub ledger: Option<Ledger>,
    /// The ledger of a deploy that began and has not ended.
    pub pending: Option<Ledger>,
}

impl History {
    /// A first deploy that died left no ledger, so its pending one is all the past there is.
    pub fn base(&self) -> Option<&Ledger> {
        self.ledger.as_ref().or(self.pending.as_ref())
    }

    /// The last that a harvester may have seen any part of.
    pub fn latest(&self) -> Option<&Ledger> {
        self.pending.as_ref().or(self.ledger.as_ref())
    }

    /// A copy by other means can publish past a pending ledger and leave it lying there.
    pub fn drop_superseded_pending(&mut self) {
        let Some((_, earlier)) =
            self.ledger.as_ref().and_then(|ledger| ledger.publications.split_last())
        else {
            return;
        };
        self.pending.take_if(|pending| {
            earlier
                .iter()
                .any(|old| pending.publications.last().is_some_and(|last| last.id == old.id))
        });
    }

    pub fn both(&self) -> impl Iterator<Item = &Ledger> {
        self.ledger.iter().chain(&self.pending)
    }
}
