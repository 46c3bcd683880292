//! Joins what the files say about each item into one record a format.

use super::Record;
use super::record::Payload;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::SetSpec;
use crate::model::protocol::format::OAI_DC;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

/// A record as one file gives it.
pub struct Draft {
    pub record: Record,
    /// The path without its endings, for the only record of a file: `x.yaml` and `x.mods.xml`
    /// share it.
    pub stem: Option<Arc<str>>,
    pub named_by_path: bool,
    /// Its sets were written down, not taken from its folders.
    pub sets_stated: bool,
    /// Saved from another repository, with its header.
    pub harvested: bool,
    /// Dublin Core made from a richer format, to be used if the item has none of its own.
    pub derived: bool,
}

pub fn merge(mut drafts: Vec<Draft>, problems: &mut Vec<Problem>) -> Vec<Record> {
    follow_siblings(&mut drafts);
    // In place, as fresh memory costs more than the sort. The place keeps the order the same at any
    // thread count.
    drafts.par_sort_unstable_by(|Draft { record: a, .. }, Draft { record: b, .. }| {
        (a.key(), &a.place).cmp(&(b.key(), &b.place))
    });
    let is_shared = |pair: &[Draft]| pair[0].record.identifier == pair[1].record.identifier;
    if !drafts.par_windows(2).any(is_shared) {
        return drafts.into_iter().map(|draft| draft.record).collect();
    }
    let (mut records, mut item) = (Vec::with_capacity(drafts.len()), Vec::new());
    let mut drafts = drafts.into_iter().peekable();
    while let Some(draft) = drafts.next() {
        let is_last =
            drafts.peek().is_none_or(|next| next.record.identifier != draft.record.identifier);
        item.push(draft);
        if is_last {
            settle_item(&mut item, problems);
            records.extend(item.drain(..).map(|draft| draft.record));
        }
    }
    records
}

/// `x.mods.xml` belongs to the item in `x.yaml`, even if that one has an `id` of its own.
fn follow_siblings(drafts: &mut [Draft]) {
    if !drafts.iter().any(|draft| draft.derived && draft.named_by_path) {
        return;
    }
    let described =
        drafts.iter().filter(|draft| !draft.derived && draft.record.prefix == OAI_DC.prefix);
    let names: HashMap<_, _> = described
        .filter_map(|draft| Some((draft.stem.clone()?, draft.record.identifier.clone())))
        .collect();
    let is_richer = |draft: &&mut Draft| {
        draft.named_by_path && (draft.derived || draft.record.prefix != OAI_DC.prefix)
    };
    for draft in drafts.iter_mut().filter(is_richer) {
        if let Some(identifier) = draft.stem.as_ref().and_then(|stem| names.get(stem)) {
            draft.record.identifier = identifier.clone();
        }
    }
}

fn settle_item(item: &mut Vec<Draft>, problems: &mut Vec<Problem>) {
    if item.len() == 1 {
        return;
    }
    // Within a format the record to keep comes first: the item's own, then the newest, then the
    // fullest.
    item.sort_by_cached_key(|draft| {
        let size = draft.record.metadata.as_ref().map_or(0, |payload| payload.xml.len());
        (
            draft.record.prefix.clone(),
            draft.derived,
            Reverse(draft.record.declared),
            Reverse(if draft.derived { size } else { 0 }),
        )
    });
    item.dedup_by(|other, kept| {
        let same_format = other.record.prefix == kept.record.prefix;
        if same_format && !other.derived {
            absorb(kept, other, problems);
        }
        same_format
    });

    let stated = item.iter().any(|draft| draft.sets_stated);
    let mut sets: Vec<_> = item
        .iter()
        .filter(|draft| draft.sets_stated == stated)
        .flat_map(|draft| draft.record.sets.clone())
        .collect();
    SetSpec::reduce(&mut sets);
    let own = item
        .iter()
        .find(|draft| draft.record.prefix == OAI_DC.prefix && !draft.harvested && !draft.derived);
    let shared: Option<(_, Vec<Payload>, _)> = own
        .map(|own| (own.record.declared, own.record.about.clone(), own.record.metadata.is_none()));
    for Draft { record, harvested, .. } in item {
        record.sets.clone_from(&sets);
        if let Some((declared, about, deleted)) = shared.as_ref().filter(|_| !*harvested) {
            record.declared = record.declared.or(*declared);
            if *deleted || !about.is_empty() {
                record.about.clone_from(about);
            }
            record.metadata.take_if(|_| *deleted);
        }
    }
}

fn absorb(kept: &mut Draft, other: &mut Draft, problems: &mut Vec<Problem>) {
    let (ours, theirs) = (&mut kept.record, &mut other.record);
    let superseded = kept.harvested && other.harvested && ours.declared > theirs.declared;
    let same = ours.hash() == theirs.hash();
    let name = quoted(ours.identifier.as_str());
    if same && !superseded {
        ours.sets.append(&mut theirs.sets);
        kept.sets_stated |= other.sets_stated;
    } else if !superseded {
        let cause = format!(
            "{name} is also the identifier of a different {} record at {}",
            ours.prefix, ours.place
        );
        let fix = "Give one of them another `id`, or list one of the files under `exclude`.";
        problems
            .push(Problem::error(Topic::DuplicateIdentifier, cause, fix).at(theirs.place.clone()));
    } else if !same {
        let cause = format!(
            "{name} was harvested again with a later datestamp, at {}; that version is served",
            ours.place
        );
        problems.push(
            Problem::warning(Topic::OlderVersion, cause, "Remove the older copy.")
                .at(theirs.place.clone()),
        );
    }
}
