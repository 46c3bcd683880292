//! Page cuts. They move as little as they can, so that an edit rewrites few files.

use super::Entry;
use crate::model::protocol::Key;
use std::ops::Range;

/// Leaves room for the envelope under Lambda@Edge's 1 MB.
pub const PAGE_BYTES: usize = 900_000;

pub struct Page {
    /// The lowest key that the page may hold, which names it; none for a list's first page.
    pub cut: Option<Key>,
    /// Positions among the list's members. Never empty.
    pub range: Range<usize>,
    pub has_live: bool,
}

/// How many of `entries`, from the first, fit in one page: always at least one.
fn fitting(entries: &[&Entry], page_size: usize) -> usize {
    let mut bytes = 0;
    let mut xml_ids = foldhash::HashSet::default();
    let fits = |entry: &&&Entry| {
        bytes += entry.size();
        let ids = entry
            .record
            .and_then(|record| record.metadata.as_ref())
            .map_or(&[][..], |metadata| &metadata.xml_ids);
        bytes <= PAGE_BYTES && ids.iter().all(|id| xml_ids.insert(*id))
    };
    entries.iter().take(page_size).take_while(fits).count().max(1)
}

/// Keeps the old cuts, but splits a page that overflows and joins neighbours that fit in one.
pub fn pages(entries: &[&Entry], old_cuts: &[Key], page_size: usize) -> Vec<Page> {
    let mut pages: Vec<Page> = Vec::new();
    let mut start = 0;
    for position in 0..=old_cuts.len() {
        let end = old_cuts
            .get(position)
            .map_or(entries.len(), |cut| entries.partition_point(|entry| entry.key < *cut));
        let mut old_cut = position.checked_sub(1).map(|before| old_cuts[before]);
        while start < end {
            let range = start..start + fitting(&entries[start..end], page_size);
            let cut = old_cut.take().unwrap_or(entries[start].key);
            let has_live = entries[range.clone()].iter().any(|entry| entry.record.is_some());
            start = range.end;
            let fit_together = |last: &Page| {
                let both = &entries[last.range.start..range.end];
                both.len() <= page_size && fitting(both, page_size) == both.len()
            };
            match pages.last_mut() {
                Some(last) if fit_together(last) => {
                    last.range.end = range.end;
                    last.has_live |= has_live;
                }
                Some(_) => pages.push(Page { cut: Some(cut), range, has_live }),
                None => pages.push(Page { cut: None, range, has_live }),
            }
        }
    }
    pages
}
