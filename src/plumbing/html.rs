//! HTML in a value, reduced to its text.

use regex::{Captures, Regex};
use std::sync::LazyLock;

const BLOCKS: &str =
    "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|tr|table|blockquote|pre|section|figure|figcaption";
const ATTRIBUTES: &str = r#"(?:\s(?:"[^"]*"|'[^']*'|[^<>"'])*)?/?>"#;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

pub fn looks_like_html(text: &str) -> bool {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!("(?i)</(?:{BLOCKS}|a|b|i|em|strong|span)>|<(?:p|br ?/?)>"))
    });
    memchr::memchr(b'<', text.as_bytes()).is_some() && TAG.is_match(text)
}

/// Tags go, entities are decoded, and each block becomes a line.
pub fn html_to_text(html: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let hidden = r"<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>";
        let block = format!("</?(?<block>{BLOCKS}){ATTRIBUTES}");
        let other = format!("</?[a-z][a-z0-9:-]*{ATTRIBUTES}");
        pattern(&format!("(?is){hidden}|{block}|(?<cell></t[dh]>)|{other}"))
    });
    let unwrapped = html.replace(['\n', '\r'], " ");
    let text = MARKUP.replace_all(&unwrapped, |tag: &Captures| {
        match (tag.name("block"), tag.name("cell")) {
            (Some(_), _) => "\n",
            (_, Some(_)) => " ",
            _ => "",
        }
    });
    let text = html_escape::decode_html_entities(&text);
    let lines =
        text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
}
