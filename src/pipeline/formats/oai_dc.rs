//! Simple Dublin Core, in which every item is served. A refinement folds into its element.

use super::flat;
use super::flat::ElementName;
use crate::model::item::Item;
use crate::model::protocol::format::{DC_NAMESPACE, OAI_DC};
use crate::model::record::Payload;
use crate::model::term::Term;
use crate::plumbing::xml::{WriteXml, written};
use std::sync::LazyLock;

const ROOT: &str = "oai_dc:dc";

static START_TAG: LazyLock<String> = LazyLock::new(|| {
    let declarations = [("xmlns:oai_dc", &*OAI_DC.namespace), ("xmlns:dc", DC_NAMESPACE)];
    written(|xml| xml.open_root(ROOT, &declarations, &OAI_DC.namespace, &OAI_DC.schema))
});

pub fn element_name(term: Term) -> Option<ElementName> {
    Some(ElementName { written: term.prefixed_element()?, hashed: term.element()? })
}

pub fn write(item: &Item) -> Payload {
    flat::write(item, &START_TAG, ROOT, element_name)
}

/// A record of one element, as descriptions and rights use it.
pub fn with_one(element: &str, text: &str) -> String {
    written(|xml| xml.raw(&START_TAG).element(element, text).close(ROOT))
}
