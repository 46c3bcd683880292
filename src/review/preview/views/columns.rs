//! Each column with its values and its control.

use crate::model::config::{Group, LENT, Rule};
use crate::model::node::same_key;
use crate::model::term::{Term, is_own_key};
use crate::pipeline::mapping::{is_mark, lets_through};
use crate::review::coverage::{Filling, SourceCoverage};
use crate::review::init::doubtful::MOST_TICKS;
use crate::review::preview::column::{Column, Purpose};
use crate::review::preview::reading::Reading;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// An export may have a thousand columns that nobody uses.
const MOST_EMPTY: usize = 30;
const SAMPLES: usize = 3;

/// Why the column has no control, if it has none.
fn fixed_because(column: &Column, source: &SourceCoverage) -> Option<&'static str> {
    let group = column.group;
    let is_tested = group.children.tested_fields().any(|one| same_key(&one.name, column.name));
    let is_in_header = column.is_in(group.header_rules())
        || (is_own_key(column.name.split('.').next()?) && !group.ignores(column.name));
    if !source.served_as.is_empty() {
        Some("A part of XML that is published whole")
    } else if is_tested && column.term().is_none() && column.purpose() != Purpose::Parent {
        Some("Helps to tell which rows are pages of another")
    } else if is_in_header && column.purpose() == Purpose::None && !same_key(column.name, "id") {
        Some("Goes into the record's header")
    } else {
        None
    }
}

fn control(column: &Column, filling: &Filling, is_derived: bool) -> Value {
    let (group, purpose, rule) = (column.group, column.purpose(), column.rule());
    // A standard may give a field its meaning, whatever its name.
    let automatic = filling.partners.iter().find_map(|name| Term::named(name));
    let term = column.term().or(automatic);
    let role = rule.and_then(|(_, rule)| rule.role.as_deref()).and_then(Rule::template);
    let role = role.and_then(|template| template.fixed_text()).unwrap_or_default();
    let tick = |(text, rows): (&str, usize)| {
        let texts = if text.is_empty() { &[][..] } else { &[text] };
        json!({ "text": text, "rows": rows, "is_public": lets_through(group, column.name, texts) })
    };
    let values = (purpose == Purpose::Rows).then(|| column.values());
    let values = values.filter(|values| values.len() <= MOST_TICKS);
    json!({
        "purpose": purpose,
        "term": term.map_or("", Term::name),
        "is_automatic": is_derived && rule.is_none() && term.is_some(),
        "separator": column.separator(term),
        "role": role,
        "ticks": values.map(|values| values.into_iter().map(tick).collect::<Vec<_>>()),
        "is_mark": is_mark(column.name) && column.reading.config().honours_marks(group),
    })
}

fn name_of(group: &Group, source: &SourceCoverage) -> String {
    match &group.layout.sheets[..] {
        [] => source.files.clone(),
        sheets => format!("{}, sheet {}", source.files, sheets.join(", ")),
    }
}

/// Each element and attribute of the XML that is served as it is, with its count and a few texts.
fn served_whole(reading: &Reading, entry: Option<usize>) -> BTreeMap<String, (usize, Vec<String>)> {
    let (review, mut parts) = (&reading.review, BTreeMap::<_, (usize, Vec<String>)>::new());
    let served = |row| {
        let prefix = review.served_original(row)?;
        let records = review.records_of(&review.item_of(row)?.identifier);
        Some(records.iter().find(|one| one.prefix == *prefix)?.metadata.as_ref()?.xml())
    };
    for xml in review.rows().iter().filter(|row| row.group == entry).filter_map(served) {
        let Ok(document) = roxmltree::Document::parse(&xml) else { continue };
        for node in document.descendants().filter(|node| node.is_element()) {
            let step = |node: roxmltree::Node| {
                // In MARC, these say which field it is.
                let mark = node.attribute("tag").or(node.attribute("code")).unwrap_or_default();
                format!("{} {mark}", node.tag_name().name()).trim().to_owned()
            };
            let mut steps: Vec<_> =
                node.ancestors().filter(|one| one.is_element()).take(3).map(step).collect();
            steps.reverse();
            let path = steps.join(" / ");
            let texts = node.children().filter(|one| one.is_text()).filter_map(|one| one.text());
            let attributes = node.attributes().filter(|one| !["tag", "code"].contains(&one.name()));
            let all = texts.map(|text| (path.clone(), text.trim()));
            let all =
                all.chain(attributes.map(|one| (format!("{path} @{}", one.name()), one.value())));
            for (path, text) in all.filter(|(_, text)| !text.is_empty()) {
                let (count, samples) = parts.entry(path).or_default();
                *count += 1;
                if samples.len() < SAMPLES && !samples.iter().any(|own| own == text) {
                    samples.push(text.into());
                }
            }
        }
    }
    parts
}

fn of_source<'a>(
    reading: &'a Reading,
    group: &'a Group,
    mut source: SourceCoverage<'a>,
    public: &[(Option<usize>, String, String)],
) -> Value {
    let (entry, mut fields) = (source.entry, std::mem::take(&mut source.fields));
    let most = fields.len() + MOST_EMPTY;
    for name in group.named_fields().chain(&group.ignore).map(|field| &*field.name) {
        let is_there = |one: &Filling| same_key(one.name, name);
        if fields.len() < most && !LENT.contains(&name) && !fields.iter().any(is_there) {
            fields.push(Filling::named(name));
        }
    }
    let is_derived = reading.review.profiles_of(entry).any(|profile| profile.is_derived);
    let with_control = |filling: &Filling| {
        let column = Column { reading, entry, group, name: filling.name };
        let fixed = fixed_because(&column, &source);
        let control = control(&column, filling, is_derived);
        let is_namesake = |(other, _, name): &&(_, _, String)| {
            *other != entry && filling.public == 0 && same_key(name, filling.name)
        };
        let elsewhere: Vec<_> =
            public.iter().filter(is_namesake).map(|(_, table, _)| table).collect();
        json!({ "filling": filling, "fixed": fixed, "control": control, "public_in": elsewhere })
    };
    let columns: Vec<_> = fields.iter().map(with_control).collect();
    let whole = (!source.served_as.is_empty()).then(|| served_whole(reading, entry));
    json!({ "name": name_of(group, &source), "source": source, "columns": columns, "whole": whole })
}

pub fn all(reading: &Reading) -> Value {
    let (config, coverage) = (reading.config(), reading.review.coverage());
    let mut public = Vec::new();
    for source in &coverage.sources {
        let table = name_of(config.group(source.entry), source);
        let shown = source.fields.iter().filter(|field| field.public > 0);
        public.extend(shown.map(|field| (source.entry, table.clone(), field.name.to_owned())));
    }
    let sources = coverage
        .sources
        .into_iter()
        .map(|source| of_source(reading, config.group(source.entry), source, &public));
    let labels = Term::ALL.iter().filter_map(|term| Some((term.name(), term.label()?)));
    json!({
        "sources": sources.collect::<Vec<_>>(),
        "records": coverage.records,
        "elements": coverage.elements,
        "labels": labels.collect::<Vec<_>>(),
    })
}
