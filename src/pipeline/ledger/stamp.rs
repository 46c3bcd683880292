//! Compares the sources with the past, and gives each change its datestamp.

use super::losses::{self, Approval, Stock};
use super::tracked::{Tracked, align};
use super::{
    ElementCount, History, Ledger, Publication, Version, element_counts, guards, is_same, trace_of,
};
use crate::model::config::Config;
use crate::model::outline::Outline;
use crate::model::problem::Problem;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, DeletedRecords, Identifier, MetadataPrefix};
use crate::model::record::Record;
use crate::pipeline::sources::FileType;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeSet;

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

/// What a build changes.
pub struct Changes {
    pub records: Vec<Change>,
    pub elements: Vec<ElementCount>,
}

pub struct Stamping<'a> {
    pub config: &'a Config,
    pub history: &'a History,
    pub time: Datestamp,
    pub stock: &'a Stock,
    pub approval: &'a Approval,
    pub restamp: Restamp,
    /// The records were imported from a server that harvesters may still be calling.
    pub is_migration: bool,
}

/// Which records are stamped anew although they have not changed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Restamp {
    #[default]
    None,
    /// Those whose datestamp is after this build's.
    Future,
    All,
}

/// A version whose sequence number is still to be given.
const UNNUMBERED: u64 = 0;

/// What is to be published, and how that differs from the past.
#[derive(Default)]
struct Comparison<'a> {
    versions: Vec<Version>,
    changed: Vec<Tracked<'a>>,
    /// Some change gets a new version, which a harvester must see in time.
    has_new_versions: bool,
    /// Records that leave the ledger without a trace.
    forgotten: Vec<&'a Identifier>,
}

impl Comparison<'_> {
    fn equals(&self, ledger: &Ledger) -> bool {
        let mut pairs = ledger.versions.iter().zip(&self.versions);
        ledger.versions.len() == self.versions.len()
            && pairs.all(|(old, new)| is_same(Some(old), Some(new)))
    }
}

fn versions_of(ledger: Option<&Ledger>) -> &[Version] {
    ledger.map_or(&[], |ledger| &ledger.versions)
}

impl Stamping<'_> {
    /// The new ledger, as yet without cuts and files, and what it changes.
    pub fn run(&self, records: &[Record], problems: &mut Vec<Problem>) -> (Ledger, Changes) {
        let tracked =
            align(records, versions_of(self.history.base()), versions_of(self.history.latest()));
        let mut comparison = self.compare(&tracked);
        guards::check(self, &tracked, &comparison.changed, problems);
        if !problems.iter().any(Problem::is_error) {
            problems.extend(losses::check(self, &tracked, problems));
        }
        let (next_sequence, fingerprint) = self.number_new_versions(&mut comparison);
        let ledger = Ledger {
            repository_identifier: self.config.repository_identifier.clone(),
            next_sequence,
            is_example: self.config.has_example_identifier(),
            ends_plain: self.config.plain == Some(false),
            forgotten: self.forgotten(&comparison),
            publications: self.publications(&comparison, fingerprint),
            versions: comparison.versions,
            ..Ledger::default()
        };
        let records = comparison.changed.iter().map(Tracked::change).collect();
        (ledger, Changes { records, elements: element_counts(&tracked) })
    }

    /// Whether it would publish just what the pending ledger does.
    pub fn repeats_pending(&self, records: &[Record]) -> bool {
        let Some(pending) = &self.history.pending else { return false };
        let tracked = align(records, versions_of(self.history.base()), &pending.versions);
        self.compare(&tracked).equals(pending)
    }

    fn compare<'t>(&self, all: &[Tracked<'t>]) -> Comparison<'t> {
        let mut comparison =
            Comparison { versions: Vec::with_capacity(all.len()), ..Comparison::default() };
        for tracked in all {
            let version = self
                .version(tracked)
                .map(|version| Version { outline: self.outline(tracked), ..version });
            let differs = !is_same(version.as_ref(), tracked.published) || !tracked.is_settled();
            if differs && version.is_some() {
                comparison.changed.push(*tracked);
                comparison.has_new_versions = true;
            } else if differs {
                let was_live = tracked.past().any(|old| !old.is_deleted());
                if was_live {
                    comparison.changed.push(*tracked);
                }
                comparison.forgotten.push(tracked.key().0);
            }
            comparison.versions.extend(version);
        }
        comparison
    }

    /// The traces of the past, and of what this build forgets, but none of an item that has a line.
    fn forgotten(&self, comparison: &Comparison) -> BTreeSet<u64> {
        let past = self.history.both().flat_map(|ledger| &ledger.forgotten).copied();
        let mut traces: BTreeSet<_> =
            past.chain(comparison.forgotten.iter().map(|name| trace_of(name))).collect();
        if !traces.is_empty() {
            for version in &comparison.versions {
                traces.remove(&trace_of(&version.identifier));
            }
        }
        traces
    }

    /// Gives the next free sequence number, and a hash of all that is new or forgotten.
    fn number_new_versions(&self, comparison: &mut Comparison) -> (u64, blake3::Hasher) {
        let mut next = self.history.both().map(|ledger| ledger.next_sequence).max().unwrap_or(1);
        let mut new: Vec<_> = comparison
            .versions
            .iter_mut()
            .filter(|version| version.sequence == UNNUMBERED)
            .collect();
        new.sort_by_key(|version| version.datestamp);
        for version in &mut new {
            version.sequence = next;
            next += 1;
        }

        let mut fingerprint = blake3::Hasher::new();
        for identifier in &comparison.forgotten {
            fingerprint.update(identifier.as_str().as_bytes());
        }
        let digest = |run: &[&mut Version]| {
            let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
            std::hash::Hash::hash(run, &mut hasher);
            hasher.digest128().to_le_bytes()
        };
        for digest in new.par_chunks(1024).map(digest).collect::<Vec<_>>() {
            fingerprint.update(&digest);
        }
        (next, fingerprint)
    }

    /// Those of the past, and one more if this build changes what harvesters see.
    fn publications(
        &self,
        comparison: &Comparison,
        mut fingerprint: blake3::Hasher,
    ) -> Vec<Publication> {
        let (base, latest) = (self.history.base(), self.history.latest());
        let mut publications = latest.map(|ledger| ledger.publications.clone()).unwrap_or_default();
        let leaves_future = self.history.last_publication() > Some(self.time);
        if latest.is_some_and(|ledger| comparison.equals(ledger)) && !leaves_future {
            return publications;
        }
        // A pending publication's deadline lapses with it: its changes have been stamped again.
        let finished = base.map_or(0, |ledger| ledger.publications.len());
        for unfinished in publications.iter_mut().skip(finished) {
            unfinished.deadline = false;
        }
        // In a migration, what was edited since the import must be live before its datestamp.
        let is_awaited = || {
            base.is_some()
                || (self.is_migration
                    && comparison.versions.iter().any(|one| one.datestamp == self.time))
        };
        if base.is_none()
            || comparison.has_new_versions
            || !comparison.forgotten.is_empty()
            || leaves_future
        {
            let follows = publications.last().map_or("", |last| &last.id);
            fingerprint.update(format!("{follows} {}", self.time).as_bytes());
            publications.push(Publication {
                id: fingerprint.finalize().to_hex()[..16].into(),
                time: self.time,
                deadline: comparison.has_new_versions && is_awaited(),
            });
        }
        publications
    }

    /// What to publish for one record, if anything.
    fn version(&self, tracked: &Tracked) -> Option<Version> {
        if tracked.hash.is_none() && (self.forgets(tracked) || self.was_never_public(tracked)) {
            return None;
        }
        let sets = tracked.sets();
        let trusted = self.history.base().is_none() || self.config.trust_declared_datestamps;
        let declared =
            if trusted { tracked.record.and_then(|record| record.declared) } else { None };
        let is_current = |old: &&Version| {
            old.hash == tracked.hash
                && old.sets == sets
                && declared.is_none_or(|stamp| stamp == old.datestamp)
        };
        // A harvester may have seen either side of an unfinished deploy, so only agreement counts
        // as no change.
        let may_stay = |old: &&Version| match self.restamp {
            _ if Some(old.datestamp) == self.history.unmet_deadline() => old.datestamp == self.time,
            _ if self.history.misserved.contains(&old.identifier) => false,
            Restamp::None => true,
            Restamp::Future => old.datestamp <= self.time,
            Restamp::All => false,
        };
        let unchanged = if tracked.is_settled() {
            tracked.published.filter(is_current).filter(may_stay)
        } else {
            None
        };
        let repeated = tracked
            .pending
            .filter(is_current)
            .filter(|old| old.datestamp == self.time && !tracked.is_settled());
        if let Some(old) = unchanged.or(repeated) {
            return Some(old.clone());
        }
        let (identifier, prefix) = tracked.key();
        let datestamp = declared.unwrap_or(self.time);
        Some(Version {
            identifier: identifier.clone(),
            prefix: prefix.clone(),
            hash: tracked.hash,
            datestamp,
            sequence: UNNUMBERED,
            left: tracked.sets_left(&sets),
            outline: None,
            earlier: tracked.earlier_texts(),
            sets,
        })
    }

    fn outline(&self, tracked: &Tracked) -> Option<Outline> {
        let record = tracked.record?;
        if record.metadata.is_some() {
            let file = &record.place.file;
            let ends_whole = FileType::of(file, true).is_some_and(FileType::is_table)
                && self.stock.last_row_if_unterminated(file).is_none();
            return record.outline.map(|outline| Outline { ends_whole, ..outline });
        }
        (record.prefix == OAI_DC.prefix && self.config.is_withdrawn(&record.identifier))
            .then(Outline::default)
    }

    /// An id may tell what it names. Only in a migration can another server have given it out.
    fn was_never_public(&self, tracked: &Tracked) -> bool {
        tracked.past().next().is_none()
            && self.config.is_withdrawn(tracked.key().0)
            && !(self.is_migration && self.history.base().is_none())
    }

    fn forgets(&self, tracked: &Tracked) -> bool {
        let expired = |old: &Version| {
            old.is_deleted() && old.datestamp.plus(self.config.keep_deleted) < self.time
        };
        match self.config.deleted_records {
            DeletedRecords::Persistent => false,
            DeletedRecords::Transient => tracked.record.is_none() && tracked.past().all(expired),
            DeletedRecords::No => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{config, day, record};

    fn stamp(settings: &str, history: &History, records: &[Record], time: u32) -> Ledger {
        let config = config(settings);
        let stamping = Stamping {
            config: &config,
            history,
            time: day(time),
            stock: &Stock::default(),
            approval: &Approval::default(),
            restamp: Restamp::None,
            is_migration: false,
        };
        stamping.run(records, &mut Vec::new()).0
    }

    fn after(ledger: &Ledger) -> History {
        History { ledger: Some(ledger.clone()), ..History::default() }
    }

    /// Each version's day, sequence number and whether it is deleted.
    fn stamps(ledger: &Ledger) -> Vec<(Datestamp, u64, bool)> {
        ledger.versions.iter().map(|one| (one.datestamp, one.sequence, one.is_deleted())).collect()
    }

    #[test]
    fn only_what_changed_is_stamped_and_moves_to_the_end() {
        let first = stamp(
            "",
            &History::default(),
            &[record("a", "1"), record("b", "1"), record("c", "1")],
            1,
        );
        let second = stamp("", &after(&first), &[record("a", "2"), record("b", "1")], 2);
        assert_eq!(stamps(&second), [(day(2), 4, false), (day(1), 2, false), (day(2), 5, true)]);
        let deadlines: Vec<_> = second.publications.iter().map(|one| one.deadline).collect();
        assert_eq!(deadlines, [false, true]);
        assert_eq!(stamp("", &after(&second), &[record("a", "2"), record("b", "1")], 3), second);
    }

    #[test]
    fn an_edit_that_is_undone_after_an_unfinished_deploy_is_stamped_again() {
        let first = stamp("", &History::default(), &[record("a", "1")], 1);
        let died = stamp("", &after(&first), &[record("a", "2")], 2);
        let history = History { ledger: Some(first), pending: Some(died), ..History::default() };
        let third = stamp("", &history, &[record("a", "1")], 3);
        assert_eq!(stamps(&third), [(day(3), 3, false)]);
        let deadlines: Vec<_> = third.publications.iter().map(|one| one.deadline).collect();
        assert_eq!(deadlines, [false, false, true]);
    }

    #[test]
    fn a_declared_datestamp_counts_only_in_a_first_build() {
        let declared = |name| Record { declared: Some(day(1)), ..record(name, "1") };
        let first = stamp("", &History::default(), &[declared("a")], 5);
        let second = stamp("", &after(&first), &[declared("a"), declared("b")], 6);
        assert_eq!(stamps(&second), [(day(1), 1, false), (day(6), 2, false)]);
    }

    #[test]
    fn what_was_edited_during_a_migration_has_a_deadline_and_is_stamped_again_if_that_is_missed() {
        let (config, history) = (config(""), History::default());
        let stamping = Stamping {
            config: &config,
            history: &history,
            time: day(5),
            stock: &Stock::default(),
            approval: &Approval::default(),
            restamp: Restamp::None,
            is_migration: true,
        };
        let records = [Record { declared: Some(day(1)), ..record("a", "1") }, record("b", "2")];
        assert!(!stamping.run(&records[..1], &mut Vec::new()).0.publications[0].deadline);
        let died = History {
            pending: Some(stamping.run(&records, &mut Vec::new()).0),
            ..History::default()
        };
        assert_eq!(died.unmet_deadline(), Some(day(5)));
        assert_eq!(
            stamps(&stamp("", &died, &records, 6)),
            [(day(1), 1, false), (day(6), 3, false)]
        );
    }

    #[test]
    fn a_transient_deletion_is_forgotten_without_a_deadline() {
        let settings = "deleted_records: transient\nkeep_deleted: 2d";
        let first = stamp(settings, &History::default(), &[record("a", "1")], 1);
        let deleted = stamp(settings, &after(&first), &[], 2);
        assert_eq!(stamp(settings, &after(&deleted), &[], 4), deleted);
        let forgotten = stamp(settings, &after(&deleted), &[], 5);
        assert!(forgotten.versions.is_empty() && !forgotten.publications[2].deadline);
    }
}
