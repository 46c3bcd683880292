//! Tells from a file's name which reader it needs, and whether it may be another tool's.

use crate::model::node::same_key;
use crate::model::problem::Problem;
use crate::model::row::Export;
use crate::model::row::Row;
use crate::model::row::Sink;
use crate::pipeline::standards;
use crate::pipeline::standards::Input;
use crate::pipeline::standards::OwnFiles;
use crate::pipeline::standards::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileType {
    Yaml,
    Json,
    Xml,
    Delimited,
    Workbook,
    Markdown,
    /// A standard has a syntax of its own, and reads the file itself.
    OfAStandard,
}

/// What a file's name says of it, if projects and their tools use that name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tooling {
    /// It describes a project or a website, in the same fields as a record would.
    Surely,
    /// The name could be a person's or a thing's: only the file's keys can tell.
    Perhaps,
}

/// By their name before the first dot.
const ABOUT_THE_SITE: [&str; 3] = ["readme", "_config", "_index"];
const PROJECT_PAGES: [&str; 5] =
    ["license", "licence", "changelog", "contributing", "code_of_conduct"];
#[rustfmt::skip]
const TOOL_SETTINGS: [&str; 12] = [
    "package", "package-lock", "composer", "tsconfig", "mkdocs", "docker-compose", "compose",
    "hugo", "pnpm-lock", "azure-pipelines", "bitbucket-pipelines", "codemeta",
];

/// Keys by which those tools' files give themselves away.
#[rustfmt::skip]
const TOOL_KEYS: [&str; 19] = [
    "name", "version", "private", "scripts", "dependencies", "devDependencies", "require",
    "autoload", "baseURL", "theme", "languageCode", "params", "module", "menu", "markup",
    "services", "site_name", "codeRepository", "compilerOptions",
];

fn ending(name: &str) -> Option<String> {
    Some(name.rsplit_once('.')?.1.to_ascii_lowercase())
}

pub fn own_files(name: &str) -> Option<&'static OwnFiles> {
    standards::own_files(&ending(name)?)
}

impl FileType {
    /// `chosen` files are named by a `sources` entry, and are read on less evidence.
    pub fn of(name: &str, chosen: bool) -> Option<Self> {
        Some(match ending(name)?.as_str() {
            "yaml" | "yml" => Self::Yaml,
            "json" | "jsonl" | "ndjson" | "jsonld" => Self::Json,
            "xml" => Self::Xml,
            "csv" | "tsv" | "tab" => Self::Delimited,
            "txt" if chosen => Self::Delimited,
            "xlsx" | "xlsm" | "ods" => Self::Workbook,
            "xls" if chosen => Self::Workbook,

            "md" | "markdown" => Self::Markdown,
            ending if standards::ALL.iter().any(|one| one.xml_endings().contains(&ending)) => {
                Self::Xml
            }
            ending if chosen && standards::own_files(ending).is_some() => Self::OfAStandard,
            _ => return None,
        })
    }

    /// The export that a file's ending alone tells.
    pub fn export(name: &str) -> Option<Export> {
        if ending(name)? == "xls" {
            return Some(Export::named("an Excel 97 workbook"));
        }
        Some(own_files(name)?.export)
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Delimited | Self::Workbook)
    }
}

impl Tooling {
    pub fn of(name: &str, file_type: FileType) -> Option<Self> {
        let stem = name.split('.').next().unwrap_or_default();
        let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(stem));
        match file_type {
            FileType::Xml | FileType::Delimited | FileType::Workbook => {
                is_among(&["readme"]).then_some(Self::Surely)
            }
            _ if is_among(&ABOUT_THE_SITE) => Some(Self::Surely),
            _ => (is_among(&PROJECT_PAGES) || is_among(&TOOL_SETTINGS)).then_some(Self::Perhaps),
        }
    }

    /// Whether a file of such a name reads as records, and as nothing else.
    pub fn holds_records(self, input: &Input, file_type: FileType, reading: &Reading) -> bool {
        if self == Self::Surely {
            return false;
        }
        let mut evidence = Evidence { reading, is_wanted: false, is_tool: false };
        let outcome = super::read(input, file_type, reading, &mut evidence);
        // LICENSE.md and its like are a website's pages, even where they have a title.
        let is_shouted =
            input.name.split('.').next().is_some_and(|stem| !stem.contains(char::is_lowercase));
        outcome.is_ok() && evidence.is_wanted && !evidence.is_tool && !is_shouted
    }
}

struct Evidence<'a> {
    reading: &'a Reading<'a>,
    is_wanted: bool,
    is_tool: bool,
}

impl Sink for Evidence<'_> {
    fn row(&mut self, row: Row) {
        for field in &row.fields {
            let is_wanted = (self.reading.is_wanted)(&field.key);
            self.is_wanted |= is_wanted;
            self.is_tool |= !is_wanted && TOOL_KEYS.iter().any(|key| same_key(key, &field.key));
        }
    }

    fn problem(&mut self, _: Problem) {}
}
