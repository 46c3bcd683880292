//! From bytes to a tree, within the limits. No external entity or DTD is ever loaded.

use crate::model::limits;
use crate::model::problem::{Problem, Remedy, Topic, quoted};
use crate::pipeline::parse::text;
use crate::pipeline::parse::text::Lines;
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{find_forbidden_char, is_xml_char, xml_text};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;
use regex::Captures;
use roxmltree::{Document, Error, ParsingOptions};
use std::borrow::Cow;
use std::collections::HashMap;

/// By the configured encoding, or else the declared one.
pub fn decode<'a>(
    bytes: &'a [u8],
    configured: Option<&'static Encoding>,
) -> Result<Cow<'a, str>, Problem> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let label = pattern!(r#"^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)"#).captures(&start);
    let encoding = match (configured, label) {
        (Some(encoding), _) => encoding,
        (None, None) => UTF_8,
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        (None, Some(label)) => Encoding::for_label_no_replacement(label[1].as_bytes())
            .map(Encoding::output_encoding)
            .ok_or_else(|| {
                let cause = format!("the declared encoding {} is unknown", quoted(&label[1]));
                Problem::error(
                    Topic::Encoding,
                    cause,
                    "Save the file as UTF-8, or set `encoding` under `sources`.",
                )
                .ended_by(Remedy::SetEncoding)
                .on_line(1)
            })?,
    };
    text::decode(bytes, encoding)
}

pub fn forbidden_character(code: u32, field: &str) -> Problem {
    let cause = format!(
        "{field} holds the character U+{code:04X}, which shows nothing and which XML forbids"
    );
    Problem::warning(
        Topic::ForbiddenCharacter,
        cause,
        "Remove it from the source. It often comes from text pasted from a PDF.",
    )
}

/// Drops characters that XML forbids, raw or as references, and a declaration that is not at the
/// very start.
pub fn without_forbidden<'a>(text: &'a str, warn: &mut dyn FnMut(Problem)) -> Cow<'a, str> {
    let late_declaration = !text.starts_with('<') && text.trim_start().starts_with("<?xml ");
    if find_forbidden_char(text).is_none() && !text.contains("&#") && !late_declaration {
        return text.into();
    }
    let lines = std::cell::LazyCell::new(|| Lines::new(text));
    let suspects = pattern!(
        r"(?x) \A\s+<\?xml\x20[^>]*>
        | &\#(?:x(?<hex>[0-9a-fA-F]{1,8})|(?<decimal>[0-9]{1,9}));
        | (?<raw>[\x00-\x08\x0b\x0c\x0e-\x1f\u{fffe}\u{ffff}])"
    );
    suspects.replace_all(text, |found: &Captures| {
        let number = |name, radix| u32::from_str_radix(found.name(name)?.as_str(), radix).ok();
        let raw = found.name("raw").and_then(|raw| raw.as_str().chars().next()).map(u32::from);
        match raw.or(number("hex", 16)).or(number("decimal", 10)) {
            None => found[0].replace(|c: char| !c.is_whitespace(), ""),
            Some(code) if char::from_u32(code).is_some_and(is_xml_char) => found[0].to_owned(),
            Some(code) => {
                let offset = found.get_match().start();
                let near = &text[text.ceil_char_boundary(offset.saturating_sub(20_000))..offset];
                let element = near
                    .rsplit_once('<')
                    .and_then(|(_, tag)| tag.split([' ', '>', '\n']).next())
                    .unwrap_or("the text");
                warn(forbidden_character(code, element).on_line(lines.at(offset)));
                xml_text(&String::from_iter(char::from_u32(code)))
            }
        }
    })
}

/// Declares on the root the prefixes of `namespaces` that it does not declare itself.
pub fn with_namespaces<'a>(text: &'a str, namespaces: &[(String, String)]) -> Cow<'a, str> {
    let mut reader = quick_xml::Reader::from_str(text);
    while !namespaces.is_empty() {
        let start = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                let tag = &text[start..reader.buffer_position() as usize];
                let (before, after) = text.split_at(start + 1 + root.name().as_ref().len());
                let missing = namespaces
                    .iter()
                    .filter(|(prefix, _)| !tag.contains(&format!("xmlns:{prefix}=")));
                let declare = |(prefix, uri): &(String, String)| {
                    format!(
                        " xmlns:{prefix}=\"{}\"",
                        html_escape::encode_double_quoted_attribute(uri)
                    )
                };
                return format!("{before}{}{after}", missing.map(declare).collect::<String>())
                    .into();
            }
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    text.into()
}

/// The tree builder recurses, and compares each attribute with all the others, so a reader that
/// does neither measures first.
fn check_shape(text: &str) -> Result<(), Problem> {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    if count(b'<') <= limits::NESTING && count(b'=') <= limits::ATTRIBUTES {
        return Ok(());
    }
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0usize;
    while depth <= limits::NESTING {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag))
                if tag.attributes().with_checks(false).nth(limits::ATTRIBUTES).is_some() =>
            {
                return Err(limits::too_many_attributes(
                    Lines::new(text).at(reader.buffer_position() as usize),
                ));
            }
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) => return Ok(()),
            Err(error) => {
                return Err(ill_formed(
                    &error.to_string(),
                    WELL_FORMED,
                    Lines::new(text).at(reader.error_position() as usize),
                ));
            }
            Ok(_) => {}
        }
    }
    Err(limits::too_deep(Lines::new(text).at(reader.buffer_position() as usize)))
}

/// Adds up what the file's own entities would expand to, without expanding them.
fn check_entities(text: &str) -> Result<(), Problem> {
    let Some(first) = text.find("<!ENTITY") else { return Ok(()) };
    let line = Lines::new(text).at(first);
    let declared = text.matches("<!ENTITY").count();
    if declared > limits::ENTITIES {
        return Err(limits::too_many_entities(line));
    }
    let mut values = HashMap::new();
    for declaration in
        pattern!(r#"<!ENTITY\s+(?:%\s+)?(\S+)\s+("[^"]*"|'[^']*')"#).captures_iter(text)
    {
        let (_, [name, value]) = declaration.extract();
        if value.matches('<').count() > limits::NESTING {
            return Err(limits::too_deep(line));
        }
        values
            .entry(name)
            .and_modify(|longest: &mut String| longest.push_str(value))
            .or_insert(value.to_owned());
    }
    if expanded(text, &values, str::len) > limits::expansion(text.len()) {
        return Err(limits::expands_too_far("the entities", line));
    }
    if expanded(text, &values, |_| 1).saturating_mul(declared) > limits::ENTITY_LOOK_UPS {
        return Err(limits::too_many_entities(line));
    }
    Ok(())
}

/// Adds up the `weight` of each entity's value, as often as the text would use it.
fn expanded(text: &str, values: &HashMap<&str, String>, weight: fn(&str) -> usize) -> usize {
    let total = |text: &str, weights: &HashMap<&str, usize>| {
        let names = text.split('&').skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
        names.filter_map(|name| weights.get(name).copied()).fold(0, usize::saturating_add)
    };
    // The parser follows entities ten deep.
    let weights = (0..=10).fold(HashMap::new(), |inner, _| {
        let weigh = |value: &str| weight(value).saturating_add(total(value, &inner));
        values.iter().map(|(&name, value)| (name, weigh(value))).collect()
    });
    total(text, &weights)
}

const WELL_FORMED: &str =
    "Check that each tag is closed, and write & as &amp; and < as &lt; in text.";

fn ill_formed(cause: &str, fix: &str, line: usize) -> Problem {
    Problem::error(Topic::Syntax, format!("this is not well-formed XML: {cause}"), fix)
        .on_line(line)
}

pub fn parse(text: &str) -> Result<Document<'_>, Problem> {
    check_entities(text)?;
    check_shape(text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| explained(&error, text))
}

/// What nearly everybody means by a prefix.
pub fn usual_namespace(prefix: &str) -> Option<&'static str> {
    let mut lines = include_str!("prefixes.txt").lines();
    lines.find_map(|line| line.strip_prefix(prefix)?.strip_prefix(' '))
}

fn explained(error: &Error, text: &str) -> Problem {
    let fix = match error {
        Error::UnknownEntityReference(..) => {
            "Write the character itself. Entities from outside the file are never loaded."
        }
        Error::UnknownNamespace(prefix, at) => {
            let cause = format!("the prefix {} is never declared", quoted(prefix));
            let address = usual_namespace(prefix).unwrap_or("its address");
            let fix = format!(
                "Export the files again, or give them `namespaces: {{{prefix}: \"{address}\"}}` \
                 under `sources`."
            );
            let problem = Problem::error(Topic::UndeclaredPrefix, cause, fix);
            return problem.ended_by(Remedy::AddNamespace(prefix.clone())).on_line(at.row as usize);
        }
        _ => WELL_FORMED,
    };
    let line = match error {
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode => {
            Lines::new(text).at(text.trim_end().len())
        }
        _ => error.pos().row as usize,
    };
    ill_formed(&pattern!(r" at \d+:\d+").replace(&error.to_string(), ""), fix, line)
}
