//! Reads the sources again and again, and parses only the files that have changed.

use super::{Options, Reader, Setup, Sources};
use crate::model::problem::{Problem, Topic};
use crate::pipeline::mapping::Mapped;
use crate::pipeline::scans::Shelf;
use crate::pipeline::sources::SourceFile;
use crate::pipeline::standards::dc::DSPACE_FILE;
use rayon::prelude::*;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

/// A file's size and time; none if it cannot be read.
type State = Option<(u64, SystemTime)>;

fn state(path: &Path) -> State {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

#[derive(Default)]
pub struct Rereader {
    /// The configuration's text and the look-ups' tables, on which every file's items depend.
    settings: (Option<String>, Vec<State>),
    /// What the walk had to say.
    remarks: Vec<Problem>,
    /// The scans, and how many faults have shown in decoding them.
    scans: (Shelf, usize),
    /// Ordered by name.
    files: Vec<(Arc<str>, State)>,
    mapped: foldhash::HashMap<Arc<str>, (State, Mapped)>,
    /// Some file could not be read. Its size and time do not change when it can be again.
    tries_reading: bool,
}

fn can_be_read(path: &Path) -> bool {
    File::open(path).and_then(|mut file| file.read(&mut [0])).is_ok()
}

impl Rereader {
    /// It gives no sources if nothing has changed since the last call. The configuration is the
    /// options' `draft`.
    pub fn read(&mut self, options: &Options) -> Result<Option<Sources>, Problem> {
        // States are taken before contents are read, so that an edit between the two is not missed.
        let mut setup = Setup::load(options)?;
        let tables = setup.config.look_ups().map(|table| state(&options.source.join(&table.file)));
        let settings = (options.draft.clone(), tables.collect());
        let found = setup.files(options);
        let remarks = setup.problems.clone();
        let state_of = |file: &SourceFile| {
            let is_readable = !self.tries_reading || can_be_read(&file.path);
            (file.place.file.clone(), state(&file.path).filter(|_| is_readable))
        };
        let files: Vec<_> = found.par_iter().map(state_of).collect();
        let scans = (setup.shelf.clone(), options.inspector.late_faults());
        if (&settings, &remarks, &files, &scans)
            == (&self.settings, &self.remarks, &self.files, &self.scans)
        {
            return Ok(None);
        }
        if settings != self.settings {
            self.mapped.clear();
        }
        (self.settings, self.remarks, self.files, self.scans) = (settings, remarks, files, scans);
        let sources = setup.read_by(options, found, |reader, files| self.map(reader, files));
        let has_failed = sources.findings.problems.iter().any(|one| one.kind == Topic::FileAccess);
        if has_failed && !self.tries_reading {
            *self = Self::default();
        }
        self.tries_reading = has_failed;
        Ok(Some(sources))
    }

    fn state_of(&self, name: &str) -> State {
        self.files[self.files.binary_search_by(|(known, _)| (**known).cmp(name)).ok()?].1
    }

    fn map(&mut self, reader: &Reader, files: &[SourceFile]) -> Vec<Mapped> {
        let map_anew = |file: &SourceFile| {
            let now = self.state_of(&file.place.file);
            // A DSpace item also depends on a file beside it.
            let is_known = now.is_some()
                && file.name() != DSPACE_FILE
                && self.mapped.get(&file.place.file).is_some_and(|(then, _)| *then == now);
            (!is_known).then(|| {
                let mapped = reader.map(std::slice::from_ref(file));
                (file.place.file.clone(), (now, mapped))
            })
        };
        let new: Vec<_> = files.par_iter().filter_map(map_anew).collect();
        self.mapped.extend(new);
        // To keep a file that is most of the archive would double the memory, and save little.
        let size = |name: &str| self.state_of(name).map_or(0, |(size, _)| size);
        let whole: u64 = files.iter().map(|file| size(&file.place.file)).sum();
        let largest = files.iter().position(|file| 2 * size(&file.place.file) > whole);
        let taken = largest.and_then(|position| self.mapped.remove(&files[position].place.file));
        let copy = |batch: &[SourceFile]| {
            let mut copy = Mapped::default();
            for file in batch {
                copy.append(self.mapped[&file.place.file].1.clone());
            }
            copy
        };
        let copies = |files: &[SourceFile]| files.par_chunks(256).map(copy).collect::<Vec<_>>();
        let (Some(position), Some((_, taken))) = (largest, taken) else { return copies(files) };
        let mut batches = copies(&files[..position]);
        batches.push(taken);
        batches.extend(copies(&files[position + 1..]));
        batches
    }
}
