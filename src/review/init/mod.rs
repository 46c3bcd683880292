//! Writes a first configuration, and the files that go with it. It overwrites nothing.

mod draft;
mod exports;
mod ids;
mod meaning;
mod proposal;
mod survey;

use crate::model::config;
use crate::model::config::BaseUrl;
use crate::model::problem::{Problem, Topic};
use crate::pipeline::run::{Options, USUAL_OUTPUT};
use crate::pipeline::sources::load_configuration;
use crate::plumbing::progress::Silent;
use crate::plumbing::template::fill;
use crate::review::Review;
use draft::{SetAside, draft, to_set_aside, what_becomes_public};
use serde_json::json;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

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
    /// What the new configuration makes public, in words.
    pub public: Vec<String>,
    pub problems: Vec<Problem>,
}

/// Setting one file aside can bring up another's errors.
const MOST_TRIALS: usize = 3;
/// More errors than these are for `check` to list.
const MOST_ERRORS: usize = 10;

pub fn folder_name(source: &Path) -> String {
    let name = |path: PathBuf| Some(path.file_name()?.to_string_lossy().into_owned());
    std::path::absolute(source).ok().and_then(name).unwrap_or("Archive".into())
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
        let (path, options) = (source.join(config::FILE_NAME), Options::new(source.into(), None));
        let mut set_aside = SetAside::new();
        let mut drafted = draft(source, answers, &set_aside);
        self.create(path.clone(), &drafted.text)?;
        let mut trial = Review::read(&options, &Silent)?;
        for _ in 1..MOST_TRIALS {
            let more = to_set_aside(&trial, source);
            if more.is_empty() {
                break;
            }
            set_aside.extend(more);
            drafted = draft(source, answers, &set_aside);
            fs::write(&path, &drafted.text).map_err(|error| Problem::io("write", &path, &error))?;
            trial = Review::read(&options, &Silent)?;
        }
        let errors = trial.sources.scan.problems.iter().filter(|problem| problem.is_error());
        drafted.problems.extend(errors.take(MOST_ERRORS).cloned().map(Problem::into_warning));
        if trial.rows().is_empty() && drafted.problems.is_empty() {
            let example = include_str!("templates/example-record.yaml");
            self.create(source.join("example-record.yaml"), example)?;
        } else {
            self.public = what_becomes_public(&trial);
        }
        self.problems.extend(drafted.problems);
        if answers.base_url.is_none() || answers.admin_emails.is_empty() {
            let fix = "Set them before you publish: the base URL's host becomes part of every \
                       identifier, for good.";
            self.problems.push(Problem::warning(
                Topic::Placeholders,
                "base_url or admin_email is only an example",
                fix,
            ));
        }
        self.ignore_output(source)
    }

    fn ignore_output(&mut self, source: &Path) -> Result<(), Problem> {
        let path = source.join(".gitignore");
        match fs::read_to_string(&path) {
            Ok(text) if text.lines().any(|line| line.trim().trim_matches('/') == USUAL_OUTPUT) => {}
            Ok(_) => {
                let cause = format!("{} is there already, and is left as it is", path.display());
                let fix = format!(
                    "Add the line /{USUAL_OUTPUT}/ to it, so that trial builds are not committed."
                );
                self.problems.push(Problem::note(Topic::FileKept, cause, fix));
            }
            Err(_) => self.create(path, include_str!("templates/gitignore"))?,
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
        let path = load_configuration(&config_path, &mut Vec::new())
            .map(|config| config.base_url)
            .unwrap_or_default()
            .path()
            .to_owned();
        // Its first line is for the linter.
        let install: Vec<_> = include_str!("templates/install.sh").lines().skip(1).collect();
        let context = json!({
            "path": path,
            "bucket": matches!(host, Host::S3 | Host::Cloudflare),
            "version": concat!("v", env!("CARGO_PKG_VERSION")),
            "install": install.join("\n"),
        });
        let (path, template) = match ci {
            Ci::Github => {
                (".github/workflows/oai-static.yml", include_str!("templates/github.yml.jinja"))
            }
            Ci::Gitlab => (".gitlab-ci.yml", include_str!("templates/gitlab.yml.jinja")),
        };

        done.create(source.join(path), &fill("", template, &context))?;
    }
    Ok(done)
}
