//! Pixels in memory, with one byte for each channel.

use super::{Fault, damaged};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use pic_scale::{ImageSize, ImageStore, ImageStoreMut, PicScaleError, Resampling};
use pic_scale::{ResamplingFunction, Scaler};
use std::sync::Arc;

const JPEG_QUALITY: u8 = 85;
/// The most that JPEG's usual decoder takes.
const LONGEST_SIDE: usize = 65_500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width: width as usize, height: height as usize }
    }

    pub fn pixels(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// It is rounded up, so that it has at least so many pixels if it had them before.
    pub fn reduced_to(self, pixels: u64) -> Self {
        let scale = (pixels as f64 / self.pixels() as f64).sqrt();
        let scale = scale.min(LONGEST_SIDE as f64 / self.width.max(self.height) as f64);
        let side = |length: usize| ((length as f64 * scale).ceil() as usize).min(length);
        Self { width: side(self.width), height: side(self.height) }
    }

    /// Whether both have one shape, to within a fiftieth.
    pub fn is_shaped_like(self, other: Self) -> bool {
        let ratio =
            |size: Self| size.width.max(size.height) as f64 / size.width.min(size.height) as f64;
        (ratio(self) / ratio(other) - 1.0).abs() < 0.02
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    Grey = 1,
    Rgb = 3,
    /// 0 is no ink.
    Cmyk = 4,
}

#[derive(Clone)]
pub struct Raster {
    pub size: Size,
    pub(super) channels: Channels,
    pub(super) bytes: Vec<u8>,
}

impl Raster {
    /// For pixels whose channels are followed by their opacity. They are laid on white paper.
    pub(super) fn on_white(
        size: Size,
        channels: Channels,
        bytes: &[u8],
        is_premultiplied: bool,
    ) -> Self {
        let (count, paper) = (channels as usize, if channels == Channels::Cmyk { 0 } else { 255 });
        let mut flat = Vec::with_capacity(bytes.len() / (count + 1) * count);
        for pixel in bytes.chunks_exact(count + 1) {
            let opacity = u32::from(pixel[count]);
            let weight = if is_premultiplied { 255 } else { opacity };
            let mixed = |own: &u8| (u32::from(*own) * weight + paper * (255 - opacity) + 127) / 255;
            flat.extend(pixel[..count].iter().map(|own| mixed(own).min(255) as u8));
        }
        Self { size, channels, bytes: flat }
    }

    fn resampled<const N: usize>(
        &self,
        size: Size,
        plan: Arc<Resampling<u8, N>>,
    ) -> Result<Vec<u8>, PicScaleError> {
        let source = ImageStore::from_slice(&self.bytes, self.size.width, self.size.height)?;
        let mut bytes = vec![0; size.width * size.height * N];
        plan.resample(
            &source,
            &mut ImageStoreMut::from_slice(&mut bytes, size.width, size.height)?,
        )?;
        Ok(bytes)
    }

    pub(super) fn resized(self, size: Size) -> Result<Self, Fault> {
        if size == self.size {
            return Ok(self);
        }
        let scaler = Scaler::new(ResamplingFunction::Lanczos3);
        let [from, to] = [self.size, size].map(|own| ImageSize::new(own.width, own.height));
        let bytes = || match self.channels {
            Channels::Grey => self.resampled(size, scaler.plan_planar_resampling(from, to)?),
            Channels::Rgb => self.resampled(size, scaler.plan_rgb_resampling(from, to)?),
            Channels::Cmyk => self.resampled(size, scaler.plan_rgba_resampling(from, to, false)?),
        };
        Ok(Self { size, channels: self.channels, bytes: bytes().map_err(damaged)? })
    }

    /// It is never enlarged.
    pub fn narrowed_to(self, width: usize) -> Result<Self, Fault> {
        let width = width.min(self.size.width);
        let height = (self.size.height * width + self.size.width / 2) / self.size.width;
        self.resized(Size { width, height: height.max(1) })
    }

    /// Turns and mirrors it as the orientation with this number asks.
    pub(super) fn upright(self, orientation: u32) -> Self {
        let (is_transposed, runs_left, runs_up) = match orientation {
            2 => (false, true, false),
            3 => (false, true, true),
            4 => (false, false, true),
            5 => (true, false, false),
            6 => (true, false, true),
            7 => (true, true, true),
            8 => (true, true, false),
            _ => return self,
        };
        let (Size { width, height }, count) = (self.size, self.channels as usize);
        let size = if is_transposed { Size { width: height, height: width } } else { self.size };
        let mut bytes = Vec::with_capacity(self.bytes.len());
        for row in 0..size.height {
            for column in 0..size.width {
                let (x, y) = if is_transposed { (row, column) } else { (column, row) };
                let x = if runs_left { width - 1 - x } else { x };
                let y = if runs_up { height - 1 - y } else { y };
                bytes.extend_from_slice(&self.bytes[(y * width + x) * count..][..count]);
            }
        }
        Self { size, channels: self.channels, bytes }
    }

    /// For one in sRGB. The file holds the pixels and nothing else.
    pub fn jpeg(&self) -> Result<Vec<u8>, Fault> {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, JPEG_QUALITY);
        encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
        let (width, height) = (self.size.width as u16, self.size.height as u16);
        encoder.encode(&self.bytes, width, height, ColorType::Rgb).map_err(damaged)?;
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_keeps_the_pixels_that_are_asked_for_and_is_never_enlarged() {
        for (width, height) in [(3264, 2448), (1001, 1000), (20_000, 51), (7, 300_000)] {
            let small = Size::new(width, height).reduced_to(1_000_000);
            assert!(small.pixels() >= 1_000_000 || small.height == LONGEST_SIDE, "{small:?}");
            assert!(small.pixels() < 1_030_000 && small.height <= LONGEST_SIDE + 1, "{small:?}");
        }
        assert_eq!(Size::new(600, 400).reduced_to(1_000_000), Size::new(600, 400));
    }

    #[test]
    fn a_quarter_turn_to_the_right_brings_the_bottom_left_to_the_top_left() {
        let bytes = vec![1, 2, 3, 4, 5, 6];
        let turned = Raster { size: Size::new(3, 2), channels: Channels::Grey, bytes }.upright(6);
        assert_eq!((turned.size, turned.bytes), (Size::new(2, 3), vec![4, 1, 5, 2, 6, 3]));
    }
}
