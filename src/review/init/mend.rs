//! Takes the cautious way round what stops the trial build, where there is one, and says so.

use super::draft::Draft;
use super::finds::set_aside;
use crate::model::problem::{Place, Problem, Remedy, Result, Topic, counted, quoted};
use crate::pipeline::sources::FileType;
use std::collections::{BTreeMap, BTreeSet};

/// Mending one thing can bring up another.
const ROUNDS: usize = 3;

/// `is_new` says whether a file cannot have been published yet.
pub fn mend(draft: &mut Draft, is_new: &dyn Fn(&str) -> bool) -> Result<()> {
    for _ in 0..ROUNDS {
        let before = draft.settings.text.clone();
        drop_placeholders(draft, is_new)?;
        skip_empty_rows(draft)?;
        set_files_aside(draft, is_new)?;
        if draft.settings.text == before {
            break;
        }
    }
    Ok(())
}

fn drop_placeholders(draft: &mut Draft, is_new: &dyn Fn(&str) -> bool) -> Result<()> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for problem in draft.problems() {
        if let Some(Remedy::AddPlaceholder(text)) = problem.remedy() {
            // What a person may have meant stays in a record that is published.
            let meant = problem.places().filter(|place| problem.is_error() || is_new(&place.file));
            places.entry(text.clone()).or_default().extend(meant.cloned());
        }
    }
    let mut changes = Vec::new();
    for (text, places) in places.into_iter().filter(|(_, places)| !places.is_empty()) {
        let cause =
            format!("{} is taken for no value ({})", quoted(&text), counted(places.len(), "time"));
        let fix = "If it is one, take it out of `placeholders`.";
        draft.notes.push(Problem::note(Topic::Decision, cause, fix).at(places[0].clone()));
        changes.push(draft.entries_at(&places).each(move |entry| {
            let listed = entry.placeholders.get_or_insert_default();
            if !listed.contains(&text) {
                listed.push(text.clone());
            }
        }));
    }
    draft.change(|config| {
        for change in changes {
            change(config);
        }
    })
}

fn skip_empty_rows(draft: &mut Draft) -> Result<()> {
    let is_among_records = |place: &&Place| {
        let is_table = FileType::of(&place.file, true).is_some_and(FileType::is_table);
        let mut rows = draft.trial().rows_in(&place.file).iter();
        is_table
            && draft.entry_at(place).is_some()
            && rows.any(|row| draft.trial().item_of(row).is_some())
    };
    let places: Vec<_> =
        draft.places_for(Remedy::SkipEmptyRows).filter(is_among_records).cloned().collect();
    let skip = draft.entries_at(&places).each(|entry| entry.skips_empty_rows = true);
    let cause = "the row has nothing to publish, and is left out";
    let note = Problem::note(Topic::Decision, cause, "To publish it, give it a title.");
    draft.notes.extend(places.into_iter().map(|place| note.clone().at(place)));
    draft.change(&*skip)
}

/// Only a file of one record goes, and only beside others: one bad row must not cost a whole table.
fn set_files_aside(draft: &mut Draft, is_new: &dyn Fn(&str) -> bool) -> Result<()> {
    let for_a_person = [
        Topic::Undecided,
        Topic::DamagedRecord,
        Topic::NotThere,
        Topic::DuplicateIdentifier,
        Topic::MissingId,
        Topic::NotMapped,
    ];
    let mut faulty = BTreeMap::new();
    for error in
        draft.problems().iter().filter(|one| one.is_error() && !for_a_person.contains(&one.kind))
    {
        for place in error.places() {
            let is_source = draft.position_of(&place.file).is_some();
            let is_asked_about = draft.private_path(&place.file).is_some();
            if is_source
                && !is_asked_about
                && is_new(&place.file)
                && draft.trial().rows_in(&place.file).len() < 2
            {
                faulty.entry(&*place.file).or_insert_with(|| set_aside(error, place));
            }
        }
    }
    if draft.trial().sources.findings.items.len() < faulty.len() {
        return Ok(());
    }
    let exclusion = draft.exclusion(&faulty.keys().copied().collect::<BTreeSet<_>>());
    let notes: Vec<_> = faulty.into_values().collect();
    draft.notes.extend(notes);
    draft.change(&*exclusion)
}
