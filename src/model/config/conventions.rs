//! How values are written. The configuration says it for all files, and an entry of `sources` for
//! its own.

use super::section::Section;
use crate::model::values::{DayOrder, Language};

#[derive(Clone, Default)]
pub struct Conventions {
    pub normalise: bool,
    /// The language of prose that has no tag of its own.
    pub text_language: Option<Box<str>>,
    pub date_order: Option<DayOrder>,
}

/// In either spelling.
pub fn normalise(section: &mut Section) -> Option<bool> {
    section.flag("normalise").or(section.flag("normalize"))
}

impl Conventions {
    pub fn from_section(section: &mut Section, inherited: &Self) -> Self {
        let language = |text: &str| {
            let language = Language::parse(text)
                .ok_or("Write a language's code, such as en, de or zh-Hans.")?;
            let script_and_region =
                text.find(['-', '_']).filter(|&at| at <= 3).map_or("", |at| &text[at..]);
            Ok([language.tag(), &script_and_region.replace('_', "-")].concat().into())
        };
        Self {
            normalise: normalise(section).unwrap_or(inherited.normalise),
            text_language: section
                .parsed("text_language", language)
                .or(inherited.text_language.clone()),
            date_order: section.choice("date_order", &DayOrder::NAMED).or(inherited.date_order),
        }
    }
}
