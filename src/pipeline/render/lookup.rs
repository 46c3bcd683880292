//! Look-ups by name, at most two files deep: a root that branches on the name's beginning, and
//! leaves that know every name. So "does not exist" is said by the site, and never guessed.

use super::directives::{Choice, include, name_is, pattern};
use crate::model::site::{Output, paths};
use rayon::prelude::*;

type Known<N> = (N, String);

/// The names that a pattern leads to, unless an earlier branch has taken them.
struct Branch<'a, N> {
    pattern: String,
    names: Vec<&'a Known<N>>,
}

pub fn put_part(out: &dyn Output, text: &str) -> String {
    let path = paths::part(text);
    out.put_data(&path, text);
    path
}

/// `known` pairs each value of `oai_name` with what to do for it.
pub fn write<N: AsRef<str> + Sync>(
    path: &str,
    mut known: Vec<Known<N>>,
    unknown: &str,
    out: &dyn Output,
) {
    known.sort_unstable_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
    let leaf = |names: &[&Known<N>]| {
        let mut choice = Choice::default();
        names
            .iter()
            .for_each(|(name, action)| choice.when(&name_is("oai_name", name.as_ref()), action));
        choice.otherwise(unknown)
    };
    let capacity = (2 * known.len()).isqrt().next_power_of_two().max(32);
    if known.len() <= capacity {
        return out.put_data(path, &leaf(&known.iter().collect::<Vec<_>>()));
    }
    let mut branches = Vec::new();
    branch(&known, capacity, &mut branches);
    let leaves: Vec<_> =
        branches.par_iter().map(|branch| put_part(out, &leaf(&branch.names))).collect();
    let mut root = Choice::default();
    for (branch, leaf) in branches.iter().zip(leaves) {
        root.when(&format!("$oai_name = /^{}/", branch.pattern), &include(&leaf));
    }
    out.put_data(path, &root.otherwise(unknown));
}

/// Splits sorted names by the byte after their common beginning.
fn branch<'a, N: AsRef<str>>(
    known: &'a [Known<N>],
    capacity: usize,
    branches: &mut Vec<Branch<'a, N>>,
) {
    let bytes = |known: &'a Known<N>| known.0.as_ref().as_bytes();
    let (first, last) = (bytes(&known[0]), bytes(&known[known.len() - 1]));
    let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
    let next_byte = |known: &'a Known<N>| bytes(known).get(shared).copied();

    // From the top down, so that a name which is all common beginning comes last, under the widest
    // pattern.
    let mut groups: Vec<Vec<&Known<N>>> = Vec::new();
    let mut end = known.len();
    while end > 0 {
        let start = known[..end]
            .iter()
            .rposition(|name| next_byte(name) != next_byte(&known[end - 1]))
            .map_or(0, |before| before + 1);
        let run = &known[start..end];
        match groups.last_mut() {
            _ if run.len() > capacity => branch(run, capacity, branches),
            Some(group) if group.len() + run.len() <= capacity => group.extend(run),
            _ => groups.push(run.iter().collect()),
        }
        end = start;
    }
    for names in groups {
        let lowest = names.iter().map(|name| next_byte(name)).min().flatten();
        let range = lowest.map(|byte| format!("[${{x}}{byte:02x}-${{x}}ff]")).unwrap_or_default();
        branches.push(Branch { pattern: pattern(&first[..shared]) + &range, names });
    }
}
