//! Looks at the files in a folder, and notes which fields each group of them has.

use crate::model::config::Group;
use crate::model::node::Field;
use crate::model::problem::Problem;
use crate::model::term::recognise;
use crate::pipeline::read;
use crate::pipeline::read::{FileType, Reading, Row, Sink, SourceFile, Tooling};
use crate::plumbing::html::looks_like_html;
use std::collections::{BTreeMap, HashSet};

pub const SEPARATORS: [&str; 3] = ["||", "|", ";"];

#[derive(Default)]
pub struct FieldSurvey {
    pub name: String,
    /// In how many rows it is filled.
    pub filled: usize,
    pub distinct: HashSet<u64>,
    pub longest: usize,
    /// How many values hold each of [`SEPARATORS`].
    pub separated: [usize; 3],
    pub has_html: bool,
}

/// Files that one entry of `sources` can serve.
#[derive(Default)]
pub struct FileGroup {
    pub files: Vec<String>,
    pub is_table: bool,
    pub rows: usize,
    /// Some file holds several records, so that its path cannot name them.
    pub needs_id: bool,
    /// The key that holds the list of records.
    pub records: Option<String>,
    pub fields: Vec<FieldSurvey>,
}

impl FileGroup {
    pub fn field(&self, name: &str) -> Option<&FieldSurvey> {
        self.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }

    fn entry(&mut self, name: &str) -> &mut FieldSurvey {
        let position =
            self.fields.iter().position(|field| field.name == name).unwrap_or(self.fields.len());
        if position == self.fields.len() {
            self.fields.push(FieldSurvey { name: name.to_owned(), ..FieldSurvey::default() });
        }
        &mut self.fields[position]
    }

    fn note(&mut self, prefix: &str, entries: &[Field], seen: &mut HashSet<String>) {
        for entry in entries {
            let name = format!("{prefix}{}", entry.key.trim());
            for item in entry.node.items().iter().filter(|item| !item.is_blank()) {
                let Some((text, _)) = item.tagged_text() else {
                    self.note(&format!("{name}."), item.fields(), seen);
                    continue;
                };
                let field = self.entry(&name);
                if seen.insert(name.clone()) {
                    field.filled += 1;
                    field.distinct.insert(xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
                }
                field.longest = field.longest.max(text.len());
                field.has_html |= looks_like_html(text);
                SEPARATORS
                    .iter()
                    .zip(&mut field.separated)
                    .for_each(|(separator, count)| *count += usize::from(text.contains(separator)));
            }
        }
    }

    fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
        (self.rows, self.needs_id) = (self.rows + other.rows, self.needs_id || other.needs_id);
        (self.is_table, self.records) = (other.is_table, other.records);
        for theirs in other.fields {
            let ours = self.entry(&theirs.name);
            (ours.filled, ours.longest, ours.has_html) = (
                ours.filled + theirs.filled,
                ours.longest.max(theirs.longest),
                ours.has_html || theirs.has_html,
            );
            ours.distinct.extend(theirs.distinct);
            ours.separated
                .iter_mut()
                .zip(theirs.separated)
                .for_each(|(count, more)| *count += more);
        }
    }
}

impl Sink for FileGroup {
    fn row(&mut self, row: Row) {
        let is_list = |entry: &&Field| {
            let items = entry.node.items();
            entry.node.is_list()
                && !items.is_empty()
                && items.iter().all(|item| item.fields().len() > 2)
        };
        let is_wrapper = row.alone
            && self.records.is_none()
            && row.fields.iter().all(|entry| recognise(&entry.key).is_none());
        if let Some(list) = row
            .fields
            .iter()
            .filter(is_list)
            .max_by_key(|entry| entry.node.items().len())
            .filter(|_| is_wrapper)
        {
            self.records = Some(list.key.to_string());
            return list.node.items().iter().for_each(|item| {
                self.row(Row { fields: item.fields().to_vec(), ..Row::default() })
            });
        }
        self.rows += 1;
        self.needs_id |= !row.alone;
        self.note("", &row.fields, &mut HashSet::new());
    }

    fn problem(&mut self, _: Problem) {}
}

/// XML needs no mapping, and is only counted.
pub fn survey(files: &[SourceFile], problems: &mut Vec<Problem>) -> (Vec<FileGroup>, usize) {
    let mut groups = BTreeMap::<_, FileGroup>::new();
    let mut xml_files = 0;
    let unmapped = Group::default();
    let reading = Reading {
        layout: &unmapped.layout,
        declared_formats: &[],
        is_named: false,
        look_up_sheets: &[],
        is_wanted: &|name| unmapped.uses(name),
    };
    for (file, kind) in files.iter().filter_map(|file| {
        Some((file, FileType::of(file.name(), FileType::export(file.name()).is_some())?))
    }) {
        if let Some(tooling) = Tooling::of(file.name(), kind)
            && !read::load(file).is_ok_and(|input| tooling.holds_records(&input, kind, &reading))
        {
            continue;
        }
        if kind == FileType::Xml {
            xml_files += 1;
            continue;
        }
        let mut found = FileGroup {
            files: vec![file.place.file.to_string()],
            is_table: kind.is_table(),
            ..FileGroup::default()
        };
        let outcome =
            read::load(file).and_then(|input| read::read(&input, kind, &reading, &mut found));
        if let Err(problem) = outcome {
            problems.push(problem.in_file(&file.place).into_warning());
        } else if found.rows > 0 {
            // Each sheet has its own columns; other files of one kind tend to share their keys.
            let alone =
                (kind.is_table() || found.records.is_some()).then(|| file.place.file.clone());
            let extension = file.name().rsplit('.').next().unwrap_or_default().to_owned();
            groups.entry((alone, extension)).or_default().absorb(found);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    // A pattern must come after the single files that it would also match.
    groups.sort_by_key(|group| group.files.len() > 1);
    (groups, xml_files)
}
