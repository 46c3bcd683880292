//! Refusals and warnings about changes that are probably mistakes, or that harvesters cannot see.

use super::stamp::Stamping;
use super::timeline::FURTHEST_AHEAD;
use super::tracked::Tracked;
use crate::model::config::{Config, Withdrawal};
use crate::model::problem::{Problem, Topic, counted, quoted};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, DeletedRecords, Identifier};
use crate::model::record::Record;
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
               item's own date is another field.";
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
    let Stamping { config, history, time, .. } = *stamping;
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
    problems.extend(unknown_withdrawals(stamping, all));
    let Some(base) = history.base() else { return };
    if base.repository_identifier != config.repository_identifier {
        return problems
            .push(changed_repository(&base.repository_identifier, &config.repository_identifier));
    }

    // As a rule, the formats of an item share their file: one message is enough.
    for item in changed.chunk_by(|a, b| a.key().0 == b.key().0) {
        problems.extend(item.iter().find_map(|tracked| declared_date(tracked, config, time)));
    }
}

/// Each suggestion looks through all ids, so a long list of unknown ones gets only this many.
const MOST_SUGGESTIONS: usize = 10;

/// A misspelt id would leave public what was to be taken down.
fn unknown_withdrawals(
    Stamping { config, stock, approval, .. }: &Stamping,
    all: &[Tracked],
) -> Vec<Problem> {
    let is_known = |name: &Identifier| all.binary_search_by(|one| one.key().0.cmp(name)).is_ok();
    let mut problems = Vec::new();
    for withdrawal @ Withdrawal { text, line } in &config.withdrawn {
        if withdrawal.identifiers(&config.repository_identifier).any(|one| is_known(&one)) {
            continue;
        }
        let searched = if problems.len() < MOST_SUGGESTIONS { all } else { &[] };
        let ids =
            searched.iter().filter_map(|one| one.key().0.local_id(&config.repository_identifier));
        let distance =
            |id: &String| strsim::damerau_levenshtein(&id.to_lowercase(), &text.to_lowercase());
        let fix = match ids.min_by_key(distance).filter(|id| distance(id) <= 1) {
            Some(id) => format!(
                "Did you mean {}? If the item has gone for good, take it off \
                the list.",
                quoted(&id)
            ),
            None => "Write the id as `show` gives it. If the item has gone for good, take it \
                off the list."
                .into(),
        };
        let cause =
            format!("{} under `withdrawn` is in neither the sources nor the ledger", quoted(text));
        let problem = Problem::error(Topic::NotThere, cause, fix).at(stock.config_file.at(*line));
        problems.push(if approval.is_trial { problem.into_warning() } else { problem });
    }
    problems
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
