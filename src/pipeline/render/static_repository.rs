//! The one-file OAI Static Repository format. It has no sets, no deletions and only day dates.

use super::{verbs, xml};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::{DeletedRecords, Granularity, NAMESPACE, XSI_NAMESPACE};
use crate::model::site::{MARK, Output, paths};
use crate::pipeline::index::Index;

fn elements<T: AsRef<str>>(parts: impl IntoIterator<Item = (&'static str, T)>) -> String {
    parts
        .into_iter()
        .map(|(name, text)| xml::element(&format!("oai:{name}"), text.as_ref()))
        .collect()
}

pub fn static_repository(index: &Index, out: &dyn Output, problems: &mut Vec<Problem>) {
    let (mut formats, mut lists) = (String::new(), String::new());
    for format in &index.formats {
        let live = index
            .entries
            .iter()
            .filter(|entry| entry.version.prefix == format.prefix)
            .filter_map(|entry| Some((entry, entry.record?)));
        let mut records = String::new();
        for (entry, record) in live {
            let header = elements([
                ("identifier", record.identifier.as_str()),
                ("datestamp", &entry.datestamp.text(Granularity::Day)),
            ]);
            records.extend(["<oai:record><oai:header>", &header, "</oai:header>"]);
            record.metadata.iter().for_each(|metadata| {
                records.extend(["<oai:metadata>", &metadata.xml, "</oai:metadata>"])
            });
            record
                .about
                .iter()
                .for_each(|about| records.extend(["<oai:about>", &about.xml, "</oai:about>"]));
            records.push_str("</oai:record>\n");
        }
        if !records.is_empty() {
            formats += &format!(
                "<oai:metadataFormat>{}</oai:metadataFormat>",
                elements(verbs::format_parts(format))
            );
            lists += &format!(
                "<ListRecords metadataPrefix=\"{}\">\n{records}</ListRecords>\n",
                format.prefix
            );
        }
    }
    if lists.is_empty() {
        let cause =
            "a static repository must hold a record, so static-repository.xml is not written";
        return problems.push(Problem::warning(Topic::StaticRepository, cause, "Add a record."));
    }
    let cause = "static-repository.xml has no sets and no deletions, and harvesters can read it \
                 only through a gateway";
    problems.push(Problem::note(
        Topic::StaticRepository,
        cause,
        "Where you can, give harvesters the base URL of a full host instead.",
    ));
    let identity = elements(verbs::identity(index, Granularity::Day, DeletedRecords::No));
    let namespace = format!("{NAMESPACE}static-repository");
    let root = format!(
        r#"xmlns="{namespace}" xmlns:oai="{NAMESPACE}" xmlns:xsi="{XSI_NAMESPACE}" xsi:schemaLocation="{namespace} {namespace}.xsd""#
    );
    let head = format!("{}\n<!-- This file is {MARK}. -->\n<Repository {root}>", xml::DECLARATION);
    let text = format!(
        "{head}\n<Identify>{identity}</Identify>\n<ListMetadataFormats>{formats}</\
         ListMetadataFormats>\n{lists}</Repository>\n"
    );
    out.put(paths::STATIC_REPOSITORY.into(), &text);
}
