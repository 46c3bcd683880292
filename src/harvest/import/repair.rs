//! Gets a response out of what a broken server sends.

use crate::model::problem::Problem;
use crate::pipeline::parse::xml;
use crate::plumbing::pattern::pattern;
use encoding_rs::Encoding;
use regex::Captures;
use std::borrow::Cow;

/// Without what PHP prints before and after it. Its declaration stays, for the encoding.
pub fn response_in(body: &[u8]) -> &[u8] {
    let Some(name) =
        memchr::memmem::find(body, b"OAI-PMH xmlns").or(memchr::memmem::find(body, b"<OAI-PMH"))
    else {
        return body;
    };
    let root = memchr::memrchr(b'<', &body[..=name]).unwrap_or(0);
    let start = memchr::memmem::rfind(&body[..root], b"<?xml ").unwrap_or(root);
    let end = memchr::memmem::rfind(body, b"OAI-PMH>").filter(|&end| end > name + 1);
    &body[start..end.map_or(body.len(), |end| end + "OAI-PMH>".len())]
}

/// By XML's own rule. Only where that fails does the header count, since servers send it unasked.
pub fn decode<'a>(bytes: &'a [u8], content_type: &str) -> Result<Cow<'a, str>, Problem> {
    xml::decode(bytes, None).or_else(|problem| {
        let label = pattern!(r#"(?i)charset\s*=\s*"?([\w-]+)"#).captures(content_type);
        match label.and_then(|label| Encoding::for_label_no_replacement(label[1].as_bytes())) {
            Some(encoding) => xml::decode(bytes, Some(encoding)),
            None => Err(problem),
        }
    })
}

/// Drops declarations and whatever stands before the root, and turns HTML's entities and a bare &
/// into XML.
pub fn mended(text: &str) -> String {
    let root = pattern!(r"<(?:\w+:)?OAI-PMH\s").find(text).map_or(0, |root| root.start());
    let suspects = pattern!(r"(?s)<!\[CDATA\[.*?\]\]>|<\?xml\s[^>]*>|&(?:#?\w+;)?");
    let mend = |found: &Captures| match &found[0] {
        declaration if declaration.starts_with("<?") => String::new(),
        sound if sound.starts_with("<!") || sound.starts_with("&#") => sound.to_owned(),
        entity => html_escape::encode_quoted_attribute(&html_escape::decode_html_entities(entity))
            .into_owned(),
    };
    suspects.replace_all(&text[root..], mend).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_no_xml_changes() {
        assert_eq!(
            mended(
                "<b>Notice</b><OAI-PMH a='1'><?xml version='1.0'?>&eacute;&lt;&#38; & \
                 &x;<![CDATA[&]]>"
            ),
            "<OAI-PMH a='1'>é&lt;&#38; &amp; &amp;x;<![CDATA[&]]>"
        );
        assert_eq!(
            response_in(b"<br/><OAI-PMH xmlns=''></OAI-PMH>\0"),
            b"<OAI-PMH xmlns=''></OAI-PMH>"
        );
    }
}
