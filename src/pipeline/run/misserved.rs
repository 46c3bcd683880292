//! Finds the items of which a target serves a wrong text, as it does when somebody has restored a
//! backup. Mending the file is not enough, since a harvester may have fetched that text.

use crate::model::problem::Problem;
use crate::model::protocol::Identifier;
use crate::model::record::Record;
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::Ledger;
use crate::pipeline::render::xml;
use crate::pipeline::store::inventory::Listing;
use crate::pipeline::store::{Store, in_parallel};
use rayon::prelude::*;
use std::collections::HashSet;

/// `sound` are the files that are as the target's ledger says. `records` are ordered by identifier.
pub fn misserved(
    store: &dyn Store,
    listing: &Listing,
    (ledger, sound): (&Ledger, &[SiteFile]),
    records: &[Record],
) -> Result<HashSet<Identifier>, Problem> {
    let is_doubtful = |path: &&String| {
        SiteFile::find(sound, path).is_none()
            && paths::is_data(path)
            && paths::is_given_by_builds(path)
            && !paths::is_scan(path)
    };
    let doubtful: Vec<_> = listing.keys().filter(is_doubtful).collect();
    let wrong_in = |path: &String| {
        let bytes = store.read(path)?.unwrap_or_default();
        if SiteFile::find(&ledger.files, path).is_some_and(|file| file.is(&bytes)) {
            return Ok(Vec::new());
        }
        Ok(wrong_items(&String::from_utf8_lossy(&bytes), records))
    };
    let found: Vec<_> = in_parallel(store, || doubtful.into_par_iter().map(wrong_in).collect())?;
    Ok(found.into_iter().flatten().collect())
}

fn wrong_items(file: &str, records: &[Record]) -> Vec<Identifier> {
    let mut wrong = Vec::new();
    for (identifier, content) in xml::records_in(file) {
        let first = records.partition_point(|record| record.identifier < identifier);
        let own = records[first..].iter().take_while(|record| record.identifier == identifier);
        let mut live = own.filter(|record| record.metadata.is_some()).peekable();
        let is_rightly_deleted = live.peek().is_none() && content.is_empty();
        if !is_rightly_deleted && !live.any(|record| xml::content_of(record) == content) {
            wrong.push(identifier);
        }
    }
    wrong
}
