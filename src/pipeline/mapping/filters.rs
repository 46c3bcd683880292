//! `skip_if` and `only_if`. In doubt, a row stays out.

use super::rules;
use crate::model::config::{Condition, Group, section};
use crate::model::node::same_key;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::row::Row;
use crate::model::vocabulary;
use crate::model::vocabulary::{is_no, is_yes, yes_or_no};

/// `skip_if` leaves a row out if any of its conditions holds, `only_if` unless all do.
pub fn admit(group: &Group, row: &Row, problems: &mut Vec<Problem>) -> bool {
    let is_skipped =
        |condition: &Condition| skips(condition, &rules::texts(row, &condition.field.name));
    let is_allowed = |condition: &Condition| {
        allows(condition, &rules::texts(row, &condition.field.name)).unwrap_or_else(|doubt| {
            problems.push(doubt.on_line(row.line));
            false
        })
    };
    !group.skip_if.iter().any(is_skipped) && group.only_if.iter().all(is_allowed)
}

fn has_listed_value(
    condition: &Condition,
    texts: &[&str],
    is_equal: impl Fn(&str, &str) -> bool,
) -> bool {
    let has = |value: &String| {
        texts.iter().any(|text| is_equal(text, value)) || (value.is_empty() && texts.is_empty())
    };
    condition.values.iter().any(has)
}

fn skips(condition: &Condition, texts: &[&str]) -> bool {
    if condition.values.is_empty() {
        return texts.iter().any(|text| !is_no(text));
    }
    has_listed_value(condition, texts, |text, value| match section::flag(value) {
        Ok(answer) => yes_or_no(text) == Some(answer),
        Err(_) => same_key(text, value),
    })
}

fn withholds_consent(text: &str) -> bool {
    is_no(text) || vocabulary::has(|words| &words.answers.reservations, text.trim_end_matches('.'))
}

fn gives_consent(text: &str) -> bool {
    is_yes(text) || vocabulary::has(|words| &words.answers.consents, text.trim_end_matches('.'))
}

/// Fails if a tick box holds something that is neither yes nor no.
fn allows(condition: &Condition, texts: &[&str]) -> Result<bool, Problem> {
    if !condition.values.is_empty() {
        // Spreadsheets turn 1 into TRUE and back.
        let is_equal = |a: &str, b: &str| {
            same_key(a, b) || section::flag(a).is_ok_and(|flag| section::flag(b) == Ok(flag))
        };
        return Ok(has_listed_value(condition, texts, is_equal));
    }
    if texts.is_empty() || texts.iter().any(|text| withholds_consent(text)) {
        return Ok(false);
    }
    let name = &condition.field.name;
    let last_word = name
        .to_lowercase()
        .rsplit(|c: char| !c.is_alphanumeric())
        .find(|word| !word.is_empty())
        .map(str::to_owned);
    let is_tick_box =
        last_word.is_some_and(|word| vocabulary::has(|words| &words.columns.tick_boxes, &word));
    // Such a column may also hold the day of the release, or the address.
    let is_filled_in = |text: &str| {
        text.contains("://")
            || text.bytes().filter(u8::is_ascii_digit).count() * 2 > text.len().max(6)
    };
    match texts.iter().find(|text| is_tick_box && !gives_consent(text) && !is_filled_in(text)) {
        None => Ok(true),
        Some(text) => {
            let cause = format!(
                "{} is {}, which is no clear yes, so the row is left out",
                quoted(name),
                quoted(text)
            );
            let fix = format!(
                "Write yes or no there, or list the values that count, as in `only_if: {{{name}: \
                 [yes, later]}}`."
            );
            Err(Problem::warning(Topic::UnclearFilter, cause, fix))
        }
    }
}
