use super::build::{Inputs, contents};
use super::progress_bar::ProgressBar;
use super::report::{Report, Style};
use crate::model::problem::{Failure, Problem, Result, Severity, Topic, counted};
use crate::model::protocol::Datestamp;
use crate::pipeline::run::{Options, Sources};
use crate::review::aggregators::{Aggregator, Verdict, common_faults, judge};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Also check what an aggregator asks of records
    #[arg(long = "for", value_name = "AGGREGATOR", value_delimiter = ',', ignore_case = true)]
    aggregators: Vec<Aggregator>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// For people, for scripts, or as GitHub annotations
    #[arg(long, default_value = "text")]
    pub format: Style,
}

pub fn run(arguments: Arguments) -> Result<Report> {
    let keep_items = !arguments.aggregators.is_empty();
    let options = Options { keep_items, ..arguments.inputs.options(true) };
    let progress = ProgressBar::new();
    let mut sources = Sources::read(&options, &progress)?;
    let mut report = match sources.build(&options, Datestamp::now(), &progress) {
        Ok(summary) => Report {
            lines: contents(&summary),
            data: serde_json::json!(summary),
            problems: summary.problems,
            ..Report::default()
        },
        Err(Failure(problems)) => Report { problems, ..Report::default() },
    };
    let (config, items) = (&sources.config, &sources.scan.items);
    let verdicts: Vec<_> = arguments
        .aggregators
        .iter()
        .map(|&aggregator| judge(aggregator, config, items, &sources.scan.originals))
        .collect();
    if !verdicts.is_empty() {
        report.problems.extend(common_faults(config, items));
        report.problems.extend(verdicts.iter().flat_map(Verdict::all_problems).cloned());
        report.data["aggregators"] = serde_json::json!(verdicts);
    }
    let count =
        |severity| report.problems.iter().filter(|problem| problem.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    report.lines.push(format!(
        "{}, {}. Nothing was written.",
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
