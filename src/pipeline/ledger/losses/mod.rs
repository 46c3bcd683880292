//! Finds the losses that the sources do not state, and stops for them until they are approved.
//!
//! A takedown is stated, by a mark, a refusal or `withdrawn`, and so is never held up here. Undoing
//! one is.

mod content;
mod identity;
mod relapse;
mod scans;
mod vanished;

use super::stamp::Stamping;
use super::tracked::Tracked;
use crate::model::problem::{Loss, LossKind, Place, Problem, Severity, Topic, quoted};
use crate::model::protocol::Identifier;
use crate::model::protocol::format::OAI_DC;
use crate::model::record::Record;
use crate::plumbing::locked;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

/// More records than these never go, or lose an element, without a question.
const FEW: usize = 10;

/// What the sources show beside their records.
#[derive(Default)]
pub struct Stock {
    pub config_file: Place,
    pub files: Vec<Arc<str>>,
    /// The rows that a mark, a filter or `withdrawn` keeps out.
    pub left_out: Vec<Place>,
    pub taken_down: HashSet<String>,
    /// The items of which no row says that they are not public, each with its row.
    pub unstated: HashMap<String, Place>,
    /// The last rows of the files that do not end with a line break, in order.
    pub unterminated: Vec<Place>,
    /// The folders of scans that are away, or empty.
    pub empty_scan_folders: Vec<String>,
}

impl Stock {
    pub fn last_row_if_unterminated(&self, file: &str) -> Option<&Place> {
        let position = self.unterminated.binary_search_by(|row| (*row.file).cmp(file)).ok()?;
        Some(&self.unterminated[position])
    }

    fn leaves_out(&self, identifier: &Identifier) -> bool {
        let is_left_out =
            |name: &str| self.taken_down.contains(name) || self.unstated.contains_key(name);
        identifier.wholes().chain([identifier.as_str()]).any(is_left_out)
    }
}

#[derive(Clone, Default)]
pub struct Approval {
    /// `--accept`
    pub code: Option<String>,
    /// `--allow-mass-deletion`
    pub allows_deletions: bool,
    /// Puts the losses to a person, if there is one.
    pub ask: Option<fn(&[Problem]) -> bool>,
    /// The code of the losses to which that person has said yes, who is not asked twice.
    pub agreed: Arc<Mutex<String>>,
    /// Nothing will be published, and the ledger is not at hand.
    pub is_trial: bool,
}

/// The sources beside the past.
struct Evidence<'a> {
    stamping: &'a Stamping<'a>,
    all: &'a [Tracked<'a>],
    /// Each item's line for oai_dc.
    items: Vec<&'a Tracked<'a>>,
    /// What reading the sources has found.
    problems: &'a [Problem],
}

impl<'a> Evidence<'a> {
    fn is_in_sources(&self, item: &Tracked) -> bool {
        let identifier = item.key().0;
        item.record.is_some()
            || self.stamping.config.is_withdrawn(identifier)
            || self.stamping.stock.leaves_out(identifier)
    }

    fn has_vanished(&self, item: &Tracked) -> bool {
        item.was_live() && !self.is_in_sources(item)
    }

    fn added(&self) -> impl Iterator<Item = &'a Record> {
        let new = self.items.iter().filter(|item| item.hash.is_some() && !item.was_live());
        new.filter_map(|item| item.record)
    }
}

fn loss<'i>(
    kind: LossKind,
    subject: &str,
    identifiers: impl IntoIterator<Item = &'i Identifier>,
    cause: String,
    mend: &str,
) -> Problem {
    let identifiers: Vec<_> = identifiers.into_iter().cloned().collect();
    let named: Vec<_> = identifiers.iter().take(3).map(|one| quoted(one.as_str())).collect();
    let more = if identifiers.len() > named.len() { ", …" } else { "" };
    let cause = format!("{cause} ({}{more})", named.join(", "));
    let loss = Loss { kind, subject: subject.into(), identifiers, code: String::new() };
    Problem { loss: Some(loss.into()), ..Problem::error(Topic::Loss, cause, mend) }
}

/// The losses, as errors unless they are approved.
pub fn check(stamping: &Stamping, all: &[Tracked], problems: &[Problem]) -> Vec<Problem> {
    if let Some(problem) = scans::nothing_to_publish(stamping) {
        return vec![problem];
    }
    let Some(base) = stamping.history.base() else { return Vec::new() };
    let items = all.iter().filter(|one| *one.key().1 == OAI_DC.prefix).collect();
    let evidence = Evidence { stamping, all, items, problems };
    let mut found = identity::renamed(&evidence);
    let moved = found.iter().filter_map(|one| one.loss.as_ref()).flat_map(|loss| &loss.identifiers);
    let vanished = vanished::losses(&evidence, &moved.collect());
    found.extend(vanished);
    found.extend(vanished::left_out(&evidence));
    found.extend(identity::reappeared(&evidence));
    found.extend(relapse::relapses(&evidence));
    found.extend(scans::lost(&evidence));
    found.extend(content::losses(&evidence));

    let Approval { code: given, allows_deletions, ask, agreed, .. } = stamping.approval;
    let is_allowed = |one: &mut Problem| {
        *allows_deletions && one.loss.as_ref().is_some_and(|loss| loss.kind.is_deletion())
    };
    let mut accepted: Vec<_> = found.extract_if(.., is_allowed).collect();
    let code = code_for(&found, base.publications.last().map_or("", |last| &last.id));
    let is_approved = given.as_ref() == Some(&code) || *locked(agreed) == code;
    if found.is_empty() || is_approved || ask.is_some_and(|ask| ask(&found)) {
        locked(agreed).clone_from(&code);
        accepted.append(&mut found);
    }
    for problem in &mut found {
        let other =
            if given.is_some() { " The code that was given stands for another loss." } else { "" };
        problem.fix +=
            &format!(" If it is meant, run the command again with `--accept {code}`.{other}");
        if let Some(loss) = &mut problem.loss {
            loss.code.clone_from(&code);
        }
    }
    let as_note = |problem| Problem {
        severity: Severity::Note,
        fix: "It has been accepted.".into(),
        ..problem
    };
    found.into_iter().chain(accepted.into_iter().map(as_note)).collect()
}

/// It stands for just these losses after just this publication, and so cannot stay switched on.
fn code_for(losses: &[Problem], publication: &str) -> String {
    let losses: Vec<_> = losses.iter().map(|problem| &problem.loss).collect();
    blake3::hash(serde_json::json!([publication, losses]).to_string().as_bytes()).to_hex()[..10]
        .into()
}
