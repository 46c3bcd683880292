//! `about` containers for rights and provenance.

use crate::model::config::Provenance;
use crate::model::config::section::uri;
use crate::model::item::Container;
use crate::model::record::{Canonical, Payload};
use crate::model::term::Term;
use crate::pipeline::standards::dc;
use crate::plumbing::xml::{WriteXml, written};

pub const PROVENANCE_NAMESPACE: &str = "http://www.openarchives.org/OAI/2.0/provenance";
const RIGHTS_NAMESPACE: &str = "http://www.openarchives.org/OAI/2.0/rights/";

/// Opens a root in one of the protocol's own namespaces, whose schemas are named after them.
pub fn open_container<'x>(xml: &'x mut String, name: &str, namespace: &str) -> &'x mut String {
    let schema = format!("{}.xsd", namespace.trim_end_matches('/'));
    xml.open_root(name, &[("xmlns", namespace)], namespace, &schema)
}

/// `earlier` is the `originDescription` that the record already came with, if any.
pub fn provenance_xml(origin: &Provenance, earlier: &str) -> String {
    let altered = origin.altered.to_string();
    let attributes = [("harvestDate", &*origin.harvest_date), ("altered", &altered)];
    written(|xml| {
        open_container(xml, "provenance", PROVENANCE_NAMESPACE)
            .open_with("originDescription", &attributes)
            .element("baseURL", &origin.base_url)
            .element("identifier", origin.identifier.as_deref().unwrap_or_default())
            .element("datestamp", &origin.datestamp)
            .element("metadataNamespace", &origin.namespace)
            .raw(earlier)
            .close("originDescription")
            .close("provenance")
    })
}

fn rights_xml(rights: &str) -> String {
    written(|xml| {
        open_container(xml, "rights", RIGHTS_NAMESPACE);
        if rights.contains("://") && uri(rights).is_ok() {
            xml.empty("rightsReference", &[("ref", rights)]);
        } else {
            xml.wrap("rightsDefinition", &dc::with_one(Term::Rights, rights));
        }
        xml.close("rights")
    })
}

pub fn write(container: &Container) -> Payload {
    let payload = |xml: String, parts: &[&str]| {
        let mut form = Canonical::default();
        for part in parts {
            form.part(b'T', part);
        }
        Payload::new(&xml, &form)
    };
    match container {
        Container::Copied(payload) => payload.clone(),
        Container::Rights(rights) => payload(rights_xml(rights), &["rights", rights]),
        Container::Provenance(origin) => {
            let Provenance { base_url, identifier, datestamp, namespace, harvest_date, .. } =
                &**origin;
            let identifier = identifier.as_deref().unwrap_or_default();
            let altered = if origin.altered { "altered" } else { "" };
            let parts = [base_url, identifier, datestamp, namespace, harvest_date, altered];
            payload(provenance_xml(origin, ""), &parts)
        }
    }
}
