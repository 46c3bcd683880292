//! Texts that wait in a temporary file. It has no name, and so outlives no process.

use std::fs::File;
use std::io;
use std::io::{Read, Seek, SeekFrom, Write};

#[derive(Default)]
pub struct Spool {
    /// It is made when the first text is put there.
    file: Option<File>,
}

/// Where a text lies in its spool.
#[derive(Clone, Copy)]
pub struct Ticket {
    start: u64,
    length: usize,
}

impl Spool {
    fn file(&mut self) -> io::Result<&mut File> {
        let file = match self.file.take() {
            Some(file) => file,
            None => tempfile::tempfile()?,
        };
        Ok(self.file.insert(file))
    }

    pub fn put(&mut self, text: &str) -> io::Result<Ticket> {
        let file = self.file()?;
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(text.as_bytes())?;
        Ok(Ticket { start, length: text.len() })
    }

    pub fn get(&mut self, ticket: Ticket) -> io::Result<Vec<u8>> {
        let file = self.file()?;
        let mut bytes = vec![0; ticket.length];
        file.seek(SeekFrom::Start(ticket.start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_come_back_whole_when_reading_and_writing_take_turns() {
        let mut spool = Spool::default();
        let first = spool.put("Bücher").unwrap();
        let second = spool.put("书信").unwrap();
        assert_eq!(spool.get(first).unwrap(), "Bücher".as_bytes());
        let third = spool.put("maps").unwrap();
        assert_eq!(spool.get(second).unwrap(), "书信".as_bytes());
        assert_eq!(spool.get(third).unwrap(), b"maps");
    }
}
