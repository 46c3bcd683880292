//! A store in memory with a clock of its own. Harvesters call between any two changes to it, and it
//! can die at any of them.

use super::harvester::{Harvester, Site};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::{Datestamp, Granularity};
use crate::model::site::paths;
use crate::pipeline::store::inventory::{Listed, Listing};
use crate::pipeline::store::{Origin, Store};
use crate::plumbing::upload::Upload;
use crate::respond::Endpoint;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, UNIX_EPOCH};

pub struct State {
    pub rng: fastrand::Rng,
    pub now: Datestamp,
    pub unit: Granularity,
    pub plain: bool,
    pub files: HashMap<String, Vec<u8>>,
    /// When each file was last put.
    pub times: HashMap<String, Datestamp>,
    pub endpoint: Option<Endpoint>,
    pub harvesters: Vec<Harvester>,
    pub changes_until_death: usize,
    pub seconds_a_change: u64,
    /// By how many seconds the clock of the machine that builds and deploys is slow.
    pub runner_lag: u64,
}

impl State {
    pub fn runner_clock(&self) -> Datestamp {
        self.now.minus(Duration::from_secs(self.runner_lag))
    }
    pub fn request_from(&mut self, harvester: usize) {
        let Some(endpoint) = &self.endpoint else { return };
        let read = |path: &str| {
            self.files
                .get(&format!("{}/{path}", paths::DATA))
                .map(|bytes| String::from_utf8(bytes.clone()).unwrap())
        };
        let site =
            Site { endpoint, read: &read, now: self.now, unit: self.unit, plain: self.plain };
        self.harvesters[harvester].step(&site);
    }

    pub fn pass(&mut self, seconds: u64, requests: usize) {
        for _ in 0..requests {
            self.now = self.now.plus(Duration::from_secs(seconds / requests as u64));
            if let Some(harvester) = self.rng.choice(0..self.harvesters.len()) {
                self.request_from(harvester);
            }
        }
    }
}

pub struct Host(pub Mutex<State>);

impl Host {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    fn change(&self, path: &str, bytes: Option<&[u8]>) -> Result<(), Problem> {
        let mut state = self.state();
        state.changes_until_death = state
            .changes_until_death
            .checked_sub(1)
            .ok_or(Problem::error(Topic::Deploy, "", ""))?;
        match bytes {
            Some(bytes) => state.files.insert(path.to_owned(), bytes.to_vec()),
            None => state.files.remove(path),
        };
        let (now, seconds) = (state.now, state.seconds_a_change);
        state.times.insert(path.into(), now);
        state.pass(seconds, 1);
        Ok(())
    }
}

impl Origin for Host {
    fn address(&self) -> String {
        "the host".into()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        Ok(self.state().files.get(path).cloned())
    }

    fn jobs(&self) -> Vec<String> {
        let id = |path: &String| {
            Some(path.strip_prefix(paths::JOBS_FOLDER)?.strip_suffix(".json")?.into())
        };
        let mut ids: Vec<_> = self.state().files.keys().filter_map(id).collect();
        ids.sort();
        ids
    }

    fn clock_ahead(&self) -> i64 {
        self.state().runner_lag as i64
    }
}

impl Store for Host {
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.change(path, Some(bytes))
    }

    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem> {
        self.put(path, &std::fs::read(upload.path).unwrap())
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        self.change(path, None)
    }

    fn has(&self, path: &str) -> bool {
        self.state().files.contains_key(path)
    }

    fn list(&self) -> Result<Listing, Problem> {
        let state = self.state();
        let listed = |(path, bytes): (&String, &Vec<u8>)| {
            let modified =
                state.times.get(path).map(|time| UNIX_EPOCH + time.since(UNIX_EPOCH.into()));
            (path.clone(), Listed { size: Some(bytes.len() as u64), modified, is_closed: false })
        };
        Ok(state.files.iter().map(listed).collect())
    }

    fn check_claim(&self, pending: &[u8]) -> Result<(), Problem> {
        let holds = self.state().files.get(paths::PENDING).is_some_and(|own| own == pending);
        holds.then_some(()).ok_or(Problem::error(Topic::DeployRefused, "overtaken", ""))
    }

    fn parallelism(&self) -> usize {
        1
    }
}
