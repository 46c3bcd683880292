//! `children`: the rows that are pages of another row's item, and no records.

use super::Rule;
use super::group::{Condition, conditions};
use super::rule::{FieldPath, rules};
use super::section::Section;
use crate::model::node::Node;
use crate::model::problem::Problem;

#[derive(Default)]
pub struct Children {
    /// Gives the id of a child's parent.
    pub parent: Vec<Rule>,
    /// Instead: a row for which one of these holds is the parent of the rows right before it.
    pub before: Vec<Condition>,
    /// `if`: where there are any, one of these must hold for a child.
    pub only: Vec<Condition>,
    pub unless: Vec<Condition>,
}

impl Children {
    pub fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Self {
        let mut section = Section::new(node, "`children`", problems);
        let children = Self {
            parent: rules(section.items("parent"), section.problems),
            before: conditions(&mut section, "before"),
            only: conditions(&mut section, "if"),
            unless: conditions(&mut section, "unless"),
        };
        if children.before.is_empty() {
            section.require("parent", "parent: a field's name");
        } else if children.only.is_empty() && children.unless.is_empty() {
            // Every other item that stands before such a row would be lost in it.
            section.require("if", "if: {Title: \"Page *\"}");
        }
        section.finish();
        children
    }

    pub fn is_set(&self) -> bool {
        !self.parent.is_empty() || !self.before.is_empty()
    }

    pub fn tested_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.before.iter().chain(&self.only).chain(&self.unless).map(|condition| &condition.field)
    }
}
