//! DSpace's Simple Archive Format: a folder an item, with `dublin_core.xml` and perhaps `handle`.

use crate::model::node::Field;
use crate::model::problem::{Problem, Topic};
use crate::model::term::RECORD_ID;
use crate::pipeline::sources::xml::Context;
use crate::pipeline::sources::{Row, Sink};
use crate::plumbing::xml::{Element, Tree};

pub const FILE_NAME: &str = "dublin_core.xml";

pub fn is_record(element: Element) -> bool {
    element.name() == "dublin_core" && element.child("dcvalue").is_some()
}

pub fn row<'a>(element: Element<'a>, context: &Context, sink: &mut dyn Sink) -> Option<Row<'a>> {
    let line = context.line(element);
    let schema = element.attribute("schema").unwrap_or("dc");
    if context.input.name.starts_with("metadata_") {
        let cause = format!("the fields of the DSpace schema `{schema}` are left out");
        sink.problem(
            Problem::warning(
                Topic::FileNotRead,
                cause,
                "Only dublin_core.xml is read. List `metadata_*.xml` under `exclude`.",
            )
            .on_line(line),
        );
        return None;
    }
    let field = |value: Element<'a>| {
        let qualifier =
            value.attribute("qualifier").filter(|qualifier| !matches!(*qualifier, "none" | ""));
        let key: Vec<_> =
            [schema].into_iter().chain(value.attribute("element")).chain(qualifier).collect();
        Field::in_language(
            key.join("."),
            value.content(),
            value.attribute("language"),
            context.line(value),
        )
    };
    let mut fields: Vec<_> = element.all("dcvalue").map(field).collect();
    // An export numbers its folders afresh each time; the handle stays.
    let handle = context.input.handle.as_deref().map(str::trim);
    let own_id = handle.filter(|handle| !handle.is_empty()).map(str::to_owned);
    fields.extend(own_id.clone().map(|handle| Field::text(RECORD_ID, handle, line)));
    Some(Row { line, fields, own_id, ..Row::default() })
}
