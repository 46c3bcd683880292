//! Which rows each file could belong to, and whose it therefore is. Rows that are not public have
//! their say too, so that a neighbour cannot publish their pictures.

use super::statements::is_local_name;
use super::{Undecided, is_live};
use crate::model::config::Config;
use crate::model::item::{Item, Naming};
use crate::model::problem::{Place, Problem, Remedy, Topic, quoted};
use crate::model::protocol::Identifier;
use crate::model::statement::Statement;
use crate::model::term::Term;
use crate::pipeline::assemble::children::families;
use crate::pipeline::mapping::{Child, Mapped};
use crate::pipeline::scans::{Lookup, Names, Shelf, Way};
use std::collections::{BTreeMap, HashMap};

/// A picture that more public rows than these name stands in for many, and tells nothing.
const MOST_SHARING: usize = 2;

/// A name in a cell, or an id, and the files that fit it.
pub struct Wish {
    pub name: String,
    pub lookup: Lookup,
}

pub struct Row {
    pub id: String,
    pub place: Place,
    pub wishes: Vec<Wish>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub way: Way,
    pub id: String,
    pub is_public: bool,
}

/// A file that could belong to several rows.
pub struct Doubt {
    pub file: String,
    pub candidates: Vec<Candidate>,
}

#[derive(PartialEq)]
pub enum Fate {
    Unclaimed,
    /// It is published with the rows that have these ids.
    Public(Vec<String>),
    /// It is another row's, and that is not public.
    Private,
    /// It is excluded, or waits for an answer.
    Withheld,
}

pub struct Claims<'a> {
    pub public: HashMap<Identifier, Row>,
    private: Vec<Row>,
    config: &'a Config,
    shelf: &'a Shelf,
}

impl Wish {
    pub fn files(&self) -> Vec<(usize, Way)> {
        match &self.lookup {
            Lookup::OneOf(files) => files.iter().map(|file| (*file, Way::Named)).collect(),
            Lookup::AsId(files) => files.clone(),
            Lookup::Missing => Vec::new(),
        }
    }
}

fn in_cell(cell: &str, names: &Names) -> Vec<Wish> {
    let found = names.in_cell(cell).into_iter().filter(|(name, _)| is_local_name(name));
    found.map(|(name, lookup)| Wish { name: name.into(), lookup }).collect()
}

fn in_statements(statements: &[Statement], names: &Names) -> Vec<Wish> {
    let own = statements.iter().filter(|one| [Term::IsShownBy, Term::HasView].contains(&one.term));
    own.flat_map(|one| in_cell(&one.text, names)).collect()
}

fn by_id(id: &str, names: &Names) -> Option<Wish> {
    let files = names.of_id(id);
    (!files.is_empty()).then(|| Wish { name: id.into(), lookup: Lookup::AsId(files) })
}

/// A record that its path names goes by its file's name too, wherever that file lies.
fn by_own_id(id: &str, naming: &Naming, names: &Names) -> Option<Wish> {
    let last = id.rsplit('/').next().filter(|_| matches!(naming, Naming::Path { .. }));
    by_id(id, names).or_else(|| by_id(last?, names))
}

impl<'a> Claims<'a> {
    pub fn of(mapped: &Mapped, config: &'a Config, shelf: &'a Shelf) -> Self {
        let mut claims = Self { public: HashMap::new(), private: Vec::new(), config, shelf };
        let (names, mut families) = (shelf.names(), families(&mapped.children));
        for namesakes in mapped.items.chunk_by(|a, b| a.identifier == b.identifier) {
            let family = families.remove(&namesakes[0].identifier).unwrap_or_default();
            let row = claims.row_of(namesakes, &family, &names);
            if namesakes.iter().any(is_live) {
                claims.public.insert(namesakes[0].identifier.clone(), row);
            } else {
                claims.private.push(row);
            }
        }
        for (parent, family) in families {
            for child in family {
                let mut wishes = in_statements(&child.statements, &names);
                wishes.extend(child.own.iter().filter_map(|own| by_id(&config.id_of(own), &names)));
                let (id, place) = (config.id_of(parent), child.place.clone());
                claims.private.push(Row { id, place, wishes });
            }
        }
        for row in &mapped.left_out {
            let mut wishes: Vec<_> =
                row.aliases.iter().flat_map(|one| in_cell(one, &names)).collect();
            let own = row.name.as_ref().filter(|(own, _)| !claims.public.contains_key(own));
            let id = own.map_or(row.place.to_string(), |(own, _)| config.id_of(own));
            wishes.extend(own.and_then(|(_, naming)| by_own_id(&id, naming, &names)));
            claims.private.push(Row { id, place: row.place.clone(), wishes });
        }
        // The row of a withdrawn record may be gone, and its scans still be there.
        for withdrawal in &config.withdrawn {
            for identifier in withdrawal.identifiers(&config.repository_identifier) {
                let id = config.id_of(&identifier);
                let wishes = by_id(&id, &names).into_iter().collect();
                claims.private.push(Row { id, place: Place::default(), wishes });
            }
        }
        claims
    }

    fn row_of(&self, namesakes: &[Item], family: &[&Child], names: &Names) -> Row {
        let (config, first) = (self.config, &namesakes[0]);
        let id = config.id_of(&first.identifier);
        let mut wishes: Vec<_> =
            namesakes.iter().flat_map(|item| in_statements(&item.statements, names)).collect();
        let goes_by_id = namesakes.iter().all(|item| config.group(item.group).finds_scans_by_id());
        if wishes.is_empty() && goes_by_id {
            wishes.extend(by_own_id(&id, &first.naming, names));
            let pages = family.iter().filter_map(|child| child.own.as_ref());
            wishes.extend(pages.filter_map(|own| by_id(&config.id_of(own), names)));
        }
        let given = config.scans.owners.iter().filter(|(_, owner)| **owner == id);
        for (name, _) in given {
            let file = self.shelf.position_of(name);
            let is_wished = |wish: &Wish| wish.files().iter().any(|(own, _)| Some(*own) == file);
            if !wishes.iter().any(is_wished) {
                let lookup = file.map_or(Lookup::Missing, |file| Lookup::OneOf(vec![file]));
                wishes.push(Wish { name: name.clone(), lookup });
            }
        }
        Row { id, place: first.place.clone(), wishes }
    }

    /// For each file, each row that could have it, by its closest way.
    fn candidates(&self) -> Vec<Vec<Candidate>> {
        let mut all = vec![BTreeMap::new(); self.shelf.files.len()];
        let public = self.public.values().map(|row| (row, true));
        for (row, is_public) in public.chain(self.private.iter().map(|row| (row, false))) {
            for (file, way) in row.wishes.iter().flat_map(Wish::files) {
                let closest = all[file].entry((&row.id, is_public)).or_insert(way);
                *closest = way.min(*closest);
            }
        }
        let listed = |rows: BTreeMap<(&String, bool), Way>| {
            let each = rows.into_iter();
            each.map(|((id, is_public), way)| Candidate { way, id: id.clone(), is_public })
                .collect()
        };
        all.into_iter().map(listed).collect()
    }

    /// Each file's fate, in the order of the shelf.
    pub fn settle(&self) -> (Vec<Fate>, Undecided) {
        let (mut fates, mut undecided) = (Vec::new(), Undecided::default());
        for (file, mut candidates) in self.shelf.files.iter().zip(self.candidates()) {
            let owner = self.config.scans.owners.get(&*file.name);
            let fate = if file.excluded_by.is_empty() {
                fate_among(&mut candidates, owner)
            } else {
                Some(Fate::Withheld)
            };
            fates.push(match (fate, file.doubtful_folder()) {
                (Some(Fate::Public(_)) | None, Some(folder)) => {
                    undecided.folders.insert(folder.into());
                    Fate::Withheld
                }
                (Some(fate), _) => fate,
                (None, None) => {
                    candidates.sort();
                    undecided.doubts.push(Doubt { file: file.name.to_string(), candidates });
                    Fate::Withheld
                }
            });
        }
        (fates, undecided)
    }
}

/// There is none where the archive must say. The candidates that count are left.
fn fate_among(candidates: &mut Vec<Candidate>, owner: Option<&String>) -> Option<Fate> {
    if candidates.is_empty() {
        return Some(Fate::Unclaimed);
    }
    if let Some(owner) = owner {
        candidates.retain(|one| one.id == *owner && one.is_public);
    }
    let is_named = candidates.iter().any(|one| one.is_public && one.way == Way::Named);
    if is_named {
        candidates.retain(|one| one.way == Way::Named);
    }
    let public = candidates.iter().filter(|one| one.is_public);
    let public: Vec<_> = public.map(|one| one.id.clone()).collect();
    let is_clear = if is_named {
        public.len() == candidates.len() || public.len() > MOST_SHARING
    } else {
        candidates.len() == 1
    };
    if public.is_empty() {
        return Some(Fate::Private);
    }
    is_clear.then_some(Fate::Public(public))
}

impl Candidate {
    pub fn in_words(&self) -> String {
        let id = quoted(&self.id);
        if self.is_public { id } else { format!("{id} (not public)") }
    }
}

impl Doubt {
    pub fn problem(&self) -> Problem {
        let rows: Vec<_> = self.candidates.iter().map(Candidate::in_words).collect();
        let cause = format!("the file could belong to {}, so it stays private", rows.join(" or "));
        let fix = "Rename the file, or give it its row under `scans`, as in `owners: \
                   {scans/P-1-2.jpg: P-1}`.";
        let problem = Problem::warning(Topic::ScanInDoubt, cause, fix);
        problem.ended_by(Remedy::AskAboutScans).at(Place::file(&self.file))
    }
}
