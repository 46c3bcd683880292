//! Takes a site's files as they are rendered, and keeps those that a target may lack until they are
//! sent.

use super::collected::Collected;
use super::deploy::Contents;
use crate::model::problem::Problem;
use crate::model::site::{Output, Recipe, SiteFile, SitePath, by_recipe};
use crate::plumbing::locked;
use crate::plumbing::spool::{Spool, Text, Writer};
use std::sync::{Arc, Mutex};

pub struct Outbox<'a> {
    /// What the target is trusted to hold.
    known: &'a [SiteFile],
    made: foldhash::HashMap<Recipe, &'a SiteFile>,
    files: Collected,
    spool: Arc<Spool>,
    waiting: Mutex<(Writer, foldhash::HashMap<String, Text>)>,
}

impl Output for Outbox<'_> {
    fn put_made(&self, path: SitePath, text: &str, recipe: Option<Recipe>) {
        let file = SiteFile::new(path, text.as_bytes(), recipe);
        let is_lacking =
            !SiteFile::find(self.known, &file.path).is_some_and(|old| old.is_like(&file));
        if is_lacking {
            let mut text = Text::from(text);
            let (writer, waiting) = &mut *locked(&self.waiting);
            writer.take(&mut text);
            waiting.insert(file.path.clone(), text);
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
        let spool = Arc::<Spool>::default();
        let waiting = Mutex::new((spool.writer(), Default::default()));
        Self { known, made: by_recipe(known), files: Collected::new(), spool, waiting }
    }

    /// Ends the rendering, and gives every file of the site, ordered by path.
    pub fn take_files(&mut self) -> Vec<SiteFile> {
        locked(&self.waiting).0 = self.spool.writer();
        self.files.take().into_iter().map(|(file, _)| file).collect()
    }

    pub fn holds(&self, file: &SiteFile) -> bool {
        locked(&self.waiting).1.contains_key(&file.path)
    }
}

impl Contents for Outbox<'_> {
    fn of(&self, file: &SiteFile) -> Result<Vec<u8>, Problem> {
        let text = locked(&self.waiting).1[&file.path].clone();
        let bytes = text.read(|text| text.as_bytes().to_vec());
        self.spool.failure().map(Problem::spool).map_or(Ok(bytes), Err)
    }
}
