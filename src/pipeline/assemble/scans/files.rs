//! From the files that are a row's to its scans: without copies, numbered, and page by page.

use super::Holdings;
use super::claims::{Fate, Row, Wish};
use crate::model::config::Config;
use crate::model::problem::{Place, Problem, Topic, quoted};
use crate::model::protocol::Identifier;
use crate::model::scan::{Making, Scan, ScanFile};
use crate::model::site::paths;
use crate::pipeline::scans::{Listed, Lookup, in_words, stem_of};
use crate::plumbing::picture::{Fault, Kind, Page};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub struct Files<'a> {
    pub config: &'a Config,
    pub holdings: Holdings<'a>,
    pub fates: &'a [Fate],
}

/// What one item gets.
#[derive(Default)]
pub struct Own {
    pub scans: Vec<Scan>,
    /// A cell names its files, and so they stand where that cell's values would.
    pub are_named: bool,
    /// A file that would be its own is kept private.
    pub lacks_withheld: bool,
}

/// Gives an item's scans their numbers. A file that is damaged or withheld keeps its number, so
/// that the addresses after it stay.
struct Numbering<'a> {
    start: String,
    number: usize,
    row: &'a Place,
    config: &'a Config,
    scans: Vec<Scan>,
    problems: &'a mut Vec<Problem>,
}

/// Whether `one` is only another form of `other`, whose name it has: a thumbnail, or a JPEG beside
/// its master. Pictures of one size in two folders may well be a front and a back.
fn is_copy(one: &ScanFile, other: &ScanFile) -> bool {
    let (Some(small), Some(large)) = (one.pages.first(), other.pages.first()) else {
        return (one.size, one.ending) == (other.size, other.ending);
    };
    let is_reduced = small.size.is_shaped_like(large.size)
        && (3 * small.size.pixels() < 2 * large.size.pixels() || one.ending != other.ending);
    is_reduced || one.size == other.size || one.path.parent() == other.path.parent()
}

impl Files<'_> {
    fn listed(&self, position: usize) -> &Listed {
        &self.holdings.shelf.files[position]
    }

    fn usable(&self, position: usize) -> Option<Arc<ScanFile>> {
        self.holdings.inspector.inspect(self.listed(position)).ok()?.ok()
    }

    /// Of files that have one name, those that are not copies of a better one.
    fn without_copies(&self, mut files: Vec<usize>) -> Vec<usize> {
        let mut by_stem = HashMap::<_, Vec<_>>::new();
        for &position in &files {
            by_stem.entry(stem_of(&self.listed(position).name)).or_default().push(position);
        }
        let mut copies = HashSet::new();
        for namesakes in by_stem.into_values().filter(|namesakes| namesakes.len() > 1) {
            let is_public = |at: &&usize| matches!(self.fates[**at], Fate::Public(_));
            let public = namesakes.iter().filter(is_public);
            let mut usable: Vec<_> =
                public.filter_map(|&at| Some((at, self.usable(at)?))).collect();
            let pixels =
                |file: &ScanFile| file.pages.iter().map(|one| one.size.pixels()).sum::<u64>();
            usable.sort_by_key(|(_, file)| std::cmp::Reverse((pixels(file), file.size)));
            for (rank, (position, file)) in usable.iter().enumerate() {
                if usable[..rank].iter().any(|(_, better)| is_copy(file, better)) {
                    copies.insert(*position);
                }
            }
            if !usable.is_empty() {
                copies.extend(namesakes.iter().filter(|at| !is_public(at)));
            }
        }
        files.retain(|position| !copies.contains(position));
        files
    }

    fn of_wish(&self, wish: &Wish, row: &Row, problems: &mut Vec<Problem>) -> Vec<usize> {
        let mut files = Vec::from_iter(wish.files().into_iter().map(|(position, _)| position));
        files.retain(|at| !matches!(&self.fates[*at], Fate::Public(ids) if !ids.contains(&row.id)));
        let (files, name) = (self.without_copies(files), quoted(&wish.name));
        let problem = match (&wish.lookup, &files[..]) {
            (Lookup::Missing, _) => Problem::warning(
                Topic::RowWithoutScan,
                format!("{name} is not in the folder of scans"),
                "Put the file there, or mend its name in the row.",
            ),
            (Lookup::OneOf(_), &[one, other, ..]) => {
                let [one, other] = [one, other].map(|at| quoted(&self.listed(at).name));
                let cause = format!("{name} could be {one} or {other}, so neither is published");
                let fix = "Write the file's folder into the cell too, as in box2/001.jpg. If one \
                           folder holds only copies, list it under `exclude`.";
                Problem::warning(Topic::ScanInDoubt, cause, fix)
            }
            _ => return files,
        };
        problems.push(problem.at(row.place.clone()));
        Vec::new()
    }

    pub fn of(&self, identifier: &Identifier, row: &Row, problems: &mut Vec<Problem>) -> Own {
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for wish in &row.wishes {
            files.extend(self.of_wish(wish, row, problems));
        }
        files.retain(|position| seen.insert(*position));
        let (start, config, scans) = (paths::scans_of(identifier), self.config, Vec::new());
        let mut numbering =
            Numbering { start, number: 0, row: &row.place, config, scans, problems };
        let mut lacks_withheld = false;
        for position in files {
            let listed = self.listed(position);
            numbering.number += 1;
            if !matches!(self.fates[position], Fate::Public(_)) {
                lacks_withheld = true;
                continue;
            }
            match self.holdings.inspector.inspect(listed) {
                Ok(Ok(file)) => numbering.add(&file),
                Ok(Err(fault)) => numbering.report(&listed.name, &fault),
                Err(error) => numbering.problems.push(Problem::io("read", &listed.path, &error)),
            }
        }
        let are_named = row.wishes.iter().any(|wish| matches!(wish.lookup, Lookup::OneOf(_)));
        Own { scans: numbering.scans, are_named, lacks_withheld }
    }
}

impl Numbering<'_> {
    fn path(&self, end: &str) -> String {
        format!("{}{}{end}", self.start, self.number)
    }

    fn push(&mut self, file: &Arc<ScanFile>, end: &str, making: Making) {
        self.scans.push(Scan { file: file.clone(), path: self.path(end), making });
    }

    fn push_picture(&mut self, file: &Arc<ScanFile>, page: Page, pixels: u64) {
        let thumbnail = self.path(paths::THUMBNAIL_END);
        self.push(file, ".jpg", Making::Picture { page, pixels, thumbnail });
    }

    fn report(&mut self, name: &str, fault: &Fault) {
        let (cause, fix) = in_words(fault);
        let cause = format!("{name} {cause}");
        self.problems
            .push(Problem::warning(Topic::ScanNotPublished, cause, fix).at(self.row.clone()));
    }

    fn add(&mut self, file: &Arc<ScanFile>) {
        if file.is_picture() {
            return self.add_pages(file);
        }
        if let Some(fault) = file.fault(None) {
            return self.report(&file.name, &fault);
        }
        self.push(file, &format!(".{}", file.ending), Making::Copy);
        if file.kind != Some(Kind::Pdf) {
            return;
        }
        if file.fault(Some(0)).is_none() {
            let first = Page { number: 0, size: Default::default() };
            return self.push_picture(file, first, self.config.scans.pixels as u64);
        }
        let cause =
            format!("the first page of {} cannot be drawn, so it has no picture", file.name);
        let fix = "See whether it opens without a password. If so, print it to a new PDF.";
        self.problems
            .push(Problem::warning(Topic::ScanNotPublished, cause, fix).at(self.row.clone()));
    }

    fn add_pages(&mut self, file: &Arc<ScanFile>) {
        let mut is_whole = true;
        for (position, page) in file.pages.iter().enumerate() {
            self.number += usize::from(position > 0);
            let pixels = page.size.pixels().min(self.config.scans.pixels as u64);
            match file.fault(Some(page.number)) {
                None => self.push_picture(file, *page, pixels),
                Some(fault) if file.pages.len() == 1 => self.report(&file.name, &fault),
                Some(fault) => {
                    self.report(&format!("page {} of {}", position + 1, file.name), &fault)
                }
            }
            is_whole &= file.fault(Some(page.number)).is_none();
        }
        if self.config.scans.originals && is_whole {
            self.push(file, &format!("-original.{}", file.ending), Making::Copy);
        }
    }
}
