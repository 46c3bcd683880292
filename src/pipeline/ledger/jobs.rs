//! rsync lets one job write over another's pending ledger. So each build also leaves its changes in
//! a file of its own name, which no other job's copy replaces, and which hosts let a build list.

use super::{History, Ledger, Publication, Version};
use crate::model::site::{SitePath, paths};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Job {
    #[serde(flatten)]
    publication: Publication,
    changes: Vec<Version>,
}

impl Ledger {
    /// The file for its last publication, if that changed what harvesters already knew.
    pub fn job_file(&self) -> Option<(SitePath, String)> {
        let publication = self.publications.last().filter(|last| last.deadline)?.clone();
        let changes = self.versions.iter().filter(|one| one.datestamp == publication.time);
        let path = paths::JOB.path(&[&publication.id]);
        Some((
            path,
            serde_json::to_string(&Job {
                changes: changes.map(|one| Version { outline: None, ..one.clone() }).collect(),
                publication,
            })
            .ok()?,
        ))
    }
}

impl History {
    pub fn knows(&self, id: &str) -> bool {
        self.both().flat_map(|ledger| &ledger.publications).any(|known| known.id == id)
    }

    /// Takes the job for a deploy that is unfinished: harvesters may have seen any of its changes.
    pub fn add_unfinished(&mut self, Job { publication, changes }: Job) {
        let Some(mut pending) = self.pending.take().or_else(|| self.ledger.clone()) else { return };
        let sequences = changes.iter().map(|change| change.sequence + 1);
        pending.next_sequence = sequences.fold(pending.next_sequence, u64::max);
        pending.versions.splice(..0, changes);
        pending.versions.sort_by(|a, b| a.key().cmp(&b.key()));
        pending.versions.dedup_by(|later, first| later.key() == first.key());
        let time = pending.publications.iter().map(|one| one.time).fold(publication.time, Ord::max);
        pending.publications.push(Publication { time, ..publication });
        self.pending = Some(pending);
    }
}
