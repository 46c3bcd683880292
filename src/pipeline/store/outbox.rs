//! Takes a site's files as they are rendered, and keeps those that a target may lack until they are
//! sent.

use super::collected::Collected;
use super::deploy::Contents;
use crate::model::problem::Problem;
use crate::model::site::{Output, Recipe, SiteFile, SitePath, by_recipe};
use crate::plumbing::locked;
use crate::plumbing::spool::{Spool, Ticket};
use std::sync::Mutex;

/// So many bytes wait in memory, which is all of most sites. The rest wait in a temporary file.
const IN_MEMORY: usize = 16 << 20;

#[derive(Default)]
struct Waiting {
    in_memory: foldhash::HashMap<String, Vec<u8>>,
    bytes_in_memory: usize,
    spooled: foldhash::HashMap<String, Ticket>,
    spool: Spool,
}

impl Waiting {
    fn put(&mut self, path: String, text: &str) {
        // Where the temporary file cannot be written, memory has to do.
        if self.bytes_in_memory >= IN_MEMORY
            && let Ok(ticket) = self.spool.put(text)
        {
            self.spooled.insert(path, ticket);
        } else {
            self.bytes_in_memory += text.len();
            self.in_memory.insert(path, text.into());
        }
    }
}

pub struct Outbox<'a> {
    /// What the target is trusted to hold.
    known: &'a [SiteFile],
    made: foldhash::HashMap<Recipe, &'a SiteFile>,
    files: Collected,
    waiting: Mutex<Waiting>,
}

impl Output for Outbox<'_> {
    fn put_made(&self, path: SitePath, text: &str, recipe: Option<Recipe>) {
        let file = SiteFile::new(path, text.as_bytes(), recipe);
        let is_lacking =
            !SiteFile::find(self.known, &file.path).is_some_and(|old| old.is_like(&file));
        if is_lacking {
            locked(&self.waiting).put(file.path.clone(), text);
        }
        self.files.push(file, is_lacking);
    }

    fn keep(&self, recipe: Recipe) -> Option<SitePath> {
        let file = *self.made.get(&recipe)?;
        self.files.push(file.clone(), false);
        Some(file.site_path())
    }
}

impl<'a> Outbox<'a> {
    pub fn new(known: &'a [SiteFile]) -> Self {
        Self { known, made: by_recipe(known), files: Collected::new(), waiting: Mutex::default() }
    }

    /// Ends the rendering, and gives every file of the site, ordered by path.
    pub fn take_files(&mut self, scans: &[SiteFile]) -> Vec<SiteFile> {
        self.files.add_scans(scans);
        self.files.take().into_iter().map(|(file, _)| file).collect()
    }
}

impl Contents for Outbox<'_> {
    fn of(&self, file: &SiteFile) -> Result<Vec<u8>, Problem> {
        let waiting = &mut *locked(&self.waiting);
        match waiting.spooled.get(&file.path) {
            Some(&ticket) => waiting.spool.get(ticket).map_err(|error| {
                Problem::io("read a temporary file in", &std::env::temp_dir(), &error)
            }),
            None => Ok(waiting.in_memory[&file.path].clone()),
        }
    }
}
