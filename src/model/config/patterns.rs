use globset::{Glob, GlobBuilder, GlobSet};

/// File patterns. As in `.gitignore`, one without a slash matches at any depth.
#[derive(Default)]
pub struct Patterns(GlobSet);

impl Patterns {
    /// Fails with the fix.
    pub fn glob(text: &str) -> Result<Glob, String> {
        let text = text.trim_end_matches('/');
        let pattern = match text.strip_prefix("./").or_else(|| text.strip_prefix('/')) {
            Some(anchored) => anchored.to_owned(),
            None if text.contains('/') => text.to_owned(),
            None => format!("**/{text}"),
        };
        let built =
            GlobBuilder::new(&pattern).literal_separator(true).backslash_escape(true).build();
        built.map_err(|error| {
            format!("Write a pattern such as \"drafts/**\" or \"*.csv\" ({}).", error.kind())
        })
    }

    pub fn new(globs: Vec<Glob>) -> Self {
        Self(GlobSet::new(globs).unwrap_or_default())
    }

    /// `path` is relative to the source folder. Matching one of its folders is enough.
    pub fn matches(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        !self.0.is_empty() && folders.chain([path]).any(|part| self.0.is_match(part))
    }
}
