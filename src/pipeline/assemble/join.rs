//! Brings together the items that describe one resource.

use crate::model::item::{Content, Item, Naming};
use rayon::prelude::*;
use std::collections::HashMap;

/// Orders the items by identifier. The place keeps the order the same at any number of threads.
pub fn join(items: &mut [Item]) {
    follow_siblings(items);
    items.par_sort_unstable_by(|a, b| (&a.identifier, &a.place).cmp(&(&b.identifier, &b.place)));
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
