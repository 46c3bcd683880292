//! A set of elements, small enough to keep for every record.

use crate::model::term::Term;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// Each bit stands for one of [`Elements::terms`]. Ledgers store the bits, so a test pins their
/// order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Elements(u64);

impl Elements {
    pub const ALL: Self = Self(u64::MAX);

    /// Dublin Core's elements, and the terms that fold into none.
    pub fn terms() -> impl Iterator<Item = Term> {
        Term::ALL.iter().copied().filter(|term| term.broadest() == *term)
    }

    /// A refinement counts as its element.
    pub fn of(terms: impl IntoIterator<Item = Term>) -> Self {
        Self(terms.into_iter().fold(0, |bits, term| bits | bit(term)))
    }

    pub fn has(self, term: Term) -> bool {
        self.0 & bit(term) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

fn bit(term: Term) -> u64 {
    static BITS: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let position = |term: &Term| Elements::terms().position(|one| one == term.broadest());
        Term::ALL.iter().filter_map(position).map(|position| 1 << position).collect()
    });
    BITS[term as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bits_keep_their_meaning() {
        let terms =
            [Term::Title, Term::Created, Term::Rights, Term::IsShownBy, Term::CurrentLocation];
        assert_eq!(Elements::of(terms).0, 1 | 1 << 6 | 1 << 14 | 1 << 24 | 1 << 31);
    }
}
