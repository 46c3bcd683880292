//! A publish that runs beside the preview, which tells the page how far it is.

use crate::model::problem::{Failure, Problem, Result};
use crate::pipeline::run::Options;
use crate::plumbing::locked;
use crate::plumbing::progress::Progress;
use serde::Serialize;
use std::sync::{Arc, Mutex};

/// What `publish` has to say at its end.
#[derive(Clone)]
pub struct Told {
    pub lines: Vec<String>,
    pub problems: Vec<Problem>,
    /// The endpoint has passed its test.
    pub is_ready: bool,
}

/// Publishes as the command does. The flag allows a new base URL.
pub type Publisher = fn(&Options, bool, &dyn Progress) -> Result<Told>;

#[derive(Clone, Default, Serialize)]
pub struct Stage {
    name: &'static str,
    done: u64,
    total: u64,
    announced: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Course {
    /// There is one while it runs.
    pub stage: Option<Stage>,
    pub last: Option<Result<Told, Vec<Problem>>>,
    /// How many have ended.
    pub count: usize,
}

#[derive(Default)]
pub struct Job(Mutex<Course>);

impl Job {
    pub fn course(&self) -> Course {
        locked(&self.0).clone()
    }

    /// Says whether it has begun. It does not while another is running.
    pub fn begin(self: &Arc<Self>, publisher: Publisher, options: Options, moves: bool) -> bool {
        let mut course = locked(&self.0);
        if course.stage.is_some() {
            return false;
        }
        (course.stage, course.last) =
            (Some(Stage { name: "Connecting", ..Stage::default() }), None);
        let job = self.clone();
        std::thread::spawn(move || {
            let outcome = publisher(&options, moves, &*job).map_err(|Failure(problems)| problems);
            let mut course = locked(&job.0);
            *course = Course { stage: None, last: Some(outcome), count: course.count + 1 };
        });
        true
    }

    /// What was said of the last one must not stand beside later changes.
    pub fn forget_last(&self) {
        locked(&self.0).last = None;
    }

    fn change(&self, change: impl FnOnce(&mut Stage)) {
        if let Some(stage) = &mut locked(&self.0).stage {
            change(stage);
        }
    }
}

impl Progress for Job {
    fn start(&self, name: &'static str, steps: usize) {
        self.start_timed(name, steps as u64);
    }

    fn start_transfer(&self, bytes: u64) {
        self.start_timed("Copying", bytes);
    }

    fn start_timed(&self, name: &'static str, steps: u64) {
        self.change(|stage| (stage.name, stage.done, stage.total) = (name, 0, steps));
    }

    fn advance(&self, steps: usize) {
        self.change(|stage| stage.done += steps as u64);
    }

    fn announce(&self, sentence: &str) {
        self.change(|stage| stage.announced.push(sentence.into()));
    }
}
