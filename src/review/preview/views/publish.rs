//! What a publish would change, against what is live. Nothing is written.

use super::advice::in_words;
use super::lists::{Asked, MOST_ERRORS, page_of, text};
use super::live::Live;
use crate::model::problem::{Failure, Problem, Remedy, Result, Topic};
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, Identifier};
use crate::model::site::Recipe;
use crate::pipeline::ledger::{Approval, Change, ChangeKind, History};
use crate::pipeline::mapping::Keep;
use crate::pipeline::run::{Options, Setup, by_item};
use crate::plumbing::progress::Silent;
use crate::review::aggregators::Aggregator;
use crate::review::preview::actions::target::Form;
use crate::review::preview::desk::State;
use crate::review::preview::job::Told;
use crate::review::preview::reading::Reading;
use rayon::prelude::*;
use serde_json::{Value, json};

/// So many records of a loss stand beside its tick. The list has all.
const NAMED_IN_LOSS: usize = 6;

struct Trial {
    plan: Recipe,
    changes: Vec<Change>,
    stops: Vec<Problem>,
}

fn trial(options: &Options, history: &History) -> Result<Trial> {
    let mut options =
        Options { keep: Keep::Records, approval: Approval::default(), ..options.clone() };
    let mut sources = Setup::load(&options)?.read_sources(&options, &Silent);
    sources.hash_scans(&Silent)?;
    let (plan, mut stops) = (sources.fingerprint(&options, history), Vec::new());
    // The second round approves the losses of the first, to show what they come to.
    for _ in 0..2 {
        let mut problems = sources.findings.problems.clone();
        match sources.stamp(&options, history, Datestamp::now(), &mut problems) {
            Ok(stamped) => {
                stops.extend(problems.into_iter().filter(|one| one.kind == Topic::BaseUrlDiffers));
                return Ok(Trial { plan, changes: stamped.changes.records, stops });
            }
            Err(Failure(errors)) => stops = errors.into_iter().filter(Problem::is_error).collect(),
        }
        options.approval.code = stops.iter().find_map(|one| Some(one.loss.as_ref()?.code.clone()));
    }
    Ok(Trial { plan, changes: Vec::new(), stops })
}

/// By its title and picture: those that it is to have, or else those that it has in public.
fn card(reading: &Reading, live: Option<&Live>, identifier: &Identifier) -> Value {
    let review = &reading.review;
    let row = review.rows_of(identifier).find(|row| !row.is_child);
    let own = row.and_then(|row| review.any_title(row)).map(|title| title.into_owned());
    let media = review.records_of(identifier).iter().find_map(|record| record.media.as_ref());
    let picture = media.and_then(|media| media.thumbnail.clone());
    let published = || Some(reading.config().address_of(&live?.thumbnail(identifier)?));
    json!({
        "identifier": identifier,
        "id": reading.config().id_of(identifier),
        "title": own.or_else(|| live?.title(identifier)),
        "picture": picture.or_else(published),
    })
}

fn cards(reading: &Reading, live: Option<&Live>, identifiers: &[&Identifier]) -> Vec<Value> {
    identifiers.par_iter().map(|identifier| card(reading, live, identifier)).collect()
}

fn last_publish(told: &Told, reading: &Reading, state: &State) -> Value {
    let is_of_test = |one: &&Problem| one.place.is_none() && one.loss.is_none();
    let format = |aim: &Aggregator| {
        (aim.name(), &aim.format().unwrap_or(&OAI_DC).prefix, reading.verdict(*aim).accepted)
    };
    json!({
        "is_ready": told.is_ready,
        "report": told.lines.join("\n"),
        "remarks": Vec::from_iter(told.problems.iter().filter(is_of_test).map(in_words)),
        "base_url": reading.config().base_url.as_str(),
        "page": reading.config().page_address(),
        "records": reading.review.sources.findings.items.len(),
        "formats": Vec::from_iter(state.aims(reading).iter().map(format)),
    })
}

fn errors_in_words(problems: &[Problem]) -> Value {
    problems.iter().filter(|one| one.is_error()).take(MOST_ERRORS).map(in_words).collect()
}

pub fn changes(reading: &Reading, state: &State, asked: &Asked) -> Result<Value> {
    let (config, course) = (reading.config(), state.job.course());
    let has_example_email = config.admin_emails.iter().any(|own| own == "oai@example.org");
    let mut view = json!({
        "form": Form::of(config.publish_to.as_deref(), config.php),
        "has_target": config.publish_to.is_some(),
        "has_examples": config.has_example_identifier() || has_example_email,
        "is_running": course.stage.is_some(),
        "stops": errors_in_words(&state.errors),
    });
    match &course.last {
        Some(Ok(told)) => view["published"] = last_publish(told, reading, state),
        Some(Err(problems)) => view["failure"] = errors_in_words(problems),
        None => {}
    }
    if course.stage.is_some() || !state.errors.is_empty() {
        return Ok(view);
    }
    let live = match Live::find(reading, state) {
        Ok(live) => live,
        Err(Failure(errors)) => {
            let lacks_password = |one: &Problem| one.remedy() == Some(&Remedy::GivePassword);
            view["needs_password"] = errors.iter().any(lacks_password).into();
            view["unreached"] = errors_in_words(&errors);
            return Ok(view);
        }
    };
    let (live, none) = (live.as_ref(), History::default());
    let Trial { plan, changes, stops } =
        trial(&reading.options, live.map_or(&none, |one| &one.history))?;
    let can_be_meant = |one: &Problem| one.loss.is_some() || one.kind == Topic::BaseUrlDiffers;
    let (losses, stops): (Vec<_>, Vec<_>) = stops.into_iter().partition(can_be_meant);
    let loss = |problem: &Problem| {
        let all = problem.loss.iter().flat_map(|loss| &loss.identifiers);
        let first = cards(reading, live, &Vec::from_iter(all.take(NAMED_IN_LOSS)));
        json!({ "said": in_words(problem), "records": first })
    };
    let mut items: Vec<_> = by_item(&changes).collect();
    items.sort_by_key(|(kind, _)| std::cmp::Reverse(*kind as u8));
    let count = |wanted| items.iter().filter(|(kind, _)| *kind == wanted).count();
    view["stops"] = errors_in_words(&stops);
    view["outcome"] = json!({
        "against": live.map(|one| &one.address),
        "is_unfinished": live.is_some_and(|one| one.history.pending.is_some()),
        "added": count(ChangeKind::Added),
        "changed": count(ChangeKind::Changed),
        "deleted": count(ChangeKind::Deleted),
        "losses": Vec::from_iter(losses.iter().map(loss)),
        "plan": plan,
        "accept": losses.iter().find_map(|one| Some(&one.loss.as_ref()?.code)),
        "moves": losses.iter().any(|one| one.loss.is_none()),
    });
    view["list"] = page_of(&items, asked, |(kind, identifier)| {
        let own = changes.iter().filter(|one| one.identifier == **identifier);
        let mut formats: Vec<_> = own.map(|one| &one.format).collect();
        formats.sort_by_key(|prefix| **prefix != OAI_DC.prefix);
        let mut line = card(reading, live, identifier);
        (line["change"], line["format"]) = (json!(kind), json!(formats[0]));
        line
    });
    Ok(view)
}

/// The response that a harvester gets for one record today.
pub fn live_record(reading: &Reading, state: &State, asked: &Asked) -> Result<Value> {
    let live = Live::find(reading, state)?;
    Ok(live.and_then(|live| live.record(text(asked, "identifier"), text(asked, "format"))).into())
}
