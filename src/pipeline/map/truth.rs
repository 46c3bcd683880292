//! The ways in which people write yes and no in a field.

#[rustfmt::skip]
const YES: [&str; 18] = [
    "1", "true", "yes", "y", "t", "on", "x", "✓", "✔", "ja", "j", "wahr", "oui", "vrai", "sí", "si",
    "是", "真",
];

#[rustfmt::skip]
const NO: [&str; 16] = [
    "0", "false", "no", "n", "f", "off", "nein", "falsch", "non", "faux", "nee", "nei", "nej", "否",
    "不", "假",
];

/// Words that withhold consent without saying no.
#[rustfmt::skip]
const RESERVATIONS: [&str; 27] = [
    "-", "–", "?", "n/a", "#n/a", "null", "none", "private", "internal", "restricted", "draft",
    "hidden", "unpublished", "pending", "embargoed", "confidential", "not yet", "tbd", "privat",
    "intern", "gesperrt", "entwurf", "privé", "interne", "brouillon", "不公开", "内部",
];

const CONSENTS: [&str; 8] =
    ["public", "published", "publish", "ok", "open", "öffentlich", "publié", "公开"];

fn is_among(text: &str, words: &[&str]) -> bool {
    // A column of numbers may be formatted with decimals.
    let text = text.trim();
    let number =
        text.split_once(['.', ',']).filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
    words.contains(&&*number.map_or(text, |(whole, _)| whole).to_lowercase())
}

pub fn is_yes(text: &str) -> bool {
    is_among(text, &YES)
}

pub fn is_no(text: &str) -> bool {
    is_among(text, &NO)
}

pub fn withholds_consent(text: &str) -> bool {
    is_no(text) || is_among(text, &RESERVATIONS)
}

pub fn gives_consent(text: &str) -> bool {
    is_yes(text) || is_among(text, &CONSENTS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letter_case_spaces_and_decimals_do_not_matter() {
        assert!([" TRUE", "Ja", "1.0", "1,00", "Yes."].into_iter().all(is_yes));
        assert!(["False ", "0.00", "NEIN", "否"].into_iter().all(is_no));
        assert!(
            ["0.5", "10", "1999", "nobody", ""].iter().all(|text| !is_yes(text) && !is_no(text))
        );
    }
}
