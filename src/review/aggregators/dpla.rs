//! DPLA takes records from a hub, in MODS where there is any, and else in Dublin Core.

use super::fetch::{Fetched, Found};
use super::links::{Target, target};
use super::requirement::{LINK, MAP, Requirement, Test, advised, required, texts};
use super::verdict::{Aggregator, Judgement, Refusal, Verdict};
use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::problem::{Problem, Severity, quoted};
use crate::model::term::Term;
use crate::model::values::{Rights, is_link};
use crate::pipeline::standards::description::{Description, Links};
use crate::pipeline::standards::mods::MODS;
use std::collections::HashSet;
use std::time::Duration;

const THUMBNAIL_WAIT: Duration = Duration::from_secs(5);
const RIGHTS: &str = "Write one of the statements that DPLA lists in the source, such as In \
                      Copyright or CC BY 4.0.";

/// DPLA looks it up letter by letter.
fn is_listed(text: &str) -> bool {
    Rights::parse(text).is_some_and(|rights| rights.uri == text && rights.is_listed_by_dpla())
}

fn is_page_title(text: &str) -> bool {
    let text = text.to_lowercase();
    let before_number = text.trim_end_matches(|c: char| c.is_ascii_digit());
    before_number.len() < text.len()
        && before_number.split(|c: char| !c.is_alphabetic()).rfind(|word| !word.is_empty())
            == Some("page")
}

fn has_numeric_host(link: &str) -> bool {
    url::Url::parse(link).is_ok_and(|url| url.host().is_some() && url.domain().is_none())
}

const EVERY_FORMAT: [Requirement; 3] = [
    required("DPLA: no title", &[Term::Title], Test::Present, MAP),
    advised("DPLA: no rights URI", &[Term::Rights], Test::Some(is_listed), RIGHTS),
    advised(
        "DPLA: looks like a single page",
        &[Term::Title],
        Test::None(is_page_title),
        "Fold pages into their item with `children`, or leave them out with `skip_if`.",
    ),
];

const DUBLIN_CORE: [Requirement; 2] = [
    required("DPLA: no link to the item", &[Term::Identifier], Test::Some(is_link), LINK),
    required(
        "DPLA: no institution",
        &[Term::DataProvider, Term::Publisher, Term::Contributor, Term::Source],
        Test::Present,
        "Name the holding institution, as in `edm:dataProvider: {text: Town Archive}`, or set \
         `generate: [mods]`.",
    ),
];

fn judge_one(item: &Item, config: &Config, as_mods: bool, fetched: &Fetched) -> Judgement {
    let description = Description::new(item, config);
    let dublin_core = item.as_configured();
    let statements = if as_mods { description.statements() } else { &dublin_core };
    let mut judgement = Judgement::by(&EVERY_FORMAT, item, statements);
    let rights = texts(statements, &[Term::Rights]);
    // A missing URI has been warned of already.
    if rights.is_empty() {
        judgement.add_refusal(Refusal::under("no rights", MAP, Some(Term::Rights)));
    }

    let (link, uris) = if as_mods {
        let Links { page, files, .. } = &description.links;
        let link = page.or(files.first().copied());
        if link.is_none() {
            let heading = "DPLA: no link to the item";
            judgement.reject(
                item,
                heading,
                "no link",
                Refusal::under(heading, LINK, Some(Term::IsShownAt)),
            );
        }
        (link, description.rights().iter().filter(|rights| rights.is_listed_by_dpla()).count())
    } else {
        let more = Judgement::by(&DUBLIN_CORE, item, statements);
        judgement.accepted &= more.accepted;
        judgement.problems.extend(more.problems);
        judgement.refusals.extend(more.refusals);
        let link = texts(statements, &[Term::Identifier]).into_iter().find(|text| is_link(text));
        (link, rights.into_iter().filter(|text| is_listed(text)).collect::<HashSet<_>>().len())
    };
    if uris > 1 {
        judgement.refuse(
            item,
            "DPLA: two rights URIs",
            &format!("{uris} rights URIs"),
            "Keep the one that holds for the item.",
        );
    }
    if let Some(link) = link.filter(|link| has_numeric_host(link)) {
        judgement.refuse(
            item,
            "DPLA: IP address in the link",
            &format!("the link {}", quoted(link)),
            "Use the server's name.",
        );
    }
    if link.is_some() {
        require_object(&mut judgement, &description, fetched);
        look_at_thumbnail(&mut judgement, &description, fetched);
    }
    judgement
}

/// A page on another site is taken to show the object. This site's own shows only what it has.
fn require_object(judgement: &mut Judgement, description: &Description, fetched: &Fetched) {
    let Description { item, config, links, .. } = description;
    let fault = |link: &str| match target(link, description, fetched) {
        Target::Seen(Found::Broken(reason)) => {
            Some(format!("the link {link}, which does not work: {reason}"))
        }
        _ => None,
    };
    let page = links.page.filter(|page| *page != config.record_page(&item.identifier));
    let ways: Vec<_> = page.map_or(links.files.clone(), |page| vec![page]);
    if ways.is_empty() {
        let heading = "DPLA: no digital object";
        let fix = "DPLA takes only what can be seen or heard online. Publish the scans with \
                   `oai-static init --scans FOLDER`, or link to where they are with --file-url.";
        let refusal = Refusal::under(heading, fix, Some(Term::IsShownBy));
        judgement.reject(item, heading, "no file, and no page but this site's own", refusal);
    } else if let Some(faults) = ways.into_iter().map(fault).collect::<Option<Vec<_>>>() {
        judgement.refuse(item, "DPLA: broken link", &faults[0], "Mend the address.");
    }
}

fn look_at_thumbnail(judgement: &mut Judgement, description: &Description, fetched: &Fetched) {
    let item = description.item;
    let Some(thumbnail) = description.links.thumbnail else {
        let fix = "Some hubs require one. Published scans get theirs; or map a column of their \
                   addresses to `edm:preview`.";
        let mention = Judgement::warning(item, "DPLA: no thumbnail", "no thumbnail", fix);
        let mention = Problem { severity: Severity::Note, ..mention };
        return judgement.problems.extend(judgement.accepted.then_some(mention));
    };
    let fault = match (target(thumbnail, description, fetched), fetched.get(thumbnail)) {
        (Target::Seen(Found::Broken(reason)), _) => format!("does not work: {reason}"),
        (Target::Seen(Found::Page | Found::Other), _) => "is no picture".into(),
        (_, Some(answer)) if !answer.content_type.starts_with("image/") => {
            format!("is served as {}", quoted(&answer.content_type))
        }
        (_, Some(answer)) if answer.delay > THUMBNAIL_WAIT => "comes too slowly".into(),
        _ => return,
    };
    let fix = "DPLA waits 5 seconds for a thumbnail, and wants a Content-Type of image/….";
    let has = format!("the thumbnail {thumbnail}, which {fault}");
    judgement.warn(item, "DPLA: thumbnail would not show", &has, fix);
}

pub fn judge(config: &Config, items: &[&Item], fetched: &Fetched) -> Verdict {
    let as_mods = config.generate.contains(&&MODS);
    let format = match (as_mods, config.qualified_dc) {
        (true, _) => "mods",
        (false, true) => "oai_qdc",
        (false, false) => "oai_dc",
    };
    let mut verdict = Verdict::new(Aggregator::Dpla, format, items, |item| {
        judge_one(item, config, as_mods, fetched)
    });
    if format == "oai_dc"
        && items.iter().any(|item| item.statements.iter().any(|one| one.is(Term::DataProvider)))
    {
        let fix = "Set `qualified_dc: true` or `generate: [mods]`, or tell your hub the \
                   institution's name.";
        verdict.warn(
            "DPLA: institution not served",
            "oai_dc has no place for edm:dataProvider",
            fix,
        );
    }
    verdict
}
