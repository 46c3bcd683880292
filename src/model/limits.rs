//! Limits on input, well above what real catalogues need. `docs/reference/sources.md` lists them.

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

/// For all the cells of a workbook, however large its file.
pub const CELL_BYTES: usize = 1 << 30;
/// Ten times what the format allows, since some systems write past that.
pub const MARC_RECORD_BYTES: usize = 1 << 20;
/// For one record.
pub const SETS: usize = 256;
/// Those that one XML file declares. The parser looks through all of them for each reference, so
/// the product of the two is limited as well.
pub const ENTITIES: usize = 5_000;
pub const ENTITY_LOOK_UPS: usize = 100_000_000;
/// How often links may lead into one folder.
pub const LINKS_TO_A_FOLDER: usize = 32;

/// For a recording that is published as it is. A bucket takes little more in one request.
pub const RECORDING_BYTES: u64 = 4 << 30;

/// How much text aliases, entities, and shared or repeated cells may add to a file of this size.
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

pub fn too_many_entities(line: usize) -> Problem {
    let cause = format!(
        "the file declares more than the limit of {ENTITIES} entities, or their number times that \
         of their uses passes {ENTITY_LOOK_UPS}"
    );
    let fix = "Write the characters themselves, as `xmllint --noent --dropdtd` does.";
    Problem::error(Topic::Limit, cause, fix).on_line(line)
}
