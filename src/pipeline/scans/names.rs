//! Which files a cell or an id stands for, by their names alone.

use crate::model::values::{Medium, media_type_of};
use crate::model::vocabulary::{folded, is_among};
use crate::plumbing::pattern::pattern;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

/// How a row comes to a file. The closest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// A cell, or `owners`, names the file.
    Named,
    Id,
    /// The id is followed by a page's number or a side.
    Page,
    /// The file lies in a folder that has the id for its name.
    Folder,
}

/// What one name in a cell comes to. Files are given by their positions.
#[derive(Debug, PartialEq)]
pub enum Lookup {
    /// One file is meant, and these fit equally well.
    OneOf(Vec<usize>),
    /// It is no file's name, but fits these as an id would.
    AsId(Vec<(usize, Way)>),
    Missing,
}

pub struct Names<'a> {
    /// Below the folder of scans, with `/`.
    paths: Vec<&'a str>,
    /// By the name in lower case, without its ending.
    by_stem: HashMap<String, Vec<usize>>,
    /// By each id that a file would fit, [`folded`].
    by_id: HashMap<String, Vec<(usize, Way)>>,
}

/// The 5 in 1987.5 is no ending.
fn split_ending(name: &str) -> (&str, &str) {
    match name.rsplit_once('.') {
        Some((stem, ending)) if pattern!("^[A-Za-z][A-Za-z0-9]{1,3}$").is_match(ending) => {
            (stem, ending)
        }
        _ => (name, ""),
    }
}

pub fn has_ending(name: &str) -> bool {
    !split_ending(name.trim()).1.is_empty()
}

fn lower(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}

/// The file's name in lower case, without its folders and its ending.
pub fn stem_of(path: &str) -> String {
    lower(split_ending(path.rsplit('/').next().unwrap_or(path)).0.trim())
}

fn is_front(word: &str) -> bool {
    is_among(|words| &words.scans.fronts, word)
}

fn is_back(word: &str) -> bool {
    is_among(|words| &words.scans.backs, word)
}

fn is_word_for_page(word: &str) -> bool {
    is_among(|words| &words.scans.pages, word)
}

fn is_side(word: &str) -> bool {
    pattern!("^[a-z]$").is_match(word) || is_front(word) || is_back(word)
}

/// The ids that a folded name would be a page or a side of.
fn wholes_of(name: &str) -> Vec<&str> {
    let mut wholes = Vec::new();
    // A side needs no mark before it where the id ends in a digit, as in 210a.
    if let Some(found) = pattern!(r"^(.*\d|.+ )(\p{L}+)$").captures(name)
        && is_side(&found[2])
    {
        wholes.push(name[..found[1].len()].trim_end());
    }
    let numbered = wholes.first().copied().unwrap_or(name);
    if let Some(found) = pattern!(r"^(.+) (\p{L}*)\d{1,5}$").captures(numbered)
        && (found[2].is_empty() || is_word_for_page(&found[2]))
    {
        let whole = &numbered[..found[1].len()];
        wholes.push(whole);
        wholes.extend(whole.rsplit_once(' ').filter(|(_, last)| is_word_for_page(last)).unzip().0);
    }
    wholes
}

/// Numbers go by their value, and a front before its back.
fn natural_order(path: &str) -> Vec<(u64, String)> {
    let name = folded(split_ending(path).0);
    let parts = pattern!(r"[0-9]+|[^0-9 ]+").find_iter(&name).map(|part| part.as_str());
    let parts =
        parts.filter(|part| part.len() == 1 || !is_word_for_page(part)).map(|part| match part {
            word if is_front(word) => (0, String::new()),
            word if is_back(word) => (u64::MAX, String::new()),
            part => part.parse().map_or((u64::MAX, part.into()), |number| (number, String::new())),
        });
    parts.collect()
}

/// A scan may be saved as a PDF, but a recording is no other form of a picture.
fn could_stand_for(file: &str, typed: &str) -> bool {
    let is_seen = |name: &str| {
        let medium = media_type_of(name).and_then(Medium::of_media_type);
        medium.map(|medium| matches!(medium, Medium::Image | Medium::Text))
    };
    is_seen(file).zip(is_seen(typed)).is_none_or(|(one, other)| one == other)
}

impl<'a> Names<'a> {
    pub fn new(paths: impl Iterator<Item = &'a str>) -> Self {
        let (by_stem, by_id) = Default::default();
        let mut names = Self { paths: paths.collect(), by_stem, by_id };
        for position in 0..names.paths.len() {
            names.add(position);
        }
        names
    }

    fn add(&mut self, position: usize) {
        let path = self.paths[position];
        self.by_stem.entry(stem_of(path)).or_default().push(position);
        let mut folders: Vec<_> = path.split('/').map(folded).collect();
        folders.pop();
        let (stem, mut ids) = (folded(&stem_of(path)), Vec::new());
        // An id may have slashes, which then stand for folders.
        for start in 0..=folders.len() {
            let above: String = folders[start..].iter().map(|name| format!("{name} ")).collect();
            ids.push((format!("{above}{stem}"), Way::Id));
            ids.extend(wholes_of(&stem).iter().map(|whole| (format!("{above}{whole}"), Way::Page)));
            for end in start..folders.len() {
                ids.push((folders[start..=end].join(" "), Way::Folder));
            }
        }
        ids.sort();
        ids.dedup_by(|later, first| later.0 == first.0);
        for (id, way) in ids.into_iter().filter(|(id, _)| !id.is_empty()) {
            self.by_id.entry(id).or_default().push((position, way));
        }
    }

    /// In the order of their pages.
    pub fn of_id(&self, id: &str) -> Vec<(usize, Way)> {
        let mut files = self.by_id.get(&folded(id)).cloned().unwrap_or_default();
        files.sort_by_cached_key(|&(position, way)| {
            let path = self.paths[position];
            let name = path.rsplit('/').next().unwrap_or(path);
            let is_in_folder = way == Way::Folder;
            (is_in_folder, natural_order(if is_in_folder { path } else { name }))
        });
        files
    }

    /// The files that fit a name or a path best. A path from another computer has more folders than
    /// the file's, and a bare name has fewer, but no folder may differ.
    fn of_path(&self, typed: &str) -> Vec<usize> {
        let parts = |path: &str| -> Vec<String> {
            let parts = path.rsplit(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
            parts.map(|part| lower(part.trim())).collect()
        };
        let wanted = parts(typed);
        let Some(name) = wanted.first() else { return Vec::new() };
        let stems = [name.as_str(), split_ending(name).0];
        let mut ranked = Vec::new();
        for &position in stems.iter().filter_map(|stem| self.by_stem.get(*stem)).flatten() {
            let (path, own) = (self.paths[position], parts(self.paths[position]));
            let has_same_folders = own.iter().zip(&wanted).skip(1).all(|(own, other)| own == other);
            if has_same_folders && could_stand_for(path, name) {
                let (depth, is_whole) = (own.len().min(wanted.len()), own.len() <= wanted.len());
                let is_spelt_so = typed.ends_with(path.rsplit('/').next().unwrap_or(path));
                ranked.push(((depth, is_whole, own[0] == *name, is_spelt_so), position));
            }
        }
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        let mut found: Vec<_> =
            ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|one| one.1).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    fn look_up(&self, name: &str) -> Lookup {
        let mut files = self.of_path(name);
        if files.is_empty() {
            // A link in a spreadsheet has %20 for a space.
            files = self.of_path(&percent_decode_str(name).decode_utf8_lossy());
        }
        if !files.is_empty() {
            return Lookup::OneOf(files);
        }
        let as_id = if media_type_of(name).is_some() { Vec::new() } else { self.of_id(name) };
        if as_id.is_empty() { Lookup::Missing } else { Lookup::AsId(as_id) }
    }

    /// Each name in a cell. A mark parts two names only where it is not in a file's own name.
    pub fn in_cell<'t>(&self, cell: &'t str) -> Vec<(&'t str, Lookup)> {
        const MARKS: [&[char]; 3] = [&[';', '|', '\n'], &[','], &[' ']];
        let cell = cell.trim().trim_matches('"');
        for marks in MARKS {
            let parts: Vec<_> = cell.split(marks).filter(|part| !part.trim().is_empty()).collect();
            let is_list = marks == MARKS[0] || parts.iter().all(|part| has_ending(part));
            let is_one_name = || {
                let name = cell.rsplit(['/', '\\']).next().unwrap_or(cell);
                name.contains(marks) && self.look_up(cell) != Lookup::Missing
            };
            if cell.contains(marks) && is_list && !is_one_name() {
                return parts.into_iter().flat_map(|part| self.in_cell(part)).collect();
            }
        }
        vec![(cell, self.look_up(cell))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_id(id: &str, paths: &str) -> String {
        let names = Names::new(paths.split('|'));
        Vec::from_iter(names.of_id(id).iter().map(|(at, _)| names.paths[*at])).join("|")
    }

    fn in_cell(cell: &str, paths: &str) -> String {
        let names = Names::new(paths.split('|'));
        let shown = |(name, lookup): (&str, Lookup)| match lookup {
            Lookup::OneOf(all) => {
                Vec::from_iter(all.iter().map(|at| names.paths[*at])).join(" or ")
            }
            Lookup::AsId(all) => Vec::from_iter(all.iter().map(|one| names.paths[one.0])).join("|"),
            Lookup::Missing => format!("no {name}"),
        };
        Vec::from_iter(names.in_cell(cell).into_iter().map(shown)).join("|")
    }

    #[test]
    fn an_id_has_its_pages_and_sides_in_their_order() {
        for (id, wanted, others) in [
            ("P-1", "p-1.JPG|P-1_2.tif|P_1 page 9.png|P-1-p10.jpg", "P-10.jpg|P-12_1.jpg|XP-1.jpg"),
            ("210", "210_front.jpg|210_back.jpg", "2101.jpg|210_draft.jpg|210ab.jpg"),
            ("7", "7a.jpg|7b.jpg", "77.jpg"),
            ("A 3", "A_3_01r.tif|A_3_01v.tif|A_3_2 Vorderseite.tif|A_3_2 Rückseite.tif", "x"),
            ("MS 4", "box/MS-4/2.jpg|box/MS-4/10.jpg", "box/MS-40/1.jpg"),
            ("1987/5", "1987_5.jpg", "1987.jpg|5.jpg"),
            ("1987/5", "1987/5.jpg", "1988/5.jpg"),
        ] {
            let all: Vec<_> = wanted.rsplit('|').chain([others]).collect();
            assert_eq!(of_id(id, &all.join("|")), wanted);
        }
    }

    #[test]
    fn a_cell_finds_its_files_however_it_spells_them() {
        let paths = "box1/1.jpg|box2/1.jpg|INV1.TIF|a, b.jpg|Mühle.png|x.jpg|thumbs/x.jpg|t.mp3|\
                     K_1.jpg|K_2.jpg";
        for (cell, wanted) in [
            ("inv1.jpg", "INV1.TIF"),
            ("inv1", "INV1.TIF"),
            (r"C:\Scans\Box2\1.JPG", "box2/1.jpg"),
            (r"box1\1.jpg; box2/1.jpg;", "box1/1.jpg|box2/1.jpg"),
            ("1.jpg", "box1/1.jpg or box2/1.jpg"),
            ("box3/1.jpg", "no box3/1.jpg"),
            ("a, b.jpg | x.jpg, gone.jpg inv1.tif", "a, b.jpg|x.jpg|no gone.jpg|INV1.TIF"),
            ("file:///D:/Mu%CC%88hle.png", "Mühle.png"),
            ("t.jpg", "no t.jpg"),
            ("K", "K_1.jpg|K_2.jpg"),
            ("see box 4", "no see box 4"),
        ] {
            assert_eq!(in_cell(cell, paths), wanted);
        }
    }
}
