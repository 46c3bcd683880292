//! TIFF as scanners write it. The `tiff` crate unpacks the samples, and this makes pixels of them.

use super::fax::Coding;
use super::raster::{Channels, Raster, Size};
use super::{Decoded, Fault, MOST_PAGES, Page, colour, damaged, opened, within_limit};
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::{ByteOrder, SampleFormat, Tag};
use tiff::{ColorType, TiffError};

/// These are values of the tag PhotometricInterpretation.
const WHITE_IS_ZERO: u8 = 0;
const BLACK_IS_ZERO: u8 = 1;
const PALETTE: u8 = 3;
/// The bits of NewSubfileType that mark a thumbnail or a mask.
const NO_PAGE: u32 = 0b101;
const T4_OPTIONS: Tag = Tag::Unknown(292);
/// For one strip, which may be all of the picture.
const LONGEST_STRIP: usize = 2 << 30;

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(what) => Self::Unsupported(format!("a rare TIFF ({what})")),
            TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                damaged("it is cut short")
            }
            other => damaged(other),
        }
    }
}

fn size_of(decoder: &mut Decoder<impl Read + Seek>) -> Result<Size, Fault> {
    let (width, height) = decoder.dimensions()?;
    within_limit(Size::new(width, height))
}

pub fn pages(path: &Path) -> Result<Vec<Page>, Fault> {
    let (mut decoder, mut pages) = (Decoder::new(opened(path)?)?, Vec::new());
    for number in 0..MOST_PAGES {
        if decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.unwrap_or(0) & NO_PAGE == 0 {
            pages.push(Page { number, size: size_of(&mut decoder)? });
        }
        if decoder.more_images() {
            decoder.next_image()?;
        } else if pages.is_empty() {
            // It looks like a TIFF, and shows only its thumbnail.
            return Err(Fault::Unsupported("a camera's raw file".into()));
        } else {
            return Ok(pages);
        }
    }
    Err(Fault::Unsupported(format!("a TIFF with more than the limit of {MOST_PAGES} pages")))
}

fn at_page<R: Read + Seek>(file: R, number: usize) -> Result<Decoder<R>, Fault> {
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = LONGEST_STRIP;
    let mut decoder = Decoder::new(file)?.with_limits(limits);
    decoder.seek_to_image(number)?;
    Ok(decoder)
}

pub fn decode(path: &Path, number: usize) -> Result<Decoded, Fault> {
    let mut decoder = at_page(opened(path)?, number)?;
    let size = size_of(&mut decoder)?;
    let photometric = decoder.get_tag_unsigned(Tag::PhotometricInterpretation)?;
    let coding = Coding {
        compression: decoder.find_tag_unsigned(Tag::Compression)?.unwrap_or(1),
        t4_options: decoder.find_tag_unsigned(T4_OPTIONS)?.unwrap_or(0),
        fill_order: decoder.find_tag_unsigned(Tag::FillOrder)?.unwrap_or(1),
    };
    let has_strips = decoder.find_tag(Tag::StripOffsets)?.is_some();
    let raster = if coding.is_for_fax() && has_strips && photometric != PALETTE {
        let bits = from_fax(&mut decoder, &coding, size)?;
        let white = u8::from(photometric != WHITE_IS_ZERO);
        let bytes = bits.into_iter().map(|bit| if bit == white { 255 } else { 0 }).collect();
        Raster { size, channels: Channels::Grey, bytes }
    } else if coding.fill_order == 2 || photometric == PALETTE {
        let file = as_the_crate_takes_it(path, &mut decoder, &coding, photometric)?;
        from_samples(&mut at_page(Cursor::new(file), number)?, size, photometric)?
    } else {
        from_samples(&mut decoder, size, photometric)?
    };
    Ok(Decoded {
        raster,
        profile: decoder.get_tag_u8_vec(Tag::IccProfile).ok(),
        orientation: decoder.get_tag_u32(Tag::Orientation).ok(),
    })
}

/// Where each strip or tile begins, and its length.
fn strips(decoder: &mut Decoder<impl Read + Seek>) -> Result<Vec<(u64, u64)>, Fault> {
    let mut either =
        |one, other| decoder.get_tag_u64_vec(one).or_else(|_| decoder.get_tag_u64_vec(other));
    let starts = either(Tag::StripOffsets, Tag::TileOffsets)?;
    Ok(starts.into_iter().zip(either(Tag::StripByteCounts, Tag::TileByteCounts)?).collect())
}

fn from_fax(
    decoder: &mut Decoder<impl Read + Seek>,
    coding: &Coding,
    size: Size,
) -> Result<Vec<u8>, Fault> {
    let mut bits = Vec::new();
    for ((start, length), number) in strips(decoder)?.into_iter().zip(0..) {
        let (file, mut strip) = (decoder.inner(), Vec::new());
        file.seek(SeekFrom::Start(start)).map_err(damaged)?;
        file.take(length).read_to_end(&mut strip).map_err(damaged)?;
        let height = decoder.chunk_data_dimensions(number).1 as usize;
        bits.extend(coding.decode(strip, Size { height, ..size })?);
    }
    Ok(bits)
}

/// The crate refuses palettes, and ignores the order of bits. So it is given a copy of the file in
/// which the bits have the usual order, and a palette's numbers pass for shades of grey.
fn as_the_crate_takes_it(
    path: &Path,
    decoder: &mut Decoder<impl Read + Seek>,
    coding: &Coding,
    photometric: u8,
) -> Result<Vec<u8>, Fault> {
    const JPEG: u16 = 7;
    let (mut file, cut_short) = (std::fs::read(path).map_err(damaged)?, damaged("it is cut short"));
    if coding.fill_order == 2 && coding.compression != JPEG {
        for (start, length) in strips(decoder)? {
            let strip = file.get_mut(start as usize..start.saturating_add(length) as usize);
            for byte in strip.ok_or(cut_short.clone())? {
                *byte = byte.reverse_bits();
            }
        }
    }
    if photometric == PALETTE {
        let tag = Tag::PhotometricInterpretation.to_u16();
        let is_little = decoder.byte_order() == ByteOrder::LittleEndian;
        let tag = if is_little { tag.to_le_bytes() } else { tag.to_be_bytes() };
        // BigTIFF, whose version is 43, has wider counts and entries.
        let (count, entry, value) = if file[2..4].contains(&43) { (8, 20, 12) } else { (2, 12, 8) };
        let start = decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize) + count;
        let mut entries = file[start..].chunks_exact_mut(entry);
        let own = entries.find(|entry| entry.starts_with(&tag)).ok_or(cut_short)?;
        for byte in own[value..].iter_mut().filter(|byte| **byte == PALETTE) {
            *byte = BLACK_IS_ZERO;
        }
    }
    Ok(file)
}

/// One byte for each sample, pixel by pixel. Wider ones keep their highest bits, and narrower ones
/// their value.
fn samples(
    decoder: &mut Decoder<impl Read + Seek>,
    size: Size,
    bits: u8,
) -> Result<Vec<u8>, Fault> {
    let layout = decoder.image_buffer_layout()?;
    let is_usual = layout.sample_format == SampleFormat::Uint && [1, 2, 4, 8, 16].contains(&bits);
    if !is_usual || layout.complete_len as u64 > 10 * size.pixels() {
        return Err(Fault::Unsupported(format!(
            "a TIFF with samples of a rare kind ({bits} bits)"
        )));
    }
    let mut bytes = vec![0; layout.complete_len];
    decoder.read_image_bytes(&mut bytes)?;
    if bits == 16 {
        bytes =
            bytes.as_chunks().0.iter().map(|two| (u16::from_ne_bytes(*two) >> 8) as u8).collect();
    } else if bits < 8 {
        let (bits, rows) = (usize::from(bits), bytes.chunks(bytes.len() / size.height));
        let sample = |row: &[u8], at: usize| row[at / 8] << (at % 8) >> (8 - bits);
        bytes = rows.flat_map(|row| (0..size.width).map(|x| sample(row, x * bits))).collect();
    }
    if layout.planes > 1 {
        let planes: Vec<_> = bytes.chunks(bytes.len() / layout.planes).collect();
        let pixels = 0..planes[0].len();
        bytes = pixels.flat_map(|at| planes.iter().map(move |plane| plane[at])).collect();
    }
    Ok(bytes)
}

fn from_samples(
    decoder: &mut Decoder<impl Read + Seek>,
    size: Size,
    photometric: u8,
) -> Result<Raster, Fault> {
    let kind = decoder.colortype()?;
    let channels = match kind {
        ColorType::Gray(_) | ColorType::Multiband { bit_depth: 8.., .. } => Channels::Grey,
        ColorType::RGB(_) | ColorType::RGBA(_) | ColorType::YCbCr(_) => Channels::Rgb,
        ColorType::CMYK(_) | ColorType::CMYKA(_) => Channels::Cmyk,
        _ => return Err(Fault::Unsupported(format!("a TIFF with rare colours ({kind:?})"))),
    };
    let (bits, wanted) = (kind.bit_depth(), channels as usize);
    let mut bytes = samples(decoder, size, bits)?;
    let count = bytes.len() / size.pixels() as usize;
    if photometric == PALETTE {
        let map = decoder.get_tag_u16_vec(Tag::ColorMap)?;
        let colours = map.len() / 3;
        let colour = |at: u8| [0, 1, 2].map(|part| (map[part * colours + at as usize] >> 8) as u8);
        let bytes = bytes.into_iter().step_by(count).flat_map(colour).collect();
        return Ok(Raster { size, channels: Channels::Rgb, bytes });
    }
    if bits < 8 {
        let step = 255 / ((1 << bits) - 1);
        for grey in &mut bytes {
            *grey *= step;
        }
    }
    if matches!(kind, ColorType::YCbCr(_)) {
        colour::from_ycbcr(&mut bytes, count);
    }
    // A further sample is the opacity only if this tag says so. Film scanners put infrared there.
    let further = decoder.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
    if let (&[opacity @ (1 | 2)], true) = (&further[..], count == wanted + 1) {
        return Ok(Raster::on_white(size, channels, &bytes, opacity == 1));
    }
    if count > wanted {
        bytes = bytes.chunks_exact(count).flat_map(|pixel| &pixel[..wanted]).copied().collect();
    }
    Ok(Raster { size, channels, bytes })
}
