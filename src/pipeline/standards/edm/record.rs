//! What an item's EDM says. The writer and the check of its tier both read this.

use crate::model::statement::Served;
use crate::model::term::Term;
use crate::model::values::{Medium, Rights};
use crate::pipeline::standards::description::{Description, Lack, Links, Needs};
use std::sync::LazyLock;

const NO_WORDS: Lack = Lack {
    term: Term::Title,
    what: "title or description",
    fix: "Fill one in, or map a field to `title`.",
};
const NO_MEDIUM: Lack = Lack {
    term: Term::EdmType,
    what: "type that says whether it is a text, an image, a sound or a video (edm:type)",
    fix: "Give such records TEXT, IMAGE, SOUND, VIDEO or 3D, as in `defaults: {edm:type: {text: \
          IMAGE}}`.",
};
const NO_THEME: Lack = Lack {
    term: Term::Type,
    what: "subject, type, dcterms:spatial or dcterms:temporal",
    fix: "Fill one in, or give such records a type, as in `defaults: {type: {text: Model}}`.",
};
const NO_LANGUAGE: Lack = Lack {
    term: Term::Language,
    what: "language, which a text needs",
    fix: "Fill it in, or give such records one, as in `defaults: {language: {text: de}}`.",
};
const NO_LINK: Lack = Lack {
    term: Term::IsShownAt,
    what: "link to its page (edm:isShownAt) or its file (edm:isShownBy)",
    fix: "Give such records the address of their page, as in `defaults: {edm:isShownAt: \
          \"https://example.org/items/{id}\"}`.",
};
const NO_PICTURE: Lack = Lack {
    term: Term::IsShownBy,
    what: "link to its picture (edm:isShownBy or edm:object), which an image needs",
    fix: "Publish the scans with `oai-static init --scans FOLDER`. If they are on the web already, \
          say where under Goal in the preview, or with --file-url.",
};
const NO_RIGHTS: Lack = Lack {
    term: Term::Rights,
    what: "rights statement that is known (rights or edm:rights)",
    fix: "Fill it in, or give such records one, as in `defaults: {rights: {text: In Copyright}}`.",
};
const UNKNOWN_RIGHTS: Lack = Lack {
    term: Term::EdmRights,
    what: "rights statement that is known, but only words of its own",
    fix: "Choose a statement for each wording, under Start in the preview or with `oai-static \
          init`. By hand, list them as in `rights_wordings: {Ask us: In Copyright}`.",
};
const REFUSED_RIGHTS: Lack = Lack {
    term: Term::EdmRights,
    what: "rights statement that Europeana takes (edm:rights)",
    fix: "It refuses NoC-US, NKC, UND, NoC-CR, InC-NC and InC-RUU. If one of its own is true, \
          such as the Public Domain Mark, map that to `edm:rights`. Or set `europeana_rights: \
          Copyright Not Evaluated`, which stands beside the record's own.",
};
const SEVERAL_RIGHTS: Lack = Lack {
    term: Term::EdmRights,
    what: "single rights statement (edm:rights), but several",
    fix: "Map the one that holds for the digital object to `edm:rights`.",
};

/// The refinements that a ProvidedCHO can have. Any other becomes its element.
#[rustfmt::skip]
const KEPT: [Term; 22] = [
    Term::Alternative, Term::ConformsTo, Term::Created, Term::Extent,
    Term::HasFormat, Term::HasPart, Term::HasVersion, Term::IsFormatOf,
    Term::IsPartOf, Term::IsReferencedBy, Term::IsReplacedBy, Term::IsRequiredBy,
    Term::Issued, Term::IsVersionOf, Term::Medium, Term::Provenance,
    Term::References, Term::Replaces, Term::Requires, Term::Spatial,
    Term::TableOfContents, Term::Temporal,
];

/// A thing of its own in the record, which a property points to.
pub enum Entity<'a> {
    TimeSpan { label: &'a str, begin: String, end: String },
    Agent { uri: &'a str },
    Concept { uri: &'a str },
    Place { uri: &'a str },
}

pub struct Property<'a> {
    pub term: Term,
    pub text: &'a str,
    pub lang: Option<&'a str>,
    /// The text is then the entity's label.
    pub entity: Option<Entity<'a>>,
}

pub struct EdmRecord<'a> {
    pub properties: Vec<Property<'a>>,
    pub medium: Medium,
    pub links: &'a Links<'a>,
    pub rights: &'a Rights,
}

impl<'a> EdmRecord<'a> {
    pub fn of(description: &'a Description<'a>) -> Result<Self, Vec<Lack>> {
        let (links, mut needs) = (&description.links, Needs::default());
        let properties = properties(description, links);
        let has = |terms: &[Term]| properties.iter().any(|property| terms.contains(&property.term));
        needs.require(has(&[Term::Title, Term::Description]), NO_WORDS);
        let medium = needs.need(description.medium(), NO_MEDIUM);
        needs.require(
            medium.is_none() || has(&[Term::Subject, Term::Type, Term::Spatial, Term::Temporal]),
            NO_THEME,
        );
        needs.require(medium != Some(Medium::Text) || has(&[Term::Language]), NO_LANGUAGE);
        needs.require(links.page.is_some() || !links.files.is_empty(), NO_LINK);
        needs.require(
            medium != Some(Medium::Image) || !links.files.is_empty() || links.thumbnail.is_some(),
            NO_PICTURE,
        );

        let stated = own_rights(description).or_else(|lack| {
            if lack == NO_RIGHTS { Err(lack) } else { fallback(description).ok_or(lack) }
        });
        let rights = stated.inspect_err(|lack| needs.require(false, *lack)).ok();
        needs.met(medium.zip(rights)).map(|(medium, rights)| Self {
            properties,
            medium,
            links,
            rights,
        })
    }
}

/// `europeana_rights` must not contradict the item's own words.
fn fallback<'a>(description: &Description<'a>) -> Option<&'a Rights> {
    static IN_COPYRIGHT: LazyLock<Option<Rights>> = LazyLock::new(|| Rights::parse("InC"));
    let configured = description.config.europeana_rights.as_ref()?;
    if description.wordings().into_iter().any(Rights::have_ended_in) {
        None
    } else if description.reserves_all_rights() && configured.uri.contains("/CNE/") {
        IN_COPYRIGHT.as_ref()
    } else {
        Some(configured)
    }
}

/// The one statement of the item's that Europeana takes.
fn own_rights<'a>(description: &'a Description<'a>) -> Result<&'a Rights, Lack> {
    match description.rights()[..] {
        [only] if only.is_taken_by_europeana => Ok(only),
        [] if description.all(Term::Rights).any(|one| one.rights().is_some()) => {
            Err(SEVERAL_RIGHTS)
        }
        [] if description.says_nothing_of_rights() => Err(NO_RIGHTS),
        [] => Err(UNKNOWN_RIGHTS),
        ref all if all.iter().any(|one| one.is_taken_by_europeana) => Err(SEVERAL_RIGHTS),
        _ => Err(REFUSED_RIGHTS),
    }
}

fn time_span<'a>(statement: &'a Served) -> Option<Entity<'a>> {
    let (date, label) = (statement.date()?, statement.read_from.unwrap_or(&statement.text));
    Some(Entity::TimeSpan { label, begin: date.start()?.first(), end: date.end()?.last() })
}

fn properties<'a>(description: &'a Description<'a>, links: &Links) -> Vec<Property<'a>> {
    // Europeana makes nothing of dc:date. Where it is the only date, it is taken as that of
    // creation.
    let has_event = description.first(Term::Created).or(description.first(Term::Issued)).is_some();
    let (mut all, has_own_rights) = (Vec::new(), own_rights(description).is_ok());
    for statement in description.statements() {
        let (text, lang) = (&*statement.text, statement.lang);
        let term = match statement.term {
            Term::EdmType | Term::IsShownAt => continue,
            Term::EdmRights if has_own_rights => continue,
            Term::Identifier if links.include(statement) => continue,
            Term::RightsHolder => Term::Rights,
            _ if statement.rights().is_some() && has_own_rights => continue,
            Term::Date if statement.date().is_some() && !has_event => Term::Created,
            term if KEPT.contains(&term) => term,
            _ => {
                let Some(element) = statement.term.element() else { continue };
                element
            }
        };
        let entity = match term {
            Term::Created | Term::Issued => time_span(statement),
            Term::Creator | Term::Contributor | Term::Publisher => {
                statement.authority.map(|uri| Entity::Agent { uri })
            }
            Term::Subject | Term::Type | Term::Format | Term::Medium => {
                statement.authority.map(|uri| Entity::Concept { uri })
            }
            Term::Spatial => statement.authority.map(|uri| Entity::Place { uri }),
            _ => None,
        };
        if matches!(entity, Some(Entity::TimeSpan { .. })) {
            all.push(Property { term: Term::Date, text, lang: None, entity: None });
        }
        let text = statement.language().map_or(text, |language| language.tag());
        all.push(Property {
            term,
            text,
            lang: if !matches!(term, Term::Language | Term::Identifier) { lang } else { None },
            entity,
        });
    }
    // What the file or the format shows is a type too.
    let shown = description.medium().and_then(Medium::resource_type);
    if let Some(kind) = shown
        && all.iter().all(|property| property.term != Term::Type)
    {
        all.push(Property { term: Term::Type, text: kind.dcmi, lang: Some("en"), entity: None });
    }
    all
}
