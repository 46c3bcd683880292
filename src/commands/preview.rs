use super::build::contents;
use super::report::{Report, for_people, say};
use crate::model::problem::{Problem, Result, Severity, counted};
use crate::pipeline::ledger::Approval;
use crate::pipeline::run::{Options, Summary};
use crate::review::preview::preview;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds the records
    #[arg(default_value = ".")]
    source: PathBuf,
    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value = "8080")]
    port: u16,
    /// The configuration [default: SOURCE/oai-static.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

fn tell(built: Result<&Summary, &[Problem]>) {
    match built {
        Ok(summary) => {
            let warnings = summary.problems.iter().filter(|one| one.severity == Severity::Warning);
            say(&format!(
                "{} {}.",
                contents(summary).join(" "),
                counted(warnings.count(), "warning")
            ));
        }
        Err(errors) => say(&format!(
            "{}A build would stop. The preview shows what to decide or mend.",
            for_people(errors, false)
        )),
    }
}

pub fn run(Arguments { source, port, config }: Arguments) -> Result<Report> {
    let ready = |url: &str| {
        say(&format!(
            "Serving {url}\nOpen {}/index.html in a browser. It follows your edits, and writes \
             only the configuration.\nStop with Ctrl-C.",
            url.trim_end_matches('/')
        ))
    };
    let approval = Approval { is_trial: true, ..Approval::default() };
    preview(Options { approval, ..Options::new(source, config) }, port, ready, &tell)?;
    Ok(Report::default())
}
