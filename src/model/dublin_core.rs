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
    /// Some text needs escaping. A record is written once for each of its lists, so this is found
    /// out beforehand.
    has_markup: bool,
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
        let has_markup = memchr::memchr3(b'&', b'<', b'>', texts.as_bytes()).is_some();
        Self { root, texts, parts, has_markup }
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
            let (start_tag, end_tag) = term.tags();
            match lang {
                Some(lang) => xml.open_with(term.prefixed(), &[("xml:lang", lang)]),
                None => xml.raw(start_tag),
            };
            if self.has_markup {
                xml.text(text);
            } else {
                xml.raw(text);
            }
            xml.raw(end_tag);
        }
        xml.close(self.root.name);
    }
}
