//! The repository that is being imported, with its faults.

use crate::harvest::answer::Answer;
use crate::harvest::{Arguments, address, query};
use crate::model::problem::{Place, Problem, Topic};
use crate::pipeline::read::xml;
use crate::plumbing::http::{Client, HttpRequest};
use std::collections::HashSet;

/// A list that brings nothing new for this many pages is taken to be endless.
const IDLE_PAGES: usize = 50;

pub struct Provider {
    pub url: String,
    client: Client,
}

#[derive(PartialEq, Eq)]
pub enum Ending {
    Complete,
    Loop,
}

impl Provider {
    pub fn new(url: &str) -> Self {
        // People paste the address of a request as often as the base URL.
        Self {
            url: url.split("?verb=").next().unwrap_or(url).trim_end_matches('?').to_owned(),
            client: Client::patient(),
        }
    }

    pub fn failure(&self, cause: String) -> Problem {
        Problem::error(
            Topic::Import,
            cause,
            "Check the address. Run the same command again, and it goes on where it stopped.",
        )
    }

    /// An OAI-PMH error is an answer too.
    pub fn ask(
        &self,
        arguments: Arguments,
        problems: &mut Vec<Problem>,
    ) -> Result<Answer, Problem> {
        let url = address(&self.url, &query(arguments));
        let reply = self
            .client
            .send_with_retries(&HttpRequest::get(&url))
            .map_err(|reason| self.failure(format!("{url} cannot be reached: {reason}")))?;
        let place = Place::file(&url);
        let text = xml::decode(&reply.body, None).unwrap_or_else(|problem| {
            let cause = format!("{}; each bad byte is saved as �", problem.cause);
            problems.push(
                Problem::warning(
                    Topic::Encoding,
                    cause,
                    "Search the imported records for that character.",
                )
                .at(place.clone()),
            );
            String::from_utf8_lossy(&reply.body)
        });
        let text =
            xml::without_forbidden(&text, &mut |problem| problems.push(problem.in_file(&place)))
                .into_owned();
        // Some providers send their OAI-PMH errors with a 4xx status, so the body decides.
        Answer::parse(text).map_err(|reason| {
            self.failure(format!(
                "{url} gave HTTP {} and no OAI-PMH response ({reason})",
                reply.status
            ))
        })
    }

    /// Follows a list from its first page, which `each` hears too. `each` says whether the page
    /// held anything new.
    pub fn follow(
        &self,
        verb: &str,
        mut page: Answer,
        problems: &mut Vec<Problem>,
        mut each: impl FnMut(&Answer, &mut Vec<Problem>) -> Result<bool, Problem>,
    ) -> Result<Ending, Problem> {
        let (mut tokens, mut idle) = (HashSet::new(), 0);
        loop {
            if page.kind != verb && !["noRecordsMatch", "noSetHierarchy"].contains(&&*page.error) {
                return Err(self.failure(format!(
                    "{} answered {verb} with {} {}",
                    self.url, page.kind, page.error
                )));
            }
            idle = if each(&page, problems)? { 0 } else { idle + 1 };
            if page.token.is_empty() {
                return Ok(Ending::Complete);
            }
            // A provider that keeps its place itself may hand out one token for good, so only
            // idleness shows a loop.
            if (!tokens.insert(page.token.clone()) && idle > 0) || idle > IDLE_PAGES {
                return Ok(Ending::Loop);
            }
            page = self.ask(&[("verb", verb), ("resumptionToken", &page.token)], problems)?;
        }
    }
}
