//! The vocabulary of OAI-PMH 2.0. Every rule of the protocol that a host needs is stated here,
//! once.

mod datestamp;
mod error_code;
pub mod format;
pub mod grammar;
mod header;
mod identifier;
mod request;
mod set_spec;
mod token;

pub use datestamp::{Datestamp, Granularity};
pub use error_code::ErrorCode;
pub use format::{Format, MetadataPrefix};
pub use header::Header;
pub use identifier::{Identifier, follows_oai_scheme, is_repository_identifier};
pub use request::{Argument, FORMS, Form, Request, Verb};
pub use set_spec::SetSpec;
pub use token::{Key, ListKind, Token};

pub const NAMESPACE: &str = "http://www.openarchives.org/OAI/2.0/";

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
