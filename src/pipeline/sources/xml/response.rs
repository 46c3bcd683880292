//! Records and sets saved from another repository's responses.

use super::{Context, standalone, unknown_kind};
use crate::model::config::SetLabel;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Header, MetadataPrefix, NAMESPACE, format};
use crate::pipeline::sources::{Harvested, Row, Sink};
use crate::plumbing::xml::{Element, Tree};

/// Tools that cut records out of a response often drop its namespace.
pub fn is_record(element: Element) -> bool {
    element.name() == "record"
        && element.tag_name().namespace().is_none_or(|uri| uri == NAMESPACE)
        && element.child("header").is_some()
}

pub fn set_labels(root: Element) -> Vec<(String, SetLabel)> {
    let filled = |text: String| Some(text).filter(|text| !text.is_empty());
    let label = |set: Element| SetLabel {
        name: filled(set.text_of("setName")),
        description: filled(set.text_of("setDescription")),
    };
    root.select("ListSets/set")
        .into_iter()
        .filter_map(|set| Some((filled(set.text_of("setSpec"))?, label(set))))
        .collect()
}

fn payload(record: Element<'_>) -> Option<Element<'_>> {
    record.child("metadata")?.elements().next()
}

/// A deleted record has no metadata to tell its format by; the request or its neighbours do.
fn format_of_deletion(record: Element, context: &Context) -> MetadataPrefix {
    let requested = format::known(context.declared_formats)
        .find(|format| Some(format.prefix.as_str()) == context.requested);
    let neighbour = || context.format_of(record.parent()?.elements().find_map(payload)?);
    requested.or_else(neighbour).unwrap_or(&OAI_DC).prefix.clone()
}

pub fn row<'a>(record: Element<'a>, context: &'a Context, sink: &mut dyn Sink) -> Option<Row<'a>> {
    let (header, line) = (Header::of(record.child("header")?), context.line(record));
    let Header { identifier, deleted, .. } = header.clone();
    let mut found = Vec::new();
    if let Some(metadata) = record.child("metadata").filter(|_| !deleted) {
        context.find_records(metadata, &mut found);
    }
    let row = match (found.first(), payload(record)) {
        _ if deleted => Row::default(),
        (Some(&element), _) => context.row(element),
        (None, Some(unknown)) => {
            sink.problem(unknown_kind(
                unknown,
                &format!("the record {}", quoted(&identifier)),
                context,
            ));
            return None;
        }
        (None, None) => Row::default(),
    };
    if found.len() > 1 {
        let cause = format!(
            "the record {} wraps {} records; only the first is served",
            quoted(&identifier),
            found.len()
        );
        sink.problem(
            Problem::warning(
                Topic::WrappedRecords,
                cause,
                "To serve the whole, declare its format under `formats`.",
            )
            .on_line(line),
        );
    }
    // Some providers leave the header's identifier empty, and DataCite has its DOI.
    if identifier.is_empty()
        && row.original.is_some_and(|original| format::is_opt_in(original.format))
    {
        return Some(row);
    }
    let harvested = Harvested {
        header,
        deleted_in: deleted.then(|| format_of_deletion(record, context)),
        about: record
            .all("about")
            .flat_map(Tree::elements)
            .map(|about| standalone(about, None))
            .collect(),
    };
    Some(Row { line, harvested: Some(harvested), ..row })
}
