//! Whether a folder's files are the items' scans, which column names them, and whose a file is.

use super::question::{Answer, Question, about};
use crate::model::config::exactly;
use crate::model::problem::{counted, quoted};
use crate::model::values::media_type_of;
use crate::pipeline::assemble::scans::{Candidate, Doubt};
use crate::pipeline::scans::{Names, Way, may_be_scan};
use crate::review::init::draft::{Change, Draft, lies_at};
use crate::review::init::scans::{Fit, linking, publish_as_files};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// So many files that are doubtful in one way are asked about singly, and more all at once.
const FEW: usize = 5;
/// The next ones are asked about once these are answered.
const AT_ONCE: usize = 12;

pub fn questions(draft: &Draft) -> Vec<Question> {
    let mut all = about_new_folders(draft);
    if draft.config().scans.are_published() {
        let (undecided, names) =
            (&draft.trial().sources.findings.undecided_scans, draft.shelf.names());
        let entries = 0..draft.config().sources.len();
        all.extend(entries.filter_map(|number| about_columns(draft, number, &names)));
        all.extend(undecided.folders.iter().map(|path| about_doubtful_folder(path)));
        all.extend(about_owners(&undecided.doubts).into_iter().take(AT_ONCE));
    }
    all.into_iter().map(Question::stopping_nothing).collect()
}

fn excluding(patterns: Vec<String>) -> Change {
    Arc::new(move |config| config.exclude.add(patterns.clone()))
}

/// For the folders among the sources that have pictures and the like which fit the rows.
fn about_new_folders(draft: &Draft) -> Vec<Question> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for file in draft.files.iter().map(|file| &*file.place.file) {
        if media_type_of(file).is_some() && may_be_scan(file) {
            let (folder, below) = file.split_once('/').unwrap_or((".", file));
            folders.entry(folder).or_default().push(below);
        }
    }
    folders
        .into_iter()
        .filter_map(|(folder, files)| about_new_folder(draft, folder, &files))
        .collect()
}

fn about_new_folder(draft: &Draft, folder: &str, files: &[&str]) -> Option<Question> {
    let (names, entries) = (Names::new(files.iter().copied()), &draft.config().sources);
    let decided = (0..entries.len()).filter(|number| !entries[*number].is_undecided);
    let fits = decided.map(Some).chain([None]).map(|number| Fit::of(draft, number, &names));
    let count = fits.map(|fit| fit.count()).sum::<usize>().min(files.len());
    if count == 0 {
        return None;
    }
    let (link, path) = (linking(draft, &names, 0..entries.len()), folder.to_owned());
    let publish: Change = Arc::new(move |config| {
        config.scans.add_folder(&path);
        link(config);
    });
    let answers = vec![
        Answer::new("publish", "Publish those that belong to public records", publish),
        Answer::new(
            "private",
            "Keep them all private",
            excluding(patterns_for(draft, folder, files)),
        ),
    ];
    let place =
        if folder == "." { "beside the records".into() } else { format!("in {}", quoted(folder)) };
    let question = format!(
        "{count} of the {} {place} fit the rows by their names. Are they the items' scans?",
        counted(files.len(), "file")
    );
    let subject = if folder == "." { "here" } else { folder };
    Some(Question::open(about("scans", subject), question, answers))
}

/// For all of the folder, unless it holds records too.
fn patterns_for(draft: &Draft, folder: &str, files: &[&str]) -> Vec<String> {
    let mut inside = draft.files.iter().filter(|file| lies_at(&file.place.file, folder));
    let start = match folder {
        "." => "./".into(),
        _ if inside.all(|file| draft.trial().rows_in(&file.place.file).is_empty()) => {
            return vec![exactly(folder)];
        }
        _ => format!("{}/**/", exactly(folder)),
    };
    let endings = files.iter().filter_map(|file| Some(file.rsplit_once('.')?.1.to_lowercase()));
    BTreeSet::from_iter(endings).iter().map(|ending| format!("{start}*.{ending}")).collect()
}

/// `scans_by_id` is set by the answer, and so shows that there has been one.
fn about_columns(draft: &Draft, number: usize, names: &Names) -> Option<Question> {
    let entry = &draft.config().sources[number];
    if entry.is_undecided || entry.scans_by_id.is_some() {
        return None;
    }
    let (fit, table) = (Fit::of(draft, Some(number), names), draft.survey(number)?.name());
    let mut answers = Vec::new();
    for column in &fit.columns {
        let label = format!("{}, such as {}", quoted(&column.name), quoted(&column.sample));
        answers.push(Answer::tick(&column.name, label));
    }
    let question =
        format!("These columns of {table} fit files. Which name the items' public scans?");
    let question =
        (!answers.is_empty()).then(|| Question::open(about("files", &table), question, answers))?;
    Some(question.with_ticks(move |ticked, config| {
        let entry = &mut config.sources[number];
        entry.scans_by_id = Some(fit.goes_by_id());
        for (column, _) in fit.columns.iter().zip(ticked).filter(|(_, is_ticked)| **is_ticked) {
            publish_as_files(&column.name, entry);
        }
    }))
}

fn about_doubtful_folder(path: &str) -> Question {
    let own = path.to_owned();
    let answers = vec![
        Answer::new("private", "Keep it private", excluding(vec![exactly(path)])),
        Answer::new(
            "publish",
            "Publish those that belong to public records",
            Arc::new(move |config| config.scans.add_folder(&own)),
        ),
    ];
    let question =
        format!("The name {} suggests that its scans are not public. Are they?", quoted(path));
    Question::open(about("scans", path), question, answers)
}

fn in_words(way: Way) -> &'static str {
    match way {
        Way::Named => "whose cell names it",
        Way::Id => "whose id is the file's name",
        Way::Page => "as one of its pages",
        Way::Folder => "whose id is the folder's name",
    }
}

fn about_owners(doubts: &[Doubt]) -> Vec<Question> {
    let mut alike = BTreeMap::<Vec<_>, Vec<_>>::new();
    for doubt in doubts {
        alike.entry(doubt.candidates.iter().map(|one| one.way).collect()).or_default().push(doubt);
    }
    let mut all = Vec::new();
    for (ways, doubts) in alike {
        // Where two rows come to a file in one way, no answer holds for other files too.
        let can_be_told_apart = ways.is_sorted_by(|a, b| a < b);
        let size = if doubts.len() > FEW && can_be_told_apart { doubts.len() } else { 1 };
        all.extend(doubts.chunks(size).take(AT_ONCE).map(about_owner));
    }
    all
}

/// For files whose candidates come to them in the same ways.
fn about_owner(doubts: &[&Doubt]) -> Question {
    let Doubt { file, candidates } = doubts[0];
    let answer = |(position, candidate): (usize, &Candidate)| {
        let owner = |doubt: &&Doubt| (doubt.file.clone(), doubt.candidates[position].id.clone());
        let owners: Vec<_> = doubts.iter().map(owner).collect();
        let likewise = if doubts.len() > 1 { ", and likewise for the others" } else { "" };
        let label = format!("To {}, {}{likewise}", candidate.in_words(), in_words(candidate.way));
        Answer::new(
            &candidate.id,
            label,
            Arc::new(move |all| all.scans.owners.extend(owners.clone())),
        )
    };
    let mut answers: Vec<_> = candidates.iter().enumerate().map(answer).collect();
    let patterns = doubts.iter().map(|doubt| exactly(&doubt.file)).collect();
    answers.push(Answer::new("private", "To neither: keep it private", excluding(patterns)));
    let question = match doubts.len() {
        1 => format!("To which row does {} belong?", quoted(file)),
        count => format!("{count} files fit two rows each. To which does {} belong?", quoted(file)),
    };
    Question::open(about("scan", file), question, answers)
}
