//! Looks at the files in a folder, and notes which fields each group of them has.

use crate::model::config::{Conventions, Group};
use crate::model::node::Field;
use crate::model::problem::Problem;
use crate::model::row::Row;
use crate::model::row::Sink;
use crate::model::term::recognise;
use crate::pipeline::mapping::typed_values;
use crate::pipeline::sources;
use crate::pipeline::sources::FileType;
use crate::pipeline::sources::SourceFile;
use crate::pipeline::sources::Tooling;
use crate::pipeline::standards::Reading;
use crate::plumbing::pattern::pattern;
use std::collections::{BTreeMap, HashMap};

/// A longer value is kept only by its beginning, and can be no id.
pub const LONGEST_ID: usize = 200;

#[derive(Default)]
pub struct FieldSurvey {
    pub name: String,
    /// The first value in each row that fills it, with the row's position.
    pub values: Vec<(usize, Box<str>)>,
    /// In how many rows it has several.
    pub lists: usize,
    /// How often each run of marks stands between two values.
    pub separators: HashMap<String, usize>,
}

impl FieldSurvey {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(_, text)| &**text)
    }

    pub fn in_row(&self, row: usize) -> Option<&str> {
        Some(&self.values[self.values.binary_search_by_key(&row, |(at, _)| *at).ok()?].1)
    }

    /// Whether this holds for nine values in ten.
    pub fn mostly(&self, holds: impl Fn(&str) -> bool) -> bool {
        10 * self.texts().filter(|text| holds(text)).count() >= 9 * self.values.len()
    }
}

/// Files that one entry of `sources` can serve.
#[derive(Default)]
pub struct FileGroup {
    pub files: Vec<String>,
    pub file_type: Option<FileType>,
    pub rows: usize,
    /// Some file holds several records, so that its path cannot name them.
    pub needs_id: bool,
    /// The key that holds the list of records.
    pub records: Option<String>,
    pub fields: Vec<FieldSurvey>,
    positions: HashMap<String, usize>,
}

impl FileGroup {
    pub fn field(&self, name: &str) -> Option<&FieldSurvey> {
        self.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }

    fn entry(&mut self, name: String) -> &mut FieldSurvey {
        let position = *self.positions.entry(name).or_insert_with_key(|name| {
            self.fields.push(FieldSurvey { name: name.clone(), ..FieldSurvey::default() });
            self.fields.len() - 1
        });
        &mut self.fields[position]
    }

    fn note(&mut self, values: &Row) {
        let row = self.rows;
        self.rows += 1;
        for (name, text) in typed_values(values) {
            let field = self.entry(name);
            match field.values.last() {
                Some((last, _)) if *last == row => field.lists += 1,
                _ => field
                    .values
                    .push((row, text.chars().take(LONGEST_ID + 1).collect::<String>().into())),
            }
            for marks in pattern!(r"[|~^;]*\|[|~^;]*|[;~^]{2,}|[;；]").find_iter(&text) {
                *field.separators.entry(marks.as_str().into()).or_default() += 1;
            }
        }
    }

    fn absorb(&mut self, other: Self) {
        let earlier_rows = self.rows;
        self.files.extend(other.files);
        (self.rows, self.needs_id) = (self.rows + other.rows, self.needs_id || other.needs_id);
        (self.file_type, self.records) = (other.file_type, other.records);
        for theirs in other.fields {
            let ours = self.entry(theirs.name);
            ours.values
                .extend(theirs.values.into_iter().map(|(row, text)| (earlier_rows + row, text)));
            ours.lists += theirs.lists;
            for (marks, count) in theirs.separators {
                *ours.separators.entry(marks).or_default() += count;
            }
        }
    }

    /// The list of records, if the row is only a wrapper around that.
    fn wrapped<'r>(&self, row: &'r Row) -> Option<&'r Field<'r>> {
        let is_list = |entry: &&Field| {
            let items = entry.node.items();
            entry.node.is_list()
                && !items.is_empty()
                && items.iter().all(|item| item.fields().len() > 2)
        };
        let is_wrapper = row.alone
            && self.records.is_none()
            && row.fields.iter().all(|entry| recognise(&entry.key).is_none());
        row.fields
            .iter()
            .filter(|_| is_wrapper)
            .filter(is_list)
            .max_by_key(|entry| entry.node.items().len())
    }
}

impl Sink for FileGroup {
    fn row(&mut self, row: Row) {
        // XML needs no mapping, unless nothing names its records.
        let is_named =
            row.alone || row.own_id.is_some() || row.harvested.is_some() || row.original.is_some();
        if self.file_type == Some(FileType::Xml) && is_named {
            return;
        }
        if let Some(list) = self.wrapped(&row) {
            (self.records, self.needs_id) = (Some(list.key.to_string()), true);
            for item in list.node.items() {
                self.note(&Row { fields: item.fields().to_vec(), ..Row::default() });
            }
            return;
        }
        self.needs_id |= !row.alone;
        self.note(&row);
    }

    fn problem(&mut self, _: Problem) {}
}

/// A file that cannot be read is left for the trial build to report.
pub fn survey(files: &[SourceFile]) -> Vec<FileGroup> {
    let mut groups = BTreeMap::<_, FileGroup>::new();
    let unmapped = Group::unnamed(&Conventions { normalise: true, ..Conventions::default() });
    let is_wanted = |name: &str| unmapped.uses(name);
    let reading = Reading::new(&unmapped.layout, &is_wanted);
    for file in files {
        let Some(kind) = FileType::of(file.name(), FileType::export(file.name()).is_some()) else {
            continue;
        };
        let Ok(input) = sources::load(file) else { continue };
        if Tooling::of(file.name(), kind)
            .is_some_and(|tooling| !tooling.holds_records(&input, kind, &reading))
        {
            continue;
        }
        let mut found = FileGroup {
            files: vec![file.place.file.to_string()],
            file_type: Some(kind),
            ..FileGroup::default()
        };
        if sources::read(&input, kind, &reading, &mut found).is_ok() && found.rows > 0 {
            // Each sheet has its own columns; other files of one kind tend to share their keys.
            let stands_alone = kind.is_table() || kind == FileType::Xml || found.records.is_some();
            let extension = file.name().rsplit('.').next().unwrap_or_default().to_owned();
            groups
                .entry((stands_alone.then(|| file.place.file.clone()), extension))
                .or_default()
                .absorb(found);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    // A pattern must come after the single files that it would also match.
    groups.sort_by_key(|group| group.files.len() > 1);
    groups
}
