//! Marked-up text as one line of words.

use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};

/// Elements that begin and end a line.
#[rustfmt::skip]
const BLOCKS: [&str; 23] = [
    "p", "br", "lb", "item", "l", "addressline", "addrLine", "part", "head", "note", "footnote",
    "entry", "cell", "label", "event", "chronitem", "defitem", "blockquote", "list", "ab",
    "subarea", "num", "address",
];

/// Elements whose text is a word of its own, though encoders often leave no space before it.
#[rustfmt::skip]
const PHRASES: [&str; 22] = [
    "date", "unitdate", "extent", "title", "persname", "corpname", "famname", "geogname",
    "genreform", "dimensions", "persName", "orgName", "placeName", "forename", "surname",
    "roleName", "origDate", "origPlace", "locus", "idno", "settlement", "repository",
];

/// In a TEI `choice`, the reading for a catalogue.
const PREFERRED: [&str; 4] = ["expan", "corr", "reg", "lem"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notes {
    Dropped,
    Kept,
}

/// For a title or a name, to which an editor's note does not belong.
pub fn words(element: Element) -> String {
    line(element, Notes::Dropped)
}

pub fn prose(element: Element) -> String {
    line(element, Notes::Kept)
}

fn line(element: Element, notes: Notes) -> String {
    let mut text = String::new();
    push(element, notes, &mut text);
    tidy(&text)
}

/// Whether the element is part of the text as its editor means it to be read.
pub fn is_read(element: Element) -> bool {
    let Some(parent) = element.parent_element() else { return true };
    if matches!(parent.name(), "choice" | "app") {
        let preferred = parent.elements().find(|reading| PREFERRED.contains(&reading.name()));
        return preferred.or(parent.elements().next()) == Some(element);
    }
    !matches!(element.name(), "del" | "fw" | "am")
}

fn push(node: Element, notes: Notes, text: &mut String) {
    if node.is_text() {
        return text.push_str(node.text().unwrap_or(""));
    }
    let mut after_phrase = false;
    for child in node.children() {
        let is_note = matches!(child.name(), "note" | "footnote");
        let is_loose_space = child.is_text() && matches!(node.name(), "choice" | "app");
        if is_loose_space
            || (child.is_element() && (!is_read(child) || (is_note && notes == Notes::Dropped)))
        {
            continue;
        }
        let mut inner = String::new();
        push(child, notes, &mut inner);
        let is_phrase = PHRASES.contains(&child.name());
        // "Mill</persName>s" is one word, but "Mill</persName>1850" is two.
        let begins_word = is_phrase || (after_phrase && !inner.starts_with(char::is_lowercase));
        let is_block = BLOCKS.contains(&child.name()) && child.attribute("break") != Some("no");
        let spaced = is_block && (child.name() != "num" || text.ends_with(is_spaced_script));
        if spaced
            || (begins_word
                && text.ends_with(is_spaced_script)
                && inner.starts_with(is_spaced_script))
        {
            text.push(' ');
        }
        text.push_str(&inner);
        after_phrase = is_phrase || (is_block && !inner.is_empty());
        if is_block && !matches!(child.name(), "num" | "part" | "subarea") {
            text.push(' ');
        }
    }
}

/// A letter or digit of a script that puts spaces between words, as Chinese and Japanese do not.
pub fn is_spaced_script(c: char) -> bool {
    c.is_alphanumeric()
        && !matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..)
}

/// One line of text, without the control characters with which catalogues bracket a leading
/// article.
pub fn tidy(text: &str) -> String {
    let text = text.replace(['\u{88}', '\u{89}', '\u{98}', '\u{9c}'], "");
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// An attribute by its local name, whatever its namespace.
pub fn attribute(element: Element, name: &str) -> String {
    element
        .attributes()
        .find(|given| given.name() == name)
        .map(|given| given.value().to_owned())
        .unwrap_or_default()
}

pub fn first_filled<const N: usize>(choices: [String; N]) -> String {
    choices.into_iter().find(|choice| !choice.trim().is_empty()).unwrap_or_default()
}

/// In a library's imprint, c1975 is the year of copyright. Circa is "ca." there.
pub fn with_copyright_sign(date: &str) -> String {
    pattern!(r"\bc([0-9]{4})\b").replace_all(date, "©$1").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn both(inside: &str) -> (String, String) {
        let xml = format!("<t>{inside}</t>");
        let document = roxmltree::Document::parse(&xml).unwrap();
        (words(document.root_element()), prose(document.root_element()))
    }

    #[test]
    fn markup_neither_joins_words_nor_parts_them() {
        for (xml, text) in [
            ("Mill papers<num>MS.1</num>", "Mill papers MS.1"),
            ("Papers (<num>MS.1</num>), <date>1850</date>.", "Papers (MS.1), 1850."),
            ("Letters<unitdate>1850</unitdate>Copies", "Letters 1850 Copies"),
            ("<hi>M</hi>ill of <persName>Anna</persName>s", "Mill of Annas"),
            ("To <choice> <abbr>Dr</abbr> <expan>Doctor</expan> </choice> Mill", "To Doctor Mill"),
            ("<subst><del>Weir</del><add>Mi<lb break='no'/>ll</add></subst><lb/>race", "Mill race"),
            ("磨坊<date>1850</date>", "磨坊1850"),
        ] {
            assert_eq!(both(xml), (text.into(), text.into()));
        }
    }

    #[test]
    fn a_note_belongs_to_prose_alone() {
        assert_eq!(
            both("Mill<note>uncertain</note> race"),
            ("Mill race".into(), "Mill uncertain race".into())
        );
    }
}
