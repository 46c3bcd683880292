//! PNG, whose decoder brings palettes and all depths to 8 bits by itself.

use super::raster::{Channels, Raster, Size};
use super::{Decoded, Fault, damaged, opened, orientation_in, within_limit};
use png::{Decoder, Transformations};
use std::path::Path;

pub fn size(path: &Path) -> Result<Size, Fault> {
    let (width, height) = Decoder::new(opened(path)?).read_header_info().map_err(damaged)?.size();
    Ok(Size::new(width, height))
}

pub fn decode(path: &Path) -> Result<Decoded, Fault> {
    let mut decoder = Decoder::new(opened(path)?);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = within_limit(Size::new(reader.info().width, reader.info().height))?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let samples = reader.next_frame(&mut bytes).map_err(damaged)?.color_type.samples();
    // Exif may follow the pixels. Those are whole, so a fault after them does not matter.
    let _ = reader.finish();
    let channels = if samples < 3 { Channels::Grey } else { Channels::Rgb };
    let raster = if samples == channels as usize {
        Raster { size, channels, bytes }
    } else {
        Raster::on_white(size, channels, &bytes, false)
    };
    let info = reader.info();
    Ok(Decoded {
        raster,
        profile: info.icc_profile.as_deref().map(Into::into),
        orientation: info.exif_metadata.as_deref().and_then(orientation_in),
    })
}
