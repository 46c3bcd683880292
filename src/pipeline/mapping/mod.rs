//! From rows to items: the one mapping that serves every reader.

pub mod marks;
pub use crate::pipeline::mapping::rules::address;
pub mod cells;
pub use crate::pipeline::assemble::children;
pub mod clean;
pub mod components;
pub mod crosswalk;
pub use crate::pipeline::assemble::day_order;
pub use crate::pipeline::assemble::doubts;
pub use crate::pipeline::mapping::rules::extract;
pub mod filters;
pub use crate::pipeline::mapping::rules::found;
pub mod header;
pub mod identity;
pub use crate::pipeline::assemble::join;
pub use crate::pipeline::mapping::rules::look_up;
pub mod privacy;
pub use crate::pipeline::assemble::repeated;
pub mod rules;
pub mod sets;
pub mod statements;
pub mod tally;
pub mod trace;

pub mod unknown;

use crate::model::config::{Config, Group, SetLabel};
use crate::model::item::{Content, Item, Source};
use crate::model::node::{Field, same_key};
use crate::model::problem::{Place, Problem, Topic, quoted};
use crate::model::protocol::SetSpec;
use crate::model::statement::Statement;
use crate::model::term::Term;
use crate::pipeline::sources::{Export, FileType, Row, Sink};
pub use extract::USUAL_PLACEHOLDERS;
use extract::is_placeholder;
use identity::Unnamed;
pub use look_up::{LookUpTables, Table, TableReader};
use privacy::Withheld;
use std::collections::HashSet;
pub use tally::Mapped;
pub use trace::{Decides, RowTrace, TypedValue, typed_values};

/// How much is kept of the way from rows to records.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    #[default]
    Records,
    /// For the aggregators' checks.
    Items,
    /// Also each row as it was typed, private values included.
    Traces,
}

/// The field by which a mapping names the record's address on the page for people.
const RECORD_PAGE: &str = "record_page";

/// The file whose rows are mapped, and the settings that apply to it.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub file: &'a Place,
    pub file_type: FileType,
    pub config: &'a Config,
    pub group: &'a Group,
    /// The group's position under `sources`, if an entry there names the file.
    pub group_number: Option<usize>,
    pub tables: &'a LookUpTables,
    /// German and French names of fields count for the present row.
    pub translates: bool,
    /// The present row's position in the file, counted from 1.
    pub row: u32,
    pub keep: Keep,
}

/// The steps that need all files' items at once. It leaves them ordered by identifier.
pub fn complete(mapped: &mut Mapped, config: &Config, keep: Keep) {
    join::hold_companions(mapped);
    join::join(&mut mapped.items);
    children::give_to_parents(mapped);
    children::refuse_empty_parents(mapped, config);
    repeated::settle(mapped, config);
    day_order::settle(&mut mapped.items, config);
    let checks_dates = keep >= Keep::Items || !config.generate.is_empty();
    mapped.problems.extend(doubts::report(&mapped.items, checks_dates));
    trace::follow_renamed(mapped);
}

/// Maps the rows of one file.
pub struct Mapper<'m> {
    pub scope: Scope<'m>,
    /// Nothing so far says that the file is meant to hold records.
    pub may_be_stray: bool,
    rows: usize,
    unnamed: Unnamed,
    empty_rows: Vec<Problem>,
    /// Those that have been warned of.
    hidden_columns: HashSet<String>,
    problems: Vec<Problem>,
    pub out: &'m mut Mapped,
}

impl Sink for Mapper<'_> {
    fn row(&mut self, mut row: Row) {
        self.rows += 1;
        self.scope.translates = self.scope.should_translate(&row);
        self.scope.row += 1;
        let typed = (self.scope.keep == Keep::Traces).then(|| typed_values(&row.fields));
        let admitted = self.admit(&mut row);
        if let Some(typed) = typed {
            self.trace(&row, typed, admitted.is_ok());
        }
        match admitted {
            Ok(original) => {
                let Some(item) = self.item(&mut row, original) else { return };
                self.components(&item, &row);

                self.out.items.push(item);
            }
            Err(Withheld) if row.original.is_none() => {
                let name = self.identify_quietly(&row);
                self.out.held_names.extend(name);
            }
            Err(Withheld) => {}
        }
    }

    fn problem(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    fn export(&mut self, export: Export) {
        let noted = (export, self.scope.file.clone());
        let is_read = self.scope.group_number.is_some() || export == Export::Components;
        if !is_read && self.out.unread_exports.last() != Some(&noted) {
            self.out.unread_exports.push(noted);
        }
    }

    fn set_label(&mut self, spec: &str, label: SetLabel) {
        self.rows += 1;
        let spec = SetSpec::from_names(spec.split(':'), |_, _| ());
        self.out.set_labels.extend(spec.map(|spec| (spec, label)));
    }
}

impl<'m> Mapper<'m> {
    pub fn new(scope: Scope<'m>, out: &'m mut Mapped) -> Self {
        let is_surely_records = matches!(scope.file_type, FileType::Yaml | FileType::Xml);
        Self {
            scope,
            may_be_stray: scope.group_number.is_none() && !is_surely_records,
            rows: 0,
            unnamed: Unnamed::default(),
            empty_rows: Vec::new(),
            hidden_columns: HashSet::new(),
            problems: Vec::new(),
            out,
        }
    }

    /// Leaves in the row only what may be published, and returns its original if it has one.
    fn admit(&mut self, row: &mut Row) -> Result<Option<Content>, Withheld> {
        let group = self.scope.group;
        let original = self.screen_original(row)?;
        self.out.note_filled_fields(self.scope, row);
        let placeholders = group.placeholders.as_deref();
        row.fields.retain(|field| {
            !field.node.text().is_some_and(|text| is_placeholder(placeholders, text))
        });
        self.settle_hidden_row(row)?;
        self.refuse_faults(row, |key| {
            group.filter_fields().any(|field| same_key(&field.name, key))
        })?;
        if !filters::admit(group, row, &mut self.problems) {
            self.out.filtered += 1;
            return Err(Withheld);
        }
        self.screen_fields(row)?;
        self.settle_hidden_columns(row);
        self.refuse_published_faults(row)?;
        Ok(original)
    }

    /// None if the row gives no item; the reason is then among the problems.
    fn item(&mut self, row: &mut Row, original: Option<Content>) -> Option<Item> {
        let statements = self.statements(row);
        let row = &*row;
        if let Some(parent) = self.parent(row) {
            self.keep_as_child(row, parent, statements);
            return None;
        }
        let content = self.content(row, original, &statements)?;
        self.out.note_unknown_fields(self.scope, row);

        let named = self.identify(row);
        let declared = self.datestamp(row);
        let (sets, sets_from) = self.sets(row);
        let own_about = self.own_about(row);
        let (identifier, naming) = named?;
        let mut item = Item {
            about: self.containers(row, own_about, &identifier),
            identifier,
            naming,
            place: self.scope.file.at(row.line),
            row: self.scope.row,
            source: if row.harvested.is_some() { Source::Harvested } else { Source::Local },
            sets,
            sets_from,
            declared,
            content,
            statements,

            group: self.scope.group_number,
            distinction: self.distinction(row),
        };
        self.complete(&mut item);
        Some(item)
    }

    /// While the mapping runs, a row is lent the `id` and the `record_page` that it will get.
    fn statements(&mut self, row: &mut Row) -> Vec<Statement> {
        let Scope { group, config, .. } = self.scope;
        let [lacks_id, lacks_page] = ["id", RECORD_PAGE].map(|name| {
            group.mapped_fields().any(|field| same_key(&field.name, name))
                && found::filled(row, name).is_empty()
        });
        let id = lacks_id.then(|| self.local_id(row)).flatten();
        let named = lacks_page.then(|| self.identify_quietly(row)).flatten();
        let page = named.map(|(identifier, _)| config.record_page(&identifier));
        let own_fields = row.fields.len();
        for (name, value) in [("id", id), (RECORD_PAGE, page)] {
            if let Some(value) = value {
                row.fields.push(Field::text(name, value, row.line));
                self.out.note_filled_fields(self.scope, row);
            }
        }
        let statements = statements::of(row, self.scope, &mut self.problems);
        row.fields.truncate(own_fields);
        statements
    }

    /// None for a row that holds nothing to publish.
    fn content(
        &mut self,
        row: &Row,
        original: Option<Content>,
        statements: &[Statement],
    ) -> Option<Content> {
        let deleted = self.deletion(row).map(Content::Deleted);
        let described = has_dublin_core(statements).then_some(Content::Statements);
        self.may_be_stray &= deleted.is_none() && described.is_none();
        // A parent may leave all of its description to its children.
        let is_parent = !self.scope.group.parent.is_empty();
        let content =
            deleted.or(original).or(described).or(is_parent.then_some(Content::Statements));

        if content.is_none() {
            self.empty_rows.push(empty_row(row));
        }
        content
    }

    /// Warns of an original that yields no Dublin Core, and orders the statements.
    fn complete(&mut self, item: &mut Item) {
        let is_original = matches!(item.content, Content::Original(..));
        let describes = |one: &Statement| {
            !matches!(one.term.element(), None | Some(Term::Type | Term::Language))
        };
        if is_original && !item.statements.iter().any(describes) {
            let cause =
                "no description can be derived from the record, so its oai_dc says next to nothing";
            let fix = "Give it a title, or describe it in a YAML file of the same name.";
            self.problems.push(
                Problem::warning(Topic::NothingToDerive, cause, fix).on_line(item.place.line),
            );
        }

        // A harvested record keeps its order, so that it is served as its old server served it.
        if item.source == Source::Local || is_original {
            item.statements.sort_by_key(|statement| statement.term);
        }
    }

    fn refuse<T>(
        &mut self,
        kind: Topic,
        cause: String,
        fix: impl Into<String>,
        line: usize,
    ) -> Option<T> {
        self.problems.push(Problem::error(kind, cause, fix).on_line(line));
        None
    }

    /// `outcome` is the reader's.
    pub fn finish(mut self, outcome: Result<(), Problem>) {
        if outcome.is_ok() && (self.rows == 0 || self.may_be_stray) {
            self.pass_over();
        } else {
            self.problems.extend(outcome.err());
            self.problems.append(&mut self.empty_rows);
            self.problems.extend(self.unnamed.problem(self.scope.group));
        }
        let located = self.problems.into_iter().map(|problem| problem.in_file(self.scope.file));
        self.out.problems.extend(located);
    }

    /// The file holds no records, so its mistakes are no concern of the build's.
    fn pass_over(&mut self) {
        self.out.files_not_read.push(self.scope.file.clone());
        let is_explained = !self.problems.is_empty() || self.scope.file_type == FileType::Markdown;
        if self.rows > 0 || !is_explained {
            let cause = "the file holds no record with a Dublin Core field, and is left out";
            let fix = "If it holds records, map its fields under `sources`; if not, list it under \
                       `exclude`.";
            self.problems = vec![Problem::warning(Topic::FileNotRead, cause, fix)];
        }
    }
}

pub fn has_dublin_core(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| statement.term.element().is_some())
}

fn empty_row(row: &Row) -> Problem {
    let holds_records = |field: &&Field| {
        field.node.is_list() && field.node.items().iter().any(|item| item.fields().len() > 1)
    };
    let fix = match row.fields.iter().find(holds_records) {
        Some(field) => format!(
            "If the records are the list under {0}, set `records: {0}` under `sources`.",
            quoted(&field.key)
        ),
        None => "Give it a field such as `title: …`, map its fields under `sources`, or list the \
                 file under `exclude`."
            .into(),
    };
    let keys: Vec<_> = row.fields.iter().take(8).map(|field| quoted(&field.key)).collect();
    let has =
        if keys.is_empty() { String::new() } else { format!(" (its fields: {})", keys.join(", ")) };
    let cause = format!("the record has no Dublin Core in it{has}");
    Problem::error(Topic::EmptyRecord, cause, fix).on_line(row.line)
}
