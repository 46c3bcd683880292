//! Texts that need not stay in memory. Past an allowance they go to one temporary file, which has
//! no name and so outlives no process.

use super::locked;
use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::{fmt, io};

/// So much stays in memory, which is all of most archives.
const ALLOWANCE: u64 = 16 << 20;
/// The file is written and read in blocks of this size, since neighbours are mostly wanted
/// together. A longer text has several blocks to itself.
const BLOCK: usize = 16 << 10;
/// So many blocks stay at hand once they are read.
const RECENT: usize = 768;

/// A block's number and its text.
type Block = (u64, Arc<str>);

pub struct Spool {
    /// None if there is no place for temporary files. All then stays in memory.
    file: OnceLock<Option<RandomAccessFile>>,
    in_memory: AtomicU64,
    blocks: AtomicU64,
    /// A block's number decides its position here.
    recent: Vec<Mutex<Option<Block>>>,
    failure: OnceLock<io::Error>,
}

impl Default for Spool {
    fn default() -> Self {
        Self {
            file: OnceLock::new(),
            in_memory: 0.into(),
            blocks: 0.into(),
            recent: (0..RECENT).map(|_| Mutex::default()).collect(),
            failure: OnceLock::new(),
        }
    }
}

#[derive(Clone)]
pub struct Text {
    /// XXH3 of its bytes.
    fingerprint: u64,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Memory(Arc<str>),
    File { spool: Arc<Spool>, block: u64, start: u32, length: u32 },
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self {
            fingerprint: xxhash_rust::xxh3::xxh3_64(text.as_bytes()),
            place: Place::Memory(text.into()),
        }
    }
}

impl Text {
    pub fn len(&self) -> usize {
        match &self.place {
            Place::Memory(text) => text.len(),
            Place::File { length, .. } => *length as usize,
        }
    }

    /// If the file cannot be read, the text is empty, and the spool remembers the failure.
    pub fn read<T>(&self, reader: impl FnOnce(&str) -> T) -> T {
        match &self.place {
            Place::Memory(text) => reader(text),
            Place::File { spool, block, start, .. } => {
                let range = *start as usize..*start as usize + self.len();
                let text = spool.read(*block, range.end).map_err(|error| spool.failure.set(error));
                reader(text.as_ref().map_or("", |text| &text[range]))
            }
        }
    }
}

impl std::hash::Hash for Text {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.read(|text| f.write_str(text))
    }
}

impl Spool {
    fn file(&self) -> Option<&RandomAccessFile> {
        self.file
            .get_or_init(|| tempfile::tempfile().and_then(RandomAccessFile::try_new).ok())
            .as_ref()
    }

    /// At least `length` bytes, from where the block begins.
    fn read(&self, block: u64, length: usize) -> io::Result<Arc<str>> {
        let place = &self.recent[block as usize % RECENT];
        if let Some((_, text)) = locked(place).as_ref().filter(|(known, _)| *known == block) {
            return Ok(text.clone());
        }
        let mut bytes = vec![0; length.max(BLOCK)];
        let file = self.file().ok_or(io::ErrorKind::NotFound)?;
        file.read_exact_at(block * BLOCK as u64, &mut bytes)?;
        let text: Arc<str> = simdutf8::basic::from_utf8(&bytes).map_err(io::Error::other)?.into();
        if length <= BLOCK {
            *locked(place) = Some((block, text.clone()));
        }
        Ok(text)
    }

    /// Whoever has read its texts must ask this before anything that was made of them is used.
    pub fn failure(&self) -> Option<&io::Error> {
        self.failure.get()
    }

    pub fn writer(self: &Arc<Self>) -> Writer {
        Writer { spool: self.clone(), block: 0, waiting: Vec::new() }
    }
}

/// What it has taken can be read once it is dropped.
pub struct Writer {
    spool: Arc<Spool>,
    /// Where the waiting texts will go.
    block: u64,
    waiting: Vec<u8>,
}

impl Writer {
    pub fn take(&mut self, text: &mut Text) {
        let Place::Memory(held) = &text.place else { return };
        let Ok(length @ 1..) = u32::try_from(held.len()) else { return };
        if self.spool.in_memory.load(Relaxed) < ALLOWANCE || self.spool.file().is_none() {
            self.spool.in_memory.fetch_add(length.into(), Relaxed);
            return;
        }
        if self.waiting.is_empty() || self.waiting.len() + held.len() > BLOCK {
            self.flush();
            self.block = self.spool.blocks.fetch_add(held.len().div_ceil(BLOCK) as u64, Relaxed);
        }
        let start = self.waiting.len() as u32;
        self.waiting.extend_from_slice(held.as_bytes());
        text.place = Place::File { spool: self.spool.clone(), block: self.block, start, length };
    }

    fn flush(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        self.waiting.resize(self.waiting.len().max(BLOCK), 0);
        if let Some(mut file) = self.spool.file()
            && let Err(error) = file.write_all_at(self.block * BLOCK as u64, &self.waiting)
        {
            let _ = self.spool.failure.set(error);
        }
        self.waiting.clear();
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.flush();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_come_back_whole_from_writers_that_took_turns() {
        let spool = Arc::new(Spool { in_memory: (ALLOWANCE - 1).into(), ..Spool::default() });
        let (mut writers, mut rng) =
            ([spool.writer(), spool.writer()], fastrand::Rng::with_seed(1));
        let typed: Vec<_> = (0..2 * RECENT)
            .map(|number| format!("{number}书").repeat(rng.usize(1..BLOCK / 5)))
            .collect();
        let mut texts: Vec<_> = typed.iter().map(|text| Text::from(text.as_str())).collect();
        texts.iter_mut().for_each(|text| writers[rng.usize(..2)].take(text));
        drop(writers);
        assert!(texts[1..].iter().all(|text| matches!(text.place, Place::File { .. })));
        let mut order: Vec<_> = (0..typed.len()).chain(0..typed.len()).collect();
        rng.shuffle(&mut order);
        assert!(order.into_iter().all(|at| texts[at].to_string() == typed[at]));
        assert!(spool.failure().is_none());
    }
}
