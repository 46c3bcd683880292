//! For each source field and each element: how often it is filled, with what, and whether it is
//! public.

use super::Review;
use crate::model::protocol::MetadataPrefix;
use crate::model::term::Term;
use serde::Serialize;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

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
    #[serde(skip)]
    counts: HashMap<Cow<'a, str>, usize>,
}

impl<'a> Filling<'a> {
    /// For a field that no row fills.
    pub fn named(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }

    fn add(&mut self, values: impl Iterator<Item = Cow<'a, str>>, is_public: bool) {
        self.filled += 1;
        self.public += usize::from(is_public);
        for value in values {
            *self.counts.entry(value).or_default() += 1;
        }
    }

    fn finish(mut self, name: &'a str) -> Self {
        let mut commonest: Vec<_> = self.counts.drain().collect();
        let distinct = commonest.len();
        let has_mark = |text: &str| {
            text.contains([';', ',', '|', '\n']) || (text.contains('/') && !text.contains("://"))
        };
        let may_be_list = commonest.iter().any(|(value, _)| has_mark(value));
        commonest.sort_by_cached_key(|(value, count)| (Reverse(*count), value.clone()));
        commonest.truncate(COMMONEST);
        Self { name, distinct, commonest, may_be_list, ..self }
    }
}

impl Review {
    fn source_coverage(&self, group: Option<usize>) -> SourceCoverage<'_> {
        let (mut rows, mut served_as) = (0, BTreeSet::new());
        let mut fields = HashMap::<_, (usize, Filling)>::new();
        for row in self.rows().iter().filter(|row| row.group == group) {
            let account = self.row_account(row);
            rows += 1;
            served_as.extend(account.served_as);
            for field in account.fields {
                let position = fields.len();
                let (_, filling) =
                    fields.entry(field.name).or_insert((position, Filling::default()));
                filling.partners.extend(field.became.iter().map(|one| one.term));
                if field.public && filling.sample.is_empty() {
                    let served = field.became.first().map(|one| &*one.text);
                    filling.sample =
                        served.or(field.values.first().copied()).unwrap_or_default().into();
                }
                filling
                    .partners
                    .extend(Some(field.remark).filter(|one| field.public && !one.is_empty()));
                filling.add(
                    field.values.into_iter().chain(field.held_back).map(Cow::from),
                    field.public,
                );
            }
        }
        let mut fields: Vec<_> = fields.into_iter().collect();
        fields.sort_unstable_by_key(|(_, (position, _))| *position);
        let sources = &self.sources.config.sources;
        let files = match group {
            Some(number) => sources[number]
                .files
                .typed
                .iter()
                .map(|pattern| pattern.text.trim_start_matches("./"))
                .collect::<Vec<_>>()
                .join(", "),
            None if sources.is_empty() => "All files".into(),
            None => "Other files".into(),
        };
        let fields = fields.into_iter().map(|(name, (_, filling))| filling.finish(name)).collect();
        SourceCoverage { entry: group, files, rows, served_as, fields }
    }

    pub fn coverage(&self) -> Coverage<'_> {
        let items = &self.sources.scan.items;
        let mut terms: BTreeMap<_, _> =
            Term::elements().map(|term| (term, Filling::default())).collect();
        for item in items {
            let mut served = self.served(Some(item));
            served.sort_by_key(|statement| statement.term);
            for same in served.chunk_by(|a, b| a.term == b.term) {
                let filling = terms.entry(same[0].term).or_default();
                filling.add(same.iter().map(|statement| statement.text.clone()), true);
                let origins = same.iter().filter_map(|statement| statement.origin);
                filling
                    .partners
                    .extend(origins.flat_map(|origin| &origin.fields).map(String::as_str));
            }
        }
        let groups: BTreeSet<_> =
            self.rows().iter().map(|row| (row.group.is_none(), row.group)).collect();
        Coverage {
            sources: groups.into_iter().map(|(_, group)| self.source_coverage(group)).collect(),
            records: items.len(),
            elements: terms
                .into_iter()
                .map(|(term, filling)| filling.finish(term.name()))
                .collect(),
        }
    }
}
