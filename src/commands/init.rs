use super::report::Report;
use crate::model::config;
use crate::model::config::BaseUrl;
use crate::model::problem::Result;
use crate::review::init::{Answers, Ci, Host, init};
use std::path::PathBuf;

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

pub fn run(
    Arguments { source, name, base_url, admin_emails, host, ci }: Arguments,
) -> Result<Report> {
    let workflow = (host.is_some() || ci.is_some())
        .then(|| (ci.unwrap_or(Ci::Github), host.unwrap_or(Host::Nginx)));
    let done = init(&source, &Answers { name, base_url, admin_emails, workflow })?;
    let written: Vec<_> = done
        .written
        .iter()
        .map(|path| path.strip_prefix(".").unwrap_or(path).display().to_string())
        .collect();
    let mut lines: Vec<_> = written.iter().map(|path| format!("Wrote {path}")).collect();
    lines.push(format!(
        "Next: read the configuration through, and run `oai-static build {}`.",
        source.display()
    ));
    Ok(Report {
        lines,
        data: serde_json::json!({ "written": written }),
        problems: done.problems,
        ..Report::default()
    })
}
