use super::build::{Inputs, changes, contents};
use super::progress_bar::ProgressBar;
use super::report::{Report, Style};
use crate::model::problem::{Failure, Problem, Result, Severity, Topic, counted};
use crate::model::protocol::Datestamp;
use crate::pipeline::mapping::Keep;
use crate::pipeline::run::{Build, Options};
use crate::review::aggregators::{Aggregator, Fetched, Verdict, common_faults, fetch_links, judge};
use crate::review::{Review, problem_sheet};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Also check what an aggregator asks of records
    #[arg(long = "for", value_name = "AGGREGATOR", value_delimiter = ',', ignore_case = true)]
    aggregators: Vec<Aggregator>,
    /// Fetch the records' links and files, and judge them by what they hold
    #[arg(long)]
    links: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// For people, for scripts, or as GitHub annotations
    #[arg(long, default_value = "text")]
    pub format: Style,
    /// Also write a spreadsheet with a row for each problem and record
    #[arg(long, value_name = "FILE.csv")]
    report: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Report> {
    let judges = arguments.links || !arguments.aggregators.is_empty();
    let keep = match &arguments.report {
        Some(_) => Keep::Traces,
        None if judges => Keep::Items,
        None => Keep::Records,
    };
    let options = Options { keep, ..arguments.inputs.options(true, arguments.format) };
    let progress = ProgressBar::new();
    let mut build = Build::prepare(&options, &progress)?;
    let mut report = match build.run(&options, Datestamp::now(), &progress) {
        Ok(summary) => Report {
            lines: if summary.first_build {
                contents(&summary)
            } else {
                [contents(&summary), changes(&summary)].concat()
            },
            data: serde_json::json!(summary),
            problems: summary.problems,
            ..Report::default()
        },
        Err(Failure(problems)) => Report { problems, ..Report::default() },
    };
    let sources = build.sources;
    let (config, items) = (&sources.config, &sources.findings.items);
    let mut fetched = Fetched::new();
    if arguments.links {
        fetched = fetch_links(config, items, &progress);
        report.lines.push(format!("Checked {}.", counted(fetched.len(), "link")));
        report.data["links_checked"] = fetched.len().into();
    }
    let verdicts: Vec<_> = arguments
        .aggregators
        .iter()
        .map(|&aggregator| judge(aggregator, config, items, &sources.findings.originals, &fetched))
        .collect();
    if judges {
        report.problems.extend(common_faults(config, items, &fetched));
        report.problems.extend(verdicts.iter().flat_map(Verdict::all_problems).cloned());
        report.data["aggregators"] = serde_json::json!(verdicts);
    }
    let count =
        |severity| report.problems.iter().filter(|problem| problem.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let written = match &arguments.report {
        Some(path) => {
            let rows = problem_sheet::write(path, &report.problems, &Review::new(sources))?;
            format!("Wrote {} to {}.", counted(rows, "row"), path.display())
        }
        None => "Nothing was written.".into(),
    };
    report.lines.push(format!(
        "{}, {}. {written}",
        counted(errors, "error"),
        counted(warnings, "warning")
    ));
    report.lines.extend(verdicts.iter().flat_map(Verdict::in_words));
    if arguments.strict && warnings > 0 {
        report.problems.push(Problem::error(
            Topic::Strict,
            format!("--strict allows no warnings, and there are {warnings}"),
            "Mend them, or leave --strict out.",
        ));
    }
    Ok(Report { source: options.source, ..report })
}
