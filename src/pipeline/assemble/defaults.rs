//! `defaults` and `rights_wordings`: values for the items that have none of their own.

use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::statement::{Details, Statement, Value};
use crate::model::term::Term;
use crate::model::values::{Medium, ResourceType};
use crate::pipeline::standards::description::Description;
use rayon::prelude::*;

/// It comes after children and merged rows have given an item all that is its own.
pub fn fill_gaps(items: &mut [Item], config: &Config) {
    items.par_iter_mut().filter(|item| !item.defaults.is_empty()).for_each(|item| {
        let mut defaults = std::mem::take(&mut item.defaults).into_vec();
        let own = Description::new(item, config);
        defaults.retain(|default| lacks(&own, default.term) && !contradicts(default, &own));
        item.statements.extend(defaults);
        if !item.keeps_order() {
            item.statements.sort_by_key(|statement| statement.term);
        }
    });
}

/// Adds the statement that the archive has chosen for an item's own words. One wording that is not
/// listed may contradict the others, so all must be.
pub fn state_rights(items: &mut [Item], config: &Config) {
    if config.rights_wordings.is_empty() {
        return;
    }
    items.par_iter_mut().for_each(|item| {
        let own = Description::new(item, config);
        let listed = |text| config.rights_wordings.iter().find(|wording| wording.is(text));
        let all: Option<Vec<_>> = own.wordings().into_iter().map(listed).collect();
        let mut chosen: Vec<_> = all.into_iter().flatten().flat_map(|one| &one.rights).collect();
        chosen.dedup();
        let last = item.statements.iter().rposition(|statement| statement.is(Term::Rights));
        let after = last.map_or(item.statements.len(), |last| last + 1);
        let stated = chosen
            .iter()
            .map(|rights| Statement::new(Term::Rights, &rights.uri, 0, Details::default()));
        item.statements.splice(after..after, stated);
    });
}

/// Whether the item has nothing that a default for this term would stand in for.
pub fn lacks(item: &Description, term: Term) -> bool {
    match term {
        Term::IsShownAt => item.links.page.is_none(),
        Term::IsShownBy => item.links.files.is_empty(),
        Term::Preview | Term::Object => item.links.thumbnail.is_none(),
        // A scan says little of what it is a scan of.
        Term::EdmType if item.item.scans().iter().any(|scan| scan.thumbnail().is_some()) => {
            item.first(term).is_none() && item.types().all(|own| own.medium().is_none())
        }
        Term::EdmType => item.medium().is_none(),
        Term::AccessRights => {
            item.first(term).is_none()
                && !item.all(Term::Rights).any(|one| matches!(one.value, Some(Value::Access(_))))
        }
        _ if term.is(Term::Rights) => item.says_nothing_of_rights(),
        _ => item.first(term.broadest()).is_none(),
    }
}

/// An item whose file is a recording is no photograph, though it names no type. A scan may be one
/// of a letter, and a PDF one of a postcard.
fn contradicts(default: &Statement, item: &Description) -> bool {
    let is_seen = |medium| matches!(medium, Medium::Image | Medium::Text);
    let differs =
        |(own, new)| own != new && !(item.item.scans.is_some() && is_seen(own) && is_seen(new));
    let stated = || ResourceType::parse(&default.text)?.medium();
    default.term == Term::Type && item.medium().zip(stated()).is_some_and(differs)
}
