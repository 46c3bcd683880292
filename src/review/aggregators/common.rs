//! Faults for which no aggregator drops a record, but which each of them would show to the public.

use super::fetch::{Fetched, Found};
use super::links::{Target, is_sharing_page, target};
use super::requirement::texts;
use super::verdict::Judgement;
use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::problem::{Problem, Topic, counted, quoted};
use crate::model::term::Term;
use crate::model::values::{Medium, ResourceType, is_link};
use crate::pipeline::standards::description::{Description, Links};
use crate::plumbing::markup::{has_html, has_markdown};
use crate::plumbing::pattern::pattern;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// UTF-8 that was once read as Windows-1252, as in "CafÃ©", or a character that was lost.
fn garbled_word(text: &str) -> Option<&str> {
    let continuation = pattern!(
        "\u{fffd}|â€|[ÂÃÄÅÐÑ][\u{80}-\u{bf}ŒœŠšŸŽž€‚ƒ„…†‡ˆ‰‹•–—˜™›]|[ä-é][\u{80}-\u{bf}]{2}"
    );
    // A no-break space may be the second half of a letter.
    text.split(' ').find(|word| !word.is_ascii() && continuation.is_match(word))
}

fn marked_up(text: &str) -> Option<&str> {
    (!is_link(text) && (has_markdown(text) || has_html(text))).then_some(text)
}

fn of_item(item: &Item) -> Vec<Problem> {
    let (mut judgement, statements) = (Judgement::new(item), item.as_configured());
    let mut look_for = |faulty_part: fn(&str) -> Option<&str>, heading, fix| {
        let found = statements.iter().find_map(|one| Some((one, faulty_part(&one.text)?)));
        if let Some((one, part)) = found {
            let what = format!("{} in its {}", quoted(part), one.term.name());
            judgement.warn(item, heading, &what, fix);
        }
    };
    look_for(
        marked_up,
        "Markdown or HTML in a value",
        "Set `normalise: true` under `sources` to keep only the words.",
    );
    look_for(
        garbled_word,
        "garbled encoding",
        "The text was once saved in one encoding and opened in another. Export it again as UTF-8, \
         or mend it in the source.",
    );

    let named = [Term::Creator, Term::Contributor, Term::Publisher, Term::Subject, Term::Spatial];
    if let Some(address) = texts(&statements, &named).into_iter().find(|text| is_link(text)) {
        let fix = "Visitors would see the address. Write the name, and give the address with `uri` \
                   or as [name](address).";
        judgement.warn(
            item,
            "address in place of a name",
            &format!("the name {}", quoted(address)),
            fix,
        );
    }

    let types = texts(&statements, &[Term::Type]);
    let is_known =
        |text: &&str| ResourceType::parse(text).is_some() || Medium::parse(text).is_some();
    if let Some(first) = types.first()
        && !types.iter().any(is_known)
    {
        let fix = "Add one of DCMI's types, such as Text, Image, Sound or MovingImage, or \
                   translate yours with `replace`.";
        judgement.warn(item, "unknown type", &format!("the type {}", quoted(first)), fix);
    }
    judgement.problems
}

/// What is wrong with the item's addresses, but for what one aggregator alone minds.
fn of_links(description: &Description, fetched: &Fetched) -> Vec<Problem> {
    let (item, links) = (description.item, &description.links);
    let mut judgement = Judgement::new(item);
    if let Some(page) = links.files.iter().chain(&links.thumbnail).find(|one| is_sharing_page(one))
    {
        let fix = "Such a link opens a web page, which no aggregator can show. Download the files, \
                   and publish them with `oai-static init --scans FOLDER`.";
        judgement.warn(item, "sharing page in place of a file", &format!("the file {page}"), fix);
    }
    for link in links.all() {
        if let Target::Seen(Found::Broken(reason)) = target(link, description, fetched) {
            let has = format!("the link {link}, which does not work: {reason}");
            judgement.warn(item, "broken link", &has, "Mend the address, or empty its cell.");
        }
    }
    judgement.problems
}

/// For the addresses that more than `most` records have.
fn shared(
    all: &[Description],
    link: for<'a> fn(&Links<'a>) -> Option<&'a str>,
    most: usize,
    (heading, fix): (&'static str, &str),
) -> Vec<Problem> {
    let mut by_address = BTreeMap::<_, Vec<_>>::new();
    for description in all {
        if let Some(address) = link(&description.links) {
            by_address.entry(address).or_default().push(description.item);
        }
    }
    let problem = |(address, sharing): (&str, Vec<&Item>)| {
        let records = counted(sharing.len(), "record");
        let cause = format!("{records} have the link {}", quoted(address));
        Problem::warning(Topic::Aggregator(heading), cause, fix).at(sharing[0].place.clone())
    };
    by_address.into_iter().filter(|(_, sharing)| sharing.len() > most).map(problem).collect()
}

/// Usually a home page, or a template whose placeholder is missing.
const SAME_PAGE: (&str, &str) = (
    "shared link",
    "Link each record to its own page, as in `edm:isShownAt: \"https://example.org/items/{id}\"`.",
);
/// Two things may well be on one picture.
const SAME_FILE: (&str, &str) = (
    "same file for many records",
    "If it only stands in for pictures that are missing, empty those cells.",
);

pub fn faults(config: &Config, items: &[Item], fetched: &Fetched) -> Vec<Problem> {
    let refused = config
        .admin_emails
        .iter()
        .filter(|address| address.contains('+') || address.find('@') < Some(2));
    let refusal = |address| {
        let fix = "Use an address without +, with two or more characters before the @.";
        Problem::warning(
            Topic::Aggregator("validator: admin_email"),
            format!("the Open Archives validator refuses {address}"),
            fix,
        )
    };
    let mut problems: Vec<_> = refused.map(refusal).collect();
    problems.par_extend(items.par_iter().flat_map_iter(of_item));
    let all: Vec<_> = items.par_iter().map(|item| Description::new(item, config)).collect();
    problems.par_extend(all.par_iter().flat_map_iter(|one| of_links(one, fetched)));
    problems.extend(shared(&all, |links| links.page, 1, SAME_PAGE));
    problems.extend(shared(&all, |links| links.files.first().copied(), 2, SAME_FILE));
    problems
}
