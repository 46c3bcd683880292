//! Takes the rows of one file through the steps of the mapping.

use super::access::admit::Admission;
use super::access::left_out::LeftOut;
use super::access::names;
use super::access::stated::is_stated;
use super::content::identity::{Name, NoName, Unnamed};
use super::content::statements::Said;
use super::content::{header, identity, pages, remains, sets, statements, totals};
use super::fields::columns::{Cells, Columns};
use super::fields::{old_headings, presence};
use super::no_item;
use super::scope::Scope;
use super::table::TableNotes;
use super::tally::{Child, LeftOutRow, Mapped};
use crate::model::config::SetLabel;
use crate::model::elements::Elements;
use crate::model::held_back::Held;
use crate::model::item::{Content, Item, Source, has_dublin_core};
use crate::model::node::Field;
use crate::model::problem::{Place, Problem};
use crate::model::protocol::{Identifier, SetSpec};
use crate::model::row::{Export, Original, Row, Sink};
use crate::model::statement::Statement;
use crate::model::term::{RECORD_ID, Term};
use crate::pipeline::sources::FileType;
use std::collections::HashSet;

pub struct FileMapping<'m> {
    scope: Scope<'m>,
    /// Those of the present table.
    columns: &'m mut Columns,
    hidden_columns: HashSet<String>,
    notes: TableNotes<'m>,
    /// That of the last row, or of the present table if it has had none.
    place: Place,
    /// Nothing so far says that the file is meant to hold records.
    may_be_stray: bool,
    has_other_content: bool,
    /// The file is this export, but no entry of `sources` names it.
    unnamed_export: Option<Export>,
    unnamed: Vec<Unnamed>,
    /// Rows that may be the pages of one that is yet to come.
    waiting: Vec<Row<'static>>,
    problems: Vec<Problem>,
    out: &'m mut Mapped,
}

impl Sink for FileMapping<'_> {
    fn table(&mut self, sheet: Option<&str>, headings: &[&str]) {
        self.end_table();
        self.columns.begin(headings, self.scope);
        self.hidden_columns.clear();
        self.place.sheet = sheet.map(Into::into);
        self.notes = TableNotes::new(&self.place, self.columns, self.scope);
        if let Some(number) = self.scope.group_number
            && self.scope.file_type.is_table()
            && !self.scope.group.is_undecided
        {
            let (headings, group) = (&self.columns.of_table, self.scope.group);
            self.out.presence.entry(number).or_default().note_table(headings, group);
            for problem in presence::missing_filters(headings, group) {
                self.problem(problem.on_line(0));
            }
        }
    }

    fn row(&mut self, row: Row) {
        if row.looks_like_totals {
            self.columns.learn(&row, self.scope);
            let cells = Cells { row: &row, columns: self.columns, scope: self.scope };
            if !totals::is_record(cells, self.notes.rows() + self.waiting.len()) {
                return self.problem(totals::note(row.line));
            }
        }
        let children = &self.scope.group.children;
        if self.scope.file_type.is_table() && pages::must_wait(children, &row) {
            let Row { line, visibility, fields, .. } = row;
            let fields = fields.into_iter().map(Field::into_owned).collect();
            return self.waiting.push(Row { line, visibility, fields, ..Row::default() });
        }
        if !self.waiting.is_empty() {
            self.columns.learn(&row, self.scope);
            let cells = Cells { row: &row, columns: self.columns, scope: self.scope };
            let whole = if pages::ends_pages(children, &row) {
                identity::name(cells, &mut Vec::new()).ok()
            } else {
                None
            };
            self.take_waiting(whole.map(|name| name.identifier));
        }
        self.take(row, None);
    }

    fn problem(&mut self, problem: Problem) {
        self.problems.push(problem.in_file(&Place { row: 0, ..self.place.clone() }));
    }

    fn export(&mut self, export: Export) {
        if self.scope.group_number.is_none() {
            self.unnamed_export = Some(export);
        }
    }

    fn private_address(&mut self, address: &str) {
        self.has_other_content = true;
        self.out.private_addresses.push(address.into());
    }

    fn set_label(&mut self, spec: &str, label: SetLabel) {
        self.has_other_content = true;
        if let Some(spec) = SetSpec::from_names(spec.split(':'), |_, _| ()) {
            self.out.set_labels.insert(spec, label);
        }
    }
}

impl<'m> FileMapping<'m> {
    /// `rows_before` counts those of the file's sheets that other entries have taken.
    pub fn new(
        scope: Scope<'m>,
        rows_before: u32,
        columns: &'m mut Columns,
        out: &'m mut Mapped,
    ) -> Self {
        columns.begin(&[], scope);
        let is_surely_records = matches!(scope.file_type, FileType::Yaml | FileType::Xml);
        Self {
            scope,
            notes: TableNotes::new(scope.file, columns, scope),
            columns,
            hidden_columns: HashSet::new(),
            place: Place { row: rows_before, ..scope.file.clone() },
            may_be_stray: scope.group_number.is_none() && !is_surely_records,
            has_other_content: false,
            unnamed_export: None,
            unnamed: Vec::new(),
            waiting: Vec::new(),
            problems: Vec::new(),
            out,
        }
    }

    fn take_waiting(&mut self, whole: Option<Identifier>) {
        for row in std::mem::take(&mut self.waiting) {
            self.take(row, whole.clone());
        }
    }

    /// `whole` is the item whose page the row is by its position.
    fn take(&mut self, mut row: Row, whole: Option<Identifier>) {
        (self.place.row, self.place.line) = (self.place.row + 1, row.line);
        let mut problems = std::mem::take(&mut row.problems);
        let components = self.map(row, whole, &mut problems);
        self.problems.extend(problems.into_iter().map(|problem| problem.in_file(&self.place)));
        for component in components {
            self.take(component, None);
        }
    }

    /// The steps from a row to its item. It gives the rows of the item's components.
    fn map(
        &mut self,
        mut row: Row,
        whole: Option<Identifier>,
        problems: &mut Vec<Problem>,
    ) -> Vec<Row<'static>> {
        let scope = self.scope;
        self.columns.learn(&row, self.scope);
        self.notes.note_typed(&row, self.columns);
        if scope.group.is_undecided {
            // A review shows the row to those who are to decide.
            self.notes.trace(&row, &self.place, (None, None), false);
            return Vec::new();
        }
        if let Some(number) = scope.group_number {
            self.out.presence.entry(number).or_default().note_row(Cells {
                row: &row,
                columns: self.columns,
                scope,
            });
            presence::near_misses(&row, self.columns, problems);
        }

        // 1. Only what may be published goes on.
        let admission = Admission {
            scope,
            columns: self.columns,
            warned_of: &mut self.hidden_columns,
            held_back: &mut self.out.held_back,
            problems,
        };
        let mut admitted = admission.admit(&mut row);
        self.notes.note_what_is_left(&row, self.columns);

        // 2. Even a row that is left out has a name, which other files may share. What is wrong
        // with its name matters only if it becomes an item.
        let mut naming_problems = Vec::new();
        let cells = Cells { row: &row, columns: self.columns, scope };
        let name = identity::name(cells, &mut naming_problems);
        let own_name = name.as_ref().ok();
        let parent = whole.or_else(|| identity::parent(cells, own_name, &mut naming_problems));
        let mut names = own_name.map(|name| &name.identifier).into_iter().chain(&parent);
        if names.any(|identifier| scope.config.is_withdrawn(identifier)) {
            // No mistake in the row may hold a takedown up.
            problems.clear();
            admitted = Err(LeftOut::Held(Held::WithdrawnRecords));
        }
        let names = (own_name.map(|name| &name.identifier), parent.as_ref());
        self.notes.trace(&row, &self.place, names, admitted.is_ok());
        if let Err(reason) = admitted {
            self.leave_out(reason, &row, name.ok(), parent);
            return Vec::new();
        }

        if let Some(number) = scope.group_number {
            self.out.presence.entry(number).or_default().note_templates(&row, scope.group);
        }

        let unmapped = old_headings::losses(cells);
        if !unmapped.is_empty() {
            self.may_be_stray = false;
            problems.extend(unmapped);
            return Vec::new();
        }

        // 3. Its columns and rules give statements.
        let Said { statements, problems: of_values } = statements::of(cells, own_name, &self.place);
        problems.extend(of_values);

        // 4. It is a part of another row's item, or an item of its own.
        let deleted_in = header::deletion(cells, problems);
        if let Some(parent) = parent {
            self.may_be_stray = false;
            self.out.note_unpublished_fields(cells, &self.place);
            self.notes.note_public(cells);
            if deleted_in.is_none() {
                let own = name.ok().map(|name| name.identifier);
                self.out.children.push(Child {
                    own,
                    parent,
                    place: self.place.clone(),
                    statements,
                });
            }
            return Vec::new();
        }
        self.may_be_stray &= deleted_in.is_none() && !has_dublin_core(&statements);
        let Some(content) =
            deleted_in.map(Content::Deleted).or_else(|| content(&row, &statements, scope))
        else {
            if scope.group.skips_empty_rows {
                self.out.filtered += 1;
                self.out.unstated.extend(name.map(|name| (name.identifier, self.place.clone())));
            } else {
                problems.push(no_item::empty_row(&row, scope));
            }
            return Vec::new();
        };
        self.out.note_unpublished_fields(cells, &self.place);
        self.notes.note_public(cells);
        problems.append(&mut naming_problems);
        match name {
            Ok(name) => return self.add_item(row, name, content, statements, problems),
            Err(NoName::Illegal(problem)) => problems.push(problem),
            // An id that is no single value has its own error.
            Err(NoName::Missing) if problems.iter().any(Problem::is_error) => {}
            Err(NoName::Missing) => Unnamed::add(&mut self.unnamed, &row, &self.place),
        }
        Vec::new()
    }

    fn leave_out(
        &mut self,
        reason: LeftOut,
        row: &Row,
        name: Option<Name>,
        parent: Option<Identifier>,
    ) {
        match reason {
            LeftOut::Held(kind) => self.out.held_back.add(kind, 1),
            LeftOut::Filtered => self.out.filtered += 1,
            LeftOut::Faulty => {}
        }
        self.may_be_stray &= reason == LeftOut::Filtered;

        let cells = Cells { row, columns: self.columns, scope: self.scope };
        if let (Some(name), None) = (&name, &parent)
            && !is_stated(reason, cells)
        {
            self.out.unstated.push((name.identifier.clone(), self.place.clone()));
        }
        self.out.left_out.push(LeftOutRow {
            reason,
            place: self.place.clone(),
            aliases: remains::aliases(cells, name.as_ref(), &self.place),
            name: name.map(|name| (name.identifier, name.naming)),
            // Only a parent can lose something with the row.
            elements: if parent.is_some() { remains::elements(cells) } else { Elements::default() },
            parent,
            likeness: remains::likeness_of(cells),
        });
    }

    /// Gives the statements their header.
    fn add_item(
        &mut self,
        row: Row,
        name: Name,
        content: Content,
        statements: Vec<Statement>,
        problems: &mut Vec<Problem>,
    ) -> Vec<Row<'static>> {
        let cells = Cells { row: &row, columns: self.columns, scope: self.scope };
        let defaults = match content {
            Content::Deleted(_) => Said::default(),
            _ => statements::defaults(cells, &name, &self.place),
        };
        problems.extend(defaults.problems);
        let is_original = matches!(content, Content::Original(..));
        if is_original && !statements.iter().any(describes) {
            problems.push(no_item::nothing_to_derive(row.line));
        }
        let (sets, sets_from) = sets::of(cells, &mut self.out.row_labels, problems);
        let mut item = Item {
            declared: header::datestamp(cells, problems),
            about: header::containers(cells, &name.identifier, problems),
            distinction: identity::distinction(cells, problems),
            identifier: name.identifier,
            naming: name.naming,
            place: self.place.clone(),
            source: if row.harvested.is_some() { Source::Harvested } else { Source::Local },
            sets,
            sets_from,
            content,
            statements,
            defaults: defaults.statements.into(),
            likeness: remains::likeness_of(cells),
            scans: None,
            withheld: row.withheld,
            group: self.scope.group_number,
        };
        if !item.keeps_order() {
            item.statements.sort_by_key(|statement| statement.term);
        }
        let components =
            if is_original { components_of(&item, row.components, self.scope) } else { Vec::new() };
        self.out.items.push(item);
        components
    }

    /// The file that was read does not end with a line break.
    pub fn note_open_end(&mut self) {
        if matches!(self.scope.file_type, FileType::Delimited | FileType::Yaml) {
            self.out.unterminated.push(self.place.clone());
        }
    }

    fn end_table(&mut self) {
        self.take_waiting(None);
        let next = TableNotes::new(&self.place, &Columns::default(), self.scope);
        let notes = std::mem::replace(&mut self.notes, next);
        self.problems.extend(notes.finish(self.columns, self.out));
    }

    /// `outcome` is the reader's. It gives the number of the file's rows so far.
    pub fn finish(mut self, outcome: Result<(), Problem>) -> u32 {
        self.end_table();
        let rows = self.place.row;
        self.report(outcome);
        rows
    }

    fn report(mut self, outcome: Result<(), Problem>) {
        if self.scope.group.is_undecided {
            return self.out.problems.push(names::undecided(self.scope));
        }
        if let Some(export) = self.unnamed_export {
            return self.out.problems.push(presence::no_entry(export.name, self.scope.file));
        }
        let has_rows = self.place.row > 0 || self.has_other_content;
        if let Err(problem) = outcome {
            self.problem(problem);
        } else if !has_rows || self.may_be_stray {
            return self.pass_over(has_rows);
        }
        self.out.problems.append(&mut self.problems);
        self.out
            .problems
            .extend(self.unnamed.into_iter().map(|rows| rows.problem(self.scope.group)));
    }

    /// The file holds no records, so its mistakes are no concern of the build's.
    fn pass_over(mut self, has_rows: bool) {
        self.out.files_not_read.push(self.scope.file.clone());
        let is_explained = !self.problems.is_empty() || self.scope.file_type == FileType::Markdown;
        if is_explained && !has_rows {
            return self.out.problems.append(&mut self.problems);
        }
        self.out.problems.push(no_item::no_records(self.scope.file));
    }
}

/// A row that holds nothing to publish has no content.
fn content(row: &Row, statements: &[Statement], scope: Scope) -> Option<Content> {
    // A parent may leave all of its description to its children.
    let may_be_parent = scope.group.children.is_set();
    match &row.original {
        Some(Original { prefix, public_copy: Some(xml) }) => {
            Some(Content::Original(prefix.clone(), xml.clone()))
        }
        Some(Original { prefix, public_copy: None }) => Some(Content::Deleted(prefix.clone())),
        None => (has_dublin_core(statements) || may_be_parent).then_some(Content::Statements),
    }
}

/// Each is named after the whole, which is also its set.
fn components_of(whole: &Item, mut rows: Vec<Row<'static>>, scope: Scope) -> Vec<Row<'static>> {
    if rows.is_empty() {
        return rows;
    }
    let whole_id = whole
        .identifier
        .local_id(&scope.config.repository_identifier)
        .unwrap_or(whole.identifier.to_string());
    let title =
        whole.statements.iter().find(|one| one.is(Term::Title)).map(|one| one.text.to_string());
    let set = SetSpec::from_names([whole_id.as_str()].into_iter(), |_, _| ());
    for row in &mut rows {
        let id = format!("{whole_id}/{}", row.own_id.as_deref().unwrap_or_default());
        row.fields.push(Field::text(RECORD_ID, id.clone(), row.line));
        row.own_id = Some(id);
        row.own_sets = Some(set.iter().map(|set| (set.clone(), title.clone())).collect());
    }
    rows
}

/// A crosswalk can tell a type and a language even of a record that says nothing else.
fn describes(statement: &Statement) -> bool {
    !matches!(statement.term.element(), None | Some(Term::Type | Term::Language))
}
