//! What each aggregator asks of records, beyond the protocol. `docs/getting-harvested.md` names the
//! sources.

use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::problem::{Problem, Topic, counted, quoted};
use crate::model::protocol::{Datestamp, DeletedRecords};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Aggregator {
    Dpla,
    Base,
    Openaire,
}

enum Test {
    Present,
    Some(fn(&str) -> bool),
    All(fn(&str) -> bool),
    None(fn(&str) -> bool),
}

/// The heading, the elements that are looked at, what is asked of them, and the fix.
struct Requirement(&'static str, &'static [&'static str], Test, &'static str);

const MAP: &str = "Fill it in, or map a field to it under `sources` and `fields`; {text: …} gives \
                   every record one value.";
const LINK: &str =
    "Map the item's page, as in `identifier: \"https://example.org/items/{id}.html\"`.";
const ISO_DATE: &str =
    "Write dates as 1850, 1850-03 or 1850-03-01; `replace` can translate other spellings.";

fn is_link(text: &str) -> bool {
    (text.starts_with("http://") || text.starts_with("https://"))
        && !text.contains(char::is_whitespace)
}

fn is_rights_uri(text: &str) -> bool {
    let starts = [
        "http://rightsstatements.org/vocab/",
        "http://creativecommons.org/",
        "https://creativecommons.org/",
    ];
    is_link(text) && starts.iter().any(|start| text.starts_with(start))
}

fn is_iso_date(text: &str) -> bool {
    let is_one = |date: &str| {
        ["-01-01", "-01", ""]
            .iter()
            .any(|rest| Datestamp::parse(&format!("{date}{rest}")).is_some())
    };
    text.splitn(2, '/').all(is_one)
}

fn is_language_code(text: &str) -> bool {
    (2..=3).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn is_page_title(text: &str) -> bool {
    let text = text.to_lowercase();
    let before_number = text.trim_end_matches(|c: char| c.is_ascii_digit());
    before_number.len() < text.len()
        && before_number.split(|c: char| !c.is_alphabetic()).rfind(|word| !word.is_empty())
            == Some("page")
}

fn is_access_term(text: &str) -> bool {
    text.strip_prefix("info:eu-repo/semantics/").is_some_and(|term| {
        ["openAccess", "embargoedAccess", "restrictedAccess", "closedAccess"].contains(&term)
    })
}

const DPLA: [Requirement; 5] = [
    Requirement("DPLA: no title", &["title"], Test::Present, MAP),
    Requirement(
        "DPLA: no rights URI",
        &["rights"],
        Test::Some(is_rights_uri),
        "Give one rights value that is only a URI, such as \
         http://rightsstatements.org/vocab/InC/1.0/ (http, and vocab, not page); `replace` can \
         translate.",
    ),
    Requirement("DPLA: no link to the item", &["identifier"], Test::Some(is_link), LINK),
    Requirement(
        "DPLA: no institution",
        &["publisher", "contributor", "source"],
        Test::Present,
        "Name the holding institution where your hub wants it, as in `publisher: {text: Town \
         Archive}`.",
    ),
    Requirement(
        "DPLA: looks like a single page",
        &["title"],
        Test::None(is_page_title),
        "Leave page-level records out with `skip_if`, as in `skip_if: parentid`.",
    ),
];

const BASE: [Requirement; 7] = [
    Requirement("BASE: no link to the item", &["identifier"], Test::Some(is_link), LINK),
    Requirement("BASE: no title", &["title"], Test::Present, MAP),
    Requirement("BASE: no creator", &["creator"], Test::Present, MAP),
    Requirement("BASE: no date", &["date"], Test::Present, MAP),
    Requirement("BASE: no type", &["type"], Test::Present, MAP),
    Requirement("BASE: date is not ISO 8601", &["date"], Test::All(is_iso_date), ISO_DATE),
    Requirement(
        "BASE: language is not ISO 639",
        &["language"],
        Test::All(is_language_code),
        "Write a code such as en or eng; `replace` can translate names.",
    ),
];

const OPENAIRE: [Requirement; 6] = [
    Requirement("OpenAIRE: no title", &["title"], Test::Present, MAP),
    Requirement("OpenAIRE: no creator", &["creator"], Test::Present, MAP),
    Requirement("OpenAIRE: no ISO 8601 date", &["date"], Test::Some(is_iso_date), ISO_DATE),
    Requirement(
        "OpenAIRE: no type",
        &["type"],
        Test::Present,
        "Give a type such as info:eu-repo/semantics/article.",
    ),
    Requirement("OpenAIRE: no identifier", &["identifier"], Test::Present, LINK),
    Requirement(
        "OpenAIRE: no access term",
        &["rights"],
        Test::Some(is_access_term),
        "Add a rights value such as info:eu-repo/semantics/openAccess.",
    ),
];

fn breaches(item: &Item, rules: &[Requirement]) -> Vec<Problem> {
    let breach = |Requirement(kind, elements, test, fix): &Requirement| {
        let values: Vec<_> = item.texts(elements).collect();
        let offending = match test {
            Test::Present => values.is_empty().then_some(None),
            Test::Some(good) => (!values.iter().any(|value| good(value))).then(|| values.first()),
            Test::All(good) => values.iter().find(|value| !good(value)).map(Some),
            Test::None(bad) => values.iter().find(|value| bad(value)).map(Some),
        }?;
        let has = offending.map_or(format!("no {}", elements.join(" or ")), |value| {
            format!("the {} {}", elements[0], quoted(value))
        });
        Some(
            Problem::warning(
                Topic::Aggregator(kind),
                format!("{} has {has}", item.identifier),
                *fix,
            )
            .at(item.place.clone()),
        )
    };
    rules.iter().filter_map(breach).collect()
}

pub fn advise(aggregator: Aggregator, config: &Config, items: &[Item]) -> Vec<Problem> {
    let mut live: Vec<_> = items.iter().collect();
    let mut problems = Vec::new();
    let mut warn =
        |kind, cause: String, fix: &str| problems.push(Problem::warning(kind, cause, fix));
    for address in config
        .admin_emails
        .iter()
        .filter(|address| address.contains('+') || address.find('@') < Some(2))
    {
        warn(
            Topic::Aggregator("validator: admin_email"),
            format!("the Open Archives validator refuses {address}"),
            "Use an address without +, with two or more characters before the @.",
        );
    }
    let rules: &[Requirement] = match aggregator {
        Aggregator::Dpla => &DPLA,
        Aggregator::Base => {
            if config.deleted_records == DeletedRecords::No {
                warn(
                    Topic::Aggregator("BASE: deletions"),
                    "deletions are not tracked".into(),
                    "Set `deleted_records: persistent`.",
                );
            }
            if !(100..=500).contains(&config.page_size) {
                warn(
                    Topic::Aggregator("BASE: page size"),
                    format!("a page holds {}", counted(config.page_size, "record")),
                    "Set `page_size` between 100 and 500.",
                );
            }
            &BASE
        }
        Aggregator::Openaire => {
            let is_offered =
                |item: &&Item| item.sets.iter().any(|set| set.lineage().next() == Some("openaire"));
            if live.iter().any(is_offered) {
                live.retain(is_offered);
            } else {
                warn(
                    Topic::Aggregator("OpenAIRE: no set"),
                    "no record is in the set openaire, the only one that OpenAIRE harvests".into(),
                    "Add `sets: [openaire]` to the records, or under `sources`.",
                );
            }
            &OPENAIRE
        }
    };
    problems.par_extend(live.par_iter().flat_map_iter(|item| breaches(item, rules)));
    problems
}
