//! The codes among an archive's types, languages and rights, each with what it means in words.

use super::language;
use crate::model::dublin_core::DublinCore;
use crate::model::record::Payload;
use crate::model::term::Term;
use crate::model::values::{Access, Language, Medium, ResourceType, Rights, is_link};
use crate::model::vocabulary::Vocabulary;
use crate::model::vocabulary::{self, Names, Words};
use crate::pipeline::index::{Entry, Index};
use crate::pipeline::render::verbs::set_name;
use crate::plumbing::pattern::pattern;
use foldhash::{HashMap, HashSet};

/// Each is under its text as it is served. What is in words already, or not understood, is absent.
pub struct Glossary<'a> {
    types: HashMap<&'a str, String>,
    kinds: HashMap<&'a str, ResourceType>,
    language_names: HashMap<&'a str, String>,
    rights: HashMap<String, Terms>,
    /// The texts that contradict an open licence.
    reservations: HashSet<&'a str>,
    set_names: HashMap<&'a str, &'a str>,
    pub repository: &'a str,
    pub words: &'static Words,
    /// Those in which a search is understood.
    pub languages: Vec<&'static Words>,
}

/// A rights statement, a licence or a level of access.
pub struct Terms {
    pub label: String,
    /// What a licence's letters stand for.
    pub conditions: String,
    pub address: Option<String>,
    is_open: bool,
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The first name that the language has for the key.
fn name_in(words: &Words, which: fn(&Words) -> &Names, key: &str) -> Option<String> {
    Some(capitalised(which(words).get(key)?.first()?))
}

/// The same for a thing whose own name is English. The English list has only other names for it.
fn translated(words: &Words, which: fn(&Words) -> &Names, key: &str) -> Option<String> {
    if words.code != "en" { name_in(words, which, key) } else { None }
}

fn type_in_words(text: &str, words: &Words) -> Option<String> {
    let is_address = is_link(text) || text.starts_with("info:");
    let is_code = is_address || pattern!(r"^\p{Ll}+(?:\p{Lu}\p{Ll}+)+$").is_match(text);
    let Some(kind) = ResourceType::parse(text) else {
        // As in info:eu-repo/semantics/publishedVersion.
        let name = text.strip_prefix("info:eu-repo/semantics/")?;
        return Some(capitalised(&vocabulary::words_of(name).join(" ")));
    };
    // Europeana's own words are in capitals.
    let is_of_dcmi = kind.is_spelt_as(text) || (is_code && kind.is_general()) || text == "VIDEO";
    if is_of_dcmi && let Some(name) = words.page.get(kind.dcmi.trim_start_matches("Still")) {
        return Some(name.clone());
    }
    let in_english = || capitalised(kind.coar_label);
    is_code.then(|| {
        translated(words, |words| &words.types.names, kind.coar_label).unwrap_or_else(in_english)
    })
}

fn language_in_words(language: Language, words: &Words) -> String {
    let own = translated(words, |words| &words.languages.names, language.code());
    let own = own.map(|name| words.page["language_name"].replace("{name}", &name));
    own.unwrap_or_else(|| language.english_name().unwrap_or(language.code()).into())
}

fn terms_in_words(text: &str, words: &Words) -> Option<Terms> {
    let Some(rights) = Rights::parse(text) else {
        let label = Access::parse(text)?.label();
        let label =
            translated(words, |words| &words.rights.access, label).unwrap_or(capitalised(label));
        return Some(Terms { label, conditions: String::new(), address: None, is_open: false });
    };
    // As in http://rightsstatements.org/vocab/InC/1.0/ or .../licenses/by-nc/4.0/.
    let id = rights.uri.split('/').nth(4).unwrap_or_default();
    let condition = |code| {
        let name = |words| name_in(words, |words| &words.rights.conditions, code);
        name(words).or_else(|| name(vocabulary::english()))
    };
    let conditions: Vec<_> = match id {
        "zero" => vec![words.page["no_rights_reserved"].clone()],
        _ => id.split('-').filter_map(condition).collect(),
    };
    let label = translated(words, |words| &words.rights.statements, id);
    Some(Terms {
        label: label.as_ref().unwrap_or(&rights.label).replace(" - ", " – "),
        conditions: conditions.join(" – "),
        is_open: rights.is_open(),
        address: Some(rights.uri),
    })
}

/// The licences that `about` containers name. Copied ones are at hand only as XML.
fn licences_in<'a>(containers: impl Iterator<Item = &'a Payload>) -> Vec<String> {
    let address = pattern!(r#"https?://(?:www\.)?(?:creativecommons|rightsstatements)\.[^"'<\s]+"#);
    let (mut seen, mut found) = (HashSet::default(), Vec::new());
    for container in containers.filter(|container| seen.insert(container.hash)) {
        found.extend(address.find_iter(&container.xml()).map(|one| one.as_str().to_owned()));
    }
    found
}

impl<'a> Glossary<'a> {
    pub fn new(listed: &[&Entry<'a>], index: &'a Index, words: &'static Words) -> Self {
        let elements =
            listed.iter().flat_map(|entry| entry.dublin_core()).flat_map(DublinCore::elements);
        let coded =
            elements.filter(|one| matches!(one.term, Term::Type | Term::Language | Term::Rights));
        let values: HashSet<_> = coded.map(|one| (one.term, one.text)).collect();
        let all =
            |wanted| values.iter().filter(move |(term, _)| *term == wanted).map(|(_, text)| *text);
        let understood = |text| Some((text, Language::all_in(text, Vocabulary::All)?));
        let languages: Vec<_> = all(Term::Language).filter_map(understood).collect();
        let named = |(text, own): &(&'a str, Vec<Language>)| {
            (*text, Vec::from_iter(own.iter().map(|one| language_in_words(*one, words))).join(", "))
        };
        let tags = languages.iter().flat_map(|(_, own)| own).map(|one| one.tag());
        let sets = index.sets.iter().map(|(spec, label)| (spec.as_str(), set_name(spec, label)));
        let licences = licences_in(
            listed.iter().flat_map(|entry| entry.record).flat_map(|record| &record.about),
        );
        let rights = all(Term::Rights).map(String::from).chain(licences);
        Self {
            types: all(Term::Type)
                .filter_map(|text| Some((text, type_in_words(text, words)?)))
                .collect(),
            kinds: all(Term::Type)
                .filter_map(|text| Some((text, ResourceType::parse(text)?)))
                .collect(),
            language_names: languages.iter().map(named).collect(),
            languages: language::of_search(index.config, tags),
            set_names: sets.collect(),
            repository: &index.config.repository_identifier,
            rights: rights
                .filter_map(|text| terms_in_words(&text, words).map(|terms| (text, terms)))
                .collect(),
            reservations: all(Term::Rights).filter(|text| Rights::are_reserved_in(text)).collect(),
            words,
        }
    }

    pub fn language_of<'t>(&'t self, text: &'t str) -> &'t str {
        self.language_names.get(text).map_or(text, String::as_str)
    }

    pub fn set_name<'t>(&'t self, spec: &'t str) -> &'t str {
        self.set_names.get(spec).copied().unwrap_or(spec)
    }

    pub fn kind_of(&self, text: &str) -> Option<ResourceType> {
        self.kinds.get(text).copied()
    }

    pub fn medium_of(&self, text: &str) -> Option<Medium> {
        self.kind_of(text)?.medium()
    }

    pub fn terms_of(&self, text: &str) -> Option<&Terms> {
        self.rights.get(text)
    }

    /// The address of the one statement that a record's rights come to, if they do.
    pub fn licence(&self, texts: &[&str]) -> Option<&str> {
        let is_reserved = texts.iter().any(|text| self.is_reservation(text));
        let all = texts.iter().filter_map(|text| self.terms_of(text));
        let mut addresses =
            all.filter(|one| !(one.is_open && is_reserved)).flat_map(|one| &one.address);
        addresses.next().filter(|first| addresses.all(|other| other == *first)).map(String::as_str)
    }

    fn is_reservation(&self, text: &str) -> bool {
        self.reservations.contains(text) && !self.rights.contains_key(text)
    }

    pub fn type_of<'t>(&'t self, text: &'t str) -> &'t str {
        self.types.get(text).map_or(text, String::as_str)
    }

    /// For a list: the statements that are understood, or else the archive's own words. An open
    /// licence never stands for a record that also reserves its rights.
    pub fn rights_in_short<'t>(&'t self, texts: &[&'t str]) -> Vec<&'t str> {
        let reservation = texts.iter().find(|text| self.is_reservation(text));
        let mut labels = Vec::new();
        for terms in texts.iter().filter_map(|text| self.rights.get(*text)) {
            let label = match reservation {
                Some(text) if terms.is_open => text,
                _ => &*terms.label,
            };
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        if labels.is_empty() {
            labels.extend(reservation.or(texts.first()));
        }
        labels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coded_type_is_put_into_words_and_a_local_one_stays() {
        let german = vocabulary::of_language("de").unwrap();
        for (text, in_english, in_german) in [
            ("StillImage", "Image", "Bild"),
            ("http://purl.org/dc/dcmitype/MovingImage", "Film or video", "Film oder Video"),
            ("info:eu-repo/semantics/doctoralThesis", "Doctoral thesis", "Doktorarbeit"),
            ("info:eu-repo/semantics/publishedVersion", "Published version", "Published version"),
            ("info:eu-repo/semantics/other", "Other", "Other"),
            ("Postkarte", "", ""),
        ] {
            let found = [vocabulary::english(), german].map(|words| type_in_words(text, words));
            assert_eq!(found.map(Option::unwrap_or_default), [in_english, in_german]);
        }
    }

    #[test]
    fn rights_are_put_into_words() {
        let said = |text| {
            let Terms { label, conditions, .. } = terms_in_words(text, vocabulary::english())?;
            Some(format!("{label}|{conditions}"))
        };
        for (text, expected) in [
            (
                "http://rightsstatements.org/vocab/InC-EDU/1.0/",
                "In Copyright – Educational Use Permitted|",
            ),
            ("cc-by-nc-4.0", "CC BY-NC 4.0|Attribution – Non-commercial"),
            ("info:eu-repo/semantics/openAccess", "Open access|"),
        ] {
            assert_eq!(said(text).unwrap(), expected);
        }
        assert_eq!(said("Ask the family"), None);
    }
}
