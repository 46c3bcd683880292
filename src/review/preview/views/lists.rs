//! What the views share: a request's arguments, and the lines of a list.

use crate::model::config::Rule;
use crate::model::problem::Place;
use crate::pipeline::mapping::RowTrace;
use crate::pipeline::sources::FileType;
use crate::review::rows::Review;
use serde_json::{Value, json};
use std::collections::HashMap;

pub const MOST_ERRORS: usize = 20;

/// The arguments of a request.
pub type Asked = HashMap<String, String>;

pub fn text<'a>(asked: &'a Asked, name: &str) -> &'a str {
    asked.get(name).map_or("", String::as_str)
}

/// The part of a list that is asked for, with the whole list's length.
pub fn page_of<T>(all: &[T], asked: &Asked, line: impl Fn(&T) -> Value) -> Value {
    let number = |name| text(asked, name).parse().unwrap_or(0);
    let shown: Vec<_> = all.iter().take(number("end")).skip(number("start")).map(line).collect();
    json!({ "total": all.len(), "entries": shown })
}

/// As a spreadsheet's user would say it.
pub fn place_in_words(place: &Place) -> String {
    let is_table = FileType::of(&place.file, true).is_some_and(FileType::is_table);
    let sheet = place.sheet.as_ref().map(|sheet| format!(", sheet {sheet}")).unwrap_or_default();
    match place.line {
        0 => format!("{}{sheet}", place.file),
        line if is_table => format!("{}{sheet}, row {line}", place.file),
        line => format!("{}, line {line}", place.file),
    }
}

fn typed_id<'r>(review: &Review, row: &'r RowTrace) -> Option<&'r str> {
    let rules = &review.sources.config.group(row.group).id;
    let name = rules.iter().flat_map(Rule::fields).next().map_or("id", |field| &field.name);
    row.texts_of(name).first().copied()
}

/// One line of a list, which leads to its row.
pub fn entry(
    review: &Review,
    place: Option<&Place>,
    row: Option<&RowTrace>,
    remark: &str,
) -> Value {
    let id = row.and_then(|row| typed_id(review, row));
    let item = row.and_then(|row| review.item_of(row).filter(|item| item.place == row.place));
    json!({
        "title": row.and_then(|row| review.any_title(row)).or(id.map(Into::into)),
        "id": id,
        "place": place.map(place_in_words),
        "remark": remark,
        "record": item.map(|item| &item.identifier),
        "row": row.map(|row| row.place.row_name()),
    })
}
