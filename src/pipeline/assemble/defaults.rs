//! `defaults`: values for the items that have none of their own.

use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::statement::{Statement, Value};
use crate::model::term::Term;
use crate::model::values::ResourceType;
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

/// Whether the item has nothing that a default for this term would stand in for.
pub fn lacks(item: &Description, term: Term) -> bool {
    match term {
        Term::IsShownAt => item.links.page.is_none(),
        Term::IsShownBy => item.links.files.is_empty(),
        Term::Preview | Term::Object => item.links.thumbnail.is_none(),
        Term::EdmType => item.medium().is_none(),
        Term::AccessRights => {
            item.first(term).is_none()
                && !item.all(Term::Rights).any(|one| matches!(one.value, Some(Value::Access(_))))
        }
        _ if term.is(Term::Rights) => item.says_nothing_of_rights(),
        _ => item.first(term.broadest()).is_none(),
    }
}

/// An item whose file is a recording is no photograph, though it names no type.
fn contradicts(default: &Statement, item: &Description) -> bool {
    let stated = || ResourceType::parse(&default.text)?.medium();
    default.term == Term::Type && item.medium().zip(stated()).is_some_and(|(own, new)| own != new)
}
