//! DataCite's kernel, versions 2 to 4.

use super::text::{attribute, prose, words};
use super::{Derived, Standard};
use crate::model::protocol::Format;
use crate::model::row::Export;
use crate::model::term::Term;
use crate::model::values::is_link;
use crate::model::values::{Access, Rights};
use crate::plumbing::xml::{Element, Tree};

/// A prefix stands for one namespace, and each of DataCite's versions has its own.
static FORMATS: [Format; 4] = [
    Format::new(
        "datacite",
        "http://datacite.org/schema/kernel-4",
        "https://schema.datacite.org/meta/kernel-4/metadata.xsd",
    ),
    Format::new(
        "datacite3",
        "http://datacite.org/schema/kernel-3",
        "https://schema.datacite.org/meta/kernel-3/metadata.xsd",
    ),
    Format::new(
        "datacite22",
        "http://datacite.org/schema/kernel-2.2",
        "https://schema.datacite.org/meta/kernel-2.2/metadata.xsd",
    ),
    Format::new(
        "datacite21",
        "http://datacite.org/schema/kernel-2.1",
        "https://schema.datacite.org/meta/kernel-2.1/metadata.xsd",
    ),
];

pub struct DataCite;

impl Standard for DataCite {
    fn formats(&self) -> &'static [Format] {
        &FORMATS
    }

    fn export(&self) -> Option<Export> {
        Some(Export::named("a DataCite export"))
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        read(record, out);
    }
}

/// A DOI or a handle as the address that resolves it.
fn resolved(identifier: Element, scheme: &str) -> String {
    let text = words(identifier);
    match &*attribute(identifier, scheme).to_lowercase() {
        _ if is_link(&text) || text.is_empty() => text,
        "doi" => format!("https://doi.org/{}", text.trim_start_matches("doi:")),
        "handle" => format!("https://hdl.handle.net/{}", text.trim_start_matches("hdl:")),
        _ => text,
    }
}

fn authority(person: Element) -> String {
    let address = |id: Element| match words(id) {
        text if is_link(&text) => Some(text),
        text if attribute(id, "nameIdentifierScheme") == "ORCID" && !text.is_empty() => {
            Some(format!("https://orcid.org/{text}"))
        }
        _ => None,
    };
    person.all("nameIdentifier").find_map(address).unwrap_or_default()
}

fn read(resource: Element, out: &mut Derived) {
    for title in resource.select("titles/title") {
        out.add(
            if attribute(title, "titleType").is_empty() { Term::Title } else { Term::Alternative },
            words(title),
        );
    }
    for (key, path, name) in [
        (Term::Creator, "creators/creator", "creatorName"),
        (Term::Contributor, "contributors/contributor", "contributorName"),
    ] {
        for person in resource.select(path) {
            out.add_qualified(
                key,
                person.text_of(name),
                &attribute(person, "contributorType"),
                &authority(person),
            );
        }
    }
    for subject in resource.select("subjects/subject") {
        out.add_qualified(Term::Subject, words(subject), "", &attribute(subject, "valueURI"));
    }
    for text in resource.select("descriptions/description") {
        out.add(Term::Description, prose(text));
    }
    for date in resource.select("dates/date") {
        let key = match &*attribute(date, "dateType") {
            "Issued" => Term::Issued,
            "Created" => Term::Created,
            "Available" => Term::Available,
            "Collected" | "Coverage" => Term::Temporal,
            _ => continue,
        };
        out.add(key, words(date));
    }
    if !out.has(Term::Issued) {
        out.copy(resource, &[(Term::Issued, "publicationYear")]);
    }
    for kind in resource.all("resourceType") {
        out.add(Term::Type, attribute(kind, "resourceTypeGeneral"));
        out.add(Term::Type, words(kind));
    }
    for (key, path, scheme) in [
        (Term::Identifier, "identifier", "identifierType"),
        (Term::Identifier, "alternateIdentifiers/alternateIdentifier", "alternateIdentifierType"),
        (Term::Relation, "relatedIdentifiers/relatedIdentifier", "relatedIdentifierType"),
    ] {
        for one in resource.select(path) {
            out.add(key, resolved(one, scheme));
        }
    }
    for rights in resource.select("rightsList/rights").into_iter().chain(resource.all("rights")) {
        let (address, name) = (attribute(rights, "rightsURI"), words(rights));
        let meaning = |text: &str| (Rights::parse(text), Access::parse(text));
        let says_the_same = meaning(&address) == meaning(&name) && meaning(&name) != (None, None);
        out.add(Term::Rights, address);
        if !says_the_same {
            out.add(Term::Rights, name);
        }
    }
    out.copy(
        resource,
        &[
            (Term::Publisher, "publisher"),
            (Term::Language, "language"),
            (Term::Format, "formats/format"),
            (Term::Extent, "sizes/size"),
            (Term::Spatial, "geoLocations/geoLocation/geoLocationPlace"),
        ],
    );
    out.offer_id(resource.text_of("identifier"));
}
