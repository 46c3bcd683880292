//! Collects what a crosswalk finds in a record.

use super::text::{tidy, words};
use super::{Standard, XmlFile};
use crate::model::node::Field;
use crate::model::protocol::format::DCTERMS_NAMESPACE;
use crate::model::row::Row;
use crate::model::statement::{Details, Statement};
use crate::model::term::{RECORD_ID, Term, recognise};
use crate::model::values::{is_link, web_address};
use crate::plumbing::xml::{Element, Tree};
use std::collections::HashSet;

pub struct Derived<'a> {
    pub file: &'a XmlFile<'a>,
    pub row: Row<'static>,
    said: HashSet<(Term, String)>,
}

impl<'a> Derived<'a> {
    pub fn new(record: Element, file: &'a XmlFile) -> Self {
        Self { file, row: Row { line: file.line(record), ..Row::default() }, said: HashSet::new() }
    }

    pub fn from(record: Element, standard: &dyn Standard, file: &'a XmlFile) -> Row<'static> {
        let mut out = Self::new(record, file);
        standard.describe(record, &mut out);
        out.row
    }

    /// The text becomes one line. It is left out if it is empty, or has been said already.
    pub fn add_with(&mut self, term: Term, text: &str, details: Details) {
        let text = tidy(text);
        if !text.is_empty() && self.said.insert((term, text.clone())) {
            self.row.statements.push(Statement::new(term, &text, self.row.line, details));
        }
    }

    pub fn add(&mut self, term: Term, text: String) {
        self.add_with(term, &text, Details::default());
    }

    /// Either the role or the authority's URI may be empty.
    pub fn add_qualified(&mut self, term: Term, text: String, role: &str, uri: &str) {
        let role = (!role.trim().is_empty()).then(|| role.trim().to_owned());
        let authority = if is_link(uri) { web_address(uri) } else { None };
        self.add_with(term, &text, Details { role, authority, ..Details::default() });
    }

    /// Adds the text of the elements at each path under its term.
    pub fn copy(&mut self, from: Element, paths: &[(Term, &str)]) {
        for &(term, path) in paths {
            for element in from.select(path) {
                self.add(term, words(element));
            }
        }
    }

    /// For XML of no known standard: adds whatever it calls by a Dublin Core name.
    pub fn by_name(&mut self, root: Element) {
        for leaf in
            root.descendants().filter(|node| node.is_element() && node.elements().next().is_none())
        {
            let name = leaf.name().trim_end_matches("Name").to_ascii_lowercase();
            let term = if leaf.tag_name().namespace() == Some(DCTERMS_NAMESPACE) {
                recognise(&format!("dcterms:{name}")).map(|key| key.term)
            } else {
                Term::elements().find(|element| element.name() == name)
            };
            if let Some(term) = term {
                self.add(term, leaf.content());
            }
        }
    }

    /// Takes back each statement with such a text, so that it can be added under a better term.
    pub fn retract(&mut self, is_meant: impl Fn(&str) -> bool) {
        self.row.statements.retain(|statement| !is_meant(&statement.text));
        self.said.retain(|(_, text)| !is_meant(text));
    }

    pub fn first(&self, term: Term) -> Option<&str> {
        Some(&self.row.statements.iter().find(|statement| statement.term == term)?.text)
    }

    pub fn has(&self, term: Term) -> bool {
        self.first(term).is_some()
    }

    /// The first id that is offered is kept.
    pub fn offer_id(&mut self, id: String) {
        let id = id.trim();
        if self.row.own_id.is_none() && !id.is_empty() {
            self.row.own_id = Some(id.to_owned());
            self.row.fields.push(Field::text(RECORD_ID, id.to_owned(), self.row.line));
        }
    }
}
