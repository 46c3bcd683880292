//! Warnings about a site that is correct, but that a host or a validator will stumble over.

use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::format::OAI_DC;
use crate::pipeline::index::Index;

/// What Lambda@Edge can return, less the envelope.
const LAMBDA_BYTES: usize = 1_000_000;

pub fn about(index: &Index) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (entry, record) in index
        .entries
        .iter()
        .filter_map(|entry| Some((entry, entry.record?)))
        .filter(|(entry, _)| entry.size() > LAMBDA_BYTES)
    {
        let cause = format!(
            "{} takes {} KB as {}, and Lambda@Edge returns at most 1 MB",
            quoted(record.identifier.as_str()),
            entry.size() / 1000,
            record.prefix
        );
        problems.push(
            Problem::warning(
                Topic::LargeRecord,
                cause,
                "Other hosts serve it. For Lambda@Edge, split the record.",
            )
            .at(record.place.clone()),
        );
    }
    let whole = index.lists.iter().find(|list| list.prefix == OAI_DC.prefix && list.set.is_none());
    let pages = whole.map_or(&[][..], |list| &list.pages);
    if !pages.iter().any(|page| page.has_live) {
        problems.push(Problem::warning(
            Topic::NoRecords,
            "the archive has no records to serve",
            "Check the source folder and `exclude`.",
        ));
    } else if !pages[0].has_live {
        let fix = "Harvesters do not mind. To pass the validator, raise `page_size`.";
        problems.push(Problem::note(
            Topic::FirstPage,
            "the first page holds only deletions, which the Open Archives validator refuses",
            fix,
        ));
    }
    problems
}
