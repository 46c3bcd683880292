//! One entry of `sources:`: how a group of files is read and mapped.

use super::rule::{FieldPath, rules};
use super::section::Section;
use super::{About, Children, Conventions, Patterns, Rule, illegal_set};
use crate::model::node::{Node, Value, same_key};
use crate::model::problem::{Problem, Subject, Topic, nearest, quoted};
use crate::model::protocol::SetSpec;
use crate::model::term::OwnKey;
use crate::model::term::{Recognised, Term, is_own_key, recognise, recognise_translated};
use crate::plumbing::pattern::pattern;
use encoding_rs::Encoding;

/// Holds when the field is filled and, if values are listed, has one of them.
pub struct Condition {
    pub field: FieldPath,
    pub values: Vec<String>,
}

#[derive(Default)]
pub enum Sets {
    /// The record's own, or else its folders.
    #[default]
    Own,
    Chosen {
        fixed: Vec<SetSpec>,
        rules: Vec<Rule>,
    },
}

/// What to do with differing rows that have one id.
#[derive(Default)]
pub enum RepeatedIds {
    #[default]
    Error,
    First,
    Merge,
    TellApartBy(Vec<Rule>),
}

/// What hiding or striking through means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Publish,
    Skip,
}

impl Decision {
    const NAMED: [(&str, Self); 2] = [("publish", Self::Publish), ("skip", Self::Skip)];
}

/// What a reader must be told of a file, where it cannot see it.
#[derive(Clone, Default)]
pub struct Layout {
    pub encoding: Option<&'static Encoding>,
    pub delimiter: Option<u8>,
    /// Whether a quote in a table encloses a value, or is text.
    pub quotes: Option<bool>,
    /// If there are none, every visible sheet that has a header is read.
    pub sheets: Vec<String>,
    pub header_row: Option<usize>,
    /// A line of a table that begins with this is no row.
    pub comment: Option<String>,
    /// The key under which a file keeps its list of records.
    pub records: Option<String>,
    /// Prefixes that XML files use but do not declare, with their addresses.
    pub namespaces: Vec<(String, String)>,
}

/// Which parts of a finding aid are items of their own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Components {
    #[default]
    None,
    Digitised,
    All,
}

fn namespaces(section: &mut Section) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for field in section.entries("namespaces") {
        let is_prefix = pattern!(r"^[A-Za-z_][A-Za-z0-9_.-]*$").is_match(&field.key);
        match super::section::uri(field.node.text().unwrap_or_default()) {
            Ok(uri) if is_prefix => found.push((field.key.to_string(), uri)),
            _ => {
                let cause = format!("{} is not a prefix with an address", quoted(&field.key));
                section.complain(
                    "namespaces",
                    cause,
                    "Write it as in {dc: \"http://purl.org/dc/elements/1.1/\"}.",
                );
            }
        }
    }
    found
}

#[derive(Default)]
pub struct Group {
    pub files: Patterns,
    pub layout: Layout,
    pub id: Vec<Rule>,
    pub oai_identifier: Vec<Rule>,
    pub datestamp: Vec<Rule>,
    pub sets: Sets,
    pub separator: Option<String>,
    pub skip_if: Vec<Condition>,
    pub only_if: Vec<Condition>,
    /// `auto: false`
    pub mapped_only: bool,
    pub html: bool,
    pub fields: Vec<(Term, Vec<Rule>)>,
    /// For the items that have no such value of their own.
    pub defaults: Vec<(Term, Vec<Rule>)>,
    pub ignore: Vec<FieldPath>,
    pub about: Option<About>,
    /// Overrides the configuration's.
    pub publish_private: Option<bool>,
    pub hidden: Option<Decision>,
    pub struck_through: Option<Decision>,
    /// `damaged_records: skip`
    pub skips_damaged_records: bool,
    /// Staff and local parts of originals that are to be public, such as `590` or `acqinfo`.
    pub publish_parts: Vec<String>,
    /// Texts that stand for no value. None if the configuration has not said.
    pub placeholders: Option<Vec<String>>,
    pub conventions: Conventions,
    pub repeated_ids: RepeatedIds,
    pub components: Components,
    pub children: Children,
    /// `empty_rows: skip`
    pub skips_empty_rows: bool,
    /// The fields that `fields` names, and all that any setting names. Each row asks for these.
    mapped: Vec<FieldPath>,
    named: Vec<FieldPath>,
}

impl Layout {
    fn from_section(section: &mut Section) -> Self {
        let encoding = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or("Name one such as utf-8, windows-1252, gb18030 or utf-16.".into())
        };
        Self {
            encoding: section.parsed("encoding", encoding),
            delimiter: section
                .choice("delimiter", &[(",", b','), (";", b';'), ("tab", b'\t'), ("|", b'|')]),
            quotes: section.flag("quotes"),
            sheets: section.each("sheet", |name| Ok(name.to_owned())),
            header_row: section.number("header_row", 1),
            comment: section.text("comment"),
            records: section.text("records"),
            namespaces: namespaces(section),
        }
    }
}

impl Group {
    /// For the files that no entry names.
    pub fn unnamed(conventions: &Conventions) -> Self {
        Self { conventions: conventions.clone(), ..Self::default() }
    }

    pub fn from_node(node: &Node, inherited: &Conventions, problems: &mut Vec<Problem>) -> Self {
        let mut section = Section::new(node, "an entry of `sources`", problems);
        section.require("files", "files: \"*.csv\"");
        let mut group = Self {
            conventions: Conventions::from_section(&mut section, inherited),
            repeated_ids: repeated_ids(&mut section),
            components: section
                .choice(
                    "components",
                    &[
                        ("all", Components::All),
                        ("digitised", Components::Digitised),
                        ("digitized", Components::Digitised),
                        ("none", Components::None),
                    ],
                )
                .unwrap_or_default(),
            children: section
                .node("children")
                .map(|node| Children::from_node(node, section.problems))
                .unwrap_or_default(),
            skips_empty_rows: skips(&mut section, "empty_rows"),
            mapped: Vec::new(),
            named: Vec::new(),
            files: Patterns::from_section(&mut section, "files", false),
            layout: Layout::from_section(&mut section),
            id: rules(section.items("id"), section.problems),
            oai_identifier: rules(section.items("oai_identifier"), section.problems),
            datestamp: rules(section.items("datestamp"), section.problems),
            sets: sets(&mut section),
            separator: section.literal("separator"),
            skip_if: conditions(&mut section, "skip_if"),
            only_if: conditions(&mut section, "only_if"),
            mapped_only: section.flag("auto") == Some(false),
            html: section.flag("html").unwrap_or(false),
            publish_private: section.flag("publish_private"),
            hidden: section.choice("hidden", &Decision::NAMED),
            struck_through: section.choice("struck_through", &Decision::NAMED),
            skips_damaged_records: skips(&mut section, "damaged_records"),
            publish_parts: section.each("publish_parts", |name| Ok(name.to_owned())),
            placeholders: section.words("placeholders"),
            fields: mappings(&mut section, "fields"),
            defaults: mappings(&mut section, "defaults"),
            ignore: field_names(&mut section, "ignore"),
            about: section.node("about").map(|node| About::from_node(node, section.problems)),
        };
        // Only the preview uses these, but a mistake in one should show before that.
        rules(section.items("when_public"), section.problems);
        section.finish();
        group.mapped = group.publishing_rules().flat_map(Rule::fields).cloned().collect();
        let tested = group.filter_fields().chain(group.children.tested_fields());
        let tested = tested.chain(group.rules().flat_map(Rule::tested_fields));
        group.named = group.rules().flat_map(Rule::fields).chain(tested).cloned().collect();
        for ignored in &group.ignore {
            if group.mapped.iter().any(|mapped| same_key(&mapped.name, &ignored.name)) {
                let cause = format!(
                    "{} is listed under `ignore`, but `fields` publishes it",
                    quoted(&ignored.name)
                );
                let fix = "Take it out of one of the two. To publish only what `fields` names, \
                    set `auto: false`.";
                problems.push(Problem::error(Topic::Setting, cause, fix).on_line(ignored.line));
            }
        }
        group
    }

    /// Those whose values stand in a record's header.
    pub fn header_rules(&self) -> impl Iterator<Item = &Rule> {
        let for_sets = match &self.sets {
            Sets::Own => &[][..],
            Sets::Chosen { rules, .. } => rules,
        };
        [&self.id[..], &self.oai_identifier, &self.datestamp, for_sets, self.distinction()]
            .into_iter()
            .flatten()
    }

    fn publishing_rules(&self) -> impl Iterator<Item = &Rule> {
        self.fields.iter().chain(&self.defaults).flat_map(|(_, rules)| rules)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.header_rules().chain(&self.children.parent).chain(self.publishing_rules())
    }

    /// Whether a setting takes the place of a record's own `id`, `sets` or the like.
    pub fn overrides(&self, own: OwnKey) -> bool {
        match own {
            OwnKey::Id => !self.id.is_empty(),
            OwnKey::OaiIdentifier => !self.oai_identifier.is_empty(),
            OwnKey::Datestamp => !self.datestamp.is_empty(),
            OwnKey::Sets => !matches!(self.sets, Sets::Own),
            OwnKey::Deleted | OwnKey::About => false,
        }
    }

    /// What tells rows with one id apart.
    pub fn distinction(&self) -> &[Rule] {
        match &self.repeated_ids {
            RepeatedIds::TellApartBy(rules) => rules,
            _ => &[],
        }
    }

    /// The mapped term whose rules take the place of a field that is recognised as `term`.
    pub fn replacing(&self, term: Term) -> Option<Term> {
        let replaces = |(mapped, rules): &&(Term, Vec<Rule>)| {
            term.is(*mapped) && !rules.iter().any(|rule| rule.add)
        };
        self.fields.iter().find(replaces).map(|(mapped, _)| *mapped)
    }

    /// Whether a field that is recognised as `term` is published without a rule.
    pub fn publishes_by_name(&self, name: &str, term: Term) -> bool {
        !self.mapped_only && !self.ignores(name) && self.replacing(term).is_none()
    }

    /// What a German or French heading means, if no setting says what becomes of its field.
    pub fn once_translated<'n>(&self, name: &'n str) -> Option<Recognised<'n>> {
        let is_mapped = || self.mapped_fields().any(|field| same_key(&field.name, name));
        recognise_translated(name)
            .filter(|key| self.publishes_by_name(name, key.term) && !is_mapped())
    }

    /// Whether a field of this name would be used: it is recognised, or a setting names it.
    pub fn uses(&self, name: &str) -> bool {
        is_own_key(name)
            || recognise(name).is_some()
            || self.names(name)
            || (self.conventions.normalise && recognise_translated(name).is_some())
    }

    pub fn names(&self, name: &str) -> bool {
        self.named_fields().any(|field| same_key(&field.name, name))
    }

    pub fn ignores(&self, name: &str) -> bool {
        self.ignore.iter().any(|ignored| same_key(&ignored.name, name))
    }

    /// The fields whose values the mapping publishes.
    pub fn mapped_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.mapped.iter()
    }

    pub fn filter_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.skip_if.iter().chain(&self.only_if).map(|condition| &condition.field)
    }

    /// Every field that the group's settings name.
    pub fn named_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.named.iter()
    }
}

fn skips(section: &mut Section, key: &'static str) -> bool {
    section.choice(key, &[("error", false), ("skip", true)]) == Some(true)
}

fn field_names(section: &mut Section, key: &'static str) -> Vec<FieldPath> {
    let nodes = section.items(key);
    let name = |node: &Node| section.convert(key, node, |text| Ok(FieldPath::new(text, node.line)));
    nodes.iter().filter_map(name).collect()
}

fn repeated_ids(section: &mut Section) -> RepeatedIds {
    const KEY: &str = "repeated_ids";
    if let Some(node) = section.node(KEY).filter(|node| node.text().is_none()) {
        let mut inner = Section::new(node, "`repeated_ids`", section.problems);
        inner.require("tell_apart_by", "tell_apart_by: a field's name");
        let rules = rules(inner.items("tell_apart_by"), inner.problems);
        inner.finish();
        return RepeatedIds::TellApartBy(rules);
    }
    let choice = |text: &str| match text {
        "error" => Ok(RepeatedIds::Error),
        "first" => Ok(RepeatedIds::First),
        "merge" => Ok(RepeatedIds::Merge),
        _ => Err("Write error, first, merge, or {tell_apart_by: a field's name}.".into()),
    };
    section.parsed(KEY, choice).unwrap_or_default()
}

fn sets(section: &mut Section) -> Sets {
    let Some(node) = section.node("sets") else { return Sets::Own };
    let (mut fixed, mut rules) = (Vec::new(), Vec::new());
    for item in node.items() {
        match (item.text(), &node.value) {
            (Some("none"), Value::Text(_)) => {}
            // A list of plain values names sets, as it does in a record.
            (Some(spec), Value::List(_)) if !spec.contains('{') => match SetSpec::parse(spec) {
                Some(spec) => fixed.push(spec),
                None => section.problems.push(illegal_set(spec).on_line(item.line)),
            },
            _ => rules.push(Rule::from_node(item, section.problems)),
        }
    }
    Sets::Chosen { fixed, rules }
}

pub(super) fn conditions(section: &mut Section, key: &'static str) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for item in section.items(key) {
        conditions.extend(
            item.text().map(|name| Condition {
                field: FieldPath::new(name, item.line),
                values: Vec::new(),
            }),
        );
        for entry in item.fields() {
            let values = entry
                .node
                .items()
                .iter()
                .map(|value| value.text().unwrap_or_default().to_owned())
                .collect();
            conditions.push(Condition { field: FieldPath::new(&entry.key, entry.line), values });
        }
    }
    conditions
}

/// Terms with their rules, as under `fields`.
pub(super) fn mappings(section: &mut Section, key: &'static str) -> Vec<(Term, Vec<Rule>)> {
    let mut fields = Vec::new();
    for entry in section.entries(key) {
        let Some(key) = recognise(&entry.key) else {
            let fix = match nearest(&entry.key, Term::elements().map(Term::name)) {
                Some(element) => format!("Did you mean `{element}`?"),
                None => "Write `element: your field`, with one of the 15 elements, or a term such \
                         as dcterms:created or edm:isShownAt."
                    .into(),
            };
            let cause = format!("{} is no Dublin Core element", quoted(&entry.key));
            let problem = Problem::error(Topic::Setting, cause, fix).on_line(entry.line);
            section.problems.push(problem.about(Subject::Key(entry.key.to_string())));
            continue;
        };
        let mut rules = rules(entry.node.items(), section.problems);
        for rule in rules.iter_mut().filter(|rule| rule.lang.is_none()) {
            rule.lang = key.lang.map(str::to_owned);
        }
        fields.push((key.term, rules));
    }
    fields
}
