//! Whether the rules that are installed on the host can serve a site of this program's.

use super::probe::Probe;
use super::{Outcome, require};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::pipeline::render::hosts::{RULES_VERSION, VERSION_HEADER};
use crate::plumbing::http::{HttpRequest, Reply};

const INSTALL: &str =
    "Install the rules from the site's hosts/ folder again, and reload the server.";

impl Probe<'_> {
    /// One of the files beside the endpoint.
    pub(super) fn file(&self, path: &str) -> Outcome<Reply> {
        self.send(&HttpRequest::past_caches(&format!("{}/{path}", self.url.trim_end_matches('/'))))
    }

    pub(super) fn current_rules(&self) -> Outcome {
        // Rules that state no version count as the first.
        let installed =
            self.file(paths::RULES_VERSION)?.header(VERSION_HEADER).parse().unwrap_or(1);
        let cause = format!(
            "the installed rules have version {installed}, and this site needs version \
             {RULES_VERSION}"
        );
        require(installed >= RULES_VERSION, Topic::OldRules, cause, INSTALL)
    }

    pub(super) fn catalogue(&self) -> Outcome {
        let reply = self.file(&paths::CATALOGUE.path(&[]).text)?;
        let is_served = reply.status == 200 && reply.body.starts_with(b"{");
        let has_page = String::from_utf8_lossy(&self.file(paths::PAGE)?.body)
            .contains(paths::CATALOGUE_FOLDER);
        let cause = "the page's catalogue is not served, so the page can neither list nor search";
        require(is_served || !has_page, Topic::OldRules, cause, INSTALL)
            .map_err(Problem::into_warning)
    }
}
