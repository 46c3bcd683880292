//! Whether the rules that are installed on the host can serve a site of this program's.

use super::probe::Probe;
use super::{Outcome, require};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::pipeline::ledger::Ledger;
use crate::pipeline::render::hosts::VERSION_HEADER;
use crate::plumbing::http::{HttpRequest, Reply};
use std::collections::HashSet;

const INSTALL: &str =
    "Install the rules from the site's hosts/ folder again, and reload the server.";

impl Probe<'_> {
    /// One of the files beside the endpoint.
    pub(super) fn file(&self, path: &str) -> Outcome<Reply> {
        self.send(&HttpRequest::past_caches(&format!("{}/{path}", self.url.trim_end_matches('/'))))
    }

    pub(super) fn current_rules(&self, needed: u32) -> Outcome {
        // Rules that state no version count as the first.
        let installed =
            self.file(paths::RULES_VERSION)?.header(VERSION_HEADER).parse().unwrap_or(1);
        let cause = format!(
            "the installed rules have version {installed}, and this site needs version \
             {needed}"
        );
        require(installed >= needed, Topic::OldRules, cause, INSTALL)
    }

    /// Asks for the first bytes of a few scans, and of one of each type.
    pub(super) fn scans(&self, ledger: &Ledger) -> Outcome {
        let all: Vec<_> = ledger.files.iter().filter(|file| paths::is_scan(&file.path)).collect();
        let mut types = HashSet::new();
        let of_each_type = all.iter().filter(|file| types.insert(paths::content_type(&file.path)));
        let spread = all.iter().rev().step_by(all.len().div_ceil(4).max(1));
        for file in of_each_type.take(6).chain(spread) {
            let url = format!("{}/{}", self.url.trim_end_matches('/'), file.path);
            let reply = self.send(&HttpRequest::past_caches(&url).header("range", "bytes=0-0"))?;
            let (kind, wanted) = (reply.header("content-type"), paths::content_type(&file.path));
            let size = match reply.status {
                206 => reply.header("content-range").rsplit('/').next().unwrap_or_default().into(),
                _ => reply.body.len().to_string(),
            };
            let cause = format!(
                "the scan {url} is not served as it was sent (HTTP {}, {kind}, {size} bytes)",
                reply.status
            );
            let is_served = kind.starts_with(wanted) && size == file.size.to_string();
            let fix = format!("{INSTALL} If they are current, publish with --repair.");
            require(is_served, Topic::OldRules, cause, &fix)?;
        }
        Ok(())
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
