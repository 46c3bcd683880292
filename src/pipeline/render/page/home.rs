//! What the front page says of the archive, without any script.

use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Format, Granularity};
use crate::model::site::paths;
use crate::pipeline::index::{Index, List};
use crate::pipeline::render::verbs::set_name;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};

const MOST_BARS: u64 = 24;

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

pub fn context(index: &Index) -> Value {
    let config = index.config;
    let live =
        |list: &List| index.members(&list.members).filter(|entry| entry.record.is_some()).count();
    let counts: HashMap<_, _> =
        index.lists.iter().map(|list| (list.selector(), live(list))).collect();
    let count =
        |prefix: &str, set: &str| counts.get(&paths::selector(prefix, set)).copied().unwrap_or(0);
    let mut sets: Vec<_> = index.sets.iter().collect();
    sets.sort_by(|a, b| a.0.as_str().split(':').cmp(b.0.as_str().split(':')));
    let set = |(spec, label)| {
        json!({
            "spec": spec,
            "name": set_name(spec, label),
            "description": label.description,
            "depth": spec.lineage().count() - 1,
            "count": count("oai_dc", spec.as_str()),
        })
    };
    let format = |Format { prefix, namespace, .. }: &Format| {
        let records = count(prefix.as_str(), "");
        json!({ "prefix": prefix, "namespace": namespace, "count": records })
    };
    let in_query =
        |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
    let sample = index
        .entries
        .iter()
        .find(|entry| entry.record.is_some())
        .map(|entry| entry.version.identifier.as_str());
    let newest = index.entries.iter().map(|entry| entry.datestamp).max();
    json!({
        "name": config.name,
        "description": config.description,
        "base_url": config.base_url.as_str(),
        "emails": config.admin_emails,
        "total": count("oai_dc", ""),
        "newest": newest.map(|stamp| stamp.text(Granularity::Day)),
        "sets": sets.into_iter().map(set).collect::<Vec<_>>(),
        "formats": index.formats.iter().map(format).collect::<Vec<_>>(),
        "bars": chart(index),
        "sample": sample.map(in_query),
    })
}
