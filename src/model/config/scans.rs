//! `scans`: where the items' pictures, PDFs and recordings lie, and what is made of them.

use super::form::*;
use super::section::Section;
use crate::model::node::{Field, Node};
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

settings! {
    pub struct Scans {
        /// From the source folder, with `/`.
        folders: Vec<String> = Several("folder", Spelt(|text| Ok(folder(text)), String::clone)),
        /// How many pixels a picture keeps. Europeana's best tier begins at 950,000.
        pixels: usize = Usually("pixels", AtLeast(10_000), USUAL_PIXELS),
        originals: bool = Usually("originals", FLAG, false),
        /// For a file by its name with its folder, the id of the row that it belongs to.
        owners: BTreeMap<String, String> = OWNERS,
    }
}

const USUAL_PIXELS: usize = 1_000_000;

impl Default for Scans {
    fn default() -> Self {
        Self { folders: Vec::new(), pixels: USUAL_PIXELS, originals: false, owners: [].into() }
    }
}

/// One spelling for the many that name a folder.
pub fn folder(text: &str) -> String {
    let text: String = text.replace('\\', "/").nfc().collect();
    match text.trim_start_matches("./").trim_end_matches('/') {
        "" => ".".into(),
        path => path.into(),
    }
}

const OWNERS: Own<BTreeMap<String, String>> = Own(
    |section| {
        let mut owners = BTreeMap::new();
        for entry in section.entries("owners") {
            let id = section.convert("owners", &entry.node, |id| Ok(id.to_owned()));
            owners.extend(id.map(|id| (folder(&entry.key), id)));
        }
        owners
    },
    |owners, keys| {
        let fields = owners.iter().map(|(file, id)| Field::text(file.clone(), id.clone(), 0));
        if !owners.is_empty() {
            put(keys, "owners", Node::of_fields(fields.collect()));
        }
    },
);

pub const SCANS: Own<Scans> = Own(
    |top| {
        let Some(node) = top.node("scans") else { return Scans::default() };
        Section::read(node, "`scans`", top.problems, |section| {
            section.require("folder", "folder: scans");
            Scans::read(section)
        })
    },
    |scans, keys| {
        if scans.are_published() {
            put(keys, "scans", scans.written());
        }
    },
);

impl Scans {
    pub fn are_published(&self) -> bool {
        !self.folders.is_empty()
    }

    pub fn add_folder(&mut self, path: &str) {
        if !self.folders.contains(&folder(path)) {
            self.folders.push(folder(path));
        }
    }
}
