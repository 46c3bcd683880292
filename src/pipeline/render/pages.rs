//! List pages, each written once for every date window, and the index that finds where a window
//! begins.

use super::directives::{
    Choice, DONE, END_IF, answer, echo, in_order, include, include_named, open_guard, set,
};
use super::{lookup, xml};
use crate::model::protocol::{ErrorCode, Key, ListKind, Request, Token};
use crate::model::site::{Output, Recipe, SitePath, paths};
use crate::pipeline::index::{Index, List, Page};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;

/// Up to this many pages, a list's index is one file.
const FLAT_INDEX: usize = 32;

pub fn write(index: &Index, out: &dyn Output, progress: &dyn Progress) {
    let mut pages: Vec<_> = index
        .lists
        .iter()
        .flat_map(|list| (0..list.pages.len()).map(move |number| (list, number)))
        .collect();
    // Pages of one period share their records, whatever the list, so those are still in the cache.
    pages.sort_by_cached_key(|&(list, number)| (&list.prefix, list.pages[number].cut));
    pages.par_iter().with_max_len(64).for_each_init(String::new, |text, &(list, number)| {
        let page = &list.pages[number];
        let members = &list.members[page.range.clone()];
        let recipes: Vec<_> = index.members(members).map(|entry| entry.recipe).collect();
        for kind in ListKind::ALL {
            let (path, ending) = (
                paths::page(&list.name, kind.letter(), page.cut),
                ending(index, list, number, kind),
            );
            let recipe = Recipe::of((&path.text, &recipes, &ending));
            if out.keep(recipe).is_none() {
                text.clear();
                push_records(text, index, members, kind);
                text.push_str(&ending);
                out.put_made(path, text, Some(recipe));
            }
        }
        progress.advance(page.range.len());
    });
    let filled = index.lists.par_iter().filter(|list| !list.pages.is_empty());
    filled.for_each(|list| {
        out.put(paths::LIST_INDEX.path(&[&list.name]), &list_index(index, list, out))
    });
}

/// Each run of one datestamp is shown only if it lies inside the window, and a page with nothing to
/// show prints nothing. So the list's opening tag waits in `oai_open`, and the first run that is
/// shown prints and clears it.
fn push_records(text: &mut String, index: &Index, members: &[usize], kind: ListKind) {
    text.push_str(&set("oai_open", &format!("<{}>", kind.verb().name())));
    let open_once = echo("oai_open") + &set("oai_open", "");
    let stamp = |&member: &usize| index.entries[member].key.stamp;
    let runs = || members.chunk_by(|a, b| stamp(a) == stamp(b));
    if runs().nth(3).is_some() {
        push_short_cut(text, stamp(&members[0]), stamp(&members[members.len() - 1]));
    }
    for run in runs() {
        open_guard(stamp(&run[0]), text);
        text.push_str(&open_once);
        xml::push_members(text, index, run, kind);
        text.push_str(END_IF);
    }
}

/// Where the window covers the whole page, gives the guards a pattern that costs nothing.
fn push_short_cut(text: &mut String, first: u64, last: u64) {
    open_guard(first, text);
    text.extend([
        &set("oai_inside", &format!("{last:014}")),
        "<!--#else -->",
        &set("oai_inside", ""),
        END_IF,
    ]);
    let mut whole = Choice::default();
    whole.when(&in_order("${oai_inside}", "${oai_hi}"), &set("oai_within", "^"));
    text.push_str(&whole.otherwise(""));
}

/// A token if the window goes on past this page; else the list's end, or the error for an empty
/// one.
fn ending(index: &Index, list: &List, number: usize, kind: ListKind) -> String {
    let close = format!("</{}>\n{DONE}", kind.verb().name());
    let mut choice = Choice::default();
    if let Some(Page { cut: Some(cut), range, .. }) = list.pages.get(number + 1) {
        let next = format!("{:014}", index.entries[list.members[range.start]].key.stamp);
        let size = if number == 0 { echo("oai_size") } else { String::new() };
        let token = Token { list: &list.name, kind, key: *cut, until: None };
        // A token follows only a page that has shown a record. Includes have no "and", so
        // `oai_open` goes in front of the number: unless a record has cleared it, the comparison
        // fails.
        let more = format!(
            "\n<resumptionToken{size}>{token}{}</resumptionToken>{close}",
            echo("oai_tail")
        );
        choice.when(&in_order(format!("${{oai_open}}{next}"), "${oai_hi}"), &more);
        // Only an index from before a deploy sends a request to a page that ends too early for it.
        choice.when(
            &in_order(&next, "${oai_hi}"),
            &include(&paths::page(&list.name, kind.letter(), Some(*cut))),
        );
    }
    choice.when("$oai_open", &answer(&ErrorCode::NoRecordsMatch.element()));
    choice.otherwise(&(echo("oai_last") + &close))
}

/// Does what goes with the first key that is not below the requested one, or else with the last.
fn first_reaching(mut steps: Vec<(String, String)>) -> String {
    let (_, last) = steps.pop().unwrap_or_default();
    let mut choice = Choice::default();
    for (key, action) in &steps {
        choice.when(&in_order("${oai_key}", key), action);
    }
    choice.otherwise(&last)
}

/// Includes the file that reaches the requested key. Servers compile a pattern for each comparison,
/// so a long row is searched in two rounds: the first copies a few neighbours into variables, the
/// second picks one.
fn search(targets: &[(Key, SitePath)]) -> String {
    let width = targets.len().isqrt();
    if width < 3 {
        return first_reaching(
            targets.iter().map(|(key, path)| (key.to_string(), include(path))).collect(),
        );
    }
    let copy = |few: &[(Key, SitePath)]| {
        let padded =
            few.iter().chain(std::iter::repeat(&few[few.len() - 1])).take(width).enumerate();
        let copies = padded.map(|(slot, (key, path))| {
            set(&format!("k{slot}"), &key.to_string()) + &set(&format!("f{slot}"), path.in_data())
        });
        (few[few.len() - 1].0.to_string(), copies.collect())
    };
    let pick = |slot| (format!("${{k{slot}}}"), include_named(&format!("${{f{slot}}}")));
    first_reaching(targets.chunks(width).map(copy).collect())
        + &first_reaching((0..width).map(pick).collect())
}

fn list_index(index: &Index, list: &List, out: &dyn Output) -> String {
    let target = |page: &Page| {
        (
            index.entries[list.members[page.range.end - 1]].key,
            paths::page(&list.name, "${oai_kind}", page.cut),
        )
    };
    let mut targets: Vec<_> = list.pages.iter().map(target).collect();
    if targets.len() > FLAT_INDEX {
        // Where a group ends depends on its last page's name alone, so one new page changes one
        // group.
        let group_size = targets.len().isqrt().next_power_of_two() as u64;
        let groups = targets.split_inclusive(|(_, path)| {
            xxhash_rust::xxh3::xxh3_64(path.in_data().as_bytes()).is_multiple_of(group_size)
        });
        targets = groups
            .map(|group| (group[group.len() - 1].0, lookup::put_part(out, &search(group))))
            .collect();
    }
    let mut size = Choice::default();
    let is_whole_list =
        format!("${{oai_key}}${{oai_hi}}${{oai_last}} = {}{}", Key::default(), Request::LATEST);
    size.when(
        &is_whole_list,
        &set("oai_size", &format!(r#" completeListSize="{}" cursor="0""#, list.members.len())),
    );
    size.otherwise(&set("oai_size", "")) + &search(&targets)
}
