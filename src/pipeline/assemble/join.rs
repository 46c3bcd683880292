//! Brings together the items that describe one resource.

use crate::model::held_back::Held;
use crate::model::item::{Content, Item, Naming};
use crate::model::problem::{Problem, Topic};
use crate::pipeline::mapping::Mapped;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

/// Orders the items by identifier. The place keeps the order the same at any number of threads.
pub fn join(items: &mut [Item]) {
    follow_siblings(items);
    items.par_sort_unstable_by(|a, b| (&a.identifier, &a.place).cmp(&(&b.identifier, &b.place)));
}

/// Takes out the XML that describes the same item as a row which is held back, and warns of each.
pub fn hold_companions(mapped: &mut Mapped) {
    let Mapped { items, held_names, held_back, problems, .. } = mapped;
    if held_names.is_empty() {
        return;
    }
    let mut identifiers: HashSet<_> = held_names.iter().map(|(identifier, _)| identifier).collect();
    let mut stems: HashSet<_> = held_names.iter().filter_map(|(_, naming)| naming.stem()).collect();
    // A filter may have left out one row of an item, and let another through.
    for item in items.iter().filter(|item| matches!(item.content, Content::Statements)) {
        identifiers.remove(&item.identifier);
        item.naming.stem().map(|stem| stems.remove(stem));
    }
    let is_companion = |item: &mut Item| {
        let shares_name = identifiers.contains(&item.identifier)
            || item.naming.stem().is_some_and(|stem| stems.contains(stem));
        shares_name && matches!(item.content, Content::Original(..))
    };
    for item in items.extract_if(.., is_companion) {
        let cause = "the record is left out, because another file's row for the same item is";
        let fix = "To publish it all the same, give it a name of its own, or list the other file \
                   under `exclude`.";
        problems.push(Problem::warning(Topic::HeldBack, cause, fix).at(item.place));
        held_back.add(Held::CompanionRecords, 1);
    }
}

/// `x.mods.xml` belongs to the item in `x.yaml`, even if that one has an `id` of its own.
fn follow_siblings(items: &mut [Item]) {
    let is_original = |item: &Item| matches!(item.content, Content::Original(..));
    if !items.iter().any(is_original) {
        return;
    }
    let mut described = HashMap::new();
    for item in items.iter().filter(|item| !is_original(item)) {
        if let Some(stem) = item.naming.stem() {
            described.insert(stem.clone(), item.identifier.clone());
        }
    }
    for item in items.iter_mut().filter(|item| is_original(item)) {
        if let Naming::Path { stem } = &item.naming
            && let Some(identifier) = described.get(stem)
        {
            item.identifier = identifier.clone();
        }
    }
}
