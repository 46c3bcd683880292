//! Orders the published records into lists (set × format), and cuts those into pages.

mod cuts;

use crate::model::config::{Config, SetLabel};
use crate::model::dublin_core::DublinCore;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, Format, Granularity, Key, MetadataPrefix, SetSpec};
use crate::model::record::Record;
use crate::model::site::{Recipe, paths};
use crate::pipeline::ledger::{Cuts, History, Ledger, Version};

pub use cuts::{PAGE_BYTES, Page};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A record as it is served.
pub struct Entry<'a> {
    pub version: &'a Version,
    /// There is none for a deleted record.
    pub record: Option<&'a Record>,
    /// In the repository's granularity.
    pub datestamp: Datestamp,
    pub key: Key,
    /// Of its header and its XML as they are written, and of its key.
    pub recipe: Recipe,
}

impl<'a> Entry<'a> {
    /// What a live record in Dublin Core says.
    pub fn dublin_core(&self) -> Option<&'a DublinCore> {
        self.record?.metadata.as_ref()?.dublin_core()
    }
    /// At least what the record adds to a page.
    pub fn size(&self) -> usize {
        let content = self
            .record
            .iter()
            .flat_map(|record| record.metadata.iter().chain(&record.about))
            .map(|part| part.size() + 25);
        let sets = self.version.sets.iter().map(|set| set.as_str().len() + 20);
        160 + 2 * self.version.identifier.as_str().len() + content.chain(sets).sum::<usize>()
    }
}

pub struct List {
    pub prefix: MetadataPrefix,
    pub set: Option<SetSpec>,
    /// Stands for the list in tokens and paths.
    pub name: String,
    /// Positions in [`Index::entries`], ordered by key.
    pub members: Vec<usize>,
    /// A list that has lost all its records has none. It is kept so that its tokens stay good.
    pub pages: Vec<Page>,
}

impl List {
    /// What a request for the list asks for: `prefix:set`.
    pub fn selector(&self) -> String {
        paths::selector(self.prefix.as_str(), self.set.as_ref().map_or("", SetSpec::as_str))
    }
}

pub struct Index<'a> {
    pub config: &'a Config,
    /// Ordered by identifier, then format.
    pub entries: Vec<Entry<'a>>,
    pub lists: Vec<List>,
    pub sets: BTreeMap<SetSpec, SetLabel>,
    pub formats: Vec<Format>,
    pub last_publication: Datestamp,
}

impl<'a> Index<'a> {
    pub fn new(
        config: &'a Config,
        ledger: &'a Ledger,
        records: &'a [Record],
        labels: &BTreeMap<SetSpec, SetLabel>,
        history: &History,
    ) -> Self {
        let entries = entries(&ledger.versions, records, config.granularity);
        let lists = lists(&entries, history, config.page_size);
        let last_publication =
            ledger.publications.last().expect("stamping leaves a publication").time;
        Self {
            config,
            sets: sets(config, &lists, labels),
            formats: formats(config, &lists, history),
            entries,
            lists,
            last_publication,
        }
    }

    /// Each item's entries, one a format.
    pub fn items(&self) -> Vec<&[Entry<'a>]> {
        self.entries.par_chunk_by(|a, b| a.version.identifier == b.version.identifier).collect()
    }

    pub fn members<'s>(&'s self, members: &'s [usize]) -> impl Iterator<Item = &'s Entry<'a>> {
        members.iter().map(|&member| &self.entries[member])
    }

    /// What the next build needs of this one.
    pub fn memory(&self) -> (Vec<Format>, Vec<Cuts>) {
        let cuts = self.lists.iter().map(|list| Cuts {
            prefix: list.prefix.clone(),
            set: list.set.clone(),
            cuts: list.pages.iter().filter_map(|page| page.cut).collect(),
        });
        (self.formats.clone(), cuts.collect())
    }
}

/// Joins each version with its record. Both are ordered by identifier, then format.
fn entries<'a>(
    versions: &'a [Version],
    records: &'a [Record],
    granularity: Granularity,
) -> Vec<Entry<'a>> {
    let mut live = records.iter().filter(|record| record.metadata.is_some()).peekable();
    let with_record = |version: &'a Version| {
        let record = live.next_if(|record| record.key() == version.key());
        assert_eq!(record.is_none(), version.is_deleted(), "each live version has its record");
        (version, record)
    };
    let entry = |(version, record): (&'a Version, Option<&'a Record>)| {
        let datestamp = version.datestamp.truncated(granularity);
        // The key keeps its seconds, so that a change of granularity moves no record past a token.
        // Windows of whole days select the same either way.
        let key = Key::new(version.datestamp, version.sequence);
        let content = record.map(|record| (&record.metadata, &record.about));
        let header =
            (version.key(), &version.sets, version.datestamp, version.sequence, granularity as u8);
        Entry { version, record, datestamp, key, recipe: Recipe::of((header, content)) }
    };
    versions.iter().map(with_record).collect::<Vec<_>>().into_par_iter().map(entry).collect()
}

type Selection<'a> = (&'a MetadataPrefix, &'a str);
type MembersAndOldCuts<'a> = (Vec<usize>, &'a [Key]);

fn lists<'a>(entries: &'a [Entry], history: &'a History, page_size: usize) -> Vec<List> {
    let mut order: Vec<_> = entries.iter().map(|entry| entry.key).zip(0..).collect();
    order.par_sort_unstable();
    let mut found: foldhash::HashMap<Selection, MembersAndOldCuts> = Default::default();
    // A pending ledger comes last, so that its cuts win: harvesters may hold its tokens.
    for old in history.both().flat_map(|ledger| &ledger.lists) {
        found.insert(
            (&old.prefix, old.set.as_ref().map_or("", SetSpec::as_str)),
            (Vec::new(), &old.cuts),
        );
    }
    for (_, position) in order {
        let version = entries[position].version;
        for set in version.sets.iter().flat_map(SetSpec::lineage).chain([""]) {
            let (members, _) = found.entry((&version.prefix, set)).or_default();
            if members.last() != Some(&position) {
                members.push(position);
            }
        }
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_unstable_by_key(|(selection, _)| *selection);
    let list = |((prefix, set), (members, old_cuts)): (Selection, MembersAndOldCuts)| List {
        prefix: prefix.clone(),
        set: SetSpec::parse(set),
        name: paths::list_name(&paths::selector(prefix.as_str(), set)),
        pages: cuts::pages(
            &members.iter().map(|&member| &entries[member]).collect::<Vec<_>>(),
            old_cuts,
            page_size,
        ),
        members,
    };
    found.into_par_iter().map(list).collect()
}

/// The sets that hold a record, or that the configuration or a saved ListSets names, with their
/// ancestors.
fn sets(
    config: &Config,
    lists: &[List],
    labels: &BTreeMap<SetSpec, SetLabel>,
) -> BTreeMap<SetSpec, SetLabel> {
    let used =
        lists.iter().filter(|list| !list.members.is_empty()).filter_map(|list| list.set.as_ref());
    let specs: BTreeSet<_> = used
        .chain(config.sets.keys())
        .chain(labels.keys())
        .flat_map(SetSpec::lineage)
        .filter_map(SetSpec::parse)
        .collect();
    let label = |spec: &SetSpec| {
        let stated = || config.sets.get(spec).into_iter().chain(labels.get(spec));

        SetLabel {
            name: stated().find_map(|label| label.name.clone()),
            description: stated().find_map(|label| label.description.clone()),
        }
    };
    specs.iter().map(|spec| (spec.clone(), label(spec))).collect()
}

/// oai_dc, and every other format that has a record, even if only a deleted one.
fn formats(config: &Config, lists: &[List], history: &History) -> Vec<Format> {
    let used = lists.iter().filter(|list| {
        list.set.is_none() && !list.members.is_empty() && list.prefix != OAI_DC.prefix
    });
    let describe = |list: &List| {
        config
            .known_formats()
            .chain(config.generate.iter().copied())
            .chain(history.both().flat_map(|ledger| &ledger.formats))
            .find(|format| format.prefix == list.prefix)
    };
    [&OAI_DC].into_iter().chain(used.filter_map(describe)).cloned().collect()
}
