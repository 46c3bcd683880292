//! Guesses an entry of `sources` for a group of files. The guesses are written down for a person
//! to read.

use super::ids::{Naming, Overlap, overlaps};
use super::meaning::{Meaning, meaning};
use super::survey::{FieldSurvey, FileGroup};
use crate::model::problem::{Place, Problem, Topic, counted, quoted};
use crate::model::protocol::SetSpec;
use crate::model::term::{Term, is_internal, is_own_key};
use crate::pipeline::mapping::usual_placeholders;
use crate::pipeline::sources::FileType;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const SAMPLES: usize = 3;
const LONGEST_SAMPLE: usize = 40;

#[derive(Default, Serialize)]
pub struct Proposal {
    files: String,
    rows: usize,
    records: Option<String>,
    id: Option<String>,
    lacks_id: bool,
    /// Why some ids stand twice.
    repeats: Option<String>,
    only_if: Option<String>,
    parent: Option<String>,
    /// The rows are levels of description, each a record in its own right.
    has_levels: bool,
    separator: Option<String>,
    placeholders: Vec<&'static str>,
    recognised: Vec<String>,
    terms: Vec<TermProposal>,
    has_publisher: bool,
    unplaced: Vec<Candidate>,
}

#[derive(Default, Serialize)]
struct TermProposal {
    name: &'static str,
    /// Some field gives it by its name, which a mapping must not replace.
    adds: bool,
    likely: Vec<Candidate>,
    doubtful: Vec<Candidate>,
}

#[derive(Serialize)]
struct Candidate {
    /// A field's name, or a template.
    source: String,
    filled: usize,
    samples: Vec<String>,
}

impl Candidate {
    fn new(field: &FieldSurvey, group: &FileGroup) -> Self {
        let mut samples = Vec::new();
        for text in field.texts() {
            let mut short: String = text.chars().take(LONGEST_SAMPLE).collect();
            if short.len() < text.len() {
                short.push('…');
            }
            if samples.len() < SAMPLES && !samples.contains(&short) {
                samples.push(short);
            }
        }
        let source = surname_for(field, group).map_or(field.name.clone(), |surname| {
            format!("{{{}}}, {{{}}}", surname.name, field.name)
        });
        Self { source, filled: field.values.len(), samples }
    }
}

/// If the field holds only first names.
fn surname_for<'g>(field: &FieldSurvey, group: &'g FileGroup) -> Option<&'g FieldSurvey> {
    group.field(&format!("{}.surname", field.name.strip_suffix(".name")?))
}

pub fn exactly(file: &str) -> String {
    format!("./{}", globset::escape(file))
}

fn pattern(group: &FileGroup) -> String {
    let first = &group.files[0];
    if group.files.len() == 1 {
        return exactly(first);
    }
    let folder = first
        .match_indices('/')
        .map(|(end, _)| &first[..=end])
        .rfind(|folder| group.files.iter().all(|file| file.starts_with(folder)));
    format!(
        "{}*.{}",
        folder.map(|folder| globset::escape(folder) + "**/").unwrap_or_default(),
        first.rsplit('.').next().unwrap_or_default()
    )
}

fn published<'g>(
    meanings: &[(&'g FieldSurvey, Meaning)],
) -> impl Iterator<Item = (&'g FieldSurvey, Term)> {
    meanings.iter().filter_map(|&(field, meaning)| match meaning {
        Meaning::Recognised(term) | Meaning::Likely(term) => Some((field, term)),
        _ => None,
    })
}

fn placeholders(meanings: &[(&FieldSurvey, Meaning)]) -> Vec<&'static str> {
    let is_used = |text: &&str| {
        published(meanings).any(|(field, _)| {
            field.texts().flat_map(|one| one.split(['|', ';'])).any(|part| part.trim() == *text)
        })
    };
    usual_placeholders().filter(is_used).collect()
}

/// The commonest in the published columns that hold lists, not prose.
fn separator(meanings: &[(&FieldSurvey, Meaning)]) -> Option<String> {
    let mut uses = BTreeMap::<_, usize>::new();
    for (field, _) in published(meanings).filter(|(_, term)| !term.is_prose()) {
        for (marks, count) in &field.separators {
            *uses.entry(marks).or_default() += count;
        }
    }
    uses.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(marks, _)| marks.clone())
}

impl Proposal {
    fn name_records(
        &mut self,
        group: &FileGroup,
        naming: &Naming,
        overlap: Overlap,
        warn: &mut impl FnMut(Topic, String, &str),
    ) {
        let stem = group.files[0].rsplit_once('.').map_or("", |(stem, _)| stem);
        let prefix = SetSpec::from_names([stem.replace('/', "-").as_str()].into_iter(), |_, _| ())
            .filter(|_| overlap == Overlap::OtherThings);
        let rule = |field: &FieldSurvey| {
            prefix.as_ref().map_or(field.name.clone(), |prefix| {
                format!("{}-{{{}}}", prefix.as_str(), field.name)
            })
        };
        (self.id, self.parent) = (Some(rule(naming.id)), naming.parent.map(rule));
        self.has_levels =
            group.fields.iter().any(|field| field.name.to_lowercase().contains("level"));
        let id = quoted(&naming.id.name);
        if !naming.repeated.is_empty() {
            let names: Vec<_> = naming.repeated.iter().take(10).map(|text| quoted(text)).collect();
            let cause = format!(
                "{id} repeats {}: {}",
                counted(naming.repeated.len(), "value"),
                names.join(", ")
            );
            let fix = "Only the first row of each is published. If they are different things, \
                       give each an id of its own.";
            self.repeats = Some(cause.clone());
            warn(Topic::RepeatedId, cause, fix);
        } else if overlap == Overlap::SameThings {
            self.repeats = Some("other files describe the same things".into());
        }
        if naming.unnamed > 0 {
            self.only_if = Some(naming.id.name.clone());
            warn(
                Topic::MissingId,
                format!(
                    "{id} is empty in {}, which will be left out",
                    counted(naming.unnamed, "row")
                ),
                "Fill it in.",
            );
        }
        if naming.is_title {
            let cause = format!(
                "only {id} can serve as the id, so a corrected title will make a new record"
            );
            warn(
                Topic::UnstableId,
                cause,
                "Before you publish, add a column of numbers that never change, and name it as \
                 `id`.",
            );
        }
    }

    fn place_fields(
        &mut self,
        group: &FileGroup,
        meanings: &[(&FieldSurvey, Meaning)],
        naming: Option<&Naming>,
    ) {
        let is_used = |field: &FieldSurvey| {
            let names = naming.iter().flat_map(|naming| [Some(naming.id), naming.parent]).flatten();
            let surnames = meanings
                .iter()
                .filter(|(_, one)| matches!(one, Meaning::Likely(_)))
                .filter_map(|(other, _)| surname_for(other, group));
            is_own_key(&field.name)
                || is_internal(&field.name)
                || names.chain(surnames).any(|used| used.name == field.name)
        };
        let mut terms = BTreeMap::new();
        for &(field, meaning) in meanings {
            let (Meaning::Recognised(name) | Meaning::Likely(name) | Meaning::Doubtful(name)) =
                meaning
            else {
                if !is_used(field) {
                    self.unplaced.push(Candidate::new(field, group));
                }
                continue;
            };
            let term = terms
                .entry(name)
                .or_insert(TermProposal { name: name.name(), ..TermProposal::default() });
            match meaning {
                Meaning::Recognised(_) => {
                    term.adds = true;
                    self.recognised.push(field.name.clone());
                }
                Meaning::Likely(_) => term.likely.push(Candidate::new(field, group)),
                _ => {
                    if !is_used(field) {
                        term.doubtful.push(Candidate::new(field, group));
                    }
                }
            }
        }
        self.has_publisher = terms.contains_key(&Term::Publisher);
        self.terms = terms
            .into_values()
            .filter(|term| term.likely.len() + term.doubtful.len() > 0)
            .collect();
    }

    /// The fields that are left for a person to decide on.
    fn undecided(&self) -> Vec<String> {
        let doubtful = self.terms.iter().flat_map(|term| &term.doubtful);
        doubtful.chain(&self.unplaced).map(|one| quoted(&one.source)).collect()
    }
}

fn propose(
    group: &FileGroup,
    naming: Option<&Naming>,
    overlap: Overlap,
    problems: &mut Vec<Problem>,
) -> Proposal {
    let place = Place::file(&group.files[0]);
    let mut warn = |topic, cause, fix: &str| {
        problems.push(Problem::warning(topic, cause, fix).at(place.clone()))
    };
    let meanings: Vec<_> =
        group.fields.iter().map(|field| (field, meaning(field, group))).collect();
    let mut proposal = Proposal {
        files: pattern(group),
        rows: group.rows,
        records: group.records.clone(),
        separator: separator(&meanings).filter(|_| group.file_type.is_some_and(FileType::is_table)),
        placeholders: placeholders(&meanings),
        lacks_id: needs_id(group) && naming.is_none(),
        ..Proposal::default()
    };
    if let Some(naming) = naming {
        proposal.name_records(group, naming, overlap, &mut warn);
    } else if proposal.lacks_id {
        warn(
            Topic::MissingId,
            "no field can serve as the id".into(),
            "Add a column with a value of its own in each row, and name it as `id`.",
        );
    }
    proposal.place_fields(group, &meanings, naming);
    if let names @ [_, ..] = &proposal.undecided()[..] {
        let more = if names.len() > 12 {
            format!(" and {} more", names.len() - 12)
        } else {
            String::new()
        };
        let fix =
            "They stay private. The configuration lists them with samples, for you to decide.";
        problems.push(
            Problem::note(
                Topic::FieldsNotPlaced,
                names[..names.len().min(12)].join(", ") + &more,
                fix,
            )
            .at(place),
        );
    }
    proposal
}

fn needs_id(group: &FileGroup) -> bool {
    group.needs_id && group.field("oai_identifier").is_none()
}

pub fn holds_records(group: &FileGroup) -> bool {
    group
        .fields
        .iter()
        .any(|field| matches!(meaning(field, group), Meaning::Recognised(_) | Meaning::Likely(_)))
}

pub fn proposals(groups: &[FileGroup], problems: &mut Vec<Problem>) -> Vec<Proposal> {
    let named: Vec<_> = groups
        .iter()
        .map(|group| (group, needs_id(group).then(|| Naming::find(group)).flatten()))
        .collect();
    let each = named.iter().zip(overlaps(&named));
    each.map(|((group, naming), overlap)| propose(group, naming.as_ref(), overlap, problems))
        .collect()
}
