//! A row's sets: those that `sources` chooses, or its header's, or its own, or else its folders.

use super::extract::{Extraction, split};
use super::{Mapper, rules};
use crate::model::config::{Rule, SetLabel, Sets, illegal_set};
use crate::model::item::SetsFrom;
use crate::model::node::{Node, same_key};
use crate::model::problem::Topic;
use crate::model::protocol::SetSpec;
use crate::pipeline::sources::Row;
use crate::plumbing::xml::is_xml_char;

impl Mapper<'_> {
    pub fn sets(&mut self, row: &Row) -> (Vec<SetSpec>, SetsFrom) {
        let (mut sets, from) = match self.stated_sets(row) {
            Some(sets) => (sets, SetsFrom::Statement),
            None => (self.folder_set().into_iter().collect(), SetsFrom::Folders),
        };
        SetSpec::reduce(&mut sets);
        (sets, from)
    }

    fn stated_sets(&mut self, row: &Row) -> Option<Vec<SetSpec>> {
        if let Sets::Chosen { fixed, rules } = &self.scope.group.sets {
            return Some([fixed.clone(), self.mapped_sets(row, rules)].concat());
        }
        if let Some(harvested) = &row.harvested {
            let specs = harvested.header.sets.iter();
            return Some(
                specs.filter_map(|spec| self.named_set(spec.split(':'), row.line)).collect(),
            );
        }
        if row.own_sets.is_some() {
            return row.own_sets.clone();
        }
        // `sets: []` says that the record is in none.
        let has_list =
            || row.fields.iter().any(|field| same_key(&field.key, "sets") && field.node.is_list());
        match self.own(row, "sets") {
            Some(node) => Some(self.listed_sets(node)),
            None => has_list().then(Vec::new),
        }
    }

    fn mapped_sets(&mut self, row: &Row, rules: &[Rule]) -> Vec<SetSpec> {
        let mut sets = Vec::new();
        for rule in rules {
            let how = Extraction::new(None, self.scope);
            for found in rules::apply(rule, row, how, &mut self.problems) {
                let named = || self.named_set([&*found.text].into_iter(), found.line);
                sets.extend(SetSpec::parse(&found.text).or_else(named));
            }
        }
        sets
    }

    fn listed_sets(&mut self, node: &Node) -> Vec<SetSpec> {
        let separator = Extraction::new(None, self.scope).separator;
        let mut sets = Vec::new();
        for item in node.items().iter().filter(|item| !item.is_blank()) {
            for text in
                split(item.text().unwrap_or("{…}"), separator).filter(|text| !text.is_empty())
            {
                match SetSpec::parse(text) {
                    Some(spec) => sets.push(spec),
                    None => self.problems.push(illegal_set(text).on_line(item.line)),
                }
            }
        }
        sets
    }

    fn folder_set(&mut self) -> Option<SetSpec> {
        let (folders, _) = self.scope.item_path().stem.rsplit_once('/')?;
        self.require_readable(folders, "Rename the folder, or state the record's `sets`.")?;
        self.named_set(folders.split('/'), 0)
    }

    /// The set for free names, each of which is kept as its level's setName.
    fn named_set<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        line: usize,
    ) -> Option<SetSpec> {
        let labels = &mut self.out.set_labels;
        let spec = SetSpec::from_names(names, |spec, name| {
            let name = || Some(name.chars().filter(|&c| is_xml_char(c)).collect());
            labels.entry(spec).or_insert_with(|| SetLabel { name: name(), description: None });
        });
        let fix = "Shorten it, or choose other `sets`.";
        spec.or_else(|| {
            self.refuse(Topic::IllegalSet, "the set's name is too long".into(), fix, line)
        })
    }
}
