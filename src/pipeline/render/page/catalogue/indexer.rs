//! What each record of a volume is found by: its words, and its values for filters and orders.

use super::card::LONGEST_LABEL;
use super::holders::{Filing, Weight};
use super::word_index::WordIndex;
use super::words;
use super::years::Years;
use crate::model::dublin_core::{DublinCore, Element};
use crate::model::elements::Elements;
use crate::model::protocol::{Key, SetSpec};
use crate::model::term::Term;
use crate::model::values::is_link;
use crate::pipeline::index::Entry;
use crate::pipeline::render::page::glossary::Glossary;
use std::rc::Rc;
use unicode_normalization::UnicodeNormalization;

/// The weight of a phrase says what it is to its record.
const OWN_ID: Weight = Weight::Title;
const IDENTIFIER: Weight = Weight::Subject;
const WHOLE_TITLE: Weight = Weight::NameOrPlace;

pub struct Indexer<'a> {
    glossary: &'a Glossary<'a>,
    words: WordIndex,
    /// The holders of each value, under its field.
    values: foldhash::HashMap<&'static str, Filing>,
    /// Dates and places recur, and are slow to read.
    years: foldhash::HashMap<&'a str, Option<Rc<Years>>>,
    /// The position of the record that is being added.
    position: u16,
}

/// The fields for which some record may have a value. The page orders by the last two, and filters
/// by the others.
pub fn fields_in(entries: &[&Entry]) -> Vec<&'static str> {
    let records = entries.iter().filter_map(|entry| entry.record?.outline);
    let used = records.fold(Elements::default(), |used, outline| used.with(outline.elements));
    let has_years = used.has(Term::Date) || used.has(Term::Coverage);
    let all = [
        ("decade", has_years),
        ("years", has_years),
        ("type", used.has(Term::Type)),
        ("subject", used.has(Term::Subject)),
        ("place", used.has(Term::Coverage)),
        ("name", used.has(Term::Creator) || used.has(Term::Contributor)),
        ("set", entries.iter().any(|entry| !entry.version.sets.is_empty())),
        ("rights", used.has(Term::Rights)),
        ("date", used.has(Term::Date)),
        ("changed", true),
    ];
    all.into_iter().filter(|(_, is_used)| *is_used).map(|(field, _)| field).collect()
}

/// Values that differ only in letter case, spacing or a closing mark are one line of a filter.
/// `script/query.js` has the same rule.
pub fn filter_key(value: &str) -> String {
    let value = value.trim_end_matches(['.', ',', ';', ':', '。', ' ']);
    if value.is_ascii() && !value.contains("  ") && !value.contains(['\n', '\t']) {
        return value.to_ascii_lowercase();
    }
    Vec::from_iter(value.split_whitespace()).join(" ").to_lowercase().nfc().collect()
}

fn weight_of(term: Term) -> Weight {
    match term {
        Term::Title => Weight::Title,
        Term::Subject => Weight::Subject,
        Term::Creator | Term::Contributor | Term::Coverage => Weight::NameOrPlace,
        _ => Weight::Other,
    }
}

impl<'a> Indexer<'a> {
    pub fn new(glossary: &'a Glossary) -> Self {
        let words = WordIndex::new(glossary.languages.iter().any(|own| own.search.joins_words));
        let (values, years) = Default::default();
        Self { glossary, words, values, years, position: 0 }
    }

    /// `id` is the identifier's own part, as it was typed.
    pub fn add(&mut self, entry: &Entry<'a>, id: &str) {
        self.add_whole(id, Weight::Other, OWN_ID);
        for set in entry.version.sets.iter().flat_map(SetSpec::lineage) {
            self.add_key("set", set);
            self.add_value("set", set);
            self.add_words(self.glossary.set_name(set));
        }
        self.add_value("changed", &Key::new(entry.datestamp, 0).stamp.to_string());
        let (mut dates, mut types, mut rights) = (Vec::new(), Vec::new(), Vec::new());
        for element in entry.dublin_core().into_iter().flat_map(DublinCore::elements) {
            match element.term {
                Term::Date => dates.extend(self.years_of(element.text)),
                Term::Type => types.push(element.text),
                Term::Rights => rights.push(element.text),
                _ => {}
            }
            self.add_element(element);
        }
        self.add_dates(dates);
        self.add_kinds(&types);
        self.add_rights(&rights);
        self.position += 1;
    }

    fn add_words(&mut self, text: &str) {
        self.words.add_text(text, (self.position, Weight::Other));
    }

    /// A map is a picture too, but only an image that says no more of itself may be a photograph.
    fn add_kinds(&mut self, types: &[&str]) {
        let glossary = self.glossary;
        let is_plain =
            |text: &&str| glossary.kind_of(text).is_some_and(|own| own.is_spelt_as(text));
        for kind in types.iter().filter_map(|text| glossary.kind_of(text)) {
            let class = kind.dcmi.trim_start_matches("Still");
            let further = (class == "Image" && types.iter().all(is_plain)).then_some("Photograph");
            for key in [class].into_iter().chain(further) {
                let names = glossary.languages.iter().filter_map(|own| own.search.types.get(key));
                for name in names.flatten() {
                    self.add_words(name);
                }
            }
        }
    }

    fn add_rights(&mut self, texts: &[&str]) {
        let glossary = self.glossary;
        for label in glossary.rights_in_short(texts) {
            self.add_filter("rights", label);
        }
        for terms in texts.iter().filter_map(|text| glossary.terms_of(text)) {
            self.add_words(&terms.label);
            self.add_words(&terms.conditions);
        }
    }

    fn add_element(&mut self, Element { term, text, .. }: Element<'a>) {
        let (weight, is_address) = (weight_of(term), is_link(text));
        match term {
            // Nobody searches for the words in a licence's address.
            Term::Rights if is_address => return,
            Term::Title => return self.add_whole(text, weight, WHOLE_TITLE),
            Term::Identifier if !is_address => return self.add_whole(text, weight, IDENTIFIER),
            Term::Type => {
                let label = self.glossary.type_of(text);
                self.words.add_text(label, (self.position, weight));
                self.add_filter("type", label);
            }
            Term::Language => self.add_words(self.glossary.language_of(text)),
            _ if is_address => {}
            Term::Subject => self.add_filter("subject", text),
            Term::Creator | Term::Contributor => self.add_filter("name", text),
            Term::Coverage => match self.years_of(text) {
                // A period leads to its other records as a place does, but is not listed as one.
                Some(years) => {
                    self.add_years(&years);
                    self.add_key("place", &filter_key(text));
                }
                None => self.add_filter("place", text),
            },
            _ => {}
        }
        self.words.add_text(text, (self.position, weight));
    }

    /// Files the text's words, and the phrase that they make.
    fn add_whole(&mut self, text: &str, of_words: Weight, of_phrase: Weight) {
        let phrase = self.words.add_text(text, (self.position, of_words));
        self.words.filing.add(&phrase.key(), (self.position, of_phrase));
    }

    fn add_dates(&mut self, mut dates: Vec<Rc<Years>>) {
        if dates.iter().any(|date| !date.has_time) {
            dates.retain(|date| !date.has_time);
        }
        if let Some(first) = dates.first() {
            self.add_value("date", &first.order.to_string());
        }
        for date in dates {
            self.add_years(&date);
        }
    }

    fn years_of(&mut self, text: &'a str) -> Option<Rc<Years>> {
        self.years.entry(text).or_insert_with(|| Years::of(text).map(Rc::new)).clone()
    }

    fn add_years(&mut self, years: &Years) {
        for (word, weight) in &years.words {
            self.words.filing.add(word, (self.position, *weight));
        }
        for decade in &years.decades {
            self.add_filter("decade", decade);
        }
        for span in &years.spans {
            self.add_value("years", span);
        }
    }

    fn add_filter(&mut self, field: &'static str, value: &str) {
        if value.chars().count() <= LONGEST_LABEL {
            self.add_key(field, &filter_key(value));
            self.add_value(field, value);
        }
    }

    /// A filter is filed like a word too, so that using it does not load the field's other values.
    fn add_key(&mut self, field: &str, value: &str) {
        self.words.filing.add(&[field, ":", value].concat(), (self.position, Weight::Other));
    }

    fn add_value(&mut self, field: &'static str, value: &str) {
        self.values.entry(field).or_default().add(value, (self.position, Weight::Other));
    }

    /// The text of each file of words, and then of each field.
    pub fn files(mut self, shards: usize, fields: &[&'static str]) -> Vec<String> {
        let mut files = self.words.filing.as_json(shards, |word| words::shard(word, shards));
        for field in fields {
            files.extend(self.values.entry(field).or_default().as_json(1, |_| 0));
        }
        files
    }
}
