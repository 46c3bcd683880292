//! One reading of the sources by one configuration. The site and every view come from the same
//! one, so that they cannot disagree.

use super::site::Site;
use crate::model::config::{Config, Group};
use crate::model::problem::{Problem, Remedy, Result};
use crate::pipeline::run::Options;
use crate::review::aggregators::{Aggregator, Verdict};
use crate::review::init::draft::Draft;
use crate::review::init::propose::{Wishes, propose};
use crate::review::init::questions::{self, Question};
use crate::review::rows::Review;
use crate::review::settings::Settings;
use std::sync::{Arc, OnceLock};

pub struct Reading {
    /// Their `draft` is this reading's configuration.
    pub options: Options,
    pub settings: Settings,
    pub review: Arc<Review>,
    /// It has no records if the sources have errors.
    pub site: Site,
    pub is_good: bool,
    /// The rest is made when a browser first asks, so that an edit shows without waiting for it.
    pub lazy: Lazy,
}

#[derive(Default)]
pub struct Lazy {
    verdicts: [OnceLock<Verdict>; 4],
    questions: OnceLock<(Config, Vec<Question>)>,
}

/// Tells one configuration from another, so that an action on an outdated view can be refused.
pub fn basis(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].into()
}

impl Reading {
    pub fn config(&self) -> &Config {
        &self.review.sources.config
    }

    pub fn problems(&self) -> &[Problem] {
        &self.review.sources.findings.problems
    }

    pub fn draft(&self) -> Result<Draft> {
        Ok(Draft::new(&self.options, self.settings.clone())?.with_trial(self.review.clone()))
    }

    pub fn verdict(&self, aggregator: Aggregator) -> &Verdict {
        let judge = || self.review.verdicts(&[aggregator]).remove(0);
        self.lazy.verdicts[aggregator as usize].get_or_init(judge)
    }

    /// All but those about what aggregators miss, with the decisions that their answers change. A
    /// new table is asked about at once, as `init` would, so those may have an entry for it.
    pub fn questions(&self) -> &(Config, Vec<Question>) {
        self.lazy.questions.get_or_init(|| {
            let lacks_entry = |problem: &Problem| {
                matches!(problem.remedy(), Some(Remedy::AddEntry | Remedy::AddSheet(_)))
            };
            let is_waiting = |entry: &Group| entry.is_undecided || !entry.ask_about.is_empty();
            let draft = if self.problems().iter().any(lacks_entry) {
                propose(&self.options, &Wishes::default()).ok()
            } else if !self.is_good
                || self.config().sources.iter().any(is_waiting)
                || !self.config().generate.is_empty()
                || self.config().scans.are_published()
                || !self.review.sources.findings.files_not_read.is_empty()
            {
                self.draft().ok()
            } else {
                None
            };
            match draft {
                Some(draft) => (draft.config().clone(), questions::about_sources(&draft)),
                None => (self.settings.decisions.clone(), Vec::new()),
            }
        })
    }
}
