//! Texts that need not stay in memory. Past an allowance they go to one temporary file, which has
//! no name and so outlives no process.

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

/// So much stays in memory, which is all of most archives.
const ALLOWANCE: u64 = 32 << 20;
/// Each writer fills a stretch of the file of its own, with one call to the system.
const STRETCH: usize = 128 << 10;

#[derive(Default)]
pub struct Spool {
    /// None if there is no place for temporary files. All then stays in memory.
    file: OnceLock<Option<RandomAccessFile>>,
    in_memory: AtomicU64,
    end: AtomicU64,
    failure: OnceLock<io::Error>,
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
    File { spool: Arc<Spool>, offset: u64, length: u32 },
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
        thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
        let (spool, offset) = match &self.place {
            Place::Memory(text) => return reader(text),
            Place::File { spool, offset, .. } => (spool, *offset),
        };
        let mut buffer = BUFFER.take();
        buffer.resize(buffer.len().max(self.len()), 0);
        let bytes = &mut buffer[..self.len()];
        let read = spool.file().map_or(Ok(()), |file| file.read_exact_at(offset, bytes));
        let text = read.and_then(|()| simdutf8::basic::from_utf8(bytes).map_err(io::Error::other));
        let result = reader(text.map_err(|error| spool.failure.set(error)).unwrap_or_default());
        BUFFER.set(buffer);
        result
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

    /// Whoever has read its texts must ask this before anything that was made of them is used.
    pub fn failure(&self) -> Option<&io::Error> {
        self.failure.get()
    }

    pub fn writer(self: &Arc<Self>) -> Writer {
        Writer { spool: self.clone(), start: 0, room: 0, waiting: Vec::new() }
    }
}

/// What it has taken can be read once it is dropped.
pub struct Writer {
    spool: Arc<Spool>,
    /// Its present stretch.
    start: u64,
    room: usize,
    waiting: Vec<u8>,
}

impl Writer {
    pub fn take(&mut self, text: &mut Text) {
        let Place::Memory(held) = &text.place else { return };
        let Ok(length) = u32::try_from(held.len()) else { return };
        if self.spool.in_memory.load(Relaxed) < ALLOWANCE || self.spool.file().is_none() {
            self.spool.in_memory.fetch_add(length.into(), Relaxed);
            return;
        }
        if self.waiting.len() + held.len() > self.room {
            self.flush();
            self.room = STRETCH.max(held.len());
            self.start = self.spool.end.fetch_add(self.room as u64, Relaxed);
        }
        let offset = self.start + self.waiting.len() as u64;
        self.waiting.extend_from_slice(held.as_bytes());
        text.place = Place::File { spool: self.spool.clone(), offset, length };
    }

    fn flush(&mut self) {
        if !self.waiting.is_empty()
            && let Some(mut file) = self.spool.file()
            && let Err(error) = file.write_all_at(self.start, &self.waiting)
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
        let typed: Vec<_> =
            (0..60).map(|number| format!("{number}书").repeat(rng.usize(..STRETCH / 3))).collect();
        let mut texts: Vec<_> = typed.iter().map(|text| Text::from(text.as_str())).collect();
        texts.iter_mut().for_each(|text| writers[rng.usize(..2)].take(text));
        drop(writers);
        assert!(texts[1..].iter().all(|text| matches!(text.place, Place::File { .. })));
        assert!(texts.iter().map(Text::to_string).eq(typed) && spool.failure().is_none());
    }
}
