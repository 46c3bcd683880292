//! What each aggregator asks of records, beyond the protocol. `docs/guide/getting-harvested.md`
//! has the lists.

mod base;
mod common;
mod content_tier;
mod dpla;
mod europeana;
mod fetch;
mod links;
mod openaire;
mod originals;
mod requirement;
mod verdict;

use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::record::Record;
use crate::plumbing::progress::Progress;
pub use fetch::Fetched;
pub use verdict::{Aggregator, Judgement, Refusal, Verdict};

pub fn judge(
    aggregator: Aggregator,
    config: &Config,
    items: &[Item],
    originals: &[Record],
    fetched: &Fetched,
) -> Verdict {
    let unchecked = links::elsewhere(config, items).into_iter();
    let unchecked = unchecked.filter(|link| !fetched.contains_key(link)).count();
    let items: Vec<_> = items.iter().collect();
    let mut verdict = match aggregator {
        Aggregator::Dpla => dpla::judge(config, &items, fetched),
        Aggregator::Base => base::judge(config, &items),
        Aggregator::Openaire => openaire::judge(config, &items),
        Aggregator::Europeana => europeana::judge(config, &items, fetched),
    };
    originals::reconsider(&mut verdict, originals);
    Verdict { unchecked_links: unchecked, ..verdict }
}

/// The one thing here that uses the network. The site's own pages and scans are known without it.
pub fn fetch_links(config: &Config, items: &[Item], progress: &dyn Progress) -> Fetched {
    fetch::fetch(&links::elsewhere(config, items), progress)
}

pub use common::faults as common_faults;
