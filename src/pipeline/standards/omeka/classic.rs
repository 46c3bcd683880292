//! Omeka Classic's omeka-xml.

use crate::model::node::Field;
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::SetSpec;
use crate::model::row::Export;
use crate::model::statement::{Details, Statement};
use crate::model::term::{Term, recognise_label};
use crate::pipeline::standards::marks::{Mark, Marks, is_private, says};
use crate::pipeline::standards::{Derived, Standard};
use crate::plumbing::markup::{has_html, to_text};
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};

pub struct OmekaClassic;

impl Standard for OmekaClassic {
    fn export(&self) -> Option<Export> {
        Some(Export::named("an Omeka Classic export"))
    }

    fn is_record(&self, element: Element) -> bool {
        let namespace = element.tag_name().namespace().unwrap_or_default();
        element.name() == "item"
            && element.has_attribute("itemId")
            && namespace.starts_with("http://omeka.org/schemas/omeka-xml/")
    }

    fn marks(&self) -> Option<&dyn Marks> {
        Some(self)
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        read(record, out);
    }
}

impl Marks for OmekaClassic {
    fn mark(&self, element: Element) -> Option<Mark> {
        says(element, "public", &["0", "false"]).then_some(Mark::Private)
    }
}

/// Each text with its label. Outside Dublin Core, a label begins with its set's name, so that it is
/// published only if it is mapped.
fn values(holder: Element) -> Vec<(String, String)> {
    let sets = holder
        .select("elementSetContainer/elementSet")
        .into_iter()
        .map(|set| (set, set.text_of("name")));
    let mut found = Vec::new();
    for (set, set_name) in sets.chain(holder.all("itemType").map(|set| (set, "item_type".into()))) {
        for element in set.select("elementContainer/element") {
            let label = match element.text_of("name") {
                name if set_name == "Dublin Core" => name,
                name => format!("{set_name}:{name}"),
            };
            for text in element
                .select("elementTextContainer/elementText/text")
                .into_iter()
                .map(Tree::content)
            {
                let text = if has_html(&text) { to_text(&text, false).into_owned() } else { text };
                found.push((label.clone(), text));
            }
        }
    }
    found
}

/// The site's address, from the one that the export was fetched at.
fn site(item: Element<'_>) -> Option<&str> {
    let found = pattern!(r"^(https?://[^?]*?)(?:/admin)?/(?:items|collections)\b")
        .captures(item.ancestors().filter_map(|holder| holder.attribute("uri")).last()?)?;
    Some(found.get(1)?.as_str())
}

fn as_set(collection: Element) -> Option<(SetSpec, Option<String>)> {
    if is_private(collection) {
        return None;
    }
    let id = collection.attribute("collectionId")?.parse::<u64>().ok()?;
    let title =
        values(collection).into_iter().find(|(label, _)| label == "Title").map(|(_, text)| text);
    Some((
        SetSpec::parse(&format!("collection-{id}"))?,
        title.or(collection.child("name").map(Tree::content)),
    ))
}

fn without_signature(address: String, out: &mut Derived) -> String {
    let Some((bare, _)) = address.split_once('?').filter(|(_, query)| query.contains("Signature="))
    else {
        return address;
    };
    let cause = "a file's address has a signature that expires, and is published without it";
    let fix = "Check that such an address opens. If not, map `edm:isShownBy` to one that lasts.";
    out.row.problems.push(Problem::note(Topic::SignedLink, cause, fix).on_line(out.row.line));
    bare.to_owned()
}

fn read(item: Element, out: &mut Derived) {
    let (line, id) = (out.row.line, item.attribute("itemId").unwrap_or_default());
    for (label, text) in values(item) {
        match recognise_label(&label) {
            // Its paragraphs stay, which `Derived::add` would run together.
            Some(term) if !out.file.reading.speaks_of(&label) => {
                out.row.statements.push(Statement::new(term, &text, line, Details::default()))
            }
            _ => out.row.fields.push(Field::text(label, text, line)),
        }
    }
    out.copy(item, &[(Term::Subject, "tagContainer/tag/name")]);
    if !out.has(Term::Type) && out.row.fields.iter().all(|field| field.key != "Type") {
        out.copy(item, &[(Term::Type, "itemType/name")]);
    }
    if let Some(site) = site(item) {
        out.add(Term::IsShownAt, format!("{site}/items/show/{id}"));
    }
    for file in item.select("fileContainer/file") {
        if out.file.reading.honours_marks && is_private(file) {
            out.row.private_parts.push("<file>".into());
            continue;
        }
        let address = without_signature(file.text_of("src"), out);
        out.add(if out.has(Term::IsShownBy) { Term::HasView } else { Term::IsShownBy }, address);
    }
    out.offer_id(id.into());
    let collection =
        item.child("collection").or(item.ancestors().find(|holder| holder.name() == "collection"));
    out.row.own_sets = Some(collection.and_then(as_set).into_iter().collect());
}
