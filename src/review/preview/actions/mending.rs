//! The settings that end one cause of problems, wherever it occurs.

use super::refusal::refusal;
use crate::model::config::{Config, Decision, FILE_NAME};
use crate::model::problem::{Problem, Remedy, Result};
use crate::model::values::DayOrder;
use crate::pipeline::parse::xml::usual_namespace;
use crate::review::init::aside::put_files_aside;
use crate::review::preview::reading::Reading;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mending {
    Normalise,
    DayFirst,
    MonthFirst,
    WordsOnly,
    SkipEmptyRows,
    NoValue,
    QuotesEnclose,
    QuotesAreText,
    PublishHidden,
    SkipHidden,
    UsualNamespace,
    KeepPrivate,
}

fn namespace_for(problem: &Problem) -> Option<(String, String)> {
    let Remedy::AddNamespace(prefix) = problem.remedy()? else { return None };
    Some((prefix.clone(), usual_namespace(prefix)?.into()))
}

impl Mending {
    pub fn label(self) -> &'static str {
        match self {
            Self::Normalise => "Publish values in their standard forms",
            Self::DayFirst => "The day comes first",
            Self::MonthFirst => "The month comes first",
            Self::WordsOnly => "Publish only the words, without their tags",
            Self::SkipEmptyRows => "Leave such rows out",
            Self::NoValue => "Take it for an empty cell",
            Self::QuotesEnclose => "Quotes enclose a value",
            Self::QuotesAreText => "Quotes are a part of the text",
            Self::PublishHidden => "Publish hidden rows and columns",
            Self::SkipHidden => "Leave hidden rows and columns out",
            Self::UsualNamespace => "Give the prefix its usual meaning",
            Self::KeepPrivate => "Keep the file private",
        }
    }

    pub fn suits(self, problem: &Problem) -> bool {
        match self {
            // A file is not kept private for the fault of one row, or for what the settings say.
            Self::KeepPrivate => {
                let place = problem.place.as_ref();
                place.is_some_and(|place| place.row == 0 && !place.file.ends_with(FILE_NAME))
            }
            Self::UsualNamespace => namespace_for(problem).is_some(),
            _ => true,
        }
    }

    pub fn make(self, problems: &[Problem], reading: &Reading, config: &mut Config) -> Result<()> {
        if self == Self::Normalise {
            config.conventions.normalise = Some(true);
            for entry in &mut config.sources {
                entry.conventions.normalise = None;
            }
            return Ok(());
        }
        let Some(first) = problems.first() else {
            return Err(refusal("that problem is gone", "Nothing to do."));
        };
        let (draft, places) = (reading.draft()?, || problems.iter().flat_map(Problem::places));
        if self == Self::KeepPrivate {
            put_files_aside(&draft, &places().map(|place| &*place.file).collect())(config);
            return Ok(());
        }
        draft.entries_at(places()).change(config, |entry, _| match (self, first.remedy()) {
            (Self::DayFirst, _) => entry.conventions.date_order = Some(DayOrder::DayFirst),
            (Self::MonthFirst, _) => entry.conventions.date_order = Some(DayOrder::MonthFirst),
            (Self::WordsOnly, _) => entry.html = true,
            (Self::SkipEmptyRows, _) => entry.skips_empty_rows = true,
            (Self::QuotesEnclose, _) => entry.layout.quotes = Some(true),
            (Self::QuotesAreText, _) => entry.layout.quotes = Some(false),
            (Self::PublishHidden, _) => entry.hidden = Some(Decision::Publish),
            (Self::SkipHidden, _) => entry.hidden = Some(Decision::Skip),
            (Self::UsualNamespace, _) => entry.layout.namespaces.extend(namespace_for(first)),
            (Self::NoValue, Some(Remedy::AddPlaceholder(text))) => {
                entry.placeholders.get_or_insert_default().push(text.clone());
            }
            _ => {}
        });
        Ok(())
    }
}
