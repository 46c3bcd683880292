//! Guesses an entry of `sources` for a group of files. The guesses are written down for a person
//! to read.

use super::survey::{FieldSurvey, FileGroup, SEPARATORS};
use crate::model::term::{ELEMENTS, is_internal, is_own_key, recognise};
use serde::Serialize;

const IDS: [&str; 12] = [
    "objectid",
    "pid",
    "o:id",
    "legacyid",
    "uuid",
    "identifier",
    "dc.identifier",
    "dcterms:identifier",
    "handle",
    "rowid",
    "shelfmark",
    "filename",
];

/// Names that usually mean an element, but not surely enough to be published without being mapped.
const LIKELY: [(&str, &[&str]); 11] = [
    ("title", &["label", "titel", "titre", "headline"]),
    (
        "creator",
        &[
            "author",
            "authors",
            "artist",
            "photographer",
            "autor",
            "verfasser",
            "maker",
            "author.name",
            "authors.name",
        ],
    ),
    ("subject", &["keywords", "keyword", "tags", "topics", "schlagworte", "subjectaccesspoints"]),
    ("description", &["abstract", "summary", "beschreibung", "scopeandcontent"]),
    ("date", &["_date", "year", "datum", "jahr", "eventdates"]),
    ("type", &["genre", "object_type"]),
    ("format", &["medium", "extent", "dimensions", "extentandmedium"]),
    ("identifier", &["url", "link", "doi", "isbn", "shelfmark", "signatur"]),
    ("language", &["sprache"]),
    ("coverage", &["location", "place", "ort", "placeaccesspoints"]),
    ("rights", &["rightsstatement", "license", "licence", "license.url", "lizenz"]),
];

#[derive(Serialize)]
pub struct Proposal {
    pub files: String,
    pub rows: usize,
    records: Option<String>,
    id: Option<String>,
    pub lacks_id: bool,
    separator: Option<&'static str>,
    skip_if: Option<String>,
    only_if: Option<String>,
    html: bool,
    recognised: Vec<String>,
    fields: Vec<(&'static str, Vec<String>)>,
    /// Each with the number of records that fill it.
    pub unplaced: Vec<(String, usize)>,
}

fn pattern(group: &FileGroup) -> String {
    let first = &group.files[0];
    if group.files.len() == 1 {
        return format!(
            "{}{}",
            if first.contains('/') { "" } else { "./" },
            globset::escape(first)
        );
    }
    let folder = first
        .match_indices('/')
        .map(|(end, _)| &first[..=end])
        .rfind(|folder| group.files.iter().all(|file| file.starts_with(folder)));
    format!(
        "{}*.{}",
        folder.map(|folder| globset::escape(folder) + "**/").unwrap_or_default(),
        first.rsplit('.').next().unwrap_or_default()
    )
}

fn element_of(field: &FieldSurvey) -> Option<&'static str> {
    recognise(&field.name)?.term.element()
}

fn likely_element(field: &FieldSurvey, group: &FileGroup) -> Option<&'static str> {
    let by_name = |name: &str| {
        LIKELY
            .iter()
            .find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
            .map(|&(element, _)| element)
    };
    // As in `ground_truth.title`, `o:title` or `English Title`, where nothing else gives that
    // element.
    let by_ending = || {
        let (_, ending) = field.name.rsplit_once(['.', ':', ' '])?;
        let element = recognise(ending)
            .and_then(|key| key.term.element())
            .or(by_name(ending).filter(|_| !field.name.contains(' ')))?;
        group.fields.iter().all(|other| element_of(other) != Some(element)).then_some(element)
    };
    by_name(&field.name).or_else(by_ending).filter(|_| recognise(&field.name).is_none())
}

/// The field's name, or a template where it is only a first name.
fn source_of(field: &FieldSurvey, group: &FileGroup) -> String {
    let surname = field
        .name
        .strip_suffix(".name")
        .and_then(|person| group.field(&format!("{person}.surname")));
    surname
        .map_or(field.name.clone(), |surname| format!("{{{}}}, {{{}}}", surname.name, field.name))
}

/// None for files in which nothing looks like a record.
pub fn propose(group: &FileGroup) -> Option<Proposal> {
    let name_of = |name| group.field(name).map(|field| field.name.clone());
    let skip_if = name_of("objectid").and(name_of("parentid"));
    let children =
        skip_if.as_ref().and_then(|name| group.field(name)).map_or(0, |field| field.filled);
    let is_unique = |field: &&FieldSurvey| {
        field.filled + children >= group.rows
            && field.distinct.len() == field.filled
            && field.longest <= 200
    };
    let needs_id = group.needs_id
        && group.field("id").filter(is_unique).is_none()
        && group.field("oai_identifier").is_none();
    let ends_in_id = |field: &&FieldSurvey| field.name.to_lowercase().ends_with("id");
    let id = IDS
        .iter()
        .filter_map(|name| group.field(name))
        .chain(group.fields.iter().filter(ends_in_id))
        .find(is_unique)
        .filter(|_| needs_id);
    let id = id.map(|field| field.name.clone());
    let only_if = name_of("o:is_public");

    let meaning = |field: &FieldSurvey| element_of(field).or(likely_element(field, group));
    let mapped = |&element: &&'static str| {
        let fields: Vec<_> =
            group.fields.iter().filter(|field| meaning(field) == Some(element)).collect();
        fields
            .iter()
            .any(|field| element_of(field).is_none())
            .then(|| (element, fields.iter().map(|field| source_of(field, group)).collect()))
    };
    let lists = || {
        group.fields.iter().filter(|field| {
            group.is_table
                && meaning(field)
                    .is_some_and(|element| !["title", "description", "rights"].contains(&element))
        })
    };
    let uses = |position: usize| lists().map(|field| field.separated[position]).sum::<usize>();
    let is_placed = |field: &FieldSurvey| {
        meaning(field).is_some()
            || is_own_key(&field.name)
            || is_internal(&field.name)
            || [&id, &skip_if, &only_if].contains(&&Some(field.name.clone()))
    };
    group.fields.iter().any(|field| meaning(field).is_some()).then(|| Proposal {
        files: pattern(group),
        rows: group.rows,
        records: group.records.clone(),
        lacks_id: needs_id && id.is_none(),
        separator: (0..SEPARATORS.len())
            .rev()
            .max_by_key(|&position| uses(position))
            .filter(|&position| uses(position) > 0)
            .map(|position| SEPARATORS[position]),
        html: group.fields.iter().any(|field| field.has_html && meaning(field).is_some()),
        recognised: group
            .fields
            .iter()
            .filter(|field| element_of(field).is_some())
            .map(|field| field.name.clone())
            .collect(),
        fields: ELEMENTS.iter().filter_map(mapped).collect(),
        unplaced: group
            .fields
            .iter()
            .filter(|field| !is_placed(field))
            .map(|field| (field.name.clone(), field.filled))
            .collect(),
        id: id.clone(),
        skip_if: skip_if.clone(),
        only_if: only_if.clone(),
    })
}
