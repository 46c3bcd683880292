//! What is published now, read from wherever the configuration says that it is.

use crate::model::problem::Result;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, Identifier};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::History;
use crate::pipeline::run::Setup;
use crate::pipeline::store::Origin;
use crate::pipeline::store::location::{self, Purpose};
use crate::respond::Endpoint;
use crate::review::preview::desk::State;
use crate::review::preview::reading::Reading;
use std::sync::OnceLock;

pub struct Live {
    pub address: String,
    pub history: History,
    site: Box<dyn Origin>,
    endpoint: OnceLock<Option<Endpoint>>,
}

impl Live {
    /// It looks where `publish` would and, without a target, where `build` would.
    pub fn find(reading: &Reading, state: &State) -> Result<Option<Self>> {
        let (options, mut found) = (&reading.options, None);
        let setup = Setup::load(options)?;
        if let Some(address) = setup.target(None) {
            let store = location::store(&address, Purpose::Reading, &state.login_for(&address))?;
            found = Self::unless_empty(address, store.history()?, store);
        }
        let built = || options.source.join(&options.out).display().to_string();
        let other = setup.previous(options).or(setup.target(None).is_none().then(built));
        if let Some(address) = other.filter(|_| found.is_none()) {
            let (history, site) =
                (location::previous(&address, true)?, location::site_and_ledger(&address).0);
            found = Self::unless_empty(site.into(), history, location::origin(site)?);
        }
        Ok(found)
    }

    fn unless_empty(address: String, history: History, site: Box<dyn Origin>) -> Option<Self> {
        history.base().is_some().then(|| Self { address, history, site, endpoint: OnceLock::new() })
    }

    /// The response to GetRecord.
    pub fn record(&self, identifier: &str, format: &str) -> Option<String> {
        let query = url::form_urlencoded::Serializer::new(String::from("verb=GetRecord"))
            .append_pair("identifier", identifier)
            .append_pair("metadataPrefix", format)
            .finish();
        let file = |path: &str| String::from_utf8(self.site.read(path).ok()??).ok();
        if self.address.starts_with("http") && location::is_remote(&self.address) {
            return file(&format!("?{query}"));
        }
        let endpoint = self.endpoint.get_or_init(|| Endpoint::of(&self.address, &file).ok());
        let in_data = |name: &str| file(&[paths::DATA, name].join("/"));
        endpoint.as_ref()?.respond(query.as_bytes(), Datestamp::now(), &in_data).ok()
    }

    pub fn title(&self, identifier: &Identifier) -> Option<String> {
        let xml = self.record(identifier.as_str(), OAI_DC.prefix.as_str())?;
        let document = roxmltree::Document::parse(&xml).ok()?;
        Some(document.descendants().find(|node| node.tag_name().name() == "title")?.text()?.into())
    }

    /// Its path in the site.
    pub fn thumbnail(&self, identifier: &Identifier) -> Option<String> {
        let path = paths::scans_of(identifier) + "1" + paths::THUMBNAIL_END;
        SiteFile::find(&self.history.base()?.files, &path).map(|_| path)
    }
}
