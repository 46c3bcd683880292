//! Finds the field that names records, by what its values are, and the one that names parents.

use super::meaning::{Meaning, may_be_private, meaning};
use super::survey::{FieldSurvey, FileGroup, LONGEST_ID};
use crate::model::term::Term;
use crate::model::vocabulary;
use crate::model::vocabulary::words_of;
use crate::plumbing::pattern::pattern;
use std::collections::{HashMap, HashSet};

/// What common systems call it, the surest first.
#[rustfmt::skip]
const USUAL_NAMES: [&str; 11] = [
    "id", "objectid", "pid", "o:id", "legacyid", "uuid", "identifier", "dc.identifier",
    "dc:identifier", "dcterms:identifier", "rowid",
];

pub struct Naming<'g> {
    pub id: &'g FieldSurvey,
    /// The field that holds the id of a row's parent.
    pub parent: Option<&'g FieldSurvey>,
    /// The ids that several rows have.
    pub repeated: Vec<&'g str>,
    /// How many rows have none.
    pub unnamed: usize,
    /// Nothing better was found.
    pub is_title: bool,
}

fn parent_field<'g>(group: &'g FileGroup, id: &FieldSurvey) -> Option<&'g FieldSurvey> {
    let ids: HashSet<_> = id.texts().collect();
    let points_to_rows = |field: &&FieldSurvey| {
        pattern!(r"(?i)parent|compound").is_match(&field.name)
            && field.name != id.name
            && field.mostly(|text| ids.contains(text))
    };
    group.fields.iter().find(points_to_rows)
}

/// The lower the better; none for a field that should not become part of a public identifier.
fn rank(field: &FieldSurvey, group: &FileGroup) -> Option<usize> {
    let usual = USUAL_NAMES.iter().position(|name| name.eq_ignore_ascii_case(&field.name));
    let is_code = |text: &str| {
        pattern!(r"^\S*\d\S*$").is_match(text)
            && !pattern!(r"^[-$€£]|^\d+[.,]\d+$|^\d{4}-\d\d-\d\d").is_match(text)
    };
    let (worst, sense) = (USUAL_NAMES.len(), meaning(field, group));
    let term = match sense {
        Meaning::Recognised(term) | Meaning::Likely(term) | Meaning::Doubtful(term) => term,
        Meaning::Unknown => Term::Identifier,
    };
    match usual {
        Some(position) => Some(position),
        None if may_be_private(field) => None,
        None if words_of(&field.name)
            .iter()
            .any(|word| vocabulary::has(|words| &words.columns.ids, word)) =>
        {
            Some(worst)
        }
        // A column of bare numbers may as well hold amounts.
        None if term == Term::Identifier
            && field.mostly(is_code)
            && !field.mostly(|text| text.parse::<u64>().is_ok()) =>
        {
            Some(worst + 1)
        }
        None if term == Term::Title && !matches!(sense, Meaning::Doubtful(_)) => Some(usize::MAX),
        None => None,
    }
}

impl<'g> Naming<'g> {
    /// There is none unless the field names nearly every row, and nearly each differently.
    fn by(id: &'g FieldSurvey, group: &'g FileGroup, is_title: bool) -> Option<Self> {
        let parent = parent_field(group, id);
        let is_child = |row| parent.is_some_and(|parent| parent.in_row(row).is_some());
        let (mut counts, mut unnamed) = (HashMap::<_, usize>::new(), 0);
        for row in 0..group.rows {
            match id.in_row(row) {
                Some(text) => *counts.entry(text).or_default() += 1,
                None => unnamed += usize::from(!is_child(row)),
            }
        }
        let faults = unnamed + id.values.len() - counts.len();
        let fits =
            id.texts().all(|text| text.chars().count() <= LONGEST_ID && !text.contains('\n'));
        let mut repeated: Vec<_> =
            counts.into_iter().filter(|(_, count)| *count > 1).map(|(text, _)| text).collect();
        repeated.sort_unstable();
        let allowed = (group.rows / 10).max(usize::from(group.rows > 2));
        (fits && faults <= allowed).then_some(Self { id, parent, repeated, unnamed, is_title })
    }

    pub fn find(group: &'g FileGroup) -> Option<Self> {
        let candidate = |field| {
            let rank = rank(field, group)?;
            Some((rank, Self::by(field, group, rank == usize::MAX)?))
        };
        let merit = |(rank, naming): &(usize, Self)| {
            let is_flawed = naming.unnamed + naming.repeated.len() + naming.id.lists > 0;
            // A file's name or a stray code is no match for a flawed column of real ids.
            (*rank >= USUAL_NAMES.len(), naming.is_title, is_flawed, *rank)
        };
        group.fields.iter().filter_map(candidate).min_by_key(merit).map(|(_, naming)| naming)
    }

    /// Each id with its row's title.
    fn titles(&self, group: &'g FileGroup) -> HashMap<&'g str, Option<&'g str>> {
        let is_title = |field: &&FieldSurvey| {
            matches!(
                meaning(field, group),
                Meaning::Recognised(Term::Title) | Meaning::Likely(Term::Title)
            )
        };
        let title = group.fields.iter().find(is_title);
        self.id
            .values
            .iter()
            .map(|(row, id)| (&**id, title.and_then(|title| title.in_row(*row))))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlap {
    None,
    /// Other files describe the same things again.
    SameThings,
    /// Other files give the same ids to other things.
    OtherThings,
}

/// For each group, how its ids meet those of the others.
pub fn overlaps(groups: &[(&FileGroup, Option<Naming>)]) -> Vec<Overlap> {
    let titles: Vec<_> = groups
        .iter()
        .map(|(group, naming)| naming.as_ref().map(|one| one.titles(group)).unwrap_or_default())
        .collect();
    let between = |ours: usize, theirs: usize| {
        let shared =
            titles[ours].iter().filter_map(|(id, title)| Some(titles[theirs].get(id)? == title));
        match shared.fold((0, 0), |(alike, all), is_alike| (alike + usize::from(is_alike), all + 1))
        {
            _ if ours == theirs => Overlap::None,
            (_, 0) => Overlap::None,
            (alike, all) if 10 * alike >= 9 * all => Overlap::SameThings,
            _ => Overlap::OtherThings,
        }
    };
    let each = 0..groups.len();
    each.clone()
        .map(|ours| each.clone().map(|theirs| between(ours, theirs)).max().unwrap_or(Overlap::None))
        .collect()
}
