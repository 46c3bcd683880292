//! The terms that can be published, and the spellings by which a field is known to mean one.

use crate::pipeline::read::node::same_key;

pub const ELEMENTS: [&str; 15] = [
    "title",
    "creator",
    "subject",
    "description",
    "publisher",
    "contributor",
    "date",
    "type",
    "format",
    "identifier",
    "source",
    "language",
    "relation",
    "coverage",
    "rights",
];

/// Qualified terms, by the element that each folds into. Those under no element are for oai_qdc alone.
#[rustfmt::skip]
const REFINEMENTS: [(&str, &str); 52] = [
    ("dcterms:alternative", "title"),
    ("dcterms:abstract", "description"), ("dcterms:tableOfContents", "description"),
    ("dcterms:created", "date"), ("dcterms:issued", "date"), ("dcterms:available", "date"), ("dcterms:valid", "date"),
    ("dcterms:modified", "date"), ("dcterms:dateAccepted", "date"), ("dcterms:dateCopyrighted", "date"),
    ("dcterms:dateSubmitted", "date"),
    ("edm:hasType", "type"), ("edm:type", "type"),
    ("dcterms:extent", "format"), ("dcterms:medium", "format"),
    ("dcterms:bibliographicCitation", "identifier"), ("edm:isShownAt", "identifier"),
    ("dcterms:isPartOf", "relation"), ("dcterms:hasPart", "relation"), ("dcterms:isVersionOf", "relation"),
    ("dcterms:hasVersion", "relation"), ("dcterms:isFormatOf", "relation"), ("dcterms:hasFormat", "relation"),
    ("dcterms:isReferencedBy", "relation"), ("dcterms:references", "relation"), ("dcterms:isReplacedBy", "relation"),
    ("dcterms:replaces", "relation"), ("dcterms:isRequiredBy", "relation"), ("dcterms:requires", "relation"),
    ("dcterms:conformsTo", "relation"),
    ("dcterms:spatial", "coverage"), ("dcterms:temporal", "coverage"),
    ("dcterms:license", "rights"), ("dcterms:accessRights", "rights"), ("edm:rights", "rights"),
    ("dcterms:rightsHolder", ""), ("dcterms:provenance", ""), ("dcterms:audience", ""), ("dcterms:mediator", ""),
    ("dcterms:educationLevel", ""), ("dcterms:instructionalMethod", ""), ("dcterms:accrualMethod", ""),
    ("dcterms:accrualPeriodicity", ""), ("dcterms:accrualPolicy", ""),
    ("edm:isShownBy", ""), ("edm:preview", ""), ("edm:object", ""), ("edm:hasView", ""), ("edm:dataProvider", ""),
    ("edm:provider", ""), ("edm:intermediateProvider", ""), ("edm:currentLocation", ""),
];

/// In the order of [`ELEMENTS`].
const CHINESE: [&[&str]; 15] = [
    &["名称", "题名", "标题", "名稱", "題名", "標題"],
    &["创作者", "创建者", "創作者"],
    &["主题", "主題"],
    &["描述"],
    &["出版者"],
    &["其他责任者", "贡献者", "其他責任者", "貢獻者"],
    &["日期"],
    &["类型", "類型"],
    &["格式"],
    &["标识符", "識別碼"],
    &["来源", "來源"],
    &["语种", "语言", "語言"],
    &["关联", "關聯"],
    &["覆盖范围", "时空范围", "涵蓋範圍"],
    &["权限", "權限"],
];

/// The keys by which a record speaks of itself.
const OWN_KEYS: [&str; 6] = ["id", "sets", "datestamp", "deleted", "oai_identifier", "about"];

pub fn is_own_key(key: &str) -> bool {
    OWN_KEYS.iter().any(|own| same_key(own, key))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// A position in `ELEMENTS`, or past its end.
    element: usize,
    /// A position in `REFINEMENTS`.
    refinement: Option<usize>,
}

impl Term {
    pub const IDENTIFIER: Self = Self { element: 9, refinement: None };

    fn element_named(name: &str) -> Option<Self> {
        let element = ELEMENTS.iter().position(|element| element.eq_ignore_ascii_case(name))?;
        Some(Self { element, refinement: None })
    }

    fn refinement_named(prefix: &str, name: &str) -> Option<Self> {
        let name = name.replace([' ', '_', '-'], "");
        let is_meant = |term: &str| {
            term.strip_prefix(prefix).is_some_and(|local| local.eq_ignore_ascii_case(&name))
        };
        let position = REFINEMENTS.iter().position(|(term, _)| is_meant(term))?;
        let element = Self::element_named(REFINEMENTS[position].1)
            .map_or(ELEMENTS.len(), |term| term.element);
        Some(Self { element, refinement: Some(position) })
    }

    pub fn element(self) -> Option<&'static str> {
        ELEMENTS.get(self.element).copied()
    }

    /// With its prefix, as in `dcterms:created`.
    pub fn refinement(self) -> Option<&'static str> {
        self.refinement.map(|position| REFINEMENTS[position].0)
    }

    /// The order in which terms are served: an element before its refinements.
    pub fn rank(self) -> (usize, Option<usize>) {
        (self.element, self.refinement)
    }

    pub fn is_served(self, qualified_dc: bool) -> bool {
        qualified_dc || self.element().is_some()
    }

    pub fn is_prose(self) -> bool {
        matches!(self.element(), Some("title" | "description" | "rights"))
    }

    /// Whether a mapping for this term takes the place of a field recognised as `other`.
    pub fn replaces(self, other: Self) -> bool {
        self == other || (self.refinement.is_none() && self.element == other.element)
    }
}

pub struct Key<'k> {
    pub term: Term,
    pub lang: Option<&'k str>,
}

/// A key's name without its `[language]` and its Dublin Core prefix, and whether it had such a
/// prefix.
fn dissect(key: &str) -> (String, Option<&str>, bool) {
    let key = key.trim();
    let (name, lang) = match key.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((name, lang)) => (name, Some(lang)),
        None => (key, None),
    };
    let name = name.trim().to_lowercase();
    let prefixes = ["dcterms", "dct", "dc", "dublin core"];
    match prefixes
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix([':', '.', '_', ' ', '-']))
    {
        Some(rest) => (rest.trim().to_owned(), lang, true),
        None => (name, lang, false),
    }
}

/// The field under which XML readers offer the id that a record carries, for use in a mapping.
pub const RECORD_ID: &str = "record_id";

/// Fields that are neither published nor reported. DSpace keeps submitters' addresses in its
/// provenance.
pub fn is_internal(key: &str) -> bool {
    key == RECORD_ID || dissect(key).0 == "description.provenance"
}

pub fn recognise(key: &str) -> Option<Key<'_>> {
    if let Some(term) = Term::element_named(key) {
        return Some(Key { term, lang: None });
    }
    if is_own_key(key) || is_internal(key) {
        return None;
    }
    let (name, lang, prefixed) = dissect(key);
    let singular = name.strip_suffix("(s)").or(name.strip_suffix('s')).unwrap_or(&name);
    let chinese = || {
        CHINESE
            .iter()
            .position(|names| names.contains(&&*name))
            .map(|element| Term { element, refinement: None })
    };
    let refined = || match (
        name.strip_prefix("edm").and_then(|rest| rest.strip_prefix([':', '.', '_'])),
        name.split_once('.'),
    ) {
        (Some(local), _) => Term::refinement_named("edm:", local),
        (None, _) if !prefixed => None,
        (None, Some(("contributor", "author"))) => Term::element_named("creator"),
        (None, Some((element, qualifier))) => {
            let plain = Term::element_named(element)?;
            Some(
                Term::refinement_named("dcterms:", qualifier)
                    .filter(|term| term.element == plain.element)
                    .unwrap_or(plain),
            )
        }
        (None, None) => Term::refinement_named("dcterms:", &name),
    };
    let term = Term::element_named(&name)
        .or_else(|| Term::element_named(singular))
        .or_else(chinese)
        .or_else(refined)?;
    Some(Key { term, lang })
}
