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

/// Whether the file is there as it was when `written` was. With `by_content` it is read; otherwise
/// only if it has changed since.
fn is_there(
    store: &dyn Store,
    listing: &Listing,
    file: &SiteFile,
    written: &str,
    by_content: bool,
) -> Result<Option<Proof>, Problem> {
    let Some(listed) = listing.get(&file.path) else { return Ok(None) };
    if listed.is_closed || listed.size.is_some_and(|size| size != file.size) {
        return Ok(None);
    }
    let written = listing.get(written).and_then(|ledger| ledger.modified);
    let is_late = written.is_some() && listed.modified > written;
    if by_content || is_late || listed.size.is_none() {
        return Ok(store.holds(file)?.then_some(Proof::Content));
    }
    Ok(Some(Proof::SizeAndTime))
}

#[derive(PartialEq)]
enum Proof {
    Content,
    SizeAndTime,
}

/// Those of the files that are as the file `written` lists them.
pub fn those_there(
    store: &dyn Store,
    listing: &Listing,
    files: &[SiteFile],
    written: &str,
    by_content: bool,
) -> Result<Vec<SiteFile>, Problem> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let if_there = |file: &SiteFile| {
        Ok(is_there(store, listing, file, written, by_content)?.map(|_| file.clone()))
    };
    // Scans are large, and each thread may hold one.
    let each = files.par_iter().with_min_len(files.len().div_ceil(16)).map(if_there);
    let found: Vec<_> = in_parallel(store, || each.collect())?;
    Ok(found.into_iter().flatten().collect())
}

/// The ledgers' files that are there as the ledgers say, ordered by path. The scans among them have
/// been looked at before, and are these.
pub fn sound<'l>(
    store: &dyn Store,
    listing: &Listing,
    live: &'l History,
    by_content: bool,
    scans: &[SiteFile],
) -> Result<Cow<'l, [SiteFile]>, Problem> {
    let Some(newest) = live.latest() else { return Ok(scans.to_vec().into()) };
    let by_content = by_content || listing.contains_key(paths::OVERTAKEN);
    let is_sound = |file: &SiteFile| {
        if paths::is_scan(&file.path) {
            return Ok(false);
        }
        let mut said = live.both().filter_map(|ledger| SiteFile::find(&ledger.files, &file.path));
        let proof = is_there(store, listing, file, paths::LEDGER, by_content)?;
        Ok(proof.is_some_and(|proof| proof == Proof::Content || said.all(|one| one.is_like(file))))
    };
    let verdicts: Vec<bool> =
        in_parallel(store, || newest.files.par_iter().map(is_sound).collect())?;
    if scans.is_empty() && verdicts.iter().all(|is_sound| *is_sound) {
        return Ok(Cow::Borrowed(&newest.files));
    }
    let judged = newest.files.iter().zip(verdicts).filter(|(_, is_sound)| *is_sound);
    let mut all: Vec<_> = judged.map(|(file, _)| file).chain(scans).cloned().collect();
    all.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(all.into())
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
        if paths::is_scan(path) {
            return Ok(Some(path));
        }
        Ok(store.read(path)?.filter(|bytes| site::is_ours(path, bytes)).map(|_| path))
    };
    let found: Vec<_> = in_parallel(store, || doubtful.into_par_iter().map(if_ours).collect())?;
    Ok(found.into_iter().flatten().collect())
}
