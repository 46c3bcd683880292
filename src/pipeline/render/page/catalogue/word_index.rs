//! Each word of a volume, with the records that hold it.

use super::holders::{Filing, Holder};
use super::words::{self, Phrase};
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_128;

/// A word's number in the filing, and its hash unless it is only another form of the word before.
type Form = (u32, Option<u32>);

#[derive(Default)]
pub struct WordIndex {
    pub filing: Filing,
    /// A long word may be several.
    joins_words: bool,
    /// Where `numbers` has the words of each text, by its hash. Much of an archive's text is the
    /// same in many records.
    texts: foldhash::HashMap<u128, (Range<usize>, Phrase)>,
    numbers: Vec<u32>,
    /// Where `forms` has the words of each short stretch between two marks. Most stretches recur,
    /// and a number is far quicker to look up than a text.
    stretches: foldhash::HashMap<u128, (u32, u32)>,
    forms: Vec<Form>,
}

impl WordIndex {
    pub fn new(joins_words: bool) -> Self {
        Self { joins_words, ..Self::default() }
    }

    /// Files its words, and gives the phrase that they make.
    pub fn add_text(&mut self, text: &str, holder: Holder) -> Phrase {
        let hash = xxh3_128(text.as_bytes());
        let (words, phrase) = self.texts.get(&hash).cloned().unwrap_or_else(|| {
            let split = self.split(text);
            self.texts.insert(hash, split.clone());
            split
        });
        for &number in &self.numbers[words] {
            self.filing.add_to(number, holder);
        }
        phrase
    }

    fn split(&mut self, text: &str) -> (Range<usize>, Phrase) {
        let first_word = self.numbers.len();
        // The key is the stretch's bytes, of which none is zero.
        let (mut start, mut key, mut phrase) = (0, 0, Phrase::default());
        for at in 0..=text.len() {
            let byte = text.as_bytes().get(at).copied().unwrap_or(b' ');
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() || byte == b'\'' {
                key = key << 8 | u128::from(byte);
                continue;
            }
            if start < at {
                let (first, end) = self.forms_of(&text[start..at], key);
                for &(number, hash) in &self.forms[first as usize..end as usize] {
                    self.numbers.push(number);
                    phrase = hash.map_or(phrase, |hash| phrase.and(hash));
                }
            }
            (start, key) = (at + 1, 0);
        }
        (first_word..self.numbers.len(), phrase)
    }

    fn forms_of(&mut self, stretch: &str, key: u128) -> (u32, u32) {
        let is_short = stretch.len() <= size_of::<u128>();
        if is_short && let Some(&range) = self.stretches.get(&key) {
            return range;
        }
        let first = self.forms.len() as u32;
        words::each_form(stretch, |form, is_first| {
            self.forms.push((self.filing.number_of(form), is_first.then(|| words::hash(form))));
            if self.joins_words {
                let keys = words::keys_of_compound(form).into_iter().flatten();
                self.forms.extend(keys.map(|key| (self.filing.number_of(&key), None)));
            }
        });
        let range = (first, self.forms.len() as u32);
        if is_short {
            self.stretches.insert(key, range);
        }
        range
    }
}

#[cfg(test)]
mod tests {
    use super::super::holders::Weight;
    use super::*;

    #[test]
    fn a_phrase_is_known_by_its_words() {
        let mut index = WordIndex::default();
        let mut key = |text| index.add_text(text, (0, Weight::Other)).key();
        assert_eq!(key("MS Müller 1/2"), key("ms-muller—1.2"));
        assert_ne!(key("MS 1/2"), key("MS 12"));
    }
}
