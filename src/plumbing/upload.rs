//! A file that is sent as it is read, so that its size costs no memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Upload<'a> {
    pub path: &'a Path,
    pub size: u64,
    /// Hears how many more bytes have been read.
    pub heard: &'a (dyn Fn(usize) + Sync),
}

struct Reader<'a> {
    file: io::Take<File>,
    heard: &'a (dyn Fn(usize) + Sync),
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.file.limit() > 0 {
            return Err(io::Error::other("the file on this computer has changed meanwhile"));
        }
        (self.heard)(count);
        Ok(count)
    }
}

impl<'a> Upload<'a> {
    /// It gives exactly `size` bytes, or fails.
    pub fn open(self) -> io::Result<impl Read + 'a> {
        Ok(Reader { file: File::open(self.path)?.take(self.size), heard: self.heard })
    }
}
