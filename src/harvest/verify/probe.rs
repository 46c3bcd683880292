//! Sends one request, checks what every response must satisfy, and names the likely cause of a
//! failure.

use crate::harvest::address;
use crate::harvest::answer::Answer;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::Datestamp;
use crate::plumbing::http::{Client, HttpRequest, Reply};
use crate::respond;
use crate::respond::Endpoint;
use std::cell::Cell;
use std::path::Path;

pub const RULES: &str = "Install the rules from the site's hosts/ folder for exactly this path, \
                         and reload the server. On shared hosting, set `php: true` instead, and \
                         check that the target is the folder for this address.";
const USE_PHP: &str = "Shared hosting often cannot run includes: set `php: true` in the \
                       configuration, and publish again. Your own Apache needs mod_rewrite, \
                       mod_include and AllowOverride All. The server's error log has the cause.";
pub const COPY: &str = "Deploy the whole output folder again, oai-data/ included, to the folder \
                        that the base URL's path names.";

#[derive(Clone, Copy)]
pub enum Sending {
    Get,
    Post,
    /// With the User-Agent of a harvester's HTTP library.
    As(&'static str),
}

pub struct Probe<'a> {
    pub url: &'a str,
    /// The build that should be live.
    pub site: Option<(&'a Path, Endpoint)>,
    pub requests: Cell<usize>,
    pub client: Client,
}

fn diagnose_status(reply: &Reply, sending: Sending) -> Option<(Topic, &'static str)> {
    let body = String::from_utf8_lossy(&reply.body[..reply.body.len().min(4000)]);
    let is_challenge = !reply.header("cf-mitigated").is_empty()
        || ["captcha", "challenge", "not a bot"]
            .iter()
            .any(|word| body.to_lowercase().contains(word));
    Some(match (reply.status, sending) {
        (200, _) if body.contains("<OAI-PMH") || !is_challenge => return None,
        (300..=399, _) => (
            Topic::Redirect,
            "Validators refuse a redirect. Make the final address the base_url, or stop the \
             server from adding a slash. Without the rules, servers redirect a folder. On shared \
             hosting, set `php: true`, and end the base_url with a slash if that is not enough.",
        ),
        (405 | 501, Sending::Post) => (
            Topic::NoPost,
            "pyoai and the Open Archives validator use POST. On Apache set `php: true` in the \
             configuration, or load mod_lua; on CloudFront allow POST and include the body.",
        ),
        (200 | 401 | 403 | 406 | 429, _) => (
            Topic::ClientsBlocked,
            "A CDN, a firewall or bot protection is refusing harvesters: exempt this path from \
             it. If there is none, the rules are not installed.",
        ),
        _ if is_challenge => (
            Topic::ClientsBlocked,
            "A CDN's bot protection is challenging harvesters: exempt this path from it.",
        ),
        (404 | 410, _) if body.contains("NoSuchKey") => (
            Topic::NotFound,
            "A bucket cannot answer by itself: put the Worker or the Lambda function in front of \
             it.",
        ),
        (404 | 410, _) => (Topic::NotFound, RULES),
        (503, _) => (Topic::FilesMissing, COPY),
        _ => (Topic::ServerError, USE_PHP),
    })
}

fn diagnose_text(text: &str) -> Option<(Topic, &'static str, &'static str)> {
    if text.contains("<!--#") {
        Some((
            Topic::IncludesNotRun,
            "holds unprocessed directives",
            "Use the site's own rules, which switch includes on. On shared hosting, set `php: \
             true` in the configuration and publish again. A bucket needs the edge function.",
        ))
    } else if text.starts_with("<?php") {
        let fix = "Switch PHP 8 on in your host's control panel.";
        Some((Topic::RulesNotInEffect, "is the text of index.php, so PHP is not running", fix))
    } else if text.contains("code=\"siteIncomplete\"") {
        Some((Topic::FilesMissing, "says that a file of the site is missing or damaged", COPY))
    } else if !text.contains("<OAI-PMH") {
        Some((Topic::RulesNotInEffect, "is a web page or a file, not an OAI-PMH response", RULES))
    } else {
        None
    }
}

impl Probe<'_> {
    pub fn send(&self, request: &HttpRequest) -> Result<Reply, Problem> {
        self.requests.set(self.requests.get() + 1);
        let fix =
            "Check the address, its DNS entry and its certificate, and that the server is running.";
        self.client.send(request).map_err(|reason| {
            Problem::error(
                Topic::Unreachable,
                format!("{} cannot be reached: {reason}", self.url),
                fix,
            )
        })
    }

    pub fn ask(&self, query: &str, sending: Sending) -> Result<(Answer, Reply), Problem> {
        let get = HttpRequest::get(&address(self.url, query));
        let (request, asked) = match sending {
            Sending::Get => (get, format!("?{query}")),
            Sending::As(agent) => {
                (get.header("user-agent", agent), format!("?{query} from {}", quoted(agent)))
            }
            Sending::Post => {
                let post = HttpRequest {
                    method: "POST",
                    body: query.as_bytes(),
                    ..HttpRequest::get(self.url)
                };
                (
                    post.header("content-type", "application/x-www-form-urlencoded"),
                    format!("POST {query}"),
                )
            }
        };
        let reply = self.send(&request)?;
        let failure = |kind, what: &str, fix: &str| {
            Problem::error(kind, format!("the answer to {asked} {what}"), fix)
        };
        let text = String::from_utf8_lossy(&reply.body).into_owned();
        if reply.status != 200 && text.contains("<OAI-PMH") {
            let fix = "The protocol sends its errors with HTTP 200. Remove what changes the \
                       status, such as a custom error page.";
            return Err(failure(
                Topic::WrongStatus,
                &format!("has the status HTTP {}", reply.status),
                fix,
            ));
        }
        if let Some((kind, fix)) = diagnose_status(&reply, sending) {
            return Err(failure(
                kind,
                format!("is HTTP {} {}", reply.status, reply.header("location")).trim_end(),
                fix,
            ));
        }
        if let Some((kind, what, fix)) = diagnose_text(&text) {
            return Err(failure(kind, what, fix));
        }
        let altered = "Something between the files and the client alters or cuts responses. \
                       Switch off minifying and rewriting for this path.";
        let answer = Answer::parse(text).map_err(|reason| {
            failure(Topic::NotWellFormed, &format!("cannot be read: {reason}"), altered)
        })?;
        if !reply.header("content-type").starts_with("text/xml") {
            let what = format!("has the type {}", quoted(reply.header("content-type")));
            return Err(failure(
                Topic::ContentType,
                &what,
                "The protocol asks for text/xml. Remove what overrides the type, or set it on the \
                 bucket's objects.",
            ));
        }
        if let Some((site, endpoint)) = &self.site {
            let expected =
                endpoint.respond(query.as_bytes(), Datestamp::now(), &respond::files_in(site));
            let expected = expected.map_err(|cause| {
                Problem::error(
                    Topic::DamagedBuild,
                    format!("in {}, {cause}", site.display()),
                    "Build again.",
                )
            })?;
            if respond::answer_in(&expected) != respond::answer_in(&answer.text) {
                let fix = "Deploy this build, comparing by checksum (rsync -c), and purge any \
                           cache in front of the server.";
                return Err(failure(
                    Topic::AnotherBuild,
                    &format!("differs from what {} gives", site.display()),
                    fix,
                ));
            }
        }
        Ok((answer, reply))
    }
}
