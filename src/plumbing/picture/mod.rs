//! From a picture as a scanner, a camera or a PDF has it to a small, upright JPEG in sRGB.

mod colour;
mod fax;
mod jpeg;
mod pdf;
mod png;
mod raster;
mod tiff;

use super::locked;
pub use raster::{Raster, Size};
use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Mutex, Once};

/// A map of 100 by 120 cm at 400 dpi has about as many.
pub const MOST_PIXELS: u64 = 300_000_000;
/// Larger pictures are decoded one at a time, so that many processors need no more memory than one.
const MANY_PIXELS: u64 = 60_000_000;
pub const MOST_PAGES: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Jpeg,
    Png,
    Tiff,
    Pdf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// Its position in the file, from 0.
    pub number: usize,
    pub size: Size,
}

/// Why a file gives no picture.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Damaged(String),
    Unsupported(String),
    TooLarge(Size),
    /// A PDF holds a script, or starts a program.
    Script,
}

fn damaged(reason: impl Display) -> Fault {
    Fault::Damaged(reason.to_string())
}

fn opened(path: &Path) -> Result<BufReader<File>, Fault> {
    Ok(BufReader::with_capacity(1 << 16, File::open(path).map_err(damaged)?))
}

fn within_limit(size: Size) -> Result<Size, Fault> {
    match size.pixels() {
        0 => Err(damaged("it has no pixels")),
        1..=MOST_PIXELS => Ok(size),
        _ => Err(Fault::TooLarge(size)),
    }
}

/// A decoder that panics at a damaged file must cost no more than that file, and print nothing.
fn guarded<T>(decode: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                usual(panic);
            }
        }));
    });
    IS_DECODING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    outcome.unwrap_or_else(|_| Err(damaged("its data contradict each other")))
}

/// By the file's headers alone. Of a PDF, which has no pixels to count, it gives none.
pub fn pages(path: &Path, kind: Kind) -> Result<Vec<Page>, Fault> {
    let only = |size| Ok(vec![Page { number: 0, size: within_limit(size)? }]);
    guarded(|| match kind {
        Kind::Jpeg => only(jpeg::size(path)?),
        Kind::Png => only(png::size(path)?),
        Kind::Tiff => tiff::pages(path),
        Kind::Pdf => pdf::require_end(path).map(|()| Vec::new()),
    })
}

pub fn refuse_scripts_in_pdf(path: &Path) -> Result<(), Fault> {
    guarded(|| pdf::refuse_scripts(path))
}

/// The page, upright and in sRGB, and no larger than it must be to have so many pixels.
pub fn decode(path: &Path, kind: Kind, page: Page, pixels: u64) -> Result<Raster, Fault> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = (page.size.pixels() > MANY_PIXELS).then(|| locked(&ONE_AT_A_TIME));
    let wanted = page.size.reduced_to(pixels);
    guarded(|| match kind {
        Kind::Jpeg => jpeg::decode(path, wanted)?.finished(wanted),
        Kind::Png => png::decode(path)?.finished(wanted),
        Kind::Tiff => tiff::decode(path, page.number)?.finished(wanted),
        Kind::Pdf => pdf::draw(path, pixels),
    })
}

/// What a decoder gives.
struct Decoded {
    raster: Raster,
    /// The ICC profile.
    profile: Option<Vec<u8>>,
    /// From 1 to 8, as Exif and TIFF number them.
    orientation: Option<u32>,
}

impl Decoded {
    /// Reducing comes first, since the other steps then have few pixels to do.
    fn finished(self, size: Size) -> Result<Raster, Fault> {
        let small = self.raster.resized(size)?;
        let in_srgb = colour::in_srgb(small, self.profile.as_deref());
        Ok(in_srgb.upright(self.orientation.unwrap_or(1)))
    }
}

fn orientation_in(exif: &[u8]) -> Option<u32> {
    // Scanners write many faulty fields, and only this one matters.
    let read = exif::Reader::new().continue_on_error(true).read_raw(exif.to_vec());
    let fields = read.or_else(|error| error.distill_partial_result(drop)).ok()?;
    fields.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}
