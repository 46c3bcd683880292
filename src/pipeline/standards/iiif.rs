//! IIIF manifests and collections, versions 2 and 3. Each label under `metadata` is a field's name.

use crate::model::node::{Field, Node};
use crate::model::term::Term;
use crate::model::term::{is_own_key, recognise};
use crate::pipeline::sources::labels::term_for;
use crate::pipeline::sources::{Reading, Row, Sink};
use crate::plumbing::markup::{has_html, to_text};
use std::collections::HashSet;

const TYPES: [&str; 4] = ["Manifest", "sc:Manifest", "Collection", "sc:Collection"];

fn kind<'n>(node: &'n Node) -> Option<&'n str> {
    node.text_at("type").or(node.text_at("@type"))
}

pub fn is_manifest(node: &Node) -> bool {
    let is_iiif =
        |one: &Node| one.text().is_some_and(|text| text.contains("iiif.io/api/presentation/"));
    node.get("@context").is_some_and(|contexts| contexts.items().iter().any(is_iiif))
        && kind(node).is_some_and(|kind| TYPES.contains(&kind))
}

/// Each text with its language: from version 3's map of languages, or version 2's values.
fn texts<'n>(node: &'n Node, key: &str) -> Vec<(&'n str, Option<&'n str>)> {
    let of_one = |one: &'n Node| match one.tagged_text() {
        Some(tagged) => vec![tagged],
        None => one
            .fields()
            .iter()
            .flat_map(|language| {
                let lang = Some(&*language.key).filter(|lang| !["none", "@none"].contains(lang));
                language.node.items().iter().filter_map(move |text| Some((text.text()?, lang)))
            })
            .collect(),
    };
    node.items_at(key).iter().flat_map(of_one).collect()
}

fn address<'n>(node: &'n Node) -> Option<&'n str> {
    node.text().or(node.text_at("id")).or(node.text_at("@id"))
}

/// The image on the first canvas.
fn picture<'n>(manifest: &'n Node) -> Option<&'n str> {
    let follow =
        |path: &[&str]| path.iter().try_fold(manifest, |node, key| node.items_at(key).first());
    address(follow(&["items", "items", "items", "body"]).or(follow(&[
        "sequences",
        "canvases",
        "images",
        "resource",
    ]))?)
}

pub fn read(manifest: &Node, alone: bool, reading: &Reading, sink: &mut dyn Sink) {
    let is_mapped = reading.is_wanted;
    let first =
        |keys: &[&str]| keys.iter().find_map(|key| address(manifest.items_at(key).first()?));
    let own = address(manifest);
    let mut values: Vec<(String, &str, Option<&str>)> = Vec::new();
    for (name, key) in
        [("title", "label"), ("description", "summary"), ("description", "description")]
    {
        values
            .extend(texts(manifest, key).into_iter().map(|(text, lang)| (name.into(), text, lang)));
    }
    for entry in manifest.items_at("metadata") {
        let labels = texts(entry, "label");
        let Some((label, _)) =
            labels.iter().find(|(label, _)| term_for(label).is_some()).or(labels.first())
        else {
            continue;
        };
        // A label such as "ID" or "Deleted" describes the object, and must not steer its record.
        let name = if is_own_key(label) {
            format!("metadata {label}")
        } else {
            term_for(label).filter(|_| !is_mapped(label)).unwrap_or(label.to_string())
        };
        values.extend(
            texts(entry, "value").into_iter().map(|(text, lang)| (name.clone(), text, lang)),
        );
    }
    let statement =
        manifest.items_at("requiredStatement").iter().flat_map(|one| texts(one, "value"));
    values.extend(
        statement
            .chain(texts(manifest, "attribution"))
            .map(|(text, lang)| ("rights".into(), text, lang)),
    );
    let has_date = values.iter().any(|(name, ..)| {
        recognise(name).is_some_and(|key| key.term.element() == Some(Term::Date))
    });
    let provider = manifest.items_at("provider").iter().flat_map(|one| texts(one, "label")).next();
    let single = [
        (
            "date",
            manifest
                .text_at("navDate")
                .filter(|_| !has_date)
                .and_then(|time| time.split('T').next()),
        ),
        ("type", kind(manifest).filter(|kind| kind.ends_with("Collection")).map(|_| "Collection")),
        ("edm:rights", first(&["rights", "license"])),
        ("edm:isShownAt", first(&["homepage", "related"]).or(own)),
        ("edm:isShownBy", picture(manifest)),
        ("edm:preview", first(&["thumbnail"])),
        ("edm:dataProvider", provider.map(|(name, _)| name)),
        ("dcterms:isReferencedBy", own.filter(|_| first(&["homepage", "related"]).is_some())),
    ];
    values.extend(single.into_iter().filter_map(|(name, text)| Some((name.into(), text?, None))));

    let (line, mut seen) = (manifest.line, HashSet::new());
    values.retain(|(name, text, _)| seen.insert((name.to_lowercase(), *text)));
    let field = |(name, text, lang)| {
        Field::in_language(
            name,
            if has_html(text) { to_text(text, false) } else { text.into() },
            lang,
            line,
        )
    };
    let fields = values.into_iter().map(field).collect();
    sink.row(Row { line, fields, alone, own_id: own.map(str::to_owned), ..Row::default() });
}
