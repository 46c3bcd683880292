//! A file or sheet that is kept private keeps its entry under `when_public`. Otherwise its private
//! columns would be proposed anew when it becomes public again.

use super::draft::{Change, Draft, excluding, keep_sheet_private};
use crate::model::config::{Config, Group, Patterns, exactly};
use crate::model::node::same_key;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Each pattern that the change takes out of `sources` waits with its entry's settings.
pub fn put_files_aside(draft: &Draft, paths: &BTreeSet<&str>) -> Change {
    let idle = draft.idle_without(paths);
    let exclusion = excluding(paths, idle.clone());
    Arc::new(move |config| {
        for (number, pattern) in &idle {
            let files = Patterns::of([pattern.clone()]);
            let entry = Group { files, ..config.sources[*number].clone() };
            wait(entry, config);
        }
        exclusion(config);
    })
}

fn lists(entry: &Group, sheet: &str) -> bool {
    entry.layout.sheets.iter().any(|own| same_key(own, sheet))
}

pub fn put_sheet_aside(file: &str, sheet: &str, config: &mut Config) {
    let entries = config.entries_for(file).into_iter().map(|number| &config.sources[number]);
    let Some(mut entry) = entries.clone().find(|entry| lists(entry, sheet)).cloned() else {
        return;
    };
    let private = entries.flat_map(|entry| entry.private_sheets.clone()).collect();
    keep_sheet_private(file, sheet, config);
    config.sources.retain(|entry| !entry.files.typed.is_empty());
    entry.files = Patterns::of([exactly(file)]);
    entry.layout.sheets = vec![sheet.to_owned()];
    // With its last sheet the whole file is excluded, and only this entry knows the private ones.
    entry.private_sheets = if config.exclude.matches(file) { private } else { Vec::new() };
    wait(entry, config);
}

fn wait(entry: Group, config: &mut Config) {
    let is_same =
        |old: &Group| old.files == entry.files && old.layout.sheets == entry.layout.sheets;
    config.when_public.retain(|old| !is_same(old));
    config.when_public.push(entry);
}

/// For a file that is no longer excluded, or has lost one of its `private_sheets`.
pub fn bring_back(file: &str, config: &mut Config) {
    let present = config.entries_for(file);
    let all = present.iter().map(|number| &config.sources[*number]).chain(&config.when_public);
    let own: Vec<_> = all.filter(|entry| entry.files.matches(file)).cloned().collect();
    let is_private = |entry: &Group| {
        own.iter().flat_map(|other| &other.private_sheets).any(|sheet| lists(entry, sheet))
    };
    // A pattern for many files gives way to an entry that names this one.
    let name = file.rsplit('/').next().unwrap_or(file);
    let is_named = own.iter().any(|entry| entry.files.spell_out(name));
    let is_back = |entry: &mut Group| {
        entry.files.matches(file) && entry.files.spell_out(name) == is_named && !is_private(entry)
    };
    let back: Vec<_> = config.when_public.extract_if(.., is_back).collect();
    // The first entry that matches a file takes it, unless they share its sheets.
    let position = match present.first() {
        Some(&first) if is_named && config.sources[first].layout.sheets.is_empty() => first,
        _ => config.sources.len(),
    };
    config.sources.splice(position..position, back);
}
