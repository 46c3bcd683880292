//! A hash of all that a file is rendered from, the program included. A file with a known recipe
//! need not be rendered again.

use super::SiteFile;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Recipe(u64);

impl Recipe {
    /// Whatever the renderer reads must be among the inputs, and a word for the kind of file.
    pub fn of(inputs: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        (env!("OAI_STATIC_CODE"), inputs).hash(&mut hasher);
        Self(hasher.digest())
    }

    /// Without the program, for what takes too long to make again after each upgrade.
    pub fn lasting(inputs: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(inputs.as_bytes()))
    }

    pub fn text(self) -> String {
        format!("{:016x}", self.0)
    }
}

impl Serialize for Recipe {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

impl<'de> Deserialize<'de> for Recipe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::from_str_radix(<&str>::deserialize(deserializer)?, 16)
            .map(Self)
            .map_err(de::Error::custom)
    }
}

/// An earlier build's files, by their recipes.
pub fn by_recipe(files: &[SiteFile]) -> foldhash::HashMap<Recipe, &SiteFile> {
    files.iter().filter_map(|file| Some((file.recipe?, file))).collect()
}
