//! Keeps a build or a deploy away from files that somebody else put in a site's folder.

use super::Origin;
use crate::model::problem::{Problem, Topic};
use crate::model::site;
use crate::model::site::{MARK, SiteFile, paths};
use crate::pipeline::ledger::History;
use rayon::prelude::*;

/// Those of the paths, which are to be replaced or removed, that hold somebody else's file.
///
/// A file in the data folder is not read if a ledger lists it: there are too many, and it is ours.
pub fn foreign<'p>(
    store: &dyn Origin,
    live: &History,
    paths: Vec<&'p str>,
    exists: impl Fn(&str) -> bool + Sync,
) -> Result<Vec<&'p str>, Problem> {
    let is_listed =
        |path: &str| live.both().any(|ledger| SiteFile::find(&ledger.files, path).is_some());
    let doubtful = paths
        .into_par_iter()
        .filter(|path| !paths::is_scan(path))
        .filter(|path| !paths::is_data(path) || (!is_listed(path) && exists(path)));
    let check = |path: &'p str| {
        Ok(store.read(path)?.filter(|bytes| !site::is_ours(path, bytes)).map(|_| path))
    };
    let found: Vec<_> =
        doubtful.map(check).collect::<Result<Vec<_>, Problem>>()?.into_iter().flatten().collect();
    match found.iter().find(|path| paths::is_data(path)) {
        // The site cannot answer without this file, so it cannot just be left out.
        Some(path) => {
            let cause =
                format!("{}/{path} was not {MARK}, and the site needs that name", store.address());
            Err(Problem::error(Topic::FileKept, cause, "Move it away, or choose another folder."))
        }
        None => Ok(found),
    }
}

pub fn kept(store: &dyn Origin, path: &str) -> Problem {
    let cause = format!("{}/{path} was not {MARK}, and is left as it is", store.address());
    Problem::warning(
        Topic::FileKept,
        cause,
        "Move it away if the site's own file should take its place.",
    )
}
