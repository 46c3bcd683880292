//! Refusals and warnings about changes that are probably mistakes, or that harvesters cannot see.

use super::stamp::Stamping;
use super::timeline::FURTHEST_AHEAD;
use super::tracked::Tracked;
use crate::model::config::Config;
use crate::model::problem::{Problem, Topic, counted, quoted};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, DeletedRecords};
use crate::model::record::Record;
use std::collections::HashMap;
use std::time::Duration;

/// The stamp for this build's changes. `automatic` is now plus the deploy window, and `last` the
/// publication that it must follow.
pub fn publication_time(
    chosen: Option<Datestamp>,
    automatic: Datestamp,
    last: Option<Datestamp>,
) -> Result<Datestamp, Problem> {
    match (chosen, last) {
        (Some(chosen), Some(last)) if chosen < last => {
            let cause = format!(
                "--published-at {chosen} is earlier than the ledger's last publication, {last}"
            );
            Err(Problem::error(
                Topic::PublicationTime,
                cause,
                "Choose a later time, or leave the option out: harvesters never look back.",
            ))
        }
        (Some(chosen), _) => Ok(chosen),
        (None, last) => {
            Ok(last.map_or(automatic, |last| automatic.max(last.plus(Duration::from_secs(1)))))
        }
    }
}

pub fn far_future(time: Datestamp, now: Datestamp) -> Option<Problem> {
    let cause =
        format!("changes are stamped {time}, more than 30 days ahead, and no deploy accepts that");
    let fix = "Check the clock and --published-at. If the ledger holds such a time, run the \
               command once with --restamp-future.";
    (time > now.plus(FURTHEST_AHEAD)).then(|| Problem::warning(Topic::PublicationTime, cause, fix))
}

/// `deleted_records: no` also drops the deletions that were served until now.
fn dropped_deletions(all: &[Tracked]) -> Option<Problem> {
    let is_dropped = |one: &&Tracked| {
        one.hash.is_none()
            && one.published.is_some_and(|old| old.is_deleted() && old.prefix == OAI_DC.prefix)
    };
    let count = Some(all.iter().filter(is_dropped).count()).filter(|&count| count > 0)?;
    let cause = format!(
        "`deleted_records: no` drops {} for good: a harvester that has not called since keeps \
         those records",
        counted(count, "deletion")
    );
    Some(Problem::warning(
        Topic::DeletionNotServed,
        cause,
        "To keep them, set `deleted_records: persistent` before you deploy.",
    ))
}

pub fn future_datestamps(records: &[Record], time: Datestamp) -> Vec<Problem> {
    let mut late: Vec<_> = records
        .iter()
        .filter_map(|record| Some((&record.place, record.declared.filter(|&stamp| stamp > time)?)))
        .collect();
    late.dedup();
    let fix = "A datestamp says when the record was published. Correct it or remove it; the \
               item's own date belongs in `date`.";
    let problem = |(place, stamp): (&crate::model::problem::Place, _)| {
        Problem::error(
            Topic::IllegalDate,
            format!("the datestamp {stamp} is later than the publication time, {time}"),
            fix,
        )
        .at(place.clone())
    };
    late.into_iter().map(problem).collect()
}

pub fn check(
    stamping: &Stamping,
    all: &[Tracked],
    changed: &[Tracked],
    problems: &mut Vec<Problem>,
) {
    let Stamping { config, history, time, allow_mass_deletion, .. } = *stamping;
    if config.deleted_records == DeletedRecords::No {
        problems.extend(dropped_deletions(all));
        let marked = all
            .iter()
            .filter_map(|tracked| tracked.record)
            .filter(|record| record.metadata.is_none() && record.prefix == OAI_DC.prefix);
        problems.extend(marked.map(|record| {
            let cause = format!(
                "{} is marked as deleted, and is left out",
                quoted(record.identifier.as_str())
            );
            Problem::warning(
                Topic::DeletionNotServed,
                cause,
                "Set `deleted_records: persistent` to tell harvesters of deletions.",
            )
            .at(record.place.clone())
        }));
    }
    let Some(base) = history.base() else { return };
    if base.repository_identifier != config.repository_identifier {
        return problems
            .push(changed_repository(&base.repository_identifier, &config.repository_identifier));
    }
    if !allow_mass_deletion {
        problems.extend(mass_deletion(all));
    }
    problems.extend(moved_files(changed));
    // The formats of an item share their sets and, as a rule, their file: one message is enough.
    for item in changed.chunk_by(|a, b| a.key().0 == b.key().0) {
        problems.extend(item.iter().find_map(set_exit));
        problems.extend(item.iter().find_map(|tracked| declared_date(tracked, config, time)));
    }
}

fn changed_repository(old: &str, new: &str) -> Problem {
    let cause = format!(
        "the repository identifier would change from {old} to {new}, and every record's \
         identifier with it: harvesters would see the whole archive deleted and another one added"
    );
    Problem::error(
        Topic::RepositoryIdentifier,
        cause,
        format!(
            "Add `repository_identifier: {old}` to the configuration. base_url is then free to \
             change."
        ),
    )
}

fn mass_deletion(all: &[Tracked]) -> Option<Problem> {
    let was_live = |tracked: &Tracked| tracked.published.is_some_and(|old| !old.is_deleted());
    let items = || all.chunk_by(|a, b| a.key().0 == b.key().0);
    let deleted = items()
        .filter(|item| item.iter().any(|tracked| was_live(tracked) && tracked.hash.is_none()))
        .count();
    if deleted <= 10 {
        return None;
    }
    let live = items().filter(|item| item.iter().any(was_live)).count();
    let cause =
        format!("this build would delete {deleted} of the archive's {}", counted(live, "record"));
    let fix = "Check the source folder and the checkout. If the deletions are meant, build with \
               --allow-mass-deletion.";
    (deleted * 5 > live).then(|| Problem::error(Topic::MassDeletion, cause, fix))
}

fn moved_files(changed: &[Tracked]) -> Vec<Problem> {
    let described = || changed.iter().filter(|tracked| *tracked.key().1 == OAI_DC.prefix);
    let gone: HashMap<_, _> = described()
        .filter(|tracked| tracked.hash.is_none())
        .filter_map(|tracked| Some((tracked.published?.hash?, tracked.key().0)))
        .collect();
    let moved = |tracked: &Tracked| {
        let (record, old) = (tracked.record?, gone.get(&tracked.hash?)?);
        let cause = format!(
            "{} is added with the same content as {}, which is deleted",
            quoted(record.identifier.as_str()),
            quoted(old.as_str())
        );
        let fix = "If the file was moved or renamed, give it its old name as `id`, so that it \
                   keeps its identifier.";
        Some(Problem::warning(Topic::MovedRecord, cause, fix).at(record.place.clone()))
    };
    described()
        .filter(|tracked| tracked.published.is_none_or(|old| old.is_deleted()))
        .filter_map(moved)
        .collect()
}

fn set_exit(tracked: &Tracked) -> Option<Problem> {
    let (record, old) = (
        tracked.record.filter(|_| tracked.hash.is_some())?,
        tracked.published.filter(|old| !old.is_deleted())?,
    );
    let left: Vec<_> = old
        .sets
        .iter()
        .filter(|set| !record.sets.iter().any(|now| set.contains(now)))
        .map(|set| set.as_str())
        .collect();
    let cause =
        format!("{} leaves the set {}", quoted(record.identifier.as_str()), left.join(", "));
    let fix = "The protocol cannot tell this to a harvester of only that set. Ask it to harvest \
               afresh, or keep the record in the set.";
    (!left.is_empty())
        .then(|| Problem::warning(Topic::RecordLeavesASet, cause, fix).at(record.place.clone()))
}

fn declared_date(tracked: &Tracked, config: &Config, time: Datestamp) -> Option<Problem> {
    let record = tracked.record?;
    let declared = record
        .declared
        .filter(|stamp| stamp.truncated(config.granularity) < time.truncated(config.granularity))?;
    let name = quoted(record.identifier.as_str());
    let problem = if config.trust_declared_datestamps {
        let cause = format!(
            "{name} is new or changed but dated {declared}: a harvester that has called since \
             then will miss it"
        );
        Problem::warning(
            Topic::ChangeMayBeMissed,
            cause,
            "Remove `datestamps: declared` to have each change stamped when it is published.",
        )
    } else {
        let cause = format!(
            "{name} declares the datestamp {declared}, but is new or changed, and so gets {time}"
        );
        Problem::note(
            Topic::DeclaredDatestampOverridden,
            cause,
            "Nothing to do: this is how harvesters come to see the change.",
        )
    };
    Some(problem.at(record.place.clone()))
}
