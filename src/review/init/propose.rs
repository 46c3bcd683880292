//! The steps from a folder to a configuration with all that can be decided unasked.

use super::draft::Draft;
use super::gaps::{Gap, set_goal};
use super::links::{Reach, link_to_own_page};
use super::mend::mend;
use super::{links, place, scans, update};
use crate::model::config::{BaseUrl, Config, EXAMPLE_HOST, Group};
use crate::model::problem::Result;
use crate::model::protocol::is_repository_identifier;
use crate::model::term::Term;
use crate::pipeline::run::{Options, Setup};
use crate::pipeline::sources::configuration_text;
use crate::plumbing::template;
use crate::review::aggregators::Aggregator;
use crate::review::settings::Settings;
use serde_json::json;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What the archive has said before anything is asked.
#[derive(Clone, Default)]
pub struct Wishes {
    pub name: Option<String>,
    pub base_url: Option<BaseUrl>,
    pub admin_emails: Vec<String>,
    pub aggregators: Vec<Aggregator>,
    pub gaps: Vec<(Gap, String)>,
    /// The folders, from the source folder.
    pub scans: Vec<String>,
}

pub fn folder_name(source: &Path) -> String {
    let name = |path: PathBuf| Some(path.file_name()?.to_string_lossy().into_owned());
    std::path::absolute(source).ok().and_then(name).unwrap_or("Archive".into())
}

fn first_lines(source: &Path, wishes: &Wishes) -> String {
    let base_url = wishes.base_url.as_ref();
    let context = json!({
        "name": wishes.name.clone().unwrap_or_else(|| folder_name(source)),
        "base_url": base_url.map_or(format!("https://{EXAMPLE_HOST}/oai"), BaseUrl::to_string),
        "needs_identifier": base_url.is_some_and(|url| !is_repository_identifier(url.host())),
        "emails": wishes.admin_emails,
    });
    template::fill("", include_str!("templates/oai-static.yaml.jinja"), &context)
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
    let settings = Settings::parse(text, &path)?.changed(|config| {
        for format in wishes.aggregators.iter().filter_map(|aggregator| aggregator.format()) {
            set_goal(format, true, config);
        }
        for folder in &wishes.scans {
            config.scans.add_folder(folder);
        }
    })?;
    let mut draft = Draft::new(options, settings)?;

    if !is_new {
        update::forget_gone_proposals(&mut draft)?;
        update::adopt_tables(&mut draft)?;
        update::map_old_headings(&mut draft)?;
        update::account_for_columns(&mut draft, |_| true)?;
    }
    let first_new = draft.config().sources.len();
    place::place(&mut draft, is_new)?;
    let new_entries = first_new..draft.config().sources.len();
    if !is_new && !new_entries.is_empty() {
        // A table that has taken over another's settings may have more columns.
        update::account_for_columns(&mut draft, |entry| new_entries.contains(&entry))?;
    }
    let new_entries: BTreeSet<_> = new_entries.collect();
    let new_files = files_only_of(&new_entries, &draft);
    // These need no trial, so they go before the first.
    let (links, values) =
        wishes.gaps.iter().partition(|(gap, _)| gap.term().is_some_and(Term::is_address));
    fill(&mut draft, values)?;
    mend(&mut draft, &|file| is_new || new_files.contains(file))?;

    if draft.config().scans.are_published() {
        let is_meant = |number: &usize| !wishes.scans.is_empty() || new_entries.contains(number);
        let entries = (0..draft.config().sources.len()).filter(is_meant);
        draft.change(&*scans::linking(&draft, &draft.shelf.names(), entries))?;
    }
    fill(&mut draft, links)?;
    let may_change_all = is_new || !wishes.aggregators.is_empty();
    link_to_own_page(
        &mut draft,
        if may_change_all { Reach::All } else { Reach::Only(new_entries) },
    )?;
    Ok(draft)
}

fn fill(draft: &mut Draft, answers: Vec<&(Gap, String)>) -> Result<()> {
    for (gap, answer) in answers {
        let ticked =
            if gap.term().is_some_and(Term::is_address) { draft.as_if_ticked()? } else { None };
        let change = gap.filled(answer, ticked.as_ref().unwrap_or(draft))?;
        draft.change(&*change)?;
        if *gap == Gap::FileUrl {
            let warning =
                links::without_effect(answer, draft.as_if_ticked()?.as_ref().unwrap_or(draft));
            draft.notes.extend(warning);
        }
    }
    Ok(())
}

/// The files of these entries, but for workbooks that have an older entry too.
fn files_only_of(entries: &BTreeSet<usize>, draft: &Draft) -> HashSet<Arc<str>> {
    let files = entries.iter().flat_map(|number| draft.files_of(*number));
    let has_no_other =
        |file: &Arc<str>| draft.config().entries_for(file).iter().all(|own| entries.contains(own));
    files.map(|file| file.place.file.clone()).filter(has_no_other).collect()
}

/// The steps that had to wait for an answer. `before` are the decisions without it.
pub fn follow_up(draft: &mut Draft, before: &Config) -> Result<()> {
    let twin_in = |config: &'_ Config, entry: &Group| {
        let is_twin = |other: &Group| {
            other.files == entry.files && other.layout.sheets == entry.layout.sheets
        };
        config.sources.iter().any(|other| !other.is_undecided && is_twin(other))
    };
    let entries = draft.config().sources.iter().enumerate();
    let fresh = entries.filter(|(_, entry)| !entry.is_undecided && !twin_in(before, entry));
    let fresh: BTreeSet<_> = fresh.map(|(number, _)| number).collect();
    let were_waiting = before.sources.iter().any(|entry| entry.is_undecided);
    if fresh.is_empty() || !were_waiting {
        // Rows that were held up until now may have faults of their own.
        return mend(draft, &|_| false);
    }
    // A table that has only got a new name is published already, and its records must not change.
    let is_renamed =
        before.sources.iter().any(|old| !old.is_undecided && !twin_in(draft.config(), old));
    if is_renamed {
        update::account_for_columns(draft, |number| fresh.contains(&number))?;
        return mend(draft, &|_| false);
    }
    let new_files = files_only_of(&fresh, draft);
    let is_new = |entry: Option<usize>| entry.is_some_and(|number| fresh.contains(&number));
    let are_all_new = draft.trial().rows().iter().all(|row| is_new(row.group));
    link_to_own_page(draft, if are_all_new { Reach::All } else { Reach::Only(fresh) })?;
    mend(draft, &|file| new_files.contains(file))
}
