//! The language in which the page speaks, and those in which it understands a search.

use super::catalogue::words::{PLAIN_LETTERS, SPELLINGS, in_plain_words};
use crate::model::config::Config;
use crate::model::vocabulary::{self, Words};
use serde_json::{Value, json};

/// That of `text_language`, at the top or else in every entry of `sources`, if the vocabulary has
/// the page's words in it.
pub fn of_page(config: &Config) -> &'static Words {
    let stated = |group| vocabulary::of_language(config.text_language(config.group(group))?);
    let of_entries: Vec<_> = (0..config.sources.len()).map(|entry| stated(Some(entry))).collect();
    let code = |words: &Option<&Words>| words.map(|words| words.code);
    let entries_agree = of_entries.windows(2).all(|pair| code(&pair[0]) == code(&pair[1]));
    let words = match config.conventions.text_language {
        None if entries_agree => of_entries.first().copied().flatten(),
        _ => stated(None),
    };
    words.filter(|words| !words.page.is_empty()).unwrap_or(vocabulary::english())
}

/// Those of scripts without spaces are the words that are read as the English "s".
fn decade_endings() -> impl Iterator<Item = &'static str> {
    let unspaced = vocabulary::languages().iter().flat_map(|words| &words.dates.in_english);
    let endings = unspaced.filter(|(_, english)| english == "s ").map(|(own, _)| own.as_str());
    vocabulary::list(|words| &words.dates.decade_endings).chain(endings)
}

/// One language's plurals would make nonsense of another's words, so only English and the
/// archive's own count.
pub fn of_search<'a>(
    config: &'a Config,
    of_records: impl Iterator<Item = &'a str>,
) -> Vec<&'static Words> {
    let conventions = config.sources.iter().map(|entry| &entry.conventions);
    let stated =
        conventions.chain([&config.conventions]).filter_map(|one| one.text_language.as_deref());
    let tags = stated.chain(of_records).chain(["en"]);
    let codes: Vec<_> = tags.filter_map(vocabulary::of_language).map(|words| words.code).collect();
    vocabulary::languages().iter().filter(|words| codes.contains(&words.code)).collect()
}

/// What `script/words.js` and `script/query.js` go by.
pub fn for_search(languages: &[&'static Words]) -> Value {
    let used = || languages.iter();
    let small_words =
        used().flat_map(|words| &words.search.small_words).map(|word| in_plain_words(word));
    let before_decade = vocabulary::list(|words| &words.dates.decade_first);
    json!({
        "plainLetters": *PLAIN_LETTERS,
        "spellings": *SPELLINGS,
        "smallWords": small_words.collect::<Vec<_>>(),
        "plurals": used().flat_map(|words| &words.search.plurals).collect::<Vec<_>>(),
        "joinsWords": used().any(|words| words.search.joins_words),
        "beforeDecade": vocabulary::any_of(before_decade.map(in_plain_words)),
        "afterDecade": vocabulary::any_of(decade_endings().map(in_plain_words)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plumbing::pattern::pattern;
    use std::collections::BTreeSet;

    #[test]
    fn a_language_has_all_of_the_pages_words_with_their_blanks_or_none() {
        let outline = |words: &'static Words| -> Vec<(&String, BTreeSet<&str>)> {
            let blanks = |text| pattern!(r"\{\w+\}").find_iter(text).map(|one| one.as_str());
            words.page.iter().map(|(key, text)| (key, blanks(text).collect())).collect()
        };
        for words in vocabulary::languages().iter().filter(|words| !words.page.is_empty()) {
            assert_eq!(outline(words), outline(vocabulary::english()), "{}", words.code);
        }
    }
}
