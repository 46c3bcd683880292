//! How the desk carries an action out.

use super::action::{Action, Order};
use super::effect;
use super::refusal::refusal;
use crate::model::config::{Config, FILE_NAME, scans_folder};
use crate::model::problem::{Failure, Result, counted, quoted};
use crate::model::site::Recipe;
use crate::pipeline::ledger::Approval;
use crate::pipeline::mapping::Keep;
use crate::pipeline::run::Options;
use crate::review::aggregators::Aggregator;
use crate::review::init::gaps::set_goal;
use crate::review::init::links::{Reach, link_to_own_page};
use crate::review::init::propose::{Wishes, follow_up, propose};
use crate::review::preview::desk::Desk;
use crate::review::preview::reading::{Reading, basis};
use crate::review::preview::settings_file::changed_meanwhile;
use crate::review::settings::Settings;
use serde_json::Value;

fn aim(aggregator: Aggregator, is_on: bool, reading: &Reading) -> Result<Settings> {
    let mut draft = reading.draft()?;
    if is_on {
        link_to_own_page(&mut draft, Reach::All)?;
    }
    let Some(format) = aggregator.format() else { return Ok(draft.settings) };
    draft.settings.changed(|config| set_goal(format, is_on, config))
}

impl Desk {
    /// It gives what the page is to say.
    pub fn act(&mut self, Order { basis: seen, action }: Order) -> Result<Value> {
        self.refresh();
        let (before, text, changes) = (self.state.clone(), self.file.text()?, self.file.changes);
        let outcome = match &action {
            Action::Undo { step } => {
                let undone = self.file.undo(*step);
                undone.map(|said| format!("Undone: {said}")).map_err(Failure::from)
            }
            Action::Save => {
                self.file.create().map(|()| format!("{FILE_NAME} is saved.")).map_err(Failure::from)
            }
            Action::CheckLinks => Ok(format!("Checked {}.", counted(self.check_links(), "link"))),
            _ => self.change(&action, &seen),
        };
        // What was typed into a form that is refused must stay on the page.
        if self.read() || outcome.is_ok() {
            self.announce();
        }
        let mut told = effect::of(&outcome?, (&before, &text), (&self.state, &self.file.text()?));
        if let Action::Publish { plan, accept, moves } = action {
            self.publish(plan, accept, moves)?;
        }
        told["step"] = (self.file.changes > changes).then_some(self.file.changes).into();
        Ok(told)
    }

    fn publish(&self, plan: Recipe, code: Option<String>, moves: bool) -> Result<()> {
        let reading = self.state.latest.as_ref().ok_or_else(changed_meanwhile)?;
        let target = reading.config().publish_to.as_deref().unwrap_or_default();
        let options = Options {
            keep: Keep::Records,
            // The plan knows whether the target was empty.
            first_build: true,
            shown: Some(plan),
            approval: Approval { code, ..Approval::default() },
            login: self.state.login_for(target),
            ..reading.options.clone()
        };
        let has_begun = self.state.job.begin(self.publisher, options, moves);
        has_begun.then_some(()).ok_or(refusal("a publish is running already", "Wait for its end."))
    }

    /// Runs `init` on these settings.
    fn completed(&mut self, settings: &Settings, wishes: &Wishes) -> Result<Settings> {
        let options = Options { draft: Some(settings.text.clone()), ..self.options.clone() };
        let draft = propose(&options, wishes)?;
        self.state.notes = draft.notes;
        Ok(draft.settings)
    }

    fn change(&mut self, action: &Action, seen: &str) -> Result<String> {
        let Some(reading) = self.state.latest.clone() else {
            let cause = format!("{FILE_NAME} has a mistake, so nothing was done");
            return Err(refusal(cause, "Mend it first."));
        };
        if action.needs_basis() && basis(&reading.settings.text) != seen {
            return Err(if reading.is_good {
                changed_meanwhile().into()
            } else {
                refusal("this view shows earlier settings", "Settle what is open, or undo.")
            });
        }
        let (Settings { text, .. }, said) = match *action {
            Action::Aim { aggregator, is_on } => {
                if aggregator.format().is_none() {
                    self.state.aims_at_base = is_on;
                }
                let goal = if is_on { "a goal" } else { "no longer a goal" };
                (aim(aggregator, is_on, &reading)?, format!("{} is {goal}.", aggregator.name()))
            }
            Action::Complete => {
                let settings = self.completed(&reading.settings, &Wishes::default())?;
                let is_same = settings.text == reading.settings.text;
                (
                    settings,
                    if is_same { "Nothing new was found." } else { "What is new is taken in." }
                        .into(),
                )
            }
            Action::AddScans { ref folder } => {
                // Windows puts quotes around a path that is copied.
                let folder = scans_folder(folder.trim().trim_matches('"'));
                if !self.options.source.join(&folder).is_dir() {
                    let fix =
                        "Give its name, if it lies beside your sheet, or else its whole path.";
                    return Err(refusal(format!("there is no folder {}", quoted(&folder)), fix));
                }
                let said =
                    format!("The scans in {} are published with their records.", quoted(&folder));
                (
                    self.completed(
                        &reading.settings,
                        &Wishes { scans: vec![folder], ..Wishes::default() },
                    )?,
                    said,
                )
            }
            Action::Target(ref form) => {
                let (address, php) = self.try_target(form)?;
                let use_it = |config: &mut Config| {
                    (config.publish_to, config.php) =
                        (Some(address), php && config.plain != Some(true));
                };
                (reading.settings.changed(use_it)?, "The target works, and is used.".into())
            }
            Action::Publish { .. } => {
                if self.file.unsaved.is_some() {
                    self.file.create()?;
                }
                return Ok(String::new());
            }
            _ => {
                let mut decisions = reading.settings.decisions.clone();
                let said = action.make(&reading, &mut decisions)?;
                let settings = reading.settings.changed(|config| *config = decisions)?;
                match action {
                    // A table that is no longer private needs its entry, and its question.
                    Action::File { answer, .. } if answer == "release" => {
                        (self.completed(&settings, &Wishes::default())?, said)
                    }
                    _ => (settings, said),
                }
            }
        };
        if text != reading.settings.text {
            self.file.change(&reading.settings.text, &text, &said)?;
            self.read();
            self.follow_up(
                matches!(action, Action::Answer { .. }).then(|| &reading.questions().0),
            )?;
        }
        Ok(said)
    }

    /// Rows that were held up until now, or have lost their last public column, may need `init`'s
    /// cautious settings. Those are a part of the same change. An answer gives the decisions
    /// without it.
    fn follow_up(&mut self, unanswered: Option<&Config>) -> Result<()> {
        let Some(reading) =
            self.state.latest.clone().filter(|one| unanswered.is_some() || !one.is_good)
        else {
            return Ok(());
        };
        let mut draft = reading.draft()?;
        follow_up(&mut draft, unanswered.unwrap_or(&reading.settings.decisions))?;
        self.state.notes.append(&mut draft.notes);
        Ok(self.file.amend(&reading.settings.text, &draft.settings.text)?)
    }
}
