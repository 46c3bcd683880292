use super::progress_bar::ProgressBar;
use super::report::Report;
use crate::model::problem::{Failure, Problem, Result, Topic, counted, nearest, quoted};
use crate::model::protocol::Identifier;
use crate::pipeline::mapping::RowTrace;
use crate::pipeline::run::Options;
use crate::plumbing::local::real_path;
use crate::review::Review;
use crate::review::account::{Account, FieldAccount, Published};
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

#[derive(clap::Args)]
pub struct Arguments {
    /// An id, a whole identifier, a file, or FILE:LINE as messages give it
    #[arg(value_name = "ID|FILE")]
    name: String,
    /// The folder that holds the records
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The configuration [default: SOURCE/oai-static.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Also print the record's XML in this format
    #[arg(long = "as", value_name = "PREFIX")]
    prefix: Option<String>,
}

/// The file as the walk names it, whether it was given from the source folder or from here.
fn file_name(typed: &str, source: &Path) -> String {
    let from_here = || {
        let (path, source) = (real_path(Path::new(typed)).ok()?, real_path(source).ok()?);
        Some(path.strip_prefix(source).ok()?.to_str()?.to_owned())
    };
    from_here().unwrap_or(typed.into()).replace('\\', "/").trim_start_matches("./").nfc().collect()
}

/// For FILE:LINE and FILE:SHEET:LINE. Where several rows could be meant, a wrong one would mislead.
fn on_line<'r>(review: &'r Review, name: &str, source: &Path) -> Option<&'r RowTrace> {
    let (file, line) = name.rsplit_once(':')?;
    let line: usize = line.parse().ok()?;
    let mut rows: Vec<_> = review.rows_in(&file_name(file, source)).iter().collect();
    if let Some((file, sheet)) = file.rsplit_once(':')
        && rows.is_empty()
    {
        rows.extend(
            review
                .rows_in(&file_name(file, source))
                .iter()
                .filter(|row| row.place.sheet.as_deref() == Some(sheet)),
        );
    }
    if let [only] = rows[..] {
        return Some(only);
    }
    let start = rows.iter().map(|row| row.place.line).filter(|start| *start <= line).max()?;
    rows.retain(|row| row.place.line == start);
    (rows.len() == 1).then(|| rows[0])
}

/// The row that is meant, and how many others its file has, if only the file was named.
fn find<'r>(review: &'r Review, name: &str, source: &Path) -> Option<(&'r RowTrace, usize)> {
    let repository = &review.sources.config.repository_identifier;
    let mut identifiers =
        [Identifier::local(repository, name), Identifier::parse(name)].into_iter().flatten();
    let by_id = identifiers.find_map(|one| review.rows_of(&one).max_by_key(|row| row.is_admitted));
    let by_line = || on_line(review, name, source);
    let by_file = || {
        review
            .rows_in(&file_name(name, source))
            .split_first()
            .map(|(first, rest)| (first, rest.len()))
    };
    by_id.or_else(by_line).map(|row| (row, 0)).or_else(by_file)
}

fn not_found(review: &Review, name: &str) -> Problem {
    let repository = &review.sources.config.repository_identifier;
    let ids = review
        .rows()
        .iter()
        .filter_map(|row| Identifier::local_part(row.identifier.as_ref()?.as_str(), repository));
    let fix = nearest(name, ids)
        .map_or("Give a record's id, or the path of a file that is read.".into(), |id| {
            format!("Did you mean {}?", quoted(id))
        });
    Problem::error(
        Topic::RecordNotFound,
        format!("no record or source file is named {}", quoted(name)),
        fix,
    )
}

fn result_line(Published { term, text, lang, cleaned_from }: &Published) -> String {
    let lang = lang.map(|lang| format!(" [{lang}]")).unwrap_or_default();
    let cleaned = cleaned_from.map(|typed| format!("  (cleaned from {})", quoted(typed)));
    format!("    → {term}{lang}: {text}{}", cleaned.unwrap_or_default())
}

fn field_lines(
    FieldAccount { name, values, held_back, became, remark, .. }: &FieldAccount,
) -> Vec<String> {
    let mut lines: Vec<_> = values.iter().map(|value| format!("  {name}: {value}")).collect();
    lines.extend(became.iter().map(result_line));
    if !remark.is_empty() {
        lines.push(format!("    ({remark})"));
    }
    lines.extend(
        held_back.iter().flat_map(|value| [format!("  {name}: {value}"), "    (held back)".into()]),
    );
    lines
}

fn in_words(account: &Account) -> Vec<String> {
    let name = account.identifier.map_or("A row with no id", Identifier::as_str);
    let formats: Vec<_> = account.records.keys().map(|prefix| prefix.as_str()).collect();
    let mut lines = vec![if account.published {
        format!("{name} is published as {}.", formats.join(", "))
    } else {
        format!("{name} is not published.")
    }];
    lines.extend(account.sets.iter().map(|set| format!("In the set {}.", set.as_str())));
    for row in &account.rows {
        let whole =
            row.served_as.map(|prefix| format!(", served whole as {prefix}. Derived from it"));
        lines.extend([String::new(), format!("{}{}:", row.place, whole.unwrap_or_default())]);
        lines.extend(row.fields.iter().flat_map(field_lines));
    }
    if !account.added.is_empty() {
        lines.push("From no field:".into());
        lines.extend(account.added.iter().map(result_line));
    }
    // A value must not be able to steer the terminal, or pose as another line.
    lines.iter().map(|line| line.replace('\n', " ⏎ ").replace(char::is_control, "�")).collect()
}

pub fn run(Arguments { name, source, config, prefix }: Arguments) -> Result<Report> {
    let review = Review::read(&Options::new(source.clone(), config), &ProgressBar::new())?;
    let problems = &review.sources.findings.problems;
    let Some((row, others)) = find(&review, &name, &source) else {
        let errors: Vec<_> =
            problems.iter().filter(|one| one.is_error()).take(10).cloned().collect();
        return Err(Failure::from(not_found(&review, &name)).after(&errors));
    };
    let account = review.account(row, problems.iter());
    let mut lines = in_words(&account);
    if let Some(prefix) = prefix {
        let xml = account
            .records
            .iter()
            .find(|(one, _)| one.as_str() == prefix)
            .map(|(_, xml)| xml.to_string());
        lines.extend([String::new(), xml.unwrap_or(format!("It is not served as {prefix}."))]);
    }
    if others > 0 {
        lines.push(format!(
            "\nThe file has {}. Name one by its id, or as FILE:LINE.",
            counted(others, "more row")
        ));
    }
    let problems = account.remarks.iter().map(|&problem| problem.clone()).collect();
    Ok(Report { lines, data: serde_json::json!(account), problems, ..Report::default() })
}
