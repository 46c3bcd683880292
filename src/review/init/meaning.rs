//! What a field probably means. A guess publishes a field only where little else could be meant.

use super::survey::{FieldSurvey, FileGroup};
use crate::model::term::Term;
use crate::model::term::{listed, recognise, recognise_translated};
use crate::model::values::is_link;
use crate::model::vocabulary;
use crate::model::vocabulary::{Certainty, words_of};
use crate::plumbing::pattern::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A build publishes it by its name.
    Recognised(Term),
    Likely(Term),
    /// It may be this term, and it may be private. It is proposed as a comment.
    Doubtful(Term),
    Unknown,
}

/// By its name or its values, it may tell of people, money or where things are kept.
pub fn may_be_private(field: &FieldSurvey) -> bool {
    let words = words_of(&field.name).join(" ") + " ";
    let has_email = |text: &str| !is_link(text) && pattern!(r"\w@[\w-]+\.\w").is_match(text);
    vocabulary::list(|words| &words.columns.sensitive).any(|part| words.contains(part))
        || field.texts().any(has_email)
}

fn recognised(name: &str) -> Option<Term> {
    let term = recognise(name).or_else(|| recognise_translated(name))?.term;
    Some(term.broadest())
}

fn likely(name: &str) -> Option<Term> {
    listed(name, Certainty::Label).or_else(|| listed(name, Certainty::Likely))
}

fn named(name: &str) -> Option<Term> {
    recognised(name).or_else(|| likely(name))
}

/// As `creator.author.agent_name` is. A surname is published with its first name.
fn name_of_agent(name: &str) -> Option<Term> {
    let (top, rest) = name.split_once('.')?;
    let is_name = pattern!(r"(?i)^(?:(?:author|person|agent)\.)?(?:agent_|full_?|display_?)?name$")
        .is_match(rest);
    named(top).filter(|element| {
        is_name && [Term::Creator, Term::Contributor, Term::Publisher].contains(element)
    })
}

/// As in `o:title`, `English Title`, `Date created`, or `record.title` in a whole nested record.
fn qualified(name: &str, group: &FileGroup) -> Option<Term> {
    let is_creation = pattern!(r"(?i)^date[ ._-](?:creat|issued|published|made|taken)")
        .is_match(name)
        || pattern!(r"(?i)^(?:creation|publication)[ _-](?:date|year)$").is_match(name);
    if is_creation {
        return Some(Term::Date);
    }
    let (start, ending) = name.rsplit_once(['.', ':', ' '])?;
    let is_record = || {
        let inside = group
            .fields
            .iter()
            .filter_map(|other| other.name.strip_prefix(start)?.strip_prefix('.'));
        inside.filter_map(named).any(|element| element == Term::Title)
            && group.fields.iter().all(|other| recognised(&other.name) != Some(Term::Title))
    };
    match &name[start.len()..=start.len()] {
        ":" => recognised(ending),
        "." => named(ending).filter(|_| is_record()),
        _ => recognised(ending)
            .filter(|element| *element == Term::Title && !start.eq_ignore_ascii_case("job")),
    }
}

fn link_term(field: &FieldSurvey) -> Term {
    let is_file =
        |text: &str| pattern!(r"(?i)\.(?:jpe?g|png|tiff?|gif|pdf|mp[34])$").is_match(text);
    match field.name.to_lowercase() {
        name if name.contains("thumb") || name.contains("small") => Term::Preview,
        _ if field.mostly(is_file) => Term::IsShownBy,
        _ => Term::Identifier,
    }
}

pub fn meaning(field: &FieldSurvey, group: &FileGroup) -> Meaning {
    let name = &*field.name;
    if let Some(element) = recognised(name) {
        return Meaning::Recognised(element);
    }
    let likely = likely(name).or_else(|| name_of_agent(name)).or_else(|| qualified(name, group));
    let hinted = || {
        words_of(name)
            .iter()
            .rev()
            .find_map(|word| recognised(word).or_else(|| listed(word, Certainty::Hint)))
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
        assert_eq!(of("Titel", "x"), Meaning::Recognised(Term::Title));
        for (name, element) in [
            ("Photographer", Term::Creator),
            ("creator.author.agent_name", Term::Creator),
            ("Date.creation", Term::Date),
            ("English Title", Term::Title),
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
        assert_eq!(of("Author", "Ann <ann@example.org>"), Meaning::Doubtful(Term::Creator));
    }
}
