//! The catalogue's order, and the names that its records go by. Both depend on identifiers alone,
//! so that a new record renames hardly any other, and changes few of the index's files.

use std::cmp::Ordering;
use std::collections::HashSet;
use xxhash_rust::xxh3::xxh3_64;

const USUAL_LENGTH: u64 = 128;
const LONGEST: usize = 512;
const TAG_LETTERS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Neighbours in the catalogue, which share a file.
pub struct Block<T> {
    pub name: String,
    pub members: Vec<(Tag, T)>,
}

/// Names a record within its block.
pub type Tag = [char; 2];

/// Numbers count by their value, so that box-2 comes before box-10.
fn natural_order(a: &str, b: &str) -> Ordering {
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

/// The first number from the hash on that is not taken.
fn free(hash: u64, range: u64, taken: &mut HashSet<u64>) -> u64 {
    let mut numbers = (0..range).map(|step| ((hash >> 32) + step) % range);
    numbers.find(|&number| taken.insert(number)).expect("the range is far larger than its use")
}

pub fn blocks<T>(mut members: Vec<T>, identifier: impl Fn(&T) -> &str) -> Vec<Block<T>> {
    members.sort_by(|a, b| natural_order(identifier(a), identifier(b)));
    let (mut blocks, mut names, mut tags) =
        (Vec::<Block<T>>::new(), HashSet::new(), HashSet::new());
    for member in members {
        let hash = xxh3_64(identifier(&member).as_bytes());
        let is_full = |block: &Block<T>| block.members.len() == LONGEST;
        if hash.is_multiple_of(USUAL_LENGTH) || blocks.last().is_none_or(is_full) {
            let number = free(if blocks.is_empty() { 0 } else { hash }, 1 << 24, &mut names);
            blocks.push(Block { name: format!("{number:x}"), members: Vec::new() });
            tags.clear();
        }
        let number = free(hash, 62 * 62, &mut tags) as usize;
        let tag = [number / 62, number % 62].map(|place| char::from(TAG_LETTERS[place]));
        blocks.last_mut().expect("one was just begun").members.push((tag, member));
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(identifiers: &[String]) -> Vec<(String, Tag, &String)> {
        let cut = blocks(identifiers.iter().collect(), |text| text);
        let of_block = |Block { name, members }: Block<_>| {
            members.into_iter().map(move |(tag, member)| (name.clone(), tag, member))
        };
        cut.into_iter().flat_map(of_block).collect()
    }

    #[test]
    fn numbers_are_ordered_by_value() {
        let mut names = ["b", "a10", "a9-2", "a", "a9-10", "a-1", "a1b", "a1"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a", "a-1", "a1", "a1b", "a9-2", "a9-10", "a10", "b"]);
    }

    #[test]
    fn each_record_has_a_name_of_its_own_which_a_new_record_leaves_alone() {
        let identifiers: Vec<_> = (0..3000).map(|number| format!("r{number}")).collect();
        let before = names(&identifiers);
        let distinct: HashSet<_> = before.iter().map(|(block, tag, _)| (block, tag)).collect();
        assert_eq!(distinct.len(), 3000);
        let more = [&identifiers[..], &["r1500a".into()]].concat();
        let after: HashSet<_> = names(&more).into_iter().collect();
        assert!(before.iter().all(|name| after.contains(name)));
    }
}
