//! The pieces of XML that every back end shares.

use crate::model::config::BaseUrl;
use crate::model::protocol::{Datestamp, Granularity, ListKind, NAMESPACE};
use crate::pipeline::index::Entry;
use crate::plumbing::xml::{DECLARATION, WriteXml, written};
use rayon::prelude::*;

pub const CLOSING: &str = "</OAI-PMH>";

/// Up to where the responseDate goes.
pub fn opening() -> String {
    let schema = format!("{NAMESPACE}OAI-PMH.xsd");
    written(|xml| {
        xml.raw(DECLARATION).newline();
        xml.open_root("OAI-PMH", &[("xmlns", NAMESPACE)], NAMESPACE, &schema).newline();
        xml.open("responseDate")
    })
}

pub fn response(base_url: &BaseUrl, date: Datestamp, echo: &[(&str, &str)], body: &str) -> String {
    written(|xml| {
        xml.raw(&opening()).text(&date.to_string()).close("responseDate").newline();
        xml.element_with("request", echo, base_url.as_str()).newline();
        xml.raw(body).raw(CLOSING)
    })
}

fn push_header(xml: &mut String, entry: &Entry, granularity: Granularity) {
    let status = if entry.record.is_some() { &[][..] } else { &[("status", "deleted")] };
    xml.open_with("header", status).element("identifier", entry.version.identifier.as_str());
    entry.datestamp.write(granularity, xml.open("datestamp"));
    xml.close("datestamp");
    for set in &entry.version.sets {
        xml.element("setSpec", set.as_str());
    }
    xml.close("header");
}

fn push_content(xml: &mut String, entry: &Entry) {
    let Some(record) = entry.record else { return };
    // Dataverse looks for `<metadata>` line by line, and must not find the request on the same
    // line.
    if let Some(metadata) = &record.metadata {
        xml.newline().wrap("metadata", &metadata.xml);
    }
    for about in &record.about {
        xml.newline().wrap("about", &about.xml);
    }
}

/// Each entry's header, rendered once for all the lists that it is in.
pub struct Headers<'i> {
    entries: &'i [Entry<'i>],
    headers: Vec<Box<str>>,
}

impl<'i> Headers<'i> {
    pub fn new(entries: &'i [Entry<'i>], granularity: Granularity) -> Self {
        let render = |xml: &mut String, entry| {
            xml.clear();
            push_header(xml, entry, granularity);
            xml.as_str().into()
        };
        Self { entries, headers: entries.par_iter().map_init(String::new, render).collect() }
    }

    /// The entries at these positions, as a list of that kind has them.
    pub fn push_members(&self, xml: &mut String, members: &[usize], kind: ListKind) {
        for &member in members {
            xml.newline();
            if kind == ListKind::Records {
                xml.open("record").raw(&self.headers[member]);
                push_content(xml, &self.entries[member]);
                xml.close("record");
            } else {
                xml.raw(&self.headers[member]);
            }
        }
    }
}

pub fn push_get_record(xml: &mut String, entry: &Entry, granularity: Granularity) {
    xml.open("GetRecord").newline().open("record");
    push_header(xml, entry, granularity);
    push_content(xml, entry);
    xml.close("record").close("GetRecord").newline();
}
