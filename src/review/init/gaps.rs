//! What the archive says of all records that do not say it themselves: rights, type and links.

use super::draft::{Change, Draft};
use super::links;
use crate::model::config::{Config, Rule, cautious_rights, language_tag};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::Format;
use crate::model::term::Term;
use crate::model::values::{Medium, ResourceType};
use crate::review::aggregators::Aggregator;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The names are those of the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    TextLanguage,
    Rights,
    EuropeanaRights,
    Access,
    Type,
    Language,
    ItemUrl,
    FileUrl,
}

impl Gap {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }

    pub fn flag(self) -> String {
        format!("--{}", self.name())
    }

    /// The one that mends a lack of this term.
    pub fn for_term(term: Term) -> Option<Self> {
        Some(match term {
            Term::Rights => Self::Rights,
            Term::EdmRights => Self::EuropeanaRights,
            Term::AccessRights => Self::Access,
            Term::Type | Term::EdmType => Self::Type,
            Term::Language => Self::Language,
            Term::IsShownAt => Self::ItemUrl,
            Term::IsShownBy => Self::FileUrl,
            _ => return None,
        })
    }

    /// The term that it gives to records.
    pub fn term(self) -> Option<Term> {
        Term::ALL.iter().copied().find(|term| Self::for_term(*term) == Some(self))
    }

    /// Its answer so far, as it would be typed.
    pub fn answer(self, config: &Config) -> Option<String> {
        match self {
            Self::TextLanguage => config.conventions.text_language.clone(),
            Self::EuropeanaRights => Some(config.europeana_rights.as_ref()?.label.clone()),
            Self::ItemUrl | Self::FileUrl => links::template_so_far(config, self.term()?),
            _ => Some(config.defaults.of(self.term()?).first()?.template()?.fixed_text()?.into()),
        }
    }

    /// Takes back the answer for all records.
    pub fn clear(self, config: &mut Config) {
        match (self, self.term()) {
            (Self::TextLanguage, _) | (_, None) => config.conventions.text_language = None,
            (Self::EuropeanaRights, _) => config.europeana_rights = None,
            (Self::Type, _) => {
                config.defaults.remove(Term::Type);
                config.defaults.remove(Term::EdmType);
            }
            (Self::ItemUrl | Self::FileUrl, Some(term)) => links::take_out(term, config),
            (_, Some(term)) => config.defaults.remove(term),
        }
    }

    /// The change that an answer makes.
    pub fn filled(self, answer: &str, draft: &Draft) -> Result<Change, Problem> {
        let refusal = |fix| {
            Problem::error(
                Topic::Setting,
                format!("{} cannot be {}", self.flag(), quoted(answer)),
                fix,
            )
        };
        let as_default = |term| -> Change {
            let rule = Rule::text(answer);
            Arc::new(move |config| config.defaults.set(term, rule.clone()))
        };
        Ok(match self {
            Self::TextLanguage => {
                let tag = language_tag(answer).map_err(refusal)?;
                Arc::new(move |config| config.conventions.text_language = Some(tag.clone()))
            }
            Self::EuropeanaRights => {
                let rights = cautious_rights(answer).map_err(refusal)?;
                Arc::new(move |config| config.europeana_rights = Some(rights.clone()))
            }
            Self::Rights => as_default(Term::Rights),
            Self::Access => as_default(Term::AccessRights),
            Self::Language => as_default(Term::Language),
            Self::Type => type_for_all(answer, draft.config()),
            Self::ItemUrl => links::pages_at(answer, draft)?,
            Self::FileUrl => links::files_at(answer, draft)?,
        })
    }
}

/// Sets a format to be generated or not, so that an earlier answer counts as a later one would.
pub fn set_goal(format: &Format, is_on: bool, config: &mut Config) {
    let was_on = config.generate.contains(&format);
    config.set_generated(format, is_on);
    if let Some(answer) = Gap::Type.answer(config).filter(|_| is_on && !was_on)
        && config.defaults.of(Term::EdmType).is_empty()
        && config.defaults.of(Term::Type).len() == 1
    {
        type_for_all(&answer, config)(config);
    }
}

/// A record's own type, such as "coin", may not say what its file is. Europeana needs to know.
fn type_for_all(answer: &str, config: &Config) -> Change {
    let takes_edm =
        Aggregator::Europeana.format().is_some_and(|edm| config.generate.contains(&edm));
    let medium =
        ResourceType::parse(answer).and_then(ResourceType::medium).or(Medium::parse(answer));
    let rule = Rule::text(answer);
    Arc::new(move |config| {
        config.defaults.set(Term::Type, rule.clone());
        match medium {
            Some(medium) if takes_edm => {
                config.defaults.set(Term::EdmType, Rule::text(medium.name()))
            }
            _ => config.defaults.remove(Term::EdmType),
        }
    })
}
