//! Each table, file and folder of scans with what has been decided of it, and how that can change.

use super::aside::{bring_back, put_files_aside, put_sheet_aside};
use super::draft::{Change, Draft, is_table, lies_at};
use super::finds::Finds;
use super::questions::Answer;
use crate::model::config::{Config, Patterns, exactly};
use crate::model::node::same_key;
use crate::model::problem::{Place, Remedy, Result, counted, quoted};
use crate::model::values::media_type_of;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Gone,
    New,
    Public,
    Private,
}

/// What is new, and a table that is gone, have questions in the place of answers.
#[derive(Serialize)]
pub struct Holding {
    pub name: String,
    pub standing: Standing,
    pub holds: String,
    pub answers: Vec<Answer>,
}

fn holding(name: &str, standing: Standing, holds: &str, answers: Vec<Answer>) -> Holding {
    Holding { name: name.into(), standing, holds: holds.into(), answers }
}

fn keeping(change: Change) -> Vec<Answer> {
    vec![Answer::new("private", "Keep it private", change)]
}

/// A table that has never been public is then asked about as a new one is.
fn releasing(change: impl Fn(&mut Config) + Send + Sync + 'static) -> Vec<Answer> {
    vec![Answer::new("release", "Stop keeping it private", Arc::new(change))]
}

fn sheet_name(file: &str, sheet: Option<&str>) -> String {
    sheet.map_or(file.into(), |sheet| format!("{file}, sheet {sheet}"))
}

fn tables(draft: &Draft) -> Vec<Holding> {
    let (config, mut all) = (draft.config(), Vec::new());
    for source in draft.files.iter().filter(|file| is_table(file)) {
        let (file, rows) = (&*source.place.file, draft.trial().rows_in(&source.place.file));
        let entries = config.entries_for(file);
        if entries.is_empty() && config.look_ups().any(|look_up| look_up.file == file) {
            all.push(holding(file, Standing::Public, "Values are looked up in it", Vec::new()));
        } else if entries.is_empty() && config.has_entries() {
            all.push(holding(file, Standing::New, "", Vec::new()));
        } else if entries.is_empty() {
            let answers = keeping(put_files_aside(draft, &[file].into()));
            all.push(holding(file, Standing::Public, &counted(rows.len(), "row"), answers));
        }
        for entry in entries.iter().map(|number| &config.sources[*number]) {
            let whole = entry.layout.sheets.is_empty().then_some(None);
            for sheet in entry.layout.sheets.iter().cloned().map(Some).chain(whole) {
                let is_in_it = |place: &Place| match (&sheet, &place.sheet) {
                    (Some(ours), Some(theirs)) => same_key(ours, theirs),
                    _ => true,
                };
                let holds = counted(rows.iter().filter(|row| is_in_it(&row.place)).count(), "row");
                let (name, path) = (sheet_name(file, sheet.as_deref()), file.to_owned());
                let gone = Remedy::AskWhereSheetWent(sheet.clone().unwrap_or_default());
                all.push(match sheet {
                    _ if entry.is_undecided => holding(&name, Standing::New, &holds, Vec::new()),
                    _ if draft.places_for(gone).any(|place| *place.file == *file) => {
                        holding(&name, Standing::Gone, "", Vec::new())
                    }
                    Some(sheet) if draft.files_of(entries[0]).count() == 1 => {
                        let change = Arc::new(move |config: &mut Config| {
                            put_sheet_aside(&path, &sheet, config);
                        });
                        holding(&name, Standing::Public, &holds, keeping(change))
                    }
                    _ => {
                        let answers = keeping(put_files_aside(draft, &[file].into()));
                        holding(&name, Standing::Public, &holds, answers)
                    }
                });
            }
            for sheet in &entry.private_sheets {
                let (path, own) = (file.to_owned(), sheet.clone());
                let answers = releasing(move |config| {
                    for number in config.entries_for(&path) {
                        config.sources[number].private_sheets.retain(|other| *other != own);
                    }
                    bring_back(&path, config);
                });
                all.push(holding(&sheet_name(file, Some(sheet)), Standing::Private, "", answers));
            }
        }
    }
    all
}

/// Those that lie in a folder go by its name.
fn other_files(draft: &Draft) -> Vec<Holding> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for file in draft.files.iter().filter(|file| !is_table(file)).map(|file| &*file.place.file) {
        let rows = draft.trial().rows_in(file).len();
        if rows > 0 {
            *counts.entry(file.rsplit_once('/').map_or(file, |(folder, _)| folder)).or_default() +=
                rows;
        }
    }
    let public = |(path, count): (&str, usize)| {
        let answers = keeping(put_files_aside(draft, &[path].into()));
        holding(path, Standing::Public, &counted(count, "record"), answers)
    };
    counts.into_iter().map(public).collect()
}

/// The folders at the top that have pictures and the like, and are not published.
fn folders_with_media(draft: &Draft) -> BTreeSet<&str> {
    let media = draft.files.iter().filter(|file| media_type_of(&file.place.file).is_some());
    media.filter_map(|file| Some(file.place.file.split_once('/')?.0)).collect()
}

fn scans(draft: &Draft) -> Vec<Holding> {
    let (others, mut all) = (folders_with_media(draft), Vec::new());
    for folder in &draft.config().scans.folders {
        let replacing = |new: Option<&str>, is_excluded: bool| -> Change {
            let (old, new) = (folder.clone(), new.map(str::to_owned));
            Arc::new(move |config| {
                config.scans.folders.retain(|own| *own != old);
                config.scans.folders.extend(new.clone());
                config.exclude.add(is_excluded.then(|| exactly(&old)));
            })
        };
        if !draft.shelf.empty.contains(folder) {
            let lies_among_sources = !folder.starts_with(['.', '/']) && !folder.contains(':');
            let answers = keeping(replacing(None, lies_among_sources));
            all.push(holding(folder, Standing::Public, "The scans of public records", answers));
            continue;
        }
        let renamed = |new: &&str| {
            Answer::new(new, format!("It is now {}", quoted(new)), replacing(Some(new), false))
        };
        let retired = Answer::new("./", "It is gone for good", replacing(None, false));
        let answers = others.iter().map(renamed).chain([retired]).collect();
        all.push(holding(folder, Standing::Gone, "Scans", answers));
    }
    let undecided = |folder: &str| {
        let own = folder.to_owned();
        let change = Arc::new(move |config: &mut Config| config.exclude.add([exactly(&own)]));
        let has_records =
            |file: &str| lies_at(file, folder) && !draft.trial().rows_in(file).is_empty();
        let is_mixed = draft.files.iter().any(|file| has_records(&file.place.file));
        let answers = if is_mixed { Vec::new() } else { keeping(change) };
        holding(folder, Standing::New, "Pictures or recordings, not published", answers)
    };
    all.extend(others.into_iter().map(undecided));
    all
}

/// Only those for which an entry waits.
fn excluded_files(draft: &Draft) -> Result<Vec<String>> {
    let Config { when_public, exclude, .. } = draft.config();
    if when_public.is_empty() {
        return Ok(Vec::new());
    }
    let whole = draft.with(|config| config.exclude = Patterns::default())?;
    let has_entry = |file: &String| when_public.iter().any(|entry| entry.files.matches(file));
    let all = whole.files.iter().map(|file| file.place.file.to_string());
    Ok(all.filter(|file| exclude.matches(file) && has_entry(file)).collect())
}

pub fn holdings(draft: &Draft) -> Result<Vec<Holding>> {
    let mut all = tables(draft);
    all.extend(other_files(draft).into_iter().chain(scans(draft)));
    for problem in draft.problems() {
        let file = problem.place.as_ref().map_or("", |place| &place.file);
        let (name, standing) = match problem.remedy() {
            Some(Remedy::AddSheet(sheet)) => (sheet_name(file, Some(sheet)), Standing::New),
            Some(Remedy::AskWhereFileWent(pattern)) => {
                (pattern.replacen("./", "", 1), Standing::Gone)
            }
            _ => continue,
        };
        if all.iter().all(|other| other.name != name) {
            all.push(holding(&name, standing, "", Vec::new()));
        }
    }
    let excluded = Arc::new(excluded_files(draft)?);
    for pattern in draft.config().exclude.texts().map(str::to_owned) {
        let name = pattern.trim_start_matches("./").to_owned();
        let excluded = excluded.clone();
        let answers = releasing(move |config| {
            config.exclude.retain(|own| own != pattern);
            for file in excluded.iter() {
                if !config.exclude.matches(file) {
                    bring_back(file, config);
                }
            }
        });
        all.push(holding(&name, Standing::Private, "", answers));
    }
    all.sort_by_key(|one| one.standing);
    Ok(all)
}

/// A table in which values could be looked up.
#[derive(Serialize)]
pub struct Listing {
    pub name: String,
    pub file: String,
    pub sheet: Option<String>,
    pub columns: Vec<String>,
}

/// The private ones too, since a list of codes gives no records of its own.
pub fn all_tables(draft: &Draft) -> Result<Vec<Listing>> {
    let whole = draft.with(|config| config.exclude = Patterns::default())?;
    let mut all = Vec::new();
    for file in whole.files.iter().filter(|file| is_table(file)) {
        for survey in Finds::among(&[file]).surveys {
            let (file, sheet) =
                (file.place.file.to_string(), survey.layout.sheets.first().cloned());
            let columns = survey.columns().iter().map(|column| column.name.clone()).collect();
            all.push(Listing { name: sheet_name(&file, sheet.as_deref()), file, sheet, columns });
        }
    }
    Ok(all)
}
