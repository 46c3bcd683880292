//! An item's statements as a record in Dublin Core has them. Every item has such a record, so it is
//! kept small: its XML is written only when a file needs it, and the page's catalogue reads the
//! same statements.

use super::term::Term;
use crate::plumbing::xml::WriteXml;

pub struct Root {
    pub name: &'static str,
    pub start_tag: String,
}

pub struct DublinCore {
    root: &'static Root,
    /// Each statement's language and text, one after another.
    texts: String,
    /// Each statement's term, and the lengths of its language and its text.
    parts: Vec<(Term, u32, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Element<'a> {
    pub term: Term,
    pub lang: Option<&'a str>,
    pub text: &'a str,
}

impl DublinCore {
    pub fn new(root: &'static Root, elements: &[Element]) -> Self {
        let lengths =
            |one: &Element| (one.term, one.lang.map_or(0, str::len) as u32, one.text.len() as u32);
        let parts: Vec<_> = elements.iter().map(lengths).collect();
        let mut texts =
            String::with_capacity(parts.iter().map(|(_, lang, text)| (lang + text) as usize).sum());
        for element in elements {
            texts.extend([element.lang.unwrap_or_default(), element.text]);
        }
        Self { root, texts, parts }
    }

    pub fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        let mut rest = self.texts.as_str();
        self.parts.iter().map(move |&(term, lang_length, text_length)| {
            let (lang, after) = rest.split_at(lang_length as usize);
            let (text, after) = after.split_at(text_length as usize);
            rest = after;
            Element { term, lang: (!lang.is_empty()).then_some(lang), text }
        })
    }

    pub fn write_to(&self, xml: &mut String) {
        xml.raw(&self.root.start_tag);
        for Element { term, lang, text } in self.elements() {
            xml.element_with(term.prefixed(), lang.map(|lang| ("xml:lang", lang)).as_slice(), text);
        }
        xml.close(self.root.name);
    }
}
