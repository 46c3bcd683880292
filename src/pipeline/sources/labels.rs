//! Exports name their fields by labels for people, as in "Date Created" or "Cartographer".

use crate::model::term::{recognise, recognise_label};

/// The key of the term that a label stands for, if any.
pub fn term_for(label: &str) -> Option<String> {
    let name = if recognise(label).is_some() { label } else { recognise_label(label)?.name() };
    Some(name.to_owned())
}
