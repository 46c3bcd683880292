//! A change that the sources do not state, and that a person must approve.

use crate::model::protocol::Identifier;
use serde::Serialize;

/// The names are values in the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LossKind {
    Vanished,
    SourceNotRead,
    /// Their rows are there, but are hidden, or have a cell that is empty or not on a list.
    LeftOut,
    LeftFormat,
    Moved,
    Renumbered,
    LostElement,
    LostScans,
    LeftSet,
    /// What was kept private may have come back under another name.
    Reappeared,
    /// A deleted record comes back, or one returns to an earlier text.
    Relapse,
}

impl LossKind {
    /// Whether it is served as deletions, which `--allow-mass-deletion` accepts.
    pub fn is_deletion(self) -> bool {
        matches!(
            self,
            Self::Vanished | Self::SourceNotRead | Self::LeftOut | Self::LeftFormat | Self::Moved
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loss {
    pub kind: LossKind,
    /// The element, the format, the set or the file that it is about, if there is one.
    pub subject: String,
    pub identifiers: Vec<Identifier>,
    /// What `--accept` takes for all of the build's losses together.
    #[serde(skip)]
    pub code: String,
}
