//! A store in memory with a clock of its own. Harvesters call between any two changes to it, and it
//! can die at any of them.

use super::harvester::{Harvester, Site};
use crate::model::problem::Problem;
use crate::model::protocol::{Datestamp, Granularity};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::History;
use crate::pipeline::store::{Origin, Store};
use crate::respond::Endpoint;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

pub struct State {
    pub rng: fastrand::Rng,
    pub now: Datestamp,
    pub unit: Granularity,
    pub plain: bool,
    pub files: HashMap<String, Vec<u8>>,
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
            let harvester = self.rng.usize(..self.harvesters.len());
            self.request_from(harvester);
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
            .ok_or(Problem::error(crate::model::problem::Topic::Deploy, "", ""))?;
        match bytes {
            Some(bytes) => state.files.insert(path.to_owned(), bytes.to_vec()),
            None => state.files.remove(path),
        };
        let seconds = state.seconds_a_change;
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

    fn remove(&self, path: &str) -> Result<(), Problem> {
        self.change(path, None)
    }

    fn has(&self, path: &str) -> bool {
        self.state().files.contains_key(path)
    }

    /// Shuffled, as parallel uploads arrive.
    fn lacking<'a>(
        &self,
        files: &'a [SiteFile],
        _: &History,
    ) -> Result<Vec<&'a SiteFile>, Problem> {
        let mut state = self.state();
        let mut lacking: Vec<_> = files
            .iter()
            .filter(|file| !state.files.get(&file.path).is_some_and(|bytes| file.is(bytes)))
            .collect();
        state.rng.shuffle(&mut lacking);
        Ok(lacking)
    }

    fn parallelism(&self) -> usize {
        1
    }
}
