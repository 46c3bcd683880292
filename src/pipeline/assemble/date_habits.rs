//! Says of each date such as 3/4/1900 which number is the month, where the configuration or the
//! date's column tells.

use crate::model::config::Config;
use crate::model::item::{Item, Naming};
use crate::model::term::Term;
use crate::model::values::{DayOrder, day_order_shown};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// One table, or all the one-record files under one entry of `sources`.
type Table = (Option<Arc<str>>, Option<usize>);

fn table_of(item: &Item) -> Table {
    (matches!(item.naming, Naming::Row).then(|| item.place.file.clone()), item.group)
}

pub fn settle(items: &mut [Item], config: &Config) {
    let mut shown: HashMap<(Table, String), BTreeSet<DayOrder>> = HashMap::new();
    for item in items.iter() {
        for statement in &item.statements {
            if let Some(column) = &statement.details().column {
                shown
                    .entry((table_of(item), column.clone()))
                    .or_default()
                    .extend(day_order_shown(&statement.text));
            }
        }
    }
    for item in items {
        let (table, configured) = (table_of(item), config.conventions_of(item.group).date_order);
        for date in item.statements.iter_mut().filter(|one| one.is(Term::Date)) {
            let orders =
                date.details().column.clone().and_then(|name| shown.get(&(table.clone(), name)));
            // A column that shows both orders proves neither.
            let proven = orders.filter(|orders| orders.len() == 1).and_then(BTreeSet::first);
            date.day_order = configured.or(proven.copied());
        }
    }
}
