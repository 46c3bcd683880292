//! The orders that change what becomes of one column.

use super::refusal::refusal;
use crate::model::config::{Config, Group, LookUp, Rule, Sets};
use crate::model::problem::{Result, quoted};
use crate::model::term::{OwnKey, Term, is_own_key};
use crate::review::init::doubtful::MOST_TICKS;
use crate::review::init::draft::Entries;
use crate::review::preview::column::{Column, Purpose};
use crate::review::preview::reading::Reading;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Order {
    /// None for the files that no entry names.
    entry: Option<usize>,
    name: String,
    change: Change,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    /// An empty term keeps it private.
    Use {
        purpose: Purpose,
        term: String,
    },
    Separator(String),
    Role(String),
    /// The values whose rows are public. An empty one stands for an empty cell.
    Public(Vec<String>),
    /// What one value is published as. With none it stays as typed, and an empty one leaves it out.
    Standard {
        typed: String,
        form: Option<String>,
    },
    LookUp(Option<Table>),
}

#[derive(Deserialize)]
struct Table {
    file: String,
    sheet: Option<String>,
    key: String,
    value: String,
}

impl Order {
    /// It gives what to say of the change.
    pub fn make(&self, reading: &Reading, config: &mut Config) -> Result<String> {
        if self.entry >= Some(config.sources.len()) {
            return Err(refusal("there is no such entry", "Reload the page."));
        }
        let group = reading.config().group(self.entry);
        let column = Column { reading, entry: self.entry, group, name: &self.name };
        let mut changed = group.clone();
        let said = self.change.make(&column, &mut changed)?;
        let entries = match self.entry {
            Some(number) => Entries::one(number),
            None => reading.draft()?.entries_at(column.rows().map(|row| &row.place)),
        };
        entries.change(config, |entry, _| {
            *entry = Group { files: entry.files.clone(), ..changed.clone() }
        });
        Ok(format!("{} {said}.", quoted(&self.name)))
    }
}

impl Change {
    fn make(&self, column: &Column, entry: &mut Group) -> Result<String> {
        let (name, columns) = (column.name, column.neighbours());
        Ok(match self {
            Self::Use { purpose, term } => {
                let term = Term::named(term);
                set_use(column, *purpose, term, entry)?;
                use_in_words(column.purpose(), *purpose, term)
            }
            Self::Separator(mark) => {
                entry.change_rules(name, &columns, |rule| {
                    (rule.separator, rule.separator_regex) = (Some(mark.clone()), None);
                });
                if mark.is_empty() {
                    "is not split".into()
                } else {
                    format!("is split at {}", quoted(mark))
                }
            }
            Self::Role(role) if role.trim().is_empty() => {
                entry.change_rules(name, &columns, |rule| rule.role = None);
                "has no role".into()
            }
            Self::Role(role) => {
                entry
                    .change_rules(name, &columns, |rule| rule.role = Some(Rule::text(role).into()));
                format!("has the role {}", quoted(role))
            }
            Self::Public(values) => {
                entry.publish_only(name, values);
                "lets only the ticked rows through".into()
            }
            Self::Standard { .. } | Self::LookUp(_) if column.term().is_none() => {
                return Err(refusal("this column is not public", "Choose its use under Columns."));
            }
            Self::Standard { typed, form } => {
                entry.change_rules(name, &columns, |rule| rule.set_form(typed, form.as_deref()));
                match form.as_deref() {
                    None => format!("has {} as it is typed", quoted(typed)),
                    Some("") => format!("leaves {} out", quoted(typed)),
                    Some(form) => format!("has {} in the place of {}", quoted(form), quoted(typed)),
                }
            }
            Self::LookUp(None) => {
                entry.change_rules(name, &columns, |rule| rule.look_up = None);
                "is published as it is, and not looked up".into()
            }
            Self::LookUp(Some(Table { file, sheet, key, value })) => {
                let (file, sheet, key, value) =
                    (file.clone(), sheet.clone(), key.clone(), value.clone());
                let said = format!("is looked up in {file}, and gives its {}", quoted(&value));
                let table = LookUp { line: 0, file, sheet, records: None, key, value, uri: None };
                entry.change_rules(name, &columns, |rule| rule.look_up = Some(table.clone()));
                said
            }
        })
    }
}

fn set_use(column: &Column, purpose: Purpose, term: Option<Term>, entry: &mut Group) -> Result<()> {
    let (name, columns) = (column.name, column.neighbours());
    // This answers an offer of the column, and makes a question about its cells needless.
    if entry.ignores(name) || term.is_none() {
        entry.stop_asking(name);
    }
    if purpose != column.purpose() {
        end_purpose(column, entry)?;
        match purpose {
            Purpose::Id => entry.name_rows_by(name, &columns),
            Purpose::Set => entry.sets.add(Rule::field(name)),
            Purpose::Rows if column.values().len() > MOST_TICKS => {
                let cause = format!("{} has too many different values to tick", quoted(name));
                return Err(refusal(cause, "Add a column with yes or no to the sheet."));
            }
            // Only the archive can say which values are public, so none is ticked at first.
            Purpose::Rows => entry.publish_only(name, &[""; 0]),
            Purpose::Parent => entry.take_parents_from(name),
            Purpose::None => {}
        }
    }
    match term {
        Some(_) if term == column.term() => {}
        Some(term) => entry.publish(name, term, &columns),
        None => {
            entry.keep_private(name, &columns);
            let serves_by_its_name = is_own_key(name) && purpose != Purpose::None;
            if !entry.names(name) && !serves_by_its_name {
                entry.ignore(name);
            }
        }
    }
    Ok(())
}

fn end_purpose(column: &Column, entry: &mut Group) -> Result<()> {
    match column.purpose() {
        Purpose::Id => return Err(refusal("records need an id", "Choose another column for it.")),
        Purpose::Rows => entry.stop_filtering_by(column.name),
        Purpose::Set if column.is_own(OwnKey::Sets) => entry.sets = Sets::NONE,
        Purpose::Set => entry.sets.stop_using(column.name),
        Purpose::Parent => entry.children = Default::default(),
        Purpose::None => {}
    }
    Ok(())
}

fn use_in_words(old: Purpose, new: Purpose, term: Option<Term>) -> String {
    let mut said = match (new, term) {
        (Purpose::Id, _) if old != new => "is the id".into(),
        (Purpose::Set, _) if old != new => "names the sets".into(),
        (Purpose::Parent, _) if old != new => "says which rows are pages of another".into(),
        (Purpose::Rows, _) if old != new => {
            "decides which rows are public. Tick their values".into()
        }
        (_, Some(term)) => format!("is public as {}", quoted(term.label().unwrap_or(term.name()))),
        (Purpose::None, None) => "is private".into(),
        (_, None) => String::from("is not shown in the description"),
    };
    if old == Purpose::Rows && new != old {
        said += ", and keeps no row out any more";
    }
    said
}
