//! The actions, and how the desk carries one out.

use super::refusal::refusal;
use super::{column, effect};
use crate::model::config::{Config, FILE_NAME};
use crate::model::problem::{Failure, Result, counted, quoted};
use crate::model::protocol::Identifier;
use crate::review::aggregators::Aggregator;
use crate::review::init::gaps::Gap;
use crate::review::init::links::{Reach, link_to_own_page};

use crate::review::init::propose::{Wishes, follow_up, propose};
use crate::review::preview::desk::Desk;
use crate::review::preview::details::Detail;
use crate::review::preview::reading::{Reading, basis};
use crate::review::preview::settings_file::changed_meanwhile;
use crate::review::settings::Settings;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Order {
    /// Stands for the configuration that the page showed.
    basis: String,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Action {
    Column(column::Order),
    /// An empty text takes the answer back.
    Fill {
        gap: Gap,
        text: String,
    },
    /// An empty text takes its setting out.
    Set {
        texts: BTreeMap<Detail, String>,
    },
    Aim {
        aggregator: Aggregator,
        is_on: bool,
    },
    Normalise,
    /// Both are ids, as `init --answer` takes them.
    Answer {
        question: String,
        answer: String,
    },
    Withdraw {
        identifier: String,
    },
    Restore {
        identifier: String,
    },
    /// Runs `init` again.
    Complete,
    CheckLinks,
    Undo,
    Save,
}

fn aim(aggregator: Aggregator, is_on: bool, reading: &Reading) -> Result<Settings> {
    let mut draft = reading.draft()?;
    if is_on {
        link_to_own_page(&mut draft, Reach::All)?;
    }
    let Some(format) = aggregator.format() else { return Ok(draft.settings) };
    draft.settings.changed(|config| config.set_generated(format, is_on))
}

fn parsed(identifier: &str) -> Result<Identifier> {
    Identifier::parse(identifier)
        .map_err(|_| refusal("there is no such record", "Reload the page."))
}

impl Action {
    /// Whether it would mean something else under another configuration than the page showed.
    fn needs_basis(&self) -> bool {
        matches!(self, Self::Column(_) | Self::Fill { .. } | Self::Set { .. })
    }

    /// For an action that only changes the decisions. It gives what to say of that.
    fn make(&self, reading: &Reading, config: &mut Config) -> Result<String> {
        Ok(match self {
            Self::Column(order) => order.make(reading, config)?,
            Self::Fill { gap, text } if text.trim().is_empty() => {
                gap.clear(config);
                "The value for records that have none is taken out.".into()
            }
            Self::Fill { gap, text } => {
                let draft = reading.draft()?;
                gap.filled(text.trim(), &draft.as_if_ticked()?.unwrap_or(draft))?(config);
                format!("Records that lack it get {}.", quoted(text.trim()))
            }
            Self::Set { texts } => {
                for (detail, text) in texts {
                    let cause = format!("{} will not do", quoted(text));
                    detail.set(text.trim(), config).map_err(|fix| refusal(cause, &fix))?;
                }
                "The details are changed.".into()
            }
            Self::Normalise => {
                config.conventions.normalise = Some(true);
                for entry in &mut config.sources {
                    entry.conventions.normalise = None;
                }
                "Values are published in their standard forms.".into()
            }
            Self::Answer { question, answer } => {
                let (proposal, open) = reading.questions();
                let asked = open.iter().find(|one| one.id == *question);
                let taken = asked.and_then(|one| one.answered(answer).ok());
                let taken = taken.ok_or_else(changed_meanwhile)?;
                *config = proposal.clone();
                (taken.change)(config);
                format!("{}.", taken.answer)
            }
            Self::Withdraw { identifier } => {
                let identifier = parsed(identifier)?;
                config.withdraw(&identifier);
                let id = identifier.local_id(&config.repository_identifier);
                format!("{} is withdrawn.", quoted(id.as_deref().unwrap_or(identifier.as_str())))
            }
            Self::Restore { identifier } => {
                config.restore(&parsed(identifier)?);
                "The record is put back.".into()
            }
            Self::Aim { .. } | Self::Complete | Self::CheckLinks | Self::Undo | Self::Save => {
                String::new()
            }
        })
    }
}

impl Desk {
    /// It gives what the page is to say.
    pub fn act(&mut self, Order { basis: seen, action }: Order) -> Result<Value> {
        self.refresh();
        let (before, text) = (self.state.clone(), self.file.text()?);
        let outcome = match &action {
            Action::Undo => {
                let undone = self.file.undo();
                undone.map(|said| format!("Undone: {said}")).map_err(Failure::from)
            }
            Action::Save => {
                self.file.create().map(|()| format!("{FILE_NAME} is saved.")).map_err(Failure::from)
            }
            Action::CheckLinks => Ok(format!("Checked {}.", counted(self.check_links(), "link"))),
            _ => self.change(&action, &seen),
        };
        self.read();
        self.announce();
        Ok(effect::of(&outcome?, (&before, &text), (&self.state, &self.file.text()?)))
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
                let draft = propose(&reading.options, &Wishes::default())?;
                self.state.notes = draft.notes;
                (draft.settings, "The configuration is brought up to date.".into())
            }
            _ => {
                let mut decisions = reading.settings.decisions.clone();
                let said = action.make(&reading, &mut decisions)?;
                (reading.settings.changed(|config| *config = decisions)?, said)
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
