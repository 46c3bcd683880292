//! Simple Dublin Core, in which every item is served. A refinement folds into its element.

use super::flat;
use super::flat::ElementName;
use crate::model::item::Item;
use crate::model::protocol::format::{DC_NAMESPACE, OAI_DC};
use crate::model::record::Payload;
use crate::model::term::Term;
use crate::plumbing::xml::{WriteXml, written};
use std::borrow::Cow;
use std::sync::LazyLock;

const ROOT: &str = "oai_dc:dc";

static START_TAG: LazyLock<String> = LazyLock::new(|| {
    let declarations = [("xmlns:oai_dc", &*OAI_DC.namespace), ("xmlns:dc", DC_NAMESPACE)];
    written(|xml| xml.open_root(ROOT, &declarations, &OAI_DC.namespace, &OAI_DC.schema))
});

pub fn element_name(term: Term) -> Option<ElementName> {
    term.element()
        .map(|element| ElementName { written: element.prefixed(), hashed: element.name() })
}

pub fn write(item: &Item) -> Payload {
    flat::write(item, &START_TAG, ROOT, element_name)
}

/// One element of a record.
pub struct Value<'a> {
    pub element: &'a str,
    /// Empty if there is none.
    pub lang: &'a str,
    pub text: Cow<'a, str>,
}

/// Reads back what [`write`] wrote. It needs no parser, since each `<` there begins a tag.
pub fn values(xml: &str) -> impl Iterator<Item = Value<'_>> {
    let mut rest = xml.get(START_TAG.len()..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (tag, after) = rest.strip_prefix("<dc:")?.split_once(['>'])?;
        let (text, after) = after.split_at(memchr::memchr(b'<', after.as_bytes())?);
        let (element, lang) = match tag.strip_suffix('"') {
            Some(with_lang) => with_lang.split_once(" xml:lang=\"")?,
            None => (tag, ""),
        };
        rest = after.get("</dc:>".len() + element.len()..)?;
        let text = match memchr::memchr(b'&', text.as_bytes()) {
            Some(_) => html_escape::decode_html_entities(text),
            None => text.into(),
        };
        Some(Value { element, lang, text })
    })
}

/// A record of one element, as descriptions and rights use it.
pub fn with_one(element: &str, text: &str) -> String {
    written(|xml| xml.raw(&START_TAG).element(element, text).close(ROOT))
}
