//! Sorts new files into those that one entry can serve, and gives each sort its pattern.

use super::layout;
use super::survey::Survey;
use crate::model::config::{Layout, Patterns, exactly};
use crate::model::problem::{Place, Problem, Topic};
use crate::pipeline::sources::{FileType, SourceFile};
use crate::plumbing::pattern::pattern;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Catalogues come in these too, but must be saved in another form.
const UNREAD_ENDINGS: [&str; 12] =
    ["numbers", "xlsb", "mdb", "accdb", "dbf", "fmp12", "fp7", "sqlite", "db", "zip", "ris", "bib"];

pub fn set_aside(error: &Problem, file: &Place) -> Problem {
    Problem {
        kind: Topic::FilesNotPlaced,
        cause: format!(
            "{}. That would stop the build, so the file is listed under `exclude`",
            error.cause
        ),
        fix: format!(
            "{} Then take it out of `exclude`, and run `oai-static init` again.",
            error.fix
        ),
        ..error.clone().into_warning().in_file(file)
    }
}

#[derive(Default)]
pub struct Finds {
    pub surveys: Vec<Survey>,
    /// The files that would stop a build, each with the reason.
    pub faulty: Vec<(Place, Problem)>,
    pub notes: Vec<Problem>,
}

impl Finds {
    /// Each table and each list has its own fields. Files of one record each tend to share theirs.
    pub fn among(files: &[&SourceFile]) -> Self {
        let (mut finds, mut alike) = (Self::default(), BTreeMap::new());
        let read: Vec<_> = files.par_iter().map(|file| surveys(file)).collect();
        for (file, outcome) in files.iter().zip(read) {
            let ending = file.name().rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
            // Windows keeps its small pictures in Thumbs.db.
            let is_of_system = file.name().to_ascii_lowercase().ends_with("thumbs.db");
            if UNREAD_ENDINGS.contains(&&*ending) && !is_of_system {
                let fix = "If it holds the catalogue, save or export that as CSV or xlsx into this \
                    folder. Then run `oai-static init` again.";
                let problem =
                    Problem::warning(Topic::FileNotRead, "this kind of file cannot be read", fix);
                finds.notes.push(problem.at(file.place.clone()));
            }
            let surveys = outcome.unwrap_or_else(|error| {
                finds.faulty.push((file.place.clone(), error));
                Vec::new()
            });
            for survey in surveys {
                if survey.is_list() {
                    finds.surveys.push(survey);
                    continue;
                }
                let Layout { encoding, records, namespaces, .. } = survey.layout.clone();
                let layout = (encoding.map(|encoding| encoding.name()), records, namespaces);
                let kind = (survey.export, survey.has_components, survey.file_type, layout);
                alike.entry(kind).or_insert_with(Vec::new).push(survey);
            }
        }
        // A pattern must come after the files that it would also match, so the largest comes last.
        let mut alike: Vec<_> = alike.into_values().filter_map(Survey::joined).collect();
        alike.sort_by_key(|survey| survey.files.len());
        finds.surveys.extend(alike);
        finds
    }
}

fn surveys(file: &SourceFile) -> Result<Vec<Survey>, Problem> {
    let (all, name) = (layout::surveys(file)?, file.name().to_lowercase());
    let is_table = FileType::of(&name, true).is_some_and(FileType::is_table);
    if all.is_empty() && is_table && !name.ends_with(".txt") && !name.starts_with("readme") {
        return Err(Problem::error(Topic::FileNotRead, "the table has no rows", "Fill it in."));
    }
    Ok(all)
}

/// Patterns that match these files and later ones of their kind, but none of the `others`.
pub fn patterns(survey: &Survey, others: &BTreeSet<&str>) -> Patterns {
    let is_free = |pattern: &String| {
        let pattern = Patterns::of([pattern.clone()]);
        !others.iter().any(|path| pattern.matches(path))
    };
    if survey.is_list() {
        // The next export will have another day in its name.
        let own = exactly(&survey.files[0]);
        let dated = pattern!(
            r"(?x) (?:19|20)[0-9]{2} [-_.]? [01][0-9] [-_.]? [0-3][0-9]
            (?: [T_\x20-]? [0-9]{2} [-_.]? [0-9]{2} [-_.0-9]* [0-9] )? ([^/]*)$"
        )
        .replace(&own, "*$1")
        .into_owned();
        return Patterns::of([if is_free(&dated) && dated != "./*.csv" { dated } else { own }]);
    }
    let mut by_ending = BTreeMap::<_, Vec<_>>::new();
    for file in &survey.files {
        by_ending.entry(file.rsplit('.').next().unwrap_or_default()).or_default().push(file);
    }
    let mut all = Vec::new();
    for (ending, files) in by_ending {
        let mut folders = files[0].match_indices('/').map(|(end, _)| &files[0][..=end]);
        let folder = folders.find(|folder| files.iter().all(|file| file.starts_with(folder)));
        let below = folder.map(|folder| format!("{}**/*.{ending}", globset::escape(folder)));
        match below.into_iter().chain([format!("*.{ending}")]).find(is_free) {
            Some(pattern) => all.push(pattern),
            None => all.extend(files.iter().map(|file| exactly(file))),
        }
    }
    Patterns::of(all)
}
