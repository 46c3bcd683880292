//! Scans that would go while their records stay, as they do when a drive is not connected.

use super::{Evidence, FEW, loss};
use crate::model::problem::{LossKind, Problem, Topic, counted, quoted};
use crate::model::scan::Scan;
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::Stamping;
use std::collections::HashSet;

const BRING_BACK: &str = "Connect its drive, or copy the scans there. If they have moved, mend \
                          `folder` under `scans`.";

fn beginning_with<'f>(start: &str, files: &'f [SiteFile]) -> impl Iterator<Item = &'f str> {
    let first = files.partition_point(|file| file.path.as_str() < start);
    files[first..].iter().map(|file| &*file.path).take_while(move |path| path.starts_with(start))
}

fn is_empty(folder: &str) -> String {
    format!("the folder of scans {} is not there, or has nothing to publish", quoted(folder))
}

/// Where no scan has been published yet, there is no loss that could be approved.
pub fn nothing_to_publish(Stamping { stock, history, .. }: &Stamping) -> Option<Problem> {
    let folder = stock.empty_scan_folders.first()?;
    let is_of_item = |path: &str| ![paths::LOGO, paths::SMALL_LOGO].contains(&path);
    if history.both().any(|old| beginning_with(paths::SCANS_FOLDER, &old.files).any(is_of_item)) {
        return None;
    }
    let fix = format!("{BRING_BACK} If there are none, take `scans` out.");
    Some(Problem::error(Topic::NotThere, is_empty(folder), fix).at(stock.config_file.clone()))
}

/// A scan's number, which its thumbnail and its original share.
fn number_in<'p>(path: &'p str, start: &str) -> Option<&'p str> {
    path.strip_prefix(start)?.split(['-', '.']).next()
}

pub fn lost(evidence: &Evidence) -> Option<Problem> {
    let (old, stock) = (&evidence.stamping.history.base()?.files, evidence.stamping.stock);
    beginning_with(paths::SCANS_FOLDER, old).next()?;
    let (mut losers, mut count) = (Vec::new(), 0);
    let live = evidence.items.iter().filter(|item| item.hash.is_some());
    for record in live.filter_map(|item| item.record).filter(|one| one.withheld.is_empty()) {
        let start = paths::scans_of(&record.identifier);
        let numbers = |paths: &mut dyn Iterator<Item = &str>| {
            paths.filter_map(|path| number_in(path, &start)).collect::<HashSet<_>>().len()
        };
        let before = numbers(&mut beginning_with(&start, old));
        let after = numbers(&mut record.scans().iter().flat_map(Scan::paths));
        if after < before {
            losers.push(record);
            count += before - after;
        }
    }
    let folder = stock.empty_scan_folders.first();
    if losers.is_empty() || (count <= FEW && folder.is_none()) {
        return None;
    }
    let cause =
        format!("{} would lose {}", counted(losers.len(), "record"), counted(count, "scan"));
    let (cause, mend) = match folder {
        Some(folder) => (format!("{}, so {cause}", is_empty(folder)), BRING_BACK),
        None => (cause, "Check that all of the folder is there, and that no file was renamed."),
    };
    let identifiers = losers.iter().map(|record| &record.identifier);
    let subject = folder.map_or("", String::as_str);
    Some(loss(LossKind::LostScans, subject, identifiers, cause, mend).at(losers[0].place.clone()))
}
