//! The actions, and what those do that only change the decisions.

use super::mending::Mending;
use super::refusal::refusal;
use super::{column, target};
use crate::model::config::{Config, Wording};
use crate::model::problem::{Result, quoted};
use crate::model::protocol::{Identifier, is_repository_identifier};
use crate::model::site::Recipe;
use crate::model::values::Rights;
use crate::review::aggregators::Aggregator;
use crate::review::init::gaps::Gap;
use crate::review::init::holdings::holdings;
use crate::review::preview::details::Detail;
use crate::review::preview::reading::Reading;
use crate::review::preview::settings_file::changed_meanwhile;
use crate::review::preview::views::problems_with_cause;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Order {
    /// Stands for the configuration that the page showed.
    pub(super) basis: String,
    #[serde(flatten)]
    pub(super) action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Action {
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

fn parsed(identifier: &str) -> Result<Identifier> {
    Identifier::parse(identifier)
        .map_err(|_| refusal("there is no such record", "Reload the page."))
}

impl Action {
    /// Whether it would mean something else under another configuration than the page showed.
    pub(super) fn needs_basis(&self) -> bool {
        matches!(self, Self::Column(_) | Self::Fill { .. } | Self::Set { .. })
    }

    /// For an action that only changes the decisions. It gives what to say of that.
    pub(super) fn make(&self, reading: &Reading, config: &mut Config) -> Result<String> {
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
