//! What counts as a word in a search. `script/words.js` splits a query by the same rules.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words are filed by this many of their first letters, so that a beginning can be searched for.
const STEM: usize = 4;
const LONGEST: usize = 40;

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
fn is_unspaced(letter: char) -> bool {
    let in_south_east_asia =
        matches!(letter as u32, 0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff);
    in_south_east_asia
        || matches!(letter as u32, 0x3005..=0x30ff | 0x3400..=0x9fff | 0x20000..=0x3ffff)
}

/// In lower case and without accents. Unspaced text gives each letter with the one after it.
pub fn words(text: &str) -> Vec<String> {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return vec![text[..text.len().min(LONGEST)].to_ascii_lowercase()];
    }
    let letters = text.nfkd().flat_map(char::to_lowercase).filter(|&c| !is_combining_mark(c));
    let letters: Vec<_> = letters.map(|c| if c == 'ς' { 'σ' } else { c }).collect();
    let mut words = Vec::new();
    for stretch in letters.split(|c| !c.is_alphanumeric()) {
        for run in stretch.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if is_unspaced(run[0]) {
                words.extend((0..run.len()).map(|start| run[start..].iter().take(2).collect()));
            } else {
                words.push(run.iter().take(LONGEST).collect());
            }
        }
    }
    words
}

/// A set is filed like a word. No real word has a colon.
pub fn for_set(spec: &str) -> String {
    format!(":{spec}")
}

/// Which of the index's files holds the word: FNV-1a over the code points of its stem.
pub fn shard(word: &str, shards: usize) -> usize {
    let length = match word.chars().next() {
        Some(':') => usize::MAX,
        Some(first) if is_unspaced(first) => 1,
        _ => STEM,
    };
    let mix = |hash: u32, letter: char| (hash ^ letter as u32).wrapping_mul(0x0100_0193);
    (word.chars().take(length).fold(0x811c_9dc5, mix) >> 8) as usize % shards
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_do_not_count() {
        assert_eq!(words("Bücher, ÉTÉ-1900; ΟΔΟΣ οδός"), ["bucher", "ete", "1900", "οδοσ", "οδοσ"]);
    }

    #[test]
    fn chinese_is_split_into_pairs() {
        assert_eq!(words("茶叶店tea。山"), ["茶叶", "叶店", "店", "tea", "山"]);
    }

    #[test]
    fn a_word_lies_with_its_beginning() {
        assert_eq!(shard("harbours", 512), shard("harb", 512));
        assert_eq!(shard("茶叶", 512), shard("茶", 512));
        assert_ne!(shard(&for_set("fonds-1"), 512), shard(&for_set("fonds-2"), 512));
    }
}
