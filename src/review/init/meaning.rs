//! What each column of a survey means, by its system, its heading, its values and its neighbours.

use super::doubtful::{MOST_TICKS, is_open, may_keep_row_out, may_name_donors, personal_cells};
use super::headings::{self, Sense, Sureness, is_qualifier, is_sensitive, mentions};
use super::kinds::{self, counts_units, has_year, is_date};
use super::survey::Survey;
use super::systems::{System, is_named};
use super::{personal, qualifiers};
use crate::model::term::Term;
use crate::model::values::{Language, ResourceType, Rights, is_link, media_type_of, restriction};
use crate::model::vocabulary::Vocabulary;
use crate::model::vocabulary::is_among;
use crate::pipeline::mapping::Column;

use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::find_forbidden_char;
use std::collections::HashSet;

const LONGEST_TITLE: usize = 160;

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Public(Sense),
    /// It may be that, but not all of its heading is understood.
    Offered(Sense),
    /// The beginning or the end of a date.
    Start,
    End,
    /// Its values go before those of the column of this name.
    Qualifies(String),
    /// Paths of files, which are of use only under an address.
    Paths(Term),
    /// It would be public, but for what a row holds.
    Personal {
        what: &'static str,
        row: usize,
    },
    /// It may say who can see its row, and only a person can tell.
    Open,
    Private,
}

pub struct Columns<'s> {
    pub survey: &'s Survey,
    pub system: &'static System,
    pub meanings: Vec<(&'s Column, Meaning)>,
}

impl<'s> Columns<'s> {
    pub fn of(survey: &'s Survey) -> Self {
        let system = System::of(survey);
        let mut columns = Self { survey, system, meanings: Vec::new() };
        let wrapper = wrapper(survey);
        // A setting cannot name a field with a control character in it.
        for field in survey.columns().iter().filter(|one| find_forbidden_char(&one.name).is_none())
        {
            let heading = field.name.strip_prefix(&wrapper).unwrap_or(&field.name);
            let meaning = columns.checked(field, columns.guess(field, heading));
            columns.meanings.push((field, meaning));
        }
        for position in 0..columns.meanings.len() {
            if let Some(other) = qualified(&columns, position) {
                columns.meanings[position].1 = Meaning::Qualifies(other);
            }
        }
        columns.take_repeated_title_as_type();
        columns.take_name_as_title();
        columns.take_description_as_title();
        columns
    }

    /// The term for a column of files' paths.
    pub fn of_paths(field: &Column, survey: &'s Survey) -> Option<Term> {
        let columns = Self { survey, system: System::of(survey), meanings: Vec::new() };
        let heading = field.name.strip_prefix(&wrapper(survey)).unwrap_or(&field.name);
        match columns.guess(field, heading)? {
            Meaning::Paths(term) => Some(term),
            _ => None,
        }
    }

    pub fn public(&self) -> impl Iterator<Item = (&'s Column, &Sense)> {
        self.meanings.iter().filter_map(|(field, meaning)| match meaning {
            Meaning::Public(sense) => Some((*field, sense)),
            _ => None,
        })
    }

    /// The fullest of the columns for a term.
    pub fn fullest(&self, term: Term) -> Option<&'s Column> {
        let all: Vec<_> = self.public().filter(|(_, sense)| sense.term == term).collect();
        all.into_iter()
            .rev()
            .map(|(field, _)| field)
            .max_by_key(|one| one.values.len())
            .filter(|one| !one.values.is_empty())
    }

    pub fn find(&self, names: &[String]) -> Option<&'s Column> {
        let named = |name: &String| {
            self.survey
                .columns()
                .iter()
                .find(|one| is_named(&one.name, name) && !one.values.is_empty())
        };
        names.iter().find_map(named)
    }

    /// A list of donors or of loans has dates and places too, but nothing with a title.
    pub fn describe_items(&self) -> bool {
        let filled = || self.public().filter(|(field, _)| !field.values.is_empty());
        filled().any(|(_, sense)| sense.term.is(Term::Title))
            || filled().filter(|(_, sense)| sense.sureness == Sureness::Sure).count() > 2
            || (self.fullest(Term::Description).is_some() && !self.tells_of_people())
    }

    fn tells_of_people(&self) -> bool {
        let is_personal = |field: &Column| {
            is_sensitive(&field.name) && personal::looks_private(field, Term::Creator).is_some()
        };
        self.survey.columns().iter().any(is_personal)
    }

    pub fn qualifier_of(&self, field: &Column) -> Option<&'s Column> {
        let qualifies_it =
            |meaning: &Meaning| matches!(meaning, Meaning::Qualifies(name) if *name == field.name);
        Some(self.meanings.iter().find(|(_, meaning)| qualifies_it(meaning))?.0)
    }

    /// Beside a column of real titles, one that says "Photograph" in row after row names the kind.
    fn take_repeated_title_as_type(&mut self) {
        let is_repeated = |field: &Column| 2 * field.distinct().len() <= field.values.len();
        let titles = || self.public().filter(|(_, sense)| sense.term == Term::Title);
        if titles().count() < 2 || titles().all(|(field, _)| is_repeated(field)) {
            return;
        }
        for (field, meaning) in &mut self.meanings {
            if let Meaning::Public(sense) = meaning
                && sense.term == Term::Title
                && sense.sureness < Sureness::Sure
                && sense.lang.is_none()
                && !field.values.is_empty()
                && is_repeated(field)
            {
                sense.term = Term::Type;
            }
        }
    }

    /// "Name" is the item's only where other columns describe a thing, and none a person.
    fn take_name_as_title(&mut self) {
        let of_things = [Term::Creator, Term::Subject, Term::Description, Term::Type, Term::Format];
        let describes = self.public().any(|(_, sense)| of_things.contains(&sense.term.broadest()));
        if self.fullest(Term::Title).is_some() || !describes || self.tells_of_people() {
            return;
        }
        let is_name = |field: &Column| {
            is_among(|words| &words.guesses.names, &field.name) || is_named(&field.name, "objname")
        };
        if let Some((_, meaning)) = self.meanings.iter_mut().find(|(field, _)| is_name(field)) {
            *meaning = Meaning::Public(Sense::new(Term::Title, Sureness::Likely));
        }
    }

    /// An inventory often has a line of description for each thing, and no other name for it.
    fn take_description_as_title(&mut self) {
        let has_titles = self.meanings.iter().any(|(_, meaning)| match meaning {
            Meaning::Public(sense) | Meaning::Offered(sense) => sense.term == Term::Title,
            _ => false,
        });
        let is_short = |field: &&Column| field.mostly(|text| text.chars().count() <= LONGEST_TITLE);
        let Some(line) = self.fullest(Term::Description).filter(is_short) else { return };
        if has_titles || !self.survey.file_type.is_table() || self.tells_of_people() {
            return;
        }
        for (field, meaning) in &mut self.meanings {
            if let (true, Meaning::Public(sense)) = (field.name == line.name, meaning) {
                sense.term = Term::Title;
            }
        }
    }

    fn guess(&self, field: &Column, heading: &str) -> Option<Meaning> {
        let Self { system, survey, .. } = self;
        let is_in = |names: &[String]| names.iter().any(|name| is_named(heading, name));
        let sense = match system.term_of(heading) {
            _ if system.is_harmless(heading) || field.is_hidden => return None,
            _ if is_in(&system.span.from) => return Some(Meaning::Start),
            _ if is_in(&system.span.to) => return Some(Meaning::End),
            Some((term, _)) if system.offers(heading) => {
                return Some(Meaning::Offered(Sense::new(term, Sureness::Sure)));
            }
            // An export may have the numbers of a vocabulary's terms, and not their names.
            Some((term, _)) if is_of_terms(term) && field.mostly(is_number_of_term) => return None,
            Some((term, _)) => Some(Sense::new(term, Sureness::Sure)),
            None => headings::sense(heading),
        };
        let sense = match sense {
            Some(sense) if sense.sureness == Sureness::Sure => sense,
            _ if system.has_fixed_columns || field.values.is_empty() => return None,
            sense => {
                let words = headings::words(heading);
                if let Some(end) = end_of_date(field, &words) {
                    return Some(end);
                }
                let borne_out = sense.and_then(|sense| borne_out(sense, field, &words, survey));
                borne_out.or_else(|| by_values(field, heading, &words, survey))?
            }
        };
        let has_paths =
            sense.term.is_file() && !field.has_links && !field.mostly(|text| text.contains("://"));
        match (sense.sureness, has_paths) {
            (Sureness::Loose, true) => None,
            (Sureness::Loose, false) => Some(Meaning::Offered(sense)),
            (_, true) => Some(Meaning::Paths(sense.term)),
            (_, false) => Some(Meaning::Public(sense)),
        }
    }

    /// Whatever its name says, what a column holds may keep it private.
    fn checked(&self, field: &Column, guess: Option<Meaning>) -> Meaning {
        match guess {
            Some(Meaning::Public(sense)) => self.by_its_cells(field, sense),
            None | Some(Meaning::Offered(_)) if is_open(field, self.survey, self.system) => {
                Meaning::Open
            }
            Some(Meaning::Offered(sense))
                if personal::looks_private(field, sense.term).is_some() =>
            {
                Meaning::Private
            }
            other => other.unwrap_or(Meaning::Private),
        }
    }

    /// A few doubtful cells raise a question about themselves, and cost no column.
    fn by_its_cells(&self, field: &Column, mut sense: Sense) -> Meaning {
        // Nobody can tell yet whose names and addresses an empty column will get.
        if field.values.is_empty()
            && (may_name_donors(sense.term) || !self.survey.file_type.is_table())
        {
            return Meaning::Private;
        }
        if sense.sureness < Sureness::Sure && sense.term != Term::Title {
            let mut marks = field.counts();
            marks.retain(|text, _| may_keep_row_out(text));
            if marks.len() > MOST_TICKS || 2 * marks.values().sum::<usize>() > field.values.len() {
                return Meaning::Open;
            }
            sense.has_doubtful_cells = !marks.is_empty();
        }
        match personal::looks_private(field, sense.term) {
            None => {}
            Some(_) if personal::has_stray_emails(field, sense.term) => sense.drops_emails = true,
            Some(_) if personal_cells(field, sense.term).is_some() => {
                sense.has_doubtful_cells = true
            }
            Some(_) if sense.has_doubtful_cells => return Meaning::Open,
            Some((what, row)) => return Meaning::Personal { what, row },
        }
        Meaning::Public(sense)
    }
}

/// The key under which all of a record is nested, with its dot.
fn wrapper(survey: &Survey) -> String {
    let is_title = |name: &str| {
        headings::sense(name)
            .is_some_and(|sense| sense.term == Term::Title && sense.sureness > Sureness::Loose)
    };
    if survey.file_type.is_table() || survey.columns().iter().any(|field| is_title(&field.name)) {
        return String::new();
    }
    let nested = survey.columns().iter().filter_map(|field| field.name.rsplit_once('.'));
    nested
        .filter(|(_, key)| is_title(key))
        .map(|(path, _)| format!("{path}."))
        .next()
        .unwrap_or_default()
}

fn is_of_terms(term: Term) -> bool {
    [Term::Creator, Term::Subject, Term::Type, Term::Format, Term::Spatial].contains(&term)
}

fn is_number_of_term(text: &str) -> bool {
    pattern!(r"^(?:relators:\w+:)?[0-9]+$").is_match(first_part(text))
}

/// A few links that each lead to another site are further reading, and not the items' own pages.
fn are_own_pages(field: &Column, survey: &Survey) -> bool {
    let host = |text: &'_ str| text.split('/').nth(2).map(str::to_owned);
    let hosts: HashSet<_> = field.texts().map(host).collect();
    let has_more =
        |other: &Column| other.values.len() > field.values.len() && other.mostly(is_link);
    let is_of_one_site = hosts.len() == 1 && !survey.columns().iter().any(has_more);
    is_of_one_site
        || 5 * field.filled_rows() >= 4 * survey.rows()
        || 2 * hosts.len() <= field.values.len()
}

fn first_part(text: &str) -> &str {
    text.split([';', '|']).next().unwrap_or(text).trim()
}

/// As in "Start year", "Date to" or `time.notBefore`.
fn end_of_date(field: &Column, words: &[String]) -> Option<Meaning> {
    for length in [2, 1] {
        for start in 0..(words.len() + 1).saturating_sub(length) {
            let phrase = words[start..start + length].join(" ");
            let end = match () {
                _ if is_among(|words| &words.guesses.starts, &phrase) => Meaning::Start,
                _ if is_among(|words| &words.guesses.ends, &phrase) => Meaning::End,
                _ => continue,
            };
            let rest = [&words[..start], &words[start + length..]].concat().join(" ");
            let is_of_date = headings::sense(&rest).is_some_and(|sense| sense.term == Term::Date);
            if (is_of_date || rest.split_whitespace().all(is_qualifier))
                && field.mostly(|text| text == "0" || is_date(text))
            {
                return Some(end);
            }
        }
    }
    None
}

/// A guess from a heading, unless the values are of another kind.
fn borne_out(mut sense: Sense, field: &Column, words: &[String], survey: &Survey) -> Option<Sense> {
    let (is_loose, is_links) = (sense.sureness == Sureness::Loose, field.mostly(is_link));
    let is_numbers = field.mostly(|text| text.parse::<f64>().is_ok());
    let holds = match sense.term.broadest() {
        Term::Date if field.share(has_year) < 0.5 => {
            // A period may be a dynasty or a war.
            sense.term = Term::Temporal;
            words.len() == 1
                && !is_numbers
                && !restriction::in_heading(&field.name)
                && !field.mostly(|text| text.len() < 4)
        }
        Term::Date => {
            let is_stamp = |text: &str| {
                pattern!(r"^[0-9]{4}-[0-9-]{5}[T ][0-9]{2}:[0-9]{2}").is_match(text)
                    && !text.contains("00:00")
            };
            let is_of_changes = |other: &Column| {
                mentions(|words| &words.guesses.modified, &headings::words(&other.name))
            };
            let is_recent =
                |text: &str| pattern!(r"^(?:199|20[0-9])[0-9]-[0-9]{2}-[0-9]{2}$").is_match(text);
            let is_of_record = words.len() > 1
                && survey.columns().iter().any(is_of_changes)
                && field.mostly(is_recent);
            !field.mostly(is_stamp) && !is_of_record
        }
        Term::Type if is_loose => {
            field.share(|text| ResourceType::parse(first_part(text)).is_some()) >= 0.5
        }
        Term::Rights if is_loose => field.mostly(|text| Rights::parse(text).is_some()),
        Term::Rights | Term::Relation | Term::Source if is_links => true,
        Term::Language => {
            field.share(|text| Language::all_in(text, Vocabulary::All).is_some()) >= 0.5
        }
        Term::Identifier => !kinds::is_running(field),
        Term::Subject => !is_numbers,
        _ => !is_numbers && !is_links,
    };
    holds.then_some(sense)
}

/// For a heading that names no term.
fn by_values(field: &Column, heading: &str, words: &[String], survey: &Survey) -> Option<Sense> {
    let likely = |term| Some(Sense::new(term, Sureness::Likely));
    if is_among(|words| &words.guesses.locations, heading) {
        let tells = |other: &Column| is_among(|words| &words.guesses.whereabouts, &other.name);
        return if survey.columns().iter().any(tells) { likely(Term::Spatial) } else { None };
    }
    if is_sensitive(heading) || headings::is_of_metadata(heading) {
        return None;
    }
    let is_plain = words.iter().all(|word| {
        is_qualifier(word)
            || is_among(|words| &words.guesses.links, word)
            || is_among(|words| &words.guesses.files, word)
            || is_among(|words| &words.guesses.thumbnails, word)
            || is_among(|words| &words.scans.fronts, word)
            || is_among(|words| &words.scans.backs, word)
    });
    let by_heading = |is_understood: bool, term| {
        Some(Sense::new(term, if is_understood { Sureness::Likely } else { Sureness::Loose }))
    };
    let is_links = field.has_links || field.mostly(is_link);
    let is_file = |text: &str| media_type_of(first_part(text)).is_some();
    let is_document =
        |text: &str| media_type_of(text).is_some_and(|kind| kind.starts_with("application/"));
    let is_small = mentions(|words| &words.guesses.thumbnails, words);
    // A document under any other heading may as well be a deed of gift.
    if field.mostly(is_file) && (is_plain || field.share(is_document) == 0.0) {
        return by_heading(is_plain, if is_small { Term::Preview } else { Term::IsShownBy });
    }
    let differs = 2 * field.distinct().len() > field.values.len();
    if is_links && is_plain && differs {
        return match mentions(|words| &words.guesses.files, words)
            || words
                .iter()
                .any(|word| ResourceType::parse(word).is_some_and(|kind| kind.dcmi == "Image"))
        {
            _ if is_small => likely(Term::Preview),
            true => likely(Term::IsShownBy),
            false if are_own_pages(field, survey) => likely(Term::Identifier),
            false => by_heading(false, Term::Relation),
        };
    }
    if field.mostly(|text| Rights::parse(text).is_some()) {
        return by_heading(is_plain, Term::Rights);
    }
    if counts_units(field) {
        return likely(Term::Extent);
    }
    if heading == "body" {
        return if field.mostly(|text| text.len() < 3000) {
            likely(Term::Description)
        } else {
            None
        };
    }
    let is_system_s = headings::words(heading) == ["id"] && !is_links;
    let names_rows = 2 * field.distinct().len() > survey.rows() && !kinds::is_running(field);
    if kinds::reads_as_id(heading) && names_rows && !is_system_s {
        likely(Term::Identifier)
    } else {
        None
    }
}

/// The name of the column that the one at this position qualifies.
fn qualified(columns: &Columns, position: usize) -> Option<String> {
    /// How many columns away the qualified one may stand, unless the heading names its element.
    const REACH: usize = 2;
    let (field, meaning) = &columns.meanings[position];
    if field.values.is_empty() || field.is_hidden {
        return None;
    }
    if let Some(other) = columns.system.qualified_by(field, columns.survey) {
        return Some(other.name.clone());
    }
    let is_free = match meaning {
        Meaning::Public(sense) => sense.term == Term::Temporal && sense.sureness < Sureness::Sure,
        Meaning::Offered(_) | Meaning::Open | Meaning::Private => {
            !headings::is_sensitive(&field.name)
        }
        _ => false,
    };
    if !is_free || columns.system.has_fixed_columns {
        return None;
    }
    let names_element =
        headings::words(&field.name).iter().any(|word| headings::sense(word).is_some());
    let reach = if names_element { columns.meanings.len() } else { REACH };
    // A qualifier mostly stands before what it qualifies.
    let near = (1..=reach).flat_map(|step| [Some(position + step), position.checked_sub(step)]);
    let mut others = near.flatten().filter_map(|other| columns.meanings.get(other));
    let (other, _) = others.find(|(_, meaning)| match meaning {
        Meaning::Public(sense) if sense.term.is(Term::Date) || sense.term == Term::Creator => {
            qualifiers::suits(field, sense.term.broadest())
        }
        Meaning::Start => qualifiers::suits(field, Term::Date),
        _ => false,
    })?;
    Some(other.name.clone())
}
