//! What a target really holds. Its ledgers say what it should, but files get lost, backups are
//! restored, and a job that was overtaken may have written over its successor's.

use super::{Store, in_parallel};
use crate::model::problem::Problem;
use crate::model::site::{self, SiteFile, paths};
use crate::pipeline::ledger::History;
use rayon::prelude::*;
use std::borrow::Cow;
use std::time::SystemTime;

/// What a store tells of a file without sending it.
#[derive(Clone, Copy, Default)]
pub struct Listed {
    pub size: Option<u64>,
    pub modified: Option<SystemTime>,
    /// The web server could enter its folder, but not read it.
    pub is_closed: bool,
}

/// By the paths from the top of the site.
pub type Listing = foldhash::HashMap<String, Listed>;

/// The ledgers' files that are there as the ledgers say, ordered by path. With `by_content` each is
/// read; otherwise only those that have changed since the ledger was written.
pub fn sound<'l>(
    store: &dyn Store,
    listing: &Listing,
    live: &'l History,
    by_content: bool,
) -> Result<Cow<'l, [SiteFile]>, Problem> {
    let Some(newest) = live.pending.as_ref().or(live.ledger.as_ref()) else {
        return Ok(Cow::Borrowed(&[]));
    };
    let by_content = by_content || listing.contains_key(paths::OVERTAKEN);
    let written = listing.get(paths::LEDGER).and_then(|ledger| ledger.modified);
    let is_sound = |file: &SiteFile| {
        let Some(listed) = listing.get(&file.path) else { return Ok(false) };
        if listed.is_closed || listed.size.is_some_and(|size| size != file.size) {
            return Ok(false);
        }
        let is_late = written.is_some() && listed.modified > written;
        if by_content || is_late || listed.size.is_none() {
            return Ok(store.read(&file.path)?.is_some_and(|bytes| file.is(&bytes)));
        }
        let mut said = live.both().filter_map(|ledger| SiteFile::find(&ledger.files, &file.path));
        Ok(said.all(|other| other.is_like(file)))
    };
    let verdicts: Vec<bool> =
        in_parallel(store, || newest.files.par_iter().map(is_sound).collect())?;
    if verdicts.iter().all(|is_sound| *is_sound) {
        return Ok(Cow::Borrowed(&newest.files));
    }
    let judged = newest.files.iter().zip(verdicts);
    Ok(judged.filter(|(_, is_sound)| *is_sound).map(|(file, _)| file.clone()).collect())
}

/// Our own files that neither the new site nor a ledger at the target names.
pub fn strays<'l>(
    store: &dyn Store,
    listing: &'l Listing,
    files: &[SiteFile],
    live: &History,
) -> Result<Vec<&'l str>, Problem> {
    let is_named = |path: &str| {
        let mut lists = live.both().map(|ledger| &ledger.files[..]).chain([files]);
        lists.any(|files| SiteFile::find(files, path).is_some())
    };
    let may_be_ours = |path: &&str| {
        paths::is_legal(path) && (!paths::is_data(path) || paths::is_given_by_builds(path))
    };
    let unnamed = listing.keys().map(String::as_str).filter(|path| !is_named(path));
    let doubtful: Vec<_> = unnamed.filter(may_be_ours).collect();
    let if_ours = |path: &'l str| {
        Ok(store.read(path)?.filter(|bytes| site::is_ours(path, bytes)).map(|_| path))
    };
    let found: Vec<_> = in_parallel(store, || doubtful.into_par_iter().map(if_ours).collect())?;
    Ok(found.into_iter().flatten().collect())
}
