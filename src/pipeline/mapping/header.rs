//! What a row says of its record, not of the resource: datestamp, deletion and `about`.

use super::extract::Extraction;
use super::{Mapper, rules};
use crate::model::config::{About, Provenance, Rule, section};
use crate::model::item::Container;
use crate::model::node::{Node, same_key};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, Identifier, MetadataPrefix};
use crate::model::vocabulary::yes_or_no;
use crate::pipeline::sources::{FileType, Row};
use std::borrow::Cow;

/// A value that a record can have only one of.
pub struct Single<'r> {
    pub text: Cow<'r, str>,
    pub line: usize,
}

impl Mapper<'_> {
    /// The value of a key such as `id` or `sets`, which XML does not have.
    pub fn own<'r>(&self, row: &'r Row, key: &str) -> Option<&'r Node<'r>> {
        if self.scope.file_type == FileType::Xml || self.scope.group.ignores(key) {
            return None;
        }
        let named = row.fields.iter().filter(|field| same_key(&field.key, key));
        named.map(|field| &field.node).find(|node| !node.is_blank())
    }

    /// The value of the first of `rules` that gives one, or without rules, of the record's own
    /// `key`.
    pub fn single<'r>(&mut self, row: &'r Row, rules: &'r [Rule], key: &str) -> Option<Single<'r>> {
        if rules.is_empty() {
            let node = self.own(row, key)?;
            let Some(text) = node.text() else {
                let cause = format!("`{key}` must be a single value");
                return self.refuse(
                    Topic::Structure,
                    cause,
                    "Write one value, in quotes.",
                    node.line,
                );
            };
            return Some(Single { text: text.into(), line: node.line });
        }
        let how = Extraction::new(None, self.scope).unsplit();
        let mut results = rules.iter().map(|rule| rules::apply(rule, row, how, &mut self.problems));
        let mut values = results.find(|values| !values.is_empty())?;
        values.dedup_by(|a, b| a.text == b.text);
        if let [first, second, ..] = &values[..] {
            let cause = format!(
                "`{key}` is {}, the first of its values; the next is {}",
                quoted(&first.text),
                quoted(&second.text)
            );
            let fix =
                format!("Keep their order, or set `{key}` to a field that has one value a record.");
            self.problems
                .push(Problem::warning(Topic::SeveralValues, cause, fix).on_line(second.line));
        }
        values.into_iter().next().map(|found| Single { text: found.text, line: found.line })
    }

    /// The format in which the row is marked as deleted.
    pub fn deletion(&mut self, row: &Row) -> Option<MetadataPrefix> {
        if let Some(harvested) = &row.harvested {
            return harvested.deleted_in.clone();
        }
        let Single { text, line } = self.single(row, &[], "deleted")?;
        match yes_or_no(&text) {
            Some(deleted) => deleted.then(|| OAI_DC.prefix.clone()),
            None => self.refuse(
                Topic::Structure,
                format!("`deleted` cannot be {}", quoted(&text)),
                "Write true or false.",
                line,
            ),
        }
    }

    pub fn datestamp(&mut self, row: &Row) -> Option<Datestamp> {
        let in_header = row.harvested.as_ref().map(|harvested| Single {
            text: harvested.header.datestamp.as_str().into(),
            line: row.line,
        });
        let stated = self.single(row, &self.scope.group.datestamp, "datestamp");
        let Single { text, line } = stated.or(in_header).filter(|value| !value.text.is_empty())?;
        match section::date(&text) {
            Ok(stamp) => Some(stamp),
            Err(fix) => self.refuse(
                Topic::IllegalDate,
                format!("the datestamp {} is not a date", quoted(&text)),
                fix,
                line,
            ),
        }
    }

    pub fn own_about(&mut self, row: &Row) -> Option<About> {
        let node = self.own(row, "about").filter(|node| !node.fields().is_empty())?;
        Some(About::from_node(node, &mut self.problems))
    }

    /// For each kind, the first of these: a saved response's, the record's, its group's, the
    /// configuration's.
    pub fn containers(
        &self,
        row: &Row,
        own: Option<About>,
        identifier: &Identifier,
    ) -> Vec<Container> {
        let copied = row.harvested.iter().flat_map(|harvested| &harvested.about);
        let mut containers: Vec<_> = copied.cloned().map(Container::Copied).collect();
        for stated in own.iter().chain(&self.scope.group.about).chain([&self.scope.config.about]) {
            if let Some(rights) = stated.rights.as_ref().filter(|_| lacks(&containers, "rights")) {
                containers.push(Container::Rights(rights.clone()));
            }
            if let Some(origin) =
                stated.provenance.as_ref().filter(|_| lacks(&containers, "provenance"))
            {
                let identifier = origin.identifier.clone().or_else(|| Some(identifier.to_string()));
                containers.push(Container::Provenance(
                    Provenance { identifier, ..origin.clone() }.into(),
                ));
            }
        }
        containers
    }
}

/// Whether none of the containers has a root of this name.
fn lacks(containers: &[Container], root: &str) -> bool {
    !containers.iter().any(|container| match container {
        Container::Rights(_) => root == "rights",
        Container::Provenance(_) => root == "provenance",
        Container::Copied(payload) => {
            payload.xml.split([' ', '>']).next().is_some_and(|name| name.ends_with(root))
        }
    })
}
