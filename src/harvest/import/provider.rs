//! The repository that is being imported, with its faults.

use super::repair;
use crate::harvest::answer::Answer;
use crate::harvest::{Arguments, address, query};
use crate::model::problem::{Place, Problem, Topic};
use crate::pipeline::parse::xml;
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
    /// The list broke off, for this reason.
    Broken(String),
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
        let body = repair::response_in(&reply.body);
        let text = repair::decode(body, reply.header("content-type")).unwrap_or_else(|problem| {
            let cause = format!("{}; each bad byte is saved as �", problem.cause);
            problems.push(
                Problem::warning(
                    Topic::Encoding,
                    cause,
                    "Search the imported records for that character.",
                )
                .at(place.clone()),
            );
            String::from_utf8_lossy(body)
        });
        let text =
            xml::without_forbidden(&text, &mut |problem| problems.push(problem.in_file(&place)))
                .into_owned();
        // Some providers send their OAI-PMH errors with a 4xx status, so the body decides.
        let answer = Answer::parse(text.clone()).or_else(|_| Answer::parse(repair::mended(&text)));
        answer.map_err(|reason| {
            self.failure(format!(
                "{url} gave HTTP {} and no OAI-PMH response ({reason})",
                reply.status
            ))
        })
    }

    /// The page for a token. Against the protocol, some providers want the prefix beside it.
    pub fn resume(
        &self,
        verb: &str,
        token: &str,
        prefix: Option<&str>,
        problems: &mut Vec<Problem>,
    ) -> Result<Answer, Problem> {
        let arguments = [
            ("verb", verb),
            ("resumptionToken", token),
            ("metadataPrefix", prefix.unwrap_or_default()),
        ];
        let page = self.ask(&arguments[..2], problems)?;
        if page.kind == verb || prefix.is_none() {
            return Ok(page);
        }
        Ok(self.ask(&arguments, problems).ok().filter(|second| second.kind == verb).unwrap_or(page))
    }

    /// Follows a list from its first page, which `each` hears too. `each` says whether the page
    /// held anything new. Only its failures are errors.
    pub fn follow(
        &self,
        (verb, prefix): (&str, Option<&str>),
        mut next: Result<Answer, Problem>,
        problems: &mut Vec<Problem>,
        mut each: impl FnMut(&Answer, &mut Vec<Problem>) -> Result<bool, Problem>,
    ) -> Result<Ending, Problem> {
        let (mut tokens, mut idle) = (HashSet::new(), 0);
        loop {
            let page = match next {
                Ok(page) => page,
                Err(failure) => return Ok(Ending::Broken(failure.cause)),
            };
            let is_empty =
                tokens.is_empty() && ["noRecordsMatch", "noSetHierarchy"].contains(&&*page.error);
            if page.kind != verb && !is_empty {
                return Ok(Ending::Broken(format!(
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
            next = self.resume(verb, &page.token, prefix, problems);
        }
    }
}
