//! Languages, by any ISO 639 code or by name.

use super::{by_name, folded};
use crate::model::vocabulary;
use crate::plumbing::pattern::pattern;
use std::collections::HashMap;
use std::sync::LazyLock;

/// The codes that libraries use, where they differ from those of ISO 639-3.
#[rustfmt::skip]
const BIBLIOGRAPHIC: [(&str, &str); 20] = [
    ("alb", "sqi"), ("arm", "hye"), ("baq", "eus"), ("bur", "mya"), ("chi", "zho"), ("cze", "ces"),
    ("dut", "nld"), ("fre", "fra"), ("geo", "kat"), ("ger", "deu"), ("gre", "ell"), ("ice", "isl"),
    ("mac", "mkd"), ("mao", "mri"), ("may", "msa"), ("per", "fas"), ("rum", "ron"), ("slo", "slk"),
    ("tib", "bod"), ("wel", "cym"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(isolang::Language);

impl Language {
    /// The languages that a text names; none unless every part of it is one.
    pub fn all_in(text: &str) -> Option<Vec<Self>> {
        let parts = || {
            pattern!(&{
                // A script without spaces has none around its "and" either.
                let spaced = |word: &str| {
                    if word.chars().all(|c| c > '\u{2e80}') {
                        word.into()
                    } else {
                        format!(" {word} ")
                    }
                };
                format!(
                    "[;,/|+&、，；]|{}",
                    vocabulary::any_of(vocabulary::list(|words| &words.and).map(spaced))
                )
            })
            .split(text)
            .filter(|part| !part.trim().is_empty())
        };
        let all =
            Self::parse(text).map(|one| vec![one]).or_else(|| parts().map(Self::parse).collect());
        all.filter(|all| !all.is_empty())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        // As in http://id.loc.gov/vocabulary/iso639-2/ger.
        let text = if text.contains("://") {
            text.trim_end_matches('/').rsplit('/').next()?
        } else {
            text
        };
        let tag = pattern!(r"^([A-Za-z]{2,3})(?:[-_](?:[A-Za-z]{2}|[A-Za-z]{4}|[0-9]{3}))*$")
            .captures(text);
        tag.and_then(|tag| Self::by_code(&tag[1].to_lowercase())).or_else(|| Self::by_name(text))
    }

    fn by_code(code: &str) -> Option<Self> {
        let code = BIBLIOGRAPHIC
            .iter()
            .find(|(library, _)| *library == code)
            .map_or(code, |(_, usual)| usual);
        isolang::Language::from_639_1(code)
            .or_else(|| isolang::Language::from_639_3(code))
            .map(Self)
    }

    fn by_name(text: &str) -> Option<Self> {
        static KNOWN: LazyLock<HashMap<String, &str>> =
            LazyLock::new(|| by_name(vocabulary::names(|words| &words.languages.names)));
        static ENGLISH: LazyLock<HashMap<String, isolang::Language>> = LazyLock::new(|| {
            let mut all: Vec<_> = isolang::languages().collect();
            // Of two with one name, that with a two-letter code is meant, and so comes last.
            all.sort_by_key(|language| language.to_639_1().is_some());
            all.into_iter().map(|language| (folded(language.to_name()), language)).collect()
        });
        let name = Some(text).filter(|text| text.len() < 100).map(folded)?;
        let stem = vocabulary::list(|words| &words.languages.endings)
            .find_map(|ending| name.strip_suffix(ending));
        let listed = KNOWN.get(&name).or_else(|| KNOWN.get(stem?));
        listed
            .and_then(|code| Self::by_code(code))
            .or_else(|| ENGLISH.get(&name).copied().map(Self))
    }

    /// Of ISO 639-3.
    pub fn code(self) -> &'static str {
        self.0.to_639_3()
    }

    /// As `xml:lang` and Europeana want it: two letters where there are such.
    pub fn tag(self) -> &'static str {
        self.0.to_639_1().unwrap_or(self.code())
    }

    /// Of ISO 639-2/B, which has the languages with a two-letter code, and some others.
    pub fn library_code(self) -> Option<&'static str> {
        const OTHERS: &str =
            "ang enm frm fro frr frs gmh goh grc gsw hsb dsb lad mnc mul nds und zxx";
        let code = self.code();
        let is_listed = (self.0.to_639_1().is_some() && code != "hbs")
            || OTHERS.split(' ').any(|other| other == code);
        is_listed.then(|| {
            BIBLIOGRAPHIC
                .iter()
                .find(|(_, usual)| *usual == code)
                .map_or(code, |(library, _)| library)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(text: &str) -> Option<String> {
        Some(
            Language::all_in(text)?
                .iter()
                .map(|language| language.code())
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    #[test]
    fn codes_and_names_in_four_languages() {
        for text in ["de", "ger", "DEU", "de_CH", "German", "deutsch", "Allemand", "德语", "德文"]
        {
            assert_eq!(codes(text).as_deref(), Some("deu"), "{text}");
        }
        assert_eq!(codes("Französisch und Latein; 中文").as_deref(), Some("fra lat zho"));
        assert_eq!(
            ["German, mostly", "n/a", ";", "Klingonisch"].map(codes),
            [None, None, None, None]
        );
        assert_eq!(Language::parse("zh-Hans").unwrap().library_code(), Some("chi"));
    }

    #[test]
    fn each_listed_name_has_a_real_code() {
        assert!(
            vocabulary::names(|words| &words.languages.names)
                .all(|(code, _)| Language::by_code(code).is_some())
        );
    }
}
