//! How the rows come to the files in a folder of scans: by a column, or by their ids.

use super::draft::{Change, Draft};
use super::meaning::Columns;
use crate::model::config::{Group, Rule};
use crate::model::term::Term;
use crate::pipeline::assemble::scans::is_local_name;
use crate::pipeline::mapping::Column;
use crate::pipeline::scans::{Lookup, Names, has_ending};
use std::collections::HashSet;
use std::sync::Arc;

/// A column that is not yet of use, and whose cells fit files.
pub struct FittingColumn {
    pub name: String,
    /// Its heading and its cells both say that it names the items' files. Any other may as well
    /// name deeds of gift, or fit by chance.
    pub is_sure: bool,
    /// One of its cells that fits.
    pub sample: String,
    files: HashSet<usize>,
}

/// How one entry's rows fit the files, which are given by their positions.
#[derive(Default)]
pub struct Fit {
    pub columns: Vec<FittingColumn>,
    /// By the columns that are published as files already.
    named: HashSet<usize>,
    by_id: HashSet<usize>,
}

fn files_in(cell: &str, names: &Names) -> Vec<usize> {
    let of_name = |(_, lookup)| match lookup {
        Lookup::OneOf(files) => files,
        Lookup::AsId(files) => files.into_iter().map(|(file, _)| file).collect(),
        Lookup::Missing => Vec::new(),
    };
    // A text that is longer than any list of names is not worth taking apart.
    let is_name = is_local_name(cell) && (cell.len() < 100 || has_ending(cell));
    if is_name { names.in_cell(cell).into_iter().flat_map(of_name).collect() } else { Vec::new() }
}

/// One file's name is enough, but half of all bare words or numbers must fit.
fn fitting(column: &Column, names: &Names) -> Option<FittingColumn> {
    let found = column.distinct().into_iter().map(|cell| (cell, files_in(cell, names)));
    let found: Vec<_> = found.filter(|(_, files)| !files.is_empty()).collect();
    let is_name = |(cell, _): &&(&str, _)| has_ending(cell);
    let fits_mostly = 2 * found.len() >= column.values.len();
    let (sample, _) = found.iter().find(is_name).or(found.first().filter(|_| fits_mostly))?;
    Some(FittingColumn {
        name: column.name.clone(),
        is_sure: false,
        sample: sample.to_string(),
        files: found.iter().flat_map(|(_, files)| files).copied().collect(),
    })
}

impl Fit {
    /// For the rows that follow this entry, or none.
    pub fn of(draft: &Draft, number: Option<usize>, names: &Names) -> Self {
        let (config, mut fit) = (draft.config(), Self::default());
        let rows = draft.trial().rows().iter().filter(|row| row.group == number);
        for identifier in rows.filter_map(|row| row.identifier.as_ref()) {
            let id = config.id_of(identifier);
            let files = [&*id, id.rsplit('/').next().unwrap_or(&id)].map(|id| names.of_id(id));
            fit.by_id.extend(files.into_iter().flatten().map(|(file, _)| file));
        }
        let Some(survey) = number.and_then(|number| draft.survey(number)) else { return fit };
        let entry = config.group(number);
        for column in survey.columns().iter().filter(|column| !column.is_hidden) {
            let Some(own) = fitting(column, names) else { continue };
            let mut rules = entry.fields.rules().filter(|(_, rule)| rule.uses(&column.name));
            let by_name = entry.by_name(&column.name).map(|known| known.term);
            if rules.any(|(term, _)| term.is_file()) || by_name.is_some_and(Term::is_file) {
                fit.named.extend(own.files);
                continue;
            }
            match Columns::of_paths(column, &survey) {
                Some(Term::IsShownBy | Term::HasView) => {
                    fit.columns.push(FittingColumn { is_sure: true, ..own });
                }
                // The site makes its own thumbnails.
                Some(_) => {}
                None => fit.columns.push(own),
            }
        }
        let (by_id, named) = (&fit.by_id, &fit.named);
        let adds_file = |own: &FittingColumn| {
            own.files.iter().any(|file| !by_id.contains(file) && !named.contains(file))
        };
        fit.columns.retain(|own| own.is_sure || adds_file(own));
        fit
    }

    /// How many files fit in any way.
    pub fn count(&self) -> usize {
        let of_columns = self.columns.iter().flat_map(|column| &column.files);
        of_columns.chain(&self.named).chain(&self.by_id).collect::<HashSet<_>>().len()
    }

    /// Whether the ids are all that leads to files, unless a column is chosen.
    pub fn goes_by_id(&self) -> bool {
        self.named.is_empty() && !self.by_id.is_empty()
    }
}

pub fn publish_as_files(name: &str, entry: &mut Group) {
    entry.unignore(name);
    entry.stop_asking(name);
    entry.fields.of_mut(Term::IsShownBy).push(Rule::field(name));
}

/// The change that lets these entries find their files, as far as that is sure.
pub fn linking(draft: &Draft, names: &Names, entries: impl Iterator<Item = usize>) -> Change {
    let fits: Vec<_> =
        entries.map(|number| (number, Fit::of(draft, Some(number), names))).collect();
    Arc::new(move |config| {
        for (number, fit) in &fits {
            let entry = &mut config.sources[*number];
            let sure: Vec<_> = fit.columns.iter().filter(|column| column.is_sure).collect();
            for column in &sure {
                publish_as_files(&column.name, entry);
            }
            // Its column of files holds only addresses on the web.
            if sure.is_empty() && fit.goes_by_id() && !entry.finds_scans_by_id() {
                entry.scans_by_id.get_or_insert(true);
            }
        }
    })
}
