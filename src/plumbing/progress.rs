//! How a long task says where it is, without knowing who listens.

pub trait Progress: Sync {
    fn start(&self, stage: &'static str, steps: usize);
    /// Its steps are bytes.
    fn start_transfer(&self, _bytes: u64) {}

    /// For a stage that may take long, and whose steps mean nothing to a person.
    fn start_timed(&self, _stage: &'static str, _steps: u64) {}

    fn advance(&self, steps: usize);

    /// For what a person should know before a stage has ended.
    fn announce(&self, _sentence: &str) {}
}

pub struct Silent;
impl Progress for Silent {
    fn start(&self, _stage: &'static str, _steps: usize) {}
    fn advance(&self, _steps: usize) {}
}
