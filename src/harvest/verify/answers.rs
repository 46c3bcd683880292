//! Checks of single answers: Identify, the formats, the errors, POST and caching.

use super::probe::{COPY, Probe, Sending};
use super::{CACHE, Outcome, require};
use crate::harvest::answer::Answer;
use crate::harvest::{Arguments, query};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::{Datestamp, ErrorCode};
use std::time::Duration;

pub(super) fn live_envelope(identify: &Answer) -> Outcome {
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

pub(super) fn uncached(cache_control: &str) -> Outcome {
    if cache_control.is_empty() {
        let cause = "responses have no Cache-Control, so a cache on the way may keep them";
        let fix = "A harvester could be shown an old page and miss a change. On Apache, load \
                   mod_headers.";
        return Err(Problem::warning(Topic::Cached, cause, fix));
    }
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
    pub(super) fn expect(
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

    pub(super) fn base_url(&self, identify: &Answer, is_preview: bool) -> Outcome {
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

    pub(super) fn formats(&self) -> Outcome {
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

    pub(super) fn errors(&self) -> Outcome {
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

    pub(super) fn post(&self) -> Outcome {
        let outcome = self.expect(&[("verb", "Identify")], Sending::Post, &[]).map(drop);
        outcome.map_err(|problem| {
            if problem.kind == Topic::NoPost { problem.into_warning() } else { problem }
        })
    }
}
