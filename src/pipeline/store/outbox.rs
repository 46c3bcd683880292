//! Takes a site's files as they are rendered, and keeps those that a target may lack until they are
//! sent. They wait in one temporary file, which has no name and so outlives no process.

use super::deploy::Contents;
use crate::model::problem::Problem;
use crate::model::site::{Output, SiteFile, SitePath};
use crate::plumbing::locked;
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, OnceLock};

pub struct Outbox<'a> {
    /// What the target is trusted to hold.
    known: &'a [SiteFile],
    files: Mutex<Vec<SiteFile>>,
    /// With the offset of each path.
    waiting: Mutex<(File, HashMap<String, u64>)>,
    failure: OnceLock<Problem>,
}

fn no_room(error: io::Error) -> Problem {
    Problem::io("keep files in", &std::env::temp_dir(), &error)
}

impl Output for Outbox<'_> {
    fn put(&self, path: SitePath, text: &str) {
        let file = SiteFile::new(path, text.as_bytes());
        if !SiteFile::find(self.known, &file.path).is_some_and(|old| old.is_like(&file)) {
            let (spool, offsets) = &mut *locked(&self.waiting);
            match spool
                .stream_position()
                .and_then(|offset| spool.write_all(text.as_bytes()).map(|()| offset))
            {
                Ok(offset) => drop(offsets.insert(file.path.clone(), offset)),
                Err(error) => drop(self.failure.set(no_room(error))),
            }
        }
        locked(&self.files).push(file);
    }
}

impl<'a> Outbox<'a> {
    pub fn new(known: &'a [SiteFile]) -> Result<Self, Problem> {
        let waiting = Mutex::new((tempfile::tempfile().map_err(no_room)?, HashMap::new()));
        Ok(Self { known, files: Mutex::default(), waiting, failure: OnceLock::new() })
    }

    /// Every file of the site, ordered by path.
    pub fn take_files(&mut self) -> Result<Vec<SiteFile>, Problem> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut files = std::mem::take(&mut *locked(&self.files));
        files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Ok(files)
    }

    pub fn holds(&self, file: &SiteFile) -> bool {
        locked(&self.waiting).1.contains_key(&file.path)
    }
}

impl Contents for Outbox<'_> {
    fn of(&self, file: &SiteFile) -> Result<Vec<u8>, Problem> {
        let (spool, offsets) = &mut *locked(&self.waiting);
        let mut bytes = vec![0; file.size as usize];
        let read = spool
            .seek(SeekFrom::Start(offsets[&file.path]))
            .and_then(|_| spool.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(no_room)
    }
}
