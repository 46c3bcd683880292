//! A PDF's first page, and what a viewer would run of it.

use super::raster::{Channels, Raster, Size};
use super::{Fault, damaged, opened, within_limit};
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Dict, MaybeRef, Name, Object};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// Some programs fill their files up to a round size.
const LONGEST_TAIL: u64 = 4096;
const LONGEST_SIDE: f32 = 16_000.0;

pub fn require_end(path: &Path) -> Result<(), Fault> {
    let (mut file, mut tail) = (opened(path)?, Vec::new());
    let length = file.seek(SeekFrom::End(0)).map_err(damaged)?;
    file.seek(SeekFrom::Start(length.saturating_sub(LONGEST_TAIL))).map_err(damaged)?;
    file.read_to_end(&mut tail).map_err(damaged)?;
    memchr::memmem::find(&tail, b"%%EOF").map(drop).ok_or(damaged("it is cut short"))
}

/// What it only refers to is an object of its own, and is looked at in its turn.
fn runs(object: &Object) -> bool {
    let inner = |part: MaybeRef<Object>| matches!(&part, MaybeRef::NotRef(own) if runs(own));
    let in_dictionary = |dictionary: &Dict| {
        let launches = dictionary.get::<Name>("S").is_some_and(|action| &*action == b"Launch");
        launches
            || (dictionary.contains_key("JS") && dictionary.contains_key("S"))
            || dictionary.contains_key("XFA")
            || dictionary.entries().any(|(_, value)| inner(value))
    };
    match object {
        Object::Dict(dictionary) => in_dictionary(dictionary),
        Object::Stream(stream) => in_dictionary(stream.dict()),
        Object::Array(array) => array.raw_iter().any(inner),
        _ => false,
    }
}

/// It gives nothing for a PDF that cannot be parsed, which other viewers may well show.
fn without_scripts(path: &Path) -> Result<Option<Pdf>, Fault> {
    let file = std::fs::read(path).map_err(damaged)?;
    let names_script = memchr::memmem::find(&file, b"/JavaScript").is_some();
    match Pdf::new(file) {
        Ok(pdf) if pdf.objects().into_iter().any(|object| runs(&object)) => Err(Fault::Script),
        Err(_) if names_script => Err(Fault::Script),
        parsed => Ok(parsed.ok()),
    }
}

pub fn refuse_scripts(path: &Path) -> Result<(), Fault> {
    without_scripts(path).map(drop)
}

pub fn draw(path: &Path, pixels: u64) -> Result<Raster, Fault> {
    let pdf = without_scripts(path)?.ok_or(damaged("it cannot be read, or needs a password"))?;
    let page = pdf.pages().first().ok_or(damaged("it has no pages"))?;
    let (width, height) = page.render_dimensions();
    // The renderer rounds down, so each side is given a pixel more.
    let scale = (pixels as f32 / (width * height)).sqrt() + 1.0 / width.min(height);
    let scale = scale.min(LONGEST_SIDE / width.max(height));
    let settings = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let drawn = hayro::render(
        page,
        &RenderCache::new(),
        &Default::default(),
        &Default::default(),
        &settings,
    );
    let size = within_limit(Size::new(drawn.width().into(), drawn.height().into()))?;
    Ok(Raster::on_white(size, Channels::Rgb, drawn.data_as_u8_slice(), true))
}
