//! From the index to files.

pub mod directives;
pub mod hosts;
mod items;
mod lookup;
pub mod page;
mod pages;
pub mod plain;
mod static_repository;
pub mod verbs;
pub mod xml;

use crate::model::protocol::{ErrorCode, Verb};
use crate::model::site::{Output, paths};
use crate::pipeline::index::{Index, List};
use crate::plumbing::progress::Progress;
use directives::{Choice, answer, include, name_is};
pub use static_repository::static_repository;

/// Writes the fragments from which a host with includes, or an edge function, makes its answers.
pub fn fragments(index: &Index, out: &dyn Output, progress: &dyn Progress) {
    progress.start(
        "Writing",
        index.entries.len() + index.lists.iter().map(|list| list.members.len()).sum::<usize>(),
    );
    rayon::join(|| items::write(index, out, progress), || pages::write(index, out, progress));
    for code in ErrorCode::ALL {
        out.put(paths::error(code), &answer(&code.element()));
    }
    out.put(paths::verb(Verb::Identify), &answer(&verbs::identify(index)));
    out.put(paths::verb(Verb::ListMetadataFormats), &answer(&verbs::formats(&index.formats)));

    let to_index = |list: &List| include(&paths::LIST_INDEX.path(&[&list.name]));
    let resume = |list: &List| {
        if list.pages.is_empty() {
            answer(&ErrorCode::NoRecordsMatch.element())
        } else {
            to_index(list)
        }
    };
    let mut by_token: Vec<_> =
        index.lists.iter().map(|list| (list.name.clone(), resume(list))).collect();
    for (token, body) in verbs::set_pages(index) {
        match token {
            Some(token) => by_token
                .push((verbs::sets_key(&token), include(&lookup::put_part(out, &answer(&body))))),
            None => out.put(paths::verb(Verb::ListSets), &answer(&body)),
        }
    }
    lookup::write(
        paths::TOKEN_LOOKUP,
        by_token,
        &answer(&ErrorCode::BadResumptionToken.element()),
        out,
    );
    let by_selector = index
        .lists
        .iter()
        .filter(|list| !list.pages.is_empty())
        .map(|list| (list.selector(), to_index(list)));
    lookup::write(
        paths::LIST_LOOKUP,
        by_selector.collect(),
        &include(&lookup::put_part(out, &no_such_list(index))),
        out,
    );
}

fn no_such_list(index: &Index) -> String {
    let mut choice = Choice::default();
    for format in &index.formats {
        let whole = paths::selector(format.prefix.as_str(), "");
        choice.when(
            &name_is("oai_name", &whole),
            &answer(&verbs::empty_selection(false, index).element()),
        );
        choice.when(
            &name_is("oai_prefix", format.prefix.as_str()),
            &answer(&verbs::empty_selection(true, index).element()),
        );
    }
    choice.otherwise(&answer(&ErrorCode::CannotDisseminateFormat.element()))
}
