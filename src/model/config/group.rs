//! One entry of `sources:`: how a group of files is read and mapped.

use super::about::{ABOUT, About};
use super::children::{Children, ChildrenKey};
use super::condition::{Condition, Conditions, Listed};
use super::conventions::Conventions;
use super::field_path::FieldPath;
use super::form::*;
use super::layout::Layout;
use super::look_up::LookUp;
use super::mappings::{Mappings, Terms};
use super::patterns::{FILES, Patterns};
use super::repeated_ids::{RepeatedIds, RepeatedIdsKey};
use super::rule::{Rule, Rules};
use super::section::Section;
use super::sets::{Sets, SetsKey};
use crate::model::node::{Node, same_key};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::term::{OwnKey, Recognised, Term, is_own_key, recognise};

settings! {
    /// Its default is for the files that no entry names.
    #[derive(Default)]
    pub struct Group {
        files: Patterns = FILES,
        layout: Layout = inline::<Layout>(),
        /// `init` has proposed the entry, and the archive has not said that its table is public.
        is_undecided: bool = Usually("undecided", FLAG, false),
        /// The sheets of its workbook that the archive keeps private.
        private_sheets: Vec<String> = Several("private_sheets", TEXT),
        components: Components = Usually("components", OneOf(&Components::NAMED), Components::None),
        skip_if: Vec<Condition> = Conditions("skip_if"),
        id: Vec<Rule> = Rules("id"),
        oai_identifier: Vec<Rule> = Rules("oai_identifier"),
        datestamp: Vec<Rule> = Rules("datestamp"),
        sets: Sets = SetsKey,
        separator: Option<String> = SEPARATOR,
        only_if: Vec<Condition> = Conditions("only_if"),
        repeated_ids: RepeatedIds = RepeatedIdsKey,
        children: Children = ChildrenKey,
        /// It overrides the configuration's.
        publish_private: Option<bool> = Optional("publish_private", FLAG),
        hidden: Option<Decision> = Optional("hidden", OneOf(&Decision::NAMED)),
        struck_through: Option<Decision> = Optional("struck_through", OneOf(&Decision::NAMED)),
        skips_damaged_records: bool = Usually("damaged_records", ERROR_OR_SKIP, false),
        skips_empty_rows: bool = Usually("empty_rows", ERROR_OR_SKIP, false),
        /// Staff and local parts of originals that are to be public, such as `590` or `acqinfo`.
        publish_parts: Vec<String> = Several("publish_parts", TEXT),
        /// Texts that stand for no value. None if the configuration has not said.
        placeholders: Option<Vec<String>> = PLACEHOLDERS,
        html: bool = Usually("html", FLAG, false),
        conventions: Conventions = inline::<Conventions>(),
        about: About = ABOUT,
        scans_by_id: Option<bool> = Optional("scans_by_id", FLAG),
        mapped_only: bool = Usually("auto", OPPOSITE, false),
        fields: Mappings = Terms("fields"),
        /// For the items that have no such value of their own.
        defaults: Mappings = Terms("defaults"),
        ignore: Vec<FieldPath> = Idle(Names("ignore")),
        /// The columns that the archive is yet to be asked about. One that is not under `ignore`
        /// stops the build.
        ask_about: Vec<FieldPath> = Idle(Names("ask_about")),
        /// The values that read as restrictions, and that the archive has said are none.
        harmless: Vec<Condition> = Idle(Conditions("harmless")),
        /// The rules of private columns, which wait in case those become public again.
        when_public: Vec<Rule> = Idle(Rules("when_public")),
    }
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

/// Which parts of a finding aid are items of their own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Components {
    #[default]
    None,
    Digitised,
    All,
}

impl Components {
    const NAMED: [(&str, Self); 4] = [
        ("all", Self::All),
        ("digitised", Self::Digitised),
        ("digitized", Self::Digitised),
        ("none", Self::None),
    ];
}

const ERROR_OR_SKIP: OneOf<bool> = OneOf(&[("error", false), ("skip", true)]);

const SEPARATOR: Own<Option<String>> = Own(
    |section| section.literal("separator"),
    |separator, keys| Optional("separator", TEXT).write(separator, keys),
);

const PLACEHOLDERS: Own<Option<Vec<String>>> = Own(
    |section| section.words("placeholders"),
    |texts, keys| {
        if let Some(texts) = texts {
            put(keys, "placeholders", Node::of_items(texts.iter().map(Node::of_text).collect()));
        }
    },
);

/// Under this key stand the names of fields.
struct Names(&'static str);

impl Form for Names {
    type Value = Vec<FieldPath>;

    fn read(&self, section: &mut Section) -> Vec<FieldPath> {
        let nodes = section.items(self.0);
        let name =
            |node: &Node| section.convert(self.0, node, |text| Ok(FieldPath::new(text, node.line)));
        nodes.iter().filter_map(name).collect()
    }

    fn write(&self, fields: &Vec<FieldPath>, keys: &mut Keys) {
        let names: Vec<_> = fields.iter().map(|field| Node::of_text(&field.name)).collect();
        if !names.is_empty() {
            put(keys, self.0, Node::of_items(names));
        }
    }

    fn rename(&self, fields: &mut Vec<FieldPath>, old: &str, new: &str) {
        for field in fields {
            field.rename(old, new);
        }
    }

    fn stop_using(&self, fields: &mut Vec<FieldPath>, name: &str) {
        fields.retain(|field| !field.is(name));
    }
}

impl Group {
    pub fn for_files(files: Patterns) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn from_node(node: &Node, problems: &mut Vec<Problem>) -> Self {
        let group = Section::read(node, "an entry of `sources`", problems, |section| {
            section.require("files", "files: \"*.csv\"");
            Self::read(section)
        });
        problems.extend(group.contradictions());
        group
    }

    fn contradictions(&self) -> Vec<Problem> {
        let (mut problems, mapped) = (Vec::new(), Vec::from_iter(self.mapped_fields()));
        for FieldPath { name, line } in &self.ignore {
            if mapped.iter().any(|field| field.is(name)) {
                let cause =
                    format!("{} is listed under `ignore`, but `fields` publishes it", quoted(name));
                let fix = "Take it out of one of the two. To publish only what `fields` names, \
                    set `auto: false`.";
                problems.push(Problem::error(Topic::Setting, cause, fix).on_line(*line));
            }
        }
        // Some sheets tick their public rows with a star, and all rows must not follow.
        for Condition { field, values } in &self.only_if {
            if values.iter().any(Listed::matches_anything) {
                let name = serde_json::json!(field.name);
                let cause = format!("a lone * under `only_if` lets any value of {name} through");
                let fix = format!(
                    "For the rows that have a star there, write \"[*]\". For all in which it is \
                     filled, write `only_if: {name}`."
                );
                problems.push(Problem::error(Topic::Setting, cause, fix).on_line(field.line));
            }
        }
        problems
    }

    /// Those whose values stand in a record's header.
    pub fn header_rules(&self) -> impl Iterator<Item = &Rule> {
        let naming = self.id.iter().chain(&self.oai_identifier).chain(self.distinction());
        naming.chain(&self.datestamp).chain(self.sets.rules())
    }

    /// Each rule under `fields` and `defaults`, with its term.
    pub fn publishing_rules(&self) -> impl Iterator<Item = (Term, &Rule)> {
        self.fields.rules().chain(self.defaults.rules())
    }

    /// Whether a setting takes the place of a record's own `id`, `sets` or the like.
    pub fn overrides(&self, own: OwnKey) -> bool {
        match own {
            OwnKey::Id => !self.id.is_empty(),
            OwnKey::OaiIdentifier => !self.oai_identifier.is_empty(),
            OwnKey::Datestamp => !self.datestamp.is_empty(),
            OwnKey::Sets => self.sets != Sets::Own,
            OwnKey::Deleted | OwnKey::About => false,
        }
    }

    /// Where a column names the files, an empty cell means that there is none.
    pub fn finds_scans_by_id(&self) -> bool {
        self.scans_by_id.unwrap_or(self.fields.of(Term::IsShownBy).is_empty())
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
        let mut mappings = self.fields.iter();
        Some(mappings.find(|mapping| term.is(mapping.term) && mapping.replaces())?.term)
    }

    /// Whether a field that is recognised as `term` is published without a rule.
    pub fn publishes_by_name(&self, name: &str, term: Term) -> bool {
        !self.mapped_only && !self.ignores(name) && self.replacing(term).is_none()
    }

    /// What a field is published as without a rule.
    pub fn by_name<'n>(&self, name: &'n str) -> Option<Recognised<'n>> {
        recognise(name).filter(|known| self.publishes_by_name(name, known.term))
    }

    /// Whether a field of this name would be used: it is recognised, or a setting names it.
    pub fn uses(&self, name: &str) -> bool {
        is_own_key(name) || recognise(name).is_some() || self.names(name)
    }

    /// Whether a setting uses or tests the field.
    pub fn names(&self, name: &str) -> bool {
        self.named_fields().any(|field| field.is(name))
    }

    pub fn maps(&self, name: &str) -> bool {
        self.mapped_fields().any(|field| field.is(name))
    }

    /// Whether the field's values are public, in the description or in the header.
    pub fn shows(&self, name: &str) -> bool {
        self.maps(name)
            || self.by_name(name).is_some()
            || self.header_rules().any(|rule| rule.uses(name))
    }

    pub fn ignores(&self, name: &str) -> bool {
        self.ignore.iter().any(|field| field.is(name))
    }

    pub fn asks_about(&self, name: &str) -> bool {
        self.ask_about.iter().any(|field| field.is(name))
    }

    pub fn accounts_for_sheet(&self, name: &str) -> bool {
        self.layout.sheets.iter().chain(&self.private_sheets).any(|own| same_key(own, name))
    }

    pub fn is_harmless(&self, name: &str, text: &str) -> bool {
        self.harmless.iter().any(|condition| condition.field.is(name) && condition.holds(&[text]))
    }

    pub fn is_filtered_by(&self, name: &str) -> bool {
        self.filter_fields().any(|field| field.is(name))
    }

    /// The fields whose values the mapping publishes.
    pub fn mapped_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.publishing_rules().flat_map(|(_, rule)| rule.fields())
    }

    pub fn filter_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.skip_if.iter().chain(&self.only_if).map(|condition| &condition.field)
    }

    fn all_references(&self) -> impl Iterator<Item = Reference<'_>> {
        let mut found = Vec::new();
        self.references(&mut found);
        found.into_iter()
    }

    /// Every field that the entry's settings use or test.
    pub fn named_fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.all_references().filter_map(Reference::field)
    }

    pub fn look_ups(&self) -> impl Iterator<Item = &LookUp> {
        self.all_references().filter_map(|reference| match reference {
            Reference::Table(look_up) => Some(look_up),
            _ => None,
        })
    }
}
