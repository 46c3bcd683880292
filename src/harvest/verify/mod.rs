//! Tests a deployed endpoint as a harvester would, in fewer than 80 requests.

mod answers;
mod lists;
mod probe;
mod rules;
mod same_build;

use crate::model::problem::{Problem, Topic};
use crate::pipeline::ledger::Ledger;
use crate::plumbing::http::Client;
use crate::respond::Endpoint;
use crate::respond::server::PREVIEW;
use probe::{Probe, Sending};
use std::path::Path;

const AGENTS: [&str; 3] = ["python-requests/2.32.3", "Java/17.0.2", "libwww-perl/6.72"];
const CACHE: &str = "A cache in front of the server must keep the whole query string in its key, \
                     pass it on, and honour no-cache.";
const LIST: [(&str, &str); 2] = [("verb", "ListIdentifiers"), ("metadataPrefix", "oai_dc")];

type Outcome<T = ()> = Result<T, Problem>;

#[derive(Default)]
pub struct Verified {
    pub passed: Vec<&'static str>,
    pub requests: usize,
    pub problems: Vec<Problem>,
}

fn require(holds: bool, kind: Topic, cause: impl Into<String>, fix: &str) -> Outcome {
    holds.then_some(()).ok_or_else(|| Problem::error(kind, cause, fix))
}

/// What should be live.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Anything,
    /// The build in this folder, to the letter.
    Site(&'a Path),
    /// Records as this ledger has them.
    Ledger(&'a Ledger),
}

/// Fails only if the endpoint says that its rules are too old. One that cannot be asked may have
/// none yet.
pub fn refuse_old_rules(url: &str) -> Outcome {
    let probe = Probe { url, site: None, requests: 0.into(), client: Client::without_redirects() };
    // Apache's rules are a file of the site, and so come with it.
    let answers = probe.ask("verb=Identify", Sending::Get);
    let Ok((_, reply)) = answers else { return Ok(()) };
    if ["Apache", "LiteSpeed", PREVIEW].iter().any(|own| reply.header("server").starts_with(own)) {
        return Ok(());
    }
    match probe.current_rules() {
        Err(problem) if problem.kind == Topic::OldRules => {
            let fix = "Nothing was changed. Publish with --no-verify, then at once install the \
                       rules from the site's hosts/ folder, and reload the server.";
            Err(Problem { fix: fix.into(), ..problem })
        }
        _ => Ok(()),
    }
}

pub fn verify(url: &str, expected: Expected) -> Outcome<Verified> {
    let site = match expected {
        Expected::Site(site) => Some((site, Endpoint::open(site)?)),
        _ => None,
    };
    let probe = Probe { url, site, requests: 0.into(), client: Client::without_redirects() };
    let (identify, reply) = probe.ask("verb=Identify", Sending::Get)?;
    let mut verified = Verified::default();
    let mut note = |name, outcome: Outcome| match outcome {
        Ok(()) => verified.passed.push(name),
        Err(problem) => verified.problems.push(problem),
    };
    note("Identify and baseURL", probe.base_url(&identify, reply.header("server") == PREVIEW));
    note("responseDate and the request's echo", answers::live_envelope(&identify));
    note("caching", answers::uncached(reply.header("cache-control")));
    note(
        "harvesters' user agents",
        AGENTS
            .into_iter()
            .try_for_each(|agent| probe.ask("verb=Identify", Sending::As(agent)).map(drop)),
    );
    note("formats", probe.formats());
    note("errors", probe.errors());
    note("POST", probe.post());
    match probe.walk(&[]) {
        Ok((headers, _)) => {
            note("tokens", Ok(()));
            note(
                "records",
                probe.records(&headers).and_then(|()| probe.no_page_of_deleted(&headers)),
            );
            note("sets", probe.sets(&headers));
            note("date windows", probe.windows(&headers, identify.echo.is_empty()));
        }
        Err(problem) => note("tokens", Err(problem)),
    }
    note("the installed rules", probe.pages());
    match expected {
        Expected::Anything => {}
        Expected::Site(site) => note("what is live is this build", probe.same_build(site)),
        Expected::Ledger(ledger) => note("what is live is this build", probe.same_records(ledger)),
    }
    Ok(Verified { requests: probe.requests.get(), ..verified })
}
