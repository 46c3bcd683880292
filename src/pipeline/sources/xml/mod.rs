//! XML sources: finds the records in a file, whatever it wraps them in.

pub mod collection;
pub use crate::pipeline::parse::xml as parse;
pub use crate::pipeline::standards::dc::dspace;
pub use crate::pipeline::standards::dc::read as dublin_core;
pub use crate::pipeline::standards::marks;
pub use crate::pipeline::standards::omeka::classic as omeka;
pub use crate::pipeline::standards::original::copy as passthrough;
pub mod response;

use super::text::Lines;
use super::{Export, Input, Original, Reading, Row, Sink};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::{Format, NAMESPACE, format};
use crate::plumbing::xml::{Element, Tree};
use collection::Collection;
pub use dspace::FILE_NAME as DSPACE_FILE;
use parse::with_namespaces;
pub use parse::{decode, forbidden_character, parse, without_forbidden};
pub use passthrough::{Omissions, standalone, standalone_without};

/// Documents that may carry Dublin Core about themselves, but are no catalogue records.
const OTHER_DOCUMENTS: [&str; 6] = ["rss", "feed", "html", "svg", "urlset", "schema"];
const COLLECTIONS: [&str; 3] = ["modsCollection", "collection", "teiCorpus"];
const LIDO_COLLECTION: &str = "lidoWrap";

pub struct Context<'c> {
    pub input: &'c Input<'c>,
    pub declared_formats: &'c [Format],
    is_named: bool,
    lines: Lines,
    /// For a record that was cut out of a collection: how many lines before it were left out.
    pub cut_lines: Option<usize>,
    /// The metadataPrefix that a saved response was asked for.
    pub requested: Option<&'c str>,
}

impl Context<'_> {
    pub fn line(&self, element: Element) -> usize {
        self.lines.at(element.range().start) + self.cut_lines.unwrap_or(0)
    }

    /// The format to pass an element through in. Dublin Core is not one: it is written afresh.
    pub fn format_of(&self, element: Element) -> Option<&Format> {
        // Older EAD has no namespace, and MODS and MARCXML often lose theirs.
        let by_root = || match element.name() {
            "ead" => Some(&*format::EAD.namespace),
            "mods" => Some(&*format::MODS.namespace),
            "lido" if self.is_named => Some(&*format::LIDO.namespace),
            "record" if !element.select("leader|controlfield|datafield").is_empty() => {
                Some(&*format::MARC21.namespace)
            }
            _ => None,
        };
        let namespace = element.tag_name().namespace().or_else(by_root)?;
        let rewritten = |format: &Format| {
            std::ptr::eq(format, &format::OAI_DC) || std::ptr::eq(format, &format::OAI_QDC)
        };
        let matching =
            || format::known(self.declared_formats).filter(|format| format.namespace == namespace);
        let format = matching().find(|format| Some(format.prefix.as_str()) == self.requested);
        format
            .or_else(|| matching().find(|_| namespace != format::OAI_DC.namespace))
            .filter(|format| !rewritten(format) && (self.is_named || !format::is_opt_in(format)))
    }

    pub fn find_records<'a>(&self, element: Element<'a>, found: &mut Vec<Element<'a>>) {
        let is_record = match self.format_of(element) {
            Some(format) if format::is_opt_in(format) => element.name() != LIDO_COLLECTION,
            Some(_) => !COLLECTIONS.contains(&element.name()) && element.name() != "teiHeader",
            None => {
                response::is_record(element)
                    || dspace::is_record(element)
                    || dublin_core::is_record(element)
            }
        };
        if is_record {
            found.push(element);
        } else if element.name() != "teiHeader"
            && !element.has_tag_name((NAMESPACE, "Identify"))
            && !element.has_tag_name((NAMESPACE, "ListSets"))
        {
            element.elements().for_each(|child| self.find_records(child, found));
        }
    }

    /// The row for a record without a header, or for what a header's `metadata` holds.
    pub fn row<'a>(&'a self, element: Element<'a>) -> Row<'a> {
        let Some(format) = self.format_of(element) else { return dublin_core::row(element, self) };
        let original = Some(Original { format, root: element });
        Row { line: self.line(element), original, ..Row::default() }
    }
}

pub fn read(input: &Input, reading: &Reading, sink: &mut dyn Sink) -> Result<(), Problem> {
    let text = decode(&input.bytes, reading.layout.encoding)?;
    let text = without_forbidden(&text, &mut |problem| sink.problem(problem));
    let text = with_namespaces(&text, &reading.layout.namespaces);
    let is_whole = !reading.is_named
        || reading.declared_formats.iter().any(|own| {
            own.namespace == format::LIDO.namespace || own.prefix == format::LIDO.prefix
        });
    let Some(collection) = (!is_whole).then(|| Collection::of(&text)).flatten() else {
        read_tree(&parse(&text)?, None, input, reading, sink);
        return Ok(());
    };
    let (lines, kept_lines) = (Lines::new(&text), Lines::new(collection.start_tag).at(usize::MAX));
    for record in &collection.records {
        let (part, cut_lines) = (collection.around(record), lines.at(record.start) - kept_lines);
        // The whole file tells the line of a fault.
        let tree = parse(&part).map_err(|problem| parse(&text).err().unwrap_or(problem))?;
        read_tree(&tree, Some(cut_lines), input, reading, sink);
    }
    Ok(())
}

pub fn read_tree(
    document: &roxmltree::Document,
    cut_lines: Option<usize>,
    input: &Input,
    reading: &Reading,
    sink: &mut dyn Sink,
) {
    let root = document.root_element();
    let requested = root.child("request").and_then(|request| request.attribute("metadataPrefix"));
    let context = Context {
        input,
        declared_formats: reading.declared_formats,
        is_named: reading.is_named,
        lines: Lines::new(document.input_text()),
        cut_lines,
        requested,
    };
    let export = export_in(root, &context);
    export.into_iter().for_each(|export| sink.export(export));
    if export == Some(Export::OmekaXml) && reading.is_named {
        return omeka::read(root, &context, sink);
    }

    let mut found = Vec::new();
    if !OTHER_DOCUMENTS.contains(&root.name()) {
        context.find_records(root, &mut found);
    }
    let sets = response::set_labels(root);
    if found.is_empty() && sets.is_empty() {
        sink.problem(no_records(root, &context));
    }
    sets.into_iter().for_each(|(spec, label)| sink.set_label(&spec, label));
    let descriptions = dublin_core::join_descriptions(found);
    let alone = descriptions.len() == 1 && cut_lines.is_none();
    for parts in descriptions {
        let row = match parts[0] {
            element if response::is_record(element) => response::row(element, &context, sink),
            element if dspace::is_record(element) => dspace::row(element, &context, sink),
            _ => parts.iter().map(|&part| context.row(part)).reduce(|mut row, more| {
                row.fields.extend(more.fields);
                row
            }),
        };
        if let Some(row) = row {
            sink.row(Row { alone, ..row });
        }
    }
}

pub fn export_in(root: Element, context: &Context) -> Option<Export> {
    if omeka::is_export(root) {
        return Some(Export::OmekaXml);
    }
    if root.name() == "ead" {
        let is_in_component =
            |link: &Element| link.ancestors().any(|holder| holder.name() == "dsc");
        let mut links = root.descendants().filter(|node| matches!(node.name(), "dao" | "daogrp"));
        return links.any(|link| is_in_component(&link)).then_some(Export::Components);
    }
    // Wrappers are shallow, and most files are none of these.
    root.descendants().filter(|node| node.is_element()).take(60).find_map(|element| {
        let namespace = element.tag_name().namespace();
        let is_declared =
            context.declared_formats.iter().any(|own| Some(&*own.namespace) == namespace);
        match element.name() {
            _ if is_declared => None,
            "lido" | LIDO_COLLECTION => Some(Export::Lido),
            "resource" if format::DATACITE.iter().any(|one| Some(&*one.namespace) == namespace) => {
                Some(Export::DataCite)
            }
            _ => None,
        }
    })
}

pub fn no_records(root: Element, context: &Context) -> Problem {
    if root.has_tag_name((NAMESPACE, "OAI-PMH")) {
        let cause = "this saved response holds no records, and is left out";
        return Problem::warning(
            Topic::FileNotRead,
            cause,
            "List it under `exclude` to hear no more of it.",
        );
    }
    unknown_kind(root, "the file", context)
}

pub fn unknown_kind(element: Element, what: &str, context: &Context) -> Problem {
    let namespace = element.tag_name().namespace().map_or("no namespace".into(), quoted);
    let cause = format!(
        "{what} is XML of no known kind (<{}> in {namespace}), and is left out",
        element.name()
    );
    let fix = "To serve it, declare its prefix, namespace and schema under `formats`; if not, \
               list the file under `exclude`.";
    Problem::warning(Topic::UnknownXml, cause, fix).on_line(context.line(element))
}
