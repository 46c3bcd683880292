//! From rows to records: the one mapping that serves every reader.

mod dublin_core;
mod header;
mod html;
mod keys;
mod rules;

use super::merge::Draft;
use super::node::same_key;
use super::record::Payload;
use super::{Entry, Kind, Node, Record, Row, Sink, SourceFile, Value};
use crate::model::config::{Config, Group, Rule, SetLabel};
use crate::model::problem::{Place, Problem, Topic, quoted};
use crate::model::protocol::{MetadataPrefix, SetSpec, format};
pub use dublin_core::OAI_DC_ROOT;
use dublin_core::Statement;
pub use html::{html_to_text, looks_like_html};
pub use keys::{ELEMENTS, RECORD_ID, Term, is_internal, is_own_key, recognise};
use std::collections::BTreeMap;

pub struct UnknownField {
    pub count: usize,
    pub first: Place,
}

/// What a run of files came to.
#[derive(Default)]
pub struct Mapped {
    pub drafts: Vec<Draft>,
    pub problems: Vec<Problem>,
    pub unknown: BTreeMap<String, UnknownField>,
    pub set_labels: BTreeMap<SetSpec, SetLabel>,
    pub files_not_read: Vec<Place>,
    pub filtered: usize,
}

/// Maps the rows of one file.
pub struct Mapper<'m> {
    file: &'m SourceFile,
    kind: Kind,
    config: &'m Config,
    group: &'m Group,
    /// The fields that the group's settings name or ignore.
    accounted: Vec<&'m str>,
    /// Nothing so far says that the file is meant to hold records.
    may_be_stray: bool,
    rows: usize,
    without_id: Vec<usize>,
    /// The fields of the first row without an id, to suggest one.
    candidates: Vec<String>,
    without_content: Vec<Problem>,
    problems: Vec<Problem>,
    out: &'m mut Mapped,
}

impl<'m> Mapper<'m> {
    pub fn new(
        file: &'m SourceFile,
        kind: Kind,
        config: &'m Config,
        group: &'m Group,
        chosen: bool,
        out: &'m mut Mapped,
    ) -> Self {
        Self {
            file,
            kind,
            config,
            group,
            accounted: group
                .named_fields()
                .map(|field| &*field.name)
                .chain(group.ignore.iter().map(|name| &**name))
                .collect(),
            may_be_stray: !chosen && !matches!(kind, Kind::Yaml | Kind::Xml),
            rows: 0,
            without_id: Vec::new(),
            candidates: Vec::new(),
            without_content: Vec::new(),
            problems: Vec::new(),
            out,
        }
    }

    pub fn finish(mut self, outcome: Result<(), Problem>) {
        if outcome.is_ok() && (self.rows == 0 || self.may_be_stray) {
            self.out.files_not_read.push(self.file.place.clone());
            if self.rows > 0 || (self.problems.is_empty() && self.kind != Kind::Markdown) {
                let fix = "If it holds records, map its fields under `sources`; if not, list it \
                           under `exclude`.";
                let cause = "the file holds no record with a Dublin Core field, and is left out";
                self.problems = vec![Problem::warning(Topic::FileNotRead, cause, fix)];
            }
        } else {
            self.problems.extend(outcome.err());
            self.problems.append(&mut self.without_content);
            self.problems.extend(header::missing_ids(
                &self.without_id,
                &self.candidates,
                self.group,
            ));
        }
        self.out
            .problems
            .extend(self.problems.into_iter().map(|problem| problem.in_file(&self.file.place)));
    }

    fn statements<'r>(
        &mut self,
        row: &'r Row,
        unknown: &mut Vec<(String, usize)>,
    ) -> Vec<Statement<'r>>
    where
        'm: 'r,
    {
        let group = self.group;
        let mut statements = Vec::with_capacity(row.entries.len() + 8);
        let plain = Rule::default();
        for entry in row.entries.iter().filter(|entry| !entry.node.is_blank()) {
            let key =
                recognise(&entry.key).filter(|key| key.term.is_served(self.config.qualified_dc));
            let Some(key) = key else {
                if self.kind == Kind::Xml || !is_own_key(&entry.key) || header::is_page_text(entry)
                {
                    self.collect_unknown(&entry.key, entry, unknown);
                }
                continue;
            };
            let replaced = group.fields.iter().any(|(term, _)| term.replaces(key.term));
            if group.mapped_only
                || replaced
                || group.ignore.iter().any(|name| same_key(name, &entry.key))
            {
                continue;
            }
            let separator = rules::separator(&plain, Some(key.term), group);
            let all_text = each_text(&entry.node, &mut |text, lang, line| {
                for part in rules::split(text, separator) {
                    statements.push(Statement {
                        term: key.term,
                        text: part.into(),
                        lang: lang.or(key.lang),
                        html: group.html,
                        line,
                    });
                }
            });
            if !all_text {
                self.collect_unknown(&entry.key, entry, unknown);
            }
        }
        for (term, rules) in &group.fields {
            for rule in rules {
                let html = rule.html.unwrap_or(group.html);
                let values = rules::apply(
                    rule,
                    row,
                    rules::separator(rule, Some(*term), group),
                    &mut self.problems,
                );
                statements.extend(values.into_iter().map(|found| Statement {
                    term: *term,
                    text: found.text,
                    lang: rule.lang.as_deref().or(found.lang),
                    html,
                    line: found.line,
                }));
            }
        }
        statements
    }

    /// Names the fields at or under `entry` that nothing publishes.
    fn collect_unknown(&self, path: &str, entry: &Entry, unknown: &mut Vec<(String, usize)>) {
        let covers_part = |name: &&str| {
            name.split_at_checked(path.len())
                .is_some_and(|(head, rest)| rest.starts_with('.') && same_key(head, path))
        };
        if entry.node.is_blank()
            || keys::is_internal(path)
            || self.accounted.iter().any(|name| same_key(name, path))
        {
            return;
        }
        if self.accounted.iter().any(covers_part)
            || recognise(path).is_some_and(|key| key.term.is_served(self.config.qualified_dc))
        {
            for inner in entry
                .node
                .items()
                .iter()
                .filter(|item| item.tagged_text().is_none())
                .flat_map(Node::entries)
            {
                self.collect_unknown(&format!("{path}.{}", inner.key), inner, unknown);
            }
        } else {
            unknown.push((path.trim().to_owned(), entry.line));
        }
    }

    fn no_content(&mut self, row: &Row) {
        let holds_records = |entry: &&Entry| {
            matches!(entry.node.value, Value::List(_))
                && entry.node.items().iter().any(|item| item.entries().len() > 1)
        };
        let fix = match row.entries.iter().find(holds_records) {
            Some(entry) => format!(
                "If the records are the list under {0}, set `records: {0}` under `sources`.",
                quoted(&entry.key)
            ),
            None => "Give it a field such as `title: …`, map its fields under `sources`, or list \
                     the file under `exclude`."
                .into(),
        };
        let keys: Vec<_> = row.entries.iter().take(8).map(|entry| quoted(&entry.key)).collect();
        let has = if keys.is_empty() {
            String::new()
        } else {
            format!(" (its fields: {})", keys.join(", "))
        };
        self.without_content.push(
            Problem::error(
                Topic::EmptyRecord,
                format!("the record has no Dublin Core in it{has}"),
                fix,
            )
            .on_line(row.line),
        );
    }

    fn count_unknown(&mut self, mut unknown: Vec<(String, usize)>) {
        unknown.sort_unstable();
        unknown.dedup_by(|a, b| a.0 == b.0);
        for (name, line) in unknown {
            self.out
                .unknown
                .entry(name)
                .or_insert_with(|| UnknownField { count: 0, first: self.file.place.at(line) })
                .count += 1;
        }
    }
}

/// Calls `found` for each text in a value or its lists, and says whether there was nothing else.
fn each_text<'r>(node: &'r Node, found: &mut impl FnMut(&'r str, Option<&'r str>, usize)) -> bool {
    match (&node.value, node.tagged_text()) {
        (Value::List(items), _) => items.iter().filter(|item| !each_text(item, found)).count() == 0,
        (_, Some((text, lang))) => {
            found(text, lang, node.line);
            true
        }
        _ => node.is_blank(),
    }
}

impl Sink for Mapper<'_> {
    fn row(&mut self, mut row: Row) {
        self.rows += 1;
        rules::mark_seen(self.group, &row);
        if !rules::passes(self.group, &row) {
            self.out.filtered += 1;
            return;
        }
        let original = row.original.take();
        let mut unknown = Vec::new();
        let mut statements = self.statements(&row, &mut unknown);
        dublin_core::clean(&mut statements, &mut self.problems);
        let has_content = statements.iter().any(|statement| statement.term.element().is_some());
        let deleted_in = self.deletion(&row);
        self.may_be_stray &= !has_content && deleted_in.is_none();
        if !has_content && deleted_in.is_none() && original.is_none() {
            return self.no_content(&row);
        }
        self.count_unknown(unknown);
        let Some(head) = self.head(&row, original.is_some()) else { return };
        if !has_content && deleted_in.is_none() {
            let cause = "no Dublin Core can be derived from the record, so its oai_dc holds only \
                         its identifier";
            let fix = "Give it a title, or describe it in a YAML file of the same name.";
            self.problems
                .push(Problem::warning(Topic::NothingToDerive, cause, fix).on_line(row.line));
            statements.push(Statement {
                term: Term::IDENTIFIER,
                text: head.identifier.to_string().into(),
                lang: None,
                html: false,
                line: row.line,
            });
        }
        // A harvested record keeps its order, so that it is served as its old server served it.
        if row.header.is_none() || original.is_some() {
            statements.sort_by_key(|statement| statement.term.rank());
        }

        let derived = original.is_some()
            || deleted_in.as_ref().is_some_and(|prefix| *prefix != format::OAI_DC.prefix);
        let mut add = |prefix: MetadataPrefix, metadata: Option<Payload>, derived| {
            let record = Record {
                identifier: head.identifier.clone(),
                prefix,
                sets: head.sets.clone(),
                declared: head.declared,
                about: if metadata.is_some() { head.about.clone() } else { Vec::new() },
                metadata,
                place: self.file.place.at(row.line),
            };
            let (named_by_path, sets_stated, harvested) =
                (head.named_by_path, head.sets_stated, row.header.is_some());
            self.out.drafts.push(Draft {
                record,
                stem: head.stem.clone(),
                named_by_path,
                sets_stated,
                harvested,
                derived,
            });
        };
        let live = deleted_in.is_none();
        add(format::OAI_DC.prefix.clone(), live.then(|| dublin_core::simple(&statements)), derived);
        if self.config.qualified_dc {
            add(
                format::OAI_QDC.prefix.clone(),
                live.then(|| dublin_core::qualified(&statements)),
                true,
            );
        }
        match (original, deleted_in) {
            (Some((prefix, payload)), _) => add(prefix, Some(payload), false),
            (None, Some(prefix)) if derived => add(prefix, None, false),
            _ => {}
        }
    }

    fn problem(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    fn set_label(&mut self, spec: &str, label: SetLabel) {
        self.rows += 1;
        self.out
            .set_labels
            .extend(SetSpec::from_names(spec.split(':'), |_, _| ()).map(|spec| (spec, label)));
    }
}
