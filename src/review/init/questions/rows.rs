//! For a column that may say which rows are public. The archive ticks the values that are.

use super::question::{Answer, Question, about};
use crate::model::config::{Config, Listed};
use crate::model::problem::{Place, Remedy, counted, quoted};
use crate::model::values::restriction;
use crate::model::vocabulary::yes_or_no;
use crate::pipeline::mapping::{LeftOut, lets_through};
use crate::review::init::doubtful::MOST_TICKS;
use crate::review::init::draft::{Draft, Entries};
use crate::review::init::filter::{RowsByValues, keep_only};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// One tick, and the values that it stands for. An empty one stands for an empty cell.
#[derive(Default)]
struct Tick {
    name: String,
    label: String,
    texts: Vec<String>,
    rows: usize,
}

struct DoubtfulColumn {
    name: String,
    entries: Entries,
    rows: BTreeMap<Option<usize>, RowsByValues>,
    ticks: Vec<Tick>,
}

pub fn questions(draft: &Draft) -> Vec<Question> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for problem in draft.problems() {
        if let Some(Remedy::AskWhichRows(name)) = problem.remedy() {
            places.entry(name).or_default().extend(problem.places());
        }
    }
    let doubtful =
        places.iter().map(|(name, places)| (DoubtfulColumn::new(name, places, draft), places[0]));
    let (mut marks, mut others): (Vec<_>, Vec<_>) =
        doubtful.partition(|(column, _)| column.has_only_ticks());
    if marks.len() < 3 {
        others.append(&mut marks);
    }
    let mut all: Vec<_> =
        others.into_iter().map(|(column, place)| column.question(place)).collect();
    if !marks.is_empty() {
        all.push(together(marks.into_iter().map(|(column, _)| column).collect()));
    }
    all
}

/// The question with this id, for any column, so that an answer can be changed.
pub fn by_id(id: &str, draft: &Draft) -> Option<Question> {
    let (mut name, mut places) = (None, Vec::new());
    for profile in &draft.trial().sources.findings.profiles {
        if let Some(column) = profile.columns.iter().find(|one| about("rows", &one.name) == id) {
            name = Some(&column.name);
            places.push(&profile.place);
        }
    }
    Some(DoubtfulColumn::new(name?, &places, draft).question(places[0]))
}

/// A table may have dozens of columns such as "Framed" and "Signed".
fn together(columns: Vec<DoubtfulColumn>) -> Question {
    let mut answers = Vec::new();
    for DoubtfulColumn { name, ticks, .. } in &columns {
        let answer = |tick: &Tick| {
            Answer::tick(
                &format!("{name} {}", tick.name),
                format!("{}: {}", quoted(name), tick.in_words()),
            )
        };
        answers.extend(ticks.iter().map(answer));
    }
    let question = "These columns hold only ticks. Which of their values may a public row have?";
    Question::open("rows".into(), question.into(), answers).with_ticks(move |mut ticked, config| {
        for column in &columns {
            let own;
            (own, ticked) = ticked.split_at(column.ticks.len());
            column.decide(own, config);
        }
    })
}

impl Tick {
    fn in_words(&self) -> String {
        format!("{} ({})", self.label, counted(self.rows, "row"))
    }
}

impl DoubtfulColumn {
    fn new(name: &str, places: &[&Place], draft: &Draft) -> Self {
        let entries = draft.entries_at(places.iter().copied());
        let (mut rows, mut counts) =
            (BTreeMap::<_, RowsByValues>::new(), BTreeMap::<_, usize>::new());
        let mut kept_out = HashSet::new();
        for row in draft.trial().rows().iter().filter(|row| entries.include(row.group)) {
            // No answer would publish a row that a mark or a takedown holds back.
            if matches!(row.left_out, Some(LeftOut::Held(_))) {
                continue;
            }
            let texts = row.texts_of(name);
            let is_let_through = lets_through(draft.config().group(row.group), name, &texts);
            for text in if texts.is_empty() { &[""][..] } else { &texts } {
                *counts.entry(*text).or_default() += 1;
                if !is_let_through {
                    kept_out.insert(*text);
                }
            }
            let own = texts.into_iter().map(String::from).collect();
            rows.entry(row.group).or_default().entry(own).or_default().push(row.identifier.clone());
        }
        let mut ticks = if counts.len() <= MOST_TICKS {
            each_value(&counts)
        } else {
            in_lumps(&counts, &kept_out)
        };
        ticks.sort_by_key(|tick| Reverse(tick.rows));
        Self { name: name.into(), entries, rows, ticks }
    }

    fn has_only_ticks(&self) -> bool {
        let mut texts = self.ticks.iter().flat_map(|tick| &tick.texts);
        !restriction::in_heading(&self.name)
            && texts.all(|text| text.is_empty() || yes_or_no(text).is_some())
    }

    fn question(self, place: &Place) -> Question {
        let question = format!(
            "Which rows are public? Tick their values under {}. See {place}.",
            quoted(&self.name)
        );
        let answers = self.ticks.iter().map(|tick| Answer::tick(&tick.name, tick.in_words()));
        Question::open(about("rows", &self.name), question, answers.collect())
            .with_ticks(move |ticked, config| self.decide(ticked, config))
    }

    fn decide(&self, ticked: &[bool], config: &mut Config) {
        let chosen = self.ticks.iter().zip(ticked).filter(|(_, is_ticked)| **is_ticked);
        let public: Vec<_> = chosen.flat_map(|(tick, _)| &tick.texts).map(String::as_str).collect();
        let mut withdrawn = Vec::new();
        self.entries.change(config, |entry, number| {
            let none = RowsByValues::new();
            withdrawn.extend(keep_only(
                entry,
                &self.name,
                &public,
                self.rows.get(&number).unwrap_or(&none),
            ));
        });
        for identifier in &withdrawn {
            config.withdraw(identifier);
        }
    }
}

fn tick_for(text: &str) -> Tick {
    if text.is_empty() {
        return Tick { name: "empty".into(), label: "An empty cell".into(), ..Tick::default() };
    }
    // The space tells the word "empty" from an empty cell.
    Tick { name: format!("{text} "), label: quoted(text), ..Tick::default() }
}

/// Values that no filter can tell apart, such as "Open" and "open", share a tick.
fn each_value(counts: &BTreeMap<&str, usize>) -> Vec<Tick> {
    let mut ticks = Vec::<Tick>::new();
    for (text, rows) in counts {
        let same = ticks.iter().position(|tick| Listed::exactly(&tick.texts[0]).matches(text));
        let position = same.unwrap_or(ticks.len());
        if same.is_none() {
            ticks.push(tick_for(text));
        }
        ticks[position].texts.push(text.to_string());
        ticks[position].rows += rows;
    }
    ticks
}

/// Remarks go by the restriction that they have in them.
fn in_lumps(counts: &BTreeMap<&str, usize>, kept_out: &HashSet<&str>) -> Vec<Tick> {
    let mut lumps = BTreeMap::new();
    for (text, rows) in counts {
        let lump = |name: &str, label: String| Tick { name: name.into(), label, ..Tick::default() };
        let tick = match restriction::pattern_in(text) {
            _ if text.is_empty() => tick_for(text),
            Some(pattern) => {
                let words = pattern.trim_matches('*').to_lowercase();
                lump(
                    &words,
                    format!("A text with {} in it, such as {}", quoted(&words), quoted(text)),
                )
            }
            None if kept_out.contains(text) => {
                lump("kept out", "Another text that a filter keeps out now".into())
            }
            None => lump("other", format!("Any other text, such as {}", quoted(text))),
        };
        let tick = lumps.entry(tick.name.clone()).or_insert(tick);
        tick.texts.push(text.to_string());
        tick.rows += rows;
    }
    lumps.into_values().collect()
}
