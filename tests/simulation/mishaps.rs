//! What befalls a target between publishes. After the next one it must equal a fresh build.

use super::{FOR_EVER, World, published_world, seeds};
use crate::model::problem::Problem;
use crate::model::protocol::Granularity;
use crate::model::site::paths;
use crate::pipeline::store::inventory::Listing;
use crate::pipeline::store::{Built, Folder, Origin, Store};
use crate::plumbing::upload::Upload;
use std::sync::atomic::{AtomicUsize, Ordering};

/// As long as the text that replaces it, so that sizes cannot tell the two apart.
const RETRACTED: &str = "SECRET";

/// A job that stalls before one of its files, while another publishes from start to end.
struct Stalling<'w> {
    later: &'w World,
    files_before: AtomicUsize,
}

impl Origin for Stalling<'_> {
    fn address(&self) -> String {
        self.later.host.address()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        self.later.host.read(path)
    }
}

impl Store for Stalling<'_> {
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Problem> {
        let is_file_of_site = !paths::is_ledger(path) && path != paths::SCANS_SENT;
        if is_file_of_site && self.files_before.fetch_sub(1, Ordering::Relaxed) == 0 {
            std::thread::scope(|threads| {
                threads.spawn(|| self.later.publish_directly(FOR_EVER, 0).unwrap());
            });
        }
        self.later.host.put(path, bytes)
    }

    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem> {
        self.put(path, &std::fs::read(upload.path).unwrap())
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        self.later.host.remove(path)
    }

    fn has(&self, path: &str) -> bool {
        self.later.host.has(path)
    }

    fn list(&self) -> Result<Listing, Problem> {
        self.later.host.list()
    }

    fn check_claim(&self, pending: &[u8]) -> Result<(), Problem> {
        self.later.host.check_claim(pending)
    }

    fn parallelism(&self) -> usize {
        1
    }
}

impl World {
    fn retitle(&mut self, title: &str) {
        for (position, record) in self.source.values_mut().enumerate() {
            if position % 3 == 0 || record.0 == RETRACTED {
                record.0 = title.into();
            }
        }
    }

    /// Says whether sizes and times can tell what has happened.
    fn suffer(&mut self, mishap: usize) -> bool {
        self.retitle(RETRACTED);
        if mishap == 0 {
            let (_source, options) = self.checkout();
            self.retitle("mended");
            let files_before = self.host.state().rng.usize(..8).into();
            let slow = Stalling { later: self, files_before };
            assert_eq!(self.publish_through(&slow, options, false), None);
            return true;
        }
        self.source.insert("oai:x.example.org:gone".into(), (RETRACTED.into(), "a"));
        self.publish_directly(FOR_EVER, 1).unwrap();
        let backup = self.host.state().files.clone();
        self.source.remove("oai:x.example.org:gone");
        self.retitle("mended");
        self.publish_directly(FOR_EVER, 1).unwrap();

        let state = &mut *self.host.state();
        let mut backup: Vec<_> = backup.into_iter().collect();
        backup.sort();
        let later = state.now.plus(std::time::Duration::from_secs(1));
        for (path, mut old) in backup {
            let is_hit = state.rng.bool() && !paths::is_ledger(&path);
            match mishap {
                1 if is_hit => drop(state.files.remove(&path)),
                2 if is_hit && paths::is_data(&path) => {
                    old.truncate(old.len() / 2);
                    state.files.insert(path, old);
                }
                3 if is_hit => {
                    state.times.insert(path.clone(), later);
                    state.files.insert(path, old);
                }
                // A backup is unpacked with its old times, in part or with its ledger.
                4 if is_hit => drop(state.files.insert(path, old)),
                5 => drop(state.files.insert(path, old)),
                _ => {}
            }
        }
        mishap < 4
    }
}

#[test]
fn after_any_mishap_the_next_publish_leaves_a_fresh_build() {
    for seed in seeds() {
        let mut world = published_world(seed, Granularity::Seconds, false);
        // What harvesters get from a damaged target is not at issue.
        world.host.state().harvesters.clear();
        for mishap in (0..6).chain(0..6) {
            world.edit(4);
            let is_told = world.suffer(mishap);
            let (_source, options) = world.checkout();
            world.publish_through(&world.host, options, !is_told).unwrap();

            let fresh = world.build(None);
            let files = Built::open(&Folder::new(fresh.path())).unwrap().ledger.files;
            let held = &world.host.state().files;
            assert_eq!(held.len(), files.len() + 1, "seed {seed}, mishap {mishap}");
            for file in files {
                let bytes = &held[&file.path];
                assert!(file.is(bytes), "seed {seed}, mishap {mishap}: {}", file.path);
                assert!(!String::from_utf8_lossy(bytes).contains(RETRACTED));
            }
        }
    }
}
