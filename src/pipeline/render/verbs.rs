//! The answers that describe the repository: Identify, ListMetadataFormats and ListSets.

use crate::model::config::SetLabel;
use crate::model::protocol::{
    DeletedRecords, ErrorCode, Format, Granularity, Identifier, SetSpec, follows_oai_scheme,
};
use crate::model::term::Term;
use crate::pipeline::index::{Entry, Index, PAGE_BYTES};
use crate::pipeline::records::about::open_container;
use crate::pipeline::standards::dc;
use crate::plumbing::xml::{WriteXml, written};
use rayon::prelude::*;

/// Identify's required elements, in order.
pub fn identity(
    index: &Index,
    granularity: Granularity,
    deleted_records: DeletedRecords,
) -> Vec<(&'static str, String)> {
    let config = index.config;
    let earliest =
        index.entries.iter().map(|entry| entry.datestamp).min().unwrap_or(index.last_publication);
    let mut parts = vec![
        ("repositoryName", config.name.clone()),
        ("baseURL", config.base_url.to_string()),
        ("protocolVersion", "2.0".into()),
    ];
    parts.extend(config.admin_emails.iter().map(|address| ("adminEmail", address.clone())));
    parts.push(("earliestDatestamp", earliest.text(granularity)));
    parts.push(("deletedRecord", deleted_records.name().into()));
    parts.push(("granularity", granularity.declaration().into()));
    parts
}

/// A record to show the identifier scheme by, if all records follow that.
fn sample_identifier<'a>(index: &Index<'a>) -> Option<&'a Identifier> {
    let repository = &index.config.repository_identifier;
    let follows = |entry: &Entry| follows_oai_scheme(&entry.version.identifier, repository);
    let sample =
        index.entries.iter().find(|entry| entry.record.is_some()).or(index.entries.first())?;
    index.entries.par_iter().all(follows).then_some(&sample.version.identifier)
}

pub fn identify(index: &Index) -> String {
    const SCHEME: &str = "http://www.openarchives.org/OAI/2.0/oai-identifier";
    let config = index.config;
    written(|xml| {
        xml.open("Identify").newline();
        for (name, text) in identity(index, config.granularity, config.deleted_records) {
            xml.element(name, &text).newline();
        }
        xml.element("compression", "gzip").newline();
        if let Some(sample) = sample_identifier(index) {
            open_container(xml.open("description"), "oai-identifier", SCHEME)
                .element("scheme", "oai")
                .element("repositoryIdentifier", &config.repository_identifier)
                .element("delimiter", ":")
                .element("sampleIdentifier", sample.as_str())
                .close("oai-identifier")
                .close("description")
                .newline();
        }
        if let Some(text) = &config.description {
            xml.wrap("description", &dc::with_one(Term::Description, text));
        }
        xml.close("Identify").newline()
    })
}

pub fn format_parts(format: &Format) -> [(&'static str, &str); 3] {
    [
        ("metadataPrefix", format.prefix.as_str()),
        ("schema", &format.schema),
        ("metadataNamespace", &format.namespace),
    ]
}

pub fn formats<'a>(formats: impl IntoIterator<Item = &'a Format>) -> String {
    written(|xml| {
        xml.open("ListMetadataFormats").newline();
        for format in formats {
            xml.open("metadataFormat");
            for (name, text) in format_parts(format) {
                xml.element(name, text);
            }
            xml.close("metadataFormat").newline();
        }
        xml.close("ListMetadataFormats").newline()
    })
}

/// The formats in which an item can be had; for a deleted item, those in which it is deleted.
pub fn formats_of<'i>(item: &[Entry], index: &'i Index) -> Vec<&'i Format> {
    let is_live = item.iter().any(|entry| entry.record.is_some());
    let offered = |format: &&Format| {
        item.iter()
            .any(|entry| entry.version.prefix == format.prefix && entry.record.is_some() == is_live)
    };
    index.formats.iter().filter(offered).collect()
}

/// The error for a known format's list that has no records.
pub fn empty_selection(names_set: bool, index: &Index) -> ErrorCode {
    if names_set && index.sets.is_empty() {
        ErrorCode::NoSetHierarchy
    } else {
        ErrorCode::NoRecordsMatch
    }
}

pub fn set_name<'a>(spec: &'a SetSpec, label: &'a SetLabel) -> &'a str {
    label.name.as_deref().unwrap_or(spec.last_segment())
}

/// Under which name the token look-up knows a ListSets token, so that it is no list's.
pub fn sets_key(token: &str) -> String {
    format!("sets-{token}")
}

fn set_xml(spec: &SetSpec, label: &SetLabel) -> String {
    written(|xml| {
        xml.open("set").element("setSpec", spec.as_str()).element("setName", set_name(spec, label));
        if let Some(text) = &label.description {
            xml.wrap("setDescription", &dc::with_one(Term::Description, text));
        }
        xml.close("set").newline()
    })
}

/// Each page with the token that asks for it; the first has none. A token is the hash of all that
/// follows it.
pub fn set_pages(index: &Index) -> Vec<(Option<String>, String)> {
    if index.sets.is_empty() {
        return vec![(None, ErrorCode::NoSetHierarchy.element())];
    }
    let mut runs: Vec<String> = Vec::new();
    for (spec, label) in &index.sets {
        let set = set_xml(spec, label);
        match runs.last_mut() {
            Some(run) if run.len() + set.len() <= PAGE_BYTES => run.push_str(&set),
            _ => runs.push(set),
        }
    }
    let mut ending = if runs.len() > 1 { "<resumptionToken/>" } else { "" }.to_owned();
    let page = |(position, run): (usize, &String)| {
        let body = written(|xml| {
            xml.open("ListSets").newline().raw(run).raw(&ending).close("ListSets").newline()
        });
        let token = blake3::hash(body.as_bytes()).to_hex()[..16].to_owned();
        ending = written(|xml| xml.element("resumptionToken", &token));
        ((position > 0).then_some(token), body)
    };
    runs.iter().enumerate().rev().map(page).collect()
}
