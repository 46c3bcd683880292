//! The values that aggregators want in a fixed form, each with the ways in which people write it.
//!
//! Values recur in an archive, and each format asks for them again, so recent readings are kept.

mod date;
mod date_spelling;
mod language;
mod link;
mod resource_type;
mod rights;

pub use date::{Date, Point};
pub use date_spelling::{DateReading, DayOrder, day_order_shown, read_dates};
pub use language::Language;
pub use link::{is_link, is_media_type, media_type_of, web_address};
pub use resource_type::{Medium, ResourceType};
pub use rights::{Access, Rights};
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// In lower case, without accents, and with one space for each run of anything but letters and
/// digits.
fn folded(text: &str) -> String {
    let letters: String =
        text.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect();
    let words: Vec<_> =
        letters.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// Each row's names, which are separated by commas, folded.
fn by_name<T: Copy>(rows: impl IntoIterator<Item = (T, &'static str)>) -> HashMap<String, T> {
    let names =
        |(value, names): (T, &'static str)| names.split(',').map(move |name| (folded(name), value));
    rows.into_iter().flat_map(names).collect()
}
