//! The files of a site: their names, and the record that the ledger keeps of each.

pub mod paths;
mod recipe;

use crate::model::config::Config;
pub use paths::{Role, SitePath};
pub use recipe::{Recipe, by_recipe};
use serde::{Deserialize, Serialize};
use std::io::{self, Read};

/// Files outside the data folder carry this near their top, so that they can be told from somebody
/// else's.
pub const MARK: &str = "written by oai-static";

pub fn bears_mark(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(&bytes[..bytes.len().min(1000)]).to_lowercase().contains(MARK)
}

/// The one rule for whether a build or a deploy may replace or remove a file.
///
/// In the data folder, it has one of the names that builds give. Elsewhere it bears the mark. An
/// empty file is nobody's loss. A scan is not read for this, since nobody else gives such names.
pub fn is_ours(path: &str, bytes: &[u8]) -> bool {
    if !paths::is_data(path) {
        return bytes.is_empty() || bears_mark(bytes);
    }
    // A file that is cut short still begins as it did. A saved response goes on to say how it was
    // asked for.
    let begins_rightly = bytes.first().is_none_or(|first| b"<[{/".contains(first));
    let is_saved_response = memchr::memmem::find(bytes, b"<request verb=").is_some();
    paths::is_given_by_builds(path) && begins_rightly && !is_saved_response
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "FileLine")]
pub struct SiteFile {
    #[serde(rename = "file")]
    pub path: String,
    #[serde(skip)]
    pub role: Role,
    pub size: u64,
    /// XXH3, cut to 53 bits so that any JSON reader can hold it. None in a pending ledger:
    /// contents unknown.
    pub hash: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Recipe>,
}

/// As a ledger has it.
#[derive(Deserialize)]
struct FileLine {
    file: String,
    size: u64,
    hash: Option<u64>,
    recipe: Option<Recipe>,
}

impl From<FileLine> for SiteFile {
    fn from(FileLine { file, size, hash, recipe }: FileLine) -> Self {
        Self { role: Role::of(&file), path: file, size, hash, recipe }
    }
}

impl SiteFile {
    pub fn new(SitePath { role, text }: SitePath, bytes: &[u8], recipe: Option<Recipe>) -> Self {
        Self {
            path: text,
            role,
            size: bytes.len() as u64,
            hash: Some(Self::hash_of(bytes)),
            recipe,
        }
    }

    pub fn site_path(&self) -> SitePath {
        SitePath { role: self.role, text: self.path.clone() }
    }

    /// A file that may hold anything, or be gone.
    pub fn unknown(path: &str) -> Self {
        FileLine { file: path.to_owned(), size: 0, hash: None, recipe: None }.into()
    }

    /// Both are ordered by path, and so is the result. Where both have a path, `newer` counts.
    pub fn merged(older: &[Self], newer: &[Self]) -> Vec<Self> {
        let kept = older.iter().filter(|file| Self::find(newer, &file.path).is_none());
        let mut all: Vec<_> = kept.chain(newer).cloned().collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        all
    }

    fn hash_of(bytes: &[u8]) -> u64 {
        xxhash_rust::xxh3::xxh3_64(bytes) >> 11
    }

    /// The same hash, for a file that may be larger than the memory.
    pub fn hash_of_all(mut file: impl Read) -> io::Result<u64> {
        let (mut hasher, mut buffer) = (xxhash_rust::xxh3::Xxh3Default::new(), vec![0; 1 << 17]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(hasher.digest() >> 11),
                count => hasher.update(&buffer[..count]),
            }
        }
    }

    pub fn is(&self, bytes: &[u8]) -> bool {
        self.size == bytes.len() as u64 && self.hash == Some(Self::hash_of(bytes))
    }

    /// Whether both are known to hold the same bytes.
    pub fn is_like(&self, other: &Self) -> bool {
        self.hash.is_some() && (self.size, self.hash) == (other.size, other.hash)
    }

    /// `files` is ordered by path.
    pub fn find<'a>(files: &'a [Self], path: &str) -> Option<&'a Self> {
        files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()
            .map(|position| &files[position])
    }
}

/// Takes rendered files, from any thread.
pub trait Output: Sync {
    fn put_made(&self, path: SitePath, text: &str, recipe: Option<Recipe>);

    /// Takes over the file that an earlier build made by this recipe, if it has that, and gives its
    /// path.
    fn keep(&self, recipe: Recipe) -> Option<SitePath>;

    fn put(&self, path: SitePath, text: &str) {
        self.put_made(path, text, None);
    }
}

/// All that a host needs to know besides the files.
#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub generator: String,
    pub base_url: String,
    pub repository_identifier: String,
    pub granularity: String,
    pub plain: bool,
}

impl Settings {
    pub fn new(config: &Config, plain: bool) -> Self {
        Self {
            generator: MARK.into(),
            base_url: config.base_url.to_string(),
            repository_identifier: config.repository_identifier.clone(),
            granularity: config.granularity.declaration().into(),
            plain,
        }
    }

    /// As [`paths::SETTINGS`] holds them. A ledger knows them only by this text's hash, so it may
    /// not change.
    pub fn text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}
