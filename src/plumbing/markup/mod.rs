//! Markdown and HTML in a value, reduced to text. Plain text that only resembles them stays whole.

use super::pattern::pattern;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use std::borrow::Cow;
use std::collections::HashSet;

const BLOCKS: &str = "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 tr table blockquote pre \
                      section figure figcaption";
const INLINE: &str = "a abbr b big center cite code col del em embed font i img input ins link \
                      mark meta q s small source span strike strong sub sup tt u wbr tbody thead \
                      html head body o:p";

fn is_among(name: &[u8], names: &str) -> bool {
    names.split(' ').any(|known| known.as_bytes() == name)
}

pub fn has_markdown(text: &str) -> bool {
    let signs = pattern!(
        r"(?x) \[[^\]]*\]\((?:[a-z]+:|[/.\#]|\)|\S+\.[a-z]{2,4}\)) | <https?://\S+>
        | (?:^|[\s(]) (?: \*{1,2}\p{L}[^*\n]*[^\s*]\* | \*\*\S[^*\n]*\*\*
            | _{1,2}\p{L}[^_\n]*[^\s_]_\W?(?:$|[\s_]) )
        | (?m:^\#{1,6}\s\p{L}.*\n)"
    );
    signs.is_match(text)
}

pub fn has_tags(text: &str) -> bool {
    let tags =
        pattern!(r"(?is)</[a-z][a-z0-9:]*>|<(?:p|br|hr|img)(?:\s+[a-z-]+=[^<>]*)?\s?/?>|<!--.*-->");
    text.contains('<') && tags.is_match(text)
}

pub fn has_html(text: &str) -> bool {
    has_tags(text) || pattern!(r"(?i)&(?:[a-z]{2,8}|#[0-9]+|#x[0-9a-f]+);").is_match(text)
}

/// The label and the address, if the text is one link and nothing else.
pub fn sole_link(text: &str) -> Option<(String, String)> {
    if text.starts_with("<a ") && text.ends_with("</a>") && text.matches("<a ").count() == 1 {
        let Token::StartTag(tag) = Tokenizer::new(text).flatten().next()? else { return None };
        let address = tag.attributes.get(&b"href"[..])?;
        return Some((from_html(text), String::from_utf8_lossy(address).into_owned()));
    }
    let events: Vec<_> =
        Parser::new(Some(text).filter(|text| text.starts_with('[') && text.ends_with(')'))?)
            .collect();
    let links =
        events.iter().filter(|event| matches!(event, Event::Start(Tag::Link { .. }))).count();
    match &events[..] {
        [_, Event::Start(Tag::Link { dest_url, .. }), .., Event::End(TagEnd::Link), _]
            if links == 1 && has_markdown(text) =>
        {
            Some((to_text(text, false).into(), dest_url.to_string()))
        }
        _ => None,
    }
}

/// Unless the text `is_html`, it must show by itself that it has markup.
pub fn to_text(text: &str, is_html: bool) -> Cow<'_, str> {
    if has_markdown(text) {
        return from_html(&markdown_as_html(text)).into();
    }
    if !is_html && !has_html(text) {
        return text.into();
    }
    // Some servers escape their HTML twice. A lone tag may well be what the text is about.
    let is_escaped = !text.contains('<')
        && text.trim_start().starts_with("&lt;p&gt;")
        && text.contains("&lt;/p&gt;");
    let html = if is_escaped { html_escape::decode_html_entities(text) } else { text.into() };
    // Whoever types a few tags among plain lines means those lines to stay.
    if is_html || html.contains("</p>") {
        from_html(&html).into()
    } else {
        from_html(&html.replace('\n', "<br>")).into()
    }
}

/// A numbered list keeps its numbers, as in "3. Auflage" they are words.
fn markdown_as_html(text: &str) -> String {
    let events = Parser::new(text).into_offset_iter().map(|(event, range)| match event {
        Event::Start(Tag::Item) => {
            let number =
                pattern!(r"^\s*[0-9]+[.)] ").find(&text[range]).map_or("", |found| found.as_str());
            Event::Html(format!("<li>{number}").into())
        }
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Each block becomes a line. What is no HTML element, such as `<Die>` or `<name@example.org>`, is
/// text.
pub fn from_html(html: &str) -> String {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let end_tags = pattern!(r"</([\w:-]+)>").captures_iter(html);
    let closed: HashSet<_> = end_tags.map(|found| found[1].to_lowercase()).collect();
    let (mut text, mut is_code) = (String::new(), false);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let (name, span, opens) = match token {
            Token::String(words) if !is_code => {
                text += &String::from_utf8_lossy(&words).replace(['\n', '\r'], " ");
                continue;
            }
            Token::StartTag(tag) => (tag.name, tag.span, true),
            Token::EndTag(tag) => (tag.name, tag.span, false),
            _ => continue,
        };
        if is_among(&name, "script style") {
            is_code = opens;
        } else if is_among(&name, BLOCKS) {
            text.push('\n');
        } else if is_among(&name, "td th") {
            text.push(' ');
        } else if opens
            && !is_among(&name, INLINE)
            && !closed.contains(&*String::from_utf8_lossy(&name))
        {
            text += html.get(span.start..span.end).unwrap_or_default();
        }
    }
    let lines =
        text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_its_words_stay() {
        for (typed, meant) in [
            ("A *fine* **old** [map](https://x.org/a_(b))", "A fine old map"),
            (
                "<p>A <i title='a>b'>b</i> &amp; c</p><script>if (a<b) x()</script><p>d",
                "A b & c\nd",
            ),
            ("3. Auflage von _Die Mühle_", "3. Auflage von Die Mühle"),
            ("<Die> M&uuml;hle <b>1 < 2</b>", "<Die> Mühle 1 < 2"),
        ] {
            assert_eq!(to_text(typed, false), meant);
        }
    }

    #[test]
    fn a_comment_or_a_tag_with_attributes_is_enough_to_show_html() {
        assert_eq!(to_text("Quay<!-- price -->", false), "Quay");
        assert_eq!(to_text("One<br class=\"x\">Two", false), "One\nTwo");
    }

    #[test]
    fn plain_text_is_left_alone() {
        for text in [
            "*1850 †1900, *1851",
            "5*3*2 cm",
            "box_1_a",
            "# 12",
            "1. Auflage",
            "Mill [sic](1850)",
            "R&D; <a@x.org>",
        ] {
            assert_eq!(to_text(text, false), text);
        }
    }

    #[test]
    fn a_sole_link_keeps_its_address() {
        for text in ["[*Doe*, J.](https://x.org/1)", "<a href='https://x.org/1'>Doe, J.</a>"] {
            assert_eq!(sole_link(text), Some(("Doe, J.".into(), "https://x.org/1".into())));
        }
        assert_eq!(sole_link("[A](https://x.org/1) and [B](https://x.org/2)"), None);
    }

    #[test]
    fn paragraphs_that_were_escaped_twice_lose_their_tags() {
        assert_eq!(to_text("&lt;p&gt;A &amp;amp; B&lt;/p&gt;", false), "A & B");
    }
}
