//! The values that aggregators want in a fixed form, each with the ways in which people write it.
//!
//! A parser gives a value only if it understands all of the text, and in only one way.

mod access;
mod date;
mod date_spelling;
mod language;
mod link;
mod resource_type;
pub mod restriction;
mod rights;
mod role;

use crate::model::vocabulary::folded;
pub use access::Access;
pub use date::{Date, Point};
pub use date_spelling::{DateReading, DayOrder, Habits, Shown, read_dates};
pub use language::Language;
pub use link::{
    MEDIA_TYPES, is_link, is_media_type, is_thumbnail, media_type_of, resolved, web_address,
};
pub use resource_type::{Medium, ResourceType};
pub use rights::Rights;
pub use role::{Part, is_relator_code, name_and_role};
use std::collections::HashMap;
use unicode_normalization::char::is_combining_mark;

/// Each value under its folded name. Where two have one name, the first keeps it.
fn by_name<T>(rows: impl IntoIterator<Item = (T, &'static str)>) -> HashMap<String, T> {
    by_key(rows, folded)
}

/// The same, for names that some people run together.
fn by_unspaced_name<T>(rows: impl IntoIterator<Item = (T, &'static str)>) -> HashMap<String, T> {
    by_key(rows, |name| folded(name).replace(' ', ""))
}

fn by_key<T>(
    rows: impl IntoIterator<Item = (T, &'static str)>,
    key: fn(&str) -> String,
) -> HashMap<String, T> {
    let mut known = HashMap::new();
    for (value, name) in rows {
        known.entry(key(name)).or_insert(value);
    }
    known
}

/// The folded text, by which a name is looked up. There is none if folding would drop a mark that
/// changes the meaning, as that of "Public domain?" does. Every parser of names goes through this.
fn as_name(text: &str) -> Option<String> {
    const PUNCTUATION: &str = "-‐‑–—_.,:;/()[]'’\"“”„«»。，：、（）";
    let is_plain = |c: char| {
        c.is_alphanumeric() || c.is_whitespace() || is_combining_mark(c) || PUNCTUATION.contains(c)
    };
    let is_whole = text.len() <= 400 && text.chars().all(is_plain) && !text.contains("..");
    is_whole.then(|| folded(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::vocabulary::Vocabulary;

    /// What each parser makes of the text, if any understands it.
    fn readings(text: &str) -> [Option<String>; 7] {
        let dates = match read_dates(text, Habits::default()) {
            DateReading::Dates(dates) => Some(format!("{dates:?}")),
            _ => None,
        };
        [
            dates,
            Rights::parse(text).map(|rights| rights.uri),
            Access::parse(text).map(Access::uri),
            Language::all_in(text, Vocabulary::All).map(|all| format!("{all:?}")),
            ResourceType::parse(text).map(ResourceType::coar_uri),
            Medium::parse(text).map(|medium| medium.name().into()),
            resolved(text),
        ]
    }

    #[test]
    fn a_qualified_value_never_gives_the_bare_one() {
        let names = |which| Vocabulary::All.names(which);
        let spelt = "1900|27.05.1902|May 1902|1920s|19th century|1950-1960|Winter 1950|\
            300 BCE|de|eng|CC BY 4.0|In Copyright|\
            https://creativecommons.org/licenses/by/4.0/|doi:10.5555/a|\
            info:eu-repo/semantics/openAccess|http://purl.org/dc/dcmitype/Text|\
            http://id.loc.gov/vocabulary/iso639-2/ger|Licensed under CC BY-SA 4.0";
        let lists = [
            names(|words| &words.rights.statements),
            names(|words| &words.rights.access),
            names(|words| &words.languages.names),
            names(|words| &words.types.names),
        ];
        let listed: Vec<_> = lists.into_iter().flatten().map(|(_, name)| name).collect();
        let changes = "{}?|{} ?|{} (?)|[{}?]|?{}|¿{}?|{}？|~{}|!{}|<{}|{}*|not {}|Not: {}|non-{}|\
            nicht {}|kein {}|pas {}|非{}|no {}|probably {}|possibly {}|wohl {}|\
            {} (in part)|{}, mostly|except {}|{} or not|formerly {}|{} (uncertain)|\
            before {}|{} until 2050|Metadata only: {}";
        let mut rng = fastrand::Rng::with_seed(1);
        let drawn: Vec<_> = (0..150).map(|_| *rng.choice(&listed).unwrap()).collect();
        for known in spelt.split('|').chain(drawn) {
            let bare = readings(known);
            assert!(bare.iter().any(Option::is_some), "{known}");
            for changed in changes.split('|').map(|change| change.replace("{}", known)) {
                for (bare, read) in bare.iter().zip(readings(&changed)) {
                    assert!(bare.is_none() || *bare != read, "{changed}");
                }
            }
        }
    }
}
