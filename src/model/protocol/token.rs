//! Resumption tokens: a list, the key to go on from, and the harvest's `until` if it had one.

use super::{Datestamp, Verb, grammar};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::LazyLock;

/// A record's place in every list that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(u64, u64)", into = "(u64, u64)")]
pub struct Key {
    /// As [`Datestamp::digits`] gives it.
    pub stamp: u64,
    pub sequence: u64,
}

impl Key {
    pub fn new(stamp: Datestamp, sequence: u64) -> Self {
        Self { stamp: stamp.digits(), sequence }
    }
}

impl From<(u64, u64)> for Key {
    fn from((stamp, sequence): (u64, u64)) -> Self {
        Self { stamp, sequence }
    }
}

impl From<Key> for (u64, u64) {
    fn from(key: Key) -> Self {
        (key.stamp, key.sequence)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:014}{:010}", self.stamp, self.sequence)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListKind {
    Records,
    Identifiers,
}

impl ListKind {
    pub const ALL: [Self; 2] = [Self::Records, Self::Identifiers];

    pub fn of(verb: Verb) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.verb() == verb)
    }

    pub fn verb(self) -> Verb {
        match self {
            Self::Records => Verb::ListRecords,
            Self::Identifiers => Verb::ListIdentifiers,
        }
    }

    /// Stands for the verb in tokens and file names.
    pub fn letter(self) -> &'static str {
        match self {
            Self::Records => "r",
            Self::Identifiers => "i",
        }
    }
}

pub struct Token<'a> {
    pub list: &'a str,
    pub kind: ListKind,
    pub key: Key,
    pub until: Option<u64>,
}

impl<'a> Token<'a> {
    /// The token's syntax. `group` opens the capture group of each part, which hosts name or
    /// number.
    pub fn pattern(letters: &str, group: impl Fn(&str) -> String) -> String {
        let [list, kind, key, stamp, tail] = ["name", "kind", "key", "lo", "tail"].map(group);
        format!(
            r"{list}[0-9a-f]{{16}})                 # the list,
            -{kind}{letters})                       # a letter for the verb,
            -{key}{stamp}\d{{14}})\d{{10}})         # the datestamp and number to go on from,
            {tail}(?:-\d{{14}})?)                   # and perhaps an until
            "
        )
    }

    /// Captures the list, the letter, the key, the key's stamp, and `-until` or nothing.
    pub fn numbered_pattern() -> String {
        Self::pattern("[ri]", |_| "(".into())
    }

    pub fn parse(text: &'a str, verb: Verb) -> Option<Self> {
        static SYNTAX: LazyLock<regex::bytes::Regex> =
            LazyLock::new(|| grammar::whole(&Token::numbered_pattern()));
        let parts = SYNTAX.captures(text.as_bytes())?;
        let part = |number| parts.get(number).map_or("", |found| &text[found.range()]);
        let key = Key { stamp: part(4).parse().ok()?, sequence: part(3)[14..].parse().ok()? };
        let kind = ListKind::of(verb).filter(|kind| kind.letter() == part(2))?;
        Some(Self {
            list: part(1),
            kind,
            key,
            until: part(5).get(1..).and_then(|digits| digits.parse().ok()),
        })
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}-{}", self.list, self.kind.letter(), self.key)?;
        self.until.map_or(Ok(()), |until| write!(f, "-{until:014}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKEN: &str = "0123456789abcdef-r-202403011020300000000042";

    #[test]
    fn a_token_is_read_as_it_was_written() {
        for (tail, until) in [("", None), ("-00010101235959", Some(10_101_235_959))] {
            let text = [TOKEN, tail].concat();
            let token = Token::parse(&text, Verb::ListRecords).unwrap();
            assert_eq!(token.key, Key { stamp: 20_240_301_102_030, sequence: 42 });
            assert_eq!((token.until, token.to_string()), (until, text.clone()));
        }
    }

    #[test]
    fn a_token_for_another_verb_or_with_a_flaw_is_refused() {
        assert!(Token::parse(TOKEN, Verb::ListIdentifiers).is_none());
        for text in
            [&TOKEN[1..], &TOKEN.to_uppercase(), &format!("{TOKEN}-"), &format!("{TOKEN}\n")]
        {
            assert!(Token::parse(text, Verb::ListRecords).is_none(), "{text}");
        }
    }
}
