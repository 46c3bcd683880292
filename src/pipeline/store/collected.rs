//! The list of a site's files, as threads render them.

use crate::model::site::SiteFile;
use crate::plumbing::locked;
use rayon::prelude::*;
use std::sync::Mutex;

/// Each file, and whether the target lacks it; one list a thread.
pub struct Collected(Vec<Mutex<Vec<(SiteFile, bool)>>>);

impl Collected {
    pub fn new() -> Self {
        Self((0..rayon::current_num_threads()).map(|_| Mutex::default()).collect())
    }

    pub fn push(&self, file: SiteFile, is_lacking: bool) {
        locked(&self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()])
            .push((file, is_lacking));
    }

    /// They are in place already, unless this is a dry run.
    pub fn add_scans(&self, scans: &[SiteFile]) {
        for scan in scans {
            self.push(scan.clone(), scan.hash.is_none());
        }
    }

    /// Ordered by path. A part that several recipes give is listed with the same one each time.
    pub fn take(&self) -> Vec<(SiteFile, bool)> {
        let mut files: Vec<_> =
            self.0.iter().flat_map(|list| std::mem::take(&mut *locked(list))).collect();
        files.par_sort_unstable_by(|(a, _), (b, _)| (&a.path, a.recipe).cmp(&(&b.path, b.recipe)));
        files.dedup_by(|later, first| {
            let is_same = later.0.path == first.0.path;
            first.1 |= is_same && later.1;
            is_same
        });
        files
    }
}
