//! Qualified Dublin Core, which keeps refinements and EDM's links.

use super::flat;
use super::flat::ElementName;
use crate::model::item::Item;
use crate::model::protocol::format::{DC_NAMESPACE, DCTERMS_NAMESPACE, EDM_NAMESPACE, OAI_QDC};
use crate::model::record::Payload;
use crate::plumbing::xml::{WriteXml, written};
use std::sync::LazyLock;

const ROOT: &str = "oai_qdc:qualifieddc";

static START_TAG: LazyLock<String> = LazyLock::new(|| {
    let declarations = [
        ("xmlns:oai_qdc", &*OAI_QDC.namespace),
        ("xmlns:dc", DC_NAMESPACE),
        ("xmlns:dcterms", DCTERMS_NAMESPACE),
        ("xmlns:edm", EDM_NAMESPACE),
    ];
    written(|xml| xml.open_root(ROOT, &declarations, &OAI_QDC.namespace, &OAI_QDC.schema))
});

pub fn write(item: &Item) -> Payload {
    flat::write(item, &START_TAG, ROOT, |term| {
        Some(ElementName { written: term.prefixed(), hashed: term.name() })
    })
}
