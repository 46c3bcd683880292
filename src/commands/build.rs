use super::progress_bar::ProgressBar;
use super::report::{Report, Style};
use crate::model::config::BaseUrl;
use crate::model::config::section::date;
use crate::model::problem::{Result, counted};
use crate::model::protocol::Datestamp;
use crate::pipeline::ledger::ChangeKind;
use crate::pipeline::map::Keep;
use crate::pipeline::run::{Build, Options, Summary, USUAL_OUTPUT};
use std::path::PathBuf;
use std::time::Instant;

/// What `build` and `check` share.
#[derive(clap::Args)]
pub struct Inputs {
    /// The folder that holds the records
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The folder for the site
    #[arg(long, value_name = "DIR", default_value = USUAL_OUTPUT)]
    out: PathBuf,
    /// The configuration [default: SOURCE/oai-static.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Build for another address than the configured one; identifiers stay the same
    #[arg(long, value_name = "URL", value_parser = BaseUrl::parse)]
    base_url: Option<BaseUrl>,
    /// The last published ledger, or the folder, base URL or s3:// address that holds it [default:
    /// the output folder's own]
    #[arg(long, value_name = "PATH|URL")]
    previous: Option<String>,
    /// Accept that there is no ledger at --previous yet
    #[arg(long)]
    first_build: bool,
    /// The datestamp for this build's changes [default: now plus deploy_window]
    #[arg(long, value_name = "TIME", value_parser = date)]
    published_at: Option<Datestamp>,
    /// Allow deleting more than ten records and more than a fifth of the archive
    #[arg(long)]
    allow_mass_deletion: bool,
    /// Write finished responses, for servers that can only map a request to a file
    #[arg(long)]
    plain: bool,
    /// Also write static-repository.xml
    #[arg(long)]
    static_repository: bool,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// List what would be added, changed and deleted, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Inputs {
    pub fn options(self, dry_run: bool) -> Options {
        let Self {
            source,
            out,
            config,
            base_url,
            previous,
            first_build,
            published_at,
            allow_mass_deletion,
            plain,
            static_repository,
        } = self;
        Options {
            source,
            out,
            config,
            base_url,
            previous,
            first_build,
            published_at,
            allow_mass_deletion,
            dry_run,
            plain,
            static_repository,
            keep: Keep::Records,
        }
    }
}

pub fn contents(summary: &Summary) -> Vec<String> {
    let deleted = if summary.deleted_records > 0 {
        format!(" and {} deleted", summary.deleted_records)
    } else {
        String::new()
    };
    let mut read = format!("Read {}", counted(summary.files_read, "file"));
    if let unread @ [_, ..] = &summary.files_not_read[..] {
        read += &format!(
            "; {} not read ({}{})",
            counted(unread.len(), "file"),
            unread[..unread.len().min(3)].join(", "),
            if unread.len() > 3 { ", …" } else { "" }
        );
    }
    if summary.rows_filtered > 0 {
        read +=
            &format!("; {} left out by skip_if or only_if", counted(summary.rows_filtered, "row"));
    }
    let held_back = summary.held_back.in_words().map(|kinds| format!("Held back: {kinds}."));
    let (records, sets) = (counted(summary.records, "record"), counted(summary.sets, "set"));
    let served = format!("{records}{deleted}, in {sets}, as {}.", summary.formats.join(", "));
    [Some(read + "."), held_back, Some(served)].into_iter().flatten().collect()
}

fn history(summary: &Summary) -> String {
    match summary {
        Summary { first_build: true, .. } => format!(
            "This is a first build: there is no ledger of an earlier one.\nIn CI, where the \
             output folder is new each time, add `--previous {}` from now on, or datestamps start \
             afresh and deletions are lost.",
            summary.base_url
        ),
        Summary { added: 0, changed: 0, deleted: 0, .. } => "No record has changed.".into(),
        Summary { added, changed, deleted, .. } => {
            format!("{added} added, {changed} changed, {deleted} deleted.")
        }
    }
}

pub fn run(arguments: Arguments, style: Style) -> Result<Report> {
    let (started, progress) = (Instant::now(), ProgressBar::new());
    let options = arguments.inputs.options(arguments.dry_run);
    let mut build = Build::prepare(&options, &progress)?;
    let mut summary = build.run(&options, Datestamp::now(), &progress)?;
    build.release();
    let (out, seconds) = (options.out.display(), started.elapsed().as_secs_f64());

    let mut lines = Vec::new();
    for change in summary.changes.iter().filter(|_| options.dry_run) {
        let word = match change.change {
            ChangeKind::Added => "add",
            ChangeKind::Changed => "change",
            ChangeKind::Deleted => "delete",
        };
        lines.push(format!("{word:6} {} ({})", change.identifier, change.format));
    }
    lines.extend(contents(&summary));
    lines.push(history(&summary));
    if options.dry_run {
        lines.push(format!(
            "Dry run: nothing was written. A build would write {} and remove {}.",
            counted(summary.files_written, "file"),
            summary.files_removed
        ));
    } else {
        lines.push(format!(
            "{} in {out}: {} written, {} removed, in {seconds:.2} s.",
            counted(summary.files, "file"),
            summary.files_written,
            summary.files_removed
        ));
        lines.extend(summary.deploy_by.map(|time| {
            format!("Deploy by {time}: the changes carry that datestamp, and must be live by then.")
        }));
        lines.push(format!(
            "Next: preview it with `oai-static serve {out}`, or publish it with `oai-static \
             deploy {out} TARGET`."
        ));
    }
    let mut report =
        Report { lines, problems: std::mem::take(&mut summary.problems), ..Report::default() };
    if style == Style::Json {
        report.data = serde_json::json!(summary);
        report.data["seconds"] = seconds.into();
    }
    Ok(report)
}
