//! Compares the sources with the past, and gives each change its datestamp.

use super::{History, Ledger, Publication, Version, guards};
use crate::model::config::Config;
use crate::model::problem::Problem;
use crate::model::protocol::{Datestamp, DeletedRecords, Identifier, MetadataPrefix, SetSpec};
use crate::model::record::{ContentHash, Record};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Changed,
    Deleted,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub change: ChangeKind,
    pub identifier: Identifier,
    pub format: MetadataPrefix,
}

/// One item in one format, as the sources, the ledger and a pending ledger know it.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub record: Option<&'a Record>,
    pub hash: Option<ContentHash>,
    pub published: Option<&'a Version>,
    pub pending: Option<&'a Version>,
}

pub struct Stamping<'a> {
    pub config: &'a Config,
    pub history: &'a History,
    pub time: Datestamp,
    pub allow_mass_deletion: bool,
}

/// A version whose sequence number is still to be given.
const UNNUMBERED: u64 = 0;

fn align<'a>(
    records: &'a [Record],
    published: &'a [Version],
    pending: &'a [Version],
) -> Vec<Known<'a>> {
    let hashes: Vec<_> = records.par_iter().map(Record::hash).collect();
    let mut aligned = Vec::with_capacity(records.len().max(published.len()));
    let (mut records, mut published, mut pending) = (
        records.iter().zip(hashes).peekable(),
        published.iter().peekable(),
        pending.iter().peekable(),
    );
    loop {
        let fronts = [
            records.peek().map(|(record, _)| record.key()),
            published.peek().map(|old| old.key()),
            pending.peek().map(|old| old.key()),
        ];
        let Some(key) = fronts.into_iter().flatten().min() else { return aligned };
        let (record, hash) = records.next_if(|(record, _)| record.key() == key).unzip();
        let (published, pending) =
            (published.next_if(|old| old.key() == key), pending.next_if(|old| old.key() == key));
        aligned.push(Known { record, hash: hash.flatten(), published, pending });
    }
}

impl<'a> Known<'a> {
    pub fn past(&self) -> impl Iterator<Item = &'a Version> + use<'a> {
        self.published.into_iter().chain(self.pending)
    }

    pub fn key(&self) -> (&'a Identifier, &'a MetadataPrefix) {
        let key = self.record.map(Record::key).or(self.past().next().map(Version::key));
        key.expect("something knows each aligned record")
    }

    /// A deleted record stays in every set where a harvester may have seen it.
    fn sets(&self) -> Vec<SetSpec> {
        let mut sets = self.record.map(|record| record.sets.clone()).unwrap_or_default();
        if self.hash.is_none() {
            sets.extend(self.past().flat_map(|old| old.sets.iter().cloned()));
            SetSpec::reduce(&mut sets);
        }
        sets
    }

    fn change(&self) -> ChangeKind {
        match (self.hash, self.published.and_then(|old| old.hash)) {
            (None, _) => ChangeKind::Deleted,
            (Some(_), None) => ChangeKind::Added,
            (Some(_), Some(_)) => ChangeKind::Changed,
        }
    }
}

impl Stamping<'_> {
    /// The new ledger, as yet without cuts and files, and what it changes.
    pub fn run(&self, records: &[Record], problems: &mut Vec<Problem>) -> (Ledger, Vec<Change>) {
        let base = self.history.base();
        let pending = self.history.pending.as_ref().or(base);
        let versions_of =
            |ledger: Option<_>| ledger.map_or(&[][..], |ledger: &Ledger| &ledger.versions);
        let aligned = align(records, versions_of(base), versions_of(pending));

        let mut versions = Vec::with_capacity(aligned.len());
        let mut changed = Vec::new();
        let mut fingerprint = blake3::Hasher::new();
        let mut dropped = false;
        for known in &aligned {
            let version = self.version(known);
            if version.as_ref() != known.published || known.published != known.pending {
                if version.is_some() || known.past().any(|old| !old.is_deleted()) {
                    changed.push((*known, version.as_ref().map(|version| version.datestamp)));
                }
                if version.is_none() {
                    dropped = true;
                    fingerprint.update(known.key().0.as_str().as_bytes());
                }
            }
            versions.extend(version);
        }
        guards::check(self, &aligned, &changed, problems);

        let mut next_sequence =
            self.history.both().map(|ledger| ledger.next_sequence).max().unwrap_or(1);
        let mut new: Vec<_> =
            versions.iter_mut().filter(|version| version.sequence == UNNUMBERED).collect();
        new.sort_by_key(|version| version.datestamp);
        for version in &mut new {
            version.sequence = next_sequence;
            next_sequence += 1;
        }
        let digests: Vec<_> = new
            .par_chunks(1024)
            .map(|run| blake3::hash(&serde_json::to_vec(run).unwrap_or_default()))
            .collect();
        for digest in digests {
            fingerprint.update(digest.as_bytes());
        }

        let mut publications =
            pending.map(|ledger| ledger.publications.clone()).unwrap_or_default();
        // A pending publication's deadline lapses with it: its changes are stamped again below.
        let finished = base.map_or(0, |ledger| ledger.publications.len());
        let repeats_pending = pending.is_some_and(|ledger| ledger.versions == versions);
        if !repeats_pending {
            publications
                .iter_mut()
                .skip(finished)
                .for_each(|unfinished| unfinished.deadline = false);
        }
        if base.is_none() || ((!changed.is_empty() || dropped) && !repeats_pending) {
            fingerprint.update(
                format!("{} {}", publications.last().map_or("", |last| &last.id), self.time)
                    .as_bytes(),
            );
            let deadline = base.is_some() && changed.iter().any(|(_, stamp)| stamp.is_some());
            publications.push(Publication {
                id: fingerprint.finalize().to_hex()[..16].into(),
                time: self.time,
                deadline,
            });
        }

        let describe = |(known, _): &(Known, _)| Change {
            change: known.change(),
            identifier: known.key().0.clone(),
            format: known.key().1.clone(),
        };
        let repository_identifier = self.config.repository_identifier.clone();
        (
            Ledger {
                repository_identifier,
                next_sequence,
                publications,
                versions,
                ..Ledger::default()
            },
            changed.iter().map(describe).collect(),
        )
    }

    /// What to publish for one record, if anything.
    fn version(&self, known: &Known) -> Option<Version> {
        if known.hash.is_none() && self.forgets(known) {
            return None;
        }
        let sets = known.sets();
        let trusted = self.history.base().is_none() || self.config.trust_declared_datestamps;
        let declared = known.record.and_then(|record| record.declared).filter(|_| trusted);
        let is_current = |old: &&Version| {
            old.hash == known.hash
                && old.sets == sets
                && declared.is_none_or(|stamp| stamp == old.datestamp)
        };
        // A harvester may have seen either side of an unfinished deploy, so only agreement counts
        // as no change.
        let unchanged =
            known.published.filter(is_current).filter(|_| known.published == known.pending);
        let repeated = known
            .pending
            .filter(is_current)
            .filter(|old| old.datestamp == self.time && known.published != known.pending);
        if let Some(old) = unchanged.or(repeated) {
            return Some(old.clone());
        }
        let (identifier, prefix) = known.key();
        let datestamp = declared.unwrap_or(self.time);
        Some(Version {
            identifier: identifier.clone(),
            prefix: prefix.clone(),
            hash: known.hash,
            datestamp,
            sequence: UNNUMBERED,
            sets,
        })
    }

    fn forgets(&self, known: &Known) -> bool {
        let expired = |old: &Version| {
            old.is_deleted() && old.datestamp.plus(self.config.keep_deleted) < self.time
        };
        match self.config.deleted_records {
            DeletedRecords::Persistent => false,
            DeletedRecords::Transient => known.record.is_none() && known.past().all(expired),
            DeletedRecords::No => true,
        }
    }
}
