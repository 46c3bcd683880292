//! Records as they will be served, and the canonical hash that decides whether one has changed.

use crate::model::card::Card;
use crate::model::problem::Place;
use crate::model::protocol::{Datestamp, Identifier, MetadataPrefix, SetSpec};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(blake3::Hash);

impl Serialize for ContentHash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_hex())
    }
}

impl<'de> Deserialize<'de> for ContentHash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        blake3::Hash::from_hex(<&str>::deserialize(deserializer)?)
            .map(Self)
            .map_err(de::Error::custom)
    }
}

/// One self-contained XML element: a record's metadata, or an `about`.
#[derive(Clone)]
pub struct Payload {
    pub xml: Arc<str>,
    pub hash: ContentHash,
    /// Hashes of its XML IDs. Two records that share one cannot stand in one document.
    pub xml_ids: Box<[u64]>,
}

impl Payload {
    /// For XML that has no IDs.
    pub fn new(xml: &str, form: &Canonical) -> Self {
        Self { xml: xml.into(), hash: form.hash(), xml_ids: Box::default() }
    }
}

/// One item in one format.
#[derive(Clone)]
pub struct Record {
    pub identifier: Identifier,
    pub prefix: MetadataPrefix,
    pub sets: Vec<SetSpec>,
    pub declared: Option<Datestamp>,
    /// None for a record that the sources mark as deleted.
    pub metadata: Option<Payload>,
    pub about: Vec<Payload>,
    pub place: Place,
    /// Only a live oai_dc record has one.
    pub card: Option<Box<Card>>,
}

/// The canonical form: a row of tagged parts, each ended by a byte that XML cannot hold.
/// Changing it would restamp every archive; a test pins it.
#[derive(Default)]
pub struct Canonical(Vec<u8>);

impl Canonical {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    pub fn part(&mut self, tag: u8, bytes: impl AsRef<[u8]>) {
        self.0.push(tag);
        self.0.extend_from_slice(bytes.as_ref());
        self.0.push(0);
    }

    pub fn hash(&self) -> ContentHash {
        ContentHash(blake3::hash(&self.0))
    }
}

impl Record {
    /// Of the metadata and its `about` containers; none for a deletion.
    pub fn hash(&self) -> Option<ContentHash> {
        let mut form = Canonical::with_capacity(34);
        form.part(b'M', self.metadata.as_ref()?.hash.0.as_bytes());
        self.about.iter().for_each(|about| form.part(b'B', about.hash.0.as_bytes()));
        Some(form.hash())
    }

    pub fn key(&self) -> (&Identifier, &MetadataPrefix) {
        (&self.identifier, &self.prefix)
    }
}
