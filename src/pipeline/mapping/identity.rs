//! Gives a row its identifier: from a field, a saved header, the format's own id, or the path.

use super::header::Single;
use super::{Mapper, Scope};
use crate::model::config::Group;
use crate::model::item::Naming;
use crate::model::problem::{Problem, Topic, counted, quoted};
use crate::model::protocol::Identifier;
use crate::pipeline::sources::xml::DSPACE_FILE;
use crate::pipeline::sources::{FileType, Row};
use std::borrow::Cow;

/// A file's path as the name of an item.
pub struct ItemPath<'a> {
    /// Without the endings.
    pub stem: &'a str,
    /// The file's name says which format it holds, as in `x.mods.xml`.
    names_format: bool,
}

impl<'a> Scope<'a> {
    pub fn item_path(self) -> ItemPath<'a> {
        let path = &*self.file.file;
        if let Some((folder, DSPACE_FILE)) = path.rsplit_once('/') {
            return ItemPath { stem: folder, names_format: false };
        }
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let is_format = |ending: &str| {
            let known = self.config.known_formats().map(|format| format.prefix.as_str());
            known
                .chain(["dc", "qdc", "marc", "marcxml"])
                .any(|name| name.eq_ignore_ascii_case(ending))
        };
        match stem.rsplit_once('.') {
            Some((stem, ending)) if self.file_type == FileType::Xml && is_format(ending) => {
                ItemPath { stem, names_format: true }
            }
            _ => ItemPath { stem, names_format: false },
        }
    }
}

/// The rows of one file that have no id. They share one message.
#[derive(Default)]
pub struct Unnamed {
    lines: Vec<usize>,
    /// The fields of the first, to suggest one.
    candidates: Vec<String>,
}

impl Unnamed {
    fn add(&mut self, row: &Row) {
        if self.lines.is_empty() {
            self.candidates = row.fields.iter().take(12).map(|field| quoted(&field.key)).collect();
        }
        self.lines.push(row.line);
    }

    pub fn problem(&self, group: &Group) -> Option<Problem> {
        let (&first, others) = self.lines.split_first()?;
        let mut cause = String::from("the record has no id");
        if !others.is_empty() {
            let shown: Vec<_> = others.iter().take(10).map(usize::to_string).collect();
            let more = if shown.len() < others.len() { ", …" } else { "" };
            cause += &format!(
                ", as on line {}{more} ({})",
                shown.join(", "),
                counted(self.lines.len(), "record")
            );
        }
        let fix = if group.id.is_empty() && group.oai_identifier.is_empty() {
            format!(
                "Give each record an `id`, or name a field that is unique with `id:` under \
                 `sources`. This one has: {}.",
                self.candidates.join(", ")
            )
        } else {
            "Fill in the field that `id` names, choose another `id`, or leave such rows out with \
             `only_if`."
                .into()
        };
        Some(Problem::error(Topic::MissingId, cause, fix).on_line(first))
    }
}

impl Mapper<'_> {
    pub fn identify(&mut self, row: &Row) -> Option<(Identifier, Naming)> {
        let path = self.scope.item_path();
        // Dublin Core that was harvested has its own name, and no file beside it belongs to it.
        let owns_path = row.alone && (row.original.is_some() || row.harvested.is_none());
        let by_field =
            || if owns_path { Naming::OwnFile { stem: path.stem.into() } } else { Naming::Row };
        if let Some(whole) = self.whole_identifier(row) {
            let identifier = self.checked(Identifier::parse(&whole.text), &whole)?;
            if !identifier.is_uri() {
                self.problems.push(no_uri(&whole));
            }
            return Some((identifier, by_field()));
        }

        let problems_before = self.problems.len();
        let stated = self.single(row, &self.scope.group.id, "id");
        let has_default = self.scope.group.id.is_empty();
        let own_id = row.own_id.as_deref().filter(|_| !(row.alone && path.names_format));
        let here = |text| Single { text: Cow::Borrowed(text), line: row.line };
        let (local, naming) = match (stated, own_id) {
            (Some(stated), _) => (stated, by_field()),
            (None, Some(own_id)) if has_default => (here(own_id), by_field()),
            (None, None) if has_default && row.alone => {
                self.require_readable(path.stem, "Rename it, or give the record an `id`.")?;
                (here(path.stem), Naming::Path { stem: path.stem.into() })
            }
            _ => {
                if self.problems.len() == problems_before {
                    self.unnamed.add(row);
                }
                return None;
            }
        };
        let identifier = Identifier::local(&self.scope.config.repository_identifier, &local.text);
        Some((self.checked(identifier, &local)?, naming))
    }

    /// The name that a row would have had, with no complaint if it has none.
    pub fn identify_quietly(&mut self, row: &Row) -> Option<(Identifier, Naming)> {
        let (problems, unnamed) = (self.problems.len(), std::mem::take(&mut self.unnamed));
        let named = self.identify(row);
        self.problems.truncate(problems);
        self.unnamed = unnamed;
        named
    }

    /// The id as it was typed, or as the path spells it.
    pub fn local_id(&mut self, row: &Row) -> Option<String> {
        let (identifier, _) = self.identify_quietly(row)?;
        let local =
            Identifier::local_part(identifier.as_str(), &self.scope.config.repository_identifier)?;
        Some(percent_encoding::percent_decode_str(local).decode_utf8_lossy().into_owned())
    }

    /// The walk has put U+FFFD for each byte of a path that is not UTF-8.
    pub fn require_readable(&mut self, path: &str, fix: &str) -> Option<()> {
        if !path.contains(char::REPLACEMENT_CHARACTER) {
            return Some(());
        }
        let cause =
            "the file's path is not valid UTF-8, so what is named after it would be garbled";
        self.refuse(Topic::Encoding, cause.into(), fix, 0)
    }

    /// `oai_identifier`, or that of a saved header unless `id` is mapped.
    fn whole_identifier<'r>(&mut self, row: &'r Row) -> Option<Single<'r>>
    where
        Self: 'r,
    {
        let group = self.scope.group;
        self.single(row, &group.oai_identifier, "oai_identifier").or_else(|| {
            let harvested = row.harvested.as_ref().filter(|_| group.id.is_empty())?;
            Some(Single { text: harvested.header.identifier.as_str().into(), line: row.line })
        })
    }

    fn checked(
        &mut self,
        parsed: Result<Identifier, String>,
        typed: &Single,
    ) -> Option<Identifier> {
        parsed.map(Some).unwrap_or_else(|reason| {
            let cause = format!(
                "no harvester could ask for the identifier {}: it {reason}",
                quoted(&typed.text)
            );
            self.refuse(
                Topic::IllegalIdentifier,
                cause,
                "Give the record another `id`.",
                typed.line,
            )
        })
    }
}

fn no_uri(typed: &Single) -> Problem {
    let cause = format!("{} is not a URI", quoted(&typed.text));
    let fix = "It is served as it is, but a strict harvester may refuse it. An identifier looks \
               like oai:example.org:item-1.";
    Problem::warning(Topic::IdentifierIsNoUri, cause, fix).on_line(typed.line)
}
