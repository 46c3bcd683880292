//! A bar on standard error. It draws only on a terminal.

use crate::plumbing::progress::Progress;
use std::io::Write;

pub struct ProgressBar(indicatif::ProgressBar);

impl ProgressBar {
    pub fn new() -> Self {
        Self(indicatif::ProgressBar::new(0))
    }

    fn begin(&self, stage: &'static str, steps: u64, figures: &str) {
        let style =
            indicatif::ProgressStyle::with_template(&["{msg:10} {bar:40} ", figures].concat());
        self.0.set_style(style.expect("the template is valid"));
        self.0.set_message(stage);
        self.0.set_length(steps);
        self.0.reset();
    }
}

impl Progress for ProgressBar {
    fn start(&self, stage: &'static str, steps: usize) {
        self.begin(stage, steps as u64, "{pos}/{len}");
    }

    fn start_transfer(&self, bytes: u64) {
        self.begin("Copying", bytes, "{bytes} of {total_bytes}, {eta} left");
    }

    fn start_timed(&self, stage: &'static str, steps: u64) {
        self.begin(stage, steps, "{percent}%, {eta} left");
    }

    fn advance(&self, steps: usize) {
        self.0.inc(steps as u64);
    }

    fn announce(&self, sentence: &str) {
        self.0.suspend(|| drop(writeln!(std::io::stderr(), "{sentence}")));
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
