use super::grammar::is_unreserved;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST: usize = 900;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SetSpec(Arc<str>);

fn is_segment(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(is_unreserved)
}

/// The name itself where it is legal; else its ASCII letters, and a hash that keeps it distinct.
/// Harvesters store the result, so it must never change.
fn segment_for(name: &str) -> String {
    if is_segment(name) {
        return name.to_owned();
    }
    let name: String = name.nfc().collect();
    let letters: String = name.nfd().filter(|&c| !is_combining_mark(c)).collect();
    let words: Vec<_> = letters
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem = if words.is_empty() { "set".to_owned() } else { words.join("-") };
    format!(
        "{}-{}",
        stem[..stem.len().min(40)].trim_end_matches('-'),
        &blake3::hash(name.as_bytes()).to_hex()[..8]
    )
}

impl SetSpec {
    pub fn parse(text: &str) -> Option<Self> {
        (text.len() <= LONGEST && text.split(':').all(is_segment)).then(|| Self(text.into()))
    }

    /// The set for a path of free names. `renamed` hears of each level whose name had to change.
    pub fn from_names<'a>(
        names: impl Iterator<Item = &'a str>,
        mut renamed: impl FnMut(Self, &str),
    ) -> Option<Self> {
        let mut spec = String::new();
        for name in names {
            let segment = segment_for(name);
            if !spec.is_empty() {
                spec.push(':');
            }
            spec.push_str(&segment);
            if segment != name {
                renamed(Self::parse(&spec)?, name);
            }
        }
        Self::parse(&spec)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn last_segment(&self) -> &str {
        self.0.rsplit(':').next().unwrap_or_default()
    }

    /// The specs of the set's ancestors, outermost first, and its own.
    pub fn lineage(&self) -> impl Iterator<Item = &str> {
        self.0.match_indices(':').map(|(end, _)| &self.0[..end]).chain([self.as_str()])
    }

    /// `a` contains `a` and `a:b`, but not `ab`.
    pub fn contains(&self, other: &Self) -> bool {
        other
            .0
            .strip_prefix(self.as_str())
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
    }

    /// Orders the sets as a header lists them, without the ancestors that others imply.
    pub fn reduce(sets: &mut Vec<Self>) {
        if sets.len() > 1 {
            sets.sort_by(|a, b| a.0.split(':').cmp(b.0.split(':')));
            sets.reverse();
            sets.dedup_by(|outer, inner| outer.contains(inner));
            sets.sort();
        }
    }
}

impl fmt::Display for SetSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_omit_implied_ancestors() {
        let mut sets = ["a", "a-b", "ab", "a:b", "a:b:c", "a:d", "ab"]
            .map(|spec| SetSpec::parse(spec).unwrap())
            .to_vec();
        SetSpec::reduce(&mut sets);
        assert_eq!(
            sets.iter().map(SetSpec::as_str).collect::<Vec<_>>(),
            ["a-b", "a:b:c", "a:d", "ab"]
        );
    }

    #[test]
    fn a_name_saved_on_macos_gives_the_same_set() {
        assert_eq!(segment_for("Bu\u{308}cher"), segment_for("Bücher"));
    }
}
