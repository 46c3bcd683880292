use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error. It draws only on a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn on_terminal() -> Self {
        let style = ProgressStyle::with_template("{msg:10} {bar:40} {pos}/{len}")
            .expect("the template is valid");
        Self(ProgressBar::new(0).with_style(style))
    }

    #[cfg(test)]
    pub fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    pub fn start(&self, stage: &'static str, steps: usize) {
        self.0.set_message(stage);
        self.0.set_length(steps as u64);
        self.0.set_position(0);
    }

    pub fn advance(&self, steps: usize) {
        self.0.inc(steps as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
