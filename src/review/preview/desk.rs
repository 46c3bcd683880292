//! Keeps the readings in step with the sources and the configuration.

use super::job::{Job, Publisher};
use super::reading::Reading;
use super::settings_file::SettingsFile;
use super::site::Site;
use crate::model::problem::{Failure, Problem, Result};
use crate::model::protocol::Datestamp;
use crate::pipeline::mapping::Keep;
use crate::pipeline::run::{Options, Rereader, Setup, Summary};
use crate::pipeline::store::address::ServerAddress;
use crate::plumbing::progress::Silent;
use crate::plumbing::remote::Login;
use crate::review::aggregators::{Aggregator, Fetched, fetch_links};
use crate::review::init::propose::{Wishes, propose};
use crate::review::rows::Review;
use crate::review::settings::Settings;
use clap::ValueEnum;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct State {
    /// Changes whenever a view may, and differs between two runs of the program.
    pub version: String,
    /// The last good reading or, until there has been one, the latest.
    pub shown: Option<Arc<Reading>>,
    /// Of the configuration as it is now, if that has no mistake.
    pub latest: Option<Arc<Reading>>,
    /// Why a build would stop now.
    pub errors: Vec<Problem>,
    /// What `init` decided unasked.
    pub notes: Vec<Problem>,
    pub is_unsaved: bool,
    /// The changes that can be undone, each with its number.
    pub steps: Vec<(usize, String)>,
    pub job: Arc<Job>,
    /// What has been typed for this server. It is kept nowhere else.
    pub login: Option<(ServerAddress, Login)>,
    /// BASE takes no format of its own, so the configuration cannot say that it is a goal.
    pub aims_at_base: bool,
}

impl State {
    /// A password goes only to the account that it was typed for.
    pub fn login_for(&self, target: &str) -> Login {
        let is_for_it = |(own, _): &&(ServerAddress, Login)| {
            ServerAddress::parse(target).is_ok_and(|other| other.account == own.account)
        };
        let typed = self.login.iter().find(is_for_it).map(|(_, login)| login.clone());
        Login { is_unattended: true, ..typed.unwrap_or_default() }
    }

    pub fn aims(&self, reading: &Reading) -> Vec<Aggregator> {
        let is_aim = |one: &Aggregator| {
            one.format().map_or(self.aims_at_base, |own| reading.config().generate.contains(&own))
        };
        Aggregator::value_variants().iter().copied().filter(is_aim).collect()
    }
}

/// Hears of each build, and of each new set of errors.
pub type Listening = &'static (dyn Fn(Result<&Summary, &[Problem]>) + Sync);

pub struct Desk {
    pub options: Options,
    pub file: SettingsFile,
    pub state: State,
    rereader: Rereader,
    fetched: Arc<Fetched>,
    started: Datestamp,
    heard: Listening,
    pub publisher: Publisher,
}

impl Desk {
    pub fn open(options: Options, heard: Listening, publisher: Publisher) -> Result<Self> {
        let (path, source) = (Setup::path(&options), &options.source);
        source.read_dir().map_err(|error| Problem::io("read", source, &error))?;
        let mut desk = Self {
            options,
            file: SettingsFile::new(path.clone()),
            state: State::default(),
            rereader: Rereader::default(),
            fetched: Arc::default(),
            started: Datestamp::now(),
            heard,
            publisher,
        };
        if !path.exists() {
            desk.propose()?;
        }
        desk.read();
        desk.announce();
        Ok(desk)
    }

    fn propose(&mut self) -> Result<()> {
        let draft = propose(&self.options, &Wishes::default())?;
        (self.file.unsaved, self.state.notes) = (Some(draft.settings.text), draft.notes);
        Ok(())
    }

    /// The next reading is judged by what they hold. It gives how many there were.
    pub fn check_links(&mut self) -> usize {
        if let Some(shown) = &self.state.shown {
            let items = &shown.review.sources.findings.items;
            self.fetched = fetch_links(shown.config(), items, &Silent).into();
        }
        self.rereader = Rereader::default();
        self.fetched.len()
    }

    /// Lets browsers know that something has changed.
    pub fn announce(&mut self) {
        self.state.version = format!("{:?}", std::time::SystemTime::now());
        self.state.is_unsaved = self.file.unsaved.is_some();
        self.state.steps = self.file.steps();
        self.state.job.forget_last();
    }

    /// Says whether anything had changed.
    pub fn refresh(&mut self) -> bool {
        let has_changed = self.read();
        // A proposal follows the folder until somebody has decided something.
        let is_untouched = self.file.unsaved.is_some() && self.file.steps().is_empty();
        if has_changed && is_untouched && self.propose().is_ok() {
            self.read();
        }
        if has_changed {
            self.announce();
        }
        has_changed
    }

    /// Says whether anything had changed.
    pub fn read(&mut self) -> bool {
        let mut errors = match self.read_sources() {
            Ok(has_changed) => return has_changed,
            Err(Failure(errors)) => errors,
        };
        errors.retain(Problem::is_error);
        if errors == self.state.errors {
            return false;
        }
        (self.heard)(Err(&errors));
        (self.state.errors, self.state.latest, self.rereader) = (errors, None, Rereader::default());
        true
    }

    /// It fails if the configuration itself has a mistake.
    fn read_sources(&mut self) -> Result<bool> {
        let text = self.file.text()?;
        let settings = Settings::parse(text.clone(), &Setup::path(&self.options))?;
        let options = Options { draft: Some(text), keep: Keep::Traces, ..self.options.clone() };
        let Some(mut sources) = self.rereader.read(&options)? else { return Ok(false) };
        let last = self.state.shown.as_ref().map(|shown| &shown.site);
        let (site, errors) = match Site::build(&mut sources, &options, self.started, last) {
            Ok((site, summary)) => {
                (self.heard)(Ok(&summary));
                (site, Vec::new())
            }
            Err(Failure(mut errors)) => {
                errors.retain(Problem::is_error);
                (self.heard)(Err(&errors));
                (Site::without_records(&mut sources, &options, self.started)?, errors)
            }
        };
        let mut review = Review::new(sources);
        review.fetched = self.fetched.clone();
        let reading = Arc::new(Reading {
            options,
            settings,
            review: review.into(),
            site,
            is_good: errors.is_empty(),
            lazy: Default::default(),
        });
        let old = (self.state.shown.clone(), self.state.latest.replace(reading.clone()));
        if reading.is_good || !self.state.shown.as_ref().is_some_and(|shown| shown.is_good) {
            self.state.shown = Some(reading);
        }
        self.state.errors = errors;
        // Freeing a large archive takes long.
        rayon::spawn(move || drop(old));
        Ok(true)
    }
}
