//! The zip archive that a workbook is, and the allowance for what its cells may add up to.

use super::Fault;
use crate::model::limits;
use std::io::{Cursor, Read};
use zip::ZipArchive;
use zip::result::ZipError;

pub struct Package<'a> {
    /// There is none for an xls file, which is no zip.
    archive: Option<ZipArchive<Cursor<&'a [u8]>>>,
    /// Counted as they are read, because the sizes that an archive declares may be false.
    unpacked: u64,
    /// Bytes that the cells take so far. A shared text or a repeated cell counts each time.
    spent: usize,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| error.to_string())?;
        Ok(Self { archive: Some(archive), unpacked: 0, spent: 0 })
    }

    pub fn unpacked(bytes: &[u8]) -> Self {
        Self { archive: None, unpacked: bytes.len() as u64, spent: 0 }
    }

    /// It is empty if there is no such part. Programs differ in the case and slashes of names.
    pub fn optional(&mut self, name: &str) -> Result<String, Fault> {
        let Some(archive) = &mut self.archive else { return Ok(String::new()) };
        let exact = archive.index_for_name(name);
        let loose = || {
            (0..archive.len()).find(|&at| {
                archive.name_for_index(at).is_some_and(|found| {
                    found.is_ok_and(|found| {
                        found.replace('\\', "/").trim_start_matches('/').eq_ignore_ascii_case(name)
                    })
                })
            })
        };
        let Some(position) = exact.or_else(loose) else { return Ok(String::new()) };
        let part = archive.by_index(position).map_err(|error: ZipError| error.to_string())?;
        let left = limits::FILE_BYTES - self.unpacked;
        let mut text = String::new();
        if part.size() > left
            || part.take(left + 1).read_to_string(&mut text).map_err(|error| error.to_string())?
                as u64
                > left
        {
            return Err(Fault::PastLimit(limits::too_large().into()));
        }
        self.unpacked += text.len() as u64;
        Ok(text)
    }

    pub fn part(&mut self, name: &str) -> Result<String, Fault> {
        let text = self.optional(name)?;
        if text.is_empty() { Err(format!("it has no part {name}").into()) } else { Ok(text) }
    }

    /// Accounts for so many cells of so much text each.
    pub fn spend(&mut self, cells: usize, bytes_each: usize) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(cells.saturating_mul(bytes_each.saturating_add(64)));
        if self.spent > limits::expansion(self.unpacked as usize).min(limits::CELL_BYTES) {
            return Err(Fault::PastLimit(
                limits::expands_too_far("the shared, repeated or merged cells", 0).into(),
            ));
        }
        Ok(())
    }
}
