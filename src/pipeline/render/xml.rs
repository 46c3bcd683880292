//! The pieces of XML that every back end shares.

use crate::model::config::BaseUrl;
use crate::model::protocol::{Datestamp, Granularity, NAMESPACE, XSI_NAMESPACE};
use crate::pipeline::index::Entry;
use crate::pipeline::read::xml::push_text;
use html_escape::{encode_double_quoted_attribute, encode_text};

pub const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
pub const CLOSING: &str = "</OAI-PMH>";

/// Up to where the responseDate goes.
pub fn opening() -> String {
    let location = format!("{NAMESPACE} {NAMESPACE}OAI-PMH.xsd");
    format!(
        "{DECLARATION}\n<OAI-PMH xmlns=\"{NAMESPACE}\" xmlns:xsi=\"{XSI_NAMESPACE}\" \
         xsi:schemaLocation=\"{location}\">\n<responseDate>"
    )
}

pub fn response(base_url: &BaseUrl, date: Datestamp, echo: &[(&str, &str)], body: &str) -> String {
    let attributes: String = echo
        .iter()
        .map(|(name, value)| format!(" {name}=\"{}\"", encode_double_quoted_attribute(value)))
        .collect();
    format!(
        "{}{date}</responseDate>\n<request{attributes}>{base_url}</request>\n{body}{CLOSING}",
        opening()
    )
}

pub fn element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", encode_text(text))
}

pub fn push_header(xml: &mut String, entry: &Entry, granularity: Granularity) {
    xml.push_str(if entry.record.is_some() {
        "<header><identifier>"
    } else {
        "<header status=\"deleted\"><identifier>"
    });
    push_text(xml, entry.version.identifier.as_str());
    xml.push_str("</identifier><datestamp>");
    entry.datestamp.write(granularity, xml);
    xml.push_str("</datestamp>");
    for set in &entry.version.sets {
        xml.extend(["<setSpec>", set.as_str(), "</setSpec>"]);
    }
    xml.push_str("</header>");
}

pub fn push_content(xml: &mut String, entry: &Entry) {
    let Some(record) = entry.record else { return };
    // Dataverse looks for `<metadata>` line by line, and must not find the request on the same
    // line.
    record
        .metadata
        .iter()
        .for_each(|metadata| xml.extend(["\n<metadata>", &metadata.xml, "</metadata>"]));
    record.about.iter().for_each(|about| xml.extend(["\n<about>", &about.xml, "</about>"]));
}

/// Each entry's header, rendered once for all the lists that it is in.
pub struct Headers<'i> {
    entries: &'i [Entry<'i>],
    headers: Vec<Box<str>>,
}

impl<'i> Headers<'i> {
    pub fn new(entries: &'i [Entry<'i>], granularity: Granularity) -> Self {
        use rayon::prelude::*;
        let render = |xml: &mut String, entry| {
            xml.clear();
            push_header(xml, entry, granularity);
            xml.as_str().into()
        };
        Self { entries, headers: entries.par_iter().map_init(String::new, render).collect() }
    }

    /// The entries at these positions, as a list of that kind has them.
    pub fn push_members(
        &self,
        xml: &mut String,
        members: &[usize],
        kind: crate::model::protocol::ListKind,
    ) {
        for &member in members {
            if kind == crate::model::protocol::ListKind::Records {
                xml.extend(["\n<record>", &self.headers[member]]);
                push_content(xml, &self.entries[member]);
                xml.push_str("</record>");
            } else {
                xml.extend(["\n", &self.headers[member]]);
            }
        }
    }
}

pub fn push_get_record(xml: &mut String, entry: &Entry, granularity: Granularity) {
    xml.push_str("<GetRecord>\n<record>");
    push_header(xml, entry, granularity);
    push_content(xml, entry);
    xml.push_str("</record></GetRecord>\n");
}
