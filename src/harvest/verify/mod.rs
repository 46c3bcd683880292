//! Tests a deployed endpoint as a harvester would, in fewer than 80 requests.

mod probe;

use super::{Arguments, query};
use crate::harvest::answer::Answer;
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::{Datestamp, ErrorCode, Header, SetSpec};
use crate::model::site::paths;
use crate::pipeline::store::Folder;
use crate::pipeline::store::deploy::Built;
use crate::plumbing::http::{Client, HttpRequest};
use crate::respond::Endpoint;
use crate::respond::server::PREVIEW;
use probe::{COPY, Probe, Sending};
use std::path::Path;
use std::time::Duration;

const PAGES: usize = 3;
/// With `--site`: this many of the newest records, and as many spread over the rest.
const SAMPLES: usize = 12;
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

pub fn verify(url: &str, site: Option<&Path>) -> Outcome<Verified> {
    let site =
        site.map(|site| Endpoint::open(site).map(|endpoint| (site, endpoint))).transpose()?;
    let probe = Probe { url, site, requests: 0.into(), client: Client::without_redirects() };
    let (identify, reply) = probe.ask("verb=Identify", Sending::Get)?;
    let mut verified = Verified::default();
    let mut note = |name, outcome: Outcome| match outcome {
        Ok(()) => verified.passed.push(name),
        Err(problem) => verified.problems.push(problem),
    };
    note("Identify and baseURL", probe.base_url(&identify, reply.header("server") == PREVIEW));
    note("responseDate and the request's echo", live_envelope(&identify));
    note("caching", uncached(reply.header("cache-control")));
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
            note("records", probe.records(&headers));
            note("sets", probe.sets(&headers));
            note("date windows", probe.windows(&headers, identify.echo.is_empty()));
        }
        Err(problem) => note("tokens", Err(problem)),
    }
    if let Some((site, _)) = &probe.site {
        note("what is live is this build", probe.same_build(site));
    }
    Ok(Verified { requests: probe.requests.get(), ..verified })
}

fn live_envelope(identify: &Answer) -> Outcome {
    if identify.echo.is_empty() {
        let cause = "responses are finished files: they do not echo the request, and their \
                     responseDate is not the time";
        return Err(Problem::warning(
            Topic::PlainHost,
            cause,
            "That is how --plain works. Harvesters lose nothing, but a strict validator will \
             object.",
        ));
    }
    let (now, slack) = (Datestamp::now(), Duration::from_secs(300));
    let is_now = Datestamp::parse(&identify.date)
        .is_some_and(|date| (now.minus(slack)..=now.plus(slack)).contains(&date));
    let fix = "Either a cache is answering, or a clock is wrong. Harvesters resume from this \
               date, and can miss changes.";
    require(
        is_now,
        Topic::StaleResponse,
        format!("responseDate is {}, but the time is {now}", quoted(&identify.date)),
        fix,
    )
}

fn uncached(cache_control: &str) -> Outcome {
    let keeps = |directive: &str| {
        directive.split_once("age=").is_some_and(|(_, seconds)| seconds.trim() != "0")
    };
    let fix = "A harvester could be shown an old page and miss a change. Remove the caching rule \
               for this path.";
    require(
        !cache_control.split(',').any(keeps),
        Topic::Cached,
        format!("responses may be cached (Cache-Control: {cache_control})"),
        fix,
    )
}

impl Probe<'_> {
    fn expect(
        &self,
        arguments: Arguments,
        sending: Sending,
        errors: &[ErrorCode],
    ) -> Outcome<Answer> {
        let asked = query(arguments);
        let (answer, _) = self.ask(&asked, sending)?;
        let verb = arguments.first().map_or("", |(_, verb)| verb);
        let is_expected =
            answer.kind == verb || errors.iter().any(|code| code.name() == answer.error);
        let echo_agrees =
            answer.echo.iter().all(|(name, value)| arguments.contains(&(name, value)));
        let got = if answer.error.is_empty() { &answer.kind } else { &answer.error };
        let (kind, fix) = match sending {
            Sending::Post if answer.error == ErrorCode::BadVerb.name() => (
                Topic::PostLosesItsBody,
                "A proxy or CDN drops the body. On Lambda@Edge, switch on \"include body\".",
            ),
            _ if answer.error == ErrorCode::BadResumptionToken.name() => {
                (Topic::TokenRefused, COPY)
            }
            _ => (Topic::QueryIgnored, CACHE),
        };
        require(
            is_expected && echo_agrees,
            kind,
            format!(
                "?{asked} was answered with {got}{}",
                if echo_agrees { "" } else { ", for another request" }
            ),
            fix,
        )?;
        Ok(answer)
    }

    fn base_url(&self, identify: &Answer, is_preview: bool) -> Outcome {
        require(
            identify.kind == "Identify",
            Topic::QueryIgnored,
            format!("Identify was answered with {}", identify.error),
            CACHE,
        )?;
        let stated = identify.first("Identify/baseURL");
        let fix = format!(
            "Validators compare the two letter by letter. Set `base_url: {}` and build again, or \
             give harvesters the other address.",
            self.url
        );
        require(
            stated == self.url || is_preview,
            Topic::BaseUrlDiffers,
            format!("Identify gives the baseURL {}, not {}", quoted(&stated), self.url),
            &fix,
        )
    }

    fn formats(&self) -> Outcome {
        let formats = self
            .expect(&[("verb", "ListMetadataFormats")], Sending::Get, &[])?
            .texts("ListMetadataFormats/metadataFormat/metadataPrefix");
        require(
            formats.iter().any(|prefix| prefix == "oai_dc"),
            Topic::NoOaiDc,
            "ListMetadataFormats does not offer oai_dc",
            COPY,
        )?;
        let first_page = |prefix: &String| {
            self.expect(
                &[("verb", "ListRecords"), ("metadataPrefix", prefix)],
                Sending::Get,
                &[ErrorCode::NoRecordsMatch],
            )
        };
        formats.iter().take(6).try_for_each(|prefix| first_page(prefix).map(drop))
    }

    fn errors(&self) -> Outcome {
        let list = "verb=ListRecords&metadataPrefix=oai_dc";
        for (asked, code) in [
            ("verb=junk", ErrorCode::BadVerb),
            ("verb=ListRecords", ErrorCode::BadArgument),
            (&format!("{list}&from=2002-02-05&until=2002-02-06T05:35:00Z"), ErrorCode::BadArgument),
            ("verb=ListRecords&resumptionToken=junk", ErrorCode::BadResumptionToken),
            ("verb=ListRecords&metadataPrefix=no_such_format", ErrorCode::CannotDisseminateFormat),
            (
                "verb=GetRecord&metadataPrefix=oai_dc&identifier=oai%3Anone.invalid%3A1",
                ErrorCode::IdDoesNotExist,
            ),
            (&format!("{list}&from=9999-12-31"), ErrorCode::NoRecordsMatch),
        ] {
            let (answer, _) = self.ask(asked, Sending::Get)?;
            require(
                answer.error == code.name(),
                Topic::QueryIgnored,
                format!(
                    "?{asked} should give {}, but gave {} {}",
                    code.name(),
                    answer.kind,
                    answer.error
                ),
                CACHE,
            )?;
        }
        Ok(())
    }

    fn post(&self) -> Outcome {
        let outcome = self.expect(&[("verb", "Identify")], Sending::Post, &[]).map(drop);
        outcome.map_err(|problem| {
            if problem.kind == Topic::NoPost { problem.into_warning() } else { problem }
        })
    }

    /// The headers of a selection's first pages, and whether those are all.
    fn walk(&self, selection: Arguments) -> Outcome<(Vec<Header>, bool)> {
        let mut page =
            self.expect(&[&LIST, selection].concat(), Sending::Get, &[ErrorCode::NoRecordsMatch])?;
        let mut headers = page.headers.clone();
        for _ in 1..PAGES {
            if !page.token.is_empty() {
                page =
                    self.expect(&[LIST[0], ("resumptionToken", &page.token)], Sending::Get, &[])?;
                let is_new = page.headers.first().is_some_and(|first| !headers.contains(first));
                require(
                    is_new,
                    Topic::TokenLoops,
                    "a resumption token gave an empty page, or one seen before",
                    CACHE,
                )?;
                headers.extend_from_slice(&page.headers);
            }
        }
        Ok((headers, page.token.is_empty()))
    }

    fn record(&self, identifier: &str, prefix: &str) -> Outcome<Answer> {
        let asked =
            query(&[("verb", "GetRecord"), ("metadataPrefix", prefix), ("identifier", identifier)]);
        let (answer, _) = self.ask(&asked, Sending::Get)?;
        let fix = "A proxy may be decoding the query before it passes it on. If there is none, \
                   deploy the whole site again.";
        require(
            answer.kind == "GetRecord",
            Topic::RecordNotFound,
            format!("?{asked} gave {} for a record that is listed", answer.error),
            fix,
        )
        .map(|()| answer)
    }

    fn records(&self, headers: &[Header]) -> Outcome {
        let oddness = |header: &&Header| {
            header.identifier.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).count()
        };
        for header in headers.first().into_iter().chain(headers.iter().max_by_key(oddness)) {
            let same = self.record(&header.identifier, "oai_dc")?.headers.first() == Some(header);
            require(
                same,
                Topic::MixedBuilds,
                format!("GetRecord and ListIdentifiers disagree on {}", quoted(&header.identifier)),
                COPY,
            )?;
        }
        Ok(())
    }

    /// `wanted` must hold for all that is listed, unless the host may widen; and all `known` that
    /// it holds for must be listed.
    fn selects(
        &self,
        selection: Arguments,
        known: &[Header],
        may_widen: bool,
        wanted: impl Fn(&Header) -> bool,
    ) -> Outcome {
        let (listed, complete) = self.walk(selection)?;
        let exact = (may_widen || listed.iter().all(&wanted))
            && (!complete
                || known
                    .iter()
                    .filter(|header| wanted(header))
                    .all(|header| listed.contains(header)));
        require(
            exact,
            Topic::WrongSelection,
            format!("the selection {} lists the wrong records", query(selection)),
            CACHE,
        )
    }

    fn sets(&self, headers: &[Header]) -> Outcome {
        self.expect(&[("verb", "ListSets")], Sending::Get, &[ErrorCode::NoSetHierarchy])?;
        let Some(set) = headers
            .iter()
            .flat_map(|header| &header.sets)
            .filter_map(|spec| SetSpec::parse(spec.split(':').next()?))
            .next_back()
        else {
            return Ok(());
        };
        self.selects(&[("set", set.as_str())], headers, false, |header| {
            header
                .sets
                .iter()
                .filter_map(|spec| SetSpec::parse(spec))
                .any(|inner| set.contains(&inner))
        })
    }

    fn windows(&self, headers: &[Header], is_plain: bool) -> Outcome {
        let Some(stamp) = headers.get(headers.len() / 2).map(|header| header.datestamp.as_str())
        else {
            return Ok(());
        };
        let day = stamp.get(..10).unwrap_or(stamp);
        self.selects(&[("from", stamp)], headers, false, |header| *header.datestamp >= *stamp)?;
        self.selects(&[("from", stamp), ("until", stamp)], headers, is_plain, |header| {
            header.datestamp == stamp
        })?;
        self.selects(&[("from", day), ("until", day)], headers, is_plain, |header| {
            header.datestamp.starts_with(day)
        })
    }

    /// The ledger names every record and file by its hash; the samples show that the files behind
    /// it are live too.
    fn same_build(&self, site: &Path) -> Outcome {
        let folder = Folder::new(site);
        let ledger = Built::open(&folder)?.ledger;
        let fetch = |file| {
            self.send(
                &HttpRequest::get(&format!("{}/{file}", self.url.trim_end_matches('/')))
                    .header("cache-control", "no-cache"),
            )
        };
        let live = fetch(paths::LEDGER)?;
        require(
            live.status == 200,
            Topic::NoLedger,
            format!(
                "ledger.jsonl is not served (HTTP {}), so the next build cannot read it",
                live.status
            ),
            COPY,
        )?;
        let same = crate::pipeline::ledger::Ledger::from_bytes(&live.body, self.url)? == ledger;
        require(
            same,
            Topic::AnotherBuild,
            format!("the live ledger is not that of {}", site.display()),
            "Deploy this build, and purge any cache in front of the server.",
        )?;
        require(
            fetch(paths::PENDING)?.status != 200,
            Topic::UnfinishedDeploy,
            "a deploy is running, or did not finish",
            "Run the deploy again.",
        )?;
        let mut versions: Vec<_> = ledger.versions.iter().collect();
        versions.sort_by_key(|version| std::cmp::Reverse(version.sequence));
        let (newest, older) = versions.split_at(SAMPLES.min(versions.len()));
        let mut samples =
            newest.iter().chain(older.iter().step_by(older.len().div_ceil(SAMPLES).max(1)));
        samples.try_for_each(|version| {
            self.record(version.identifier.as_str(), version.prefix.as_str()).map(drop)
        })?;
        let since = newest
            .first()
            .map(|version| version.datestamp.to_string())
            .unwrap_or("0001-01-01".into());
        self.expect(
            &[("verb", "ListRecords"), LIST[1], ("from", &since[..10])],
            Sending::Get,
            &[ErrorCode::NoRecordsMatch],
        )
        .map(drop)
    }
}
