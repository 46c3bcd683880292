//! The steps that need all files' items at once.

mod children;
mod date_habits;
pub mod defaults;
mod doubts;
mod join;
mod repeated;
pub mod scans;
mod takedown;

use crate::model::config::Config;
use crate::pipeline::mapping::{Keep, Mapped};
use rayon::prelude::*;
use scans::{Holdings, Undecided};
use std::collections::HashMap;

/// It leaves the items ordered by identifier.
pub fn complete(mapped: &mut Mapped, config: &Config, keep: Keep, holdings: Holdings) -> Undecided {
    takedown::hold_copies(mapped);
    join::join(&mut mapped.items);
    children::give_to_parents(mapped);
    children::refuse_empty_parents(mapped, config);
    repeated::settle(mapped, config);
    takedown::withdraw(mapped, config);
    let undecided = scans::give(mapped, config, holdings);
    defaults::fill_gaps(&mut mapped.items, config);
    mapped.items.par_iter_mut().for_each(|item| scans::complete(item, config));
    defaults::state_rights(&mut mapped.items, config);
    takedown::remove_traces(mapped, config);
    takedown::name_live_sets(mapped);
    date_habits::settle(&mut mapped.items, config);
    let checks_dates = keep >= Keep::Items || !config.generate.is_empty();
    mapped.problems.extend(doubts::report(&mapped.items, checks_dates));
    update_traces(mapped);
    undecided
}

/// An item may have been taken out since, or have got another identifier from a sibling file or
/// from `repeated_ids`.
fn update_traces(Mapped { traces, items, left_out, .. }: &mut Mapped) {
    if traces.is_empty() {
        return;
    }
    let names: HashMap<_, _> =
        items.iter().map(|item| (item.place.row_name(), &item.identifier)).collect();
    let reasons: HashMap<_, _> =
        left_out.iter().map(|row| (row.place.row_name(), row.reason)).collect();
    for trace in traces {
        trace.left_out = reasons.get(&trace.place.row_name()).copied();
        trace.identifier = names
            .get(&trace.place.row_name())
            .map(|&name| name.clone())
            .or(trace.identifier.take());
    }
}
