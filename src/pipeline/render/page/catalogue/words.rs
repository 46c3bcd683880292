//! What counts as a word in a search. `script/words.js` splits a query by the same rules, and is
//! handed the two tables.

use crate::model::vocabulary;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words are filed by this many of their first letters, so that a beginning can be searched for.
const STEM: usize = 4;
const LONGEST: usize = 40;
const APOSTROPHES: [char; 5] = ['\'', '’', '‘', 'ʼ', 'ʻ'];

/// The Latin letters that Unicode does not take for a plain letter with an accent, such as ł and ß.
pub static PLAIN_LETTERS: LazyLock<BTreeMap<char, String>> = LazyLock::new(|| {
    let latin = ('ß'..='ʯ')
        .filter(|letter| letter.is_lowercase() && [*letter].into_iter().nfkd().eq([*letter]));
    let plain = latin.map(|letter| (letter, any_ascii::any_ascii_char(letter).to_lowercase()));
    let is_word = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_lowercase());
    plain.filter(|(_, text)| is_word(text)).chain([('ς', "σ".into())]).collect()
});

pub static SPELLINGS: LazyLock<BTreeMap<char, String>> = LazyLock::new(|| {
    vocabulary::languages().iter().flat_map(|words| words.search.spellings.clone()).collect()
});

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
fn is_unspaced(letter: char) -> bool {
    let in_south_east_asia =
        matches!(letter as u32, 0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff);
    in_south_east_asia
        || matches!(letter as u32, 0x3005..=0x30ff | 0x3400..=0x9fff | 0x20000..=0x3ffff)
}

fn replaced(letters: impl Iterator<Item = char>, table: &BTreeMap<char, String>) -> String {
    let mut text = String::new();
    for letter in letters {
        match table.get(&letter) {
            Some(other) => text.push_str(other),
            None => text.push(letter),
        }
    }
    text
}

fn without_accents(text: &str) -> String {
    replaced(text.nfkd().filter(|&letter| !is_combining_mark(letter)), &PLAIN_LETTERS)
}

/// Gives each word in lower case and without accents, and after it the other ways to type it, with
/// whether it is the first. Unspaced text gives each letter with the one after it.
pub fn each_form(text: &str, mut take: impl FnMut(&str, bool)) {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return take(&text[..text.len().min(LONGEST)].to_ascii_lowercase(), true);
    }
    let letters: Vec<_> = text.nfkc().flat_map(char::to_lowercase).collect();
    let is_in_word =
        |c: &char| c.is_alphanumeric() || is_combining_mark(*c) || APOSTROPHES.contains(c);
    for stretch in letters.split(|letter| !is_in_word(letter)) {
        for run in stretch.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            let typed = String::from_iter(run);
            if is_unspaced(run[0]) {
                let run: Vec<_> = without_accents(&typed).chars().collect();
                for at in 0..run.len() {
                    take(&String::from_iter(run[at..].iter().take(2)), true);
                }
            } else {
                for (at, form) in forms(&typed).iter().enumerate() {
                    take(form, at == 0);
                }
            }
        }
    }
}

/// Its words in their first forms, with a space between them.
pub fn in_plain_words(text: &str) -> String {
    let mut words = Vec::new();
    each_form(text, |form, is_first| words.extend(is_first.then(|| form.to_owned())));
    words.join(" ")
}

/// O'Brien is also found as Brien, and Müller as Mueller.
fn forms(typed: &str) -> Vec<String> {
    let joined = typed.replace(APOSTROPHES, "");
    let spelt_out = replaced(joined.chars(), &SPELLINGS);
    let parts = typed.split(APOSTROPHES).filter(|part| part.chars().count() > 2);
    let mut forms = Vec::new();
    for form in [joined.as_str(), &spelt_out].into_iter().chain(parts) {
        let form: String = without_accents(form).chars().take(LONGEST).collect();
        if !form.is_empty() && !forms.contains(&form) {
            forms.push(form);
        }
    }
    forms
}

/// Where a word that may be a compound is filed too: backwards, so that it lies with the words
/// that end like it; and by a first part that is too short to count as a beginning.
pub fn keys_of_compound(word: &str) -> Option<[String; 2]> {
    let is_long = word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    is_long.then(|| {
        [format!("<{}", String::from_iter(word.chars().rev())), format!(">{}", &word[..3])]
    })
}

/// FNV-1a over some numbers: the letters of a word, or the hashes of a phrase's words.
#[derive(Clone, Copy)]
pub struct Phrase(u32);

impl Default for Phrase {
    fn default() -> Self {
        Self(0x811c_9dc5)
    }
}

impl Phrase {
    pub fn and(self, number: u32) -> Self {
        Self((self.0 ^ number).wrapping_mul(0x0100_0193))
    }

    /// What it is filed under. No word has a colon.
    pub fn key(self) -> String {
        format!(":{:x}", self.0)
    }
}

pub fn hash(word: &str) -> u32 {
    word.chars().fold(Phrase::default(), |hash, letter| hash.and(letter.into())).0
}

/// Which of a volume's files holds the word. Nobody looks for the beginning of a number or a key.
pub fn shard(word: &str, shards: usize) -> usize {
    let length = if word.contains(':') || word.bytes().all(|byte| byte.is_ascii_digit()) {
        usize::MAX
    } else if word.starts_with(is_unspaced) {
        1
    } else {
        STEM
    };
    let end = word.char_indices().nth(length).map_or(word.len(), |(end, _)| end);
    (hash(&word[..end]) >> 8) as usize % shards
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(text: &str) -> String {
        let mut all = String::new();
        each_form(text, |form, is_first| all.extend([if is_first { " " } else { "|" }, form]));
        all.trim().into()
    }

    #[test]
    fn case_accents_and_punctuation_do_not_count() {
        assert_eq!(listed("ÉTÉ-1900; ΟΔΟΣ οδός İzmir"), "ete 1900 οδοσ οδοσ izmir");
        assert_eq!(
            listed("Łódź Straße Œuvre Þór Đà Kırşehir"),
            "lodz strasse oeuvre thor da kirsehir"
        );
    }

    #[test]
    fn a_word_is_filed_in_each_way_that_people_type_it() {
        assert_eq!(listed("O'Brien l’église 'a' ''"), "obrien|brien leglise|eglise a");
        assert_eq!(listed("Mu\u{308}ller Ørsted"), "muller|mueller orsted|oersted");
    }

    #[test]
    fn chinese_is_split_into_pairs() {
        assert_eq!(listed("茶叶店tea。山"), "茶叶 叶店 店 tea 山");
    }

    #[test]
    fn a_word_lies_with_its_beginning() {
        assert_eq!(shard("harbours", 512), shard("harb", 512));
        assert_eq!(shard("茶叶", 512), shard("茶", 512));
        assert_ne!(shard("set:fonds-1", 512), shard("set:fonds-2", 512));
    }
}
