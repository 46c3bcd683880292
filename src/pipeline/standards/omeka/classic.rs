//! Omeka Classic's omeka-xml.

use crate::model::config::SetLabel;
use crate::model::node::Field;
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::SetSpec;
use crate::model::term::RECORD_ID;
use crate::pipeline::sources::labels::term_for;
use crate::pipeline::sources::xml::Context;
use crate::pipeline::sources::{Row, Sink};
use crate::plumbing::markup::{has_html, to_text};
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};

pub fn is_export(root: Element) -> bool {
    root.tag_name()
        .namespace()
        .is_some_and(|uri| uri.starts_with("http://omeka.org/schemas/omeka-xml/"))
}

/// Other sets' fields begin with the set's name, so that none is published unless it is mapped.
fn values(holder: Element) -> Vec<(String, String)> {
    let sets = holder
        .select("elementSetContainer/elementSet")
        .into_iter()
        .map(|set| (set, set.text_of("name")));
    let mut found = Vec::new();
    for (set, set_name) in sets.chain(holder.all("itemType").map(|set| (set, "item_type".into()))) {
        for element in set.select("elementContainer/element") {
            let label = element.text_of("name");
            let key = if set_name == "Dublin Core" {
                term_for(&label).unwrap_or(label)
            } else {
                format!("{set_name}:{label}")
            };
            for text in element
                .select("elementTextContainer/elementText/text")
                .into_iter()
                .map(Tree::content)
            {
                found.push((
                    key.clone(),
                    if has_html(&text) { to_text(&text, false).into_owned() } else { text },
                ));
            }
        }
    }
    found
}

/// The site's address, from the one that the export was fetched at.
fn site(root: Element<'_>) -> Option<&str> {
    let found = pattern!(r"^(https?://[^?]*?)(?:/admin)?/(?:items|collections)\b")
        .captures(root.attribute("uri")?)?;
    Some(found.get(1)?.as_str())
}

fn collection_as_set(collection: Element, sink: &mut dyn Sink) -> Option<SetSpec> {
    let id = collection.attribute("collectionId")?.parse::<u64>().ok()?;
    let spec =
        Some(format!("collection-{id}")).filter(|_| collection.attribute("public") != Some("0"))?;
    let title =
        values(collection).into_iter().find(|(key, _)| key == "Title").map(|(_, text)| text);
    let name = title.or(collection.child("name").map(Tree::content));
    sink.set_label(&spec, SetLabel { name, description: None });
    SetSpec::parse(&spec)
}

fn without_signature(address: String, line: usize, sink: &mut dyn Sink) -> String {
    let Some((bare, _)) = address.split_once('?').filter(|(_, query)| query.contains("Signature="))
    else {
        return address;
    };
    let cause = "a file's address has a signature that expires, and is published without it";
    let fix = "Check that such an address opens. If not, map `edm:isShownBy` to one that lasts.";
    sink.problem(Problem::warning(Topic::SignedLink, cause, fix).on_line(line));
    bare.to_owned()
}

pub fn read(root: Element, context: &Context, sink: &mut dyn Sink) {
    let items: Vec<_> = root
        .descendants()
        .filter(|node| node.name() == "item" && node.has_attribute("itemId"))
        .collect();
    for &item in &items {
        let (line, id) = (context.line(item), item.attribute("itemId").unwrap_or_default());
        let mut found = values(item);
        found.extend(
            item.select("tagContainer/tag/name")
                .into_iter()
                .map(|tag| ("subject".into(), tag.content())),
        );
        if found.iter().all(|(key, _)| key != "Type") {
            found.extend(
                item.select("itemType/name")
                    .into_iter()
                    .map(|name| ("type".into(), name.content())),
            );
        }
        found.extend(
            site(root).map(|site| ("edm:isShownAt".into(), format!("{site}/items/show/{id}"))),
        );
        for (position, file) in item.select("fileContainer/file/src").into_iter().enumerate() {
            let key = if position == 0 { "edm:isShownBy" } else { "edm:hasView" };
            found.push((key.into(), without_signature(file.content(), line, sink)));
        }
        found.push((RECORD_ID.into(), id.into()));
        // An item that stands in a private collection's export is as private as that.
        let flags = item.ancestors().filter_map(|holder| holder.attribute("public"));
        found.extend(
            flags.filter(|flag| *flag == "0").take(1).map(|flag| ("public".into(), flag.into())),
        );

        let fields = found.into_iter().map(|(key, text)| Field::text(key, text, line)).collect();
        let collection = item
            .child("collection")
            .or(item.ancestors().find(|holder| holder.name() == "collection"));
        let own_sets =
            Some(collection.and_then(|one| collection_as_set(one, sink)).into_iter().collect());
        sink.row(Row {
            line,
            fields,
            own_sets,
            alone: items.len() == 1 && context.cut_lines.is_none(),
            own_id: Some(id.into()),
            ..Row::default()
        });
    }
}
