//! Brings values into the forms that aggregators ask for. What is not understood stays as typed,
//! and is reported.

mod value;

use super::{Keep, Mapped};
use crate::model::config::{Config, Group};
use crate::model::item::{Item, Naming, Statement};
use crate::model::problem::{Place, Problem, Topic, counted, quoted};
use crate::model::term::Term;
use crate::model::values::{DayOrder, ResourceType, Rights, day_order_shown, is_link};
use foldhash::HashSetExt;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use value::Doubt;

/// A field of one table, or of all the one-record files under one entry of `sources`.
type Column = (Option<Arc<str>>, Option<usize>, String);

/// Where each value was not understood.
type Doubts = BTreeMap<(Doubt, Box<str>), Vec<Place>>;

/// A value that was not understood.
#[derive(Clone)]
pub struct Doubted(Doubt, Box<str>, Place);

fn column(item: &Item, statement: &Statement) -> Option<Column> {
    let name = statement.details.as_ref()?.column.clone()?;
    Some((matches!(item.naming, Naming::Row).then(|| item.place.file.clone()), item.group, name))
}

/// The order of day and month in each column whose values prove one, and not the other.
fn proven_orders(items: &[Item]) -> HashMap<Column, DayOrder> {
    let mut seen: HashMap<Column, BTreeSet<DayOrder>> = HashMap::new();
    for (item, statement) in
        items.iter().flat_map(|item| item.statements.iter().map(move |one| (item, one)))
    {
        if let Some(column) = column(item, statement) {
            seen.entry(column).or_default().extend(day_order_shown(&statement.text));
        }
    }
    let only = |(column, mut orders): (Column, BTreeSet<_>)| {
        Some((column, orders.pop_first().filter(|_| orders.is_empty())?))
    };
    seen.into_iter().filter_map(only).collect()
}

/// For generated formats and checks, each item also gets all of its statements in normal form.
pub fn run(mapped: &mut Mapped, config: &Config, keep: Keep) {
    let interpret = keep >= Keep::Items || !config.generate.is_empty();
    let asks = |group: &Group| {
        group.conventions.normalise || group.rules().any(|rule| rule.normalise == Some(true))
    };
    if !interpret && !config.conventions.normalise && !config.sources.iter().any(asks) {
        return;
    }
    let orders = proven_orders(&mapped.items);
    let one = |item: &mut Item| {
        let mut doubts = Vec::new();
        normalise(item, config, &orders, interpret, &mut doubts);
        doubts
    };
    let mut doubts = Doubts::new();
    let doubted: Vec<_> = mapped.items.par_iter_mut().flat_map_iter(one).collect();
    for Doubted(doubt, text, place) in doubted {
        doubts.entry((doubt, text)).or_default().push(place);
    }
    mapped.problems.extend(report(doubts));
}

fn normalise(
    item: &mut Item,
    config: &Config,
    orders: &HashMap<Column, DayOrder>,
    interpret: bool,
    doubts: &mut Vec<Doubted>,
) {
    if !interpret && !item.statements.iter().any(|statement| statement.normalise) {
        return;
    }
    let conventions = config.conventions_of(item.group);
    let (mut served, mut interpreted, mut doubted) = (Vec::new(), Vec::new(), Vec::new());
    for statement in std::mem::take(&mut item.statements) {
        if !statement.normalise && !interpret {
            served.push(statement);
            continue;
        }
        let order =
            conventions.date_order.or_else(|| orders.get(&column(item, &statement)?).copied());
        let (normal, doubt) = value::normal_forms(&statement, order);
        doubted.extend(
            doubt
                .filter(|doubt| statement.normalise || *doubt == Doubt::DayOrMonth)
                .map(|doubt| (doubt, statement.text.clone(), statement.line as usize)),
        );
        if interpret {
            interpreted.extend(normal.iter().cloned());
        }
        if statement.normalise { served.extend(normal) } else { served.push(statement) }
    }
    // A local term or a note on rights is welcome beside one that is understood.
    let has = |name, is_known: fn(&str) -> bool| {
        served.iter().any(|one| one.is(name) && is_known(&one.text))
    };
    doubted.retain(|(doubt, ..)| match doubt {
        Doubt::Type => !has(Term::Type, |text| ResourceType::parse(text).is_some()),
        Doubt::Rights => !has(Term::Rights, |text| Rights::parse(text).is_some()),
        _ => true,
    });
    doubts.extend(
        doubted.into_iter().map(|(doubt, text, line)| Doubted(doubt, text, item.place.at(line))),
    );

    item.statements = finished(served, |statement| statement.normalise);
    // "undated" may have been all that it said.
    if !super::has_dublin_core(&item.statements) {
        item.statements.push(Statement::new(
            Term::Identifier,
            item.identifier.as_str(),
            item.place.line,
        ));
    }
    item.interpreted = finished(interpreted, |_| true);
    for statement in
        item.interpreted.iter_mut().filter(|one| one.lang.is_none() && value::is_prose(one))
    {
        statement.lang = if value::is_dcmi_type(statement) {
            Some("en".into())
        } else {
            conventions.text_language.clone()
        };
    }
}

/// The steps that look at several statements. They touch only those for which `applies` holds.
fn finished(mut statements: Vec<Statement>, applies: fn(&Statement) -> bool) -> Vec<Statement> {
    add_dcmi_types(&mut statements, applies);
    // In oai_dc, hubs take the first address for the item's page.
    let page = statements.iter().position(|one| one.is(Term::IsShownAt) && applies(one));
    if let Some((page, first)) = page
        .zip(statements.iter().position(|one| one.is(Term::Identifier) && is_link(&one.text)))
        .filter(|(page, first)| first < page)
    {
        statements[first..=page].rotate_right(1);
    }
    without_repeats(statements, applies)
}

fn without_repeats(statements: Vec<Statement>, applies: fn(&Statement) -> bool) -> Vec<Statement> {
    let mut seen = foldhash::HashSet::with_capacity(statements.len());
    let stays: Vec<_> = statements
        .iter()
        .map(|one| seen.insert((one.term, &one.text, &one.lang, one.role())) || !applies(one))
        .collect();
    statements.into_iter().zip(stays).filter_map(|(one, stays)| stays.then_some(one)).collect()
}

/// After the item's own types, whose order may carry meaning.
fn add_dcmi_types(statements: &mut Vec<Statement>, applies: fn(&Statement) -> bool) {
    let Some(last) = statements.iter().rposition(|one| one.is(Term::Type)) else { return };
    let types = statements.iter().filter(|one| one.is(Term::Type));
    let types: Vec<_> =
        types.filter_map(|one| Some((one, ResourceType::parse(&one.text)?))).collect();
    let class = |kind: ResourceType| if kind.dcmi == "StillImage" { "Image" } else { kind.dcmi };
    let mut present: HashSet<_> = types
        .iter()
        .filter(|(one, kind)| *one.text == *kind.dcmi)
        .map(|(_, kind)| class(*kind))
        .collect();
    let missing = types.iter().filter(|(one, kind)| {
        applies(one) && !kind.dcmi.is_empty() && present.insert(class(*kind))
    });
    let added: Vec<_> = missing
        .map(|(one, kind)| Statement {
            normalise: one.normalise,
            ..Statement::new(Term::Type, kind.dcmi, one.line as usize)
        })
        .collect();
    statements.splice(last + 1..last + 1, added);
}

/// The commonest values come first.
fn report(doubts: Doubts) -> impl Iterator<Item = Problem> {
    let mut doubts: Vec<_> = doubts.into_iter().collect();
    doubts.sort_by_key(|(_, places)| Reverse(places.len()));
    doubts.into_iter().map(|((doubt, text), mut places)| {
        places.sort();
        let count = places.len();
        let value = format!("{} ({})", quoted(&text), counted(count, "time"));
        let (topic, cause, fix) = match doubt {
            Doubt::DayOrMonth => (
                Topic::AmbiguousDate,
                format!("in {value} day and month could be either way round"),
                "Set `date_order: dmy` or `date_order: mdy` under `sources`.",
            ),
            Doubt::Date => (
                Topic::NotUnderstood,
                format!("the date {value}"),
                "It stays as typed. Write it like 1850, c. 1850 or 1850-1860, or translate it \
                 with `replace`.",
            ),
            Doubt::Language => (
                Topic::NotUnderstood,
                format!("the language {value}"),
                "It stays as typed. Write a code such as en or deu, or translate it with \
                 `replace`.",
            ),
            Doubt::Type => (
                Topic::NotUnderstood,
                format!("the type {value}"),
                "It stays as typed. Add a type such as Text, Image or Sound, or translate it with \
                 `replace`.",
            ),
            Doubt::Rights => (
                Topic::NotUnderstood,
                format!("the rights {value}"),
                "It stays as typed. Add a statement such as \"In Copyright\", or a licence with \
                 its version: \"CC BY 4.0\".",
            ),
        };
        Problem::warning(topic, cause, fix).at(places.remove(0)).also_at(places)
    })
}
