//! What MARC 21, and the library systems that export it, mark as not public.

use super::{Marc, effective_tag, subfield};
use crate::model::vocabulary::is_yes;
use crate::pipeline::standards::marks::{Mark, Marks, says};
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};

/// MARC fields whose first indicator 0 means private. 590 is local, and defined so by OCLC.
const PRIVATE_BY_INDICATOR: [&str; 6] = ["361", "541", "542", "561", "583", "590"];
/// MARC fields whose $x is a non-public note. 952 holds Koha's items.
#[rustfmt::skip]
const NON_PUBLIC_X: [&str; 17] = [
    "361", "526", "583", "852", "856", "857", "863", "864", "865", "866", "867", "868", "876",
    "877", "878", "885", "952",
];
const STAFF_TAGS: &str = "541|583|59[0-9]|9[0-9][0-9]|[A-Z][0-9A-Z]{2}";

/// The non-public general note of an authority record.
const NON_PUBLIC_FIELD: &str = "667";

impl Marks for Marc {
    fn mark(&self, element: Element) -> Option<Mark> {
        match element.name() {
            "record" if element.all("datafield").any(suppresses) => Some(Mark::Suppressed),
            "record" if is_deleted(element) => Some(Mark::Deleted),
            "datafield" if is_private_field(element) => Some(Mark::Private),
            "subfield" if is_private_subfield(element) => Some(Mark::Private),
            _ => None,
        }
    }

    /// Acquisition, processing and local fields. Systems such as Aleph give their own letters as
    /// tags.
    fn staff_part(&self, element: Element) -> Option<String> {
        let tag = Some(element).filter(|one| one.name().ends_with("field")).map(effective_tag)?;
        let is_public = PRIVATE_BY_INDICATOR.contains(&tag) && says(element, "ind1", &["1"]);
        let is_for_staff = pattern!(&format!("^(?:{STAFF_TAGS})$")).is_match(tag) && tag != "LDR";
        (is_for_staff && !is_public).then(|| tag.to_owned())
    }

    fn signs(&self) -> Option<String> {
        let tags = [&PRIVATE_BY_INDICATOR[..], &NON_PUBLIC_X, &[STAFF_TAGS]].concat().join("|");
        let in_xml = format!(r#"tag\s*=\s*["'](?:{tags})"#);
        let in_binary_directory = format!(r"\A\d{{5}}.{{19}}(?:\d{{12}})*(?:{tags})");
        Some(format!("{in_xml}|{in_binary_directory}"))
    }

    fn label(&self, element: Element) -> Option<String> {
        match element.name() {
            "datafield" => Some(effective_tag(element).to_owned()),
            "subfield" => Some(format!("{} $x", effective_tag(element.parent_element()?))),
            _ => None,
        }
    }

    /// $6 and $8 only link a field to others.
    fn is_accessory(&self, element: Element) -> bool {
        element.name() == "subfield" && matches!(element.attribute("code"), Some("6" | "8"))
    }
}

/// What a field and its 880 share: the 01 of `880-01` and `541-01/(N`.
fn occurrence(field: Element<'_>) -> Option<&str> {
    let link = subfield(field, "6")?.text()?.trim();
    link.get(4..)?.split('/').next().filter(|number| *number != "00")
}

fn is_private_field(field: Element) -> bool {
    let tag = effective_tag(field);
    if !PRIVATE_BY_INDICATOR.contains(&tag) {
        return tag == NON_PUBLIC_FIELD || (tag == "952" && has_folio_flag(field));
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

/// Leader/05 says so. An authority record has `s` and `x` for kinds of deletion.
fn is_deleted(record: Element) -> bool {
    let leader = record.child("leader").and_then(|leader| leader.text()).unwrap_or("");
    // Pretty-printing may indent it, but blanks may also stand for its length.
    let leader = if leader.starts_with(['\n', '\t']) { leader.trim_start() } else { leader };
    let [status, kind] = [5, 6].map(|position| leader.chars().nth(position).unwrap_or(' '));
    matches!((status, kind), ('d', _) | ('s' | 'x', 'z'))
}

/// Koha has its flag in 942 $n.
fn suppresses(field: Element) -> bool {
    match field.attribute("tag") {
        Some("942") => subfield(field, "n").is_some_and(|flag| is_yes(&flag.content())),
        Some("999") => has_folio_flag(field),
        _ => false,
    }
}

/// FOLIO suppresses a record in 999 and a copy in 952. Koha's 952 $t is a copy's number.
fn has_folio_flag(field: Element) -> bool {
    says(field, "ind1", &["f"]) && subfield(field, "t").is_some_and(|flag| flag.content() == "1")
}
