//! The ways in which people write yes and no in a field.

use crate::model::vocabulary::{has, yes_or_no};

pub fn is_yes(text: &str) -> bool {
    yes_or_no(text) == Some(true)
}

pub fn is_no(text: &str) -> bool {
    yes_or_no(text) == Some(false)
}

pub fn withholds_consent(text: &str) -> bool {
    is_no(text) || has(|words| &words.answers.reservations, text.trim_end_matches('.'))
}

pub fn gives_consent(text: &str) -> bool {
    is_yes(text) || has(|words| &words.answers.consents, text.trim_end_matches('.'))
}
