//! The marks by which XML formats say that an element is not for the public.
//!
//! They are known by local name alone: a wrapped or hand-made record often has the wrong namespace.

use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};
use base64::Engine;
use std::sync::LazyLock;

/// MARC fields whose first indicator 0 means private. 590 is local, and defined so by OCLC.
const PRIVATE_BY_INDICATOR: [&str; 6] = ["361", "541", "542", "561", "583", "590"];

/// MARC fields whose $x is a non-public note. 952 holds Koha's items.
#[rustfmt::skip]
const NON_PUBLIC_X: [&str; 17] = [
    "361", "526", "583", "852", "856", "857", "863", "864", "865", "866", "867", "868", "876",
    "877", "878", "885", "952",
];

/// The non-public general note of an authority record.
const NON_PUBLIC_FIELD: &str = "667";

/// Whether the attribute is there with one of these values, whatever their letter case.
fn says(element: Element, name: &str, values: &[&str]) -> bool {
    let mut named = element.attributes().filter(|given| given.name().eq_ignore_ascii_case(name));
    named.any(|given| values.iter().any(|value| given.value().trim().eq_ignore_ascii_case(value)))
}

pub fn is_private(element: Element) -> bool {
    let by_kind = match element.name() {
        "datafield" => is_private_field(element),
        "subfield" => is_private_subfield(element),
        "note" | "recordInfoNote" => is_private_note(element),
        "dmdSec" | "techMD" | "rightsMD" | "sourceMD" | "digiprovMD" => {
            says(element, "STATUS", &["deleted", "suppressed", "private", "internal"])
        }
        "mdWrap" => may_encode_marks(element),
        _ => false,
    };
    by_kind
        || says(element, "audience", &["internal"]) // EAD
        || says(element, "shareable", &["no"]) // MODS
        || says(element, "public", &["0", "false"]) // Omeka Classic
}

pub fn subfield<'a>(field: Element<'a>, code: &str) -> Option<Element<'a>> {
    field.all("subfield").find(|sub| sub.attribute("code") == Some(code))
}

/// A MARC field's tag; for an 880, that of the field which it repeats in another script.
pub fn effective_tag(field: Element<'_>) -> &str {
    let tag = field.attribute("tag").unwrap_or("").trim();
    let linked = || subfield(field, "6")?.text()?.trim().get(..3);
    if tag == "880" { linked().unwrap_or(tag) } else { tag }
}

/// What a field and its 880 share: the 01 of `880-01` and `541-01/(N`.
fn occurrence(field: Element<'_>) -> Option<&str> {
    let link = subfield(field, "6")?.text()?.trim();
    link.get(4..)?.split('/').next().filter(|number| *number != "00")
}

fn is_private_field(field: Element) -> bool {
    let tag = effective_tag(field);
    if !PRIVATE_BY_INDICATOR.contains(&tag) {
        return tag == NON_PUBLIC_FIELD;
    }
    let is_marked = |field: Element| says(field, "ind1", &["0"]);
    // The same note in another script is private too, even if its own indicator was left blank.
    let twin_is_marked = |number| {
        let mut fields = field.parent().into_iter().flat_map(Tree::elements);
        fields.any(|other| {
            is_marked(other) && effective_tag(other) == tag && occurrence(other) == Some(number)
        })
    };
    is_marked(field) || occurrence(field).is_some_and(twin_is_marked)
}

fn is_private_subfield(subfield: Element) -> bool {
    let is_in_note_field = |field| NON_PUBLIC_X.contains(&effective_tag(field));
    says(subfield, "code", &["x"]) && subfield.parent_element().is_some_and(is_in_note_field)
}

/// A note's type and label are free text. `admin` is on the Library of Congress's list for MODS.
fn is_private_note(note: Element) -> bool {
    let words = pattern!(concat!(
        "(?i)(?:^|[^a-z])(?:private|internal|non.?public|confidential|staff.only)",
        "(?:note)?(?:$|[^a-z])"
    ));
    let mut labels =
        ["type", "localtype", "displayLabel"].into_iter().filter_map(|name| note.attribute(name));
    says(note, "type", &["admin", "administrative", "admin note"])
        || labels.any(|label| words.is_match(label))
}

/// METS can wrap a record as Base64, from which no part can be cut. Any sign of a mark is enough.
fn may_encode_marks(wrap: Element) -> bool {
    static SIGNS: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        let tags = [&PRIVATE_BY_INDICATOR[..], &NON_PUBLIC_X].concat().join("|");
        let in_xml = format!(r#"=\s*["'](?:internal|private)|shareable|tag\s*=\s*["'](?:{tags})"#);
        let in_marc_directory = format!(r"\A\d{{5}}.{{19}}(?:\d{{12}})*(?:{tags})");
        regex::bytes::Regex::new(&format!("(?-u){in_xml}|{in_marc_directory}"))
            .expect("the pattern is valid")
    });
    let Some(data) = wrap.child("binData") else { return false };
    let encoded = data.content().replace(char::is_whitespace, "");
    base64::prelude::BASE64_STANDARD.decode(encoded).is_ok_and(|bytes| SIGNS.is_match(&bytes))
}

/// Whether the element is a record that calls itself deleted.
pub fn is_deleted(record: Element) -> bool {
    let states = |path, name, values: &[&str]| {
        record.select(path).into_iter().any(|part| says(part, name, values))
    };
    match record.name() {
        // Leader/05. An authority record has `s` and `x` for kinds of deletion.
        "record" => {
            let leader = record.child("leader").and_then(|leader| leader.text()).unwrap_or("");
            // Pretty-printing may indent it, but blanks may also stand for its length.
            let leader =
                if leader.starts_with(['\n', '\t']) { leader.trim_start() } else { leader };
            let [status, kind] = [5, 6].map(|position| leader.chars().nth(position).unwrap_or(' '));
            matches!((status, kind), ('d', _) | ('s' | 'x', 'z'))
        }
        "ead" => {
            let values =
                ["deleted", "deletedsplit", "deletedmerged", "deletedreplaced", "cancelled"];
            states("control/maintenancestatus", "value", &values)
        }
        "mets" => states("metsHdr", "RECORDSTATUS", &["deleted", "withdrawn"]),
        "TEI" => states("teiHeader/revisionDesc", "status", &["withdrawn"]),
        _ => false,
    }
}

/// Whether the element is a record that its catalogue keeps from the public.
pub fn is_suppressed(record: Element) -> bool {
    let states =
        |path, name, value| record.select(path).into_iter().any(|part| says(part, name, &[value]));
    let is_flagged = |field: Element| {
        let code = match field.attribute("tag") {
            Some("942") => "n",                                // Koha
            Some("999") if says(field, "ind1", &["f"]) => "t", // FOLIO
            _ => return false,
        };
        subfield(field, code).is_some_and(|flag| flag.content() == "1")
    };
    match record.name() {
        "record" => record.all("datafield").any(is_flagged),
        "mets" => states("metsHdr", "RECORDSTATUS", "suppressed"),
        "TEI" => states("teiHeader/revisionDesc", "status", "embargoed"),
        _ => false,
    }
}
