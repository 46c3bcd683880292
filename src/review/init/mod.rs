//! Writes a first configuration, and the files that go with it. It overwrites nothing.

mod exports;
mod proposal;
mod survey;

use crate::model::config;
use crate::model::config::{BaseUrl, Patterns};
use crate::model::problem::{Place, Problem, Topic, counted, quoted};
use crate::model::protocol::is_repository_identifier;
use crate::pipeline::read::{FileType, SourceFile, Tooling, Walk, load_configuration};
use crate::plumbing::template::fill;
use proposal::propose;
use serde_json::json;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use survey::survey;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Nginx,
    Apache,
    S3,
    Cloudflare,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Ci {
    Github,
    Gitlab,
}

pub struct Answers {
    pub name: Option<String>,
    pub base_url: Option<BaseUrl>,
    pub admin_emails: Vec<String>,
    pub workflow: Option<(Ci, Host)>,
}

#[derive(Default)]
pub struct Initialised {
    pub written: Vec<PathBuf>,
    pub problems: Vec<Problem>,
}

impl Initialised {
    fn create(&mut self, path: PathBuf, text: &str) -> Result<(), Problem> {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| fs::File::create_new(&path)?.write_all(text.as_bytes()))
        };
        match write() {
            Ok(()) => self.written.push(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.exists() => {
                self.problems.push(Problem::note(
                    Topic::FileKept,
                    format!("{} is there already, and is left as it is", path.display()),
                    "Move it away to get a new one.",
                ));
            }
            Err(error) => return Err(Problem::io("write", &path, &error)),
        }
        Ok(())
    }

    fn configuration(&mut self, source: &Path, answers: &Answers) -> Result<(), Problem> {
        let mut files = if source.exists() {
            Walk { root: source, exclude: &Patterns::default(), not_sources: &[] }
                .files(&Place::file(""), &mut self.problems)
        } else {
            Vec::new()
        };
        let exports = exports::take_exports(&mut files);
        let (groups, xml_files) = survey(&files, &mut self.problems);
        let (mut proposals, mut excluded) = (Vec::new(), Vec::new());
        for group in &groups {
            let place = Place::file(&group.files[0]);
            let Some(proposal) = propose(group) else {
                let names: Vec<_> =
                    group.fields.iter().take(12).map(|field| quoted(&field.name)).collect();
                let cause = format!(
                    "no field looks like Dublin Core in {}: {}",
                    counted(group.files.len(), "file"),
                    names.join(", ")
                );
                self.problems.push(
                    Problem::warning(
                        Topic::FilesNotPlaced,
                        cause,
                        "If they hold records, take them out of `exclude` and map them under \
                         `sources`.",
                    )
                    .at(place),
                );
                excluded
                    .extend(group.files.iter().map(|file| format!("./{}", globset::escape(file))));
                continue;
            };
            if proposal.lacks_id {
                let fix = "Add a column with a value of its own in each row, and name it as `id`.";
                self.problems.push(
                    Problem::warning(Topic::MissingId, "no field can serve as the id", fix)
                        .at(place.clone()),
                );
            }
            if !proposal.unplaced.is_empty() {
                let names: Vec<_> =
                    proposal.unplaced.iter().map(|(name, _)| quoted(name)).collect();
                self.problems.push(
                    Problem::note(
                        Topic::FieldsNotPlaced,
                        names.join(", "),
                        "They stay unpublished until you map them under `fields`.",
                    )
                    .at(place),
                );
            }
            proposals.push(proposal);
        }
        if answers.base_url.is_none() || answers.admin_emails.is_empty() {
            let fix = "Set them before you publish: the base URL's host becomes part of every \
                       identifier, for good.";
            self.problems.push(Problem::warning(
                Topic::Placeholders,
                "base_url or admin_email is only an example",
                fix,
            ));
        }
        let folder = std::path::absolute(source)
            .ok()
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let base_url = answers.base_url.as_ref();
        let context = json!({
            "name": answers.name.clone().or(folder).unwrap_or("Archive".into()),
            "base_url": base_url.map_or("https://archive.example.org/oai", BaseUrl::as_str),
            "needs_identifier": base_url.is_some_and(|url| !is_repository_identifier(url.host())),
            "emails": answers.admin_emails,
            "excluded": excluded,
            "exports": exports,
            "sources": proposals,
        });
        self.create(
            source.join(config::FILE_NAME),
            &fill("", include_str!("templates/oai-static.yaml.jinja"), &context),
        )?;
        let may_hold_records = |file: &SourceFile| {
            FileType::of(file.name(), false)
                .is_some_and(|kind| Tooling::of(file.name(), kind).is_none())
        };
        if !files.iter().any(may_hold_records)
            && groups.is_empty()
            && exports.is_empty()
            && xml_files == 0
        {
            self.create(
                source.join("example-record.yaml"),
                include_str!("templates/example-record.yaml"),
            )?;
        }
        Ok(())
    }
}

pub fn init(source: &Path, answers: &Answers) -> Result<Initialised, Problem> {
    let mut done = Initialised::default();
    let config_path = source.join(config::FILE_NAME);
    if config_path.exists() {
        done.create(config_path.clone(), "")?
    } else {
        done.configuration(source, answers)?
    }
    if let Some((ci, host)) = answers.workflow {
        let configured = load_configuration(&config_path, &mut Vec::new())
            .map(|config| config.base_url)
            .unwrap_or_default();
        let mut context = json!({
            "base_url": configured.as_str(),
            "path": configured.path(),
            "bucket": matches!(host, Host::S3 | Host::Cloudflare),
        });
        let (path, template) = match ci {
            Ci::Github => {
                (".github/workflows/oai-static.yml", include_str!("templates/github.yml.jinja"))
            }
            Ci::Gitlab => (".gitlab-ci.yml", include_str!("templates/gitlab.yml.jinja")),
        };

        context["script"] =
            fill("", include_str!("templates/publish.sh.jinja"), &context).trim_end().into();
        done.create(source.join(path), &fill("", template, &context))?;
    }
    Ok(done)
}
