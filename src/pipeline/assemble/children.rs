//! Rows that describe a part of another row's item, as a page does of a letter.

use crate::model::config::Config;
use crate::model::item::has_dublin_core;
use crate::model::item::{Content, Item};
use crate::model::limits;
use crate::model::problem::{Problem, Remedy, Topic, counted, quoted};
use crate::model::protocol::Identifier;
use crate::model::statement::Statement;
use crate::model::term::Term;
use crate::pipeline::mapping::{Child, Mapped};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The children, in their order, by the item that they are parts of in the end.
pub fn families(children: &[Child]) -> BTreeMap<&Identifier, Vec<&Child>> {
    let above: HashMap<_, _> =
        children.iter().filter_map(|child| Some((child.own.as_ref()?, &child.parent))).collect();
    let mut families: BTreeMap<&Identifier, Vec<&Child>> = BTreeMap::new();
    for child in children {
        let lineage =
            std::iter::successors(Some(&child.parent), |parent| above.get(parent).copied());
        families
            .entry(lineage.take(limits::NESTING).last().unwrap_or(&child.parent))
            .or_default()
            .push(child);
    }
    families
}

/// The items are ordered by identifier.
pub fn give_to_parents(Mapped { items, children, left_out, problems, .. }: &mut Mapped) {
    let held: HashSet<_> =
        left_out.iter().flat_map(|row| &row.name).map(|(identifier, _)| identifier).collect();
    for (parent, family) in families(children) {
        let first = items.partition_point(|item| item.identifier < *parent);
        let count = items[first..].partition_point(|item| item.identifier == *parent);
        for item in &mut items[first..first + count] {
            inherit(item, &family);
        }
        if count == 0 && !held.contains(parent) {
            let rows = counted(family.len(), "child row");
            let cause = format!(
                "no record has the identifier {}, which is the parent of {rows}",
                quoted(parent.as_str())
            );
            let fix = "Mend the parent's id. `parent` must give it as `id` does, with the same \
                template. To leave such rows out, list that id under `withdrawn`.";
            problems.push(Problem::error(Topic::Orphan, cause, fix).at(family[0].place.clone()));
        }
    }
}

/// A row was let through without Dublin Core, in the hope that its children have some.
pub fn refuse_empty_parents(mapped: &mut Mapped, config: &Config) {
    if config.sources.iter().all(|group| !group.children.is_set()) {
        return;
    }
    let is_empty = |item: &mut Item| {
        matches!(item.content, Content::Statements) && !has_dublin_core(&item.statements)
    };
    for item in mapped.items.extract_if(.., is_empty) {
        if item.group.is_some_and(|number| config.sources[number].skips_empty_rows) {
            mapped.filtered += 1;
            continue;
        }
        let cause = "the record has no Dublin Core in it, nor have its children";
        let problem = Problem::error(
            Topic::EmptyRecord,
            cause,
            "Give it a title, or leave such rows out with `empty_rows: skip`.",
        );
        mapped.problems.push(problem.ended_by(Remedy::SkipEmptyRows).at(item.place));
    }
}

fn inherit(parent: &mut Item, children: &[&Child]) {
    let (file, view) = (Term::IsShownBy, Term::HasView);
    let kind = |statement: &Statement| statement.term.broadest();
    let mut settled: HashSet<_> = parent.statements.iter().map(kind).collect();
    let mut seen: HashSet<_> =
        parent.statements.iter().map(|one| (kind(one), one.text.clone())).collect();
    let mut files: HashSet<_> = parent
        .statements
        .iter()
        .filter(|one| [file, view].contains(&one.term))
        .map(|one| one.text.clone())
        .collect();
    // A part's own number and page are not the whole's, nor are its rights unless all parts share
    // them.
    let shares_rights = children.windows(2).all(|pair| rights_of(pair[0]) == rights_of(pair[1]));
    let is_its_own = |statement: &Statement| {
        statement.is(Term::Identifier) || (statement.is(Term::Rights) && !shares_rights)
    };
    for child in children {
        for statement in &child.statements {
            if [file, view].contains(&statement.term) {
                let term = if settled.insert(file) { file } else { view };
                if files.insert(statement.text.clone()) {
                    let mut link = statement.clone();
                    link.term = term;
                    parent.statements.push(link);
                }
            } else if !is_its_own(statement)
                && !settled.contains(&kind(statement))
                && seen.insert((kind(statement), statement.text.clone()))
            {
                parent.statements.push(statement.clone());
            }
        }
        // The first child's are enough of these.
        let single = child.statements.iter().map(kind).filter(|name| {
            [Term::Title, Term::Description, Term::Preview, Term::Object].contains(name)
        });
        settled.extend(single);
    }
    parent.statements.sort_by_key(|statement| statement.term);
}

fn rights_of(child: &Child) -> HashSet<&str> {
    child.statements.iter().filter(|one| one.is(Term::Rights)).map(|one| &*one.text).collect()
}
