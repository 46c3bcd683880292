//! Reports the values that should be normalised, but are not understood and so stay as typed.

use crate::model::item::Item;
use crate::model::problem::{Place, Problem, Topic, counted, quoted};
use crate::model::statement::{Doubt, Statement, Value};
use crate::model::term::Term;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A local term or a note on rights is welcome beside one that is understood.
fn is_welcome(doubt: Doubt, item: &Item) -> bool {
    let mut values = item.statements.iter().flat_map(|one| one.parsed().values.iter().flatten());
    match doubt {
        Doubt::Type => values.any(|value| matches!(value, Value::Type(_) | Value::Medium(_))),
        Doubt::Rights => values.any(|value| matches!(value, Value::Rights(_))),
        _ => false,
    }
}

fn doubt_about(statement: &Statement, checks_dates: bool) -> Option<Doubt> {
    let doubt = || statement.parsed().values.as_ref().err().copied();
    if statement.normalise || statement.term.is_address() {
        doubt()
    } else if checks_dates && statement.is(Term::Date) {
        doubt().filter(|doubt| matches!(doubt, Doubt::DayOrMonth | Doubt::MonthOrYear))
    } else {
        None
    }
}

fn in_item(item: &Item, checks_dates: bool) -> Vec<(Doubt, &str, Place)> {
    let mut found = Vec::new();
    for statement in &item.statements {
        if let Some(doubt) = doubt_about(statement, checks_dates) {
            found.push((doubt, &*statement.text, item.place.at(statement.line as usize)));
        }
    }
    for welcome in [Doubt::Type, Doubt::Rights] {
        if found.iter().any(|(doubt, ..)| *doubt == welcome) && is_welcome(welcome, item) {
            found.retain(|(doubt, ..)| *doubt != welcome);
        }
    }
    found
}

/// The commonest values come first. With `checks_dates`, an ambiguous date counts even where Dublin
/// Core has it as typed.
pub fn report(items: &[Item], checks_dates: bool) -> impl Iterator<Item = Problem> {
    let found: Vec<_> =
        items.par_iter().flat_map_iter(|item| in_item(item, checks_dates)).collect();
    let mut doubts = BTreeMap::<_, Vec<Place>>::new();
    for (doubt, text, place) in found {
        doubts.entry((doubt, text)).or_default().push(place);
    }
    let mut doubts: Vec<_> = doubts.into_iter().collect();
    doubts.sort_by_key(|(_, places)| Reverse(places.len()));
    doubts.into_iter().map(|((doubt, text), mut places)| {
        places.sort();
        let count = places.len();
        let value = format!("{} ({})", quoted(text), counted(count, "time"));
        let (topic, cause, fix) = match doubt {
            Doubt::DayOrMonth => (
                Topic::AmbiguousDate,
                format!("in {value} day and month could be either way round"),
                "Set `date_order: dmy` or `date_order: mdy` under `sources`.",
            ),
            Doubt::MonthOrYear => (
                Topic::AmbiguousDate,
                format!("in {value} the end may be a year, a month or a season"),
                "It stays as typed. Write both years in full, as in 1911-1912, or name the month \
                 or season, as in December 1911.",
            ),
            Doubt::Link => (
                Topic::Link,
                format!("the link {value} is no web address"),
                "If the field holds only a file's name, put the rest of its address in front, as \
                 in `edm:isShownBy: \"https://example.org/files/{field}\"`.",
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
