//! What an item's EDM says. The writer and the check of its tier both read this.

use super::super::description::{Description, Lack, Links, Needs};
use crate::model::item::Statement;
use crate::model::values::{Language, Medium, ResourceType, Rights};

const NO_WORDS: Lack =
    Lack { what: "title or description", fix: "Fill one in, or map a field to `title`." };
const NO_MEDIUM: Lack = Lack {
    what: "type that says whether it is a text, an image, a sound or a video (edm:type)",
    fix: "Map `edm:type` to TEXT, IMAGE, SOUND, VIDEO or 3D, as in `edm:type: {text: IMAGE}`.",
};
const NO_THEME: Lack = Lack {
    what: "subject, type, dcterms:spatial or dcterms:temporal",
    fix: "Map one of them, as in `type: {text: Model}`.",
};
const NO_LANGUAGE: Lack = Lack {
    what: "language, which a text needs",
    fix: "Map `language`, as in `language: {text: de}`.",
};
const NO_LINK: Lack = Lack {
    what: "link to its page (edm:isShownAt) or its file (edm:isShownBy)",
    fix: "Map one, as in `edm:isShownAt: \"https://example.org/items/{id}\"`.",
};
const NO_PICTURE: Lack = Lack {
    what: "link to its picture (edm:isShownBy or edm:object), which an image needs",
    fix: "Map the address of the image file, as in `edm:isShownBy: image_url`.",
};
const NO_RIGHTS: Lack = Lack {
    what: "rights statement that is known (rights or edm:rights)",
    fix: "Give a label or an address, as in `rights: {text: CC BY 4.0}` or `{text: In Copyright}`.",
};
const REFUSED_RIGHTS: Lack = Lack {
    what: "rights statement that Europeana takes (edm:rights)",
    fix: "It refuses NoC-US, NKC, UND, NoC-CR, InC-NC and InC-RUU. If one of its own is true, \
          such as the Public Domain Mark or Copyright Not Evaluated, map that to `edm:rights`.",
};
const SEVERAL_RIGHTS: Lack = Lack {
    what: "single rights statement (edm:rights), but several",
    fix: "Map the one that holds for the digital object to `edm:rights`.",
};

/// The refinements that a ProvidedCHO can have. Any other becomes its element.
#[rustfmt::skip]
const KEPT: [&str; 22] = [
    "dcterms:alternative", "dcterms:conformsTo", "dcterms:created", "dcterms:extent",
    "dcterms:hasFormat", "dcterms:hasPart", "dcterms:hasVersion", "dcterms:isFormatOf",
    "dcterms:isPartOf", "dcterms:isReferencedBy", "dcterms:isReplacedBy", "dcterms:isRequiredBy",
    "dcterms:issued", "dcterms:isVersionOf", "dcterms:medium", "dcterms:provenance",
    "dcterms:references", "dcterms:replaces", "dcterms:requires", "dcterms:spatial",
    "dcterms:tableOfContents", "dcterms:temporal",
];

/// A thing of its own in the record, which a property points to.
pub enum Entity<'a> {
    TimeSpan { label: &'a str, begin: String, end: String },
    Agent { uri: &'a str },
    Concept { uri: &'a str },
    Place { uri: &'a str },
}

pub struct Property<'a> {
    pub name: &'static str,
    pub text: &'a str,
    pub lang: Option<&'a str>,
    /// The text is then the entity's label.
    pub entity: Option<Entity<'a>>,
}

pub struct EdmRecord<'a> {
    pub properties: Vec<Property<'a>>,
    pub medium: Medium,
    pub links: Links,
    pub rights: Rights,
}

impl<'a> EdmRecord<'a> {
    pub fn of(description: Description<'a>) -> Result<Self, Vec<Lack>> {
        let (links, mut needs) = (description.links(), Needs::default());
        let properties = properties(description, &links);
        let has = |names: &[&str]| properties.iter().any(|property| names.contains(&property.name));
        needs.require(has(&["dc:title", "dc:description"]), NO_WORDS);
        let medium = needs.need(description.medium(&links), NO_MEDIUM);
        needs.require(
            medium.is_none()
                || has(&["dc:subject", "dc:type", "dcterms:spatial", "dcterms:temporal"]),
            NO_THEME,
        );
        needs.require(medium != Some(Medium::Text) || has(&["dc:language"]), NO_LANGUAGE);
        needs.require(links.page.is_some() || !links.files.is_empty(), NO_LINK);
        needs.require(
            medium != Some(Medium::Image) || !links.files.is_empty() || links.thumbnail.is_some(),
            NO_PICTURE,
        );

        let known = description.rights();
        let mut taken: Vec<_> =
            known.iter().filter(|rights| rights.is_taken_by_europeana).cloned().collect();
        needs.require(!known.is_empty(), NO_RIGHTS);
        needs.require(known.is_empty() || !taken.is_empty(), REFUSED_RIGHTS);
        needs.require(taken.is_empty() || known.len() == 1, SEVERAL_RIGHTS);
        needs.met(medium.zip(taken.pop())).map(|(medium, rights)| Self {
            properties,
            medium,
            links,
            rights,
        })
    }
}

fn time_span(statement: &Statement) -> Option<Entity<'_>> {
    let (date, label) = statement.details.as_ref()?.date.as_ref()?;
    Some(Entity::TimeSpan { label, begin: date.start()?.first(), end: date.end()?.last() })
}

fn properties<'a>(description: Description<'a>, links: &Links) -> Vec<Property<'a>> {
    // Europeana makes nothing of dc:date. Where it is the only date, it is taken as that of
    // creation.
    let has_event =
        description.first("dcterms:created").or(description.first("dcterms:issued")).is_some();
    let mut all = Vec::new();
    for statement in description.statements() {
        let (text, lang) = (&*statement.text, statement.lang.as_deref());
        let name = match statement.term.name() {
            "edm:type" | "edm:isShownAt" | "edm:rights" => continue,
            "identifier" if links.include(text) => continue,
            _ if statement.is("rights") && Rights::parse(text).is_some() => continue,
            "date" if statement.date().is_some() && !has_event => "dcterms:created",
            name if KEPT.contains(&name) => name,
            _ => {
                let Some(element) = statement.term.prefixed_element() else { continue };
                element
            }
        };
        let entity = match name {
            "dcterms:created" | "dcterms:issued" => time_span(statement),
            "dc:creator" | "dc:contributor" | "dc:publisher" => {
                statement.authority().map(|uri| Entity::Agent { uri })
            }
            "dc:subject" | "dc:type" | "dc:format" | "dcterms:medium" => {
                statement.authority().map(|uri| Entity::Concept { uri })
            }
            "dcterms:spatial" => statement.authority().map(|uri| Entity::Place { uri }),
            _ => None,
        };
        if matches!(entity, Some(Entity::TimeSpan { .. })) {
            all.push(Property { name: "dc:date", text, lang: None, entity: None });
        }
        let text = if name == "dc:language" {
            Language::parse(text).map_or(text, |language| language.tag())
        } else {
            text
        };
        all.push(Property {
            name,
            text,
            lang: lang.filter(|_| !matches!(name, "dc:language" | "dc:identifier")),
            entity,
        });
    }
    // What the file or the format shows is a type too.
    let shown = description.medium(links).and_then(|medium| ResourceType::parse(medium.name()));
    if let Some(kind) = shown.filter(|_| all.iter().all(|property| property.name != "dc:type")) {
        all.push(Property { name: "dc:type", text: kind.dcmi, lang: Some("en"), entity: None });
    }
    all
}
