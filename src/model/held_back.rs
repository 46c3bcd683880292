//! What a build keeps out of the site, counted by kind for its summary.

use super::problem::counted;
use serde::Serialize;
use std::collections::BTreeMap;

/// The names are keys of the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Held {
    /// Listed under `withdrawn`.
    WithdrawnRecords,
    PrivateRecords,
    Drafts,
    /// Marked as deleted or suppressed by their own format.
    SuppressedRecords,
    /// They describe the same item as another file's row which is held back.
    CompanionRecords,
    /// Elements of XML, and values of Omeka's.
    PrivateParts,
    HiddenRows,
    HiddenCells,
    WithheldOriginals,
}

impl Held {
    fn noun(self) -> &'static str {
        match self {
            Self::PrivateRecords => "private record",
            Self::WithdrawnRecords => "withdrawn record",
            Self::Drafts => "draft",
            Self::SuppressedRecords => "deleted or suppressed record",
            Self::CompanionRecords => "companion record",
            Self::PrivateParts => "private part",
            Self::HiddenRows => "hidden row",
            Self::HiddenCells => "hidden cell",
            Self::WithheldOriginals => "withheld original",
        }
    }
}

#[derive(Clone, Default, Serialize)]
pub struct HeldBack(BTreeMap<Held, usize>);

impl HeldBack {
    pub fn add(&mut self, kind: Held, count: usize) {
        if count > 0 {
            *self.0.entry(kind).or_default() += count;
        }
    }

    pub fn append(&mut self, other: Self) {
        for (kind, count) in other.0 {
            self.add(kind, count);
        }
    }

    /// Such as "2 drafts, 1 private part"; none if nothing is held back.
    pub fn in_words(&self) -> Option<String> {
        let kinds: Vec<_> =
            self.0.iter().map(|(kind, &count)| counted(count, kind.noun())).collect();
        (!kinds.is_empty()).then(|| kinds.join(", "))
    }
}
