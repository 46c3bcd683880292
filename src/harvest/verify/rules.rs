//! Whether the rules that are installed on the host can serve a site of this program's.

use super::probe::Probe;
use super::{Outcome, require};
use crate::model::problem::Topic;
use crate::model::protocol::{Header, Identifier};
use crate::model::site::paths;
use crate::pipeline::ledger::Ledger;
use crate::pipeline::render::hosts::{RULES_VERSION, VERSION_HEADER};
use crate::plumbing::http::{HttpRequest, Reply};
use std::collections::HashSet;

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
            let size = match reply.header("content-range").split_once('/') {
                Some((_, whole)) => whole.to_owned(),
                None => reply.body.len().to_string(),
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

    /// Whatever copies the site must also remove the pages of the records that were taken down.
    pub(super) fn no_page_of_deleted(&self, headers: &[Header]) -> Outcome {
        for header in headers.iter().rev().filter(|header| header.deleted).take(3) {
            let Ok(identifier) = Identifier::parse(&header.identifier) else { continue };
            let path = paths::record_page(&identifier).text;
            let reply = self.file(&path)?;
            let is_there =
                reply.status == 200 && String::from_utf8_lossy(&reply.body).contains("<article>");
            let cause = format!("{identifier} is deleted, but its page {path} is still served");
            let fix =
                "Use `publish`. With rsync, take the manual's commands, which remove pages too.";
            require(!is_there, Topic::MixedBuilds, cause, fix)?;
        }
        Ok(())
    }

    /// A site that an earlier release has built has no pages, and any rules serve it.
    pub(super) fn pages(&self) -> Outcome {
        let style = paths::STYLE.path(&[]).text;
        if !String::from_utf8_lossy(&self.file(paths::PAGE)?.body).contains(&style) {
            return Ok(());
        }
        let script = paths::SCRIPT.path(&["catalogue"]).text;
        for path in [paths::LIST_OF_ALL, &paths::CATALOGUE.path(&[]).text, &script, &style] {
            let (reply, kind) = (self.file(path)?, paths::content_type(path));
            let is_served = reply.status == 200
                && reply
                    .header("content-type")
                    .contains(kind.split(['/', ';']).nth(1).unwrap_or(kind));
            let cause =
                format!("{path} is not served with its type, so the records' pages do not work");
            require(is_served, Topic::OldRules, cause, INSTALL)?;
        }
        Ok(())
    }
}
