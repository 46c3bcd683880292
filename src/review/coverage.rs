//! For each source field and each element: how often it is filled, with what, and whether it is
//! public.

use super::account::Decides;
use super::rows::Review;
use crate::model::node::same_key;
use crate::model::protocol::MetadataPrefix;
use crate::model::statement::Served;
use crate::model::term::Term;
use crate::pipeline::mapping::{Profile, RowTrace};
use foldhash::HashMap;
use serde::Serialize;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const COMMONEST: usize = 5;

#[derive(Serialize)]
pub struct Coverage<'a> {
    pub sources: Vec<SourceCoverage<'a>>,
    pub records: usize,
    pub elements: Vec<Filling<'a>>,
}

/// The files of one entry of `sources`, or those of none.
#[derive(Serialize)]
pub struct SourceCoverage<'a> {
    pub entry: Option<usize>,
    pub files: String,
    pub rows: usize,
    /// The formats of the originals among them that are served whole.
    pub served_as: BTreeSet<&'a MetadataPrefix>,
    pub fields: Vec<Filling<'a>>,
}

#[derive(Default, Serialize)]
pub struct Filling<'a> {
    pub name: &'a str,
    /// In how many rows or records it is filled, and in how many of those public.
    pub filled: usize,
    pub public: usize,
    /// The terms that a field becomes, or the fields that an element comes from.
    pub partners: BTreeSet<&'a str>,
    pub distinct: usize,
    pub commonest: Vec<(Cow<'a, str>, usize)>,
    /// Some value has a mark in it that could stand between several.
    pub may_be_list: bool,
    /// One of the values that it has become.
    #[serde(skip)]
    pub sample: String,
}

impl<'a> Filling<'a> {
    /// For a field that no row fills.
    pub fn named(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }

    fn count_values(&mut self, values: impl Iterator<Item = Cow<'a, str>>) {
        let mut counts = HashMap::<_, usize>::default();
        for value in values {
            *counts.entry(value).or_default() += 1;
        }
        let has_mark = |text: &str| {
            text.contains([';', ',', '|', '\n']) || (text.contains('/') && !text.contains("://"))
        };
        (self.distinct, self.may_be_list) =
            (counts.len(), counts.keys().any(|text| has_mark(text)));
        let mut all: Vec<_> = counts.into_iter().collect();
        all.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        self.commonest = all.into_iter().take(COMMONEST).collect();
    }

    /// One more row has it in public, in a way that the `partners` name.
    fn add_public(&mut self, partners: impl IntoIterator<Item = &'a str>, sample: &str) {
        self.public += 1;
        self.partners.extend(partners);
        if self.sample.is_empty() {
            self.sample = sample.into();
        }
    }
}

/// The fields that the profiles fill, in the order in which they first occur.
fn fields_in<'a>(profiles: &[&'a Profile]) -> Vec<Filling<'a>> {
    let (mut fields, mut positions) = (Vec::new(), HashMap::default());
    for column in profiles.iter().flat_map(|profile| &profile.columns) {
        if !column.values.is_empty() {
            let position = *positions.entry(&column.name).or_insert_with(|| {
                fields.push(Filling::named(&column.name));
                fields.len() - 1
            });
            fields[position].filled += column.filled_rows();
        }
    }
    fields
}

/// Whether the value comes from the field, in this row or in one that was merged with it.
fn comes_from(served: &Served, field: &str, row: &RowTrace, typed: &str) -> bool {
    served.origin.is_some_and(|origin| {
        let is_here = origin.row.1 == row.place.row && origin.row.0 == row.place.file;
        origin.fields.iter().any(|name| same_key(name, field))
            && (is_here || served.typed.is_some_and(|own| typed.contains(own)))
    })
}

impl Review {
    fn public_in<'a>(&'a self, group: Option<usize>, rows: &[&'a RowTrace]) -> SourceCoverage<'a> {
        let config = &self.sources.config;
        let mut fields = fields_in(&Vec::from_iter(self.profiles_of(group)));
        let positions: HashMap<_, _> =
            fields.iter().enumerate().map(|(at, one)| (one.name, at)).collect();
        let mut decided = HashMap::default();
        let mut served_as = BTreeSet::new();
        for row in rows {
            let Some(item) = self.item_of(row) else { continue };
            let (served, original) = (self.served(Some(item)), self.served_original(row));
            served_as.extend(original);
            let is_xml = row.profile.is_xml();
            for column in &row.profile.columns {
                let mut values = column.values_in(row.position);
                let Some(typed) = values.find(|value| !value.is_held) else { continue };
                let decides = decided
                    .entry((typed.field, is_xml))
                    .or_insert_with(|| Decides::of(typed.field, config.group(group), is_xml));
                let became =
                    || served.iter().filter(|one| comes_from(one, typed.field, row, typed.text));
                let remark = match became().next() {
                    _ if *decides == Some(Decides::Header) => Some("in the header"),
                    Some(_) => None,
                    None if original.is_some() => Some("only in the original"),
                    None => continue,
                };
                let sample = became().next().map_or(typed.text, |one| &one.text);
                fields[positions[typed.field]]
                    .add_public(became().map(|one| one.term.name()).chain(remark), sample);
            }
        }
        let files = match group {
            Some(number) => {
                let patterns = config.sources[number].files.texts();
                patterns.map(|text| text.trim_start_matches("./")).collect::<Vec<_>>().join(", ")
            }
            None if config.sources.is_empty() => "All files".into(),
            None => "Other files".into(),
        };
        SourceCoverage { entry: group, files, rows: rows.len(), served_as, fields }
    }

    /// What is public of each entry's files. The files without an entry come last.
    pub fn public_fields(&self) -> Vec<SourceCoverage<'_>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for row in
            self.rows().iter().filter(|row| !self.sources.config.group(row.group).is_undecided)
        {
            groups.entry((row.group.is_none(), row.group)).or_default().push(row);
        }
        groups.into_iter().map(|((_, group), rows)| self.public_in(group, &rows)).collect()
    }

    fn elements(&self) -> Vec<Filling<'_>> {
        let empty = |term: Term| (Filling::named(term.name()), Vec::new());
        let mut terms: BTreeMap<_, _> = Term::elements().map(|term| (term, empty(term))).collect();
        for item in &self.sources.findings.items {
            let mut served = self.served(Some(item));
            served.sort_by_key(|statement| statement.term);
            for same in served.chunk_by(|a, b| a.term == b.term) {
                let (filling, values) =
                    terms.entry(same[0].term).or_insert_with(|| empty(same[0].term));
                let fields =
                    same.iter().filter_map(|one| one.origin).flat_map(|origin| &origin.fields);
                filling.filled += 1;
                filling.add_public(fields.map(String::as_str), "");
                values.extend(same.iter().map(|statement| statement.text.clone()));
            }
        }
        let mut elements = Vec::new();
        for (mut filling, values) in terms.into_values() {
            filling.count_values(values.into_iter());
            elements.push(filling);
        }
        elements
    }

    /// The public fields, with the values of every field and element counted.
    pub fn coverage(&self) -> Coverage<'_> {
        let mut sources = self.public_fields();
        for source in &mut sources {
            let mut by_name = HashMap::<_, Vec<_>>::default();
            for column in self.profiles_of(source.entry).flat_map(|profile| &profile.columns) {
                by_name.entry(&*column.name).or_default().push(column);
            }
            for field in &mut source.fields {
                let columns = by_name[field.name].iter();
                field.count_values(columns.flat_map(|column| column.texts()).map(Cow::from));
            }
        }
        Coverage { sources, records: self.sources.findings.items.len(), elements: self.elements() }
    }
}
