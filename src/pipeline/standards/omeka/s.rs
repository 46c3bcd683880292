//! Omeka S's API. Its keys are Dublin Core already; this adds the links and sets, and spells out
//! linked values.

use crate::model::config::SetLabel;
use crate::model::node::{Field, Node, Value};
use crate::model::protocol::SetSpec;
use crate::pipeline::sources::{Reading, Row, Sink};

fn has_type(node: &Node, name: &str) -> bool {
    node.get("@type").is_some_and(|types| types.items().iter().any(|one| one.text() == Some(name)))
}

pub fn is_resource(node: &Node) -> bool {
    ["o:Item", "o:ItemSet", "o:Media"].iter().any(|name| has_type(node, name))
}

/// Titles are copied here before the privacy step runs, so any mark but a plain yes prevents that.
fn may_be_private(node: &Node) -> bool {
    let is_mark = |field: &&Field| field.key.trim().to_lowercase().ends_with("public");
    node.fields().iter().filter(is_mark).any(|mark| mark.node.text() != Some("true"))
}

fn set_spec(set: &Node) -> Option<String> {
    Some(format!("item-set-{}", set.text_at("o:id")?.parse::<u64>().ok()?))
}

/// A link with a label, or a link to another resource, stands for that label.
fn spell_out(value: &mut Node) {
    let label = value.text_at("o:label").or(value.text_at("display_title")).map(str::to_owned);
    let uri = value
        .text_at("@id")
        .filter(|_| value.get("value_resource_id").is_none())
        .map(str::to_owned);
    let (line, is_literal) = (value.line, value.get("@value").is_some());
    if let (Value::Map(parts), Some(label), false) = (&mut value.value, label, is_literal) {
        parts.retain(|part| part.key != "@id");
        parts.push(Field::text("value", label, line));
        parts.extend(uri.map(|uri| Field::text("uri", uri, line)));
    }
}

pub fn read(resource: Node, alone: bool, reading: &Reading, sink: &mut dyn Sink) {
    let line = resource.line;

    if !has_type(&resource, "o:Item") {
        let name = resource.text_at("o:title").map(str::to_owned);
        let may_show = !may_be_private(&resource)
            && !resource.items_at("dcterms:title").iter().any(may_be_private);
        if let Some(spec) =
            set_spec(&resource).filter(|_| may_show && has_type(&resource, "o:ItemSet"))
        {
            sink.set_label(&spec, SetLabel { name, description: None });
        }
        return;
    }
    let picture = |size| resource.get("thumbnail_display_urls")?.text_at(size);
    let derived = [
        ("title", resource.text_at("o:title").filter(|_| resource.get("dcterms:title").is_none())),
        ("edm:object", picture("large")),
        ("edm:preview", picture("medium")),
    ];
    let mut added: Vec<_> = derived
        .into_iter()
        .filter_map(|(key, text)| Some(Field::text(key, text?.to_owned(), line)))
        .collect();
    // The API tells no page for people. Its own address serves until one is mapped.
    added.extend(
        resource
            .text_at("@id")
            .map(|address| Field::text("edm:isShownAt", address.to_owned(), line)),
    );
    added.retain(|field| resource.get(&field.key).is_none());
    let sets = resource.items_at("o:item_set");
    let own_sets = Some(sets.iter().filter_map(|set| SetSpec::parse(&set_spec(set)?)).collect());
    let is_marked = may_be_private(&resource);
    // A file of one item keeps the id that its path gives it.
    let own_id = resource.text_at("o:id").filter(|_| !alone).map(str::to_owned);

    let Value::Map(mut fields) = resource.value else { return };
    // The privacy step takes `o:title` out if it repeats a private value, but would not know a
    // copy.
    if fields.iter().any(|field| field.node.items().iter().any(may_be_private)) {
        added.retain(|field| field.key != "title");
    }
    let is_machinery = |key: &str| {
        ["@", "o:", "o-module-", "thumbnail_"].iter().any(|start| key.starts_with(start))
    };
    fields.retain(|field| {
        !is_machinery(&field.key)
            || (is_marked && field.key == "o:is_public")
            || (reading.is_wanted)(&field.key)
    });
    for field in &mut fields {
        if let Value::List(values) = &mut field.node.value {
            values.iter_mut().for_each(spell_out);
        }
    }
    fields.extend(added);
    sink.row(Row { line, fields, alone, own_id, own_sets, ..Row::default() });
}
