//! Whether the host's rules do all that the site's files could use.

use super::probe::Probe;
use super::{Outcome, require};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::plumbing::http::{HttpRequest, Reply};

impl Probe<'_> {
    /// One of the files beside the endpoint.
    pub(super) fn file(&self, path: &str) -> Outcome<Reply> {
        self.send(&HttpRequest::past_caches(&format!("{}/{path}", self.url.trim_end_matches('/'))))
    }

    /// Rules state no version, so they are judged by what they do.
    pub(super) fn current_rules(&self) -> Outcome {
        let catalogue = paths::CATALOGUE.path(&[]).text;
        let has_catalogue =
            String::from_utf8_lossy(&self.file(paths::PAGE)?.body).contains(&catalogue);
        let is_served = |reply: Reply| reply.status == 200 && reply.body.starts_with(b"{");
        let cause = "the installed rules are older than this build: they do not serve the page's \
                     catalogue, so its search is limited";
        let fix = "Harvesters lose nothing. Install the rules from the site's hosts/ folder \
                   again, and reload the server.";
        require(!has_catalogue || is_served(self.file(&catalogue)?), Topic::OldRules, cause, fix)
            .map_err(Problem::into_warning)
    }
}
