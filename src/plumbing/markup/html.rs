//! HTML reduced to its words, with a line for each block.
//!
//! People type angle brackets around words too, as in `<Die>` or `<style unknown>`. A browser would
//! hide those, so all that is not surely a tag is escaped before the parser sees it.

use crate::plumbing::pattern::pattern;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use regex::Captures;
use std::collections::HashSet;

/// These part no words. Any other element does.
const INLINE: &str = "a abbr acronym b bdi bdo big cite code data dfn em font i ins kbd label mark \
    nobr q samp small span strong time tt u var wbr";
/// These leave a space, and the rest a line break.
const SPACED: &str = "td th img input embed";
/// These are tags even where no end tag follows and they have no attribute.
const NEED_NO_END: &str = "br hr wbr p li dd dt tr td th b i u em strong";
/// Without these, what was crossed out would read as true.
const KEPT: &str = "s del strike";

const PLAIN: &str = "0123456789+-−=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addresses {
    Dropped,
    Kept,
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Without comments, scripts and style sheets, and with each `<` and `&` escaped that is text.
fn only_sure_markup(html: &str) -> String {
    let unseen = pattern!(
        r"(?isx) <!--.*?--> | <!doctype\s[^>]*> | <\?xml[^>]*>
        | <script[\s>].*?</script> | <style[\s>].*?</style>"
    );
    let html = unseen.replace_all(html, "");
    let names = |tags: &regex::Regex| -> HashSet<_> {
        tags.captures_iter(&html).map(|found| found[1].to_lowercase()).collect()
    };
    let (opened, closed) = (names(pattern!(r"<([\w:-]+)")), names(pattern!(r"</([\w:-]+)\s*>")));
    let signs = pattern!(
        r#"(?x) <(?<end>/)? (?<name>[a-zA-Z][\w:-]*)
          (?<attributes>(?:\s+[\w:.-]+ (?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+))?)*) \s*(?<empty>/)?>
        | &(?:[a-zA-Z0-9]+|\#[0-9]+|\#[xX][0-9a-fA-F]+); | [<&]"#
    );
    let escaped = |found: &Captures| {
        let is_markup = found.name("name").map_or(found[0].len() > 1, |name| {
            let (name, attributes) = (name.as_str().to_lowercase(), &found["attributes"]);
            let is_element =
                is_among(&name, NEED_NO_END) || (opened.contains(&name) && closed.contains(&name));
            let is_stray_end =
                found.name("end").is_some() && (is_among(&name, INLINE) || name == "div");
            let is_tag = if attributes.is_empty() {
                is_element || is_stray_end || found.name("empty").is_some()
            } else {
                attributes.contains('=')
            };
            is_tag && !is_among(&name, KEPT)
        });
        if is_markup { found[0].to_owned() } else { html_escape::encode_text(&found[0]).into() }
    };
    signs.replace_all(&html, escaped).into()
}

/// Rewrites the text from `start` on, so that 10³ does not become 103.
fn shift(text: &mut String, start: usize, is_raised: bool) {
    let inner = text.split_off(start);
    let shifted = |c| {
        let position = PLAIN.chars().position(|plain| plain == c)?;
        (if is_raised { RAISED } else { LOWERED }).chars().nth(position)
    };
    let follows_number = text.ends_with(|c: char| c.is_ascii_digit());
    // The ending of "19th" or "Mme" reads the same on the line, and an exponent does not.
    let is_exponent =
        inner.contains(char::is_numeric) || (follows_number && is_among(&inner, "n x k i"));
    match inner.chars().map(shifted).collect::<Option<String>>() {
        Some(digits) => *text += &digits,
        None if !is_exponent => *text += &inner,
        None => *text += &format!("{}({inner})", if is_raised { '^' } else { '_' }),
    }
}

pub fn reduce(html: &str, addresses: Addresses) -> String {
    let html = only_sure_markup(html);
    let (mut text, mut shifted_from, mut link) = (String::new(), None, None);
    for token in Tokenizer::new_with_emitter(&*html, DefaultEmitter::default()).flatten() {
        let (name, attributes) = match token {
            Token::String(words) => {
                text += &String::from_utf8_lossy(&words).replace(['\n', '\r'], " ");
                continue;
            }
            Token::StartTag(tag) => (tag.name, Some(tag.attributes)),
            Token::EndTag(tag) => (tag.name, None),
            _ => continue,
        };
        match (&*String::from_utf8_lossy(&name), attributes) {
            ("sup" | "sub", Some(_)) => shifted_from = Some(text.len()),
            (name @ ("sup" | "sub"), None) => {
                if let Some(start) = shifted_from.take() {
                    shift(&mut text, start, name == "sup");
                }
            }
            ("a", Some(attributes)) if addresses == Addresses::Kept => {
                link = attributes
                    .get(&b"href"[..])
                    .map(|href| String::from_utf8_lossy(href).into_owned());
            }
            ("a", None) => {
                if let Some(address) = link.take().filter(|address| !text.ends_with(address)) {
                    text += &format!(" ({address})");
                }
            }
            (name, _) if is_among(name, INLINE) => {}
            (name, _) if is_among(name, SPACED) => text.push(' '),
            _ => text.push('\n'),
        }
    }
    let lines =
        text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
}
