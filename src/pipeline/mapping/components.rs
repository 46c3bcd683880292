//! `components`: the parts of a finding aid as items. They are read from the copy that is served,
//! so nothing that it keeps private can reach them.

use super::{Mapper, crosswalk};
use crate::model::config::{Components, SetLabel};
use crate::model::item::{Content, Item};
use crate::model::node::Field;
use crate::model::problem::{Problem, Topic, counted};
use crate::model::protocol::SetSpec;
use crate::model::site::paths::digest;
use crate::model::term::RECORD_ID;
use crate::model::term::Term;
use crate::pipeline::sources::xml::parse;
use crate::pipeline::sources::{Row, Sink};
use crate::plumbing::xml::{Element, Tree};
use std::collections::HashMap;

/// What the file calls the component, if anything.
fn stated_id(component: Element) -> Option<String> {
    let unit_id = component.select("did/unitid").first().map(|id| id.content());
    component
        .attribute("id")
        .map(str::to_owned)
        .into_iter()
        .chain(unit_id)
        .find(|id| !id.trim().is_empty())
}

/// Its own description and the titles above it, which siblings do not change.
fn made_id(component: Element) -> String {
    let above = component.ancestors().skip(1).filter(|one| crosswalk::is_component(*one));
    let parts = component
        .select("did/unittitle|unitdate|container")
        .into_iter()
        .chain(above.flat_map(|one| one.select("did/unittitle")));
    let words: Vec<_> =
        parts.map(|part| part.content().split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    digest(&words.join("\n"), 10)
}

impl Mapper<'_> {
    pub fn components(&mut self, whole: &Item, row: &Row) {
        let wanted = self.scope.group.components;
        let Content::Original(_, payload) = &whole.content else { return };
        if wanted == Components::None
            || row.original.is_none_or(|original| original.root.name() != "ead")
        {
            return;
        }
        let xml = payload.xml.to_string();
        let Ok(document) = parse(&xml) else { return };
        let own = self.local_id(row).unwrap_or(whole.identifier.to_string());
        let title =
            whole.statements.iter().find(|one| one.is(Term::Title)).map(|one| one.text.to_string());
        let set = SetSpec::from_names([own.as_str()].into_iter(), |_, _| ());
        let newlines: Vec<_> = memchr::memchr_iter(b'\n', xml.as_bytes()).collect();

        let (mut uses, mut unstable) = (HashMap::new(), Vec::new());
        for component in document.descendants().filter(|node| crosswalk::is_component(*node)) {
            let line = row.line + newlines.partition_point(|&at| at < component.range().start);
            // Those that are not wanted count too, so that digitising one renames no other.
            let stated = stated_id(component);
            let name = stated.clone().unwrap_or_else(|| made_id(component));
            let count = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if wanted == Components::Digitised && crosswalk::links_of(component).is_empty() {
                continue;
            }
            unstable.extend((stated.is_none() || count > 1).then_some(line));
            let id =
                if count > 1 { format!("{own}/{name}~{count}") } else { format!("{own}/{name}") };
            let mut fields = crosswalk::component_fields(component, line);
            fields.push(Field::text(RECORD_ID, id.clone(), line));
            let own_sets = Some(set.iter().cloned().collect());
            self.row(Row { line, fields, own_sets, own_id: Some(id), ..Row::default() });
        }
        if let Some(spec) = set {
            self.out.set_labels.entry(spec).or_insert(SetLabel { name: title, description: None });
        }
        if let Some(&first) = unstable.first() {
            let cause = format!(
                "no `id` or <unitid> of their own names {}, so an id is made from title, date and \
                 container, and numbered where it repeats",
                counted(unstable.len(), "component")
            );
            let fix = "Give each an `id` attribute before you publish. Otherwise a corrected \
                       title, or a twin put before it, makes it a new record.";
            self.problems.push(Problem::warning(Topic::UnstableId, cause, fix).on_line(first));
        }
    }
}
