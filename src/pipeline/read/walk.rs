//! Finds the files of a source folder.

use crate::model::config;
use crate::model::config::Patterns;
use crate::model::problem::{Place, Problem, Topic};
use crate::model::site::paths;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use unicode_normalization::{UnicodeNormalization, is_nfc};
use walkdir::{DirEntry, WalkDir};

/// Where `import` notes what it fetched: the one hidden file that a build reads.
pub const IMPORT_NOTES: &str = ".oai-static-imported.jsonl";

pub struct SourceFile {
    pub path: PathBuf,
    /// Relative to the source folder, with `/`, and spelt the same on every system.
    pub place: Place,
}

impl SourceFile {
    pub fn name(&self) -> &str {
        self.place.file.rsplit('/').next().unwrap_or_default()
    }
}

fn relative(root: &Path, entry: &Path) -> String {
    let below =
        entry.as_os_str().as_encoded_bytes().get(root.as_os_str().len()..).unwrap_or_default();
    let name = String::from_utf8_lossy(
        below.strip_prefix(std::path::MAIN_SEPARATOR_STR.as_bytes()).unwrap_or(below),
    );
    let name = if cfg!(windows) { name.replace('\\', "/") } else { name.into_owned() };
    if name.is_ascii() || is_nfc(&name) { name } else { name.nfc().collect() }
}

fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    // `~$` marks the lock file of a workbook that is open in Excel.
    (name.starts_with(b".") && name != IMPORT_NOTES.as_bytes())
        || name.starts_with(b"~$")
        || name == b"__MACOSX"
}

/// Every file that may hold records, in order of name. `not_sources` are the configuration and the
/// output.
pub fn walk(
    root: &Path,
    exclude: &Patterns,
    not_sources: &[&Path],
    problems: &mut Vec<Problem>,
) -> Vec<SourceFile> {
    let root = match root.canonicalize() {
        Ok(root) => root,
        Err(error) => {
            problems.push(Problem::io("read the source folder", root, &error));
            return Vec::new();
        }
    };
    let not_sources: Vec<_> =
        not_sources.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_built_site = |folder: &Path| folder.join(paths::DATA).is_dir();
    let wanted = |entry: &DirEntry| {
        let is_ours = not_sources.iter().any(|path| path.as_os_str() == entry.path().as_os_str());
        let skipped = if entry.file_type().is_dir() {
            entry.file_name() == "node_modules"
                || is_built_site(entry.path())
                || exclude.matches(&relative(&root, entry.path()))
        } else {
            entry.file_name() == config::FILE_NAME
        };
        entry.depth() == 0 || !(is_ours || skipped || is_hidden(entry))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(&root).follow_links(true).into_iter().filter_entry(wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let name = relative(&root, entry.path());
                if !exclude.matches(&name) {
                    files.push(SourceFile { place: Place::file(&name), path: entry.into_path() });
                }
            }
            Ok(_) => {}
            // A link to a folder above it leads only to files that the walk reaches anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let name = relative(&root, error.path().unwrap_or(&root));
                if !exclude.matches(&name) && !name.split('/').any(|part| part.starts_with('.')) {
                    let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
                    let fix = "Mend the link or the permissions, or list it under `exclude`.";
                    problems.push(
                        Problem::error(Topic::FileAccess, format!("cannot be read: {reason}"), fix)
                            .at(Place::file(&name)),
                    );
                }
            }
        }
    }
    files.par_sort_unstable_by(|a, b| a.place.file.cmp(&b.place.file));
    files
}
