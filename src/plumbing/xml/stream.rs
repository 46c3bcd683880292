//! Reads XML piece by piece, for documents that are too large for a tree.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;

pub struct Stream<'a>(Reader<&'a [u8]>);

pub struct Tag<'a>(BytesStart<'a>);

pub enum Piece<'a> {
    Open(Tag<'a>),
    Text(Cow<'a, str>),
    Close,
}

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// The values of the attributes with this local name.
    pub fn attributes(&self, name: &str) -> impl Iterator<Item = Cow<'_, str>> {
        let mut all = self.0.attributes();
        all.with_checks(false);
        let named = all
            .map_while(Result::ok)
            .filter(move |given| given.key.local_name().into_inner() == name);
        named.filter_map(|given| given.normalized_value(XmlVersion::Implicit1_0).ok())
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attributes(name).next()
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.attribute(name)?.parse().ok()
    }

    pub fn flag(&self, name: &str) -> bool {
        matches!(self.attribute(name).as_deref(), Some("1" | "true"))
    }
}

/// Each method fails with what is wrong with the XML.
impl<'a> Stream<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self(reader)
    }

    /// There is none at the end of the document.
    fn next_or_end(&mut self) -> Result<Option<Piece<'a>>, String> {
        loop {
            return Ok(Some(match self.0.read_event().map_err(|error| error.to_string())? {
                Event::Start(tag) => Piece::Open(Tag(tag)),
                Event::End(_) => Piece::Close,
                Event::Text(text) => Piece::Text(text.xml10_content()),
                Event::CData(text) => Piece::Text(text.xml10_content()),
                Event::GeneralRef(name) => {
                    match name.resolve_char_ref().map_err(|error| error.to_string())? {
                        Some(c) => Piece::Text(c.to_string().into()),
                        None => Piece::Text(
                            resolve_xml_entity(&name).ok_or("an entity is unknown")?.into(),
                        ),
                    }
                }
                Event::Eof => return Ok(None),
                _ => continue,
            }));
        }
    }

    pub fn next(&mut self) -> Result<Piece<'a>, String> {
        self.next_or_end()?.ok_or_else(|| "the XML is cut short".into())
    }

    /// The next start tag at any depth.
    pub fn next_tag(&mut self) -> Result<Option<Tag<'a>>, String> {
        loop {
            match self.next_or_end()? {
                Some(Piece::Open(tag)) => return Ok(Some(tag)),
                Some(_) => {}
                None => return Ok(None),
            }
        }
    }

    /// The next child of the open element, which the caller must then read to its end.
    pub fn next_child(&mut self) -> Result<Option<Tag<'a>>, String> {
        loop {
            match self.next()? {
                Piece::Open(tag) => return Ok(Some(tag)),
                Piece::Text(_) => {}
                Piece::Close => return Ok(None),
            }
        }
    }

    /// Reads the open element to its end, and gives all the text in it.
    pub fn text(&mut self) -> Result<String, String> {
        let (mut text, mut depth) = (String::new(), 1);
        while depth > 0 {
            match self.next()? {
                Piece::Open(_) => depth += 1,
                Piece::Text(more) => text += &more,
                Piece::Close => depth -= 1,
            }
        }
        Ok(text)
    }

    pub fn skip(&mut self) -> Result<(), String> {
        self.text().map(drop)
    }
}
