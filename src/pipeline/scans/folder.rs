//! Lists the folders of scans.

use super::names::Names;
use crate::model::config::{Config, Patterns};
use crate::model::problem::{Place, Problem};
use crate::model::values::restriction;
use crate::pipeline::sources::{FileType, SourceFile, Walk};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// What programs put beside a scan: checksums, settings, thumbnails and recognised text.
const BESIDE_SCANS: [&str; 9] = ["db", "ini", "md5", "sha1", "sha256", "xmp", "thm", "txt", "log"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Listed {
    pub path: PathBuf,
    /// With its folder as the configuration has that.
    pub name: Arc<str>,
    /// Where in the name the path below that folder begins.
    below: usize,
    pub size: u64,
    modified: Option<SystemTime>,
    /// The positions of the patterns of `exclude` that keep it private.
    pub excluded_by: Vec<usize>,
}

impl Listed {
    pub fn below(&self) -> &str {
        &self.name[self.below..]
    }

    /// The outermost of its folders whose name says "private", with the path to it.
    pub fn doubtful_folder(&self) -> Option<&str> {
        let ends = self.below().match_indices('/').map(|(end, _)| self.below + end);
        let mut folders = ends.map(|end| &self.name[..end]);
        folders.find(|path| restriction::in_name(path.rsplit('/').next().unwrap_or(path)))
    }
}

/// All files in the folders of scans.
#[derive(Clone, Default, PartialEq)]
pub struct Shelf {
    /// Ordered by name.
    pub files: Vec<Listed>,
    pub logo: Option<Listed>,
    /// The folders that are away, or hold nothing that may be published.
    pub empty: Vec<String>,
}

pub fn may_be_scan(name: &str) -> bool {
    let name = name.rsplit('/').next().unwrap_or(name);
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    FileType::of(name, true).is_none()
        && !name.starts_with('.')
        && !BESIDE_SCANS.iter().any(|own| own.eq_ignore_ascii_case(ending))
}

fn listed(file: SourceFile, folder: &str, exclude: &Patterns) -> Listed {
    let start = if folder == "." { String::new() } else { format!("{folder}/") };
    let name = format!("{start}{}", file.place.file);
    // What the folders above it are called is no concern of `exclude`.
    let ends = name.match_indices('/').map(|(end, _)| end).filter(|end| end + 1 >= start.len());
    let paths = ends.chain([name.len()]).map(|end| &name[..end]);
    let metadata = file.path.metadata().ok();
    Listed {
        excluded_by: paths.flat_map(|path| exclude.matching(path)).collect(),
        name: name.into(),
        below: start.len(),
        size: metadata.as_ref().map_or(0, |found| found.len()),
        modified: metadata.and_then(|found| found.modified().ok()),
        path: file.path,
    }
}

impl Shelf {
    pub fn list(
        config: &Config,
        source: &Path,
        not_scans: &[&Path],
        problems: &mut Vec<Problem>,
    ) -> Self {
        let (mut by_name, mut empty) = (BTreeMap::new(), Vec::new());
        // A folder that is named inside another one comes later, and so takes its files over.
        let mut folders: Vec<_> = config.scans.folders.iter().collect();
        folders.sort_by_key(|folder| (*folder != ".", folder.len()));
        for folder in folders {
            let (root, mut said) = (source.join(folder), Vec::new());
            let exclude = &Patterns::default();
            let walk = Walk { root: &root, exclude, not_sources: not_scans, used_elsewhere: &[] };
            let found =
                if root.is_dir() { walk.files(&Place::default(), &mut said) } else { vec![] };
            let own = found.into_par_iter().filter(|file| may_be_scan(file.name()));
            let own: Vec<_> = own.map(|file| listed(file, folder, &config.exclude)).collect();
            if own.iter().all(|file| !file.excluded_by.is_empty()) {
                empty.push(folder.clone());
            }
            by_name.extend(own.into_iter().map(|file| (file.name.clone(), file)));
            for problem in said.into_iter().filter(Problem::is_error) {
                let name = problem.place.as_ref().map_or("", |place| &place.file);
                let name = format!("{folder}/{name}");
                if !config.exclude.matches(&name) {
                    problems.push(problem.at(Place::file(&name)));
                }
            }
        }
        let logo = config.logo.as_ref().map(|name| {
            by_name.remove(&**name);
            let file = SourceFile { path: source.join(name), place: Place::file(name) };
            listed(file, ".", &Patterns::default())
        });
        Self { files: by_name.into_values().collect(), logo, empty }
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.files.binary_search_by(|file| (*file.name).cmp(name)).ok()
    }

    pub fn names(&self) -> Names<'_> {
        Names::new(self.files.iter().map(Listed::below))
    }
}
