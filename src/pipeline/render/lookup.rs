//! Look-ups by name, at most two files deep: a root that branches on the name's beginning, and
//! leaves that know every name. So "does not exist" is said by the site, and never guessed.

use super::directives::{Choice, include, name_is, pattern};
use crate::model::site::paths::FileKind;
use crate::model::site::{Output, SitePath, paths};
use rayon::prelude::*;

type Named<N> = (N, String);

/// The names that a pattern leads to, unless an earlier branch has taken them.
struct Branch<'a, N> {
    pattern: String,
    names: Vec<&'a Named<N>>,
}

pub fn put_part(out: &dyn Output, text: &str) -> SitePath {
    let path = paths::part(text);
    out.put(path.clone(), text);
    path
}

/// `known` pairs each value of `oai_name` with what to do for it.
pub fn write<N: AsRef<str> + Sync>(
    file: FileKind,
    mut known: Vec<Named<N>>,
    unknown: &str,
    out: &dyn Output,
) {
    let path = file.path(&[]);
    known.sort_unstable_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
    let leaf = |names: &[&Named<N>]| {
        let mut choice = Choice::default();
        for (name, action) in names {
            choice.when(&name_is("oai_name", name.as_ref()), action);
        }
        choice.otherwise(unknown)
    };
    let capacity = (2 * known.len()).isqrt().next_power_of_two().max(32);
    if known.len() <= capacity {
        return out.put(path, &leaf(&known.iter().collect::<Vec<_>>()));
    }
    let mut branches = Vec::new();
    branch(&known, capacity, &mut branches);
    let leaves: Vec<_> =
        branches.par_iter().map(|branch| put_part(out, &leaf(&branch.names))).collect();
    let mut root = Choice::default();
    for (branch, leaf) in branches.iter().zip(leaves) {
        root.when(&format!("$oai_name = /^{}/", branch.pattern), &include(&leaf));
    }
    out.put(path, &root.otherwise(unknown));
}

/// Splits sorted names by the byte after their common beginning.
fn branch<'a, N: AsRef<str>>(
    known: &'a [Named<N>],
    capacity: usize,
    branches: &mut Vec<Branch<'a, N>>,
) {
    let bytes = |known: &'a Named<N>| known.0.as_ref().as_bytes();
    let (first, last) = (bytes(&known[0]), bytes(&known[known.len() - 1]));
    let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
    let next_byte = |known: &'a Named<N>| bytes(known).get(shared).copied();

    // From the top down, so that a name which is all common beginning comes last, under the widest
    // pattern.
    let mut groups: Vec<Vec<&Named<N>>> = Vec::new();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::render::directives::answer;
    use crate::respond::Includes;
    use crate::support::Memory;

    #[test]
    fn each_name_is_found_in_two_reads_and_no_other_is() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut name = || {
            (0..rng.usize(1..6))
                .map(|_| ["a", "b", ".", "$", "ü", " "][rng.usize(..6)])
                .collect::<String>()
        };
        for count in [0, 1, 33, 400] {
            let names: std::collections::BTreeSet<_> = (0..count).map(|_| name()).collect();
            let out = Memory::default();
            let known = names.iter().map(|name| (name, answer(&format!("[{name}]")))).collect();
            write(paths::ITEM_LOOKUP, known, &answer("none"), &out);
            let files = out.0.into_inner().unwrap();
            for asked in names.iter().take(40).cloned().chain((0..20).map(|_| name())) {
                let reads = std::cell::Cell::new(0);
                let read = |path: &str| {
                    reads.set(reads.get() + 1);
                    files.get(&format!("{}/{path}", paths::DATA)).cloned()
                };
                let mut includes = Includes::new(&read);
                includes.set("name", &asked);
                let expected =
                    if names.contains(&asked) { format!("[{asked}]") } else { "none".into() };
                assert_eq!(includes.answer(None, &paths::ITEM_LOOKUP.path(&[])), Ok(expected));
                assert!(reads.get() <= 2);
            }
        }
    }
}
