//! Brings the scans to where the site goes. That may take hours, so it comes before the records get
//! their datestamps.

use super::{Options, Setup, Sources};
use crate::model::problem::{Failure, Problem, Result, Topic, files_and_bytes};
use crate::model::protocol::format::OAI_DC;
use crate::model::scan::{Making, Scan};
use crate::model::site::SiteFile;
use crate::pipeline::ledger::History;
use crate::pipeline::scans::{Made, make};
use crate::pipeline::store::Store;
use crate::pipeline::store::inventory::Listing;
use crate::pipeline::store::scans::{Content, Courier, Parcel};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs::File;

/// Progress is counted in bytes, and a picture with its thumbnail takes about so many.
const USUAL_PICTURE: u64 = 300_000;

pub struct Supply<'a> {
    pub options: &'a Options,
    pub store: &'a dyn Store,
    /// What the store says of itself.
    pub live: &'a History,
    /// The one that the records follow.
    pub history: &'a History,
    /// Fails with whatever would stop the run. Nothing is sent for a run that would not go on.
    pub trial: &'a dyn Fn(&mut Sources, &Options) -> Result<()>,
    pub progress: &'a dyn Progress,
}

/// Both are ordered by path.
#[derive(Default)]
pub struct Supplied {
    /// All that the records need. A dry run does not know the bytes of those that are yet to go.
    pub files: Vec<SiteFile>,
    pub sent: Vec<SiteFile>,
}

impl Sources {
    pub fn scans(&self) -> impl Iterator<Item = &Scan> {
        let items = self.findings.records.iter().filter(|record| record.prefix == OAI_DC.prefix);
        items.flat_map(|record| record.scans()).chain(&self.findings.logo)
    }

    /// Reads each scan whole, since no size and no time shows that a face has been blacked out.
    pub fn hash_scans(&self, progress: &dyn Progress) -> Result<(), Problem> {
        let mut files: Vec<_> = self.scans().map(|scan| &scan.file).collect();
        files.retain(|file| file.hash.get().is_none());
        files.sort_by_key(|file| &file.name);
        files.dedup_by_key(|file| &file.name);
        progress.start_timed("Comparing", files.iter().map(|file| file.size).sum());
        files.into_iter().par_bridge().try_for_each(|file| {
            let hash = File::open(&file.path).and_then(SiteFile::hash_of_all);
            let _ = file.hash.set(hash.map_err(|error| Problem::io("read", &file.path, &error))?);
            progress.advance(file.size as usize);
            Ok(())
        })
    }
}

fn is_among(scan: &Scan, files: &[SiteFile]) -> bool {
    let recipe = Some(scan.recipe());
    scan.paths().all(|path| SiteFile::find(files, path).is_some_and(|file| file.recipe == recipe))
}

fn weight(scan: &Scan) -> u64 {
    if matches!(scan.making, Making::Copy) { scan.file.size } else { USUAL_PICTURE }
}

fn to_be_made(path: &str, scan: &Scan) -> SiteFile {
    SiteFile { recipe: Some(scan.recipe()), ..SiteFile::unknown(path) }
}

/// A scan that proves to be damaged gives none.
fn parcels(scan: &Scan) -> Vec<Parcel> {
    match make(scan) {
        None => Vec::new(),
        Some(Made::Copy) => {
            let (size, hash) = (scan.file.size, scan.file.hash.get().copied());
            let file = SiteFile { size, hash, ..to_be_made(&scan.path, scan) };
            vec![Parcel { file, content: Content::File(scan.file.path.clone()), weight: size }]
        }
        Some(Made::Pictures(pictures)) => {
            let parcel = |(path, bytes): (&str, Vec<u8>)| Parcel {
                file: SiteFile::new(
                    SiteFile::unknown(path).site_path(),
                    &bytes,
                    Some(scan.recipe()),
                ),
                content: Content::Bytes(bytes),
                weight: USUAL_PICTURE / 2,
            };
            scan.paths().zip(pictures).map(parcel).collect()
        }
    }
}

impl Supply<'_> {
    /// `held` are the scans that the store has. The listing gains those that are sent. Where a scan
    /// proves to be damaged, the sources are read again, so that no record points to it.
    pub fn run(
        &self,
        sources: &mut Sources,
        mut held: Vec<SiteFile>,
        listing: &mut Listing,
    ) -> Result<Supplied> {
        let (mut sent, mut is_examined) = (Vec::new(), false);
        while !sources.findings.problems.iter().any(Problem::is_error) {
            sources.hash_scans(self.progress)?;
            let lacking = sources.scans().filter(|scan| !is_among(scan, &held));
            let mut lacking: Vec<_> = lacking.cloned().collect();
            // Paths are hashes, so this mixes what is slow to decode with what is slow to send.
            lacking.sort_by(|a, b| a.path.cmp(&b.path));
            if lacking.is_empty() {
                break;
            }
            let faults = self.options.inspector.late_faults();
            if self.options.dry_run {
                held = SiteFile::merged(&held, &self.examine(&lacking));
            } else if !is_examined && self.has_losses(sources)? {
                // A damaged file may add to them, and all must be approved with one code.
                self.examine(&lacking);
                is_examined = true;
            } else {
                if is_examined {
                    (self.trial)(sources, self.options)?;
                }
                let paths: HashSet<_> = lacking.iter().flat_map(Scan::paths).collect();
                let bytes = lacking.iter().map(weight).sum();
                if self.live.ledger.is_none() && !self.store.is_local() {
                    let amount = files_and_bytes(paths.len(), bytes);
                    self.progress.announce(&format!("The scans go first, as about {amount}."));
                }
                self.progress.start_timed("Scans", bytes);
                let (found, is_to_go) = ((self.live, &*listing), |path: &str| paths.contains(path));
                let courier = Courier::new(self.store, found, &held, is_to_go, self.progress);
                let more = courier.send(&lacking, parcels)?.noted_in(listing);
                (held, sent) = (SiteFile::merged(&held, &more), SiteFile::merged(&sent, &more));
            }
            if self.options.inspector.late_faults() > faults {
                *sources = Setup::load(self.options)?.read_sources(self.options, self.progress);
            }
        }
        let needed = sources.scans().flat_map(Scan::paths);
        let files: Vec<_> =
            needed.filter_map(|path| SiteFile::find(&held, path)).cloned().collect();
        Ok(Supplied { files: SiteFile::merged(&[], &files), sent })
    }

    /// Whether the run waits for an approval. It fails for any other obstacle.
    fn has_losses(&self, sources: &mut Sources) -> Result<bool> {
        let mut unasked = self.options.clone();
        unasked.approval.ask = None;
        match (self.trial)(sources, &unasked) {
            Err(Failure(problems)) if problems.iter().any(|one| one.kind == Topic::Loss) => {
                Ok(true)
            }
            outcome => outcome.map(|()| false),
        }
    }

    /// Decodes what has never been published, only to see whether it can be. It gives the files
    /// that the scans would come to, ordered by path.
    fn examine(&self, scans: &[Scan]) -> Vec<SiteFile> {
        self.progress.start_timed("Scans", scans.len() as u64);
        let files = |scan: &Scan| {
            let is_known = self.history.both().any(|ledger| is_among(scan, &ledger.files));
            let is_good = is_known || make(scan).is_some();
            self.progress.advance(1);
            Vec::from_iter(scan.paths().filter(|_| is_good).map(|path| to_be_made(path, scan)))
        };
        SiteFile::merged(&[], &scans.iter().par_bridge().flat_map_iter(files).collect::<Vec<_>>())
    }
}
