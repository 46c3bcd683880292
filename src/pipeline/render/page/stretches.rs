//! Splits text at ASCII spaces and marks. Every byte of every record passes here, so it takes 64
//! at a time: a test of each byte in turn is mispredicted at the end of every word.

/// Bit n says whether byte n is an ASCII letter or digit, or part of another character.
fn mask(bytes: &[u8]) -> u64 {
    let mut flags = [0_u8; 64];
    for (flag, byte) in flags.iter_mut().zip(bytes) {
        *flag = u8::from(byte.is_ascii_alphanumeric() | !byte.is_ascii());
    }
    // The product gathers the lowest bits of eight bytes in its highest byte.
    let bits = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | bits(eight) >> 56)
}

/// The first `length` bytes as one number, if they fit. None of them is zero, so it is unique.
fn key(bytes: &[u8], length: usize) -> Option<u128> {
    let unused_bits = 8 * 16_usize.checked_sub(length)?;
    Some(match bytes.first_chunk() {
        Some(sixteen) => u128::from_be_bytes(*sixteen) >> unused_bits,
        None => bytes[..length].iter().fold(0, |key, &byte| key << 8 | u128::from(byte)),
    })
}

/// Gives `visit` each stretch, and for a short one a number that stands for it.
pub fn each(text: &str, mut visit: impl FnMut(&str, Option<u128>)) {
    let mut found = |start: usize, end: usize| {
        visit(&text[start..end], key(&text.as_bytes()[start..], end - start));
    };
    let mut start = None;
    for (number, chunk) in text.as_bytes().chunks(64).enumerate() {
        let inside = mask(chunk);
        let mut edges = inside ^ (inside << 1 | u64::from(start.is_some()));
        while edges != 0 {
            let edge = 64 * number + edges.trailing_zeros() as usize;
            match start.take() {
                Some(start) => found(start, edge),
                None => start = Some(edge),
            }
            edges &= edges - 1;
        }
    }
    start.into_iter().for_each(|start| found(start, text.len()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn it_splits_as_the_plain_way_does_and_keys_stand_for_stretches() {
        let (mut rng, mut keys, mut meanings) =
            (fastrand::Rng::with_seed(1), HashMap::new(), HashMap::new());
        for _ in 0..2000 {
            let pieces = ["a", "Z", "0", "harbours", "ü", "茶", " ", "@", "{", "\n"];
            let text: String = (0..rng.usize(..90)).map(|_| pieces[rng.usize(..10)]).collect();
            let mut found = Vec::new();
            each(&text, |stretch, key| {
                found.push(stretch.to_owned());
                assert_eq!(*keys.entry(stretch.to_owned()).or_insert(key), key);
                assert!(
                    key.is_none() || meanings.entry(key).or_insert(stretch.to_owned()) == stretch
                );
            });
            let plain = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
            assert_eq!(found, plain.filter(|one| !one.is_empty()).collect::<Vec<_>>());
        }
    }
}
