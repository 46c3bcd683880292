//! Tells from a file's name which reader it needs.

use super::SourceFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileType {
    Yaml,
    Json,
    Xml,
    Delimited,
    Workbook,
    Markdown,
}

/// Files that belong to a project's tooling, by their name before the first dot.
const NOT_RECORDS: [&str; 20] = [
    "readme",
    "license",
    "licence",
    "changelog",
    "contributing",
    "code_of_conduct",
    "_config",
    "_index",
    "package",
    "package-lock",
    "composer",
    "tsconfig",
    "mkdocs",
    "docker-compose",
    "compose",
    "hugo",
    "pnpm-lock",
    "azure-pipelines",
    "bitbucket-pipelines",
    "codemeta",
];

impl FileType {
    /// `chosen` files are named by a `sources` entry, and are read on less evidence.
    pub fn of(file: &SourceFile, chosen: bool) -> Option<Self> {
        let (stem, extension) = file.name().rsplit_once('.')?;
        let kind = match extension.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Self::Yaml,
            "json" | "jsonl" | "ndjson" | "jsonld" => Self::Json,
            "xml" | "rdf" | "mods" | "marcxml" | "tei" => Self::Xml,
            "csv" | "tsv" | "tab" => Self::Delimited,
            "txt" if chosen => Self::Delimited,
            "xlsx" | "xlsm" | "ods" => Self::Workbook,
            "md" | "markdown" => Self::Markdown,
            _ => return None,
        };
        let stem = stem.split('.').next().unwrap_or_default();
        let is_tooling = match kind {
            Self::Yaml | Self::Json | Self::Markdown => {
                NOT_RECORDS.iter().any(|name| name.eq_ignore_ascii_case(stem))
            }
            _ => stem.eq_ignore_ascii_case("readme"),
        };
        (!is_tooling).then_some(kind)
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Delimited | Self::Workbook)
    }
}
