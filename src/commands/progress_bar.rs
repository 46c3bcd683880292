//! A bar on standard error. It draws only on a terminal.

use super::report::Style;
use crate::plumbing::progress::Progress;
use std::io::Write;

pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    announces: bool,
}

impl ProgressBar {
    pub fn new() -> Self {
        Self { bar: indicatif::ProgressBar::new(0), announces: false }
    }

    /// It also says what is about to be sent, unless a script expects one object and no more.
    pub fn for_sending(style: Style) -> Self {
        Self { bar: indicatif::ProgressBar::new(0), announces: style != Style::Json }
    }

    fn begin(&self, stage: &'static str, steps: u64, figures: &str) {
        let style =
            indicatif::ProgressStyle::with_template(&["{msg:10} {bar:40} ", figures].concat());
        self.bar.set_style(style.expect("the template is valid"));
        self.bar.set_message(stage);
        self.bar.set_length(steps);
        self.bar.reset();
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
        self.bar.inc(steps as u64);
    }

    fn announce(&self, sentence: &str) {
        if self.announces {
            self.bar.suspend(|| drop(writeln!(std::io::stderr(), "{sentence}")));
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
