use super::progress_bar::ProgressBar;
use super::report::{Report, Style, for_people};
use crate::model::config::BaseUrl;
use crate::model::config::section::date;
use crate::model::problem::{Problem, Result, Severity, Topic, before_and_after, counted};
use crate::model::protocol::Datestamp;
use crate::model::vocabulary;
use crate::pipeline::ledger::{Approval, ChangeKind, ElementCount, Restamp};
use crate::pipeline::run::{Build, FormatChanges, Options, Summary, USUAL_OUTPUT};
use std::path::PathBuf;
use std::time::Instant;

/// What `build`, `check` and `publish` share.
#[derive(clap::Args)]
pub struct Shared {
    /// The folder that holds the records
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The configuration [default: SOURCE/oai-static.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Build for another address than the configured one; identifiers stay the same
    #[arg(long, value_name = "URL", value_parser = BaseUrl::parse)]
    base_url: Option<BaseUrl>,
    /// The last published ledger, or the folder, base URL or target that holds it
    /// [default: the output folder's own; publish reads it only if the target has none]
    #[arg(long, value_name = "PATH|URL")]
    previous: Option<String>,
    /// Accept that nothing is published yet, so that there is no ledger
    #[arg(long)]
    first_build: bool,
    /// Let through the loss for which the last run stopped, by the code that it gave
    #[arg(long, value_name = "CODE")]
    accept: Option<String>,
    /// Let any deletion of records through
    #[arg(long)]
    allow_mass_deletion: bool,
    /// Stamp anew the records that a wrong clock has dated in the future
    #[arg(long)]
    restamp_future: bool,
    /// Stamp every record anew, so that harvesters fetch all again
    #[arg(long, conflicts_with = "restamp_future")]
    restamp_all: bool,
    /// Write finished responses, for servers that can only map a request to a file
    #[arg(long)]
    plain: bool,
    /// Also write static-repository.xml
    #[arg(long)]
    static_repository: bool,
}

/// What `build` and `check` share.
#[derive(clap::Args)]
pub struct Inputs {
    #[command(flatten)]
    shared: Shared,
    /// The folder for the site
    #[arg(long, value_name = "DIR", default_value = USUAL_OUTPUT)]
    out: PathBuf,
    /// The datestamp for this build's changes [default: now plus deploy_window]
    #[arg(long, value_name = "TIME", value_parser = date)]
    published_at: Option<Datestamp>,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// List what would be added, changed and deleted, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Shared {
    pub fn options(self, dry_run: bool, style: Style) -> Options {
        let restamp = match (self.restamp_all, self.restamp_future) {
            (true, _) => Restamp::All,
            (_, true) => Restamp::Future,
            _ => Restamp::None,
        };
        Options {
            base_url: self.base_url,
            previous: self.previous,
            first_build: self.first_build,
            approval: Approval {
                code: self.accept.filter(|code| !code.is_empty()),
                allows_deletions: self.allow_mass_deletion,
                ask: (style.is_attended() && !dry_run).then_some(ask_about_losses),
                ..Approval::default()
            },
            restamp,
            dry_run,
            plain: self.plain,
            static_repository: self.static_repository,
            ..Options::new(self.source, self.config)
        }
    }
}

impl Inputs {
    pub fn options(self, dry_run: bool, style: Style) -> Options {
        Options {
            out: self.out,
            published_at: self.published_at,
            ..self.shared.options(dry_run, style)
        }
    }
}

fn ask_about_losses(losses: &[Problem]) -> bool {
    eprint!("\n{}Is this meant? Type yes to go on: ", for_people(losses, false));
    let answer = std::io::stdin().lines().next().and_then(|line| line.ok());
    answer.is_some_and(|answer| vocabulary::is_yes(&answer))
}

pub fn verb(change: ChangeKind) -> &'static str {
    match change {
        ChangeKind::Added => "add",
        ChangeKind::Changed => "change",
        ChangeKind::Deleted => "delete",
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
    let scans = (summary.scans > 0).then(|| format!("With {}.", counted(summary.scans, "scan")));
    [Some(read + "."), held_back, Some(served), scans].into_iter().flatten().collect()
}

/// Takes out the notes on rows and scans that have not met, and counts them in one line.
pub fn left_over(problems: &mut Vec<Problem>) -> Option<String> {
    let [rows, files] = [Topic::RowWithoutScan, Topic::ScanWithoutRow].map(|kind| {
        problems.extract_if(.., |one| one.kind == kind && one.severity == Severity::Note).count()
    });
    let counts = format!("{} without a file, and {}", counted(rows, "row"), counted(files, "file"));
    (rows + files > 0).then(|| format!("`oai-static check` lists {counts} without a row."))
}

pub fn changes(summary: &Summary) -> Vec<String> {
    let Summary { added, changed, deleted, forgotten, .. } = *summary;
    if added + changed + deleted + forgotten == 0 {
        return vec!["No record has changed.".into()];
    }
    let mut lines = vec![format!("{added} added, {changed} changed, {deleted} deleted.")];
    if forgotten > 0 {
        lines[0] += &format!(" No longer served: {}.", counted(forgotten, "deletion"));
    }
    for (prefix, FormatChanges { added, changed, deleted }) in &summary.by_format {
        lines.push(format!("  {prefix}: {added} added, {changed} changed, {deleted} deleted"));
    }
    for &ElementCount { element, before, after } in &summary.elements {
        if let Some(before) = before.filter(|before| *before != after) {
            lines.push(format!("  {element}: {}", before_and_after(before, after)));
        }
    }
    lines
}

const FIRST_BUILD: &str = "This is a first build: there is no ledger of an earlier one.\nIn CI, \
                           where the output folder is new each time, use `oai-static publish`, or \
                           name the published site with --previous from now on. Otherwise \
                           datestamps start afresh and deletions are lost.";

pub fn run(arguments: Arguments, style: Style) -> Result<Report> {
    let (started, progress) = (Instant::now(), ProgressBar::new());
    let options = arguments.inputs.options(arguments.dry_run, style);
    let mut build = Build::prepare(&options, &progress)?;
    let mut summary = build.run(&options, Datestamp::now(), &progress)?;
    build.release();
    let (out, seconds) = (options.out.display(), started.elapsed().as_secs_f64());

    let mut lines = Vec::new();
    if options.dry_run {
        for change in &summary.changes {
            let word = verb(change.change);
            lines.push(format!("{word:6} {} ({})", change.identifier, change.format));
        }
    }
    lines.extend(contents(&summary));
    lines.extend(left_over(&mut summary.problems));
    lines.extend(if summary.first_build { vec![FIRST_BUILD.into()] } else { changes(&summary) });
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
            "Next: try it with `oai-static serve {out}`, or copy it to its host with `oai-static \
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
