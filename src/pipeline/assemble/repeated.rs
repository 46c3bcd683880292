//! `repeated_ids`: rows that have one id, but say different things.

use crate::model::config::{Config, RepeatedIds};
use crate::model::item::{Content, Item, Source};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::{Identifier, SetSpec};
use crate::model::statement::Statement;
use crate::model::term::Term;
use crate::pipeline::mapping::Mapped;
use std::collections::HashSet;

/// The items are ordered by identifier, then place, and stay so.
pub fn settle(mapped: &mut Mapped, config: &Config) {
    if config.sources.iter().all(|group| matches!(group.repeated_ids, RepeatedIds::Error)) {
        return;
    }
    tell_apart(mapped, config);
    let problems = &mut mapped.problems;
    mapped.items.dedup_by(|later, first| {
        if !are_rivals(first, later) {
            return false;
        }
        match config.group(later.group).repeated_ids {
            RepeatedIds::First
                if first.statements.iter().map(said).ne(later.statements.iter().map(said)) =>
            {
                let cause = format!(
                    "{} is left out here; the one at {} is served",
                    quoted(later.identifier.as_str()),
                    first.place
                );
                let fix = "Nothing to do, unless they are different things: then give this one \
                           another id.";
                problems.push(Problem::note(Topic::RepeatedId, cause, fix).at(later.place.clone()));
            }
            RepeatedIds::First => add_sets(first, later),
            RepeatedIds::Merge if matches!(first.content, Content::Statements) => {
                merge(first, later)
            }
            _ => return false,
        }
        true
    });
    for item in &mut mapped.items {
        SetSpec::reduce(&mut item.sets);
        if item
            .group
            .is_some_and(|number| matches!(config.sources[number].repeated_ids, RepeatedIds::Merge))
        {
            tidy_merged(item);
        }
    }
}

fn said(statement: &Statement) -> (Term, &str, Option<&str>) {
    (statement.term, &statement.text, statement.lang())
}

/// Rows of one kind. An item's YAML and its MODS do not compete, and harvested records have their
/// own rule.
fn are_rivals(a: &Item, b: &Item) -> bool {
    let same_kind = match (&a.content, &b.content) {
        (Content::Statements, Content::Statements) => true,
        (Content::Original(one, _), Content::Original(other, _)) => one == other,
        _ => false,
    };
    a.identifier == b.identifier
        && same_kind
        && a.source == Source::Local
        && b.source == Source::Local
}

fn add_sets(first: &mut Item, later: &mut Item) {
    first.sets.append(&mut later.sets);
    first.sets_from = first.sets_from.max(later.sets_from);
}

fn merge(first: &mut Item, later: &mut Item) {
    first.statements.append(&mut later.statements);
    first.declared = first.declared.max(later.declared);
    add_sets(first, later);
}

fn tidy_merged(item: &mut Item) {
    let mut seen = HashSet::new();
    item.statements
        .retain(|one| seen.insert((one.term, one.text.clone(), one.details().lang.clone())));
    item.statements.sort_by_key(|statement| statement.term);
}

/// Every one of the rows gets its distinction, so that no id depends on their order.
fn tell_apart(mapped: &mut Mapped, config: &Config) {
    let mut has_renamed = false;
    for namesakes in mapped.items.chunk_by_mut(|a, b| a.identifier == b.identifier) {
        let mut distinctions = namesakes.iter().filter_map(|item| item.distinction.as_ref());
        let first = distinctions.next();
        if distinctions.all(|other| Some(other) == first) {
            continue;
        }
        let places: Vec<_> = namesakes.iter().take(3).map(|item| item.place.to_string()).collect();
        let id = quoted(&config.id_of(&namesakes[0].identifier));
        let cause = format!("{} have the id {id}, so each gets a longer one", places.join(" and "));
        let fix = "If that is a slip, mend the cell. If they are different things, all is well.";
        let note = Problem::note(Topic::RepeatedId, cause, fix);
        mapped.problems.push(note.at(namesakes[1].place.clone()));
        for item in namesakes {
            let longer = item
                .distinction
                .as_ref()
                .and_then(|end| Identifier::parse(&format!("{}-{end}", item.identifier)).ok());
            let Some(longer) = longer else { continue };
            let (old_page, new_page) =
                (config.record_page(&item.identifier), config.record_page(&longer));
            let statements = item.statements.iter_mut().chain(&mut item.defaults);
            for link in statements.filter(|one| one.text.contains(&old_page)) {
                link.text = link.text.replace(&old_page, &new_page).into();
            }
            item.identifier = longer;
        }
        has_renamed = true;
    }
    if has_renamed {
        mapped.items.sort_by(|a, b| (&a.identifier, &a.place).cmp(&(&b.identifier, &b.place)));
    }
}
