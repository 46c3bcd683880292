//! DSpace's Simple Archive Format: a folder an item, with `dublin_core.xml` and perhaps `handle`.

use crate::model::node::Field;
use crate::model::problem::{Problem, Topic};
use crate::pipeline::standards::{Derived, Standard};
use crate::plumbing::xml::{Element, Tree};

pub const DSPACE_FILE: &str = "dublin_core.xml";

pub struct DSpace;

impl Standard for DSpace {
    fn is_record(&self, element: Element) -> bool {
        element.name() == "dublin_core" && element.child("dcvalue").is_some()
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        let schema = record.attribute("schema").unwrap_or("dc");
        if out.file.input.name.starts_with("metadata_") {
            let cause = format!("the fields of the DSpace schema `{schema}` are left out");
            let fix = "Only dublin_core.xml is read. List `metadata_*.xml` under `exclude`.";
            return out
                .row
                .problems
                .push(Problem::warning(Topic::FileNotRead, cause, fix).on_line(out.row.line));
        }
        for value in record.all("dcvalue") {
            let qualifier =
                value.attribute("qualifier").filter(|qualifier| !matches!(*qualifier, "none" | ""));
            let key: Vec<_> = [Some(schema), value.attribute("element"), qualifier]
                .into_iter()
                .flatten()
                .collect();
            let (lang, line) = (value.attribute("language"), out.file.line(value));
            out.row.fields.push(Field::in_language(key.join("."), value.content(), lang, line));
        }
        // An export numbers its folders afresh each time; the handle stays.
        out.offer_id(out.file.input.handle.clone().unwrap_or_default());
    }
}
