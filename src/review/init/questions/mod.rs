//! What only a person can decide. Questions follow from the configuration and the sources alone, so
//! `init` and the preview ask the same ones, and an answered one does not come back.

mod cells;
mod columns;
mod encodings;
mod ids;
pub mod lacks;
mod private_names;
mod question;
mod renamed;
mod repeats;
mod rows;
mod same_table;
mod scans;
mod settings;
mod tables;
mod wordings;

use super::draft::Draft;
use crate::review::aggregators::Verdict;
pub use question::{ALL, Answer, NONE, Question, about, id_of};
use std::collections::HashMap;
pub use tables::leaves_out_public;

/// What the ids of questions begin with, beside the names of flags.
pub const KINDS: [&str; 18] = [
    "name", "same", "tables", "column", "hidden", "struck", "damaged", "title", "id", "rows",
    "cells", "repeats", "columns", "encoding", "rights", "scans", "scan", "files",
];

/// Those whose answers change entries, and add or remove none.
pub fn within_tables(draft: &Draft) -> Vec<Question> {
    let mut all = renamed::questions(draft);
    all.extend(settings::about_rows(draft));
    all.extend(columns::about_titles(draft));
    all.extend(ids::questions(draft));
    all.extend(rows::questions(draft));
    all.extend(cells::questions(draft));
    all.extend(columns::offers(draft));
    all
}

pub fn about_sources(draft: &Draft) -> Vec<Question> {
    // The other questions may quote what the encoding garbles.
    let mut all = encodings::questions(draft);
    all.extend(private_names::questions(draft));
    let gone = same_table::questions(draft);
    // A new table may turn out to be an old one.
    let tables = if gone.is_empty() { tables::question(draft) } else { None };
    all.extend(gone.into_iter().chain(tables));
    all.extend(within_tables(draft));
    all.extend(repeats::questions(draft));
    all.extend(wordings::questions(draft));
    all.extend(scans::questions(draft));
    all.sort_by_key(|question| !question.stops_build);

    // Two headings may differ only in a mark, which no id has.
    let mut uses = HashMap::new();
    for question in &mut all {
        let count = uses.entry(question.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            question.id += &format!("-{count}");
        }
    }
    all
}

/// Those that stop a build come first. `verdicts` are those of the aggregators that are aimed at.
pub fn all(draft: &Draft, verdicts: &[Verdict]) -> Vec<Question> {
    about_sources(draft).into_iter().chain(lacks::questions(draft, verdicts)).collect()
}

/// A question that is not open, but that can be answered at any time.
pub fn by_id(id: &str, draft: &Draft) -> Option<Question> {
    let finders = [rows::by_id, lacks::by_id, wordings::by_id, encodings::by_id];
    finders.iter().find_map(|find| find(id, draft))
}
