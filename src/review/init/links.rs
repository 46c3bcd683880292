//! The addresses of the items' pages and files, for the records that do not have them.

use super::draft::{Change, Draft};
use super::meaning::Columns;
use crate::model::config::{Config, Group, LENT, Piece, RECORD_PAGE, Rule, Source, Template};
use crate::model::item::Item;
use crate::model::node::same_key;
use crate::model::problem::{Problem, Result, Topic, quoted};
use crate::model::term::Term;
use crate::model::values::{is_link, media_type_of};
use crate::pipeline::assemble::defaults::lacks;
use crate::pipeline::mapping::{Column, RowTrace};
use crate::pipeline::standards::description::Description;
use std::collections::BTreeSet;
use std::sync::Arc;

/// In `--file-url`, these stand for whichever column has the files' paths.
const ANY_PATH: [&str; 3] = ["file", "filename", "path"];

pub fn is_lacking(draft: &Draft, item: &Item, term: Term) -> bool {
    lacks(&Description::new(item, draft.config()), term)
}

fn own_page() -> Rule {
    Rule::field(RECORD_PAGE)
}

/// Which entries' records may change.
pub enum Reach {
    All,
    /// Those at these positions, since the others' are published already.
    Only(BTreeSet<usize>),
}

/// A record without a page of its own gets the one on this site.
pub fn link_to_own_page(draft: &mut Draft, reach: Reach) -> Result<()> {
    if !draft.config().defaults.of(Term::IsShownAt).is_empty() {
        return Ok(());
    }
    let (trial, is_stopped) = (draft.trial(), draft.problems().iter().any(Problem::is_error));
    let lacks_page = |row: &&RowTrace| match trial.item_of(row) {
        Some(item) => is_lacking(draft, item, Term::IsShownAt),
        // A row that waits for an answer may lack it too.
        None => is_stopped && row.is_admitted,
    };
    let Reach::Only(new) = reach else {
        if !trial.rows().iter().any(|row| lacks_page(&row)) {
            return Ok(());
        }
        return draft.change(|config| config.defaults.set(Term::IsShownAt, own_page()));
    };
    let new_rows =
        trial.rows().iter().filter(|row| row.group.is_some_and(|entry| new.contains(&entry)));
    let entries: BTreeSet<_> = new_rows.filter(lacks_page).filter_map(|row| row.group).collect();
    draft.change(|config| {
        for number in entries {
            let rules = config.sources[number].defaults.of_mut(Term::IsShownAt);
            if rules.is_empty() {
                rules.push(own_page());
            }
        }
    })
}

fn base_of(entry: &Group, term: Term) -> Option<&str> {
    entry.fields.of(term).iter().find_map(|rule| rule.base.as_deref())
}

/// The address that has been given for such links, as it would be typed.
pub fn template_so_far(config: &Config, term: Term) -> Option<String> {
    if let Some(base) = config.sources.iter().find_map(|entry| base_of(entry, term)) {
        return Some(format!("{base}{{file}}"));
    }
    let defaults = config.sources.iter().map(|entry| &entry.defaults).chain([&config.defaults]);
    let rules = defaults.filter_map(|defaults| defaults.of(term).first());
    let mut given = rules.map(|rule| rule.source.inner().first().unwrap_or(rule));
    let template = given.find(|rule| **rule != own_page())?.template()?;
    Some(template.fixed_text().map_or_else(|| template.typed(), Into::into))
}

/// Takes that address back. The columns that it named are private again, and each record that
/// lacks a page has its own.
pub fn take_out(term: Term, config: &mut Config) {
    config.defaults.remove(term);
    for entry in &mut config.sources {
        let named: Vec<_> = entry.mapped_fields().map(|field| field.name.clone()).collect();
        entry.defaults.remove(term);
        if term == Term::IsShownBy {
            for own in entry.fields.0.iter_mut().filter(|own| own.term.is_file()) {
                own.rules.retain(|rule| rule.base.is_none());
            }
            entry.fields.0.retain(|own| !own.term.is_file() || !own.rules.is_empty());
        }
        for name in named {
            if !entry.names(&name) && !LENT.contains(&&*name) {
                entry.ignore(&name);
            }
        }
    }
    if term == Term::IsShownAt {
        config.defaults.set(term, own_page());
    }
}

/// An address with `{fields}` in it, as somebody has typed it for a flag.
struct Typed<'t> {
    flag: &'static str,
    text: &'t str,
}

impl Typed<'_> {
    fn refusal(&self, why: &str) -> Problem {
        let fix = "Write the address with a column's heading in braces, as in \
            https://example.org/items/{Number}. {id} is each record's id.";
        Problem::error(Topic::Setting, format!("{} {} {why}", self.flag, quoted(self.text)), fix)
    }

    fn is_link(&self) -> bool {
        is_link(&self.text.replace(' ', ""))
    }

    /// There is none for a text without braces.
    fn template(&self) -> Result<Option<Template>, Problem> {
        if !self.text.contains(['{', '}']) {
            return Ok(None);
        }
        Template::parse(self.text, 0).map(Some).map_err(|_| self.refusal("has a stray brace"))
    }

    /// A default for all files, or for each entry that has the template's fields.
    fn as_default(&self, term: Term, draft: &Draft) -> Result<Change, Problem> {
        let template =
            self.template()?.ok_or_else(|| self.refusal("would be the same for every record"))?;
        if !self.is_link() && !self.text.starts_with('{') {
            return Err(self.refusal("is no web address"));
        }
        let mut names: Vec<_> = template.fields().map(|field| field.name.clone()).collect();
        names.retain(|name| !LENT.contains(&&**name));
        let rule = Rule::from(template);
        if names.is_empty() {
            return Ok(Arc::new(move |config| {
                for entry in &mut config.sources {
                    if entry.defaults.of(term) == [own_page()] {
                        entry.defaults.remove(term);
                    }
                }
                config.defaults.set(term, rule.clone());
            }));
        }
        let rows =
            draft.trial().rows().iter().filter(|row| names.iter().all(|name| row.fills(name)));
        let places: Vec<_> = rows.map(|row| &row.place).collect();
        if places.is_empty() {
            return Err(self.refusal("names a field that no row fills"));
        }
        // A row whose cell is empty keeps the link that it had.
        let rule =
            if term == Term::IsShownAt { Rule::first_of(vec![rule, own_page()]) } else { rule };
        Ok(draft.entries_at(places).each(move |entry| {
            for name in &names {
                entry.unignore(name);
            }
            entry.defaults.set(term, rule.clone());
        }))
    }
}

pub fn pages_at(text: &str, draft: &Draft) -> Result<Change, Problem> {
    Typed { flag: "--item-url", text }.as_default(Term::IsShownAt, draft)
}

/// A column of relative paths that is not yet of use.
#[derive(Clone)]
pub struct Paths {
    name: String,
    pub term: Term,
    has_folders: bool,
    /// What stands between two paths in one cell.
    separator: Option<&'static str>,
}

impl Paths {
    fn of(column: &Column, term: Term) -> Self {
        let has_folders = column.mostly(|text| text.contains('/'));
        let separator =
            [";", "|"].into_iter().find(|mark| column.texts().any(|one| one.contains(mark)));
        Self { name: column.name.clone(), term, has_folders, separator }
    }
}

/// The columns whose cells are names of files, whatever their headings say.
fn columns_of_names(draft: &Draft, entry: usize) -> Vec<Paths> {
    let is_name = |text: &str| media_type_of(text).is_some() && !text.contains("://");
    let Some(survey) = draft.survey(entry) else { return Vec::new() };
    let own = survey.columns().iter().filter(|one| !one.values.is_empty() && one.mostly(is_name));
    own.map(|column| Paths::of(column, Term::IsShownBy)).collect()
}

/// For a `--file-url` that has given no record an address.
pub fn without_effect(text: &str, draft: &Draft) -> Option<Problem> {
    let start = text.split('{').next().unwrap_or(text);
    let (config, items) = (draft.config(), &draft.trial().sources.findings.items);
    let mut statements = items.iter().flat_map(|item| &item.statements);
    if items.is_empty() || statements.any(|one| one.term.is_file() && one.text.starts_with(start)) {
        return None;
    }
    let mut columns = (0..config.sources.len()).flat_map(|entry| columns_of_names(draft, entry));
    let fix = match columns.next() {
        Some(Paths { name, .. }) => format!(
            "If the column {} names the items' public files, give --file-url '{start}{{{name}}}'.",
            quoted(&name)
        ),
        None => "Put a column's heading in the braces, or {id}. If the files are not on the web \
                 yet, give their folder with --scans."
            .into(),
    };
    let cause = format!("--file-url {} gives no record an address", quoted(text));
    Some(Problem::warning(Topic::UnusedSetting, cause, fix))
}

pub fn paths_of(draft: &Draft, entry: usize) -> Vec<Paths> {
    let group = &draft.config().sources[entry];
    let survey = if group.mapped_only { draft.survey(entry) } else { None };
    let Some(survey) = survey.filter(|survey| !survey.profile.is_derived) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for column in
        survey.columns().iter().filter(|one| !one.values.is_empty() && !group.maps(&one.name))
    {
        if let Some(term) = Columns::of_paths(column, &survey) {
            found.push(Paths::of(column, term));
        }
    }
    found
}

/// Whether the entry maps a file to something that is no address.
pub fn has_relative_files(draft: &Draft, entry: usize) -> bool {
    let own = draft.trial().sources.findings.items.iter().filter(|item| item.group == Some(entry));
    own.flat_map(|item| &item.statements)
        .any(|one| one.term == Term::IsShownBy && !one.text.contains("://"))
}

/// Publishes these columns, and any that has a base already, under this one.
fn put_under(base: &str, paths: &[Paths], entry: &mut Group) {
    for term in [Term::IsShownBy, Term::Object, Term::Preview] {
        let added: Vec<_> = paths.iter().filter(|one| one.term == term).collect();
        if added.is_empty() && term != Term::IsShownBy && base_of(entry, term).is_none() {
            continue;
        }
        let mut rules = entry.fields.of(term).to_vec();
        for Paths { name, separator, .. } in added {
            entry.unignore(name);
            let mut rule = Rule::field(name);
            rule.separator =
                separator.filter(|own| entry.separator.as_deref() != Some(own)).map(Into::into);
            rules.push(rule);
        }
        let mut rule = if rules.len() == 1 { rules.remove(0) } else { Source::First(rules).into() };
        rule.base = Some(base.into());
        entry.fields.set(term, rule);
    }
}

pub fn files_at(text: &str, draft: &Draft) -> Result<Change, Problem> {
    let typed = Typed { flag: "--file-url", text };
    if !typed.is_link() {
        return Err(typed.refusal("is no web address"));
    }
    let template = typed.template()?.unwrap_or_default();
    let base = match &template.0[..] {
        [] if text.ends_with(['/', '=']) => Some(text.to_owned()),
        [] => Some(format!("{text}/")),
        [Piece::Text(start), Piece::Field(_)] => Some(start.clone()),
        _ => None,
    };
    let is_any = |name: &str| ANY_PATH.iter().any(|any| same_key(any, name));
    let is_for_any = template.fields().all(|field| is_any(&field.name));
    let mut entries = draft.config().sources.clone();
    let mut is_used = false;
    for (number, entry) in entries.iter_mut().enumerate() {
        let mut paths = paths_of(draft, number);
        for named in columns_of_names(draft, number) {
            let is_new = paths.iter().all(|one| one.name != named.name) && !entry.maps(&named.name);
            if is_new && template.fields().any(|field| field.is(&named.name)) {
                paths.push(named);
            }
        }
        let is_named = |one: &&Paths| {
            one.term == Term::IsShownBy
                && template.fields().all(|field| field.is(&one.name) || is_any(&field.name))
        };
        let main = paths.iter().find(is_named).cloned();
        let has_paths =
            || base_of(entry, Term::IsShownBy).is_some() || has_relative_files(draft, number);
        match (&base, main) {
            (Some(base), Some(main)) => {
                // A thumbnail's path starts from the same place only if it is of the same shape.
                let is_alike = |one: &Paths| {
                    one.term != Term::IsShownBy && one.has_folders && main.has_folders
                };
                paths.retain(|one| one.name == main.name || is_alike(one));
                put_under(base, &paths, entry);
            }
            (Some(base), None) if is_for_any && has_paths() => put_under(base, &[], entry),
            // The address goes on after the path, so it takes a template.
            (None, Some(main)) => {
                let mut own = template.clone();
                for any in ANY_PATH {
                    own.rename(any, &main.name);
                }
                entry.unignore(&main.name);
                entry.defaults.set(Term::IsShownBy, own.into());
            }
            _ => continue,
        }
        is_used = true;
    }
    let for_paths: Change = Arc::new(move |config| {
        for (entry, changed) in config.sources.iter_mut().zip(&entries) {
            *entry = Group { is_undecided: entry.is_undecided, ..changed.clone() };
        }
    });
    if is_used {
        return Ok(for_paths);
    }
    // Where no record has a path, there is nothing to complete.
    typed
        .as_default(Term::IsShownBy, draft)
        .or_else(|problem| if is_for_any { Ok(for_paths) } else { Err(problem) })
}
