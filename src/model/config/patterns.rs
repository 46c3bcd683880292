//! File patterns. As in `.gitignore`, one without a slash matches at any depth.

use super::section::Section;
use globset::{Glob, GlobBuilder, GlobSet};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

pub struct Pattern {
    pub text: String,
    pub line: usize,
}

#[derive(Default)]
pub struct Patterns {
    pub typed: Vec<Pattern>,
    set: GlobSet,
    /// Patterns and paths are compared in lower case.
    ignores_case: bool,
}

/// Fails with the fix. Accents are composed, as they are in the paths that the walk gives.
fn glob(text: &str) -> Result<Glob, String> {
    let text: String = text.trim_end_matches('/').nfc().collect();
    let pattern = match text.strip_prefix("./").or_else(|| text.strip_prefix('/')) {
        Some(anchored) => anchored.to_owned(),
        None if text.contains('/') => text,
        None => format!("**/{text}"),
    };
    let mut builder = GlobBuilder::new(&pattern);
    let built = builder.literal_separator(true).backslash_escape(true).build();
    built.map_err(|error| {
        format!("Write a pattern such as \"drafts/**\" or \"*.csv\" ({}).", error.kind())
    })
}

/// A path's folders, outermost first, and the path itself.
fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

impl Patterns {
    pub fn from_section(section: &mut Section, key: &'static str, ignores_case: bool) -> Self {
        let (mut patterns, mut globs) = (Self { ignores_case, ..Self::default() }, Vec::new());
        for node in section.items(key) {
            if let Some(glob) = section.convert(key, node, |text| glob(&patterns.compared(text))) {
                let text = node.text().unwrap_or_default().nfc().collect();
                patterns.typed.push(Pattern { text, line: node.line });
                globs.push(glob);
            }
        }
        Self { set: GlobSet::new(globs).unwrap_or_default(), ..patterns }
    }

    pub fn one(text: &str) -> Option<Self> {
        Some(Self { set: GlobSet::new([glob(text).ok()?]).ok()?, ..Self::default() })
    }

    fn compared<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.ignores_case { text.to_lowercase().into() } else { text.into() }
    }

    /// `path` is relative to the source folder. Matching one of its folders is enough.
    pub fn matches(&self, path: &str) -> bool {
        !self.set.is_empty()
            && with_folders(&self.compared(path)).any(|part| self.set.is_match(part))
    }

    /// The positions of the patterns that match exactly this path.
    pub fn matching(&self, path: &str) -> Vec<usize> {
        if self.set.is_empty() { Vec::new() } else { self.set.matches(&*self.compared(path)) }
    }

    /// The patterns that match none of these paths, nor a folder of one.
    pub fn idle<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Vec<&Pattern> {
        let mut is_idle = vec![true; self.typed.len()];
        for part in paths.flat_map(with_folders) {
            if !is_idle.contains(&true) {
                break;
            }
            for position in self.matching(part) {
                is_idle[position] = false;
            }
        }
        self.typed.iter().zip(is_idle).filter_map(|(one, idle)| idle.then_some(one)).collect()
    }

    /// Whether a pattern spells out this file's or folder's name, and does not just take it in with
    /// others.
    pub fn spell_out(&self, name: &str) -> bool {
        let spellings = [name, &globset::escape(name)];
        let mut parts = self.typed.iter().flat_map(|pattern| pattern.text.split('/'));
        parts.any(|part| spellings.contains(&part))
    }
}

impl Pattern {
    /// What it would match among these paths, but for letter case or the direction of its slashes.
    pub fn near_miss<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Option<&'p str> {
        let loose = glob(&self.text.replace('\\', "/").to_lowercase()).ok()?.compile_matcher();
        paths.flat_map(with_folders).find(|part| loose.is_match(part.to_lowercase()))
    }
}
