//! The terms that can be published: Dublin Core's elements and refinements, and EDM's links.

mod spelling;

pub use spelling::{
    OwnKey, RECORD_ID, Recognised, is_internal, is_own_key, recognise, recognise_label,
    recognise_translated,
};

/// Each line gives a term, its name, and the element that it folds into.
macro_rules! terms {
    ($($term:ident = $name:literal $(in $element:ident)?,)*) => {
        /// Terms are ordered as they are served: an element comes before its refinements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Term {
            $($term,)*
        }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$term,)*];

            /// The name as a mapping has it, such as `date` or `dcterms:created`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$term => $name,)*
                }
            }

            /// The name as XML has it, such as `dc:date` or `dcterms:created`.
            pub fn prefixed(self) -> &'static str {
                match self {
                    $(Self::$term if self.element() == Some(self) => concat!("dc:", $name),)*
                    _ => self.name(),
                }
            }

            /// Its start tag and its end tag.
            pub fn tags(self) -> (&'static str, &'static str) {
                match self {
                    $(Self::$term if self.element() == Some(self) => {
                        (concat!("<dc:", $name, ">"), concat!("</dc:", $name, ">"))
                    })*
                    $(Self::$term => (concat!("<", $name, ">"), concat!("</", $name, ">")),)*
                }
            }

            /// The element that stands for the term in simple Dublin Core.
            pub fn element(self) -> Option<Self> {
                match self {
                    $($(Self::$term => Some(Self::$element),)?)*
                    _ => None,
                }
            }
        }
    };
}

terms! {
    Title = "title" in Title,
    Alternative = "dcterms:alternative" in Title,
    Creator = "creator" in Creator,
    Subject = "subject" in Subject,
    Description = "description" in Description,
    Abstract = "dcterms:abstract" in Description,
    TableOfContents = "dcterms:tableOfContents" in Description,
    Publisher = "publisher" in Publisher,
    Contributor = "contributor" in Contributor,
    Date = "date" in Date,
    Created = "dcterms:created" in Date,
    Issued = "dcterms:issued" in Date,
    Available = "dcterms:available" in Date,
    Valid = "dcterms:valid" in Date,
    Modified = "dcterms:modified" in Date,
    DateAccepted = "dcterms:dateAccepted" in Date,
    DateCopyrighted = "dcterms:dateCopyrighted" in Date,
    DateSubmitted = "dcterms:dateSubmitted" in Date,
    Type = "type" in Type,
    HasType = "edm:hasType" in Type,
    EdmType = "edm:type" in Type,
    Format = "format" in Format,
    Extent = "dcterms:extent" in Format,
    Medium = "dcterms:medium" in Format,
    Identifier = "identifier" in Identifier,
    BibliographicCitation = "dcterms:bibliographicCitation" in Identifier,
    IsShownAt = "edm:isShownAt" in Identifier,
    Source = "source" in Source,
    Language = "language" in Language,
    Relation = "relation" in Relation,
    IsPartOf = "dcterms:isPartOf" in Relation,
    HasPart = "dcterms:hasPart" in Relation,
    IsVersionOf = "dcterms:isVersionOf" in Relation,
    HasVersion = "dcterms:hasVersion" in Relation,
    IsFormatOf = "dcterms:isFormatOf" in Relation,
    HasFormat = "dcterms:hasFormat" in Relation,
    IsReferencedBy = "dcterms:isReferencedBy" in Relation,
    References = "dcterms:references" in Relation,
    IsReplacedBy = "dcterms:isReplacedBy" in Relation,
    Replaces = "dcterms:replaces" in Relation,
    IsRequiredBy = "dcterms:isRequiredBy" in Relation,
    Requires = "dcterms:requires" in Relation,
    ConformsTo = "dcterms:conformsTo" in Relation,
    Coverage = "coverage" in Coverage,
    Spatial = "dcterms:spatial" in Coverage,
    Temporal = "dcterms:temporal" in Coverage,
    Rights = "rights" in Rights,
    License = "dcterms:license" in Rights,
    AccessRights = "dcterms:accessRights" in Rights,
    EdmRights = "edm:rights" in Rights,
    // Dublin Core's 15 elements have no place for the rest.
    RightsHolder = "dcterms:rightsHolder",
    Provenance = "dcterms:provenance",
    Audience = "dcterms:audience",
    Mediator = "dcterms:mediator",
    EducationLevel = "dcterms:educationLevel",
    InstructionalMethod = "dcterms:instructionalMethod",
    AccrualMethod = "dcterms:accrualMethod",
    AccrualPeriodicity = "dcterms:accrualPeriodicity",
    AccrualPolicy = "dcterms:accrualPolicy",
    IsShownBy = "edm:isShownBy",
    Preview = "edm:preview",
    Object = "edm:object",
    HasView = "edm:hasView",
    DataProvider = "edm:dataProvider",
    Provider = "edm:provider",
    IntermediateProvider = "edm:intermediateProvider",
    CurrentLocation = "edm:currentLocation",
}

impl Term {
    /// The 15 elements of simple Dublin Core.
    pub fn elements() -> impl Iterator<Item = Self> {
        use Term::*;
        [
            Title,
            Creator,
            Subject,
            Description,
            Publisher,
            Contributor,
            Date,
            Type,
            Format,
            Identifier,
            Source,
            Language,
            Relation,
            Coverage,
            Rights,
        ]
        .into_iter()
    }

    /// By its name as a mapping has it, to the letter.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|term| term.name() == name)
    }

    /// In plain English, if it is one that archives commonly use.
    pub fn label(self) -> Option<&'static str> {
        crate::model::vocabulary::english().labels.get(self.name()).map(String::as_str)
    }

    /// Its element, or the term itself if it has none.
    pub fn broadest(self) -> Self {
        self.element().unwrap_or(self)
    }

    /// Whether it is this term, or a refinement of it.
    pub fn is(self, other: Self) -> bool {
        self == other || self.element() == Some(other)
    }

    /// Whether its values are sentences, in which a separator is only punctuation.
    pub fn is_prose(self) -> bool {
        matches!(self.broadest(), Self::Title | Self::Description | Self::Rights)
            || self == Self::BibliographicCitation
    }

    /// Whether its value is the address of the item's file or picture.
    pub fn is_file(self) -> bool {
        matches!(self, Self::IsShownBy | Self::HasView | Self::Preview | Self::Object)
    }

    /// Whether its value can only be an address on the web.
    pub fn is_address(self) -> bool {
        self.is_file() || self == Self::IsShownAt
    }

    /// Whether a cell with a link should give its address, and not its label.
    pub fn wants_link(self) -> bool {
        use Term::*;
        matches!(
            self,
            Identifier | IsShownAt | IsShownBy | Preview | Object | HasView | EdmRights | License
        )
    }
}
