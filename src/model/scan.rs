//! The files in an archive's folder of scans, and what a site makes of them.

use super::site::Recipe;
use crate::plumbing::locked;
use crate::plumbing::picture::{Fault, Kind, Page};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

/// A file that can be published, as far as its headers show.
pub struct ScanFile {
    pub path: PathBuf,
    /// With its folder as the configuration has that. It is for messages, and never for a site.
    pub name: Arc<str>,
    pub size: u64,
    /// The ending that goes with its content.
    pub ending: &'static str,
    /// A recording has none.
    pub kind: Option<Kind>,
    pub pages: Vec<Page>,
    /// Of all its bytes. Only a run that compares with a ledger takes the time for it.
    pub hash: OnceLock<u64>,
    /// What has shown only when it was decoded: of a page by its number, or else of the file.
    pub faults: Mutex<HashMap<Option<usize>, Fault>>,
}

impl ScanFile {
    pub fn is_picture(&self) -> bool {
        !self.pages.is_empty()
    }

    pub fn fault(&self, page: Option<usize>) -> Option<Fault> {
        locked(&self.faults).get(&page).cloned()
    }
}

/// One thing that a record shows. Paths are from the top of the site.
#[derive(Clone)]
pub struct Scan {
    pub file: Arc<ScanFile>,
    pub path: String,
    pub making: Making,
}

#[derive(Clone)]
pub enum Making {
    /// The file is published as it is.
    Copy,
    /// A JPEG with at least so many pixels, and a small one.
    Picture { page: Page, pixels: u64, thumbnail: String },
}

impl Scan {
    pub fn page(&self) -> Option<usize> {
        match self.making {
            Making::Copy => None,
            Making::Picture { page, .. } => Some(page.number),
        }
    }

    pub fn thumbnail(&self) -> Option<&str> {
        match &self.making {
            Making::Copy => None,
            Making::Picture { thumbnail, .. } => Some(thumbnail),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        [self.path.as_str()].into_iter().chain(self.thumbnail())
    }

    /// Of each of its files. A record's hash includes it, so its form may not change.
    pub fn recipe(&self) -> Recipe {
        let hash = self.file.hash.get().copied().unwrap_or_default();
        Recipe::lasting(&match self.making {
            Making::Copy => format!("{hash} copy"),
            Making::Picture { page, pixels, .. } => format!("{hash} {} {pixels}", page.number),
        })
    }
}
