//! Finds the files of a source folder.

use super::FileType;
use crate::model::config::Patterns;
use crate::model::problem::{Place, Problem, Topic, begins_as_report, is_near, quoted};
use crate::model::protocol::ErrorCode;
use crate::model::site::paths;
use crate::model::{config, limits, site};
use crate::plumbing::local::real_path;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Read;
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

pub struct Walk<'a> {
    pub root: &'a Path,
    pub exclude: &'a Patterns,
    /// The configuration, the output, and the previous site.
    pub not_sources: &'a [&'a Path],
    /// The positions of the patterns that have matched in a folder of scans.
    pub used_elsewhere: &'a [usize],
}

struct Walker<'a> {
    root: PathBuf,
    exclude: &'a Patterns,
    not_sources: Vec<PathBuf>,
    /// The positions of the patterns that have matched something.
    matched: HashSet<usize>,
    /// How many links have led to each folder.
    links: HashMap<PathBuf, usize>,
    /// A link has been followed, so a path may not be the file's own.
    has_followed_link: bool,
    problems: &'a mut Vec<Problem>,
}

impl Walk<'_> {
    /// Every file that may hold records, in order of name.
    pub fn files(&self, config_file: &Place, problems: &mut Vec<Problem>) -> Vec<SourceFile> {
        let root = match real_path(self.root) {
            Ok(root) => root,
            Err(error) => {
                problems.push(Problem::io("read the source folder", self.root, &error));
                return Vec::new();
            }
        };
        let mut walker = Walker {
            root,
            exclude: self.exclude,
            not_sources: self.not_sources.iter().filter_map(|path| real_path(path).ok()).collect(),
            matched: self.used_elsewhere.iter().copied().collect(),
            links: HashMap::new(),
            has_followed_link: false,
            problems,
        };
        let mut files = walker.run();
        files.par_sort_unstable_by(|a, b| a.place.file.cmp(&b.place.file));
        walker.warn_of_idle_patterns(&files, config_file);
        files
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

/// Recycle bins and snapshots, which hold what was deleted, and what systems keep for themselves.
#[rustfmt::skip]
const SYSTEM_FOLDERS: [&str; 12] = [
    "$RECYCLE.BIN", "RECYCLER", "RECYCLED", "#recycle", "@Recycle", "Network Trash Folder",
    "#snapshot", "@Recently-Snapshot", "@eaDir", "__MACOSX", "System Volume Information",
    "lost+found",
];

fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    let own = if entry.file_type().is_dir() { "node_modules" } else { config::FILE_NAME };
    // `~$` marks the lock file of a workbook that is open in Excel.
    (name.starts_with(b".") && name != IMPORT_NOTES.as_bytes())
        || name.starts_with(b"~$")
        || SYSTEM_FOLDERS.iter().any(|system| name.eq_ignore_ascii_case(system.as_bytes()))
        || name == own.as_bytes()
}

/// For a cloud drive's placeholder: the name of what it stands for, and whether that may be read.
fn stands_in_for(name: &str) -> Option<(&str, bool)> {
    let (start, ending) = name.rsplit_once('.')?;
    let original = match ending {
        "icloud" => start.strip_prefix('.')?,
        // These are of Nextcloud, ownCloud, odrive and Resilio.
        "nextcloud" | "owncloud" | "cloud" | "cloudf" | "rsls" => start,
        _ => return None,
    };
    let is_folder = ending == "cloudf";
    Some((
        original,
        !original.starts_with('.') && (is_folder || FileType::of(original, true).is_some()),
    ))
}

/// What `check --report` wrote may quote private values.
pub fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(100).read_to_end(&mut start));
    read.is_ok() && begins_as_report(&start)
}

/// A folder named like the data folder is not enough: anybody may choose that name.
fn is_built_site(folder: &Path) -> bool {
    let holds_ours =
        |path: &str| fs::read(folder.join(path)).is_ok_and(|bytes| site::bears_mark(&bytes));
    let is_fragment =
        |path: &str| fs::read(folder.join(path)).is_ok_and(|bytes| site::is_ours(path, &bytes));
    folder.join(paths::DATA).is_dir()
        && (holds_ours(paths::SETTINGS) || is_fragment(&paths::error(ErrorCode::BadVerb).text))
}

impl Walker<'_> {
    fn run(&mut self) -> Vec<SourceFile> {
        let mut files = Vec::new();
        let mut entries = WalkDir::new(&self.root).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.unreadable(&error);
                    continue;
                }
            };
            let name = relative(&self.root, entry.path());
            self.refuse_placeholder(&entry, &name);
            let is_wanted = self.wants(&entry, &name);
            if entry.file_type().is_dir() && !is_wanted {
                entries.skip_current_dir();
            } else if entry.file_type().is_file() && is_wanted {
                files.push(SourceFile { place: Place::file(&name), path: entry.into_path() });
            }
        }
        files
    }

    fn wants(&mut self, entry: &DirEntry, name: &str) -> bool {
        let matching = self.exclude.matching(name);
        self.matched.extend(&matching);
        if !matching.is_empty() || is_passed_over(entry) {
            return false;
        }
        self.has_followed_link |= entry.path_is_symlink();
        let may_be_linked =
            self.has_followed_link && (entry.path_is_symlink() || !self.exclude.typed.is_empty());
        let real = may_be_linked.then(|| real_path(entry.path()).ok()).flatten();
        if real.as_ref().is_some_and(|real| !self.wants_real_path(entry, name, real)) {
            return false;
        }
        let path = real.as_deref().unwrap_or(entry.path());
        let is_output = self.not_sources.iter().any(|ours| ours.as_os_str() == path.as_os_str());
        if entry.file_type().is_dir() && (is_output || is_built_site(path)) {
            self.note_records_in_site(path, name);
            return false;
        }
        !(is_output || (entry.file_type().is_file() && name.ends_with(".csv") && is_report(path)))
    }

    /// Its records would otherwise be deleted, though the file is only not on this disk.
    fn refuse_placeholder(&mut self, entry: &DirEntry, name: &str) {
        let own = entry.file_name().to_string_lossy();
        let Some((original, may_be_source)) = stands_in_for(&own) else { return };
        let path = relative(&self.root, &entry.path().with_file_name(original));
        self.matched.extend(self.exclude.matching(&path));
        let is_excluded = self.exclude.matches(&path) || self.exclude.matches(name);
        if may_be_source && !is_excluded && !entry.path().with_file_name(original).exists() {
            let cause = format!("a cloud drive has put {} in its place", quoted(&own));
            let fix = "Download it, and tell the drive to keep this folder on the computer.";
            self.problems
                .push(Problem::error(Topic::FileAccess, cause, fix).at(Place::file(&path)));
        }
    }

    /// A link is no way round `exclude`, and no way to make a walk endless.
    fn wants_real_path(&mut self, entry: &DirEntry, name: &str, real: &Path) -> bool {
        let is_inside = real.starts_with(&self.root);
        if is_inside && self.exclude.matches(&relative(&self.root, real)) {
            return false;
        }
        if !entry.path_is_symlink() {
            return true;
        }
        if !is_inside && (entry.file_type().is_dir() || FileType::of(name, true).is_some()) {
            let cause = "this link leaves the source folder, and is followed";
            let fix = "If what it leads to is not for the public, list the link under `exclude`.";
            self.problems.push(Problem::note(Topic::Link, cause, fix).at(Place::file(name)));
        }
        if !entry.file_type().is_dir() {
            return true;
        }
        let count = self.links.entry(real.to_owned()).or_default();
        *count += 1;
        if *count == limits::LINKS_TO_A_FOLDER + 1 {
            let cause = format!(
                "links lead into this folder more often than the limit of {}",
                limits::LINKS_TO_A_FOLDER
            );
            let fix = "Remove the links, or list them under `exclude`. To put a record in several \
                       sets, use `sets`.";
            self.problems.push(Problem::error(Topic::Limit, cause, fix).at(Place::file(name)));
        }
        *count <= limits::LINKS_TO_A_FOLDER
    }

    /// A site's folder is passed over whole, so somebody's records in it must not go unmentioned.
    fn note_records_in_site(&mut self, folder: &Path, name: &str) {
        let is_theirs = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_sites = entry.depth() == 1
                && (paths::FOLDERS.contains(&&*name) || paths::PUBLIC.contains(&&*name));
            !is_sites && !is_passed_over(entry)
        };
        let mut entries = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_theirs)
            .flatten();
        if let Some(entry) = entries
            .find(|entry| FileType::of(&entry.file_name().to_string_lossy(), false).is_some())
        {
            let cause = format!(
                "the folder is for a built site, so {} and the other files in it are not read",
                quoted(&relative(folder, entry.path()))
            );
            let fix = "If they are records, move them out of it, or build into another folder \
                       with --out.";
            self.problems.push(Problem::note(Topic::FileNotRead, cause, fix).at(Place::file(name)));
        }
    }

    fn unreadable(&mut self, error: &walkdir::Error) {
        let name = relative(&self.root, error.path().unwrap_or(&self.root));
        self.matched.extend(self.exclude.matching(&name));
        let is_hidden = name.split('/').any(|part| part.starts_with('.'));
        // A link to a folder above it leads only to files that the walk reaches anyway.
        if error.loop_ancestor().is_none() && !self.exclude.matches(&name) && !is_hidden {
            let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
            let fix = "Mend the link or the permissions, or list it under `exclude`.";
            self.problems.push(
                Problem::error(Topic::FileAccess, format!("cannot be read: {reason}"), fix)
                    .at(Place::file(&name)),
            );
        }
    }

    fn warn_of_idle_patterns(&mut self, files: &[SourceFile], config_file: &Place) {
        for (position, pattern) in self.exclude.typed.iter().enumerate() {
            // The walk does not enter a folder that another pattern excludes.
            let folder = pattern
                .text
                .trim_start_matches(['.', '/'])
                .rsplit_once('/')
                .map(|(folder, _)| folder);
            let is_shadowed = folder.is_some_and(|folder| {
                self.exclude.matching(folder).iter().any(|other| *other != position)
            });
            if self.matched.contains(&position) || is_shadowed {
                continue;
            }
            let names = || files.iter().map(|file| &*file.place.file);
            let mut parts = names().flat_map(|name| name.split('/'));
            let literal =
                pattern.text.split('/').rfind(|part| !part.is_empty() && !part.contains('*'));
            let misspelt = || {
                parts.find(|part| {
                    literal.is_some_and(|literal| is_near(part, literal))
                        && !pattern.text.contains("*.")
                })
            };
            let cause = format!("{} under `exclude` matches nothing", quoted(&pattern.text));
            let problem = match pattern.near_miss(names()).or_else(misspelt) {
                Some(meant) => Problem::error(
                    Topic::NotThere,
                    cause,
                    format!("Did you mean {}? If not, take the pattern out.", quoted(meant)),
                ),
                None => Problem::warning(
                    Topic::IdlePattern,
                    cause,
                    "Take it out. While it is there, a new folder or table stops the build.",
                ),
            };
            self.problems.push(problem.at(config_file.at(pattern.line)));
        }
    }
}
