//! The small part of server-side includes that nginx and Apache read alike. `docs/design.md` lists
//! the variables that a host sets before it includes a file.
//!
//! nginx cannot nest `if`, and Apache allows no backslash in an expression. Neither compares
//! numbers, so order is tested by a pattern over `A x B x 0123456789`: the two share a beginning,
//! and their next digits stand in that order in the row at the end.

use crate::model::site::SitePath;
use std::fmt::{Display, Write};

/// Matches `AxBx0123456789` when A ≤ B.
pub const IN_ORDER: &str = r"^(\d*)(?:x\1x|(\d)\d*x\1(\d)\d*x\d*\2\d*\3)";
/// Matches `AxBxCx0123456789` when A ≤ B ≤ C.
pub const WITHIN: &str = concat!(
    r"^(?=(\d*)(?:x\1x|(\d)\d*x\1(\d)\d*x\d*x\d*\2\d*\3))", // A ≤ B
    r"\d*x(\d*)(?:x\4x|(\d)\d*x\4(\d)\d*x\d*\5\d*\6)",      // B ≤ C
);

/// Ends every answer. The envelope prints `oai_fault`, so a response that lost a file, or part of
/// one, ends in an error.
pub const DONE: &str = r#"<!--#set var="oai_fault" value="" -->"#;
pub const END_IF: &str = "<!--#endif -->";
/// Begins a file whose patterns need `\x` or an end-of-text anchor.
pub const PATTERN_MARKS: &str =
    r#"<!--#set var="x" value="$oai_hex" --><!--#set var="z" value="$oai_end" -->"#;

pub fn answer(xml: &str) -> String {
    [xml, DONE].concat()
}

pub fn include(path: &SitePath) -> String {
    include_named(path.in_data())
}

/// `path` is relative to the data folder, and may hold variables.
pub fn include_named(path: &str) -> String {
    [r#"<!--#include virtual="${oai_root}/"#, path, r#"" -->"#].concat()
}

pub fn echo(variable: &str) -> String {
    format!(r#"<!--#echo encoding="none" var="{variable}" -->"#)
}

pub fn set(variable: &str, value: &str) -> String {
    format!("<!--#set var=\"{variable}\" value='{value}' -->")
}

pub fn in_order(low: impl Display, high: impl Display) -> String {
    format!("{low}x{high}x0123456789 = /$oai_order/")
}

pub fn open_guard(stamp: u64, text: &mut String) {
    let _ = write!(
        text,
        r#"<!--#if expr="${{oai_lo}}x{stamp:014}x${{oai_hi}}x0123456789 = /$oai_within/" -->"#
    );
}

/// A pattern for exactly these bytes, in which nothing is left that a server would read as syntax.
pub fn pattern(bytes: &[u8]) -> String {
    let mut pattern = String::new();
    for &byte in bytes {
        let _ = match byte {
            b'.' => pattern.write_str("[.]"),
            _ if byte.is_ascii_alphanumeric() || b":_-%".contains(&byte) => {
                pattern.write_char(byte.into())
            }
            _ => write!(pattern, "${{x}}{byte:02x}"),
        };
    }
    pattern
}

pub fn name_is(variable: &str, name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":_-./%".contains(&byte));
    if is_word {
        ["$", variable, " = ", name].concat()
    } else {
        format!("${variable} = /^{}${{z}}/", pattern(name.as_bytes()))
    }
}

/// A chain of `if`, `elif` and `else`.
#[derive(Default)]
pub struct Choice {
    text: String,
    needs_marks: bool,
}

impl Choice {
    pub fn with_room(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), needs_marks: false }
    }

    pub fn when(&mut self, condition: &str, body: &str) {
        self.needs_marks |=
            condition.ends_with('/') && (condition.contains("${x}") || condition.contains("${z}"));
        let keyword = if self.text.is_empty() { "<!--#if expr=\"" } else { "<!--#elif expr=\"" };
        self.text.extend([keyword, condition, "\" -->", body]);
    }

    pub fn otherwise(mut self, body: &str) -> String {
        if self.text.is_empty() {
            return body.to_owned();
        }
        if self.needs_marks {
            self.text.insert_str(0, PATTERN_MARKS);
        }
        self.text.extend(["<!--#else -->", body, END_IF]);
        self.text
    }
}
