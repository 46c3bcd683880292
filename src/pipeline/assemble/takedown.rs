//! What one file or `withdrawn` takes down, no other file gives away: not as a copy, a link, a
//! picture or a set's name.

use crate::model::config::Config;
use crate::model::elements::Elements;
use crate::model::held_back::Held;
use crate::model::item::{Content, Item, Naming, SetsFrom, Source};
use crate::model::problem::{Place, Problem, Topic, quoted};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Identifier, SetSpec};
use crate::model::statement::Statement;
use crate::model::term::Term;
use crate::pipeline::mapping::{LeftOut, LeftOutRow, Mapped};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// Whether the row says that its item is not public, and not just that this row is not wanted.
fn is_mark(reason: LeftOut) -> bool {
    matches!(reason, LeftOut::Held(kind) if kind != Held::HiddenRows)
}

fn leave_out(item: Item, kind: Held) -> LeftOutRow {
    LeftOutRow {
        reason: LeftOut::Held(kind),
        elements: Elements::of(item.statements.iter().map(|statement| statement.term)),
        likeness: item.likeness,
        aliases: item.statements.iter().filter_map(Statement::alias).collect(),
        name: Some((item.identifier, item.naming)),
        parent: None,
        place: item.place,
    }
}

/// Takes out the items that are the same as a row which is left out, or as one that says `deleted`.
pub fn hold_copies(mapped: &mut Mapped) {
    let Mapped { items, left_out, problems, .. } = &mut *mapped;
    let is_deleted = |item: &&Item| {
        item.source == Source::Local
            && matches!(&item.content, Content::Deleted(prefix) if *prefix == OAI_DC.prefix)
    };
    let deleted: HashSet<_> =
        items.iter().filter(is_deleted).map(|one| one.identifier.clone()).collect();
    if left_out.is_empty() && deleted.is_empty() {
        return;
    }
    let (mut marked, mut unwanted) = (Names::default(), Names::default());
    for row in left_out.iter().filter(|row| row.reason != LeftOut::Faulty) {
        let names = if is_mark(row.reason) { &mut marked } else { &mut unwanted };
        names.add(row);
    }

    // A filter may have left out one of a file's rows for an item, and let another through.
    let described = || items.iter().filter(|item| matches!(item.content, Content::Statements));
    for item in described() {
        unwanted.forget_within_file(item);
    }
    let contested = described().filter(|item| marked.place_of(item).is_none());
    problems.extend(
        contested.filter_map(|item| {
            Some(contradiction(item, unwanted.identifiers.get(&item.identifier)?))
        }),
    );

    let is_copy = |item: &Item| match item.content {
        Content::Statements => {
            marked.place_of(item).is_some() || deleted.contains(&item.identifier)
        }
        Content::Original(..) => marked.place_of(item).or(unwanted.place_of(item)).is_some(),
        Content::Deleted(_) => false,
    };
    for place in take_out(mapped, is_copy, Held::CompanionRecords) {
        let cause = "the record is left out, because another row for the same item is";
        let fix = "To publish it all the same, give it an id of its own.";
        mapped.problems.push(Problem::note(Topic::HeldBack, cause, fix).at(place));
    }
}

/// The identifiers and the files' stems of some rows, with their places.
#[derive(Default)]
struct Names {
    identifiers: HashMap<Identifier, Place>,
    stems: HashMap<Arc<str>, Place>,
}

impl Names {
    fn add(&mut self, row: &LeftOutRow) {
        // A page may have its parent's id, and takes only itself out.
        if let (Some((identifier, naming)), None) = (&row.name, &row.parent) {
            self.identifiers.insert(identifier.clone(), row.place.clone());
            self.stems.extend(naming.stem().map(|stem| (stem.clone(), row.place.clone())));
        }
    }

    fn place_of(&self, item: &Item) -> Option<&Place> {
        self.identifiers.get(&item.identifier).or_else(|| self.stems.get(item.naming.stem()?))
    }

    fn forget_within_file(&mut self, item: &Item) {
        if self.identifiers.get(&item.identifier).is_some_and(|place| place.file == item.place.file)
        {
            self.identifiers.remove(&item.identifier);
        }
        if let Some(stem) = item.naming.stem() {
            self.stems.remove(stem);
        }
    }
}

fn contradiction(item: &Item, other: &Place) -> Problem {
    let name = quoted(item.identifier.as_str());
    let cause = format!("{name} would be published from here, but its row at {other} is left out");
    let fix = "List the file that is out of date under `exclude`, or the id under `withdrawn`.";
    Problem::error(Topic::Undecided, cause, fix).at(item.place.clone())
}

/// Moves the items, and the components of those that have any, to the rows that are left out. What
/// was said of them goes too, since it may quote them.
fn take_out(mapped: &mut Mapped, is_meant: impl Fn(&Item) -> bool, kind: Held) -> Vec<Place> {
    let mut gone: Vec<_> = mapped.items.extract_if(.., |item| is_meant(item)).collect();
    if gone.is_empty() {
        return Vec::new();
    }
    let wholes: HashSet<_> = gone.iter().map(|item| item.place.file.clone()).collect();
    let names: HashSet<_> = gone.iter().map(|item| item.identifier.to_string()).collect();
    let is_part = |item: &mut Item| {
        wholes.contains(&item.place.file)
            && item.identifier.wholes().any(|name| names.contains(name))
    };
    gone.extend(mapped.items.extract_if(.., is_part));

    let rows: HashSet<_> = gone.iter().map(|item| item.place.row_name()).collect();
    mapped.problems.retain(|problem| {
        problem.place.as_ref().is_none_or(|place| !rows.contains(&place.row_name()))
    });
    mapped.held_back.add(kind, gone.len());
    let places = gone.iter().map(|item| item.place.clone()).collect();
    mapped.left_out.extend(gone.into_iter().map(|item| leave_out(item, kind)));
    places
}

/// Each withdrawn item that the sources describe becomes a deletion. It has no sets of its own:
/// the ledger knows those in which harvesters have seen it.
pub fn withdraw(mapped: &mut Mapped, config: &Config) {
    if config.withdrawn.is_empty() {
        return;
    }

    // An item may have got its identifier only after its row was mapped.
    take_out(mapped, |item| config.is_withdrawn(&item.identifier), Held::WithdrawnRecords);
    refuse_renamed_copies(mapped);
    let mut withdrawn = BTreeMap::new();
    for row in &mapped.left_out {
        let names = row.name.iter().map(|(identifier, _)| identifier).chain(&row.parent);
        withdrawn
            .extend(names.filter(|name| config.is_withdrawn(name)).map(|name| (name, &row.place)));
    }
    let originals =
        mapped.items.iter().filter(|item| matches!(item.content, Content::Original(..)));
    let originals: HashSet<_> =
        originals.map(|item| (&*item.place.file, item.identifier.as_str())).collect();
    let mut deletions = Vec::new();
    for (identifier, place) in withdrawn {
        if identifier.wholes().any(|whole| originals.contains(&(&*place.file, whole))) {
            let cause = format!(
                "{} is a part of a finding aid that is published",
                quoted(identifier.as_str())
            );
            let fix = "Mark it there with audience=\"internal\", which takes it out of both.";
            mapped.problems.push(Problem::error(Topic::Undecided, cause, fix).at(place.clone()));
        }
        deletions.push(deletion(identifier, place));
    }
    mapped.items.extend(deletions);
    super::join::join(&mut mapped.items);
}

/// A copy of a file has an id of its own, if its path is what names it.
fn refuse_renamed_copies(Mapped { items, left_out, problems, .. }: &mut Mapped) {
    let withdrawn =
        left_out.iter().filter(|row| row.reason == LeftOut::Held(Held::WithdrawnRecords));
    let places: HashMap<_, _> = withdrawn.map(|row| (row.likeness, &row.place)).collect();
    if places.is_empty() {
        return;
    }
    for item in items.iter().filter(|item| matches!(item.naming, Naming::Path { .. })) {
        if let Some(place) = places.get(&item.likeness) {
            let cause = format!("the record says the same as the withdrawn one at {place}");
            let fix = "If it is a copy, remove it. If it is another thing, give it an `id`.";
            problems.push(Problem::error(Topic::Undecided, cause, fix).at(item.place.clone()));
        }
    }
}

fn deletion(identifier: &Identifier, place: &Place) -> Item {
    Item {
        identifier: identifier.clone(),
        naming: Naming::Row,
        place: place.clone(),
        source: Source::Local,
        sets: Vec::new(),
        sets_from: SetsFrom::Folders,
        declared: None,
        about: Vec::new(),
        content: Content::Deleted(OAI_DC.prefix.clone()),
        statements: Vec::new(),
        defaults: Box::default(),
        scans: None,
        withheld: Elements::default(),
        likeness: None,
        group: None,
        distinction: None,
    }
}

/// Takes out of the other items what links to one that is held back, or was taken from it.
pub fn remove_traces(mapped: &mut Mapped, config: &Config) {
    let is_private = |row: &&LeftOutRow| row.reason != LeftOut::Faulty;
    let mut aliases: HashSet<_> = mapped.private_addresses.drain(..).collect();
    let mut lost_by_parent = HashMap::<_, Elements>::new();
    for row in mapped.left_out.iter().filter(is_private) {
        aliases.extend(row.aliases.iter().cloned());
        aliases.extend(row.name.iter().flat_map(|(identifier, _)| spellings(identifier, config)));
        if let Some(parent) = &row.parent {
            let lost = lost_by_parent.entry(parent).or_default();
            *lost = lost.with(row.elements);
        }
    }
    for item in mapped.items.iter().filter(|item| matches!(item.content, Content::Deleted(_))) {
        aliases.extend(spellings(&item.identifier, config));
        aliases.extend(item.statements.iter().filter_map(Statement::alias));
    }
    if aliases.is_empty() {
        return;
    }
    keep_what_is_shared(&mut aliases, &mapped.items, config);

    let is_trace = |statement: &mut Statement| {
        let details = statement.details();
        let is_link =
            statement.is(Term::Relation) || statement.is(Term::Source) || statement.term.is_file();
        let mut names = [
            is_link.then_some(&*statement.text),
            details.authority.as_deref(),
            details.taken_from.as_deref(),
        ]
        .into_iter()
        .flatten();
        names.any(|name| aliases.contains(name))
    };
    for item in &mut mapped.items {
        let removed = Elements::of(item.statements.extract_if(.., is_trace).map(|one| one.term));
        let inherited = lost_by_parent.get(&item.identifier).copied().unwrap_or_default();
        item.withheld = item.withheld.with(removed).with(inherited);
    }
}

/// The ways in which a record may name the item with this identifier.
fn spellings(identifier: &Identifier, config: &Config) -> impl Iterator<Item = String> + use<> {
    let id = identifier.local_id(&config.repository_identifier);
    let pages = [config.record_page(identifier), config.first_record_page(identifier)];
    [identifier.to_string()].into_iter().chain(pages).chain(id)
}

/// A name that a live item has too, or a picture that stands in for many, tells nothing.
fn keep_what_is_shared(aliases: &mut HashSet<String>, items: &[Item], config: &Config) {
    let mut users = HashMap::<_, HashSet<_>>::new();
    for item in items.iter().filter(|item| !matches!(item.content, Content::Deleted(_))) {
        if aliases.contains(item.identifier.as_str()) {
            for name in spellings(&item.identifier, config) {
                aliases.remove(&name);
            }
        }
        for statement in &item.statements {
            if statement.is(Term::Identifier) {
                aliases.remove(&*statement.text);
            } else if statement.term.is_file() && aliases.contains(&*statement.text) {
                users.entry(&*statement.text).or_default().insert(&item.identifier);
            }
        }
    }
    for (address, _) in users.into_iter().filter(|(_, users)| users.len() > 2) {
        aliases.remove(address);
    }
}

/// A set keeps the name that rows give it only while one of its items is live.
pub fn name_live_sets(Mapped { items, row_labels, set_labels, .. }: &mut Mapped) {
    if row_labels.is_empty() {
        return;
    }
    let live = items.iter().filter(|item| !matches!(item.content, Content::Deleted(_)));
    let used: HashSet<_> = live.flat_map(|item| &item.sets).flat_map(SetSpec::lineage).collect();
    for (spec, label) in std::mem::take(row_labels) {
        if used.contains(spec.as_str()) {
            set_labels.entry(spec).or_insert(label);
        }
    }
}
