//! Gives each new file and sheet its entry of `sources`. Where there are several tables, only the
//! archive can say which are public, so their entries are left undecided.

use super::draft::{Draft, decision};
use super::entry::Proposal;
use super::finds::{Finds, patterns, set_aside};
use super::look_ups::{file_look_up, may_be_looked_in};
use super::rows;
use super::survey::Survey;
use super::systems::System;
use crate::model::config::{Components, Group, LENT, Patterns, Rule, exactly};
use crate::model::problem::{Place, Problem, Remedy, Result, Topic, quoted};
use crate::model::values::restriction;
use crate::pipeline::sources::SourceFile;
use std::collections::BTreeSet;

/// Whether the file that the problem is about may only lack an entry.
fn calls_for_entry(problem: &&Problem) -> bool {
    matches!(
        problem.remedy(),
        Some(
            Remedy::AddEntry
                | Remedy::SkipEmptyRows
                | Remedy::AskForId
                | Remedy::SetEncoding
                | Remedy::AddNamespace(_)
        )
    )
}

/// A table with all the columns of an entry is a sequel, and must keep its filters.
fn sequel(survey: &Survey, draft: &Draft) -> Option<usize> {
    draft.config().sources.iter().position(|group| {
        let is_lent = |name: &str| LENT.contains(&name);
        let mut names = group
            .named_fields()
            .chain(&group.ignore)
            .filter(|field| !is_lent(&field.name))
            .peekable();
        survey.file_type.is_table()
            && !group.is_undecided
            && names.peek().is_some()
            && names.all(|field| survey.column(&field.name).is_some())
    })
}

/// The files that give no record as they are.
fn unread(draft: &Draft) -> Vec<&SourceFile> {
    let trial = draft.trial();
    let reported = draft.problems().iter().filter(calls_for_entry);
    let places = reported.flat_map(Problem::places).chain(&trial.sources.findings.files_not_read);
    let mut files: BTreeSet<_> = places.map(|place| &place.file).collect();
    files.retain(|file| trial.rows_in(file).iter().all(|row| trial.item_of(row).is_none()));
    draft.placeable().filter(|file| files.contains(&file.place.file)).collect()
}

/// Each with its file, which has an entry for other sheets.
fn new_sheets(draft: &Draft) -> BTreeSet<(&str, &str)> {
    let mut all = BTreeSet::new();
    for problem in draft.problems() {
        if let (Some(Remedy::AddSheet(sheet)), Some(place)) = (problem.remedy(), &problem.place)
            && draft
                .entry_at(place)
                .is_some_and(|entry| !draft.config().sources[entry].layout.sheets.is_empty())
        {
            all.insert((&*place.file, &**sheet));
        }
    }
    all
}

/// The entries for the new sheets of workbooks that have one already.
fn for_new_sheets(draft: &Draft, notes: &mut Vec<Problem>) -> Vec<Group> {
    let new = new_sheets(draft);
    let has_some = |file: &&SourceFile| new.iter().any(|(path, _)| *path == &*file.place.file);
    let mut surveys = Finds::among(&Vec::from_iter(draft.files.iter().filter(has_some))).surveys;
    let mut entries = Vec::new();
    for (file, sheet) in new {
        let mut group = Group { mapped_only: true, ..Group::default() };
        group.layout.sheets = vec![sheet.into()];
        let is_it = |one: &&mut Survey| one.files == [file] && one.layout.sheets == [sheet];
        if let Some(survey) = surveys.iter_mut().find(is_it) {
            rows::leave_out_labels(survey);
            group = entry(&Proposal::new(survey), draft, notes);
        }
        entries.push(Group { files: Patterns::of([exactly(file)]), is_undecided: true, ..group });
    }
    entries
}

fn add_look_ups(all: &mut [Proposal]) {
    let lists: Vec<_> = (0..all.len()).filter(|list| may_be_looked_in(&all[*list])).collect();
    for position in 0..all.len() {
        if all[position].holds_records() {
            let others = lists.iter().filter(|list| **list != position);
            all[position].file_look_ups =
                others.filter_map(|list| file_look_up(&all[position], &all[*list])).collect();
        }
    }
}

fn without_title(survey: &Survey) -> Problem {
    let names: Vec<_> = survey.columns().iter().take(8).map(|field| quoted(&field.name)).collect();
    let cause = format!("no field looks like a title, so this is left out: {}", names.join(", "));
    let fix = "To publish it, take it out of `exclude` and name it under `sources`.";
    Problem::warning(Topic::FilesNotPlaced, cause, fix).at(Place::file(&survey.name()))
}

fn has_private_name(survey: &Survey, draft: &Draft) -> bool {
    draft.private_path(&survey.files[0]).is_some()
        || survey.layout.sheets.iter().any(|name| restriction::in_name(name))
}

/// It has no `files` yet.
fn entry(one: &Proposal, draft: &Draft, notes: &mut Vec<Problem>) -> Group {
    let survey = one.columns.survey;
    let mut say = |what: String| notes.push(decision(survey, what, "Nothing to do."));
    if survey.export.is_some() || survey.has_components {
        let name =
            survey.export.map_or("a finding aid with digitised components", |export| export.name);
        say(format!("this is read as {name}"));
        Group {
            layout: survey.stated_layout(),
            id: Vec::from_iter(survey.export.and_then(|export| export.id).map(Rule::field)),
            components: if survey.has_components {
                Components::Digitised
            } else {
                Components::None
            },
            ..Group::default()
        }
    } else if let Some(number) = sequel(survey, draft) {
        say("this has the columns of an earlier table, and gets its settings".into());
        one.like(&draft.config().sources[number])
    } else {
        one.entry(notes)
    }
}

/// Unless the configuration `is_new`, any file may be published already. One that gives records
/// then stays as it is, and so does one that is damaged.
pub fn place(draft: &mut Draft, is_new: bool) -> Result<()> {
    let files = if is_new { draft.placeable().collect() } else { unread(draft) };
    let Finds { mut surveys, faulty, mut notes } = Finds::among(&files);
    let mut excluded = BTreeSet::new();
    if is_new {
        notes.extend(faulty.iter().map(|(file, error)| set_aside(error, file)));
        excluded.extend(faulty.iter().map(|(file, _)| &*file.file));
    }
    for survey in &mut surveys {
        rows::leave_out_labels(survey);
    }
    let helpers: Vec<_> = surveys
        .iter()
        .flat_map(|one| {
            System::of(one).other_sheets.iter().map(|sheet| (one.files.clone(), sheet.clone()))
        })
        .collect();
    surveys.retain(|one| {
        !helpers.iter().any(|(files, sheet)| one.files == *files && one.layout.sheets == [&**sheet])
    });
    let mut proposals: Vec<_> = surveys.iter().map(Proposal::new).collect();
    add_look_ups(&mut proposals);
    let look_ups =
        proposals.iter().flat_map(|one| &one.file_look_ups).flat_map(|rule| &rule.look_up);
    let looked_in: BTreeSet<_> = look_ups.map(|look_up| &*look_up.file).collect();
    let mut chosen = Vec::new();
    for one in &proposals {
        let survey = one.columns.survey;
        if survey.file_type.is_table()
            || one.holds_records()
            || looked_in.contains(&*survey.files[0])
        {
            chosen.push(one);
        } else if is_new || survey.is_list() {
            notes.push(without_title(survey));
            excluded.extend(survey.files.iter().map(String::as_str));
        }
    }
    let has_older =
        || draft.config().has_entries() || !draft.trial().sources.findings.items.is_empty();
    let are_several = chosen.len() > 1 || (!is_new && has_older());

    // No pattern may take in a file that is meant for a later entry, or for none.
    let later = chosen.iter().flat_map(|one| &one.columns.survey.files).map(String::as_str);
    let mut others: BTreeSet<_> = later.collect();
    excluded.retain(|file| !others.contains(file));
    let new: BTreeSet<_> = files.iter().map(|file| &*file.place.file).collect();
    others
        .extend(draft.unplaced().map(|file| &*file.place.file).filter(|file| !new.contains(file)));
    let mut entries = Vec::new();
    for one in &chosen {
        let survey = one.columns.survey;
        let is_undecided = survey.is_list() && (are_several || has_private_name(survey, draft));
        if one.is_plain() && !is_undecided {
            continue;
        }
        for file in &survey.files {
            others.remove(&**file);
        }
        let sheets = chosen.iter().filter(|other| other.columns.survey.files == survey.files);
        let files = if sheets.count() > 1 {
            Patterns::of([exactly(&survey.files[0])])
        } else {
            patterns(survey, &others)
        };
        let group = if one.is_plain() { Group::default() } else { entry(one, draft, &mut notes) };
        entries.push(Group { files, is_undecided, ..group });
    }
    if !is_new {
        entries.extend(for_new_sheets(draft, &mut notes));
    }
    let excluded: Vec<_> = excluded.into_iter().map(exactly).collect();
    draft.notes.extend(notes);
    draft.change(|config| {
        config.exclude.add(excluded);
        config.sources.extend(entries);
    })
}
