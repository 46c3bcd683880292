//! `oai-static.yaml` as the preview changes it. An editor may change it at any time too, so each
//! write first makes sure that the file still is what the change was made from.

use crate::model::problem::{Problem, Topic};
use crate::pipeline::sources::{configuration_text, save_configuration};
use crate::review::settings::Settings;
use std::fs;
use std::path::PathBuf;

/// One change that can be undone.
struct Step {
    number: usize,
    said: String,
    before: String,
    /// The text alone would lose a byte order mark.
    bytes_before: Vec<u8>,
    after: String,
}

pub struct SettingsFile {
    path: PathBuf,
    /// The text, for as long as the folder has no configuration.
    pub unsaved: Option<String>,
    steps: Vec<Step>,
    /// How many there have ever been.
    pub changes: usize,
}

pub fn changed_meanwhile() -> Problem {
    let cause = "the configuration was changed elsewhere meanwhile, so nothing was done";
    Problem::error(Topic::Configuration, cause, "Look at it as it is now, and try again.")
}

impl SettingsFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, unsaved: None, steps: Vec::new(), changes: 0 }
    }

    pub fn text(&mut self) -> Result<String, Problem> {
        if self.unsaved.is_some() && self.path.exists() {
            (self.unsaved, self.steps) = (None, Vec::new());
        }
        self.unsaved.clone().map_or_else(|| configuration_text(&self.path), Ok)
    }

    /// What can be undone, each with its number.
    pub fn steps(&self) -> Vec<(usize, String)> {
        self.steps.iter().map(|step| (step.number, step.said.clone())).collect()
    }

    fn replace(&mut self, old: &str, new: &[u8]) -> Result<(), Problem> {
        if self.text()? != old {
            return Err(changed_meanwhile());
        }
        match &mut self.unsaved {
            Some(text) => *text = String::from_utf8_lossy(new).into(),
            None => save_configuration(&self.path, new)?,
        }
        Ok(())
    }

    pub fn change(&mut self, before: &str, after: &str, said: &str) -> Result<(), Problem> {
        let bytes_before = fs::read(&self.path).unwrap_or(before.into());
        self.replace(before, after.as_bytes())?;
        let [said, before, after] = [said, before, after].map(String::from);
        self.changes += 1;
        self.steps.push(Step { number: self.changes, said, before, bytes_before, after });
        Ok(())
    }

    /// Adds to the last change.
    pub fn amend(&mut self, before: &str, after: &str) -> Result<(), Problem> {
        if before != after {
            self.replace(before, after.as_bytes())?;
            if let Some(last) = self.steps.last_mut() {
                last.after = after.into();
            }
        }
        Ok(())
    }

    /// What has been changed since stays, whether by hand or in another tab. If the file cannot be
    /// written, the change can be undone later.
    pub fn undo(&mut self, number: usize) -> Result<String, Problem> {
        let now = self.text()?;
        let refusal = |cause, fix| Problem::error(Topic::Configuration, cause, fix);
        let position = self.steps.iter().position(|step| step.number == number);
        let position = position.ok_or(refusal("that has been undone already", "Nothing to do."))?;
        let step = &self.steps[position];
        let loads = |text: &String| Settings::parse(text.clone(), &self.path).is_ok();
        let earlier = if now == step.after {
            Some(step.bytes_before.clone())
        } else {
            diffy::merge(&step.after, &now, &step.before).ok().filter(loads).map(Into::into)
        };
        let Some(earlier) = earlier else {
            if position + 1 < self.steps.len() {
                let cause = "a later change has touched the same lines, so nothing was undone";
                return Err(refusal(cause, "Undo that one first, or choose the earlier setting."));
            }
            self.steps.clear();
            let cause = "those lines have been changed by hand since, so nothing was undone";
            return Err(refusal(cause, "Choose the earlier setting again."));
        };
        self.replace(&now, &earlier)?;
        Ok(self.steps.remove(position).said)
    }

    /// Writes the first configuration, and never over one that has appeared meanwhile.
    pub fn create(&mut self) -> Result<(), Problem> {
        let Some(text) = &self.unsaved else { return Err(changed_meanwhile()) };
        if self.path.exists() {
            return Err(changed_meanwhile());
        }
        save_configuration(&self.path, text.as_bytes())?;
        self.unsaved = None;
        Ok(())
    }
}
