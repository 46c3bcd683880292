//! Dublin Core derived from richer formats. The result is a row like any other, so a mapping can
//! add to it.

pub use crate::pipeline::standards::datacite;
pub use crate::pipeline::standards::ead::components as component;
pub use crate::pipeline::standards::ead::crosswalk as ead;
pub use crate::pipeline::standards::lido;
pub use crate::pipeline::standards::marc::crosswalk as marc;
pub use crate::pipeline::standards::marc::isbd;
pub use crate::pipeline::standards::mets;
pub use crate::pipeline::standards::mods::crosswalk as mods;

pub use crate::pipeline::standards::tei;
pub use crate::pipeline::standards::text;

use crate::model::node::{Field, Node, Value};
use crate::model::protocol::Format;
use crate::model::protocol::format::{DCTERMS_NAMESPACE, EAD, EAD3, MARC21, METS, MODS, TEI};
use crate::model::term::{RECORD_ID, Term, recognise};
use crate::model::values::{is_link, web_address};
use crate::pipeline::sources::Row;
use crate::plumbing::xml::{Element, Tree};
pub use component::{component_fields, is_component, links_of};
pub use mets::main_sections;
pub use text::{tidy, words};

pub struct Derived {
    pub fields: Vec<Field<'static>>,
    pub id: Option<String>,
    pub line: usize,
}

/// Gives the row its Dublin Core fields, and the id that the record gives itself.
pub fn derive(root: Element, format: &Format, row: &mut Row) {
    let mut derived = Derived { fields: Vec::new(), id: None, line: row.line };
    match format {
        // A format that the user declared keeps the Dublin Core that it had.
        _ if !crate::model::protocol::format::is_opt_in(format) => {
            derived.read(root, &format.namespace)
        }
        _ if root.name() == "lido" => lido::read(root, &mut derived),
        _ => datacite::read(root, &mut derived),
    }
    row.fields = derived.fields;
    row.fields.extend(derived.id.clone().map(|id| Field::text(RECORD_ID, id, row.line)));
    row.own_id = derived.id;
}

pub fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

/// An attribute by its local name, whatever its namespace.
pub fn attribute(element: Element, name: &str) -> String {
    element
        .attributes()
        .find(|given| given.name() == name)
        .map(|given| given.value().to_owned())
        .unwrap_or_default()
}

pub fn first_filled<const N: usize>(choices: [String; N]) -> String {
    choices.into_iter().find(|choice| !choice.trim().is_empty()).unwrap_or_default()
}

impl Derived {
    pub fn read(&mut self, root: Element, namespace: &str) {
        match namespace {
            _ if namespace == MODS.namespace => mods::read(root, self),
            _ if namespace == MARC21.namespace => marc::read(root, self),
            _ if namespace == METS.namespace => mets::read(root, self),
            _ if namespace == EAD.namespace || namespace == EAD3.namespace => ead::read(root, self),
            _ if namespace == TEI.namespace => tei::read(root, self),
            _ => self.by_name(root),
        }
    }

    /// For a declared format: whatever it calls by a Dublin Core name.
    pub fn by_name(&mut self, root: Element) {
        for element in
            root.descendants().filter(|node| node.is_element() && node.elements().next().is_none())
        {
            let name = element.name().trim_end_matches("Name").to_ascii_lowercase();
            let refined = recognise(&format!("dcterms:{name}")).map(|key| key.term);
            let refined =
                refined.filter(|_| element.tag_name().namespace() == Some(DCTERMS_NAMESPACE));
            if let Some(key) = refined.or(Term::elements().find(|known| known.name() == name)) {
                self.add(key, element.content());
            }
        }
    }

    pub fn add(&mut self, key: Term, text: String) {
        self.add_qualified(key, text, "", "");
    }

    /// With a role and an authority's URI, either of which may be empty.
    pub fn add_qualified(&mut self, key: Term, text: String, role: &str, uri: &str) {
        let (key, text, line) = (key.name(), tidy(&text), self.line);
        let is_same = |field: &Field| {
            field.key == key && field.node.tagged_text().is_some_and(|(known, _)| known == text)
        };
        if text.is_empty() || self.fields.iter().rev().take(200).any(is_same) {
            return;
        }
        let qualifiers = [
            ("role", role.trim()),
            ("uri", if is_link(uri) && web_address(uri).is_some() { uri } else { "" }),
        ];
        let mut parts: Vec<_> = qualifiers
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| Field::text(*name, text.to_string(), line))
            .collect();
        if parts.is_empty() {
            return self.fields.push(Field::text(key, text, line));
        }
        parts.push(Field::text("value", text, line));
        self.fields.push(Field {
            key: key.into(),
            line,
            node: Node { line, value: Value::Map(parts) },
        });
    }

    /// Adds the text of the elements at each path under its key.
    pub fn copy(&mut self, from: Element, paths: &[(Term, &str)]) {
        for &(key, path) in paths {
            from.select(path).into_iter().for_each(|element| self.add(key, words(element)));
        }
    }

    pub fn has(&self, key: Term) -> bool {
        self.fields.iter().any(|field| field.key == key.name())
    }

    /// The first id offered is kept.
    pub fn offer_id(&mut self, id: String) {
        if self.id.is_none() && !id.trim().is_empty() {
            self.id = Some(id.trim().to_owned());
        }
    }
}
