//! Markdown and HTML in a value, reduced to text. Plain text that only resembles them stays whole.

mod html;

use super::pattern::pattern;
use html::Addresses;
use html5gum::{Token, Tokenizer};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Captures;
use std::borrow::Cow;

pub fn has_markdown(text: &str) -> bool {
    let signs = pattern!(
        r"(?x) \[[^\]]*\]\((?:[a-z]+:|[/.\#]|\)|\S+\.[a-z]{2,4}\)) | ^<https?://\S+>$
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
    as_html(text, is_html).map_or(text.into(), |html| from_html(&html).into())
}

/// Each link's address follows its words, in brackets.
pub fn to_text_with_addresses(text: &str, is_html: bool) -> Cow<'_, str> {
    as_html(text, is_html).map_or(text.into(), |html| html::reduce(&html, Addresses::Kept).into())
}

/// There is none for plain text.
fn as_html(text: &str, is_html: bool) -> Option<String> {
    // Some servers escape their HTML twice. A lone tag may well be what the text is about.
    if !text.contains('<')
        && pattern!(r"^\s*&lt;p[ &]").is_match(text)
        && text.contains("&lt;/p&gt;")
    {
        return Some(html_escape::decode_html_entities(text).into());
    }
    if has_markdown(text) {
        let html = markdown_as_html(text);
        // Markdown also reads what only resembles it, as the asterisks of 5*3*2.
        let without_targets =
            pattern!(r"\]\((?:[a-z]+:|[/.#]|\S+\.[a-z]{2,4}\))(?:[^\s()]|\([^\s()]*\))*\)?")
                .replace_all(text, "] ");
        if words(&from_html(&html)).eq(words(&from_html(&without_targets))) {
            return Some(html);
        }
    }
    if !is_html && !has_html(text) {
        return None;
    }

    // Whoever types a few tags among plain lines means those lines to stay.
    let between_tags = pattern!(r"(<[a-zA-Z][^<>]*>)|\n");
    let line_break = |found: &Captures| found.get(1).map_or("<br>", |tag| tag.as_str()).to_owned();
    Some(if is_html || text.contains("</p>") {
        text.into()
    } else {
        between_tags.replace_all(text, line_break).into()
    })
}

/// In a script without spaces, each character counts as one.
fn words(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"[[\p{L}\p{N}]--[\u{2e80}-\u{9fff}]]+|\p{L}")
        .find_iter(text)
        .map(|word| word.as_str())
}

/// A numbered list keeps its numbers, as in "3. Auflage" they are words.
fn markdown_as_html(text: &str) -> String {
    let events = Parser::new(text).into_offset_iter().map(|(event, range)| match event {
        Event::Start(Tag::Item) => {
            let number =
                pattern!(r"^\s*[0-9]+[.)] ").find(&text[range]).map_or("", |found| found.as_str());
            Event::Html(format!("<li>{number}").into())
        }
        // A picture's description is words like any others.
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => Event::Text(" ".into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

pub fn from_html(html: &str) -> String {
    html::reduce(html, Addresses::Dropped)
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
            ("Shows <style unknown> chair &amp; <table>", "Shows <style unknown> chair & <table>"),
            ("10<sup>3</sup> H<sub>2</sub>O 19<sup>th</sup> 2<sup>n</sup>", "10³ H₂O 19th 2^(n)"),
            ("<s>1900</s> <i>a</i><header>b</header>c <d", "<s>1900</s> a\nb\nc <d"),
            ("<b>See</b> ?a=1&copy=2", "See ?a=1&copy=2"),
            ("*Size* 5*3*2", "*Size* 5*3*2"),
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
        assert_eq!(to_text("&lt;p dir=ltr&gt;A &amp;amp; B&lt;/p&gt;", false), "A & B");
    }

    #[test]
    fn taking_out_markup_keeps_every_word() {
        let shapes = [
            "{}",
            "<b>{}</b>",
            "<p>{}",
            "<br>{}",
            "*{}*",
            "_{}_",
            "[{}](https://x.org/)",
            "<{}>",
            "<style {}>",
            "<a {} x>",
            "<textarea>{}",
            "<td>{}</td>",
            "<{}",
            "&{}",
            "\n\n[{}]: x\n",
            "\n```{}\n",
            "![{}](a.png)",
            "[x]({})",
            "<title>{}</title>",
            "<![CDATA[{}]]>",
            "&amp; {}",
            "<!-- {}",
            "<?{}>",
            "</{}>",
            "x*{}*y",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let count = rng.usize(1..6);
            let pieces = (0..count)
                .map(|at| rng.choice(shapes).unwrap().replace("{}", &format!("word{at}")));
            let typed = pieces.collect::<Vec<_>>().join(" ");
            let text = to_text(&typed, rng.bool());
            let kept: Vec<_> = words(&text).filter(|word| word.contains("word")).collect();
            let meant: Vec<_> = (0..count).map(|at| format!("word{at}")).collect();
            assert_eq!(kept, meant, "{typed}");
        }
    }
}
