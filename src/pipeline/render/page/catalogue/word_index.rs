//! Each word of a volume, with the records that hold it.

use super::holders::{Filing, Holder};
use super::words::{self, Phrase};

/// A word's number in the filing, and its hash unless it is only another form of the word before.
type Form = (u32, Option<u32>);

#[derive(Default)]
pub struct WordIndex {
    pub filing: Filing,
    /// Where `forms` has the words of each short stretch between two marks. Most stretches recur,
    /// and a number is far quicker to look up than a text.
    known: foldhash::HashMap<u128, (u32, u32)>,
    forms: Vec<Form>,
}

impl WordIndex {
    /// Files its words, and gives the phrase that they make.
    pub fn add_text(&mut self, text: &str, holder: Holder) -> Phrase {
        // The key is the stretch's bytes, of which none is zero.
        let (mut start, mut key, mut phrase) = (0, 0, Phrase::default());
        for (at, byte) in text.bytes().chain([b' ']).enumerate() {
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() || byte == b'\'' {
                key = key << 8 | u128::from(byte);
                continue;
            }
            if start < at {
                let (first, end) = self.forms_of(&text[start..at], key);
                for &(number, hash) in &self.forms[first as usize..end as usize] {
                    self.filing.add_to(number, holder);
                    phrase = hash.map_or(phrase, |hash| phrase.and(hash));
                }
            }
            (start, key) = (at + 1, 0);
        }
        phrase
    }

    fn forms_of(&mut self, stretch: &str, key: u128) -> (u32, u32) {
        let is_short = stretch.len() <= size_of::<u128>();
        if is_short && let Some(&range) = self.known.get(&key) {
            return range;
        }
        let first = self.forms.len() as u32;
        words::each_form(stretch, |form, is_first| {
            self.forms.push((self.filing.number_of(form), is_first.then(|| words::hash(form))));
        });
        let range = (first, self.forms.len() as u32);
        if is_short {
            self.known.insert(key, range);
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
