//! The answers that describe the repository: Identify, ListMetadataFormats and ListSets.

use super::xml::element;
use crate::model::config::SetLabel;
use crate::model::protocol::{
    DeletedRecords, ErrorCode, Format, Granularity, SetSpec, XSI_NAMESPACE, follows_oai_scheme,
};
use crate::pipeline::index::{Entry, Index, PAGE_BYTES};
use crate::pipeline::read::OAI_DC_ROOT;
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

fn described(wrapper: &str, description: &str) -> String {
    format!(
        "<{wrapper}>{}{}</oai_dc:dc></{wrapper}>",
        *OAI_DC_ROOT,
        element("dc:description", description)
    )
}

pub fn identify(index: &Index) -> String {
    let config = index.config;
    let parts = identity(index, config.granularity, config.deleted_records);
    let mut xml: String = parts.iter().map(|(name, text)| element(name, text) + "\n").collect();
    xml += "<compression>gzip</compression>\n";
    let repository = &config.repository_identifier;
    let sample =
        index.entries.iter().find(|entry| entry.record.is_some()).or(index.entries.first());
    if let Some(sample) = sample.filter(|_| {
        index
            .entries
            .par_iter()
            .all(|entry| follows_oai_scheme(&entry.version.identifier, repository))
    }) {
        let namespace = "http://www.openarchives.org/OAI/2.0/oai-identifier";
        let root = format!(
            r#"<oai-identifier xmlns="{namespace}" xmlns:xsi="{XSI_NAMESPACE}" xsi:schemaLocation="{namespace} {namespace}.xsd">"#
        );
        let parts = [
            ("scheme", "oai"),
            ("repositoryIdentifier", repository),
            ("delimiter", ":"),
            ("sampleIdentifier", sample.version.identifier.as_str()),
        ];
        xml += &format!(
            "<description>{root}{}</oai-identifier></description>\n",
            parts.map(|(name, text)| element(name, text)).concat()
        );
    }
    xml.extend(config.description.iter().map(|text| described("description", text)));
    format!("<Identify>\n{xml}</Identify>\n")
}

pub fn format_parts(format: &Format) -> [(&'static str, &str); 3] {
    [
        ("metadataPrefix", format.prefix.as_str()),
        ("schema", &format.schema),
        ("metadataNamespace", &format.namespace),
    ]
}

pub fn formats<'a>(formats: impl IntoIterator<Item = &'a Format>) -> String {
    let one = |format| {
        format!(
            "<metadataFormat>{}</metadataFormat>\n",
            format_parts(format).map(|(name, text)| element(name, text)).concat()
        )
    };
    format!(
        "<ListMetadataFormats>\n{}</ListMetadataFormats>\n",
        formats.into_iter().map(one).collect::<String>()
    )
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

/// Each page with the token that asks for it; the first has none. A token is the hash of all that
/// follows it.
pub fn set_pages(index: &Index) -> Vec<(Option<String>, String)> {
    if index.sets.is_empty() {
        return vec![(None, ErrorCode::NoSetHierarchy.element())];
    }
    let mut runs: Vec<String> = Vec::new();
    for (spec, label) in &index.sets {
        let description = label
            .description
            .as_deref()
            .map(|text| described("setDescription", text))
            .unwrap_or_default();
        let set = format!(
            "<set><setSpec>{spec}</setSpec>{}{description}</set>\n",
            element("setName", set_name(spec, label))
        );
        match runs.last_mut() {
            Some(run) if run.len() + set.len() <= PAGE_BYTES => run.push_str(&set),
            _ => runs.push(set),
        }
    }
    let mut ending = if runs.len() > 1 { "<resumptionToken/>" } else { "" }.to_owned();
    let page = |(position, run): (usize, &String)| {
        let body = format!("<ListSets>\n{run}{ending}</ListSets>\n");
        let token = blake3::hash(body.as_bytes()).to_hex()[..16].to_owned();
        ending = element("resumptionToken", &token);
        ((position > 0).then_some(token), body)
    };
    runs.iter().enumerate().rev().map(page).collect()
}
