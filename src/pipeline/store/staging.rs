//! Takes a build's files as they are rendered, and sets aside those that differ from the output
//! folder's.

use super::collected::Collected;
use super::commit::{Commit, no_longer_needed};
use super::{Folder, inventory, ownership};
use crate::model::problem::Problem;
use crate::model::site;
use crate::model::site::{Output, Recipe, Role, SiteFile, SitePath, by_recipe, paths};
use crate::pipeline::ledger::{History, Ledger};
use std::fs;
use std::sync::OnceLock;

/// The folders that hold nearly all of a site's files.
const BULK: [&str; 2] = [paths::DATA, paths::RECORDS];

pub struct Staging<'a> {
    folder: &'a Folder,
    /// What the folder's own ledgers say, whichever ledger the build follows.
    own: &'a History,
    dry_run: bool,
    /// Neither of those is there yet, so there is nothing to compare, and each is moved in whole.
    fresh: bool,
    made: foldhash::HashMap<Recipe, &'a SiteFile>,
    /// Those that the folder lacked are staged.
    files: Collected,
    failure: OnceLock<Problem>,
}

#[derive(Default)]
pub struct Written {
    pub written: usize,
    pub removed: usize,
}

impl Output for Staging<'_> {
    /// An altered file is found by its hash.
    fn keep(&self, recipe: Recipe) -> Option<SitePath> {
        let file = *self.made.get(&recipe)?;
        self.folder.has_exactly(&file.path, file.size, |bytes| file.is(bytes)).then(|| {
            self.files.push(file.clone(), false);
            file.site_path()
        })
    }

    fn put_made(&self, path: SitePath, text: &str, recipe: Option<Recipe>) {
        let (name, bytes) = (&path.text, text.as_bytes());
        let is_data = paths::is_data(name);
        let changed = (self.fresh && is_data)
            || !self.folder.has_exactly(name, bytes.len() as u64, |found| found == bytes);
        if changed && !self.dry_run && self.failure.get().is_none() {
            let _ = self.folder.stage(name, bytes).map_err(|problem| self.failure.set(problem));
        }
        self.files.push(SiteFile::new(path, bytes, recipe), changed);
    }
}

impl<'a> Staging<'a> {
    pub fn new(folder: &'a Folder, own: &'a History, dry_run: bool) -> Self {
        Self {
            folder,
            own,
            dry_run,
            fresh: BULK.iter().all(|name| !folder.path(name).exists()),
            made: by_recipe(own.ledger.as_ref().map_or(&[], |ledger| &ledger.files)),
            files: Collected::new(),
            failure: OnceLock::new(),
        }
    }

    fn foreign<'p>(&self, paths: Vec<&'p str>) -> Result<Vec<&'p str>, Problem> {
        ownership::foreign(self.folder, self.own, paths, |_| !self.fresh)
    }

    /// Files of an earlier build whose ledger is gone. Left in place, they would go on answering.
    fn orphans(&self, ledger: &Ledger) -> Vec<String> {
        let root = self.folder.path("");
        let walk =
            BULK.iter().flat_map(|name| walkdir::WalkDir::new(self.folder.path(name))).flatten();
        let names = walk.filter_map(|entry| {
            Some(entry.path().strip_prefix(&root).ok()?.to_str()?.replace('\\', "/"))
        });
        let is_ours = |path: &str| {
            paths::is_scan(path)
                || fs::read(self.folder.path(path)).is_ok_and(|bytes| site::is_ours(path, &bytes))
        };
        names
            .filter(|path| {
                SiteFile::find(&ledger.files, path).is_none()
                    && paths::is_given_by_builds(path)
                    && is_ours(path)
            })
            .collect()
    }

    /// Completes the ledger with the list of files, and moves everything into place.
    pub fn finish(
        mut self,
        ledger: &mut Ledger,
        scans: &[SiteFile],
        problems: &mut Vec<Problem>,
    ) -> Result<Written, Problem> {
        self.failure.take().map_or(Ok(()), Err)?;
        self.files.add_scans(scans);
        let mut files = self.files.take();
        let touched = files.iter().filter(|(_, staged)| *staged).map(|(file, _)| &*file.path);
        let kept: Vec<String> =
            self.foreign(touched.collect())?.into_iter().map(str::to_owned).collect();
        problems.extend(kept.iter().map(|path| ownership::kept(self.folder, path)));
        files.retain(|(file, _)| !kept.contains(&file.path));
        let staged: Vec<_>;
        (ledger.files, staged) = files.into_iter().unzip();

        let orphans = if self.own.base().is_none() && !self.fresh {
            self.orphans(ledger)
        } else {
            // A build that was stopped has left them.
            let listing = self.folder.list_scans()?;
            let strays = inventory::strays(self.folder, &listing, &ledger.files, self.own)?;
            strays.into_iter().map(Into::into).collect()
        };
        let mut removed = no_longer_needed(ledger, self.own);
        let theirs = self.foreign(removed.clone())?;
        removed.retain(|path| !theirs.contains(path));
        removed.extend(orphans.iter().map(String::as_str));
        let mut changed: Vec<_> = ledger
            .files
            .iter()
            .zip(staged)
            .filter_map(|(file, staged)| staged.then_some(file))
            .collect();
        let same_ledger = self.own.pending.is_none() && self.own.ledger.as_ref() == Some(ledger);
        if changed.is_empty() && removed.is_empty() && same_ledger {
            return Ok(Written::default());
        }
        let of_site = removed.iter().filter(|path| **path != paths::SCANS_SENT);
        let written = Written { written: changed.len() + 1, removed: of_site.count() };
        if !self.dry_run {
            let whole_folders = BULK.map(|name| {
                SiteFile::new(SitePath { role: Role::Unchanging, text: name.into() }, b"", None)
            });
            if self.fresh {
                changed.retain(|file| !paths::is_data(&file.path));
                changed.splice(..0, &whole_folders);
            }
            let commit = Commit {
                ledger,
                ledger_bytes: &ledger.to_bytes(),
                live: self.own,
                changed,
                removed,
            };
            commit.run(self.folder, |file| self.folder.unstage(&file.path), || Ok(()))?;
        }
        Ok(written)
    }
}
