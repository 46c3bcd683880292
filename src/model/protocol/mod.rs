//! The vocabulary of OAI-PMH 2.0. Every rule of the protocol that a host needs is stated here,
//! once.

mod datestamp;
mod error_code;
pub mod format;
pub mod grammar;
mod identifier;
mod request;
mod set_spec;
mod token;

pub use datestamp::{Datestamp, Granularity};
pub use error_code::ErrorCode;
pub use format::{Format, MetadataPrefix};
pub use identifier::{Identifier, follows_oai_scheme, is_repository_identifier};
pub use request::{Argument, FORMS, Form, Request, Verb};
pub use set_spec::SetSpec;
pub use token::{Key, ListKind, Token};

pub const NAMESPACE: &str = "http://www.openarchives.org/OAI/2.0/";
pub const XSI_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema-instance";

/// How long a repository remembers what it deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeletedRecords {
    Persistent,
    Transient,
    No,
}

impl DeletedRecords {
    pub const NAMED: [(&str, Self); 3] =
        [("persistent", Self::Persistent), ("transient", Self::Transient), ("no", Self::No)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// Whether XML 1.0 has a way to carry the character.
pub fn is_xml_char(c: char) -> bool {
    !matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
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
