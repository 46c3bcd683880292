//! Finds the data files, and gives each state of the source code a fingerprint.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        for inner in sorted_entries(path)? {
            add(&inner, hasher)?;
        }
    } else {
        fs::read(path)?.hash(hasher);
    }
    Ok(())
}

/// A build takes over no file that other code has rendered. A version number would not do for that,
/// since people install from Git.
fn fingerprint() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in ["src", "Cargo.lock"].map(Path::new).into_iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(path, &mut hasher)?;
    }
    println!("cargo::rustc-env=OAI_STATIC_CODE={:016x}", hasher.finish());
    Ok(())
}

/// Writes the name and the text of each data file in a folder as a Rust list.
fn list_data(folder: &str, into: &str) -> io::Result<()> {
    let mut list = String::new();
    for path in sorted_entries(&std::path::absolute(folder)?)? {
        if path.extension().is_some_and(|ending| ending == "toml") {
            let code = path.file_stem().unwrap_or_default();
            list += &format!("({code:?}, include_str!({path:?})),");
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join(into), format!("&[{list}]"))
}

/// The workflows that `init` writes install this release, or else this commit. Without Git, they
/// take the newest.
fn commit() {
    let git = |arguments: &[&str]| {
        let output = Command::new("git").args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    // An unpacked copy may lie inside some other repository.
    let commit = if Path::new(".git").exists() { git(&["rev-parse", "HEAD"]) } else { None };
    for watched in ["logs/HEAD", "refs/tags"] {
        let path = git(&["rev-parse", "--git-path", watched]);
        if let Some(path) = path.filter(|path| commit.is_some() && Path::new(path).exists()) {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    let release = concat!("v", env!("CARGO_PKG_VERSION"));
    let is_release = git(&["rev-parse", &format!("refs/tags/{release}^{{commit}}")]) == commit;
    let own = commit.map(|commit| if is_release { release.into() } else { commit });
    println!("cargo::rustc-env=OAI_STATIC_COMMIT={}", own.unwrap_or("HEAD".into()));
}

fn main() -> io::Result<()> {
    commit();
    fingerprint()?;
    list_data("src/model/vocabulary", "languages.rs")?;
    list_data("src/review/init/systems", "systems.rs")
}
