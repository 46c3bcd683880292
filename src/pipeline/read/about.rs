//! `about` containers for rights and provenance, as a record or the configuration states them.

use super::Node;
use super::record::{Canonical, Payload};
use crate::model::config::section::{Section, date, uri};
use crate::model::problem::Problem;
use crate::model::protocol::{Datestamp, Identifier, XSI_NAMESPACE, format};
use html_escape::encode_text;

#[derive(Clone, Default)]
pub struct About {
    /// A URI, or a statement in words.
    pub rights: Option<String>,
    pub provenance: Option<Provenance>,
}

/// Where a record was harvested from. Dates keep the granularity that they were written in.
#[derive(Clone)]
pub struct Provenance {
    pub base_url: String,
    /// The record's own, if none is given.
    pub identifier: Option<String>,
    pub datestamp: String,
    pub namespace: String,
    pub harvest_date: String,
    pub altered: bool,
}

pub const PROVENANCE_NAMESPACE: &str = "http://www.openarchives.org/OAI/2.0/provenance";

fn container(name: &str, namespace: &str, inside: &str) -> String {
    let schema = format!("{}.xsd", namespace.trim_end_matches('/'));
    format!(
        r#"<{name} xmlns="{namespace}" xmlns:xsi="{XSI_NAMESPACE}" xsi:schemaLocation="{namespace} {schema}">{inside}</{name}>"#
    )
}

fn protocol_date(text: &str) -> Result<String, String> {
    date(text)
        .map(|stamp: Datestamp| if text.len() == 10 { text.to_owned() } else { stamp.to_string() })
}

impl Provenance {
    fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Option<Self> {
        let mut section = Section::new(node, "`provenance`", problems);
        section.require("base_url", "base_url: https://old.example.org/oai");
        section.require("harvest_date", "harvest_date: 2024-03-01");
        let (base_url, harvest_date) =
            (section.parsed("base_url", uri), section.parsed("harvest_date", protocol_date));
        let (identifier, datestamp) =
            (section.parsed("identifier", uri), section.parsed("datestamp", protocol_date));
        let namespace = section
            .parsed("namespace", uri)
            .unwrap_or_else(|| format::OAI_DC.namespace.to_string());
        let altered = section.flag("altered").unwrap_or(false);
        section.finish();
        Some(Self {
            base_url: base_url?,
            identifier,
            datestamp: datestamp.or(harvest_date.clone())?,
            namespace,
            harvest_date: harvest_date?,
            altered,
        })
    }

    /// `earlier` is the `originDescription` that the record already came with, if any.
    pub fn xml(&self, record: &str, earlier: &str) -> String {
        let parts = [
            ("baseURL", &*self.base_url),
            ("identifier", self.identifier.as_deref().unwrap_or(record)),
            ("datestamp", &self.datestamp),
            ("metadataNamespace", &self.namespace),
        ];
        let parts =
            parts.map(|(name, text)| format!("<{name}>{}</{name}>", encode_text(text))).concat();
        let Self { harvest_date, altered, .. } = self;
        let origin = format!(
            r#"<originDescription harvestDate="{harvest_date}" altered="{altered}">{parts}{earlier}</originDescription>"#
        );
        container("provenance", PROVENANCE_NAMESPACE, &origin)
    }
}

fn rights_xml(rights: &str) -> String {
    let text = encode_text(rights);
    let inside = if rights.contains("://") && uri(rights).is_ok() {
        format!(r#"<rightsReference ref="{text}"/>"#)
    } else {
        format!(
            r#"<rightsDefinition>{}<dc:rights>{text}</dc:rights></oai_dc:dc></rightsDefinition>"#,
            *super::mapping::OAI_DC_ROOT
        )
    };
    container("rights", "http://www.openarchives.org/OAI/2.0/rights/", &inside)
}

fn payload(xml: String, parts: &[&str]) -> Payload {
    let mut form = Canonical::default();
    parts.iter().for_each(|part| form.part(b'T', part));
    Payload { xml: xml.into(), hash: form.hash(), xml_ids: Box::default() }
}

impl About {
    pub fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Self {
        let mut section = Section::new(node, "`about`", problems);
        let rights = section.text("rights");
        let provenance = section
            .node("provenance")
            .and_then(|node| Provenance::from_node(node, section.problems));
        section.finish();
        Self { rights, provenance }
    }

    /// Adds to `containers` each of these whose kind is not there yet.
    pub fn fill(&self, identifier: &Identifier, containers: &mut Vec<Payload>) {
        let lacks = |containers: &[Payload], kind: &str| {
            let root = |about: &Payload| {
                about.xml[1..].split([' ', '>']).next().is_some_and(|name| name.ends_with(kind))
            };
            !containers.iter().any(root)
        };
        if let Some(rights) = self.rights.as_ref().filter(|_| lacks(containers, "rights")) {
            containers.push(payload(rights_xml(rights), &["rights", rights]));
        }
        if let Some(origin) = self.provenance.as_ref().filter(|_| lacks(containers, "provenance")) {
            let name = origin.identifier.as_deref().unwrap_or(identifier.as_str());
            let altered = if origin.altered { "altered" } else { "" };
            let parts = [
                &*origin.base_url,
                name,
                &origin.datestamp,
                &origin.namespace,
                &origin.harvest_date,
                altered,
            ];
            containers.push(payload(origin.xml(name, ""), &parts));
        }
    }
}
