//! Answers requests from a built site's files, as a host would.

mod includes;
mod plain;
mod routes;
pub mod server;

use crate::model::config::{BaseUrl, Config};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::{Datestamp, Granularity, Request};
use crate::model::site::{Settings, paths};
use crate::pipeline::render::xml;
pub use includes::Includes;
use std::fs;
use std::path::Path;

/// Gives the text of a file, by its path in the data folder; none if it is missing.
pub type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Endpoint {
    pub base_url: BaseUrl,
    repository_identifier: String,
    granularity: Granularity,
    plain: Option<crate::pipeline::render::plain::PlainMap>,
}

fn read_json<T: serde::de::DeserializeOwned>(
    site: &str,
    path: &str,
    file: Read,
) -> Result<T, Problem> {
    let parsed = file(path).and_then(|text| serde_json::from_str(&text).ok());
    parsed.ok_or_else(|| {
        let cause = format!("{site} holds no built site: {path} is missing or damaged");
        Problem::error(Topic::NoBuild, cause, "Run `oai-static build`, and name its output folder.")
    })
}

/// Reads the data folder of the site in this folder.
pub fn files_in(site: &Path) -> impl Fn(&str) -> Option<String> {
    let data = site.join(paths::DATA);
    move |path| {
        paths::is_legal(&[paths::DATA, "/", path].concat())
            .then(|| fs::read_to_string(data.join(path)).ok())?
    }
}

impl Endpoint {
    /// For a site that is not `--plain`.
    pub fn new(config: &Config) -> Self {
        Self {
            base_url: config.base_url.clone(),
            repository_identifier: config.repository_identifier.clone(),
            granularity: config.granularity,
            plain: None,
        }
    }

    pub fn open(site: &Path) -> Result<Self, Problem> {
        Self::of(&site.display().to_string(), &|path| fs::read_to_string(site.join(path)).ok())
    }

    /// For the site at this address, whose files `file` gives by their whole paths.
    pub fn of(site: &str, file: Read) -> Result<Self, Problem> {
        let settings: Settings = read_json(site, paths::SETTINGS, file)?;
        Ok(Self {
            base_url: BaseUrl::parse(&settings.base_url).map_err(|fix| {
                Problem::error(Topic::NoBuild, "the site's base URL is damaged", fix)
            })?,
            repository_identifier: settings.repository_identifier,
            granularity: Granularity::declared_as(&settings.granularity),
            plain: settings.plain.then(|| read_json(site, paths::PLAIN_MAP, file)).transpose()?,
        })
    }

    /// The response to a query string or a form's body. Fails with what is wrong with the site.
    pub fn respond(&self, query: &[u8], now: Datestamp, read: Read) -> Result<String, String> {
        let request = Request::parse(query, self.granularity);
        let body = match (&request, &self.plain) {
            (Err(code), _) => code.element(),
            (Ok(request), Some(map)) => plain::answer(request, map, read)?,
            (Ok(request), None) => routes::answer(request, &self.repository_identifier, read)?,
        };
        Ok(xml::response(
            &self.base_url,
            now,
            &request.as_ref().map(Request::echo).unwrap_or_default(),
            &body,
        ))
    }
}

/// A response without its envelope.
pub fn answer_in(response: &str) -> Option<&str> {
    response.split_once("</request>\n")?.1.trim_end().strip_suffix(xml::CLOSING)
}
