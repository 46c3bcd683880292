//! What the page can ask to have done. Each action is one change of the configuration.

pub mod column;
mod effect;
mod rewrite;

use super::desk::{Desk, loaded};
use super::reading::{Reading, basis};
use super::settings_file::changed_meanwhile;
use crate::model::config::FILE_NAME;
use crate::model::problem::{Failure, Problem, Result, Topic, quoted};
use crate::model::protocol::Identifier;
use crate::review::aggregators::Aggregator;
use crate::review::init::gaps::{Gap, link_to_own_page};
use crate::review::init::{Wishes, mend, propose};
use crate::review::settings::{Edit, Path, Yaml};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// The settings that are one line of text each.
pub const PLAIN_SETTINGS: [&str; 6] =
    ["name", "base_url", "admin_email", "description", "institution", "publish_to"];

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
        texts: BTreeMap<String, String>,
    },
    Aim {
        aggregator: Aggregator,
        is_on: bool,
    },
    Normalise,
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
    Undo,
    Save,
}

fn refusal(cause: impl Into<String>, fix: &str) -> Failure {
    Problem::error(Topic::Setting, cause, fix).into()
}

fn plain_edits(texts: &BTreeMap<String, String>) -> Result<Vec<Edit>> {
    let edit = |(key, text): (&String, &String)| match text.trim() {
        _ if !PLAIN_SETTINGS.contains(&&**key) => {
            Err(refusal(format!("{} cannot be set here", quoted(key)), "Edit the file."))
        }
        "" => Ok(Path::top(key).remove()),
        text if key == "admin_email" => {
            Ok(Path::top(key).set(Yaml::one_or_list(text.split(',').map(str::trim))))
        }
        text => Ok(Path::top(key).set(text)),
    };
    texts.iter().map(edit).collect()
}

/// The edits that take out those items of a list for which `is_meant` holds.
fn removals(key: &str, reading: &Reading, is_meant: impl Fn(&str) -> bool) -> Vec<Edit> {
    let items = reading.settings.tree.get(key).items().iter().enumerate().rev();
    let meant = items.filter(|(_, item)| item.text().is_some_and(&is_meant));
    meant.map(|(position, _)| Path::top(key).item(position).remove()).collect()
}

fn aim(aggregator: Aggregator, is_on: bool, reading: &Reading) -> Result<String> {
    let prefix = aggregator.format().map(|format| format.prefix.as_str());
    if !is_on {
        let edits = removals("generate", reading, |own| Some(own) == prefix);
        return Ok(reading.settings.edited(&edits)?.text);
    }
    let mut draft = reading.draft()?;
    link_to_own_page(&mut draft, None)?;
    Ok(draft.settings.edited(&[Path::top("generate").add(Yaml::list(prefix))])?.text)
}

impl Action {
    /// Whether it would mean something else under another configuration than the page showed.
    fn needs_basis(&self) -> bool {
        matches!(self, Self::Column(_) | Self::Fill { .. } | Self::Set { .. })
    }

    /// The edits of an action that is no more than that, and what to say of them.
    fn edits(&self, reading: &Reading) -> Result<(Vec<Edit>, String)> {
        let repository = &reading.config().repository_identifier;
        Ok(match self {
            Self::Column(order) => order.edits(reading)?,
            Self::Fill { gap, text } if text.trim().is_empty() => (
                gap.places().into_iter().map(Path::remove).collect(),
                "The value for records that have none is taken out.".into(),
            ),
            Self::Fill { gap, text } => (
                gap.filled(text.trim(), &reading.draft()?)?,
                format!("Records that lack it get {}.", quoted(text.trim())),
            ),
            Self::Set { texts } => (plain_edits(texts)?, "The details are changed.".into()),
            Self::Normalise => {
                let entries = 0..reading.config().sources.len();
                let mut edits: Vec<_> =
                    entries.map(|number| Path::entry(number).key("normalise").remove()).collect();
                edits.extend([Path::top("normalize").remove(), Path::top("normalise").set("true")]);
                (edits, "Values are published in their standard forms.".into())
            }
            Self::Answer { question, answer } => {
                let asked = reading.questions().iter().filter(|one| one.question == *question);
                let found = asked.flat_map(|one| &one.answers).find(|one| one.answer == *answer);
                (found.ok_or_else(changed_meanwhile)?.edits.clone(), format!("{answer}."))
            }
            Self::Withdraw { identifier } => {
                let own = Identifier::parse(identifier).ok().and_then(|id| id.local_id(repository));
                let id = own.unwrap_or(identifier.clone());
                let said = format!("{} is withdrawn.", quoted(&id));
                (vec![Path::top("withdrawn").add(Yaml::list([id]))], said)
            }
            Self::Restore { identifier } => {
                let is_it = |text: &str| {
                    let local = Identifier::local(repository, text);
                    text == identifier || local.is_ok_and(|own| own.as_str() == identifier)
                };
                (removals("withdrawn", reading, is_it), "The record is put back.".into())
            }
            Self::Aim { .. } | Self::Complete | Self::Undo | Self::Save => Default::default(),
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
                let options = self.options.clone();
                let undone = self.file.undo(|text| loaded(&options, text).is_ok());
                undone.map(|said| format!("Undone: {said}")).map_err(Failure::from)
            }
            Action::Save => {
                self.file.create().map(|()| format!("{FILE_NAME} is saved.")).map_err(Failure::from)
            }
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
        let (text, said) = match *action {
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
                (draft.settings.text, "The configuration is brought up to date.".into())
            }
            _ => {
                let (edits, said) = action.edits(&reading)?;
                (reading.settings.edited(&edits)?.text, said)
            }
        };
        if text != reading.settings.text {
            loaded(&self.options, &text)?;
            self.file.change(&reading.settings.text, &text, &said)?;
            self.read();
            self.mend_after_change()?;
        }
        Ok(said)
    }

    /// Rows that were held up until now, or have lost their last public column, may need `init`'s
    /// cautious settings. Those are a part of the same change.
    fn mend_after_change(&mut self) -> Result<()> {
        let Some(reading) = self.state.latest.clone().filter(|one| !one.is_good) else {
            return Ok(());
        };
        let mut draft = reading.draft()?;
        mend(&mut draft, &|_| false)?;
        self.state.notes.append(&mut draft.notes);
        Ok(self.file.amend(&reading.settings.text, &draft.settings.text)?)
    }
}
