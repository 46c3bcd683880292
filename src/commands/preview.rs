use super::build::contents;
use super::publish::{Wishes, carry_out};
use super::report::{Report, Style, for_people, say};
use crate::model::problem::{Problem, Remedy, Result, Severity, counted};
use crate::pipeline::ledger::Approval;
use crate::pipeline::run::{Options, Summary};
use crate::plumbing::progress::Progress;
use crate::review::preview::{Started, Told};
use std::io::IsTerminal;
use std::path::PathBuf;

/// What shells expect of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds the records
    #[arg(default_value = ".")]
    source: PathBuf,
    /// 0 takes any free port [default: 8080, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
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
        // Until they are answered, the other errors may only follow from them.
        Err(errors) if errors.iter().any(|one| one.remedy().is_some_and(Remedy::is_question)) => {
            say("The preview has questions that only you can answer.");
        }
        Err(errors) => say(&format!(
            "{}A build would stop. The preview shows what to decide or mend.",
            for_people(errors, false)
        )),
    }
}

fn publish(options: &Options, moves: bool, progress: &dyn Progress) -> Result<Told> {
    let wishes = Wishes { allow_new_base_url: moves, ..Wishes::default() };
    let (report, is_ready) = carry_out(options, &wishes, Style::Text, progress)?;
    Ok(Told { problems: report.problems, lines: report.lines, is_ready: is_ready == Some(true) })
}

pub fn run(Arguments { source, port, no_open, config }: Arguments) -> Result<Report> {
    let approval = Approval { is_trial: true, ..Approval::default() };
    let options = Options { approval, ..Options::new(source, config) };
    let started = Started::open(options, port, &tell, publish)?;
    let (url, page) = (started.endpoint(), started.page_to_print());
    say(&format!(
        "Serving {url}\nOpen {page} in a browser. Whoever has this address sees your private \
         columns.\nLeave this window open while you work. Stop with Ctrl-C."
    ));
    if !no_open && std::io::stdout().is_terminal() {
        let page = started.page_to_open();
        // Where there is no browser to open, the address is printed anyway.
        std::thread::spawn(move || webbrowser::open(&page));
    }
    let has_unsaved_choices = started.watch_for_unsaved_choices();
    let _ = ctrlc::set_handler(move || {
        if has_unsaved_choices() {
            say("Your choices were not saved, and are gone. Next time, press Save first.");
        }
        std::process::exit(INTERRUPTED);
    });
    started.serve()?;
    Ok(Report::default())
}
