//! The catalogue's order, and where it is cut into volumes and blocks. Both depend on identifiers
//! alone, so that a new record changes one volume and one block.

use std::cmp::Ordering;
use std::collections::HashSet;
use xxhash_rust::xxh3::xxh3_64;

/// Numbers count by their value, so that box-2 comes before box-10.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let start = a[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
    let digits =
        |text: &[u8]| text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    match (digits(a), digits(b)) {
        (0, _) | (_, 0) => a.cmp(b),
        (ours, theirs) => ours.cmp(&theirs).then(a.cmp(b)),
    }
}

/// Something with the hash of its identifier.
pub type Hashed<T> = (u64, T);

/// Whatever is too long is cut before its member with the lowest hash, and so on. A run is then
/// half as long as `longest` on average.
pub fn cut<T>(members: &[Hashed<T>], longest: usize) -> Vec<&[Hashed<T>]> {
    let (mut runs, mut waiting) = (Vec::new(), vec![members]);
    while let Some(run) = waiting.pop() {
        if run.len() > longest {
            let lowest = (1..run.len()).min_by_key(|&at| run[at].0).unwrap_or(1);
            waiting.extend([&run[lowest..], &run[..lowest]]);
        } else if !run.is_empty() {
            runs.push(run);
        }
    }
    runs
}

/// Files speak of a record by its position in a run. So a run's name stands for its members, and a
/// reader cannot take the positions of one build for those of another.
#[derive(Default)]
pub struct Names(HashSet<u64>);

impl Names {
    pub fn give<T>(&mut self, run: &[Hashed<T>]) -> String {
        let hashes: Vec<_> = run.iter().flat_map(|(hash, _)| hash.to_le_bytes()).collect();
        let mut number = xxh3_64(&hashes) >> 40;
        while !self.0.insert(number) {
            number += 1;
        }
        format!("{number:x}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(numbers: impl Iterator<Item = u32>) -> HashSet<String> {
        let members: Vec<_> = numbers.map(|one| (xxh3_64(&one.to_le_bytes()), one)).collect();
        let (runs, mut names) = (cut(&members, 32), Names::default());
        assert_eq!(runs.concat(), members);
        assert!(runs.iter().all(|run| (1..=32).contains(&run.len())));
        runs.iter().map(|run| names.give(run)).collect()
    }

    #[test]
    fn numbers_are_ordered_by_value() {
        let mut names = ["b", "a10", "a9-2", "a", "a9-10", "a-1", "a1b", "a1"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a", "a-1", "a1", "a1b", "a9-2", "a9-10", "a10", "b"]);
    }

    #[test]
    fn a_record_that_comes_or_goes_renames_only_the_runs_around_it() {
        let all = names(0..3000);
        for gone in (0..3000).step_by(97) {
            let renamed = all.difference(&names((0..3000).filter(|&one| one != gone))).count();
            assert!((1..=4).contains(&renamed), "{gone}: {renamed}");
        }
    }
}
