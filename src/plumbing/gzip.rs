use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use std::borrow::Cow;
use std::io::Read;

const LARGEST: u64 = 2 << 30;

pub fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::new(2))
        .read_to_end(&mut packed)
        .expect("memory does not fail");
    packed
}

/// Bytes that are not gzip, or are damaged, come back as they are.
pub fn unpacked(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes)
        .take(LARGEST)
        .read_to_end(&mut plain)
        .map_or(bytes.into(), |_| plain.into())
}
