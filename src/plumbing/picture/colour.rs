//! From a file's own colours to sRGB, which browsers take a JPEG without a profile to be in.

use super::raster::{Channels, Raster};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

/// It gives nothing for a profile that is damaged, or is for other channels.
fn by_profile(raster: &Raster, profile: &[u8]) -> Option<Vec<u8>> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let layout = match (raster.channels, profile.color_space) {
        (Channels::Grey, DataColorSpace::Gray) => Layout::Gray,
        (Channels::Rgb, DataColorSpace::Rgb) => Layout::Rgb,
        (Channels::Cmyk, DataColorSpace::Cmyk) => Layout::Rgba,
        _ => return None,
    };
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgb, options).ok()?;
    let mut bytes = vec![0; 3 * raster.size.pixels() as usize];
    transform.transform(&raster.bytes, &mut bytes).ok()?;
    Some(bytes)
}

fn without_profile(Raster { channels, bytes, .. }: Raster) -> Vec<u8> {
    let light = |ink: u8, black: u8| (u32::from(!ink) * u32::from(!black) / 255) as u8;
    match channels {
        Channels::Grey => bytes.iter().flat_map(|grey| [*grey; 3]).collect(),
        Channels::Rgb => bytes,
        Channels::Cmyk => {
            let pixels = bytes.as_chunks().0.iter();
            pixels.flat_map(|&[c, m, y, black]| [c, m, y].map(|ink| light(ink, black))).collect()
        }
    }
}

pub fn in_srgb(raster: Raster, profile: Option<&[u8]>) -> Raster {
    let (size, converted) = (raster.size, profile.and_then(|own| by_profile(&raster, own)));
    let bytes = converted.unwrap_or_else(|| without_profile(raster));
    Raster { size, channels: Channels::Rgb, bytes }
}

/// Turns the first three channels of each pixel from JPEG's YCbCr into RGB.
pub fn from_ycbcr(bytes: &mut [u8], channels: usize) {
    for pixel in bytes.chunks_exact_mut(channels) {
        let [luma, blue, red] = [pixel[0], pixel[1], pixel[2]].map(f32::from);
        let (luma, blue, red) = (luma + 0.5, blue - 128.0, red - 128.0);
        pixel[0] = (luma + 1.402 * red) as u8;
        pixel[1] = (luma - 0.344_136 * blue - 0.714_136 * red) as u8;
        pixel[2] = (luma + 1.772 * blue) as u8;
    }
}
