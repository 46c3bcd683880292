//! What the front page says of the archive, without any script.

use super::catalogue::filter_key;
use super::catalogue::years::Years;
use super::dates::{date_in_words, decade_in_words};
use super::glossary::Glossary;
use crate::model::dublin_core::DublinCore;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Format, Granularity};
use crate::model::site::paths;
use crate::model::term::Term;
use crate::model::values::is_link;
use crate::pipeline::index::{Entry, Index, List};
use crate::pipeline::render::verbs::set_name;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

const MOST_BARS: u64 = 24;
const WAYS_IN: usize = 12;

/// Records by the month of their datestamp, or by as many years as keep the chart small.
fn chart(index: &Index) -> Vec<Value> {
    let live = index
        .entries
        .iter()
        .filter(|entry| entry.record.is_some() && entry.version.prefix == OAI_DC.prefix);
    let mut months = BTreeMap::<u64, usize>::new();
    for entry in live {
        let month = entry.key.stamp / 100_000_000;
        *months.entry(month / 100 * 12 + month % 100 - 1).or_default() += 1;
    }
    let Some((first, last)) = months.keys().next().copied().zip(months.keys().next_back().copied())
    else {
        return Vec::new();
    };
    let width = if last - first < MOST_BARS {
        1
    } else {
        12 * (last / 12 - first / 12 + 1).div_ceil(MOST_BARS)
    };
    let count = |bar: u64| {
        months.range(bar * width..(bar + 1) * width).map(|(_, count)| count).sum::<usize>()
    };
    let label = |start: u64| match width {
        1 => format!("{}-{:02}", start / 12, start % 12 + 1),
        12 => (start / 12).to_string(),
        _ => format!("{}–{}", start / 12, (start + width) / 12 - 1),
    };
    let bars = first / width..=last / width;
    let tallest = bars.clone().map(count).max().unwrap_or(1);
    let bar = |bar| {
        let percent = (100 * count(bar)).div_ceil(tallest);
        json!({ "label": label(bar * width), "count": count(bar), "percent": percent })
    };
    bars.map(bar).collect()
}

/// The commonest values, each under the spelling that is commonest.
fn commonest(counts: Vec<(&str, usize)>) -> Vec<(&str, usize)> {
    let mut lines = HashMap::<String, Vec<_>>::new();
    for (text, count) in counts.into_iter().filter(|(text, _)| text.len() < 60 && !is_link(text)) {
        lines.entry(filter_key(text)).or_default().push((count, Reverse(text)));
    }
    let line = |spellings: Vec<(usize, Reverse<_>)>| {
        Some((spellings.iter().max()?.1.0, spellings.iter().map(|(count, _)| count).sum()))
    };
    let mut all: Vec<(&str, usize)> = lines.into_values().filter_map(line).collect();
    all.sort_unstable_by_key(|&(text, count)| (Reverse(count), text));
    all.truncate(WAYS_IN);
    all
}

/// The places, subjects and decades that most records have.
fn ways_in(listed: &[&Entry], glossary: &Glossary) -> Vec<Value> {
    let mut counts = foldhash::HashMap::<_, usize>::default();
    let elements =
        listed.iter().flat_map(|entry| entry.dublin_core()).flat_map(DublinCore::elements);
    for one in
        elements.filter(|one| matches!(one.term, Term::Subject | Term::Coverage | Term::Date))
    {
        *counts.entry((one.term, one.text)).or_default() += 1;
    }
    let (mut places, mut subjects, mut decades) =
        (Vec::new(), Vec::new(), HashMap::<i32, usize>::new());
    let read = |((term, text), count)| {
        (term, text, count, (term != Term::Subject).then(|| Years::of(text)).flatten())
    };
    for (term, text, count, years) in counts.into_par_iter().map(read).collect::<Vec<_>>() {
        match (term, years) {
            // A long span would fill the list with decades of which nothing is known.
            (_, Some(years)) if years.has_time || years.decades.len() > 3 => {}
            (_, Some(years)) => {
                for decade in years.decades.iter().filter_map(|first| first.parse().ok()) {
                    *decades.entry(decade).or_default() += count;
                }
            }
            (Term::Coverage, None) => places.push((text, count)),
            (Term::Subject, None) => subjects.push((text, count)),
            _ => {}
        }
    }
    let mut decades: Vec<_> = decades.into_iter().collect();
    decades.sort_unstable_by_key(|&(first, count)| (Reverse(count), first));
    decades.truncate(WAYS_IN);
    decades.sort_unstable();
    let link = |value: &str, label: &str| json!({ "value": in_query(value), "label": label });
    let links = |counts| Vec::from_iter(commonest(counts).iter().map(|(text, _)| link(text, text)));
    let decade =
        |(first, _): &(i32, _)| link(&first.to_string(), &decade_in_words(*first, glossary.words));
    let ways = [
        ("place", links(places)),
        ("subject", links(subjects)),
        ("decade", decades.iter().map(decade).collect()),
    ];
    let ways = ways.into_iter().filter(|(_, links)| links.len() > 1);
    ways.map(|(field, links)| json!({ "field": field, "links": links })).collect()
}

fn in_query(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

pub fn context(index: &Index, listed: &[&Entry], glossary: &Glossary) -> Value {
    let config = index.config;
    let live =
        |list: &List| index.members(&list.members).filter(|entry| entry.record.is_some()).count();
    let counts: HashMap<_, _> =
        index.lists.iter().map(|list| (list.selector(), live(list))).collect();
    let count =
        |prefix: &str, set: &str| counts.get(&paths::selector(prefix, set)).copied().unwrap_or(0);
    // A set that is empty leads nowhere, and its name may tell what was taken down.
    let mut sets: Vec<_> =
        index.sets.iter().filter(|(spec, _)| count("oai_dc", spec.as_str()) > 0).collect();
    sets.sort_by(|a, b| a.0.as_str().split(':').cmp(b.0.as_str().split(':')));
    let set = |(spec, label)| {
        json!({
            "spec": spec,
            "name": set_name(spec, label),
            "description": label.description,
            "depth": (spec.lineage().count() - 1).min(4),
            "count": count("oai_dc", spec.as_str()),
        })
    };
    let format = |Format { prefix, namespace, .. }: &Format| {
        let records = count(prefix.as_str(), "");
        json!({ "prefix": prefix, "namespace": namespace, "count": records })
    };
    let sample = index
        .entries
        .iter()
        .find(|entry| entry.record.is_some())
        .map(|entry| entry.version.identifier.as_str());
    let newest = index
        .entries
        .iter()
        .map(|entry| entry.datestamp)
        .max()
        .map(|stamp| stamp.text(Granularity::Day));
    let scripts = ["early", "catalogue"].map(|name| paths::SCRIPT.path(&[name]).text);
    json!({
        "name": config.name,
        "description": config.description,
        "base_url": config.base_url.as_str(),
        "emails": config.admin_emails,
        "total": count("oai_dc", ""),
        "newest_in_words": newest.as_ref().map(|day| date_in_words(day, glossary.words)),
        "newest": newest,
        "address": config.page_address(),
        "picture": config.logo.as_ref().map(|_| config.address_of(paths::LOGO)),
        "scripts": scripts,
        "list_of_all": paths::LIST_OF_ALL,
        "sitemap": paths::SITEMAP,
        "ways_in": ways_in(listed, glossary),
        "sets": sets.into_iter().map(set).collect::<Vec<_>>(),
        "formats": index.formats.iter().map(format).collect::<Vec<_>>(),
        "bars": chart(index),
        "sample": sample.map(in_query),
    })
}
