//! `oai-static.yaml`. Reading goes on past a mistake, so that one run reports them all.

mod about;
mod base_url;
mod children;
mod conventions;
mod group;
mod patterns;
mod replacement;
mod rule;
pub mod section;
mod withdrawn;
use super::protocol;
use crate::model::node::Node;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::Datestamp;
use crate::model::protocol::format::BuiltIn;
use crate::model::protocol::{
    DeletedRecords, Format, Granularity, Identifier, MetadataPrefix, SetSpec, format,
};
use crate::model::term::Term;
use crate::model::values::Rights;
pub use about::{About, Provenance};
pub use base_url::BaseUrl;
pub use children::Children;
pub use conventions::Conventions;
pub use group::{Components, Condition, Decision, Group, Layout, RepeatedIds, Sets};
pub use patterns::Patterns;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
pub use replacement::Replacement;
pub use rule::{CellSide, FieldPath, LENT, LookUp, Piece, RECORD_PAGE, Rule, pieces};
use section::Section;
use std::collections::BTreeMap;
use std::time::Duration;
pub use withdrawn::Withdrawal;
use withdrawn::Withdrawn;

pub const FILE_NAME: &str = "oai-static.yaml";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SetLabel {
    pub name: Option<String>,
    pub description: Option<String>,
}

pub struct Config {
    pub name: String,
    pub base_url: BaseUrl,
    /// Where the page for people is, if not beside the endpoint.
    pub page_url: Option<BaseUrl>,
    pub admin_emails: Vec<String>,
    pub repository_identifier: String,
    pub description: Option<String>,
    pub granularity: Granularity,
    pub deleted_records: DeletedRecords,
    /// How long `transient` remembers a deletion.
    pub keep_deleted: Duration,
    pub page_size: usize,
    pub exclude: Patterns,
    pub withdrawn: Withdrawn,
    /// The time by which an embargo has ended or not.
    pub now: Datestamp,
    pub sets: BTreeMap<SetSpec, SetLabel>,
    pub previous: Option<String>,
    pub publish_to: Option<String>,
    pub deploy_window: Duration,
    pub trust_declared_datestamps: bool,
    pub sources: Vec<Group>,
    /// For the items of any file that have no such value of their own.
    pub defaults: Vec<(Term, Vec<Rule>)>,
    pub formats: Vec<Format>,
    pub qualified_dc: bool,
    /// Formats whose originals are not served.
    pub withhold: Vec<MetadataPrefix>,
    pub publish_private: bool,
    pub generate: Vec<&'static Format>,
    built_in: BuiltIn,
    /// Who holds the items.
    pub institution: String,
    /// Who passes the records on to Europeana, if not the institution itself.
    pub aggregator: Option<String>,
    /// What Europeana is told of a record whose own rights it does not take.
    pub europeana_rights: Option<Rights>,
    /// What an entry of `sources` can also say for itself.
    pub conventions: Conventions,
    pub about: About,
    /// None if neither the configuration nor the command says.
    pub plain: Option<bool>,
    pub plain_budget: usize,
    pub static_repository: bool,
}

impl Config {
    pub fn from_node(root: &Node, built_in: &BuiltIn, problems: &mut Vec<Problem>) -> Self {
        let mut top = Section::new(root, "the configuration", problems);
        top.require("name", "name: Town Archive");
        top.require("base_url", "base_url: https://archive.example.org/oai");
        top.require("admin_email", "admin_email: oai@example.org");
        let base_url = top.parsed("base_url", BaseUrl::parse);
        let repository_identifier = repository_identifier(&mut top, base_url.as_ref());
        let formats = formats(&mut top);
        let name = top.text("name").unwrap_or_default();
        let conventions = Conventions::from_section(&mut top, &Conventions::default());
        let config = Self {
            institution: top.text("institution").unwrap_or(name.clone()),
            name,
            aggregator: top.text("aggregator"),
            europeana_rights: top.parsed("europeana_rights", cautious_rights),
            generate: generated_formats(&mut top, built_in, &formats),
            built_in: built_in.clone(),
            now: Datestamp::now(),
            admin_emails: top.each("admin_email", email),
            withdrawn: Withdrawn::from_section(&mut top, &repository_identifier),
            repository_identifier,
            base_url: base_url.unwrap_or_default(),
            page_url: top.parsed("page_url", BaseUrl::parse),
            description: top.text("description"),
            granularity: top
                .choice("granularity", &Granularity::NAMED)
                .unwrap_or(Granularity::Seconds),
            deleted_records: top
                .choice("deleted_records", &DeletedRecords::NAMED)
                .unwrap_or(DeletedRecords::Persistent),
            keep_deleted: top.duration("keep_deleted").unwrap_or(Duration::from_secs(180 * 86_400)),
            page_size: top.number("page_size", 1).unwrap_or(100),
            exclude: Patterns::from_section(&mut top, "exclude", true),
            sets: sets(&mut top),
            previous: top.text("previous"),
            publish_to: top.text("publish_to"),
            deploy_window: top.duration("deploy_window").unwrap_or(Duration::from_secs(600)),
            trust_declared_datestamps: top
                .choice("datestamps", &[("published", false), ("declared", true)])
                .unwrap_or(false),
            sources: top
                .items("sources")
                .iter()
                .map(|node| Group::from_node(node, &conventions, top.problems))
                .collect(),
            defaults: defaults(&mut top),
            conventions,
            withhold: top.each("withhold", |text| {
                one_of(text, built_in.originals_with(&formats)).map(|format| format.prefix.clone())
            }),
            publish_private: top.flag("publish_private").unwrap_or(false),
            formats,
            qualified_dc: top.flag("qualified_dc").unwrap_or(false),
            about: top
                .node("about")
                .map(|node| About::from_node(node, top.problems))
                .unwrap_or_default(),
            plain: top.flag("plain"),
            plain_budget: top.number("plain_budget", 0).unwrap_or(20_000),
            static_repository: top.flag("static_repository").unwrap_or(false),
        };
        top.finish();
        config
    }

    /// Whether some format, or the page for people, has a place for the term. oai_dc has only the
    /// 15 elements.
    pub fn serves(&self, term: Term) -> bool {
        term.element().is_some() || term.is_file() || self.qualified_dc || !self.generate.is_empty()
    }

    pub fn page_address(&self) -> String {
        self.page_url.as_ref().map_or_else(|| self.base_url.page(), BaseUrl::to_string)
    }

    /// The record's permanent address on the page for people.
    pub fn record_page(&self, identifier: &Identifier) -> String {
        const RESERVED: &AsciiSet =
            &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b':');
        format!(
            "{}?record={}",
            self.page_address(),
            utf8_percent_encode(identifier.as_str(), RESERVED)
        )
    }

    /// Whether what the group's files mark as private stays out.
    pub fn honours_marks(&self, group: &Group) -> bool {
        !group.publish_private.unwrap_or(self.publish_private)
    }

    /// The positions of the entries of `sources` that a file follows. That is the first which
    /// matches it, but entries that each spell out a workbook's name and some sheets share it.
    pub fn entries_for(&self, path: &str) -> Vec<usize> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let shares = |group: &Group| !group.layout.sheets.is_empty() && group.files.spell_out(name);
        let mut matching =
            self.sources.iter().enumerate().filter(|(_, group)| group.files.matches(path));
        match matching.next() {
            Some((first, group)) if shares(group) => {
                let others = matching.filter(|(_, group)| shares(group)).map(|(number, _)| number);
                [first].into_iter().chain(others).collect()
            }
            first => first.map(|(number, _)| number).into_iter().collect(),
        }
    }

    pub fn conventions_of(&self, group: Option<usize>) -> &Conventions {
        group.map_or(&self.conventions, |number| &self.sources[number].conventions)
    }

    /// Every format that a source can be in.
    pub fn known_formats(&self) -> impl Iterator<Item = &Format> {
        self.built_in.originals_with(&self.formats).chain([&format::OAI_DC, &format::OAI_QDC])
    }
}

pub fn email(text: &str) -> Result<String, String> {
    let parts = text.split_once('@').filter(|_| !text.contains([' ', '\n', '\t', ',', '<']));
    let dotted = |host: &str| host.contains('.') && host.split('.').all(|label| !label.is_empty());
    match parts {
        Some((user, host)) if !user.is_empty() && dotted(host) => Ok(text.to_owned()),
        _ => {
            Err("Write one address such as oai@example.org, or a list of them in [brackets]."
                .into())
        }
    }
}

/// Files differ in their fields, so only an entry of `sources` can name one.
fn defaults(top: &mut Section) -> Vec<(Term, Vec<Rule>)> {
    let defaults = group::mappings(top, "defaults");
    let fields = defaults.iter().flat_map(|(_, rules)| rules).flat_map(Rule::fields);
    for FieldPath { name, line } in fields.filter(|field| !LENT.contains(&&*field.name)) {
        let cause =
            format!("{} is taken for a field's name, which cannot stand here", quoted(name));
        let fix = format!(
            "For a fixed value, write {{text: {}}}. For a field, put `defaults` into the entry of \
             `sources` whose files have it.",
            serde_json::json!(name)
        );
        top.problems.push(Problem::error(Topic::Setting, cause, fix).on_line(*line));
    }
    defaults
}

/// A licence would give away what the record's own words keep.
fn cautious_rights(text: &str) -> Result<Rights, String> {
    let rights = Rights::parse(text).filter(|one| one.is_taken_by_europeana && !one.is_open());
    rights.ok_or(
        "Write a statement that grants nothing, such as Copyright Not Evaluated or In Copyright."
            .into(),
    )
}

fn generated_formats(
    top: &mut Section,
    built_in: &BuiltIn,
    declared: &[Format],
) -> Vec<&'static Format> {
    let mut chosen = top.each("generate", |text| {
        let found = one_of(text, built_in.generated.iter().copied())?;
        if declared.iter().any(|own| own.prefix == found.prefix && own.namespace != found.namespace)
        {
            return Err(
                "Under `formats` that prefix has another namespace. Rename it there.".into()
            );
        }
        Ok(found)
    });
    chosen.sort_by_key(|format| &format.prefix);
    chosen.dedup();
    chosen
}

/// The format with this prefix. Fails with the fix.
fn one_of<'f>(
    prefix: &str,
    formats: impl Iterator<Item = &'f Format>,
) -> Result<&'f Format, String> {
    let formats: Vec<_> = formats.collect();
    let names: Vec<_> = formats.iter().map(|format| format.prefix.as_str()).collect();
    let found = formats.iter().copied().find(|format| format.prefix.as_str() == prefix);
    found.ok_or_else(|| format!("Write one of: {}.", names.join(", ")))
}

fn repository_identifier(top: &mut Section, base_url: Option<&BaseUrl>) -> String {
    const KEY: &str = "repository_identifier";
    const FIX: &str = "Set repository_identifier to a dotted name whose parts begin with a \
                       letter, such as archive.example.org.";
    if top.node(KEY).is_some() {
        let legal = |text: &str| {
            protocol::is_repository_identifier(text).then(|| text.to_owned()).ok_or(FIX.into())
        };
        return top.parsed(KEY, legal).unwrap_or_default();
    }
    let host = base_url.map_or("", BaseUrl::host);
    if base_url.is_some() && !protocol::is_repository_identifier(host) {
        top.complain(
            "base_url",
            format!("the host {} cannot serve as the repository identifier", quoted(host)),
            FIX,
        );
    }
    host.to_owned()
}

fn sets(top: &mut Section) -> BTreeMap<SetSpec, SetLabel> {
    let mut sets = BTreeMap::new();
    for entry in top.entries("sets") {
        let label = match entry.node.text() {
            Some(name) => SetLabel { name: Some(name.to_owned()), description: None },
            None => {
                let mut set = Section::new(&entry.node, "a set", top.problems);
                let label =
                    SetLabel { name: set.text("name"), description: set.text("description") };
                set.finish();
                label
            }
        };
        match SetSpec::parse(&entry.key) {
            Some(spec) => drop(sets.insert(spec, label)),
            None => top.problems.push(illegal_set(&entry.key).on_line(entry.line)),
        }
    }
    sets
}

pub fn illegal_set(text: &str) -> Problem {
    let mut fix = String::from("Use only A-Z a-z 0-9 - _ . ! ~ * ' ( ), with : between levels.");
    if let Some(spec) = SetSpec::from_names(text.split([':', '/']), |_, _| ()) {
        fix += &format!(" A folder of that name is the set \"{spec}\".");
    }
    Problem::error(Topic::IllegalSet, format!("{} is not a legal setSpec", quoted(text)), fix)
}

fn formats(top: &mut Section) -> Vec<Format> {
    let mut formats = Vec::new();
    for entry in top.entries("formats") {
        let mut declared = Section::new(&entry.node, "a format", top.problems);
        declared.require("namespace", "namespace: http://www.lido-schema.org");
        declared.require("schema", "schema: http://www.lido-schema.org/schema/v1.1/lido-v1.1.xsd");
        let (namespace, schema) =
            (declared.parsed("namespace", section::uri), declared.parsed("schema", section::uri));
        declared.finish();
        let Some(prefix) =
            MetadataPrefix::parse(&entry.key).filter(|prefix| *prefix != format::OAI_DC.prefix)
        else {
            let cause = format!("{} cannot be declared as a format", quoted(&entry.key));
            let fix = "Use a prefix of letters, digits, - and _. oai_dc is always there.";
            top.problems.push(Problem::error(Topic::Configuration, cause, fix).on_line(entry.line));
            continue;
        };
        if let Some((namespace, schema)) = namespace.zip(schema) {
            formats.push(Format { prefix, namespace: namespace.into(), schema: schema.into() });
        }
    }
    formats
}
