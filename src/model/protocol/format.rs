//! Metadata formats, and the ones that are recognised without being declared.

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

const fn format(prefix: &'static str, namespace: &'static str, schema: &'static str) -> Format {
    Format {
        prefix: MetadataPrefix(Cow::Borrowed(prefix)),
        namespace: Cow::Borrowed(namespace),
        schema: Cow::Borrowed(schema),
    }
}

pub const DC_NAMESPACE: &str = "http://purl.org/dc/elements/1.1/";
pub const DCTERMS_NAMESPACE: &str = "http://purl.org/dc/terms/";
pub const EDM_NAMESPACE: &str = "http://www.europeana.eu/schemas/edm/";

pub static OAI_DC: Format = format(
    "oai_dc",
    "http://www.openarchives.org/OAI/2.0/oai_dc/",
    "http://www.openarchives.org/OAI/2.0/oai_dc.xsd",
);
pub static OAI_QDC: Format = format(
    "oai_qdc",
    "http://worldcat.org/xmlschemas/qdc-1.0/",
    "http://worldcat.org/xmlschemas/qdc/1.0/qdc-1.0.xsd",
);
pub static MODS: Format = format(
    "mods",
    "http://www.loc.gov/mods/v3",
    "http://www.loc.gov/standards/mods/v3/mods-3-8.xsd",
);
pub static MARC21: Format = format(
    "marc21",
    "http://www.loc.gov/MARC21/slim",
    "http://www.loc.gov/standards/marcxml/schema/MARC21slim.xsd",
);
pub static METS: Format =
    format("mets", "http://www.loc.gov/METS/", "http://www.loc.gov/standards/mets/mets.xsd");
pub static EAD: Format = format("ead", "urn:isbn:1-931666-22-9", "http://www.loc.gov/ead/ead.xsd");
pub static EAD3: Format =
    format("ead3", "http://ead3.archivists.org/schema/", "https://www.loc.gov/ead/ead3.xsd");
pub static TEI: Format = format(
    "tei",
    "http://www.tei-c.org/ns/1.0",
    "https://tei-c.org/release/xml/tei/custom/schema/xsd/tei_all.xsd",
);

pub static LIDO: Format = format(
    "lido",
    "http://www.lido-schema.org",
    "http://www.lido-schema.org/schema/v1.1/lido-v1.1.xsd",
);
/// A prefix stands for one namespace, and each of DataCite's versions has its own.
pub static DATACITE: [Format; 4] = [
    format(
        "datacite",
        "http://datacite.org/schema/kernel-4",
        "https://schema.datacite.org/meta/kernel-4/metadata.xsd",
    ),
    format(
        "datacite3",
        "http://datacite.org/schema/kernel-3",
        "https://schema.datacite.org/meta/kernel-3/metadata.xsd",
    ),
    format(
        "datacite22",
        "http://datacite.org/schema/kernel-2.2",
        "https://schema.datacite.org/meta/kernel-2.2/metadata.xsd",
    ),
    format(
        "datacite21",
        "http://datacite.org/schema/kernel-2.1",
        "https://schema.datacite.org/meta/kernel-2.1/metadata.xsd",
    ),
];

fn opt_in<'a>() -> impl Iterator<Item = &'a Format> {
    DATACITE.iter().chain([&LIDO])
}

/// Built in, but only for files that `sources` names. A declared format of the same name is not.
pub fn is_opt_in(format: &Format) -> bool {
    opt_in().any(|known| std::ptr::eq(known, format))
}

/// An EDM record's root is RDF's.
pub static EDM: Format = format(
    "edm",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "https://www.europeana.eu/schemas/edm/EDM.xsd",
);
pub static OAI_OPENAIRE: Format = format(
    "oai_openaire",
    "http://namespace.openaire.eu/schema/oaire/",
    "https://www.openaire.eu/schema/repo-lit/4.0/openaire.xsd",
);

/// The formats that can be written from any item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generated {
    Edm,
    Marc21,
    Mods,
    OaiOpenaire,
}

impl Generated {
    pub const ALL: [Self; 4] = [Self::Edm, Self::Marc21, Self::Mods, Self::OaiOpenaire];

    pub fn format(self) -> &'static Format {
        match self {
            Self::Edm => &EDM,
            Self::Marc21 => &MARC21,
            Self::Mods => &MODS,
            Self::OaiOpenaire => &OAI_OPENAIRE,
        }
    }
}

/// Every format that a source can be in. A declared one takes the place of a built-in one.
pub fn known(declared: &[Format]) -> impl Iterator<Item = &Format> {
    let built_in = [&MODS, &MARC21, &METS, &EAD, &EAD3, &TEI, &OAI_DC, &OAI_QDC];
    let is_free = |format: &&Format| declared.iter().all(|own| own.prefix != format.prefix);
    declared.iter().chain(built_in.into_iter().chain(opt_in()).filter(is_free))
}
