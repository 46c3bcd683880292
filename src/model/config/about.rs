//! `about` containers for rights and provenance, as a record or the configuration states them.

use crate::model::config::section::{Section, date, uri};
use crate::model::node::Node;
use crate::model::problem::Problem;
use crate::model::protocol::{Datestamp, format};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct About {
    /// A URI, or a statement in words.
    pub rights: Option<Arc<str>>,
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
}

impl About {
    pub fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Self {
        let mut section = Section::new(node, "`about`", problems);
        let rights = section.text("rights").map(Arc::from);
        let provenance = section
            .node("provenance")
            .and_then(|node| Provenance::from_node(node, section.problems));
        section.finish();
        Self { rights, provenance }
    }
}
