//! Arguments, printing and exit codes: 0 for success, 1 for bad input or a failure, 2 for bad
//! usage.

mod build;
mod check;
mod click;
mod deploy;
mod import;
mod init;
mod preview;
mod progress_bar;
mod publish;
mod report;
mod serve;
mod show;
mod verify;

use crate::model::problem::Failure;
use crate::plumbing::remote::answer_for_ssh;
use clap::{CommandFactory, Parser, Subcommand};
use report::Style;
use std::ffi::OsString;
use std::process::ExitCode;

/// Turns a folder of records into an exact OAI-PMH 2.0 endpoint made of static files.
#[derive(Parser)]
#[command(
    name = "oai-static",
    version,
    after_help = "Begin with `oai-static preview` in the folder that holds your records."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
    /// List every warning, not only the first few of each kind
    #[arg(long, short, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Look at the files in a folder and write a configuration for them
    Init(init::Arguments),
    /// Decide in a browser what is public, see every record, and publish
    Preview(preview::Arguments),
    /// Print one item's source, and what is published of it
    Show(show::Arguments),
    /// Run all of the build's checks, and write nothing
    Check(check::Arguments),
    /// Build against what a target has published, deploy there, and test the endpoint
    Publish(publish::Arguments),
    /// Build the endpoint's files
    Build(build::Arguments),
    /// Serve a built site on this machine
    Serve(serve::Arguments),
    /// Copy a built site to a folder, a server or a bucket, or check that it may be copied
    Deploy(deploy::Arguments),
    /// Test a deployed endpoint as a harvester would
    Verify(verify::Arguments),
    /// Harvest an existing repository into a source folder
    Import(import::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn web_address(text: &str) -> Result<String, String> {
    let is_web = url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    is_web
        .then(|| text.to_owned())
        .ok_or("Write the whole address, such as https://archive.example.org/oai.".into())
}

/// Runs the command line that `arguments` spell, the program's name first.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let mut arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    if let [_, question] = &arguments[..]
        && let Some(answer) = answer_for_ssh(&question.to_string_lossy())
    {
        report::say(&answer);
        return ExitCode::SUCCESS;
    }
    let clicked = click::folder(&arguments);
    if let Some(folder) = &clicked {
        arguments.splice(1.., ["preview".into(), "--".into(), folder.into()]);
    }
    let Arguments { command, json, verbose } = match Arguments::try_parse_from(arguments) {
        Ok(parsed) => parsed,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let style = match &command {
        _ if json => Style::Json,
        Command::Check(check) => check.format,
        _ => Style::Text,
    };
    let outcome = match command {
        Command::Init(arguments) => init::run(arguments, style),
        Command::Preview(arguments) => preview::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Publish(arguments) => publish::run(arguments, style, verbose),
        Command::Build(arguments) => build::run(arguments, style),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Deploy(arguments) => deploy::run(arguments, style),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "oai-static", &mut script);
            Ok(report::Report {
                lines: vec![String::from_utf8_lossy(&script).into_owned()],
                ..Default::default()
            })
        }
    };
    let report = outcome
        .unwrap_or_else(|Failure(problems)| report::Report { problems, ..Default::default() });
    if report.print(style, verbose) {
        return ExitCode::SUCCESS;
    }
    if clicked.is_some() {
        click::keep_window_open();
    }
    ExitCode::FAILURE
}
