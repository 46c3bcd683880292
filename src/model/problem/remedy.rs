//! What ends a problem, as data. `init` and the preview go by this, and never by a message's words.

use super::place::Place;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    /// The archive says whether this table is public.
    AskWhichTables,
    /// Likewise for the folder or file with this path, whose name says "private".
    AskAboutName(String),
    /// It says what has become of the file for this pattern of `files`.
    AskWhereFileWent(String),
    AskWhereSheetWent(String),
    /// It says which of this public field's doubtful cells are public.
    AskAboutCells(String),
    /// It says whether this field decides which rows are public.
    AskWhichRows(String),
    /// It says what has become of this field, which a setting names.
    AskWhereItWent(String),
    AskForId,
    /// It says what to do with this row and the other one, which have one id.
    AskAboutRival(Place),
    AskAboutHiddenRows,
    AskAboutStruckRows,
    AskAboutDamagedRecords,
    AskAboutEncoding,
    /// It says whose a scan is, or whether a folder of scans is public.
    AskAboutScans,

    /// The file gets an entry of `sources`.
    AddEntry,
    /// So does this sheet of it.
    AddSheet(String),
    /// The entry gets this text under `placeholders`.
    AddPlaceholder(String),
    /// The entry gets an address for this prefix under `namespaces`.
    AddNamespace(String),
    SetEncoding,
    SetHeaderRow,
    SkipEmptyRows,
    /// This field is published, or listed under `ignore`.
    DecideColumn(String),
    /// This heading of release 0.1.0 gets a rule.
    MapOldHeading(String),
    /// This key of the configuration moves to where it is known.
    MoveKey(String),

    /// The line that is taken for one of totals is removed, or gets an id.
    NameOrRemoveTotals,
    /// What an aggregator refuses the record for is mended.
    MeetRequirement,
    /// The changes get a later datestamp, since they were not live by this one.
    StampAgain,
    GivePassword,
    /// The user says that the key with this fingerprint is the server's.
    AcceptServerKey(String),
}

impl Remedy {
    /// Whether only the archive can end the problem, by answering a question.
    pub fn is_question(&self) -> bool {
        matches!(
            self,
            Self::AskWhichTables
                | Self::AskAboutName(_)
                | Self::AskWhereFileWent(_)
                | Self::AskWhereSheetWent(_)
                | Self::AskAboutCells(_)
                | Self::AskWhichRows(_)
                | Self::AskWhereItWent(_)
                | Self::AskForId
                | Self::AskAboutRival(_)
                | Self::AskAboutHiddenRows
                | Self::AskAboutStruckRows
                | Self::AskAboutDamagedRecords
                | Self::AskAboutEncoding
                | Self::AskAboutScans
        )
    }

    /// The field that it is about.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::AskWhichRows(name)
            | Self::AskAboutCells(name)
            | Self::AskWhereItWent(name)
            | Self::DecideColumn(name)
            | Self::MapOldHeading(name) => Some(name),
            _ => None,
        }
    }
}
