//! What a list shows of a record.

use crate::model::dublin_core::DublinCore;
use crate::model::media::Media;
use crate::model::protocol::Identifier;
use crate::model::term::Term;
use crate::model::values::Medium;
use crate::pipeline::index::Entry;
use crate::pipeline::render::page::glossary::Glossary;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use std::borrow::Cow;

/// No longer text stands in a list or serves as a filter.
pub const LONGEST_LABEL: usize = 300;
const LONGEST_DETAIL: usize = 80;

/// Its identifier, title, the title's language, creator, date, type, rights and thumbnail.
pub type Card<'a> = [Cow<'a, str>; 8];

fn shortened(text: &str, longest: usize) -> Cow<'_, str> {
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

pub fn card<'a>(entry: &Entry<'a>, repository: &str, glossary: &'a Glossary) -> Card<'a> {
    let elements: Vec<_> = entry.dublin_core().into_iter().flat_map(DublinCore::elements).collect();
    let all = |term: Term| elements.iter().filter(move |element| element.term == term);
    let first = |term| all(term).next().map_or("", |element| element.text);
    let title = all(Term::Title).next();
    let rights: Vec<_> = all(Term::Rights).map(|element| element.text).collect();
    let in_short = glossary.rights_in_short(&rights);
    [
        entry.version.identifier.as_str().into(),
        title.map_or_else(|| id_of(entry, repository), |one| shortened(one.text, LONGEST_LABEL)),
        title.and_then(|title| title.lang).unwrap_or_default().into(),
        shortened(first(Term::Creator), LONGEST_DETAIL),
        shortened(first(Term::Date), LONGEST_DETAIL),
        shortened(glossary.type_of(first(Term::Type)), LONGEST_DETAIL),
        shortened(&in_short, LONGEST_DETAIL).into_owned().into(),
        media_of(entry).and_then(|media| media.thumbnail.as_deref()).unwrap_or_default().into(),
    ]
}

/// What only the record's own view needs. An album has hundreds of files, so they lie apart.
pub fn picture_and_files(entry: &Entry) -> Value {
    let Some(Media { picture, files, .. }) = media_of(entry) else { return Value::Null };
    let files = files.iter().map(|(address, medium)| (address, medium.map(Medium::name)));
    json!([picture, files.collect::<Vec<_>>()])
}
