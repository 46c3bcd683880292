//! The configuration as a whole: every decision of the archive, and all that a build goes by.

use super::about::{ABOUT, About};
use super::base_url::BaseUrl;
use super::conventions::Conventions;
use super::field_path::{FieldPath, LENT};
use super::form::*;
use super::formats::{self, FORMATS, GENERATE, WITHHOLD};
use super::group::Group;
use super::look_up::LookUp;
use super::mappings::{Mappings, Terms};
use super::patterns::{EXCLUDE, Patterns};
use super::scans::{SCANS, Scans};
use super::section::Section;
use super::sets::{SET_LABELS, SetLabel};
use super::withdrawn::{WITHDRAWN, Withdrawal};
use super::wordings::{WORDINGS, Wording};
use crate::model::node::Node;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::format::BuiltIn;
use crate::model::protocol::{
    Datestamp, DeletedRecords, Format, Granularity, Identifier, MetadataPrefix, SetSpec, format,
    is_repository_identifier,
};
use crate::model::site::paths;
use crate::model::term::Term;
use crate::model::values::{DayOrder, Rights, web_address};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;
use std::time::Duration;

settings! {
    pub struct Config {
        name: String = Usually("name", TEXT, String::new()),
        base_url: BaseUrl = Usually("base_url", BASE_URL, BaseUrl::default()),
        admin_emails: Vec<String> = Several("admin_email", Spelt(email, String::clone)),
        description: Option<String> = Optional("description", TEXT),
        stated_identifier: Option<String> = Optional("repository_identifier", REPOSITORY),
        /// Who holds the items, if not the repository's `name`.
        institution: Option<String> = Optional("institution", TEXT),
        /// Who passes the records on to Europeana, if not the institution itself.
        aggregator: Option<String> = Optional("aggregator", TEXT),
        /// Where the page for people is, if not beside the endpoint.
        page_url: Option<BaseUrl> = Optional("page_url", BASE_URL),
        /// A picture's path from the source folder.
        logo: Option<String> = Optional("logo", TEXT),
        colour: Option<[u8; 3]> = Optional("colour", Spelt(colour, in_hex)),
        website: Option<String> = Optional("website", Spelt(website, String::clone)),
        granularity: Granularity =
            Usually("granularity", OneOf(&Granularity::NAMED), Granularity::Seconds),
        deleted_records: DeletedRecords =
            Usually("deleted_records", OneOf(&DeletedRecords::NAMED), DeletedRecords::Persistent),
        /// How long `transient` remembers a deletion.
        keep_deleted: Duration = Usually("keep_deleted", DURATION, Duration::from_hours(180 * 24)),
        page_size: usize = Usually("page_size", AtLeast(1), 100),
        previous: Option<String> = Optional("previous", TEXT),
        publish_to: Option<String> = Optional("publish_to", TEXT),
        deploy_window: Duration = Usually("deploy_window", DURATION, Duration::from_mins(10)),
        trust_declared_datestamps: bool =
            Usually("datestamps", OneOf(&[("published", false), ("declared", true)]), false),
        /// None if neither the configuration nor the command says.
        plain: Option<bool> = Optional("plain", FLAG),
        php: bool = Usually("php", FLAG, false),
        plain_budget: usize = Usually("plain_budget", AtLeast(0), 20_000),
        static_repository: bool = Usually("static_repository", FLAG, false),
        /// What an entry of `sources` can also say for itself.
        conventions: Conventions = inline::<Conventions>(),
        formats: Vec<Format> = FORMATS,
        qualified_dc: bool = Usually("qualified_dc", FLAG, false),
        generated_prefixes: Vec<String> = GENERATE,
        /// The prefixes of the formats whose originals are not served.
        withhold: Vec<String> = WITHHOLD,
        about: About = ABOUT,
        sets: BTreeMap<SetSpec, SetLabel> = SET_LABELS,
        publish_private: bool = Usually("publish_private", FLAG, false),
        exclude: Patterns = EXCLUDE,
        withdrawn: Vec<Withdrawal> = WITHDRAWN,
        scans: Scans = SCANS,
        sources: Vec<Group> = Entries("sources"),
        /// The entries of private files and sheets, which wait in case those become public again.
        when_public: Vec<Group> = Entries("when_public"),
        /// For the items of any file that have no such value of their own.
        defaults: Mappings = Terms("defaults"),
        /// What the records' own words about rights come to.
        rights_wordings: Vec<Wording> = WORDINGS,
        /// What Europeana is told of a record whose own rights it does not take.
        europeana_rights: Option<Rights> =
            Optional("europeana_rights", Spelt(cautious_rights, |rights| rights.label.clone())),
    }
    derived {
        /// The stated one, or else the base URL's host.
        pub repository_identifier: String = String::new(),
        pub generate: Vec<&'static Format> = Vec::new(),
        /// The time by which an embargo has ended or not.
        pub now: Datestamp = Datestamp::now(),
        built_in: BuiltIn = BuiltIn::default(),
        withdrawn_identifiers: HashSet<Identifier> = HashSet::new(),
    }
}

/// The host of the address that `init` writes if it is given none.
pub const EXAMPLE_HOST: &str = "archive.example.org";

const BASE_URL: Spelt<BaseUrl> = Spelt(BaseUrl::parse, BaseUrl::to_string);

const NAME_THE_REPOSITORY: &str = "Set repository_identifier to a dotted name whose parts begin \
                                   with a letter, such as archive.example.org.";

const REPOSITORY: Spelt<String> = Spelt(
    |text| is_repository_identifier(text).then(|| text.into()).ok_or(NAME_THE_REPOSITORY.into()),
    String::clone,
);

struct Entries(&'static str);

impl Form for Entries {
    type Value = Vec<Group>;

    fn read(&self, top: &mut Section) -> Vec<Group> {
        top.items(self.0).iter().map(|node| Group::from_node(node, top.problems)).collect()
    }

    fn write(&self, entries: &Vec<Group>, keys: &mut Keys) {
        if !entries.is_empty() {
            put(keys, self.0, Node::of_items(entries.iter().map(Group::written).collect()));
        }
    }
}

impl Config {
    pub fn from_node(root: &Node, built_in: &BuiltIn, problems: &mut Vec<Problem>) -> Self {
        let mut top = Section::new(root, "the configuration", problems);
        top.require("name", "name: Town Archive");
        top.require("base_url", "base_url: https://archive.example.org/oai");
        top.require("admin_email", "admin_email: oai@example.org");
        let mut config = Self::read(&mut top);
        config.repository_identifier = config.repository_identifier(&mut top);
        config.generate = formats::generated(&mut top, built_in, &config.formats);
        formats::check_withheld(&mut top, built_in, &config.formats);
        config.built_in = built_in.clone();
        let identifiers = |one: &Withdrawal| one.identifiers(&config.repository_identifier);
        config.withdrawn_identifiers = config.withdrawn.iter().flat_map(identifiers).collect();
        if config.php && config.plain == Some(true) {
            top.complain(
                "php",
                "a plain site cannot be answered by PHP".into(),
                "Take `plain` out.",
            );
        }
        top.problems.extend(config.fields_in_defaults());
        top.finish();
        config
    }

    fn repository_identifier(&self, top: &mut Section) -> String {
        let host = self.base_url.host();
        if top.node("repository_identifier").is_none()
            && !host.is_empty()
            && !is_repository_identifier(host)
        {
            let cause =
                format!("the host {} cannot serve as the repository identifier", quoted(host));
            top.complain("base_url", cause, NAME_THE_REPOSITORY);
        }
        self.stated_identifier.as_deref().unwrap_or(host).into()
    }

    pub fn has_example_identifier(&self) -> bool {
        self.stated_identifier.is_none() && self.repository_identifier == EXAMPLE_HOST
    }

    /// Files differ in their fields, so only an entry of `sources` can name one.
    fn fields_in_defaults(&self) -> impl Iterator<Item = Problem> {
        let fields = self.defaults.rules().flat_map(|(_, rule)| rule.fields());
        fields.filter(|field| !LENT.contains(&&*field.name)).map(|FieldPath { name, line }| {
            let cause =
                format!("{} is taken for a field's name, which cannot stand here", quoted(name));
            let fix = format!(
                "For a fixed value, write {{text: {}}}. For a field, put `defaults` into the \
                 entry of `sources` whose files have it.",
                serde_json::json!(name)
            );
            Problem::error(Topic::Setting, cause, fix).on_line(*line)
        })
    }

    /// Whether some format, or the page for people, has a place for the term. oai_dc has only the
    /// 15 elements.
    pub fn serves(&self, term: Term) -> bool {
        term.element().is_some() || term.is_file() || self.qualified_dc || !self.generate.is_empty()
    }

    /// The address of the site's file with this path. They lie beside the page for people.
    pub fn address_of(&self, path: &str) -> String {
        let Some(page) = &self.page_url else {
            return [self.base_url.as_str().trim_end_matches('/'), "/", path].concat();
        };
        let name = page.path().rsplit('/').next().filter(|name| name.contains('.'));
        let folder = page.as_str().strip_suffix(name.unwrap_or_default()).unwrap_or(page.as_str());
        [folder.trim_end_matches('/'), "/", path].concat()
    }

    pub fn page_address(&self) -> String {
        self.page_url.as_ref().map_or_else(|| self.base_url.page(), BaseUrl::to_string)
    }

    pub fn record_page(&self, identifier: &Identifier) -> String {
        self.address_of(&paths::record_page(identifier).text)
    }

    /// The one that release 0.1.0 gave, which still leads there, and which a sheet may hold.
    pub fn first_record_page(&self, identifier: &Identifier) -> String {
        const RESERVED: &AsciiSet =
            &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b':');
        let identifier = utf8_percent_encode(identifier.as_str(), RESERVED);
        format!("{}?record={identifier}", self.page_address())
    }

    /// The id as it was typed, or else the whole identifier.
    pub fn id_of(&self, identifier: &Identifier) -> String {
        identifier.local_id(&self.repository_identifier).unwrap_or_else(|| identifier.to_string())
    }

    /// Whether what the group's files mark as private stays out.
    pub fn honours_marks(&self, group: &Group) -> bool {
        !group.publish_private.unwrap_or(self.publish_private)
    }

    /// The positions of the entries of `sources` that a file follows. That is the first which
    /// matches it. If that lists sheets, later ones that spell out the workbook's name and other
    /// sheets share it.
    pub fn entries_for(&self, path: &str) -> Vec<usize> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let shares = |group: &Group| !group.layout.sheets.is_empty() && group.files.spell_out(name);
        let mut matching =
            self.sources.iter().enumerate().filter(|(_, group)| group.files.matches(path));
        match matching.next() {
            Some((first, group)) if !group.layout.sheets.is_empty() => {
                let others = matching.filter(|(_, group)| shares(group)).map(|(number, _)| number);
                [first].into_iter().chain(others).collect()
            }
            first => first.map(|(number, _)| number).into_iter().collect(),
        }
    }

    /// Without any, a table is published by its headings. Keeping the last one private is not that.
    pub fn has_entries(&self) -> bool {
        !self.sources.is_empty() || !self.when_public.is_empty()
    }

    /// The entry at this position under `sources`, or the settings of the files that have none.
    pub fn group(&self, number: Option<usize>) -> &Group {
        static UNNAMED: LazyLock<Group> = LazyLock::new(Group::default);
        number.map_or(&UNNAMED, |number| &self.sources[number])
    }

    pub fn normalises(&self, group: &Group) -> bool {
        group.conventions.normalise.or(self.conventions.normalise).unwrap_or(false)
    }

    pub fn text_language<'a>(&'a self, group: &'a Group) -> Option<&'a str> {
        group.conventions.text_language.as_deref().or(self.conventions.text_language.as_deref())
    }

    pub fn date_order(&self, group: &Group) -> Option<DayOrder> {
        group.conventions.date_order.or(self.conventions.date_order)
    }

    pub fn withholds(&self, prefix: &MetadataPrefix) -> bool {
        self.withhold.iter().any(|own| own == prefix.as_str())
    }

    pub fn is_withdrawn(&self, identifier: &Identifier) -> bool {
        !self.withdrawn.is_empty() && self.withdrawn_identifiers.contains(identifier)
    }

    pub fn withdraw(&mut self, identifier: &Identifier) {
        let withdrawal = Withdrawal { text: self.id_of(identifier), line: 0 };
        if !self.withdrawn.contains(&withdrawal) {
            self.withdrawn.push(withdrawal);
        }
    }

    pub fn restore(&mut self, identifier: &Identifier) {
        let repository = &self.repository_identifier;
        self.withdrawn.retain(|one| one.identifiers(repository).all(|own| own != *identifier));
    }

    pub fn set_generated(&mut self, format: &Format, is_on: bool) {
        let prefix = format.prefix.to_string();
        if !is_on {
            self.generated_prefixes.retain(|own| *own != prefix);
        } else if !self.generated_prefixes.contains(&prefix) {
            self.generated_prefixes.push(prefix);
        }
    }

    pub fn look_ups(&self) -> impl Iterator<Item = &LookUp> {
        self.sources.iter().flat_map(Group::look_ups)
    }

    /// Every format that a source can be in.
    pub fn known_formats(&self) -> impl Iterator<Item = &Format> {
        self.built_in.originals_with(&self.formats).chain([&format::OAI_DC, &format::OAI_QDC])
    }
}

pub fn colour(text: &str) -> Result<[u8; 3], String> {
    let digits = Some(text.trim_start_matches('#')).filter(|digits| digits.len() == 6);
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, red, green, blue] = number.ok_or("Write a colour such as \"#8a1c1c\".")?.to_be_bytes();
    Ok([red, green, blue])
}

pub fn in_hex([red, green, blue]: &[u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn website(text: &str) -> Result<String, String> {
    web_address(text).ok_or("Write a whole address, such as https://museum.example.org/.".into())
}

pub fn email(text: &str) -> Result<String, String> {
    let parts =
        if text.contains([' ', '\n', '\t', ',', '<']) { None } else { text.split_once('@') };
    let dotted = |host: &str| host.contains('.') && host.split('.').all(|label| !label.is_empty());
    match parts {
        Some((user, host)) if !user.is_empty() && dotted(host) => Ok(text.to_owned()),
        _ => {
            Err("Write one address such as oai@example.org, or a list of them in [brackets]."
                .into())
        }
    }
}

/// A licence would give away what the record's own words keep.
pub fn cautious_rights(text: &str) -> Result<Rights, String> {
    let rights = Rights::parse(text).filter(|one| one.is_taken_by_europeana && !one.is_open());
    rights.ok_or(
        "Write a statement that grants nothing, such as Copyright Not Evaluated or In Copyright."
            .into(),
    )
}
