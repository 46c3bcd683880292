//! What a list shows of a record.

use crate::model::dublin_core::DublinCore;
use crate::model::media::Media;
use crate::model::protocol::Identifier;
use crate::model::site::paths;
use crate::model::term::Term;
use crate::pipeline::index::Entry;
use crate::pipeline::render::page::dates::date_in_words;
use crate::pipeline::render::page::glossary::Glossary;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;

/// No longer text stands in a list or serves as a filter.
pub const LONGEST_LABEL: usize = 300;
const LONGEST_DETAIL: usize = 80;

/// Its identifier, title, the title's language, creator, date, type, rights, thumbnail and page.
pub type Card<'a> = [Cow<'a, str>; 9];

pub fn shortened(text: &str, longest: usize) -> Cow<'_, str> {
    if text.len() > longest
        && let Some((end, _)) = text.char_indices().nth(longest)
    {
        return format!("{}…", &text[..end]).into();
    }
    text.into()
}

/// The identifier's own part, as it was typed.
pub fn id_of<'a>(entry: &Entry<'a>, repository: &str) -> Cow<'a, str> {
    let identifier = entry.version.identifier.as_str();
    match Identifier::local_part(identifier, repository) {
        Some(local) => percent_decode_str(local).decode_utf8_lossy(),
        None => identifier.into(),
    }
}

pub fn media_of<'a>(entry: &Entry<'a>) -> Option<&'a Media> {
    entry.record?.media.as_deref()
}

/// With its language.
pub fn title_of<'a>(entry: &Entry<'a>, repository: &str) -> (Cow<'a, str>, &'a str) {
    let mut elements = entry.dublin_core().into_iter().flat_map(DublinCore::elements);
    match elements.find(|one| one.term == Term::Title) {
        Some(title) => (shortened(title.text, LONGEST_LABEL), title.lang.unwrap_or_default()),
        None => (id_of(entry, repository), ""),
    }
}

pub fn card<'a>(entry: &Entry<'a>, repository: &str, glossary: &'a Glossary) -> Card<'a> {
    let elements: Vec<_> = entry.dublin_core().into_iter().flat_map(DublinCore::elements).collect();
    let all = |term: Term| elements.iter().filter(move |element| element.term == term);
    let first = |term| all(term).next().map_or("", |element| element.text);
    let ((title, lang), date) =
        (title_of(entry, repository), date_in_words(first(Term::Date), glossary.words));
    let rights: Vec<_> = all(Term::Rights).map(|element| element.text).collect();
    let in_short = glossary.rights_in_short(&rights).join(", ");
    [
        entry.version.identifier.as_str().into(),
        title,
        lang.into(),
        shortened(first(Term::Creator), LONGEST_DETAIL),
        shortened(&date, LONGEST_DETAIL).into_owned().into(),
        shortened(glossary.type_of(first(Term::Type)), LONGEST_DETAIL),
        shortened(&in_short, LONGEST_DETAIL).into_owned().into(),
        media_of(entry).and_then(|media| media.thumbnail.as_deref()).unwrap_or_default().into(),
        paths::record_page(&entry.version.identifier).text.into(),
    ]
}
