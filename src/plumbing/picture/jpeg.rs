//! JPEG, which can be decoded at a fraction of its size for a fraction of the work.

use super::raster::{Channels, Raster, Size};
use super::{Decoded, Fault, colour, damaged, opened, orientation_in, within_limit};
use std::path::Path;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::{ZByteReaderTrait, ZCursor};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};

/// The smallest first.
const SCALES: [JpegScale; 3] = [JpegScale::Eighth, JpegScale::Quarter, JpegScale::Half];

fn fault(error: DecodeErrors) -> Fault {
    match error {
        _ if error.is_recoverable_eof() => damaged("it is cut short"),
        DecodeErrors::Unsupported(_) => Fault::Unsupported("a rare kind of JPEG".into()),
        _ => damaged(error.to_string().trim().trim_matches('"')),
    }
}

fn with_headers<R: ZByteReaderTrait>(file: R) -> Result<(JpegDecoder<R>, Size), Fault> {
    let options = DecoderOptions::default().set_max_width(1 << 16).set_max_height(1 << 16);
    let mut decoder = JpegDecoder::new_with_options(file, options);
    decoder.decode_headers().map_err(fault)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    Ok((decoder, within_limit(Size { width, height })?))
}

pub fn size(path: &Path) -> Result<Size, Fault> {
    Ok(with_headers(opened(path)?)?.1)
}

/// It gives a picture that is at least as large as `wanted`.
pub fn decode(path: &Path, wanted: Size) -> Result<Decoded, Fault> {
    let file = std::fs::read(path).map_err(damaged)?;
    let (mut decoder, size) = with_headers(ZCursor::new(&file))?;
    let (channels, space) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (Channels::Grey, ColorSpace::Luma),
        Some(space @ (ColorSpace::CMYK | ColorSpace::YCCK)) => (Channels::Cmyk, space),
        _ => (Channels::Rgb, ColorSpace::RGB),
    };
    let scale = SCALES.into_iter().find(|scale| {
        let parts = scale.denominator();
        size.width / parts >= wanted.width && size.height / parts >= wanted.height
    });
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(space).jpeg_set_scale(scale));
    // The decoder would otherwise fill a file that is cut short with grey.
    decoder.set_incremental_mode(true);
    let mut bytes = decoder.decode().map_err(fault)?;
    if channels == Channels::Cmyk {
        to_inks(&mut bytes, space);
    }
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    Ok(Decoded {
        raster: Raster { size: Size { width, height }, channels, bytes },
        profile: decoder.icc_profile(),
        orientation: decoder.exif().and_then(|exif| orientation_in(exif)),
    })
}

/// Adobe's programs store 255 for no ink, and all others follow them. Their YCCK is made from the
/// opposite of the three colours, so only its black is left to turn round.
fn to_inks(bytes: &mut [u8], space: ColorSpace) {
    let first_to_turn = if space == ColorSpace::YCCK {
        colour::from_ycbcr(bytes, 4);
        3
    } else {
        0
    };
    for pixel in bytes.chunks_exact_mut(4) {
        for ink in &mut pixel[first_to_turn..] {
            *ink = !*ink;
        }
    }
}
