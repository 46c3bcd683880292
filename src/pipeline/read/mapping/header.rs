//! Everything about a row that is not its metadata: identifier, datestamp, sets, deletion and
//! `about`.

use super::{Mapper, rules};
use crate::model::config::{Group, Rule, SetLabel, Sets, illegal_set, section};
use crate::model::problem::{Problem, Topic, counted, quoted};
use crate::model::protocol::{Datestamp, Identifier, MetadataPrefix, SetSpec, format, is_xml_char};
use crate::pipeline::read::node::same_key;
use crate::pipeline::read::record::Payload;
use crate::pipeline::read::{About, Entry, Kind, Node, Row, xml};
use std::borrow::Cow;
use std::sync::Arc;

pub struct Head {
    pub identifier: Identifier,
    pub stem: Option<Arc<str>>,
    pub named_by_path: bool,
    pub declared: Option<Datestamp>,
    pub sets: Vec<SetSpec>,
    pub sets_stated: bool,
    pub about: Vec<Payload>,
}

/// `about` with plain text in it is somebody's column, not a container.
pub fn is_page_text(entry: &Entry) -> bool {
    same_key(&entry.key, "about") && entry.node.entries().is_empty()
}

pub fn missing_ids(lines: &[usize], candidates: &[String], group: &Group) -> Option<Problem> {
    let first = *lines.first()?;
    let others: Vec<_> = lines[1..].iter().take(10).map(usize::to_string).collect();
    let also = match others.len() {
        0 => String::new(),
        shown => format!(
            ", as on line {}{} ({})",
            others.join(", "),
            if shown + 1 < lines.len() { ", …" } else { "" },
            counted(lines.len(), "record")
        ),
    };
    let fix = if group.id.is_empty() && group.oai_identifier.is_empty() {
        format!(
            "Give each record an `id`, or name a field that is unique with `id:` under `sources`. \
             This one has: {}.",
            candidates.join(", ")
        )
    } else {
        "Fill in the field that `id` names, choose another `id`, or leave such rows out with \
         `only_if`."
            .into()
    };
    Some(
        Problem::error(Topic::MissingId, format!("the record has no id{also}"), fix).on_line(first),
    )
}

impl Mapper<'_> {
    fn own<'r>(&self, row: &'r Row, key: &str) -> Option<&'r Node<'r>> {
        let usable =
            self.kind != Kind::Xml && !self.group.ignore.iter().any(|name| same_key(name, key));
        let entries = row.entries.iter().filter(|_| usable);
        entries
            .filter(|entry| same_key(&entry.key, key))
            .map(|entry| &entry.node)
            .find(|node| !node.is_blank())
    }

    fn refuse<T>(
        &mut self,
        kind: Topic,
        cause: String,
        fix: impl Into<String>,
        line: usize,
    ) -> Option<T> {
        self.problems.push(Problem::error(kind, cause, fix).on_line(line));
        None
    }

    /// The value of the first of `rules` that gives one, or without rules, of the record's own
    /// `key`.
    fn single<'r>(
        &mut self,
        row: &'r Row,
        rules: &'r [Rule],
        key: &str,
    ) -> Option<(Cow<'r, str>, usize)> {
        let mut values: Vec<_> = if rules.is_empty() {
            let node = self.own(row, key)?;
            let Some(text) = node.text() else {
                return self.refuse(
                    Topic::Structure,
                    format!("`{key}` must be a single value"),
                    "Write one value, in quotes.",
                    node.line,
                );
            };
            return Some((text.into(), node.line));
        } else {
            rules
                .iter()
                .map(|rule| rules::apply(rule, row, "", &mut self.problems))
                .find(|values| !values.is_empty())?
        };
        values.dedup_by(|a, b| a.text == b.text);
        if let [first, second, ..] = &values[..] {
            let cause = format!(
                "`{key}` is {}, the first of its values; the next is {}",
                quoted(&first.text),
                quoted(&second.text)
            );
            let fix =
                format!("Keep their order, or set `{key}` to a field that has one value a record.");
            self.problems
                .push(Problem::warning(Topic::SeveralValues, cause, fix).on_line(second.line));
        }
        values.into_iter().next().map(|found| (found.text, found.line))
    }

    /// The format in which the row is marked as deleted.
    pub(super) fn deletion(&mut self, row: &Row) -> Option<MetadataPrefix> {
        if let Some(header) = &row.header {
            return header.deleted_in.clone();
        }
        let (text, line) = self.single(row, &[], "deleted")?;
        match section::flag(&text) {
            Ok(deleted) => deleted.then(|| format::OAI_DC.prefix.clone()),
            Err(fix) => self.refuse(
                Topic::Structure,
                format!("`deleted` cannot be {}", quoted(&text)),
                fix,
                line,
            ),
        }
    }

    /// The item's path, and whether the file's name says which format it holds, as in `x.mods.xml`.
    fn item_path(&self) -> (&str, bool) {
        let path = &*self.file.place.file;
        if let Some((folder, xml::DSPACE_FILE)) = path.rsplit_once('/') {
            return (folder, false);
        }
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let names_format = |ending: &str| {
            let known = self.config.known_formats().map(|format| format.prefix.as_str());
            known
                .chain(["dc", "qdc", "marc", "marcxml"])
                .any(|name| name.eq_ignore_ascii_case(ending))
        };
        match stem.rsplit_once('.') {
            Some((item, ending)) if self.kind == Kind::Xml && names_format(ending) => (item, true),
            _ => (stem, false),
        }
    }

    fn identifier(&mut self, row: &Row) -> Option<(Identifier, bool)> {
        let (group, repository) = (self.group, &self.config.repository_identifier);
        let whole = self.single(row, &group.oai_identifier, "oai_identifier");
        let harvested = row
            .header
            .as_ref()
            .filter(|_| group.id.is_empty())
            .map(|header| (header.identifier.as_str().into(), row.line));
        let (text, line, parsed, by_path) = if let Some((text, line)) = whole.or(harvested) {
            let parsed = Identifier::parse(&text);
            if parsed.as_ref().is_ok_and(|identifier| !identifier.is_uri()) {
                let fix = "It is served as it is, but a strict harvester may refuse it. An \
                           identifier looks like oai:example.org:item-1.";
                self.problems.push(
                    Problem::warning(
                        Topic::IdentifierIsNoUri,
                        format!("{} is not a URI", quoted(&text)),
                        fix,
                    )
                    .on_line(line),
                );
            }
            (text, line, parsed, false)
        } else {
            let problems_before = self.problems.len();
            let stated = self.single(row, &group.id, "id");
            let (path, names_format) = self.item_path();
            let own = row.own_id.as_deref().filter(|_| !(row.alone && names_format));
            let by_path = stated.is_none() && own.is_none();
            let default = own.or(row.alone.then_some(path)).filter(|_| group.id.is_empty());
            let Some((text, line)) =
                stated.or(default.map(|text| (text.to_owned().into(), row.line)))
            else {
                if self.without_id.is_empty() {
                    self.candidates =
                        row.entries.iter().take(12).map(|entry| quoted(&entry.key)).collect();
                }
                self.without_id
                    .extend((self.problems.len() == problems_before).then_some(row.line));
                return None;
            };
            let parsed = Identifier::local(repository, &text);
            (text, line, parsed, by_path)
        };
        match parsed {
            Ok(identifier) => Some((identifier, by_path)),
            Err(reason) => {
                let cause = format!(
                    "no harvester could ask for the identifier {}: it {reason}",
                    quoted(&text)
                );
                self.refuse(Topic::IllegalIdentifier, cause, "Give the record another `id`.", line)
            }
        }
    }

    fn datestamp(&mut self, row: &Row) -> Option<Datestamp> {
        let harvested =
            row.header.as_ref().map(|header| (header.datestamp.as_str().into(), row.line));
        let (text, line) = self.single(row, &self.group.datestamp, "datestamp").or(harvested)?;
        match section::date(&text) {
            Ok(stamp) => Some(stamp),
            Err(_) if text.is_empty() => None,
            Err(fix) => self.refuse(
                Topic::IllegalDate,
                format!("the datestamp {} is not a date", quoted(&text)),
                fix,
                line,
            ),
        }
    }

    /// The set for free names, each of which is kept as its level's setName.
    fn named_set<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        line: usize,
    ) -> Option<SetSpec> {
        let labels = &mut self.out.set_labels;
        let spec = SetSpec::from_names(names, |spec, name| {
            let name = || Some(name.chars().filter(|&c| is_xml_char(c)).collect());
            labels.entry(spec).or_insert_with(|| SetLabel { name: name(), description: None });
        });
        spec.or_else(|| {
            self.refuse(
                Topic::IllegalSet,
                "the set's name is too long".into(),
                "Shorten it, or choose other `sets`.",
                line,
            )
        })
    }

    fn sets(&mut self, row: &Row) -> (Vec<SetSpec>, bool) {
        let group = self.group;
        if let Sets::Chosen { fixed, rules } = &group.sets {
            let mut sets = fixed.clone();
            for rule in rules {
                for found in
                    rules::apply(rule, row, rules::separator(rule, None, group), &mut self.problems)
                {
                    sets.extend(
                        SetSpec::parse(&found.text)
                            .or_else(|| self.named_set([&*found.text].into_iter(), found.line)),
                    );
                }
            }
            return (sets, true);
        }
        if let Some(header) = &row.header {
            return (
                header
                    .sets
                    .iter()
                    .filter_map(|spec| self.named_set(spec.split(':'), row.line))
                    .collect(),
                true,
            );
        }
        let stated = row.entries.iter().any(|entry| {
            same_key(&entry.key, "sets")
                && matches!(entry.node.value, crate::pipeline::read::Value::List(_))
        });
        let own = self.own(row, "sets");
        if own.is_none() && !stated {
            let folders = self
                .item_path()
                .0
                .rsplit_once('/')
                .map(|(folders, _)| &self.file.place.file[..folders.len()]);
            return (
                folders
                    .and_then(|folders| self.named_set(folders.split('/'), 0))
                    .into_iter()
                    .collect(),
                false,
            );
        }
        let mut sets = Vec::new();
        for item in own.map_or(&[][..], Node::items).iter().filter(|item| !item.is_blank()) {
            for text in
                rules::split(item.text().unwrap_or("{…}"), group.separator.as_deref().unwrap_or(""))
            {
                match SetSpec::parse(text) {
                    Some(spec) => sets.push(spec),
                    None => self.problems.push(illegal_set(text).on_line(item.line)),
                }
            }
        }
        (sets, true)
    }

    /// None if the row cannot be named; the reason is then among the problems.
    pub(super) fn head(&mut self, row: &Row, is_richer: bool) -> Option<Head> {
        let (named, declared, (mut sets, sets_stated)) =
            (self.identifier(row), self.datestamp(row), self.sets(row));
        SetSpec::reduce(&mut sets);
        let own = self
            .own(row, "about")
            .filter(|node| !node.entries().is_empty())
            .map(|node| About::from_node(node, &mut self.problems));
        let (identifier, named_by_path) = named?;
        let mut about = row.header.as_ref().map(|header| header.about.clone()).unwrap_or_default();
        for stated in own.iter().chain(&self.group.about).chain([&self.config.about]) {
            stated.fill(&identifier, &mut about);
        }
        let stem =
            (row.alone && (is_richer || row.header.is_none())).then(|| self.item_path().0.into());
        Some(Head { identifier, stem, named_by_path, declared, sets, sets_stated, about })
    }
}
