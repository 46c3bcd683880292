//! Gives each public item its scans, and says what is left over on either side.

mod claims;
mod files;
mod statements;

use crate::model::config::Config;
use crate::model::item::{Content, Item};
use crate::model::problem::{Place, Problem, Remedy, Topic, quoted};
use crate::model::term::Term;
use crate::pipeline::mapping::Mapped;
use crate::pipeline::scans::{Inspector, Shelf};
use crate::pipeline::standards::description::Links;
pub use claims::{Candidate, Doubt};
use claims::{Claims, Fate};
use files::Files;
use rayon::prelude::*;
pub use statements::{complete, is_local_name};
use std::collections::BTreeSet;

/// The files, and what is known of their contents.
#[derive(Clone, Copy)]
pub struct Holdings<'a> {
    pub shelf: &'a Shelf,
    pub inspector: &'a Inspector,
}

/// What only the archive can settle. Until it has, the files stay private.
#[derive(Default)]
pub struct Undecided {
    pub doubts: Vec<Doubt>,
    /// Those whose names say "private", and in which a public row has a file.
    pub folders: BTreeSet<String>,
}

fn is_live(item: &Item) -> bool {
    !matches!(item.content, Content::Deleted(_))
}

/// The items are ordered by identifier, and parents have their children's statements.
pub fn give(mapped: &mut Mapped, config: &Config, holdings: Holdings) -> Undecided {
    if !config.scans.are_published() {
        return Undecided::default();
    }
    let claims = Claims::of(mapped, config, holdings.shelf);
    let (fates, undecided) = claims.settle();
    let files = Files { config, holdings, fates: &fates };
    let give_to = |namesakes: &mut [Item]| {
        let mut problems = Vec::new();
        let Some(row) = claims.public.get(&namesakes[0].identifier) else { return problems };
        let own = files.of(&namesakes[0].identifier, row, &mut problems);
        let has_link = |item: &Item| !Links::among(&item.addresses()).files.is_empty();
        if row.wishes.is_empty() && !namesakes.iter().any(has_link) {
            problems.push(without_file(&row.id, &row.place));
        }
        for item in namesakes.iter_mut().filter(|item| is_live(item)) {
            statements::add(item, &own, config);
        }
        problems
    };
    let each = mapped.items.par_chunk_by_mut(|a, b| a.identifier == b.identifier);
    let mut problems: Vec<_> = each.flat_map_iter(give_to).collect();
    // One message for the folder says more than one for each of its rows.
    if !holdings.shelf.empty.is_empty() {
        problems.retain(|problem| problem.kind != Topic::RowWithoutScan);
    }
    mapped.problems.extend(problems);
    let files = holdings.shelf.files.iter().zip(&fates);
    let unclaimed = files.filter(|(_, fate)| **fate == Fate::Unclaimed);
    mapped.problems.extend(unclaimed.map(|(file, _)| without_row(&file.name)));
    mapped.problems.extend(undecided.doubts.iter().map(Doubt::problem));
    mapped.problems.extend(undecided.folders.iter().map(|path| doubtful_folder(path)));
    undecided
}

fn without_file(id: &str, place: &Place) -> Problem {
    let fix = format!(
        "If it has a scan, put that in the folder of scans. Name it in the column that is mapped \
         to {}, or where there is none, give it the row's id as its name.",
        Term::IsShownBy.name()
    );
    Problem::note(Topic::RowWithoutScan, format!("{} has no file", quoted(id)), fix)
        .at(place.clone())
}

fn without_row(name: &str) -> Problem {
    let fix = "To publish it, name it in its row, or give it the row's id as its name. To hear no \
               more of it, list it under `exclude`.";
    Problem::note(Topic::ScanWithoutRow, "no row names the file, so it stays private", fix)
        .at(Place::file(name))
}

fn doubtful_folder(path: &str) -> Problem {
    let cause = "the folder's name suggests that it is not public, so its files are not published";
    let fix = "To keep it private, list it under `exclude`. To publish what public rows name in \
               it, add it to `folder` under `scans`.";
    let problem = Problem::warning(Topic::ScanInDoubt, cause, fix);
    problem.ended_by(Remedy::AskAboutScans).at(Place::file(path))
}
