use super::report::{Report, Style};
use crate::model::config;
use crate::model::config::BaseUrl;
use crate::model::problem::Result;
use crate::review::init::{Answers, Ci, Host, folder_name, init};
use std::io;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds the records
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The repository's name [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// Where harvesters will find the endpoint
    #[arg(long, value_name = "URL", value_parser = BaseUrl::parse)]
    base_url: Option<BaseUrl>,
    /// Whom harvesters can write to
    #[arg(long = "admin-email", value_name = "ADDRESS", value_parser = config::email)]
    admin_emails: Vec<String>,
    /// Also write a CI workflow that publishes to this kind of host [default with --ci: nginx]
    #[arg(long)]
    host: Option<Host>,
    /// Also write a workflow for this CI service [default with --host: github]
    #[arg(long)]
    ci: Option<Ci>,
}

/// Asks until the answer will do. None for an empty one.
fn ask<T>(question: &str, parse: impl Fn(&str) -> Result<T, String>) -> Option<T> {
    loop {
        eprint!("{question}: ");
        let typed = io::stdin().lines().next()?.ok()?;
        match parse(Some(typed.trim()).filter(|text| !text.is_empty())?) {
            Ok(answer) => return Some(answer),
            Err(fix) => eprintln!("{fix}"),
        }
    }
}

fn ask_for_missing(answers: &mut Answers, source: &Path) {
    if answers.name.is_none() {
        answers.name =
            ask(&format!("The archive's name [{}]", folder_name(source)), |name| Ok(name.into()));
    }
    if answers.base_url.is_none() {
        answers.base_url = ask(
            "Its address for harvesters, such as https://archive.example.org/oai [later]",
            BaseUrl::parse,
        );
    }
    if answers.admin_emails.is_empty() {
        answers
            .admin_emails
            .extend(ask("A public e-mail address for their questions [later]", config::email));
    }
}

pub fn run(
    Arguments { source, name, base_url, admin_emails, host, ci }: Arguments,
    style: Style,
) -> Result<Report> {
    let workflow = (host.is_some() || ci.is_some())
        .then(|| (ci.unwrap_or(Ci::Github), host.unwrap_or(Host::Nginx)));
    let mut answers = Answers { name, base_url, admin_emails, workflow };
    if style.is_attended() && !source.join(config::FILE_NAME).exists() {
        ask_for_missing(&mut answers, &source);
    }
    let done = init(&source, &answers)?;
    let written: Vec<_> = done
        .written
        .iter()
        .map(|path| path.strip_prefix(".").unwrap_or(path).display().to_string())
        .collect();
    let mut lines = done.public;
    lines.extend(written.iter().map(|path| format!("Wrote {path}")));
    let folder = match source.display().to_string() {
        here if here == "." => String::new(),
        spaced if spaced.contains(' ') => format!(" \"{spaced}\""),
        folder => format!(" {folder}"),
    };
    lines.push(format!(
        "Next: read the configuration through, and run `oai-static preview{folder}`."
    ));
    Ok(Report {
        lines,
        data: serde_json::json!({ "written": written }),
        problems: done.problems,
        ..Report::default()
    })
}
