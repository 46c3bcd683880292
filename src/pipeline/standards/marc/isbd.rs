//! Takes off the punctuation that a catalogue card puts between and after its parts.

use crate::model::vocabulary;
use crate::plumbing::pattern::pattern;
use std::borrow::Cow;

/// Without what led on to a part that is left out.
pub fn without_separator(text: &str) -> &str {
    text.trim_end_matches([' ', '/', ':', ';', ',', '=', '，', '：', '；', '／', '،'])
}

/// Without the full stop as well, unless that ends an abbreviation, an initial or an ellipsis.
pub fn without_closing_mark(text: &str) -> &str {
    let text = without_separator(text);
    let Some(open) = text.strip_suffix(['.', '。']).filter(|rest| !rest.ends_with('.')) else {
        return text;
    };
    let word = open.rsplit([' ', '-', '.', '(', '[']).next().unwrap_or_default();
    let letters = word.chars().filter(|&c| !unicode_normalization::char::is_combining_mark(c));
    let is_initial =
        letters.count() == 1 && word.starts_with(|c: char| c.is_uppercase() || c.is_lowercase());
    let has_inner_stop = word.len() <= 2
        && open[..open.len() - word.len()].ends_with('.')
        && word.starts_with(char::is_alphabetic);
    if is_initial
        || has_inner_stop
        || vocabulary::has(|words| &words.catalogues.abbreviations, word)
    {
        text
    } else {
        without_separator(open)
    }
}

/// Without the marks that German and Austrian catalogues put around words that do not sort.
pub fn without_sorting_marks(text: &str) -> Cow<'_, str> {
    pattern!("<<([^<>]*)>>|¬([^¬]*)¬").replace_all(text, "$1$2")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_stays_only_where_it_belongs_to_the_word() {
        for (typed, meant) in [
            ("1999.", "1999"),
            ("Mill : a history /", "Mill : a history"),
            ("Wang, Mou.", "Wang, Mou"),
            ("王某.", "王某"),
            ("Mills (Fiction).", "Mills (Fiction)"),
        ] {
            assert_eq!(without_closing_mark(typed), meant);
        }
        for kept in
            ["Doe, J.", "Mill & Co.", "Washington, D.C.", "And so ...", "Doe, É.", "Ph.D.", "Why?"]
        {
            assert_eq!(without_closing_mark(kept), kept);
        }
    }
}
