//! The values that aggregators want in a fixed form, each with the ways in which people write it.

mod date;
mod date_spelling;
mod language;
mod link;
mod resource_type;
pub mod restriction;
mod rights;
mod role;

use crate::model::vocabulary::folded;
pub use date::{Date, Point};
pub use date_spelling::{DateReading, DayOrder, day_order_shown, read_dates};
pub use language::Language;
pub use link::{is_link, is_media_type, media_type_of, web_address};
pub use resource_type::{Medium, ResourceType};
pub use rights::{Access, Rights};
pub use role::Part;
use std::collections::HashMap;

/// Each value under its folded name. Where two have one name, the first keeps it.
fn by_name<T>(rows: impl IntoIterator<Item = (T, &'static str)>) -> HashMap<String, T> {
    let mut known = HashMap::new();
    for (value, name) in rows {
        known.entry(folded(name)).or_insert(value);
    }
    known
}
