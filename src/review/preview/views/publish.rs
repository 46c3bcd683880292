//! What a publish would change, against what is live. Nothing is written.

use super::lists::{Asked, in_words, page_of, text};
use crate::model::problem::{Failure, Problem, Result, Topic};
use crate::model::protocol::Datestamp;
use crate::model::protocol::format::OAI_DC;
use crate::model::site::paths;
use crate::pipeline::ledger::{Approval, Change, ChangeKind, History};
use crate::pipeline::mapping::Keep;
use crate::pipeline::run::{Options, Setup, by_item};
use crate::pipeline::store::location;
use crate::plumbing::progress::Silent;
use crate::respond::Endpoint;
use crate::review::preview::desk::State;
use crate::review::preview::details::details;
use crate::review::preview::reading::Reading;
use serde_json::{Value, json};

/// Where the live site may be, in the order in which `publish` and `build` would look.
fn sites(options: &Options) -> Result<Vec<String>> {
    let setup = Setup::load(options)?;
    let named: Vec<_> = setup.target(None).into_iter().chain(setup.previous(options)).collect();
    let built = options.source.join(&options.out).display().to_string();
    Ok(if named.is_empty() { vec![built] } else { named })
}

fn past(options: &Options) -> Result<Option<(String, History)>> {
    for address in sites(options)? {
        let history = location::previous(&address, true)?;
        if history.base().is_some() {
            return Ok(Some((address, history)));
        }
    }
    Ok(None)
}

/// The changes, and what would stop them.
fn trial(options: &Options, history: &History) -> Result<(Vec<Change>, Vec<Problem>)> {
    let mut options =
        Options { keep: Keep::Records, approval: Approval::default(), ..options.clone() };
    let mut sources = Setup::load(&options)?.read_sources(&options, &Silent);
    sources.hash_scans(&Silent)?;
    let mut stops = Vec::new();
    // The second round approves the losses of the first, to show what they come to.
    for _ in 0..2 {
        let mut problems = sources.findings.problems.clone();
        match sources.stamp(&options, history, Datestamp::now(), &mut problems) {
            Ok(stamped) => {
                stops.extend(problems.into_iter().filter(|one| one.kind == Topic::BaseUrlDiffers));
                return Ok((stamped.changes.records, stops));
            }
            Err(Failure(errors)) => stops = errors.into_iter().filter(Problem::is_error).collect(),
        }
        options.approval.code = stops.iter().find_map(|one| Some(one.loss.as_ref()?.code.clone()));
    }
    Ok((Vec::new(), stops))
}

fn command(reading: &Reading, is_first: bool) -> String {
    let has_target = reading.config().publish_to.is_some();
    let mut command = match (has_target, is_first) {
        (true, true) => "oai-static publish --first-build",
        (true, false) => "oai-static publish",
        (false, true) if reading.config().previous.is_some() => "oai-static build --first-build",
        (false, _) => "oai-static build",
    }
    .to_owned();
    if let Some(path) = reading.options.config.as_deref().and_then(|one| one.canonicalize().ok()) {
        command += &format!(" --config '{}'", path.display().to_string().replace('\'', r"'\''"));
    }
    command
}

pub fn changes(reading: &Reading, state: &State, asked: &Asked) -> Result<Value> {
    let (review, options) = (&reading.review, &reading.options);
    let mut view = json!({ "settings": details(reading.config()), "is_unsaved": state.is_unsaved });
    let found =
        if state.errors.is_empty() { past(options) } else { Err(Failure(state.errors.clone())) };
    let (address, history) = match found {
        Ok(found) => found.unzip(),
        Err(Failure(errors)) => {
            view["stops"] = errors.iter().take(super::lists::MOST_ERRORS).map(in_words).collect();
            return Ok(view);
        }
    };
    let (changes, stops) = trial(options, &history.unwrap_or_default())?;
    let mut items: Vec<_> = by_item(&changes).collect();
    items.sort_by_key(|(kind, _)| std::cmp::Reverse(*kind as u8));
    let count = |wanted| items.iter().filter(|(kind, _)| *kind == wanted).count();
    let code = stops.iter().find_map(|one| Some(&one.loss.as_ref()?.code));
    view["stops"] = stops.iter().map(in_words).collect();
    view["outcome"] = json!({
        "against": address,
        "added": count(ChangeKind::Added),
        "changed": count(ChangeKind::Changed),
        "deleted": count(ChangeKind::Deleted),
        "folder": std::path::absolute(&options.source).unwrap_or_default().display().to_string(),
        "command": command(reading, address.is_none()),
        "accept": code,
    });
    view["list"] = page_of(&items, asked, |(kind, identifier)| {
        let own = changes.iter().filter(|one| one.identifier == **identifier);
        let mut formats: Vec<_> = own.map(|one| &one.format).collect();
        formats.sort_by_key(|prefix| **prefix != OAI_DC.prefix);
        let row = review.rows_of(identifier).find(|row| !row.is_child);
        let title = row.and_then(|row| review.any_title(row));
        json!({ "change": kind, "identifier": identifier, "title": title, "formats": formats })
    });
    Ok(view)
}

/// The response that a harvester gets for one record today.
pub fn live_record(reading: &Reading, asked: &Asked) -> Result<Value> {
    let (address, _) = location::site_and_ledger(text(asked, "against"));
    // The page may name only what the configuration does.
    if !sites(&reading.options)?.iter().any(|own| own == text(asked, "against")) {
        return Ok(Value::Null);
    }
    let query = url::form_urlencoded::Serializer::new(String::from("verb=GetRecord"))
        .append_pair("identifier", text(asked, "identifier"))
        .append_pair("metadataPrefix", text(asked, "format"))
        .finish();
    let site = location::origin(address)?;
    let file = |path: &str| String::from_utf8(site.read(path).ok()??).ok();
    if address.starts_with("http") && location::is_remote(address) {
        return Ok(file(&format!("?{query}")).into());
    }
    let in_data = |name: &str| file(&[paths::DATA, name].join("/"));
    let endpoint = Endpoint::of(address, &file)?;
    Ok(endpoint.respond(query.as_bytes(), Datestamp::now(), &in_data).ok().into())
}
