//! A record is one ProvidedCHO, one Aggregation, and the entities that they point to.

use super::EDM;
use crate::pipeline::standards::description::{Description, Lack, Links, payload};

use super::record::{EdmRecord, Entity, Property};
use crate::model::protocol::Identifier;
use crate::model::protocol::format::{DC_NAMESPACE, DCTERMS_NAMESPACE, EDM_NAMESPACE};
use crate::model::record::Payload;
use crate::model::term::Term;
use crate::plumbing::xml::WriteXml;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::HashSet;

pub fn write(description: &Description) -> Result<Payload, Vec<Lack>> {
    let record = EdmRecord::of(description)?;
    let about = &subject_uri(&description.item.identifier);
    let namespaces = [
        ("xmlns:rdf", &*EDM.namespace),
        ("xmlns:dc", DC_NAMESPACE),
        ("xmlns:dcterms", DCTERMS_NAMESPACE),
        ("xmlns:edm", EDM_NAMESPACE),
        ("xmlns:ore", "http://www.openarchives.org/ore/terms/"),
        ("xmlns:skos", "http://www.w3.org/2004/02/skos/core#"),
    ];
    let xml = &mut String::with_capacity(4096);
    xml.open_root("rdf:RDF", &namespaces, &EDM.namespace, &EDM.schema);
    object(xml, &record, about);
    let mut seen = HashSet::new();
    for link in record.links.all().filter(|link| seen.insert(*link)) {
        xml.empty("edm:WebResource", &[("rdf:about", link)]);
    }
    entities(xml, &record, about);
    aggregation(xml, &record, about, description);
    Ok(payload(xml.close("rdf:RDF")))
}

/// The OAI identifier stays when the archive's website moves, so it names the object.
pub fn subject_uri(identifier: &Identifier) -> String {
    const ILLEGAL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    match identifier.as_str() {
        uri if identifier.is_uri() && uri.starts_with("oai:") && !uri.contains('#') => {
            uri.to_owned()
        }
        other => format!("oai:{}", utf8_percent_encode(other, ILLEGAL)),
    }
}

/// An agent or a place has its authority's URI. The others have one of this record's.
fn entity_uri(entity: &Entity, position: usize, about: &str) -> String {
    match entity {
        Entity::Agent { uri } | Entity::Place { uri } => uri.to_string(),
        Entity::TimeSpan { .. } => format!("{about}#time-{position}"),
        Entity::Concept { .. } => format!("{about}#concept-{position}"),
    }
}

fn literal(xml: &mut String, name: &str, text: &str, lang: Option<&str>) {
    xml.element_with(name, lang.map(|lang| ("xml:lang", lang)).as_slice(), text);
}

fn resource(xml: &mut String, name: &str, uri: &str) {
    xml.empty(name, &[("rdf:resource", uri)]);
}

fn object(xml: &mut String, record: &EdmRecord, about: &str) {
    xml.open_with("edm:ProvidedCHO", &[("rdf:about", about)]);
    for (position, Property { term, text, lang, entity }) in record.properties.iter().enumerate() {
        match entity {
            Some(entity) => resource(xml, term.prefixed(), &entity_uri(entity, position, about)),
            None => literal(xml, term.prefixed(), text, *lang),
        }
    }
    xml.element("edm:type", record.medium.name()).close("edm:ProvidedCHO");
}

fn entities(xml: &mut String, record: &EdmRecord, about: &str) {
    // No two things in a record may have one URI.
    let mut seen: HashSet<_> = record.links.all().map(str::to_owned).collect();
    for (position, Property { text, lang, entity, .. }) in record.properties.iter().enumerate() {
        let Some(entity) = entity else { continue };
        let uri = entity_uri(entity, position, about);
        let (class, label) = match entity {
            Entity::TimeSpan { label, .. } => ("edm:TimeSpan", label),
            Entity::Agent { .. } => ("edm:Agent", text),
            Entity::Concept { .. } => ("skos:Concept", text),
            Entity::Place { .. } => ("edm:Place", text),
        };
        if !seen.insert(uri.clone()) {
            continue;
        }
        literal(xml.open_with(class, &[("rdf:about", &uri)]), "skos:prefLabel", label, *lang);
        match entity {
            Entity::TimeSpan { begin, end, .. } => {
                xml.element("edm:begin", begin).element("edm:end", end);
            }
            Entity::Concept { uri } => resource(xml, "skos:exactMatch", uri),
            Entity::Agent { .. } | Entity::Place { .. } => {}
        }
        xml.close(class);
    }
}

/// The schema fixes the order.
fn aggregation(xml: &mut String, record: &EdmRecord, about: &str, description: &Description) {
    let Links { page, files, thumbnail } = &record.links;
    let institution = description.institution();
    let configured = description.config.aggregator.as_deref().unwrap_or(institution);
    xml.open_with("ore:Aggregation", &[("rdf:about", &format!("{about}#aggregation"))]);
    resource(xml, "edm:aggregatedCHO", about);
    xml.element("edm:dataProvider", institution);
    for view in files.iter().skip(1) {
        resource(xml, "edm:hasView", view);
    }
    for (name, link) in [
        ("edm:isShownAt", page.as_ref()),
        ("edm:isShownBy", files.first()),
        ("edm:object", thumbnail.as_ref()),
    ] {
        if let Some(link) = link {
            resource(xml, name, link);
        }
    }
    xml.element(
        "edm:provider",
        description.first(Term::Provider).map_or(configured, |own| &own.text),
    );
    resource(xml, "edm:rights", &record.rights.uri);
    for between in description.all(Term::IntermediateProvider) {
        xml.element("edm:intermediateProvider", &between.text);
    }
    xml.close("ore:Aggregation");
}
