//! What one import leaves for the next, so that it fetches only changes.

use crate::model::protocol::{Datestamp, SetSpec};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const STATE: &str = ".oai-static-import.json";

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub provenance: bool,
    pub under: Option<SetSpec>,
    pub formats: BTreeMap<String, Bookmark>,
    /// A hash of each set as it was last fetched.
    #[serde(default)]
    pub sets: BTreeMap<String, u64>,
    /// A hash of `sets.xml` as long as nobody has edited it.
    #[serde(default)]
    pub sets_file: Option<u64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bookmark {
    /// When the last finished harvest began, by the provider's clock.
    pub from: Option<Datestamp>,
    /// When an unfinished one began, and the token to go on with.
    pub unfinished: Option<(Option<Datestamp>, String)>,
    /// How many records that one had fetched.
    #[serde(default)]
    pub fetched: usize,
}
