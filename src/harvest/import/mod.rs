//! Harvests an existing repository into a source folder.

mod lists;
mod one_by_one;
mod provider;
mod record_folder;
mod repair;
mod sets;
mod settings;
mod state;

use crate::model::config;
use crate::model::config::BaseUrl;
use crate::model::problem::{Problem, Result, stop_on_error};
use crate::model::protocol::{Granularity, SetSpec};
use crate::pipeline::sources::load_configuration;
use crate::pipeline::store::{Folder, Origin};
use crate::plumbing::progress::Progress;
use lists::Import;
use provider::Provider;
use record_folder::RecordFolder;
use state::{STATE, State};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub struct ImportOptions {
    pub url: String,
    pub source: PathBuf,
    /// If none is chosen, all that the provider offers are meant.
    pub formats: Vec<String>,
    pub base_url: Option<BaseUrl>,
    pub provenance: bool,
    pub under: Option<SetSpec>,
}

pub struct ImportSummary {
    pub folder: PathBuf,
    pub formats: Vec<String>,
    pub saved: usize,
    pub problems: Vec<Problem>,
}

pub fn import(options: &ImportOptions, progress: &dyn Progress) -> Result<ImportSummary> {
    let (provider, mut problems) = (Provider::new(&options.url), Vec::new());
    let identify = provider.ask(&[("verb", "Identify")], &mut problems)?;
    if identify.kind != "Identify" {
        return Err(provider
            .failure(format!(
                "{} answered Identify with {} {}",
                provider.url, identify.kind, identify.error
            ))
            .into());
    }
    let name = record_folder::readable(
        provider.url.split_once("://").map_or(&*provider.url, |(_, rest)| rest),
    );
    let mut folder = Folder::new(&options.source.join(&name));
    let mut state: State = folder
        .read(STATE)?
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let chosen = if options.formats.is_empty() {
        state.formats.keys().cloned().collect()
    } else {
        options.formats.clone()
    };
    let formats = settings::formats(&provider, &chosen, &mut problems)?;
    folder.lock()?;
    let config_path = options.source.join(config::FILE_NAME);
    if !config_path.exists() {
        settings::write(&config_path, &provider, &identify, &formats, options)?;
    }
    let config = load_configuration(&config_path, &mut problems)?;
    problems.extend(settings::undeclared(&formats, &config, &config_path));
    stop_on_error(&mut problems)?;

    if (options.provenance && !state.provenance)
        || (options.under.is_some() && options.under != state.under)
    {
        state = State {
            provenance: state.provenance || options.provenance,
            under: options.under.clone().or(state.under.clone()),
            formats: BTreeMap::new(),
            ..state
        };
    }
    for format in &formats {
        state.formats.entry(format.prefix.to_string()).or_default();
    }
    let (under, provenance, known) =
        (state.under.clone(), state.provenance, RecordFolder::load(&folder)?);
    let records = RecordFolder {
        folder: &folder,
        name: &name,
        config: &config,
        base_url: &provider.url,
        provenance,
        under: under.as_ref().map(SetSpec::as_str),
        known,
        saved: 0,
    };
    let mut import = Import {
        provider: &provider,
        granularity: Granularity::declared_as(&identify.first("Identify/granularity")),
        state,
        records,
        progress,
    };
    let failure = import.sets(&identify, &mut problems).err();
    problems.extend(failure);
    for format in &formats {
        let failure = import.harvest(format, &mut problems).err();
        problems.extend(failure);
    }
    stop_on_error(&mut problems)?;
    Ok(ImportSummary {
        folder: folder.path(""),
        formats: formats.iter().map(|format| format.prefix.to_string()).collect(),
        saved: import.records.saved,
        problems,
    })
}
