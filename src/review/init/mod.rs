//! Proposes a configuration, or what an existing one lacks. This is the only part that guesses.
//!
//! `layout` and `survey` look into the files. `headings`, `meaning`, `personal`, `ids` and `rows`
//! say what is in them, with `systems` for known exports. `finds`, `choice` and `overlap` sort
//! new files. `place`, `entry`, `rules`, `complete`, `mend` and `gaps` turn all that into edits of
//! a `draft`, and `questions` has what is left to decide.

mod choice;
mod complete;
mod draft;
mod entry;
pub mod files;
mod finds;
pub mod gaps;
mod headings;
mod ids;
mod layout;
mod meaning;
mod mend;
mod overlap;
mod personal;
mod place;
pub mod questions;
mod rows;
mod rules;
mod survey;
mod systems;

use crate::model::config::BaseUrl;
use crate::model::problem::Result;
use crate::model::protocol::is_repository_identifier;
use crate::pipeline::run::{Options, Setup};
use crate::pipeline::sources::configuration_text;
use crate::plumbing::template::fill;
use crate::review::aggregators::Aggregator;
use crate::review::settings::{self, Settings, Yaml};
pub use draft::Draft;
use gaps::Gap;
pub use mend::mend;
use serde_json::json;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// What the archive has said before anything is asked.
#[derive(Clone, Default)]
pub struct Wishes {
    pub name: Option<String>,
    pub base_url: Option<BaseUrl>,
    pub admin_emails: Vec<String>,
    pub aggregators: Vec<Aggregator>,
    pub gaps: Vec<(Gap, String)>,
}

pub fn folder_name(source: &Path) -> String {
    let name = |path: PathBuf| Some(path.file_name()?.to_string_lossy().into_owned());
    std::path::absolute(source).ok().and_then(name).unwrap_or("Archive".into())
}

fn first_lines(source: &Path, wishes: &Wishes) -> String {
    let base_url = wishes.base_url.as_ref();
    let context = json!({
        "name": wishes.name.clone().unwrap_or_else(|| folder_name(source)),
        "base_url": base_url.map_or("https://archive.example.org/oai", BaseUrl::as_str),
        "needs_identifier": base_url.is_some_and(|url| !is_repository_identifier(url.host())),
        "emails": wishes.admin_emails,
    });
    fill("", include_str!("templates/oai-static.yaml.jinja"), &context)
}

/// The folder's configuration, or a first one, with all that can be decided unasked.
pub fn propose(options: &Options, wishes: &Wishes) -> Result<Draft> {
    let path = Setup::path(options);
    let is_new = !path.exists() && options.draft.is_none();
    let text = match &options.draft {
        Some(text) => text.clone(),
        None if is_new => first_lines(&options.source, wishes),
        None => configuration_text(&path)?,
    };
    let formats = wishes.aggregators.iter().filter_map(|aggregator| aggregator.format());
    let generate = settings::Path::top("generate")
        .add(Yaml::list(formats.map(|format| format.prefix.as_str())));
    let mut draft = Draft::new(options, Settings::parse(text)?.edited(&[generate])?)?;

    if is_new {
        place::exclude_private(&mut draft)?;
    } else {
        place::follow_renamed(&mut draft)?;
        let adopted = complete::adopt(&mut draft)?;
        complete::complete(&mut draft, &adopted)?;
    }
    let first_new = draft.entries().len();
    place::place(&mut draft, is_new)?;
    let new_entries = first_new..draft.entries().len();
    if !is_new && !new_entries.is_empty() {
        // A table that has taken over another's settings may have more columns.
        complete::complete(&mut draft, &[])?;
    }
    let new_files = new_entries.flat_map(|number| draft.files_of(number));
    let new_files: HashSet<_> = new_files.map(|file| file.place.file.clone()).collect();
    mend(&mut draft, &|file| is_new || new_files.contains(file))?;

    for (gap, answer) in &wishes.gaps {
        let edits = gap.filled(answer, &draft)?;
        draft.apply(&edits)?;
    }
    let may_change_all = is_new || !wishes.aggregators.is_empty();
    gaps::link_to_own_page(&mut draft, Some(first_new).filter(|_| !may_change_all))?;
    Ok(draft)
}
