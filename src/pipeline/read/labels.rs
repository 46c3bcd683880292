//! Exports name their fields by labels for people, as in "Date Created" or "Cartographer".

use crate::model::term::recognise;

#[rustfmt::skip]
const USUAL: [(&str, &[&str]); 7] = [
    ("creator", &["author", "authors", "corporate author", "artist", "cartographer", "composer",
                  "photographer"]),
    ("contributor", &["other authors"]),
    ("date", &["publication date", "creation date", "year"]),
    ("identifier", &["call number", "shelfmark"]),
    ("dcterms:alternative", &["alternative title"]),
    ("dcterms:spatial", &["spatial coverage"]),
    ("dcterms:temporal", &["temporal coverage"]),
];

/// The key of the term that a label stands for, if any.
pub fn term_for(label: &str) -> Option<String> {
    let lower = label.trim().to_lowercase();
    let usual = USUAL
        .iter()
        .filter(|(_, labels)| labels.contains(&&*lower))
        .map(|(key, _)| key.to_string());
    let joined = lower.replace(' ', "");
    let refined =
        [&joined, joined.trim_start_matches("date")].map(|name| format!("dcterms:{name}"));
    [label.to_owned()].into_iter().chain(usual).chain(refined).find(|key| recognise(key).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_find_their_terms() {
        assert_eq!(term_for("Date Created").unwrap(), "dcterms:created");
        assert_eq!(term_for("Cartographer").unwrap(), "creator");
        assert_eq!(term_for("Comments"), None);
    }
}
