//! A bar on standard error. It draws only on a terminal.

use crate::plumbing::progress::Progress;

pub struct ProgressBar(indicatif::ProgressBar);

impl ProgressBar {
    pub fn new() -> Self {
        let style = indicatif::ProgressStyle::with_template("{msg:10} {bar:40} {pos}/{len}");
        Self(indicatif::ProgressBar::new(0).with_style(style.expect("the template is valid")))
    }
}

impl Progress for ProgressBar {
    fn start(&self, stage: &'static str, steps: usize) {
        self.0.set_message(stage);
        self.0.set_length(steps as u64);
        self.0.set_position(0);
    }

    fn start_transfer(&self, bytes: u64) {
        let template = "{msg:10} {bar:40} {bytes} of {total_bytes}, {eta} left";
        let style = indicatif::ProgressStyle::with_template(template);
        self.0.set_style(style.expect("the template is valid"));
        self.start("Copying", bytes as usize);
        self.0.reset_eta();
    }

    fn advance(&self, steps: usize) {
        self.0.inc(steps as u64);
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
