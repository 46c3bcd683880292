//! Prints what a command found: for people, as JSON, or as GitHub annotations.

use crate::model::problem::{Problem, Severity, Topic, counted};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fmt::Write as _;
use std::io;
use std::io::IsTerminal;
use std::io::Write as _;
use std::path::PathBuf;

/// How many fixes of one kind are shown, and how many problems for each.
const FIXES: usize = 8;
const EXAMPLES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    Text,
    Json,
    Github,
}

impl Style {
    /// Whether a person is there to answer questions.
    pub fn is_attended(self) -> bool {
        self == Self::Text && io::stdin().is_terminal() && io::stderr().is_terminal()
    }
}

#[derive(Default)]
pub struct Report {
    /// The summary for people.
    pub lines: Vec<String>,
    /// The summary for scripts.
    pub data: Value,
    pub problems: Vec<Problem>,
    /// What the problems' files are relative to, for annotations.
    pub source: PathBuf,
}

pub fn say(text: &str) {
    // A reader that has gone away, as `head` does, is no failure.
    let _ = writeln!(io::stdout(), "{text}");
}

fn located(problem: &Problem) -> String {
    let text = problem
        .place
        .as_ref()
        .map_or(problem.cause.clone(), |place| format!("{place}: {}", problem.cause));
    text.replace(char::is_control, "�")
}

/// In the order in which the fixes first occur, so that a rare cause is not hidden by a common one.
fn by_fix<'a>(problems: &[&'a Problem]) -> Vec<Vec<&'a Problem>> {
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for &problem in problems {
        let position = *positions.entry(&problem.fix).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(problem);
    }
    groups
}

/// Warnings by kind, then every error, so that what stopped the command stands last.
pub fn for_people(problems: &[Problem], verbose: bool) -> String {
    let mut text = String::new();
    let (errors, mut others): (Vec<_>, Vec<_>) =
        problems.iter().partition(|problem| problem.is_error());
    others.sort_by_key(|problem| (problem.severity, problem.kind.heading()));
    for kind in others.chunk_by(|a, b| (a.severity, a.kind) == (b.severity, b.kind)) {
        let _ = writeln!(
            text,
            "{}: {} ({})",
            kind[0].severity.name(),
            kind[0].kind.heading(),
            kind.len()
        );
        // These are reported once each, with their counts, so none of them repeats another.
        let is_counted = matches!(
            kind[0].kind,
            Topic::UnknownField | Topic::ValuesReplaced | Topic::FormatLeftOut
        );
        let (most_fixes, most_examples) =
            if verbose || is_counted { (usize::MAX, usize::MAX) } else { (FIXES, EXAMPLES) };
        let mut left = kind.len();
        for same_fix in by_fix(kind).iter().take(most_fixes) {
            let shown = &same_fix[..same_fix.len().min(most_examples)];
            text.extend(shown.iter().map(|problem| format!("  {}\n", located(problem))));
            let _ = writeln!(text, "  fix: {}", shown[0].fix);
            left -= shown.len();
        }
        if left > 0 {
            let _ = writeln!(text, "  … and {left} more (--verbose lists them)");
        }
    }
    text.extend(
        errors.iter().map(|error| format!("error: {}\n  fix: {}\n", located(error), error.fix)),
    );
    if errors.len() > 1 {
        let _ = writeln!(text, "Stopped by {}.", counted(errors.len(), "error"));
    }
    text
}

impl Report {
    fn annotation(&self, problem: &Problem) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let place = problem.place.as_ref().map(|place| {
            let path = Some(self.source.join(&*place.file))
                .filter(|path| path.exists())
                .unwrap_or((*place.file).into());
            format!(
                "file={},line={},",
                property(&path.strip_prefix(".").unwrap_or(&path).to_string_lossy()),
                place.line.max(1)
            )
        });
        let command =
            if problem.severity == Severity::Note { "notice" } else { problem.severity.name() };
        format!(
            "::{command} {}title={}::{}",
            place.unwrap_or_default(),
            property(problem.kind.heading()),
            // The log shows only the message, so the place stands there too.
            data(&format!("{}\n{}", located(problem), problem.fix))
        )
    }

    /// Says whether the command succeeded.
    pub fn print(mut self, style: Style, verbose: bool) -> bool {
        let ok = !self.problems.iter().any(Problem::is_error);
        match style {
            Style::Json => {
                (self.data["ok"], self.data["problems"]) = (ok.into(), json!(self.problems));
                let losses: Vec<_> =
                    self.problems.iter().filter_map(|one| one.loss.as_ref()).collect();
                let code = losses.iter().map(|loss| &loss.code).find(|code| !code.is_empty());
                (self.data["accept"], self.data["losses"]) = (json!(code), json!(losses));
                self.lines = vec![format!("{:#}", self.data)];
            }
            Style::Github => {
                for problem in &self.problems {
                    say(&self.annotation(problem));
                }
            }
            Style::Text => {
                drop(io::stderr().write_all(for_people(&self.problems, verbose).as_bytes()))
            }
        }
        if !self.lines.is_empty() {
            say(&self.lines.join("\n"));
        }
        ok
    }
}
