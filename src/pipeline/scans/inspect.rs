//! Tells by its content what a file is. Its name may say anything.

use super::folder::Listed;
use crate::model::limits;
use crate::model::scan::ScanFile;
use crate::model::values::{Medium, media_type_of};
use crate::plumbing::locked;
use crate::plumbing::picture::{self, Fault, Kind};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

/// What a file has turned out to be.
pub type Inspected = Result<Arc<ScanFile>, Fault>;

/// Remembers what it has seen, since `init` and the preview read the sources many times, and a
/// build does so again when a file proves to be damaged.
#[derive(Default)]
pub struct Inspector(Mutex<HashMap<Listed, Inspected>>);

impl Inspector {
    pub fn inspect(&self, file: &Listed) -> io::Result<Inspected> {
        if let Some(known) = locked(&self.0).get(file) {
            return Ok(known.clone());
        }
        let mut start = Vec::new();
        File::open(&file.path)?.take(8192).read_to_end(&mut start)?;
        let inspected = by_content(file, &start).map(Arc::new);
        Ok(locked(&self.0).entry(file.clone()).or_insert(inspected).clone())
    }

    /// How many faults have shown in decoding so far.
    pub fn late_faults(&self) -> usize {
        locked(&self.0).values().flatten().map(|file| locked(&file.faults).len()).sum()
    }
}

fn is_recording(ending: &str) -> bool {
    let medium = media_type_of(&format!(".{ending}")).and_then(Medium::of_media_type);
    matches!(medium, Some(Medium::Sound | Medium::Video))
}

fn by_content(file: &Listed, start: &[u8]) -> Result<ScanFile, Fault> {
    let (kind, ending) = match infer::get(start).map(|found| found.extension()) {
        _ if start.is_empty() => return Err(Fault::Damaged("it is empty".into())),
        Some("jpg") => (Some(Kind::Jpeg), "jpg"),
        Some("png") => (Some(Kind::Png), "png"),
        Some("tif") => (Some(Kind::Tiff), "tif"),
        _ if start.starts_with(b"II+\0") || start.starts_with(b"MM\0+") => {
            (Some(Kind::Tiff), "tif")
        }
        // Readers take a PDF with anything before it, which might be a web page.
        Some("pdf") if start.starts_with(b"%PDF") => (Some(Kind::Pdf), "pdf"),
        // The container is the same with and without a picture.
        Some("mp4") if file.name.to_lowercase().ends_with(".m4a") => (None, "m4a"),
        Some(ending) if is_recording(ending) => (None, ending),
        Some(ending) => return Err(Fault::Unsupported(format!("of the type {ending}"))),
        None => return Err(Fault::Unsupported("no picture, PDF or recording".into())),
    };
    let limit = match kind {
        Some(Kind::Jpeg | Kind::Pdf) => limits::FILE_BYTES,
        _ => limits::RECORDING_BYTES,
    };
    if file.size > limit {
        return Err(Fault::Unsupported(format!("larger than the limit of {} MB", limit >> 20)));
    }
    Ok(ScanFile {
        pages: kind.map_or(Ok(Vec::new()), |kind| picture::pages(&file.path, kind))?,
        path: file.path.clone(),
        name: file.name.clone(),
        size: file.size,
        ending,
        kind,
        hash: Default::default(),
        faults: Default::default(),
    })
}
