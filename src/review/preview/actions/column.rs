//! What an entry of `sources` does with one column, and the edits that change it.

use super::refusal;
use crate::model::config::{Group, Rule, Sets};
use crate::model::node::same_key;
use crate::model::problem::{Result, quoted};
use crate::model::term::{OwnKey, Term, is_own_key, recognise};

use crate::pipeline::mapping::RowTrace;
use crate::review::init::questions::filters::{is_consent, is_refusal};
use crate::review::preview::reading::Reading;
use crate::review::settings::{Edit, Mentions, Path, Yaml};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A column with more different values than this cannot be ticked through.
pub const MOST_TICKS: usize = 50;

/// What a column is for, beside being published.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    None,
    Id,
    Set,
    /// It decides which rows are public.
    Rows,
}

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
}

/// One column under the configuration as it is.
pub struct Column<'a> {
    pub reading: &'a Reading,
    pub entry: Option<usize>,
    pub group: &'a Group,
    pub name: &'a str,
}

impl<'a> Column<'a> {
    fn rows(&self) -> impl Iterator<Item = &'a RowTrace> {
        self.reading.review.rows().iter().filter(|row| row.group == self.entry)
    }

    pub fn is_in<'r>(&self, rules: impl IntoIterator<Item = &'r Rule>) -> bool {
        rules.into_iter().flat_map(Rule::fields).any(|field| same_key(&field.name, self.name))
    }

    fn is_own(&self, key: OwnKey) -> bool {
        OwnKey::of(self.name) == Some(key)
            && !self.group.overrides(key)
            && !self.group.ignores(self.name)
    }

    pub fn purpose(&self) -> Purpose {
        let is_set = matches!(&self.group.sets, Sets::Chosen { rules, .. } if self.is_in(rules));
        if self.is_in(&self.group.id) || self.is_own(OwnKey::Id) {
            Purpose::Id
        } else if self.group.filter_fields().any(|field| same_key(&field.name, self.name)) {
            Purpose::Rows
        } else if is_set || self.is_own(OwnKey::Sets) {
            Purpose::Set
        } else {
            Purpose::None
        }
    }

    /// What it is published as without a rule.
    pub fn by_name(&self) -> Option<Term> {
        recognise(self.name)
            .map(|key| key.term)
            .filter(|term| self.group.publishes_by_name(self.name, *term))
    }

    /// The first rule that publishes it.
    pub fn rule(&self) -> Option<(Term, &'a Rule)> {
        let mappings = self.group.fields.iter().chain(&self.group.defaults);
        let mut all = mappings.flat_map(|(term, rules)| rules.iter().map(|rule| (*term, rule)));
        all.find(|(_, rule)| self.is_in([*rule]))
    }

    pub fn term(&self) -> Option<Term> {
        self.rule().map(|(term, _)| term).or(self.by_name())
    }

    /// Each value with its number of rows. An empty one stands for an empty cell.
    pub fn values(&self) -> BTreeMap<&'a str, usize> {
        let mut counts = BTreeMap::new();
        for row in self.rows() {
            let texts = row.texts_of(self.name);
            for text in if texts.is_empty() { vec![""] } else { texts } {
                *counts.entry(text).or_default() += 1;
            }
        }
        counts
    }

    /// The values to tick at first: those that say yes, or else all that do not say no.
    fn likely_public(&self) -> Vec<String> {
        let all = self.values().into_keys();
        let (consents, others): (Vec<_>, Vec<_>) = all.partition(|text| is_consent(text));
        let doubtless = others.into_iter().filter(|text| !is_refusal(text)).collect();
        if consents.is_empty() { doubtless } else { consents }.into_iter().map(Into::into).collect()
    }
}

/// An entry while it is being changed.
struct Rewrite<'a> {
    column: Column<'a>,
    entry: Yaml,
}

impl Rewrite<'_> {
    fn apply(&mut self, edit: Edit) {
        self.entry = edit.applied_to(&self.entry);
    }

    fn change(&mut self, key: &str, change: impl Fn(&Yaml) -> Yaml) {
        self.apply(Path::top(key).set(change(self.entry.get(key))));
    }

    fn rules_for(&self, term: Term) -> Path {
        Path::default().rules_for(term, &self.entry)
    }

    /// Gives each column that is public by its name a rule that says the same, and lets names
    /// publish nothing more. Only then can such a column have another element, or an option.
    fn write_out(&mut self) {
        let column = &self.column;
        if column.group.mapped_only || column.rows().any(|row| row.is_derived) {
            return;
        }
        let mut names = Vec::new();
        for value in column.rows().flat_map(|row| row.values.iter()).filter(|one| !one.is_held) {
            if !names.contains(&&value.field) {
                names.push(&value.field);
            }
        }
        let group = column.group;
        for name in names.into_iter().rev() {
            let Some(key) = recognise(name).filter(|key| group.publishes_by_name(name, key.term))
            else {
                continue;
            };
            let rule = Yaml::field_in(name, key.lang);
            self.apply(self.rules_for(key.term).insert(0, rule));
        }
        self.apply(Path::top("auto").set("false"));
    }

    /// Changes each rule under `fields` that names the column.
    fn change_rules(&mut self, change: impl Fn(Yaml) -> Yaml) {
        if self.column.by_name().is_some() {
            self.write_out();
        }
        let mentions = Mentions::removing(self.column.name);
        for (key, rules) in self.entry.get("fields").pairs().to_vec() {
            for (position, rule) in rules.items().iter().enumerate() {
                if mentions.in_rules(rule) != *rule {
                    self.apply(
                        Path::top("fields").key(&key).item(position).set(change(rule.clone())),
                    );
                }
            }
        }
    }

    /// The column's own rule keeps its options, as far as they suit the new term.
    fn rule_as(&self, term: Term) -> Yaml {
        let plain = Yaml::field(self.column.name);
        let mut rules = self.entry.get("fields").pairs().iter().flat_map(|(_, all)| all.items());
        let mut rule = rules.find(|rule| *rule.get("field") == plain).cloned().unwrap_or(plain);
        if ![Term::Creator, Term::Contributor].contains(&term) {
            rule = rule.without("role").without("roles_in_text").without("donors");
        }
        if !term.is_file() {
            rule = rule.without("base");
        }
        // Without `add`, it would take the place of the columns that are public by their names.
        if self.column.group.mapped_only || self.entry.get("auto").text() == Some("false") {
            rule
        } else {
            rule.with("add", "true")
        }
    }

    fn publish_as(&mut self, term: Option<Term>) {
        let mentions = Mentions::removing(self.column.name);
        // Once a rule has gone, the columns whose place it took would be public by their names.
        let replaces = self.column.rule().is_some_and(|(_, rule)| !rule.add);
        if replaces || (term.is_some() && recognise(self.column.name).is_some()) {
            self.write_out();
        }
        let rule = term.map(|term| (term, self.rule_as(term)));
        self.change("fields", |fields| mentions.in_mappings(fields));
        self.change("defaults", |defaults| mentions.in_mappings(defaults));
        let Some((term, rule)) = rule else { return };
        self.change("ignore", |names| mentions.in_conditions(names));
        let is_by_name = recognise(self.column.name).is_some_and(|key| key.term == term)
            && rule.get("add").text().is_some()
            && self.column.group.replacing(term).is_none();
        if !is_by_name {
            self.apply(self.rules_for(term).add(rule));
        }
    }

    fn filter(&mut self, public: Option<&[String]>) {
        let mentions = Mentions::removing(self.column.name);
        self.change("skip_if", |conditions| mentions.in_conditions(conditions));
        self.change("only_if", |conditions| mentions.in_conditions(conditions));
        // The public values are listed, so that a value which appears later keeps its row private.
        if let Some(values) = public {
            let values = if values.is_empty() { &["true".into()] } else { values };
            self.apply(Path::top("only_if").add(Yaml::pair(self.column.name, Yaml::list(values))));
        }
    }

    fn serve(&mut self, purpose: Purpose) -> Result<()> {
        let name = self.column.name;
        match self.column.purpose() {
            Purpose::Id => {
                return Err(refusal("records need an id", "Choose another column for it."));
            }
            Purpose::Rows => self.filter(None),
            Purpose::Set if self.column.is_own(OwnKey::Sets) => {
                self.change("sets", |_| "none".into())
            }
            Purpose::Set => self.change("sets", |sets| Mentions::removing(name).in_sets(sets)),
            Purpose::None => {}
        }
        match purpose {
            Purpose::Id => {
                // A prefix that keeps this table's ids apart from another's must stay.
                let old: Vec<_> = self.column.group.id.iter().flat_map(Rule::fields).collect();
                self.change("id", |rule| match (&old[..], rule.text()) {
                    ([only], Some(_)) if !name.contains(['{', '}']) => {
                        Mentions { name: &only.name, new_name: Some(name) }.in_rules(rule)
                    }
                    _ => Yaml::field(name),
                });
            }
            Purpose::Set => self.change("sets", |sets| {
                // In a list, a plain word would be a set's name.
                let as_rule = |rule: Yaml| Yaml::pair("field", rule);
                let earlier = match sets {
                    Yaml::Text(text) if text == "none" => Vec::new(),
                    Yaml::Text(_) => vec![as_rule(sets.clone())],
                    _ => sets.items().to_vec(),
                };
                Yaml::one_or_list(earlier.into_iter().chain([as_rule(Yaml::field(name))]))
            }),
            Purpose::Rows if self.column.values().len() > MOST_TICKS => {
                let cause = format!("{} has too many different values to tick", quoted(name));
                return Err(refusal(cause, "Add a column with yes or no to the sheet."));
            }
            Purpose::Rows => self.filter(Some(&self.column.likely_public())),
            Purpose::None => {}
        }
        Ok(())
    }

    /// Lists under `ignore` what no setting names any more, so that every column stays decided.
    fn ignore_the_rest(&mut self, is_private: bool) {
        let Column { group, name, .. } = self.column;
        let earlier = group.named_fields().map(|field| &*field.name);
        for other in earlier.chain([name]).collect::<Vec<_>>() {
            let renamed = Mentions { name: other, new_name: Some("\0") }.in_entry(&self.entry);
            let is_there = || self.column.rows().any(|row| !row.texts_of(other).is_empty());
            let is_by_name = other == name && is_private && self.column.by_name().is_some();
            let is_free = renamed == self.entry && (other != name || is_private);
            if is_by_name || (is_free && (other == name || !is_own_key(other)) && is_there()) {
                self.apply(Path::top("ignore").add(Yaml::list([other])));
            }
        }
    }
}

impl Order {
    /// The edits, and what to say of them.
    pub fn edits(&self, reading: &Reading) -> Result<(Vec<Edit>, String)> {
        let (config, name, mut edits) = (reading.config(), &*self.name, Vec::new());
        let unnamed = Group::unnamed(&config.conventions);
        let group = self.entry.map_or(Some(&unnamed), |number| config.sources.get(number));
        let group = group.ok_or_else(|| refusal("there is no such entry", "Reload the page."))?;
        let column = Column { reading, entry: self.entry, group, name };
        if self.entry.is_none() {
            reading.draft()?.entries_at(column.rows().map(|row| &row.place), &mut edits);
        }
        let at = Path::entry(self.entry.unwrap_or(config.sources.len()));
        let entry = at.within(&reading.settings.edited(&edits)?.tree).clone();
        let mut rewrite = Rewrite { column, entry };
        let said = self.change.make(&mut rewrite)?;
        edits.push(at.set(rewrite.entry));
        Ok((edits, format!("{} {said}.", quoted(name))))
    }
}

impl Change {
    fn make(&self, rewrite: &mut Rewrite) -> Result<String> {
        Ok(match self {
            Self::Use { purpose, term } => {
                let (term, old_purpose) = (Term::named(term), rewrite.column.purpose());
                if term.is_none() || term != rewrite.column.term() {
                    rewrite.publish_as(term);
                }
                if *purpose != old_purpose {
                    rewrite.serve(*purpose)?;
                }
                let is_own = *purpose == old_purpose && is_own_key(rewrite.column.name);
                rewrite.ignore_the_rest(term.is_none() && !(is_own && *purpose != Purpose::None));
                let public = term.map(|term| term.label().unwrap_or(term.name()));
                let mut said = match (purpose, public) {
                    (Purpose::Id, _) if old_purpose != Purpose::Id => "is the id".into(),
                    (Purpose::Set, _) if old_purpose != Purpose::Set => "names the sets".into(),
                    (Purpose::Rows, _) if old_purpose != Purpose::Rows => {
                        "decides which rows are public".into()
                    }
                    (_, Some(label)) => format!("is public as {}", quoted(label)),
                    (Purpose::None, None) => "is private".into(),
                    (_, None) => String::from("is not shown in the description"),
                };
                if old_purpose == Purpose::Rows && *purpose != Purpose::Rows {
                    said += ", and keeps no row out any more";
                }
                said
            }
            Self::Separator(mark) if mark.is_empty() => {
                rewrite
                    .change_rules(|rule| rule.without("separator_regex").with("separator", "none"));
                "is not split".into()
            }
            Self::Separator(mark) => {
                rewrite
                    .change_rules(|rule| rule.without("separator_regex").with("separator", mark));
                format!("is split at {}", quoted(mark))
            }
            Self::Role(role) if role.is_empty() => {
                rewrite.change_rules(|rule| rule.without("role"));
                "has no role".into()
            }
            Self::Role(role) => {
                rewrite.change_rules(|rule| rule.with("role", role.replace(['{', '}'], "")));
                format!("has the role {}", quoted(role))
            }
            Self::Public(values) => {
                rewrite.filter(Some(values));
                "lets only the ticked rows through".into()
            }
        })
    }
}
