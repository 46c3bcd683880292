//! Gives each state of the source code a fingerprint. A build takes over no file that other code
//! has
//! rendered, and a version number would not do: people install from Git.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn add(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = fs::read_dir(path) else { return fs::read(path).ok().hash(hasher) };
    let mut inside: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    inside.sort();
    inside.iter().for_each(|path| add(path, hasher));
}

fn main() {
    let mut hasher = DefaultHasher::new();
    for path in ["src", "Cargo.lock"].map(Path::new).into_iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(path, &mut hasher);
    }
    println!("cargo::rustc-env=OAI_STATIC_CODE={:016x}", hasher.finish());
}
