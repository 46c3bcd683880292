//! Leaves of a value only what XML can carry, and warns of whatever that costs.

use crate::model::item::Statement;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::term::Term;
use crate::pipeline::read::xml::forbidden_character;
use crate::plumbing::html::{html_to_text, looks_like_html};
use crate::plumbing::xml::{find_forbidden_char, is_xml_char};
use std::borrow::Cow;

/// A statement as the source has it.
pub struct Uncleaned<'r> {
    pub term: Term,
    pub text: Cow<'r, str>,
    pub lang: Option<&'r str>,
    /// The text is HTML, to be reduced.
    pub is_html: bool,
    pub line: usize,
}

fn is_language_tag(tag: &str) -> bool {
    let mut parts = tag.split(['-', '_']);
    let fits = |part: &str, allowed: fn(&u8) -> bool| {
        (1..=8).contains(&part.len()) && part.as_bytes().iter().all(allowed)
    };
    parts.next().is_some_and(|first| fits(first, u8::is_ascii_alphabetic))
        && parts.all(|part| fits(part, u8::is_ascii_alphanumeric))
}

/// None if nothing is left.
pub fn clean(value: Uncleaned, problems: &mut Vec<Problem>) -> Option<Statement> {
    let Uncleaned { term, mut text, lang, is_html, line } = value;
    let name = term.name();
    let mut warn = |problem: Problem| problems.push(problem.on_line(line));
    if is_html {
        text = html_to_text(&text).into();
    } else if looks_like_html(&text) {
        let fix = "It is served as text, tags and all. Set `html: true` under `sources` to keep \
                   only the words.";
        warn(Problem::warning(Topic::HtmlInAValue, format!("{name} holds HTML tags"), fix));
    }
    if let Some(offset) = find_forbidden_char(&text) {
        warn(forbidden_character(text[offset..].chars().next().map_or(0, u32::from), name));
        text = text.replace(|c| !is_xml_char(c), "").trim().to_owned().into();
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let lang = match lang {
        // DSpace writes * for any language.
        None | Some("" | "*") => None,
        Some(tag) if is_language_tag(tag) => Some(tag.replace('_', "-").into()),
        Some(tag) => {
            let cause =
                format!("{} is no language code, so {name} is served without one", quoted(tag));
            warn(Problem::warning(
                Topic::LanguageCode,
                cause,
                "Write a code such as en, de or zh-Hans.",
            ));
            None
        }
    };
    (!text.is_empty()).then(|| Statement { term, text: text.into(), lang, line })
}
