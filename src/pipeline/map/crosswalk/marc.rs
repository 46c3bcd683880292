//! After the Library of Congress's crosswalk from MARC 21 to Dublin Core.

use super::{Derived, joined, words};
use crate::plumbing::xml::{Element, Tree};

/// A key, the tags that feed it, their subfields, and what joins those.
#[rustfmt::skip]
const FIELDS: [(&str, &[&str], &str, &str); 21] = [
    ("title", &["245"], "abfgknps", " "),
    ("dcterms:alternative", &["246"], "abnp", " "),
    ("creator", &["100", "110", "111"], "abcdqn", " "),
    ("contributor", &["700", "710", "711", "720"], "abcdqn", " "),
    ("subject", &["600", "610", "611", "630", "650", "653"], "abcdqtvxyz", "--"),
    ("subject", &["050", "060", "080", "082"], "a", " "),
    ("dcterms:abstract", &["520"], "ab", " "),
    ("dcterms:tableOfContents", &["505"], "agrt", " "),
    ("publisher", &["260", "264"], "ab", " "),
    ("date", &["260", "264"], "cg", " "),
    ("type", &["655"], "a", " "),
    ("dcterms:extent", &["300"], "abc", " "),
    ("format", &["340"], "a", " "),
    ("format", &["856"], "q", " "),
    ("identifier", &["020", "022", "024"], "a", " "),
    ("source", &["534", "786"], "ot", " "),
    ("relation", &["490", "530", "760", "762", "765", "767", "770", "772", "773",
        "774", "775", "776", "777", "780", "785", "787"], "aot", " "),
    ("dcterms:spatial", &["651", "662", "751", "752"], "abcdxz", "--"),
    ("dcterms:temporal", &["648"], "a", " "),
    ("rights", &["506", "540"], "af", " "),
    ("rights", &["506", "540"], "u", " "),
];

/// Notes that another element takes, or that are the library's own business.
const NOT_DESCRIPTIONS: [&str; 9] = ["505", "506", "520", "530", "534", "540", "541", "546", "583"];

fn subfields<'a>(field: Element<'a>, codes: &'a str) -> impl Iterator<Item = String> + 'a {
    field
        .all("subfield")
        .filter(move |sub| {
            sub.attribute("code").is_some_and(|code| code.len() == 1 && codes.contains(code))
        })
        .map(words)
}

/// Without the punctuation that led on to a subfield which is left out.
fn unpunctuated(text: &str) -> String {
    text.trim_end_matches([' ', '/', ':', ';', ',', '=']).to_owned()
}

fn resource_type(leader: &str) -> &'static str {
    match leader.as_bytes().get(6) {
        Some(b'a' | b'c' | b'd' | b't') => "Text",
        Some(b'e' | b'f' | b'g' | b'k') => "Image",
        Some(b'i' | b'j') => "Sound",
        Some(b'm') => "Software",
        Some(b'p') => "Collection",
        Some(b'r') => "PhysicalObject",
        _ => "",
    }
}

pub fn read(record: Element, out: &mut Derived) {
    let control = |tag| {
        record
            .all("controlfield")
            .find(|field| field.attribute("tag") == Some(tag))
            .and_then(|field| field.text())
            .unwrap_or("")
    };
    out.offer_id(control("001").to_owned());
    out.add(
        "type",
        resource_type(record.child("leader").and_then(|leader| leader.text()).unwrap_or("")).into(),
    );
    let fixed = |range, valid: fn(&u8) -> bool| {
        control("008")
            .get(range)
            .filter(|part: &&str| part.as_bytes().iter().all(valid))
            .unwrap_or("")
            .to_owned()
    };
    out.add("language", fixed(35..38, u8::is_ascii_lowercase));
    for field in record.all("datafield") {
        let tag = field.attribute("tag").unwrap_or("");
        for &(key, _, codes, separator) in FIELDS.iter().filter(|(_, tags, ..)| tags.contains(&tag))
        {
            out.add(key, unpunctuated(&joined(subfields(field, codes), separator)));
        }
        // A first indicator of 0 marks these notes as private.
        let is_private = ["542", "561"].contains(&tag) && field.attribute("ind1") == Some("0");
        match tag {
            "041" => subfields(field, "a").for_each(|code| out.add("language", code)),
            "856" => subfields(field, "u").for_each(|link| out.add("identifier", link)),
            _ if ("500".."590").contains(&tag)
                && !NOT_DESCRIPTIONS.contains(&tag)
                && !is_private =>
            {
                out.add("description", joined(subfields(field, "a"), " "));
            }
            _ => {}
        }
    }
    if !out.has("date") {
        out.add("date", fixed(7..11, u8::is_ascii_digit));
    }
}
