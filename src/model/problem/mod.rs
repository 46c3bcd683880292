//! What the tool has to tell an archivist: where, what is wrong, and what to do.

mod loss;
mod place;
mod remedy;
mod topic;

use crate::model::vocabulary;
pub use loss::{Loss, LossKind};
pub use place::{Place, RowName};
pub use remedy::Remedy;
use serde::Serialize;
use std::io;
use std::path::Path;
pub use topic::Topic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub severity: Severity,
    pub kind: Topic,
    #[serde(flatten)]
    pub place: Option<Box<Place>>,
    pub cause: String,
    pub fix: String,
    /// For one that is reported once for many records: where the others are, if a review asks.
    #[serde(skip)]
    pub also_at: Box<[Place]>,
    #[serde(skip)]
    pub loss: Option<Box<Loss>>,
    #[serde(skip)]
    pub remedy: Option<Box<Remedy>>,
}

/// How a fix begins if a question can end its problem.
pub const WAYS_WITHOUT_YAML: &str =
    "Settle it under Start in `oai-static preview`, or with `oai-static init`. Or by hand: ";

/// The columns of `check --report`. By these a build knows such a file for no source.
pub const REPORT_COLUMNS: [&str; 9] =
    ["Severity", "Problem", "File", "Line", "Record", "Record's title", "Cause", "Fix", "Sheet"];

/// Whatever separator a spreadsheet program has saved it with.
pub fn begins_as_report(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
    let words = start.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    words.take(5).eq(REPORT_COLUMNS[..5].iter().copied())
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Problem {
    pub fn error(kind: Topic, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            kind,
            place: None,
            cause: cause.into(),
            fix: fix.into(),
            also_at: Box::default(),
            loss: None,
            remedy: None,
        }
    }

    pub fn warning(kind: Topic, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, cause, fix) }
    }

    pub fn note(kind: Topic, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(kind, cause, fix) }
    }

    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let fix = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "Free some disk space and run the command again."
            }
            _ if crate::plumbing::local::is_held(error) => {
                "Close it in Excel, or in whichever program has it open, and try again."
            }
            io::ErrorKind::NotFound => "Check the path.",
            _ => "Check the path and its permissions, and run the command again.",
        };
        Self::error(Topic::FileAccess, format!("cannot {action} {}: {error}", path.display()), fix)
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    pub fn also_at(self, places: Vec<Place>) -> Self {
        Self { also_at: places.into(), ..self }
    }

    /// Where a question ends it, the fix names the ways that need no YAML first.
    pub fn ended_by(mut self, remedy: Remedy) -> Self {
        if remedy.is_question() || matches!(remedy, Remedy::AddEntry | Remedy::AddSheet(_)) {
            self.fix.insert_str(0, WAYS_WITHOUT_YAML);
        }
        Self { remedy: Some(remedy.into()), ..self }
    }

    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_deref()
    }

    /// For readers, which know the line but leave the file's name to their caller.
    pub fn on_line(self, line: usize) -> Self {
        self.at(Place::file("").at(line))
    }

    /// Each place that the problem stands for.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.place.as_deref().into_iter().chain(&self.also_at)
    }

    pub fn line(&self) -> usize {
        self.place.as_ref().map_or(0, |place| place.line)
    }

    pub fn in_file(self, file: &Place) -> Self {
        let line = self.line();
        self.at(file.at(line))
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Why a command stopped: at least one error, with any warnings found beside it.
#[derive(Debug)]
pub struct Failure(pub Vec<Problem>);

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    /// With what was found before it.
    pub fn after(self, earlier: &[Problem]) -> Self {
        Self([earlier, &self.0].concat())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

/// Fails with all of `problems` if one of them is an error.
pub fn stop_on_error(problems: &mut Vec<Problem>) -> Result<()> {
    if problems.iter().any(Problem::is_error) {
        return Err(Failure(std::mem::take(problems)));
    }
    Ok(())
}

/// A user's text inside a message: quoted, on one line, and short.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;
    let mut shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { '�' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    format!("\"{shown}\"")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as "3 files (1.20 MB)".
pub fn files_and_bytes(count: usize, bytes: u64) -> String {
    format!("{} ({})", counted(count, "file"), indicatif::DecimalBytes(bytes))
}

/// Such as "1,441 → 0".
pub fn before_and_after(before: usize, after: usize) -> String {
    let grouped = |count: usize| {
        let digits = count.to_string();
        let groups: Vec<_> =
            digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        groups.join(",")
    };
    format!("{} → {}", grouped(before), grouped(after))
}

/// The known word that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(60).collect();
    let distances = known.into_iter().map(|word| (strsim::damerau_levenshtein(&typed, word), word));
    distances.filter(|(distance, word)| *distance <= word.len() / 3).min().map(|(_, word)| word)
}

/// Whether one text is likely a slip for the other. Those with other numbers are other things.
pub fn is_near(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| vocabulary::folded(text).replace(' ', ""));
    let shorter = a.chars().count().min(b.chars().count());
    let allowed = match shorter {
        ..4 | 101.. => 0,
        4..12 => 1,
        _ => 2,
    };
    let has_same_numbers = a.matches(char::is_numeric).eq(b.matches(char::is_numeric));
    let is_close = || {
        a.len().abs_diff(b.len()) <= 4 * allowed && strsim::damerau_levenshtein(&a, &b) <= allowed
    };
    shorter > 0 && has_same_numbers && (a == b || (allowed > 0 && is_close()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_near_and_numbered_columns_are_not() {
        for (a, b) in [("Sorce", "Source"), ("Closed?", "closed"), ("on_hold", "On hold")] {
            assert!(is_near(a, b), "{a}");
        }
        for (a, b) in [("Note 1", "Note 2"), ("published", "unpublished"), ("id", "ip"), ("?", "")]
        {
            assert!(!is_near(a, b), "{a}");
        }
    }
}
