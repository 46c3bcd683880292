//! `withdrawn`: the items that are taken down, whichever files describe them.

use super::section::Section;
use crate::model::protocol::Identifier;
use std::collections::HashSet;

pub struct Withdrawal {
    pub text: String,
    pub line: usize,
    /// The text may be an id, or a whole identifier.
    pub identifiers: Vec<Identifier>,
}

#[derive(Default)]
pub struct Withdrawn {
    pub listed: Vec<Withdrawal>,
    all: HashSet<Identifier>,
}

impl Withdrawn {
    pub fn from_section(top: &mut Section, repository: &str) -> Self {
        let mut withdrawn = Self::default();
        for node in top.items("withdrawn").iter().filter(|node| !node.is_blank()) {
            let Some(text) = top.convert("withdrawn", node, |text| Ok(text.to_owned())) else {
                continue;
            };
            let readings = [Identifier::local(repository, &text), Identifier::parse(&text)];
            let identifiers: Vec<_> = readings.into_iter().flatten().collect();
            withdrawn.all.extend(identifiers.iter().cloned());
            withdrawn.listed.push(Withdrawal { text, line: node.line, identifiers });
        }
        withdrawn
    }

    pub fn has(&self, identifier: &Identifier) -> bool {
        !self.all.is_empty() && self.all.contains(identifier)
    }
}
