//! Limits on input, well above what real catalogues need. `docs/sources.md` lists them.

use crate::model::problem::{Problem, Topic};

/// For a file, and for what a spreadsheet unpacks to.
pub const FILE_BYTES: u64 = 512 << 20;
pub const NESTING: usize = 128;
/// For one XML element, namespace declarations included.
pub const ATTRIBUTES: usize = 256;
/// As in Excel and LibreOffice.
pub const COLUMNS: usize = 16_384;
/// For the values that one template gives one record.
pub const TEMPLATE_VALUES: usize = 10_000;

/// How much text aliases and entities may add to a file of this size.
pub fn expansion(file_bytes: usize) -> usize {
    (32 << 20) + 10 * file_bytes
}

pub fn too_large() -> Problem {
    let cause = format!("the file holds more than the limit of {} MB", FILE_BYTES >> 20);
    Problem::error(Topic::Limit, cause, "Split it into smaller files, or list it under `exclude`.")
}

pub fn too_deep(line: usize) -> Problem {
    let cause = format!("the file is nested deeper than the limit of {NESTING} levels");
    Problem::error(Topic::Limit, cause, "Flatten it, or list the file under `exclude`.")
        .on_line(line)
}

pub fn too_many_attributes(line: usize) -> Problem {
    let cause = format!("an element has more than the limit of {ATTRIBUTES} attributes");
    Problem::error(
        Topic::Limit,
        cause,
        "Remove those that are not needed, or list the file under `exclude`.",
    )
    .on_line(line)
}

pub fn expands_too_far(what: &str, line: usize) -> Problem {
    let cause = format!("{what} expand past the limit of 32 MB plus ten times the file's size");
    Problem::error(Topic::Limit, cause, "Write the values out, or list the file under `exclude`.")
        .on_line(line)
}
