//! Writing XML, and walking it once it is parsed.

pub mod stream;
mod tree;
mod writer;

pub use tree::{Element, Tree};
pub use writer::{WriteXml, written};

pub const XSI_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema-instance";
pub const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

/// Whether XML 1.0 has a way to carry the character.
pub fn is_xml_char(c: char) -> bool {
    !matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}

/// The text without the characters that XML forbids. Those that stand between words, as the
/// vertical tab does that FileMaker and Word write for a line break, leave a space.
pub fn xml_text(text: &str) -> String {
    text.replace(['\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\x1f'], " ")
        .replace(|c| !is_xml_char(c), "")
}

/// The byte offset of the first character that XML forbids.
pub fn find_forbidden_char(text: &str) -> Option<usize> {
    // A scan without branches settles nearly every text; U+FFFE and U+FFFF begin with 0xEF.
    let suspect = |byte: u8| {
        (byte < 0x20) & (byte != b'\n') & (byte != b'\t') & (byte != b'\r') | (byte == 0xef)
    };
    if !text.bytes().fold(false, |found, byte| found | suspect(byte)) {
        return None;
    }
    text.find(|c| !is_xml_char(c))
}
