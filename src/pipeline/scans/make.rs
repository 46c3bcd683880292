//! Makes the files that a site has for one scan.

use crate::model::scan::{Making, Scan};
use crate::plumbing::locked;
use crate::plumbing::picture::{self, Fault, Kind};

const THUMBNAIL_WIDTH: usize = 400;

pub enum Made {
    /// The file can go as it is.
    Copy,
    /// The JPEGs, in the order of the scan's paths.
    Pictures([Vec<u8>; 2]),
}

fn attempt(Scan { file, making, .. }: &Scan) -> Result<Made, Fault> {
    match (making, file.kind) {
        (Making::Picture { page, pixels, .. }, Some(kind)) => {
            let large = picture::decode(&file.path, kind, *page, *pixels)?;
            Ok(Made::Pictures([large.jpeg()?, large.narrowed_to(THUMBNAIL_WIDTH)?.jpeg()?]))
        }
        (_, Some(Kind::Pdf)) => picture::refuse_scripts_in_pdf(&file.path).map(|()| Made::Copy),
        _ => Ok(Made::Copy),
    }
}

/// A fault is noted with the file, so that the next reading of the sources does without the scan.
pub fn make(scan: &Scan) -> Option<Made> {
    attempt(scan).map_err(|fault| locked(&scan.file.faults).insert(scan.page(), fault)).ok()
}
