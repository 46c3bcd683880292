//! The one-file OAI Static Repository format. It has no sets, no deletions and only day dates.

use super::verbs;
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::{DeletedRecords, Format, Granularity, NAMESPACE};
use crate::model::record::Record;
use crate::model::site::{MARK, Output, SitePath, paths};
use crate::pipeline::index::{Entry, Index};
use crate::plumbing::xml::{DECLARATION, WriteXml, written};

fn push_elements(
    xml: &mut String,
    parts: impl IntoIterator<Item = (&'static str, impl AsRef<str>)>,
) {
    for (name, text) in parts {
        xml.element(&format!("oai:{name}"), text.as_ref());
    }
}

fn push_record(xml: &mut String, entry: &Entry) {
    let Some(Record { identifier, metadata: Some(metadata), about, .. }) = entry.record else {
        return;
    };
    xml.open("oai:record")
        .open("oai:header")
        .element("oai:identifier", identifier.as_str())
        .element("oai:datestamp", &entry.datestamp.text(Granularity::Day))
        .close("oai:header")
        .wrap("oai:metadata", &metadata.xml());
    for container in about {
        xml.wrap("oai:about", &container.xml());
    }
    xml.close("oai:record").newline();
}

fn live<'i>(index: &'i Index, format: &'i Format) -> impl Iterator<Item = &'i Entry<'i>> {
    index
        .entries
        .iter()
        .filter(|entry| entry.record.is_some() && entry.version.prefix == format.prefix)
}

fn document(index: &Index, formats: &[&Format]) -> String {
    let namespace = format!("{NAMESPACE}static-repository");
    let declarations = [("xmlns", &*namespace), ("xmlns:oai", NAMESPACE)];
    written(|xml| {
        xml.raw(DECLARATION).raw(&format!("\n<!-- This file is {MARK}. -->\n"));
        xml.open_root("Repository", &declarations, &namespace, &format!("{namespace}.xsd"));
        xml.newline().open("Identify");
        push_elements(xml, verbs::identity(index, Granularity::Day, DeletedRecords::No));
        xml.close("Identify").newline().open("ListMetadataFormats");
        for format in formats {
            push_elements(xml.open("oai:metadataFormat"), verbs::format_parts(format));
            xml.close("oai:metadataFormat");
        }
        xml.close("ListMetadataFormats").newline();
        for format in formats {
            xml.open_with("ListRecords", &[("metadataPrefix", format.prefix.as_str())]).newline();
            for entry in live(index, format) {
                push_record(xml, entry);
            }
            xml.close("ListRecords").newline();
        }
        xml.close("Repository").newline()
    })
}

pub fn static_repository(index: &Index, out: &dyn Output, problems: &mut Vec<Problem>) {
    let formats: Vec<_> =
        index.formats.iter().filter(|format| live(index, format).next().is_some()).collect();
    if formats.is_empty() {
        let cause =
            "a static repository must hold a record, so static-repository.xml is not written";
        return problems.push(Problem::warning(Topic::StaticRepository, cause, "Add a record."));
    }
    let cause = "static-repository.xml has no sets and no deletions, and harvesters can read it \
                 only through a gateway";
    let fix = "Where you can, give harvesters the base URL of a full host instead.";
    problems.push(Problem::note(Topic::StaticRepository, cause, fix));
    out.put(SitePath::outside(paths::STATIC_REPOSITORY), &document(index, &formats));
}
