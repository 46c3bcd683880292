//! The actions, and how the desk carries one out.

use super::mending::Mending;
use super::refusal::refusal;
use super::{column, effect, target};
use crate::model::config::{Config, FILE_NAME, Wording, scans_folder};
use crate::model::problem::{Failure, Result, counted, quoted};
use crate::model::protocol::{Identifier, is_repository_identifier};
use crate::model::site::Recipe;
use crate::model::values::Rights;
use crate::pipeline::ledger::Approval;
use crate::pipeline::mapping::Keep;
use crate::pipeline::run::Options;
use crate::review::aggregators::Aggregator;
use crate::review::init::gaps::{Gap, set_goal};
use crate::review::init::holdings::holdings;
use crate::review::init::links::{Reach, link_to_own_page};
use crate::review::preview::views::problems_with_cause;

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
    /// `cause` is the code by which Problems names it.
    Mend {
        cause: String,
        by: Mending,
    },
    /// One of the answers of a line under Files.
    File {
        name: String,
        answer: String,
    },
    AddScans {
        folder: String,
    },
    /// An empty statement leaves the wording as it is typed.
    Wording {
        text: String,
        statement: String,
    },
    Target(target::Form),
    /// All three are as the page has shown them.
    Publish {
        plan: Recipe,
        accept: Option<String>,
        moves: bool,
    },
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
    Undo {
        step: usize,
    },
    Save,
}

fn aim(aggregator: Aggregator, is_on: bool, reading: &Reading) -> Result<Settings> {
    let mut draft = reading.draft()?;
    if is_on {
        link_to_own_page(&mut draft, Reach::All)?;
    }
    let Some(format) = aggregator.format() else { return Ok(draft.settings) };
    draft.settings.changed(|config| set_goal(format, is_on, config))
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
                match gap {
                    Gap::ItemUrl => "Records without a link have their own page in the feed.",
                    _ => "The value for records that have none is taken out.",
                }
                .into()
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
                let host = config.base_url.host();
                if config.stated_identifier.is_none() && !is_repository_identifier(host) {
                    let cause = format!("{} cannot be a part of identifiers", quoted(host));
                    return Err(refusal(cause, "Fill in \"Name in identifiers\" too."));
                }
                "The details are changed.".into()
            }
            Self::Mend { cause, by } => {
                by.make(&problems_with_cause(reading, cause), reading, config)?;
                format!("{}.", by.label())
            }
            Self::File { name, answer } => {
                let all = holdings(&reading.draft()?)?;
                let mut answers =
                    all.iter().filter(|one| one.name == *name).flat_map(|one| &one.answers);
                let taken = answers.find(|one| one.id == *answer).ok_or_else(changed_meanwhile)?;
                (taken.change)(config);
                format!("{name}: {}.", taken.answer)
            }
            Self::Wording { text, statement } => {
                let wording = Wording { text: text.clone(), rights: Rights::parse(statement) };
                config.rights_wordings.retain(|listed| !listed.is(text));
                config.rights_wordings.push(wording);
                let meaning = if statement.is_empty() { "no statement" } else { statement };
                format!("{} stands for {meaning}.", quoted(text))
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
            _ => String::new(),
        })
    }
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
