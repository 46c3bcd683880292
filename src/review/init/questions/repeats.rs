//! For rows that share an id and differ.

use super::ids::{hash_of, keeping_doubts, listed, telling_fields};
use super::question::{Answer, Question, about};
use crate::model::config::{RepeatedIds, Rule};
use crate::model::item::Source;
use crate::model::problem::{Place, Remedy, counted, quoted};
use crate::model::protocol::Identifier;
use crate::pipeline::mapping::RowTrace;
use crate::plumbing::pattern::pattern;
use crate::review::init::draft::{Change, Draft, keep_sheet_private};

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

/// A file, or one of its sheets.
type Table<'d> = (&'d str, Option<&'d str>);

fn table(place: &Place) -> Table<'_> {
    (&place.file, place.sheet.as_deref())
}

fn name((file, sheet): Table) -> String {
    sheet.map_or(file.into(), |sheet| format!("{file}:{sheet}"))
}

/// Tables that have such rows in common, and the ids of those rows.
#[derive(Default)]
struct Conflict<'d> {
    tables: BTreeSet<Table<'d>>,
    ids: BTreeSet<&'d Identifier>,
}

pub fn questions(draft: &Draft) -> Vec<Question> {
    let (mut within, mut across) = (Conflict::default(), Vec::<Conflict>::new());
    for problem in draft.problems() {
        let (Some(ours), Some(Remedy::AskAboutRival(theirs))) =
            (problem.place.as_deref(), problem.remedy())
        else {
            continue;
        };
        let Some(row) = draft.trial().row_at(ours) else { continue };
        let is_whole_file =
            |place: &Place| draft.trial().rows_in(&place.file).len() == 1 && row.original.is_none();
        let mut conflict = Conflict {
            tables: [table(ours), table(theirs)].into(),
            ids: row.identifier.iter().collect(),
        };
        if conflict.tables.len() == 1 || (is_whole_file(ours) && is_whole_file(theirs)) {
            within.tables.append(&mut conflict.tables);
            within.ids.append(&mut conflict.ids);
            continue;
        }
        let touched: Vec<_> =
            across.extract_if(.., |other| !other.tables.is_disjoint(&conflict.tables)).collect();
        for mut other in touched {
            conflict.tables.append(&mut other.tables);
            conflict.ids.append(&mut other.ids);
        }
        across.push(conflict);
    }
    let mut all: Vec<_> = across.iter().map(|conflict| conflict.between_tables(draft)).collect();
    if !within.ids.is_empty() {
        let answers = within.apart(draft).into_iter().chain(within.merged(draft));
        all.push(Question::open(
            "repeats".into(),
            format!("{} Are they different things?", within.in_words(draft)),
            answers.collect(),
        ));
    }
    all
}

impl<'d> Conflict<'d> {
    fn rows(&self, draft: &'d Draft) -> Vec<Vec<&'d RowTrace>> {
        let own = |id: &&'d Identifier| {
            draft.trial().rows_of(id).filter(|row| row.is_admitted && !row.is_child).collect()
        };
        self.ids.iter().map(own).collect()
    }

    fn in_words(&self, draft: &Draft) -> String {
        let tables: Vec<_> = self.tables.iter().take(4).map(|table| name(*table)).collect();
        let first = self
            .ids
            .first()
            .map(|id| id.local_id(&draft.config().repository_identifier).unwrap_or(id.to_string()));
        let rows = self.rows(draft).into_iter().next().unwrap_or_default();
        let places: Vec<_> = rows.iter().take(3).map(|row| row.place.to_string()).collect();
        format!(
            "Rows of {} differ, but have the same id ({}, such as {} at {}). If that is a slip, \
             mend the cell.",
            tables.join(", "),
            counted(self.ids.len(), "id"),
            quoted(&first.unwrap_or_default()),
            places.join(" and ")
        )
    }

    /// `value` gives the setting for an entry, or for the files that have none.
    fn setting(
        &self,
        draft: &'d Draft,
        value: impl Fn(Option<usize>) -> Option<RepeatedIds>,
    ) -> Option<Change> {
        let rows: Vec<_> = self.rows(draft).into_iter().flatten().collect();
        let numbers: BTreeSet<_> = rows.iter().map(|row| row.group).collect();
        let values: BTreeMap<_, _> = numbers
            .into_iter()
            .map(|number| Some((number, value(number)?)))
            .collect::<Option<_>>()?;
        let doubts_of = |value: &RepeatedIds| match value {
            RepeatedIds::TellApartBy(rules) => {
                rules.iter().map(|rule| keeping_doubts(rule, draft)).collect()
            }
            _ => Vec::new(),
        };
        let doubts: BTreeMap<_, _> =
            values.iter().map(|(number, value)| (*number, doubts_of(value))).collect();
        let entries = draft.entries_at(rows.iter().map(|row| &row.place));
        Some(Arc::new(move |config| {
            entries.change(config, |entry, number| {
                entry.repeated_ids = values.get(&number).cloned().unwrap_or_default();
                for keep_asking in doubts.get(&number).into_iter().flatten() {
                    keep_asking(entry);
                }
            });
        }))
    }

    fn apart(&self, draft: &'d Draft) -> Option<Answer> {
        let rows = self.rows(draft);
        // Another repository has said that they are one thing.
        let mut items = rows.iter().flatten().filter_map(|row| draft.trial().item_of(row));
        if items.any(|item| item.source == Source::Harvested) {
            return None;
        }
        let has_own_entry = |rows: &Vec<&RowTrace>| {
            rows.iter().map(|row| row.group).collect::<HashSet<_>>().len() == rows.len()
        };
        if rows.iter().all(has_own_entry) {
            let name = |number: Option<usize>| {
                let name = draft.survey(number?)?.short_name()?;
                Some(RepeatedIds::TellApartBy(vec![Rule::text(&name)]))
            };
            return Some(Answer::new(
                "apart",
                "Publish each, and add its table's name to the ids that clash",
                self.setting(draft, name)?,
            ));
        }
        let fields = |number: Option<usize>| {
            Some(telling_fields(draft, number.unwrap_or(usize::MAX), &rows))
                .filter(|names| !names.is_empty())
        };
        let first = fields(rows.first()?.first()?.group)?;
        let change = self.setting(draft, |number| {
            Some(RepeatedIds::TellApartBy(vec![hash_of(&fields(number)?)]))
        })?;
        Some(Answer::new(
            "apart",
            format!(
                "Publish each, and add a code from {} to its id, also where that is published",
                listed(&first)
            ),
            change,
        ))
    }

    /// For tables that each count from one. The first keeps its ids, since it may be published.
    fn prefixed(&self, draft: &'d Draft) -> Option<Answer> {
        let entries: Option<BTreeSet<_>> =
            self.rows(draft).iter().flatten().map(|row| row.group).collect();
        let (mut changed, mut prefixes) = (Vec::new(), Vec::new());
        for number in entries.filter(|all| all.len() == self.tables.len())?.into_iter().skip(1) {
            let prefix = draft.survey(number)?.short_name()?;
            changed.push((number, draft.config().sources[number].with_prefixed_ids(&prefix)?));
            prefixes.push(quoted(&format!("{prefix}-")));
        }
        let label = format!(
            "Publish each, and begin all ids of the later tables with {}",
            prefixes.join(" or ")
        );
        let change: Change = Arc::new(move |config| {
            for (number, entry) in changed.clone() {
                config.sources[number] = entry;
            }
        });
        Some(Answer::new("prefix", label, change))
    }

    /// Only rows can be merged, and no XML.
    fn merged(&self, draft: &'d Draft) -> Option<Answer> {
        let is_xml = |row: &&RowTrace| row.original.is_some() || row.place.file.ends_with(".xml");
        if self.rows(draft).iter().flatten().any(is_xml) {
            return None;
        }
        let change = self.setting(draft, |_| Some(RepeatedIds::Merge))?;
        Some(Answer::new(
            "merge",
            "Make one record of the rows of each id, with the values of all",
            change,
        ))
    }

    fn only(&self, kept: Table, draft: &Draft) -> Change {
        let others = self.tables.iter().filter(|table| **table != kept);
        let (sheets, files): (Vec<Table>, Vec<Table>) = others.partition(|(file, sheet)| {
            sheet.is_some()
                && draft.trial().rows_in(file).iter().any(|row| {
                    !self.tables.contains(&table(&row.place)) || table(&row.place) == kept
                })
        });
        let exclusion = draft.exclusion(&files.iter().map(|(file, _)| *file).collect());
        let owned = |(file, sheet): Table| Some((file.to_owned(), sheet?.to_owned()));
        let sheets: Vec<_> = sheets.into_iter().filter_map(owned).collect();
        Arc::new(move |config| {
            for (file, sheet) in &sheets {
                keep_sheet_private(file, sheet, config);
            }
            exclusion(config);
        })
    }

    fn between_tables(&self, draft: &'d Draft) -> Question {
        let ids_in = |own: Table| -> HashSet<_> {
            let rows = draft.trial().rows_in(own.0).iter().filter(|row| table(&row.place) == own);
            rows.filter_map(|row| row.identifier.as_ref()).collect()
        };
        let all: HashSet<_> = self.tables.iter().flat_map(|table| ids_in(*table)).collect();
        let cells = |own: Table| -> usize {
            draft
                .trial()
                .rows_in(own.0)
                .iter()
                .filter(|row| table(&row.place) == own)
                .map(|row| row.values().count())
                .sum()
        };
        // Of one export that was saved on several days, the last counts.
        let undated = |table: &Table| name(*table).replace(|c: char| c.is_ascii_digit(), "");
        let is_series =
            self.tables.iter().all(|table| pattern!("(?:19|20)[0-9]{2}").is_match(&name(*table)))
                && self.tables.iter().map(undated).collect::<HashSet<_>>().len() == 1;
        let mut tables: Vec<_> = self.tables.iter().copied().rev().collect();
        if !is_series {
            tables.sort_by_cached_key(|table| {
                std::cmp::Reverse((ids_in(*table).len(), cells(*table)))
            });
        }
        let keeps_all = is_series || ids_in(tables[0]).len() == all.len();
        let only = |table: &Table| {
            let lost = counted(all.len() - ids_in(*table).len(), "record");
            Answer::new(
                &name(*table),
                format!("Publish only {} ({lost} left out)", name(*table)),
                self.only(*table, draft),
            )
        };
        let mut answers: Vec<_> = tables.iter().take(6).map(only).collect();
        let is_one_thing = |rows: &&Vec<&RowTrace>| {
            rows.iter().map(|row| draft.trial().typed_title(row)).collect::<HashSet<_>>().len() == 1
        };
        let alike = self.rows(draft).iter().filter(is_one_thing).count();
        let (merged, apart) = (self.merged(draft), self.apart(draft));
        let is_choice = 2 * alike > self.ids.len()
            && (is_series || merged.is_none() || (keeps_all && alike == self.ids.len()));
        let prefixed = self.prefixed(draft);
        let others = if 2 * alike > self.ids.len() {
            [merged, prefixed, apart]
        } else {
            [prefixed, apart, merged]
        };
        let position = if is_choice { answers.len() } else { 0 };
        answers.splice(position..position, others.into_iter().flatten());
        let id =
            about("repeats", &self.tables.first().map(|first| name(*first)).unwrap_or_default());
        Question::open(id, format!("{} Which is to count?", self.in_words(draft)), answers)
    }
}
