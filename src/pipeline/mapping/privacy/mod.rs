//! Keeps what a source marks as private out of its item. It runs before anything else looks at a
//! row, so no later step, and no format, ever sees it. `docs/privacy.md` lists the marks.

pub use crate::pipeline::mapping::marks as fields;
pub use crate::pipeline::standards::original::screen as xml;

use super::{Mapper, crosswalk};
use crate::model::held_back::Held;
use crate::model::item::Content;
use crate::model::problem::{Problem, Topic, counted, quoted};
use crate::pipeline::sources::xml::{Omissions, marks, parse, standalone_without};
use crate::pipeline::sources::{FileType, Original, Row};
pub use fields::is_mark;
use xml::Verdict;

const PUBLISH: &str =
    "Nothing to do, unless the marks mean something else here: then set `publish_private: true`.";

/// The row gives no item. The reason is counted and reported already.
pub struct Withheld;

/// For a row that is no record: takes its private values out, and says whether the rest is public.
pub fn keep_public(row: &mut Row, file_type: FileType) -> bool {
    fields::remove_private_values(&mut row.fields);
    fields::row_mark(row, file_type).is_none()
}

impl Mapper<'_> {
    fn honours_marks(&self) -> bool {
        !self.scope.group.publish_private.unwrap_or(self.scope.config.publish_private)
    }

    /// For a record in a richer format: gives the row its Dublin Core, and returns what to serve.
    pub fn screen_original(&mut self, row: &mut Row) -> Result<Option<Content>, Withheld> {
        let Some(Original { format, root }) = row.original else { return Ok(None) };
        let omissions = match self.honours_marks().then(|| xml::screen(root)) {
            None => Omissions::default(),
            Some(Verdict::Held(kind)) => {
                return Err(self.hold(kind, "its format's own mark", row.line));
            }
            Some(Verdict::Public { omissions, marked }) => {
                self.note_parts(marked, row.line);
                omissions
            }
        };
        let payload = standalone_without(root, Some(format), &omissions);
        if omissions.is_empty() {
            crosswalk::derive(root, format, row);
        } else {
            // The crosswalk reads the copy, and so cannot come upon what was cut.
            let copy = payload.xml.to_string();
            let public = parse(&copy).map_err(|problem| {
                self.problems.push(problem.on_line(row.line));
                Withheld
            })?;
            crosswalk::derive(public.root_element(), format, row);
        }
        // A record that is a whole file is named by its path; one in a collection, by itself.
        if root.parent_element().is_none() {
            row.own_id = None;
        }
        if self.honours_marks() && marks::is_deleted(root) {
            self.hold(Held::SuppressedRecords, "its format's mark for a deletion", row.line);
            return Ok(Some(Content::Deleted(format.prefix.clone())));
        }
        Ok(Some(Content::Original(format.prefix.clone(), payload)))
    }

    pub fn screen_fields(&mut self, row: &mut Row) -> Result<(), Withheld> {
        if !self.honours_marks() {
            return Ok(());
        }
        if let Some((kind, key)) = fields::row_mark(row, self.scope.file_type) {
            return Err(self.hold(kind, &format!("its field {}", quoted(key)), row.line));
        }
        let removed = fields::remove_private_values(&mut row.fields);
        self.note_parts(removed, row.line);
        Ok(())
    }

    fn hold(&mut self, kind: Held, reason: &str, line: usize) -> Withheld {
        self.out.held_back.add(kind, 1);
        self.may_be_stray = false;
        let problem = if kind == Held::Drafts {
            let cause = format!("the record is marked as a draft by {reason}, and is left out");
            let fix = "To publish it, remove the mark. If the field means something else here, \
                       set `publish_private: true`.";
            Problem::warning(Topic::Draft, cause, fix)
        } else {
            Problem::note(Topic::HeldBack, format!("the record is held back by {reason}"), PUBLISH)
        };
        self.problems.push(problem.on_line(line));
        Withheld
    }

    fn note_parts(&mut self, mut names: Vec<String>, line: usize) {
        if names.is_empty() {
            return;
        }
        let parts = counted(names.len(), "private part");
        self.out.held_back.add(Held::PrivateParts, names.len());
        names.sort();
        names.dedup();
        let cause = format!("the record is published without {parts}: {}", names.join(", "));
        self.problems.push(Problem::note(Topic::HeldBack, cause, PUBLISH).on_line(line));
    }
}
