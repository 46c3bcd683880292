//! What a field probably means. A guess publishes a field only where little else could be meant.

use super::survey::{FieldSurvey, FileGroup};
use crate::model::term::{recognise, recognise_translated};
use crate::model::values::is_link;
use crate::plumbing::pattern::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A build publishes it by its name.
    Recognised(&'static str),
    Likely(&'static str),
    /// It may be this term, and it may be private. It is proposed as a comment.
    Doubtful(&'static str),
    Unknown,
}

#[rustfmt::skip]
const LIKELY: [(&str, &[&str]); 10] = [
    ("title", &["label", "headline", "caption", "alternatetitle", "alt_title"]),
    ("creator", &["author", "authors", "artist", "photographer", "maker"]),
    ("subject", &["keywords", "keyword", "tags", "topics", "subjectaccesspoints"]),
    ("description", &["abstract", "summary", "scopeandcontent"]),
    ("date", &["_date", "year", "eventdates"]),
    ("type", &["genre", "object_type", "genreaccesspoints"]),
    ("format", &["medium", "extent", "dimensions", "extentandmedium"]),
    ("identifier", &["url", "link", "doi", "isbn", "shelfmark", "ark"]),
    ("coverage", &["placeaccesspoints"]),
    ("rights", &["rightsstatement", "license", "licence", "license.url"]),
];

/// Words in a name that hint at a term.
#[rustfmt::skip]
const HINTS: [(&str, &[&str]); 8] = [
    ("description", &["note", "notes", "comment", "comments", "remarks", "bemerkung", "body"]),
    ("coverage", &["location", "place", "ort", "standort", "lieu", "city", "country"]),
    ("dcterms:provenance", &["donor", "provenance", "acquisition", "spender", "provenienz"]),
    ("creator", &["actors", "author", "artist", "photographer"]),
    ("contributor", &["editor", "translator", "recipient"]),
    ("title", &["name"]),
    ("identifier", &["isbn", "issn", "doi"]),
    ("rights", &["license", "licence", "copyright"]),
];

/// In lower case, split at marks and at camel case.
pub fn words_of(name: &str) -> Vec<String> {
    let spaced = pattern!(r"(\p{Ll})(\p{Lu})").replace_all(name, "$1 $2").to_lowercase();
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// By its name or its values, it may tell of people, money or where things are kept.
pub fn may_be_private(field: &FieldSurvey) -> bool {
    let sensitive = pattern!(concat!(
        "donor|donat|lender|owner|seller|vendor|purchas|acqui|price|cost|valuation|insur|apprais",
        "|intern|private|confidential|restrict|staff|contact|phone|mail|address|birth|password",
        "|location|storage|shelf$|room|note|comment|remark|condition|spender|preis|standort|prix",
    ));
    let has_email = |text: &str| !is_link(text) && pattern!(r"\w@[\w-]+\.\w").is_match(text);
    words_of(&field.name).iter().any(|word| sensitive.is_match(word))
        || field.texts().any(has_email)
}

fn recognised(name: &str) -> Option<&'static str> {
    let term = recognise(name).or_else(|| recognise_translated(name))?.term;
    Some(term.element().unwrap_or(term.name()))
}

fn listed(table: &[(&'static str, &[&str])], name: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
        .map(|(term, _)| *term)
}

fn named(name: &str) -> Option<&'static str> {
    recognised(name).or_else(|| listed(&LIKELY, name))
}

/// As `creator.author.agent_name` is. A surname is published with its first name.
fn name_of_agent(name: &str) -> Option<&'static str> {
    let (top, rest) = name.split_once('.')?;
    let is_name = pattern!(r"(?i)^(?:(?:author|person|agent)\.)?(?:agent_|full_?|display_?)?name$")
        .is_match(rest);
    named(top)
        .filter(|element| is_name && ["creator", "contributor", "publisher"].contains(element))
}

/// As in `o:title`, `English Title`, `Date created`, or `record.title` in a whole nested record.
fn qualified(name: &str, group: &FileGroup) -> Option<&'static str> {
    let is_creation = pattern!(r"(?i)^date[ ._-](?:creat|issued|published|made|taken)")
        .is_match(name)
        || pattern!(r"(?i)^(?:creation|publication)[ _-](?:date|year)$").is_match(name);
    if is_creation {
        return Some("date");
    }
    let (start, ending) = name.rsplit_once(['.', ':', ' '])?;
    let is_record = || {
        let inside = group
            .fields
            .iter()
            .filter_map(|other| other.name.strip_prefix(start)?.strip_prefix('.'));
        inside.filter_map(named).any(|element| element == "title")
            && group.fields.iter().all(|other| recognised(&other.name) != Some("title"))
    };
    match &name[start.len()..=start.len()] {
        ":" => recognised(ending),
        "." => named(ending).filter(|_| is_record()),
        _ => recognised(ending)
            .filter(|element| *element == "title" && !start.eq_ignore_ascii_case("job")),
    }
}

fn link_term(field: &FieldSurvey) -> &'static str {
    let is_file =
        |text: &str| pattern!(r"(?i)\.(?:jpe?g|png|tiff?|gif|pdf|mp[34])$").is_match(text);
    match field.name.to_lowercase() {
        name if name.contains("thumb") || name.contains("small") => "edm:preview",
        _ if field.mostly(is_file) => "edm:isShownBy",
        _ => "identifier",
    }
}

pub fn meaning(field: &FieldSurvey, group: &FileGroup) -> Meaning {
    let name = &*field.name;
    if let Some(element) = recognised(name) {
        return Meaning::Recognised(element);
    }
    let likely =
        listed(&LIKELY, name).or_else(|| name_of_agent(name)).or_else(|| qualified(name, group));
    let hinted = || {
        words_of(name)
            .iter()
            .rev()
            .find_map(|word| recognised(word).or_else(|| listed(&HINTS, word)))
    };
    match likely {
        Some(element) if !may_be_private(field) => Meaning::Likely(element),
        Some(element) => Meaning::Doubtful(element),
        None if field.mostly(is_link) => Meaning::Doubtful(link_term(field)),
        None => hinted().map_or(Meaning::Unknown, Meaning::Doubtful),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(name: &str, value: &str) -> Meaning {
        let field = FieldSurvey {
            name: name.into(),
            values: vec![(0, value.into())],
            ..Default::default()
        };
        meaning(&field, &FileGroup::default())
    }

    #[test]
    fn a_plain_name_is_a_guess_that_publishes() {
        assert_eq!(of("Titel", "x"), Meaning::Recognised("title"));
        for (name, element) in [
            ("Photographer", "creator"),
            ("creator.author.agent_name", "creator"),
            ("Date.creation", "date"),
            ("English Title", "title"),
        ] {
            assert_eq!(of(name, "x"), Meaning::Likely(element), "{name}");
        }
    }

    #[test]
    fn what_may_be_private_never_is() {
        for name in [
            "Location",
            "Notes",
            "Donor",
            "Price",
            "Donor Title",
            "Acquisition date",
            "x:internal description",
            "creator.author.url",
            "license.type",
        ] {
            assert!(matches!(of(name, "x"), Meaning::Doubtful(_) | Meaning::Unknown), "{name}");
        }
        assert_eq!(of("Author", "Ann <ann@example.org>"), Meaning::Doubtful("creator"));
    }
}
