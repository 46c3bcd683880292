//! The terms that can be published: Dublin Core's elements and refinements, and EDM's links.

mod spelling;

pub use spelling::{
    RECORD_ID, Recognised, is_internal, is_own_key, recognise, recognise_translated,
};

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

#[rustfmt::skip]
const PREFIXED_ELEMENTS: [&str; 15] = [
    "dc:title", "dc:creator", "dc:subject", "dc:description", "dc:publisher", "dc:contributor",
    "dc:date", "dc:type", "dc:format", "dc:identifier", "dc:source", "dc:language", "dc:relation",
    "dc:coverage", "dc:rights",
];

/// Qualified terms, by the element that each folds into. Those under no element are for oai_qdc
/// alone.
#[rustfmt::skip]
const REFINEMENTS: [(&str, &str); 52] = [
    ("dcterms:alternative", "title"),
    ("dcterms:abstract", "description"), ("dcterms:tableOfContents", "description"),
    ("dcterms:created", "date"), ("dcterms:issued", "date"), ("dcterms:available", "date"),
    ("dcterms:valid", "date"), ("dcterms:modified", "date"), ("dcterms:dateAccepted", "date"),
    ("dcterms:dateCopyrighted", "date"), ("dcterms:dateSubmitted", "date"),
    ("edm:hasType", "type"), ("edm:type", "type"),
    ("dcterms:extent", "format"), ("dcterms:medium", "format"),
    ("dcterms:bibliographicCitation", "identifier"), ("edm:isShownAt", "identifier"),
    ("dcterms:isPartOf", "relation"), ("dcterms:hasPart", "relation"),
    ("dcterms:isVersionOf", "relation"), ("dcterms:hasVersion", "relation"),
    ("dcterms:isFormatOf", "relation"), ("dcterms:hasFormat", "relation"),
    ("dcterms:isReferencedBy", "relation"), ("dcterms:references", "relation"),
    ("dcterms:isReplacedBy", "relation"), ("dcterms:replaces", "relation"),
    ("dcterms:isRequiredBy", "relation"), ("dcterms:requires", "relation"),
    ("dcterms:conformsTo", "relation"),
    ("dcterms:spatial", "coverage"), ("dcterms:temporal", "coverage"),
    ("dcterms:license", "rights"), ("dcterms:accessRights", "rights"), ("edm:rights", "rights"),
    ("dcterms:rightsHolder", ""), ("dcterms:provenance", ""), ("dcterms:audience", ""),
    ("dcterms:mediator", ""), ("dcterms:educationLevel", ""), ("dcterms:instructionalMethod", ""),
    ("dcterms:accrualMethod", ""), ("dcterms:accrualPeriodicity", ""),
    ("dcterms:accrualPolicy", ""),
    ("edm:isShownBy", ""), ("edm:preview", ""), ("edm:object", ""), ("edm:hasView", ""),
    ("edm:dataProvider", ""), ("edm:provider", ""), ("edm:intermediateProvider", ""),
    ("edm:currentLocation", ""),
];

/// Terms are ordered as they are served: an element before its refinements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// A position in `ELEMENTS`, or past its end.
    element: u8,
    /// A position in `REFINEMENTS`.
    refinement: Option<u8>,
}

impl Term {
    pub const IDENTIFIER: Self = Self { element: 9, refinement: None };

    fn nth_element(position: usize) -> Self {
        Self { element: position as u8, refinement: None }
    }

    /// By a name that the program itself spells, such as `type` or `edm:hasView`.
    pub fn named(name: &str) -> Self {
        recognise(name).expect("the term exists").term
    }

    fn element_named(name: &str) -> Option<Self> {
        ELEMENTS
            .iter()
            .position(|element| element.eq_ignore_ascii_case(name))
            .map(Self::nth_element)
    }

    fn refinement_named(prefix: &str, name: &str) -> Option<Self> {
        let name = name.replace([' ', '_', '-'], "");
        let is_meant = |term: &str| {
            term.strip_prefix(prefix).is_some_and(|local| local.eq_ignore_ascii_case(&name))
        };
        let position = REFINEMENTS.iter().position(|(term, _)| is_meant(term))?;
        let parent = Self::element_named(REFINEMENTS[position].1);
        let parent = parent.unwrap_or(Self::nth_element(ELEMENTS.len()));
        Some(Self { refinement: Some(position as u8), ..parent })
    }

    pub fn element(self) -> Option<&'static str> {
        ELEMENTS.get(usize::from(self.element)).copied()
    }

    /// As in `dc:date`.
    pub fn prefixed_element(self) -> Option<&'static str> {
        PREFIXED_ELEMENTS.get(usize::from(self.element)).copied()
    }

    /// With its prefix, as in `dcterms:created`.
    pub fn refinement(self) -> Option<&'static str> {
        self.refinement.map(|position| REFINEMENTS[usize::from(position)].0)
    }

    pub fn is_prose(self) -> bool {
        matches!(self.element(), Some("title" | "description" | "rights"))
    }

    /// Whether a cell with a link should give its address, and not its label.
    pub fn wants_link(self) -> bool {
        const LINKS: [&str; 7] = [
            "edm:isShownAt",
            "edm:isShownBy",
            "edm:preview",
            "edm:object",
            "edm:hasView",
            "edm:rights",
            "dcterms:license",
        ];
        self == Self::IDENTIFIER || self.refinement().is_some_and(|name| LINKS.contains(&name))
    }

    /// As a mapping would write it.
    pub fn name(self) -> &'static str {
        self.refinement().or(self.element()).unwrap_or_default()
    }

    /// Whether a mapping for this term takes the place of a field recognised as `other`.
    pub fn replaces(self, other: Self) -> bool {
        self == other || (self.refinement.is_none() && self.element == other.element)
    }
}
