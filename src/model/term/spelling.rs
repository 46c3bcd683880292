//! The spellings by which a field's name is known to mean a term.

use super::Term;
use crate::model::vocabulary;
use crate::model::vocabulary::Certainty;
use std::collections::HashMap;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// The keys by which a record speaks of itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnKey {
    Id,
    Sets,
    Datestamp,
    Deleted,
    OaiIdentifier,
    About,
}

impl OwnKey {
    const NAMED: [(&str, Self); 6] = [
        ("id", Self::Id),
        ("sets", Self::Sets),
        ("datestamp", Self::Datestamp),
        ("deleted", Self::Deleted),
        ("oai_identifier", Self::OaiIdentifier),
        ("about", Self::About),
    ];

    pub fn of(key: &str) -> Option<Self> {
        let key = key.trim();
        Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, own)| *own)
    }

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

pub fn is_own_key(key: &str) -> bool {
    OwnKey::of(key).is_some()
}

pub struct Recognised<'k> {
    pub term: Term,
    pub lang: Option<&'k str>,
}

/// A key's name without its `[language]` and its Dublin Core prefix, and whether it had such a
/// prefix.
fn dissect(key: &str) -> (String, Option<&str>, bool) {
    let key = key.trim();
    let (name, lang) = match key.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((name, lang)) => (name, Some(lang)),
        None => (key, None),
    };
    let name = name.trim().to_lowercase();
    let prefixes = ["dcterms", "dct", "dc", "dublin core"];
    match prefixes
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix([':', '.', '_', ' ', '-']))
    {
        Some(rest) => (rest.trim().to_owned(), lang, true),
        None => (name, lang, false),
    }
}

/// The field under which XML readers offer the id that a record carries, for use in a mapping.
pub const RECORD_ID: &str = "record_id";

/// Fields that are neither published nor reported. DSpace keeps submitters' addresses in its
/// provenance, and the time of an upload is no date of the item.
pub fn is_internal(key: &str) -> bool {
    key == RECORD_ID || ["description.provenance", "date.accessioned"].contains(&&*dissect(key).0)
}

/// The term for a heading that some language lists with this certainty.
fn listed(heading: &str, certainty: Certainty) -> Option<Term> {
    static HEADINGS: LazyLock<HashMap<(Certainty, String), Term>> = LazyLock::new(|| {
        let mut headings = HashMap::new();
        for (&certainty, terms) in vocabulary::languages().iter().flat_map(|words| &words.headings)
        {
            for (name, spellings) in terms {
                let term = Term::named(name).expect("the term exists");
                for spelling in spellings {
                    headings.entry((certainty, spelling.clone())).or_insert(term);
                }
            }
        }
        headings
    });
    HEADINGS.get(&(certainty, heading.trim().to_lowercase().nfc().collect())).copied()
}

/// For a heading that translates an element's name.
pub fn recognise_translated(key: &str) -> Option<Recognised<'_>> {
    let (name, lang, _) = dissect(key);
    Some(Recognised { term: listed(&name, Certainty::Translated)?, lang })
}

/// For the label under which an export shows a value to people, such as "Date Created".
pub fn recognise_label(label: &str) -> Option<Term> {
    if let Some(term) = recognise(label).map(|key| key.term).or(listed(label, Certainty::Label)) {
        return Some(term);
    }
    let joined = label.trim().to_lowercase().replace(' ', "");
    let refined = |name: &str| Some(recognise(&format!("dcterms:{name}"))?.term);
    refined(&joined).or_else(|| refined(joined.strip_prefix("date")?))
}

pub fn recognise(key: &str) -> Option<Recognised<'_>> {
    if let Some(term) = element_named(key) {
        return Some(Recognised { term, lang: None });
    }
    if is_own_key(key) || is_internal(key) {
        return None;
    }
    let (name, lang, prefixed) = dissect(key);
    let singular = name.strip_suffix("(s)").or(name.strip_suffix('s')).unwrap_or(&name);

    let refined = || match (
        name.strip_prefix("edm").and_then(|rest| rest.strip_prefix([':', '.', '_'])),
        name.split_once('.'),
    ) {
        (Some(local), _) => refinement_named("edm:", local),
        (None, _) if !prefixed => None,
        (None, Some(("contributor", "author"))) => Some(Term::Creator),
        (None, Some(("identifier", "thumbnail"))) => Some(Term::Preview),
        (None, Some(("date", "copyright"))) => Some(Term::DateCopyrighted),
        (None, Some(("date", "submitted"))) => Some(Term::DateSubmitted),
        (None, Some(("date", "updated"))) => Some(Term::Modified),
        (None, Some((element, qualifier))) => {
            let plain = element_named(element)?;
            let refinement = refinement_named("dcterms:", qualifier).filter(|term| term.is(plain));
            refinement.or(is_public_qualifier(plain, qualifier).then_some(plain))
        }
        (None, None) => refinement_named("dcterms:", &name),
    };
    let term = element_named(&name)
        .or_else(|| element_named(singular))
        .or_else(|| listed(&name, Certainty::Standard))
        .or_else(refined)?;
    Some(Recognised { term, lang })
}

/// Repositories make up qualifiers, also for donors and prices. So only those fold into their
/// element that `qualifiers.txt` has on the element's line, and the codes of languages.
fn is_public_qualifier(element: Term, qualifier: &str) -> bool {
    let is_listed = include_str!("qualifiers.txt").lines().any(|line| {
        let mut words = line.split(' ');
        words.next() == Some(element.name()) && words.any(|word| word == qualifier)
    });
    is_listed || isolang::Language::from_639_1(qualifier).is_some()
}

fn element_named(name: &str) -> Option<Term> {
    Term::elements().find(|element| element.name().eq_ignore_ascii_case(name))
}

fn refinement_named(prefix: &str, name: &str) -> Option<Term> {
    let name = name.replace([' ', '_', '-'], "");
    let is_meant = |term: &Term| {
        term.name().strip_prefix(prefix).is_some_and(|local| local.eq_ignore_ascii_case(&name))
    };
    Term::ALL.iter().copied().find(is_meant)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(key: &str) -> Option<String> {
        let found = recognise(key)?;
        let name = found.term.name();
        Some(found.lang.map_or(name.to_owned(), |lang| format!("{name}@{lang}")))
    }

    #[test]
    fn usual_spellings_are_known() {
        for (key, term) in [
            (" Subjects ", "subject"),
            ("dc.title[en_US]", "title@en_US"),
            ("dc.contributor.author", "creator"),
            ("dc.date.issued", "dcterms:issued"),
            ("dc.date.published", "date"),
            ("edm_isShownAt", "edm:isShownAt"),
            ("其他责任者", "contributor"),
        ] {
            assert_eq!(meaning(key).as_deref(), Some(term), "{key}");
        }
    }

    #[test]
    fn labels_find_their_terms() {
        assert_eq!(recognise_label("Date Created"), Some(Term::Created));
        assert_eq!(recognise_label("Cartographer"), Some(Term::Creator));
        assert_eq!(recognise_label("Comments"), None);
    }

    #[test]
    fn a_refinement_needs_its_prefix_and_internal_fields_mean_nothing() {
        for key in ["provenance", "created", "dc.description.provenance", "sets", "xml:title"] {
            assert_eq!(meaning(key), None, "{key}");
        }
    }
}
