//! Records as they will be served, and the canonical hash that decides whether one has changed.

use crate::model::dublin_core::DublinCore;
use crate::model::elements::Elements;
use crate::model::media::Media;
use crate::model::outline::Outline;
use crate::model::problem::Place;
use crate::model::protocol::{Datestamp, Identifier, MetadataPrefix, SetSpec};
use crate::model::scan::Scan;
use crate::plumbing::packed::Packed;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(blake3::Hash);

impl ContentHash {
    /// Enough to tell one record's texts apart.
    pub fn short(self) -> u32 {
        u32::from_be_bytes(*self.0.as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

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
    body: Body,
    pub hash: ContentHash,
    /// Hashes of its XML IDs. Two records that share one cannot stand in one document.
    pub xml_ids: Box<[u64]>,
}

#[derive(Clone)]
enum Body {
    Xml(Arc<str>),
    Packed(Arc<Packed>),
    /// With the length of its XML.
    DublinCore(Arc<DublinCore>, usize),
}

impl Payload {
    /// For XML that has no IDs.
    pub fn new(xml: &str, form: &Canonical) -> Self {
        Self { body: Body::Xml(xml.into()), hash: form.hash(), xml_ids: Box::default() }
    }

    /// The same in less memory. `model` is the XML of another record in its format.
    pub fn packed_like(self, model: &Arc<str>) -> Self {
        let Body::Xml(xml) = &self.body else { return self };
        Self { body: Body::Packed(Packed::new(xml, model).into()), ..self }
    }

    pub fn with_ids(self, xml_ids: Vec<u64>) -> Self {
        Self { xml_ids: xml_ids.into(), ..self }
    }

    pub fn of_dublin_core(record: DublinCore) -> Self {
        let mut xml = String::with_capacity(2048);
        record.write_to(&mut xml);
        let mut form = Canonical::with_capacity(xml.len());
        for element in record.elements() {
            form.part(b'E', element.term.name());
            if let Some(lang) = element.lang {
                form.part(b'L', lang);
            }
            form.part(b'T', element.text);
        }
        Self {
            body: Body::DublinCore(record.into(), xml.len()),
            hash: form.hash(),
            xml_ids: Box::default(),
        }
    }

    pub fn dublin_core(&self) -> Option<&DublinCore> {
        match &self.body {
            Body::DublinCore(record, _) => Some(record),
            Body::Xml(_) | Body::Packed(_) => None,
        }
    }

    /// The length of its XML in bytes.
    pub fn size(&self) -> usize {
        match &self.body {
            Body::Xml(xml) => xml.len(),
            Body::Packed(packed) => packed.length,
            Body::DublinCore(_, size) => *size,
        }
    }

    pub fn write_to(&self, out: &mut String) {
        match &self.body {
            Body::Xml(xml) => out.push_str(xml),
            Body::Packed(packed) => out.push_str(&packed.text()),
            Body::DublinCore(record, _) => record.write_to(out),
        }
    }

    pub fn xml(&self) -> String {
        let mut xml = String::with_capacity(self.size());
        self.write_to(&mut xml);
        xml
    }
}

/// In one format, payloads with the same hash have the same bytes, their layout included.
impl Hash for Payload {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.body {
            Body::Xml(xml) => xml.hash(state),
            Body::Packed(packed) => packed.checksum.hash(state),
            Body::DublinCore(..) => self.hash.hash(state),
        }
    }
}

/// One item in one format.
#[derive(Clone)]
pub struct Record {
    pub identifier: Identifier,
    pub prefix: MetadataPrefix,
    pub sets: Vec<SetSpec>,
    pub declared: Option<Datestamp>,
    /// There is none for a record that the sources mark as deleted.
    pub metadata: Option<Payload>,
    pub about: Vec<Payload>,
    pub place: Place,
    /// Only a live record in oai_dc has one.
    pub outline: Option<Outline>,
    /// Likewise.
    pub media: Option<Arc<Media>>,
    /// The item's, in each of its live records.
    pub scans: Option<Arc<[Scan]>>,
    /// The elements from which a takedown has removed something.
    pub withheld: Elements,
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
    /// Of the metadata, its `about` containers and its scans; none for a deletion.
    pub fn hash(&self) -> Option<ContentHash> {
        let mut form = Canonical::with_capacity(34);
        form.part(b'M', self.metadata.as_ref()?.hash.0.as_bytes());
        for about in &self.about {
            form.part(b'B', about.hash.0.as_bytes());
        }
        // A scan that is replaced keeps its address, and harvesters must hear of it all the same.
        for scan in self.scans() {
            form.part(b'S', scan.recipe().text());
        }
        Some(form.hash())
    }

    pub fn scans(&self) -> &[Scan] {
        self.scans.as_deref().unwrap_or_default()
    }

    pub fn key(&self) -> (&Identifier, &MetadataPrefix) {
        (&self.identifier, &self.prefix)
    }
}
