//! Metadata formats, and the two kinds of Dublin Core in which any item can be served.

use super::grammar::is_unreserved;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MetadataPrefix(Cow<'static, str>);

impl MetadataPrefix {
    pub fn parse(text: &str) -> Option<Self> {
        (!text.is_empty() && text.len() <= 64 && text.bytes().all(is_unreserved))
            .then(|| Self(text.to_owned().into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for MetadataPrefix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    pub prefix: MetadataPrefix,
    pub namespace: Cow<'static, str>,
    pub schema: Cow<'static, str>,
}

impl Format {
    pub const fn new(prefix: &'static str, namespace: &'static str, schema: &'static str) -> Self {
        Self {
            prefix: MetadataPrefix(Cow::Borrowed(prefix)),
            namespace: Cow::Borrowed(namespace),
            schema: Cow::Borrowed(schema),
        }
    }
}

pub const DC_NAMESPACE: &str = "http://purl.org/dc/elements/1.1/";
pub const DCTERMS_NAMESPACE: &str = "http://purl.org/dc/terms/";
pub const EDM_NAMESPACE: &str = "http://www.europeana.eu/schemas/edm/";

pub static OAI_DC: Format = Format::new(
    "oai_dc",
    "http://www.openarchives.org/OAI/2.0/oai_dc/",
    "http://www.openarchives.org/OAI/2.0/oai_dc.xsd",
);
pub static OAI_QDC: Format = Format::new(
    "oai_qdc",
    "http://worldcat.org/xmlschemas/qdc-1.0/",
    "http://worldcat.org/xmlschemas/qdc/1.0/qdc-1.0.xsd",
);

/// The formats of the standards that the program knows.
#[derive(Clone, Default)]
pub struct BuiltIn {
    /// A source can be in one of these, and is then served as it is.
    pub originals: Vec<&'static Format>,
    /// These can be written from any item.
    pub generated: Vec<&'static Format>,
}

impl BuiltIn {
    /// Every format in which originals are served. A declared one takes the place of a built-in one
    /// with its prefix.
    pub fn originals_with<'a>(
        &'a self,
        declared: &'a [Format],
    ) -> impl Iterator<Item = &'a Format> {
        let is_free = |format: &&Format| declared.iter().all(|own| own.prefix != format.prefix);
        declared.iter().chain(self.originals.iter().copied().filter(is_free))
    }
}
