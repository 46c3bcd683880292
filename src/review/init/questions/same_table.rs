//! For a file or a sheet that is gone. One that is new may be the same table under another name.

use super::question::{Answer, Question, about};
use super::tables::{NewTable, new_tables};
use crate::model::config::{Config, Group, Layout, Patterns, exactly};
use crate::model::node::same_key;
use crate::model::problem::{Place, Remedy, quoted};
use crate::review::init::draft::{Change, Draft, hand_over_private_sheets};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub fn questions(draft: &Draft) -> Vec<Question> {
    let (mut patterns, mut all) = (BTreeSet::new(), Vec::new());
    for problem in draft.problems() {
        match (problem.remedy(), &problem.place) {
            (Some(Remedy::AskWhereFileWent(pattern)), _) if patterns.insert(pattern) => {
                all.push(about_file(pattern, draft));
            }
            (Some(Remedy::AskWhereSheetWent(sheet)), Some(place)) => {
                all.extend(about_sheet(sheet, place, draft));
            }
            _ => {}
        }
    }
    all
}

/// The one that has most of the entry's columns comes first.
fn candidates(old: &Group, draft: &Draft) -> Vec<NewTable> {
    let mut tables = new_tables(draft);
    let shared = |table: &NewTable| {
        table.columns.iter().filter(|name| old.names(name) || old.ignores(name)).count()
    };
    tables.sort_by_key(|table| Reverse(shared(table)));
    tables
}

/// An entry that is left without files goes, once the change has no more need of positions.
fn tidily(change: impl Fn(&mut Config) + Send + Sync + 'static) -> Change {
    Arc::new(move |config| {
        change(config);
        config.sources.retain(|entry| !entry.files.typed.is_empty());
    })
}

fn question(name: &str, mut answers: Vec<Answer>, retiring: Change) -> Question {
    let question = if answers.is_empty() {
        format!("{} is gone. If that is a slip, put it back.", quoted(name))
    } else {
        format!(
            "{} is gone. Is one of these the same table, with the same decisions?",
            quoted(name)
        )
    };
    answers.push(Answer::new("retire", "It is gone for good, and its records with it", retiring));
    Question::open(about("same", name), question, answers)
}

/// The old entry reads the new table as that must be read, and the proposal for that one goes.
fn take_over(config: &mut Config, old: usize, new: usize) {
    let proposal = std::mem::take(&mut config.sources[new]);
    let entry = &mut config.sources[old];
    let comment = entry.layout.comment.take();
    entry.files = proposal.files;
    entry.layout = Layout {
        comment,
        delimiter: entry.layout.delimiter,
        quotes: entry.layout.quotes,
        ..proposal.layout
    };
}

fn about_file(pattern: &str, draft: &Draft) -> Question {
    let (sources, pattern) = (&draft.config().sources, pattern.to_owned());
    let has_it = |number: &usize| sources[*number].files.texts().any(|own| own == pattern);
    let old: Vec<_> = (0..sources.len()).filter(has_it).collect();
    let first = &sources[old[0]];
    let is_one_table =
        old.len() == 1 && first.files.typed.len() == 1 && first.layout.sheets.len() < 2;
    let (tables, mut files) = (candidates(first, draft), HashSet::new());
    let mut answers = Vec::new();
    for table in &tables {
        let (file, yes) = (table.files[0].clone(), format!("Yes, it is now {}", table.in_words));
        let is_known =
            |sheet: &String| old.iter().any(|own| sources[*own].accounts_for_sheet(sheet));
        let in_file = tables.iter().filter(|other| other.files == table.files);
        let known: Vec<_> = in_file
            .filter(|other| other.sheet.as_ref().is_none_or(is_known))
            .map(|other| other.entry)
            .collect();
        // Its private sheets have come along, and are not to be asked about again.
        let is_whole_workbook =
            table.sheet.is_some() && !known.is_empty() && !first.private_sheets.is_empty();
        if is_one_table && !is_whole_workbook {
            let (old, new) = (old[0], table.entry);
            answers.push(Answer::new(
                &table.name,
                yes,
                tidily(move |config| take_over(config, old, new)),
            ));
        } else if first.layout.sheets.is_empty() == table.sheet.is_none()
            && files.insert(file.clone())
        {
            let (old, pattern) = (old.clone(), pattern.clone());
            let (name, yes) = (file.clone(), format!("Yes, it is now {file}"));
            let renaming = tidily(move |config| {
                for number in &known {
                    config.sources[*number].files = Patterns::default();
                }
                for number in &old {
                    config.sources[*number].files.retain(|own| own != pattern);
                    config.sources[*number].files.add([exactly(&file)]);
                }
                let bare = |text: &str| text.trim_start_matches("./").to_owned();
                for waiting in &mut config.when_public {
                    if waiting.files.texts().map(bare).eq([bare(&pattern)]) {
                        waiting.files = Patterns::of([exactly(&file)]);
                    }
                }
            });
            answers.push(Answer::new(&name, yes, renaming));
        }
    }
    let name = pattern.trim_start_matches("./").to_owned();
    let retiring = tidily(move |config| {
        for number in &old {
            config.sources[*number].files.retain(|own| own != pattern);
        }
    });
    question(&name, answers, retiring)
}

fn about_sheet(sheet: &str, file: &Place, draft: &Draft) -> Option<Question> {
    let place = Place { sheet: Some(sheet.into()), ..Place::file(&file.file) };
    let old = draft.entry_at(&place)?;
    let entry = &draft.config().sources[old];
    // An entry of several workbooks cannot follow one of them.
    if draft.files_of(old).count() > 1 || !entry.accounts_for_sheet(sheet) {
        return None;
    }
    let is_its_only_sheet = entry.layout.sheets.len() == 1;
    let mut answers = Vec::new();
    for table in candidates(entry, draft) {
        let (gone, new, new_name) = (sheet.to_owned(), table.entry, table.sheet.clone());
        let change = if table.files == [&*file.file] {
            tidily(move |config| {
                config.sources[new].files = Patterns::default();
                let sheets = &mut config.sources[old].layout.sheets;
                sheets.retain(|own| !same_key(own, &gone));
                sheets.extend(new_name.clone());
            })
        } else if is_its_only_sheet {
            tidily(move |config| take_over(config, old, new))
        } else {
            continue;
        };
        answers.push(Answer::new(
            &table.name,
            format!("Yes, it is now {}", table.in_words),
            change,
        ));
    }
    let (gone, path) = (sheet.to_owned(), file.file.clone());
    let retiring = tidily(move |config| {
        if !is_its_only_sheet {
            return config.sources[old].layout.sheets.retain(|own| !same_key(own, &gone));
        }
        let private = std::mem::take(&mut config.sources[old]).private_sheets;
        hand_over_private_sheets(&path, private, config);
    });
    Some(question(&place.to_string(), answers, retiring))
}
