//! The text form that MarcEdit and MARCBreaker write: a line a field, as in `=245  10$aTitle`.

use super::files::{Record, SUBFIELD};
use super::marc8::{CHARACTERS, Text};
use crate::plumbing::pattern::pattern;

/// Where each record begins. Text before the first leader counts as one, and so is reported.
pub fn starts(text: &str) -> Vec<usize> {
    let mut starts: Vec<_> =
        pattern!(r"(?mR)^=(?:LDR|000)\s").find_iter(text).map(|leader| leader.start()).collect();
    if !text[..starts.first().copied().unwrap_or(text.len())].trim().is_empty() {
        starts.insert(0, 0);
    }
    starts
}

fn named(name: &str) -> Option<char> {
    let reserved =
        [("dollar", '$'), ("bsol", '\\'), ("lcub", '{'), ("rcub", '}'), ("esc", '\u{1b}')];
    let mut all = CHARACTERS.iter().map(|&(_, name, character)| (name, character)).chain(reserved);
    all.find(|(known, _)| *known == name).map(|(_, character)| character)
}

fn content(typed: &str, is_control: bool) -> Result<String, String> {
    let (mut text, mut is_blankable) = (Text::default(), true);
    for token in pattern!(r"(?s)\{(\w+)\}|.").captures_iter(typed) {
        match (token.get(1).map(|name| name.as_str()), &token[0]) {
            (Some("esc"), _) => return Err("MARC-8 changes to a script other than Latin".into()),
            (Some(name), whole) => {
                let as_in_html =
                    html_escape::decode_html_entities(&format!("&{name};")).into_owned();
                match named(name) {
                    Some(character) => text.push_marc8(character),
                    // MarcEdit names whole letters as HTML does.
                    None if !as_in_html.starts_with('&') => {
                        for c in as_in_html.chars() {
                            text.push(c);
                        }
                    }
                    None => {
                        for c in whole.chars() {
                            text.push(c);
                        }
                    }
                }
            }
            (None, "$") if !is_control => {
                is_blankable = false;
                text.push(SUBFIELD);
            }
            (None, "\\") if is_blankable => text.push(' '),
            (None, plain) => {
                for c in plain.chars() {
                    text.push(c);
                }
            }
        }
    }
    Ok(text.finish())
}

pub fn record(text: &str) -> Result<Record, String> {
    let mut typed: Vec<(&str, String)> = Vec::new();
    for line in
        text.split(['\r', '\n']).filter(|line| !line.trim_matches([' ', '\u{1a}']).is_empty())
    {
        match (pattern!(r"^=([0-9A-Za-z]{3})(?:\s\s(.*))?$").captures(line), typed.last_mut()) {
            (Some(field), _) => {
                typed.push((&line[1..4], field.get(2).map_or("", |rest| rest.as_str()).into()))
            }
            // A long field runs on over several lines.
            (None, Some((_, content))) if !line.starts_with('=') => content.push_str(line),
            (None, _) => return Err("one of its lines is no field".into()),
        }
    }
    if typed.iter().filter(|(tag, _)| *tag == "001").count() > 1 {
        return Err("it has two 001 fields, as if a leader were missing".into());
    }
    let mut fields = typed.into_iter();
    let (_, leader) =
        fields.next().filter(|(tag, _)| ["LDR", "000"].contains(tag)).ok_or("it has no leader")?;
    let field = |(tag, typed): (&str, String)| {
        Ok((tag.to_owned(), content(&typed, tag.starts_with("00"))?))
    };
    Ok(Record { leader, fields: fields.map(field).collect::<Result<_, String>>()? })
}
