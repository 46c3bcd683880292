//! Black and white TIFFs in the codes of fax machines. The `tiff` crate reads only one of the three
//! codes, and only one order of bits.

use super::raster::Size;
use super::{Fault, damaged};
use hayro_ccitt::{DecodeSettings, EncodingMode};

/// One byte a pixel, which is 1 where the code says black.
struct Rows {
    width: usize,
    bytes: Vec<u8>,
}

impl hayro_ccitt::Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.bytes.len();
        let ends = changes.iter().map(|end| self.width.min(*end as usize)).chain([self.width]);
        for (end, colour) in ends.zip([0, 1].into_iter().cycle()) {
            self.bytes.resize(self.bytes.len().max(start + end), colour);
        }
    }
}

/// The values of the tags that say how a strip is coded.
pub struct Coding {
    pub compression: u16,
    pub t4_options: u32,
    pub fill_order: u16,
}

impl Coding {
    pub fn is_for_fax(&self) -> bool {
        (2..=4).contains(&self.compression)
    }

    pub fn decode(&self, mut strip: Vec<u8>, size: Size) -> Result<Vec<u8>, Fault> {
        if self.fill_order == 2 {
            for byte in &mut strip {
                *byte = byte.reverse_bits();
            }
        }
        let settings = DecodeSettings {
            columns: size.width as u32,
            rows: size.height as u32,
            end_of_block: false,
            end_of_line: self.compression == 3,
            rows_are_byte_aligned: self.compression == 2,
            encoding: match self.compression {
                4 => EncodingMode::Group4,
                3 if self.t4_options & 1 == 1 => EncodingMode::Group3_2D,
                _ => EncodingMode::Group3_1D,
            },
            strict: true,
            cancel: None,
        };
        let mut rows = Rows { width: size.width, bytes: Vec::new() };
        hayro_ccitt::decode(&strip, &mut rows, &settings).map_err(damaged)?;
        if rows.bytes.len() as u64 != size.pixels() {
            return Err(damaged("it is cut short"));
        }
        Ok(rows.bytes)
    }
}
