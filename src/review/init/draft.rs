//! Drafts a configuration, builds by it on trial, and sets aside the files that stop the build.

use super::proposal::{exactly, holds_records, proposals};
use super::survey::survey;
use super::{Answers, exports};
use crate::model::config;
use crate::model::config::{BaseUrl, Patterns};
use crate::model::problem::{Place, Problem, Topic, counted, quoted};
use crate::model::protocol::is_repository_identifier;
use crate::pipeline::mapping::private_names;
use crate::pipeline::run::USUAL_OUTPUT;
use crate::pipeline::sources::{FileType, SourceFile, Walk};
use crate::plumbing::template::fill;
use crate::review::Review;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each file with the reason.
pub type SetAside = BTreeMap<String, Problem>;

pub struct Draft {
    pub text: String,
    pub problems: Vec<Problem>,
}

pub fn draft(source: &Path, answers: &Answers, set_aside: &SetAside) -> Draft {
    let mut problems = Vec::new();
    let walk = Walk {
        root: source,
        exclude: &Patterns::default(),
        not_sources: &[Path::new(USUAL_OUTPUT)],
    };
    // What the walk has to say comes up again in the trial.
    let mut files = walk.files(&Place::file(""), &mut Vec::new());
    files.retain(|file| !set_aside.contains_key(&*file.place.file));
    let private: BTreeSet<_> = files.iter().filter_map(private_path).collect();
    files.retain(|file| private_path(file).is_none());
    let exports = exports::take_exports(&mut files);
    let (groups, others): (Vec<_>, Vec<_>) = survey(&files).into_iter().partition(holds_records);
    for group in &others {
        let names: Vec<_> = group.fields.iter().take(12).map(|field| quoted(&field.name)).collect();
        let cause = format!(
            "no field looks like Dublin Core in {}: {}",
            counted(group.files.len(), "file"),
            names.join(", ")
        );
        let fix = "If they hold records, take them out of `exclude` and map them under `sources`.";
        problems.push(
            Problem::warning(Topic::FilesNotPlaced, cause, fix).at(Place::file(&group.files[0])),
        );
    }
    problems.extend(set_aside.values().map(|error| Problem {
        kind: Topic::FilesNotPlaced,
        cause: format!(
            "{}. That would stop the build, so the file is listed under `exclude`",
            error.cause
        ),
        fix: format!("{} Then take the file out of `exclude`.", error.fix),
        ..error.clone().into_warning()
    }));

    let without_records = others
        .iter()
        .flat_map(|group| &group.files)
        .map(|file| (exactly(file), "no record was found in it"));
    let stopping = set_aside.iter().map(|(file, error)| (exactly(file), &*error.cause));
    let private = private.iter().map(|path| (exactly(path), "its name says that it is not public"));
    let base_url = answers.base_url.as_ref();
    let context = json!({
        "name": answers.name.clone().unwrap_or_else(|| super::folder_name(source)),
        "base_url": base_url.map_or("https://archive.example.org/oai", BaseUrl::as_str),
        "needs_identifier": base_url.is_some_and(|url| !is_repository_identifier(url.host())),
        "emails": answers.admin_emails,
        "excluded": private.chain(without_records).chain(stopping).collect::<Vec<_>>(),
        "exports": exports,
        "sources": proposals(&groups, &mut problems),
    });
    Draft { text: fill("", include_str!("templates/oai-static.yaml.jinja"), &context), problems }
}

/// The outermost of the file's folders, or the table itself, whose name says that it is private.
fn private_path(file: &SourceFile) -> Option<String> {
    let file_type = FileType::of(file.name(), true)?;
    private_names(&file.place.file, file_type).next().map(|(path, _)| path.to_owned())
}

/// The files with errors. None if they hold most of the rows: a site without those is no start.
pub fn to_set_aside(trial: &Review, source: &Path) -> SetAside {
    let mut files = SetAside::new();

    // What is only undecided is for a person to say.
    let is_fault = |problem: &&Problem| {
        problem.is_error()
            && ![Topic::Undecided, Topic::DamagedRecord, Topic::NotThere].contains(&problem.kind)
    };
    for error in trial.sources.scan.problems.iter().filter(is_fault) {
        let is_source = |place: &&Place| {
            !place.file.ends_with(config::FILE_NAME) && source.join(&*place.file).exists()
        };
        if let Some(place) = error.place.as_deref().filter(is_source) {
            files.entry(place.file.to_string()).or_insert(error.clone());
        }
    }
    let lost = trial.rows().iter().filter(|row| files.contains_key(&*row.place.file)).count();
    if 2 * lost < trial.rows().len() { files } else { SetAside::new() }
}

/// What a build by the draft would publish, field by field, with a sample of each.
pub fn what_becomes_public(trial: &Review) -> Vec<String> {
    let coverage = trial.coverage();
    let mut lines = vec![format!(
        "{} would become public, with these fields:",
        counted(coverage.records, "record")
    )];
    for source in &coverage.sources {
        lines.push(format!("{} ({})", source.files, counted(source.rows, "row")));
        let whole = |prefix: &&crate::model::protocol::MetadataPrefix| {
            format!("  the whole XML as {prefix}, but for parts that are marked private")
        };
        lines.extend(source.served_as.iter().map(whole));
        for field in source.fields.iter().filter(|field| field.public > 0) {
            let terms: Vec<_> = field.partners.iter().copied().collect();
            let sample: String =
                field.commonest.first().map_or("", |(text, _)| text).chars().take(50).collect();
            lines.push(format!(
                "  {} → {}, such as {}",
                quoted(field.name),
                terms.join(", "),
                quoted(&sample)
            ));
        }
    }
    lines
}
