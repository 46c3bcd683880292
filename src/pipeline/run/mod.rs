//! Wires the stages together: from a source folder to a site in a folder, at a target or in memory.

mod build;
mod cautions;
mod findings;
mod look_ups;
mod misserved;
mod publish;
mod rereading;
mod site;
mod sources;
mod summary;
mod supply;

use crate::model::config::BaseUrl;
use crate::model::protocol::Datestamp;
use crate::model::site::Recipe;
use crate::pipeline::ledger::{Approval, Restamp};
use crate::pipeline::mapping::Keep;
use crate::pipeline::scans::Inspector;
use crate::plumbing::remote::Login;
pub use build::Build;
pub use findings::{Findings, Reader};
pub use publish::{Published, Publishing};
pub use rereading::Rereader;
pub use sources::{Setup, Sources};
use std::path::PathBuf;
use std::sync::Arc;
pub use summary::{FormatChanges, Summary, by_item};

/// Where a build goes unless it is told otherwise. No command takes that folder for sources.
pub const USUAL_OUTPUT: &str = "public";

#[derive(Clone, Default)]
pub struct Options {
    pub source: PathBuf,
    pub out: PathBuf,
    pub config: Option<PathBuf>,
    /// A configuration on trial, which stands in for the file.
    pub draft: Option<String>,
    pub base_url: Option<BaseUrl>,
    pub previous: Option<String>,
    /// Where to publish, if not where the configuration says.
    pub target: Option<String>,
    pub login: Login,
    pub first_build: bool,
    pub published_at: Option<Datestamp>,
    pub approval: Approval,
    /// A publish stops unless the sources and the target still have this fingerprint.
    pub shown: Option<Recipe>,
    pub restamp: Restamp,
    pub dry_run: bool,
    pub plain: bool,
    pub static_repository: bool,
    pub keep: Keep,
    /// Every reading by these options, or by a copy of them, shares it.
    pub inspector: Arc<Inspector>,
}

impl Options {
    pub fn new(source: PathBuf, config: Option<PathBuf>) -> Self {
        Self { source, config, out: USUAL_OUTPUT.into(), ..Self::default() }
    }
}
