//! What `import` fetched, kept beside the records, so that a first build can tell what was edited
//! since.

use crate::model::elements::Elements;
use crate::model::problem::Place;
use crate::model::protocol::{Identifier, MetadataPrefix, SetSpec};
use crate::model::record::{ContentHash, Record};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Imported {
    pub identifier: Identifier,
    pub format: MetadataPrefix,
    pub sets: Vec<SetSpec>,
    pub hash: Option<ContentHash>,
    /// Of the record as the provider sent it, and of its file as it was saved.
    pub fetched: u64,
    pub saved: u64,
}

impl Imported {
    pub fn new(record: &Record, fetched: u64, saved: u64) -> Self {
        Self {
            identifier: record.identifier.clone(),
            format: record.prefix.clone(),
            sets: record.sets.clone(),
            hash: record.hash(),
            fetched,
            saved,
        }
    }
}

/// The latest line for each record, ordered as records are.
pub fn parse(text: &str) -> Vec<Imported> {
    // An interrupted import may leave a line cut short; resuming writes that line again.
    let mut lines: Vec<Imported> =
        text.lines().rev().filter_map(|line| serde_json::from_str(line).ok()).collect();
    lines.sort_by(|a, b| (&a.identifier, &a.format).cmp(&(&b.identifier, &b.format)));
    lines.dedup_by(|a, b| (&a.identifier, &a.format) == (&b.identifier, &b.format));
    lines
}

/// Takes the old server's datestamp from each record that differs from what it served,
/// and adds a deletion for each that is gone.
pub fn mark_changes(lines: Vec<Imported>, notes_file: &Place, records: &mut Vec<Record>) {
    let mut gone = Vec::new();
    for line in lines {
        match records.binary_search_by(|record| record.key().cmp(&(&line.identifier, &line.format)))
        {
            Ok(found) if records[found].hash() == line.hash && records[found].sets == line.sets => {
            }
            Ok(found) => {
                let record = &mut records[found];
                record.declared = None;
                if record.metadata.is_none() {
                    record.sets.extend(line.sets);
                    SetSpec::reduce(&mut record.sets);
                }
            }
            Err(_) if line.hash.is_none() => {}
            Err(_) => gone.push(Record {
                identifier: line.identifier,
                prefix: line.format,
                sets: line.sets,
                declared: None,
                metadata: None,
                about: Vec::new(),
                place: notes_file.clone(),
                outline: None,
                media: None,
                scans: None,
                withheld: Elements::default(),
            }),
        }
    }
    records.append(&mut gone);
    records.sort_by(|a, b| a.key().cmp(&b.key()));
}
