//! Dublin Core elements under any parent, RDF/XML descriptions among them.

use crate::model::node::{Field, Node, Value};
use crate::model::protocol::format::{DC_NAMESPACE, DCTERMS_NAMESPACE, EDM_NAMESPACE, OAI_DC};
use crate::model::term::RECORD_ID;
use crate::pipeline::sources::Row;
use crate::pipeline::sources::xml::{Context, marks};
use crate::plumbing::xml::{Element, Tree};
use std::collections::HashMap;

const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

/// The usual prefix of a namespace that the mapping knows, whatever the file calls it.
fn usual_prefix(namespace: Option<&str>) -> Option<&'static str> {
    let namespace = namespace?.replacen("https:", "http:", 1);
    let known = [
        (DC_NAMESPACE, "dc"),
        ("http://purl.org/dc/elements/1.0/", "dc"),
        (DCTERMS_NAMESPACE, "dcterms"),
        (EDM_NAMESPACE, "edm"),
    ];
    known
        .iter()
        .find(|(uri, _)| uri.trim_end_matches('/') == namespace.trim_end_matches('/'))
        .map(|&(_, prefix)| prefix)
}

pub fn is_record(element: Element) -> bool {
    let namespaces = element
        .elements()
        .map(|child| child.tag_name().namespace())
        .chain(element.attributes().map(|given| given.namespace()));
    element.has_tag_name((&*OAI_DC.namespace, "dc"))
        || namespaces.filter_map(usual_prefix).any(|prefix| prefix != "edm")
}

/// RDF may describe one resource in several places.
pub fn join_descriptions(elements: Vec<Element>) -> Vec<Vec<Element>> {
    let mut joined: Vec<Vec<Element>> = Vec::new();
    let mut positions = HashMap::new();
    for element in elements {
        let position = element
            .attribute((RDF, "about"))
            .filter(|about| !about.is_empty())
            .map(|about| *positions.entry(about).or_insert(joined.len()));
        match position.and_then(|position| joined.get_mut(position)) {
            Some(parts) => parts.push(element),
            None => joined.push(vec![element]),
        }
    }
    joined
}

/// A foreign element's key keeps its namespace's prefix, so that it is never taken for Dublin Core.
fn key(element: Element, namespace: Option<&str>, name: &str) -> String {
    let own = || {
        element
            .lookup_prefix(namespace?)
            .filter(|prefix| !["dc", "dct", "dcterms", "edm"].contains(prefix))
    };
    format!("{}:{name}", usual_prefix(namespace).or_else(own).unwrap_or("xml"))
}

fn language(element: Element<'_>) -> Option<&str> {
    element.ancestors().find_map(|holder| holder.attribute((roxmltree::NS_XML_URI, "lang")))
}

/// A property's values: its text, the resource it points to, or what the RDF node inside it holds.
fn values<'a>(property: Element<'a>, found: &mut Vec<(String, Element<'a>)>) {
    let is_label = |node: &Element| {
        node.has_tag_name((RDF, "value")) || matches!(node.name(), "label" | "prefLabel" | "name")
    };
    let in_rdf = property.elements().next().is_some()
        && property.ancestors().any(|holder| holder.has_tag_name((RDF, "RDF")));
    let inside = || property.descendants().skip(1).filter(|_| in_rdf);
    let items: Vec<_> = property
        .elements()
        .flat_map(Tree::elements)
        .filter(|item| item.has_tag_name((RDF, "li")))
        .collect();
    if !items.is_empty() {
        items.into_iter().for_each(|item| values(item, found));
    } else if let Some(label) = inside().find(is_label) {
        found.push((label.content(), label));
    } else {
        let text = property.content();
        let resource = property
            .attribute((RDF, "resource"))
            .or_else(|| inside().find_map(|node| node.attribute((RDF, "about"))));
        found.push((resource.filter(|_| text.is_empty()).map_or(text, str::to_owned), property));
    }
}

/// XML's marks are handed on as Omeka writes them, for the mapping to act on.
const PUBLIC: &str = "is_public";

fn mark_private(field: &mut Field) {
    let mut parts = match std::mem::replace(&mut field.node.value, Value::Empty) {
        Value::Map(parts) => parts,
        value => vec![Field {
            key: "value".into(),
            line: field.line,
            node: Node { line: field.line, value },
        }],
    };
    parts.push(Field::text(PUBLIC, "false", field.line));
    field.node.value = Value::Map(parts);
}

pub fn row<'a>(element: Element<'a>, context: &Context) -> Row<'a> {
    let line = context.line(element);
    let mut fields = Vec::new();
    for given in element.attributes().filter(|given| usual_prefix(given.namespace()).is_some()) {
        fields.push(Field::in_language(
            key(element, given.namespace(), given.name()),
            given.value(),
            language(element),
            line,
        ));
    }
    let mut found = Vec::new();
    for property in element.elements().filter(|child| !child.has_tag_name((RDF, "type"))) {
        values(property, &mut found);
        let key = key(property, property.tag_name().namespace(), property.name());
        let is_private =
            property.descendants().any(|part| part.is_element() && marks::is_private(part));
        for (text, holder) in found.drain(..) {
            let mut field =
                Field::in_language(key.clone(), text, language(holder), context.line(holder));
            if is_private {
                mark_private(&mut field);
            }
            fields.push(field);
        }
    }
    if element.ancestors().any(|holder| holder.is_element() && marks::is_private(holder)) {
        fields.push(Field::text(PUBLIC, "false", line));
    }
    let about = element
        .attribute((RDF, "about"))
        .or(element.attribute((RDF, "ID")))
        .filter(|about| !about.is_empty());
    fields.extend(about.map(|about| Field::text(RECORD_ID, about, line)));
    Row { line, fields, own_id: about.map(str::to_owned), ..Row::default() }
}
