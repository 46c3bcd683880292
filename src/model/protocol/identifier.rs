use super::grammar;
use super::grammar::{MOST_QUESTION_MARKS, MOST_SPACES};
use crate::plumbing::xml::is_xml_char;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::fmt::Write;
use std::sync::{Arc, LazyLock};

const LONGEST: usize = 1000;

/// An item's identifier that a request can reach on every host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identifier(Arc<str>);

fn is_uri_byte(byte: u8) -> bool {
    grammar::is_unreserved(byte) || b";/?:@&=+$,".contains(&byte)
}

impl Identifier {
    /// Keeps the text as it is, or says why no harvester could ask for it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
        if text.is_empty() {
            Err("is empty".into())
        } else if text.len() > LONGEST {
            Err(format!("is longer than {LONGEST} bytes"))
        } else if text.chars().any(|c| c.is_ascii_control() || !is_xml_char(c)) {
            Err("holds a line break or another control character".into())
        } else if text.contains("/../") {
            Err("holds \"/../\", which web servers refuse".into())
        } else if count(b' ') > MOST_SPACES || count(b'?') > MOST_QUESTION_MARKS {
            Err(format!(
                "holds more than {MOST_SPACES} spaces or {MOST_QUESTION_MARKS} question marks"
            ))
        } else {
            Ok(Self(text.into()))
        }
    }

    /// `oai:<repository>:<local>`, with what that scheme forbids percent-encoded.
    pub fn local(repository: &str, local: &str) -> Result<Self, String> {
        let mut text = ["oai:", repository, ":"].concat();
        for byte in local.bytes() {
            if is_uri_byte(byte) {
                text.push(char::from(byte));
            } else {
                let _ = write!(text, "%{byte:02X}");
            }
        }
        Self::parse(&text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_uri(&self) -> bool {
        let scheme = self.0.split_once(':').map_or("", |(scheme, _)| scheme);
        let legal = self.0.bytes().all(|byte| is_uri_byte(byte) || b"%#".contains(&byte));
        legal
            && !scheme.is_empty()
            && !scheme.contains(['/', '?', '#'])
            && Self::can_be_echoed(&self.0)
    }

    pub fn can_be_echoed(text: &str) -> bool {
        static ANY_URI: LazyLock<regex::bytes::Regex> =
            LazyLock::new(|| grammar::whole(&grammar::any_uri()));
        ANY_URI.is_match(text.as_bytes())
    }

    /// The id as it was typed, or as the path spells it.
    pub fn local_id(&self, repository: &str) -> Option<String> {
        let local = Self::local_part(self.as_str(), repository)?;
        Some(percent_encoding::percent_decode_str(local).decode_utf8_lossy().into_owned())
    }

    /// The identifiers that it could be a component of, as `a/b` is of `a`.
    pub fn wholes(&self) -> impl Iterator<Item = &str> {
        self.0.match_indices('/').map(|(end, _)| &self.0[..end])
    }

    /// The part after `oai:<repository>:`.
    pub fn local_part<'a>(text: &'a str, repository: &str) -> Option<&'a str> {
        text.strip_prefix("oai:")?.strip_prefix(repository)?.strip_prefix(':')
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn follows_oai_scheme(identifier: &Identifier, repository: &str) -> bool {
    Identifier::local_part(identifier.as_str(), repository).is_some_and(|local| {
        !local.is_empty() && local.bytes().all(|byte| is_uri_byte(byte) || byte == b'%')
    })
}

/// A dotted name whose labels each begin with a letter.
pub fn is_repository_identifier(text: &str) -> bool {
    let is_label = |label: &str| {
        label.starts_with(|c: char| c.is_ascii_alphabetic())
            && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    text.contains('.') && text.split('.').all(is_label)
}
