//! Checks of lists: tokens, records, sets and date windows.

use super::probe::{COPY, Probe, Sending};
use super::{CACHE, LIST, Outcome, require};
use crate::harvest::answer::Answer;
use crate::harvest::{Arguments, query};
use crate::model::problem::{Topic, quoted};
use crate::model::protocol::{ErrorCode, Header, SetSpec};

const PAGES: usize = 3;

impl Probe<'_> {
    /// The headers of a selection's first pages, and whether those are all.
    pub(super) fn walk(&self, selection: Arguments) -> Outcome<(Vec<Header>, bool)> {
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

    pub(super) fn record(&self, identifier: &str, prefix: &str) -> Outcome<Answer> {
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

    pub(super) fn records(&self, headers: &[Header]) -> Outcome {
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
    pub(super) fn selects(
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

    pub(super) fn sets(&self, headers: &[Header]) -> Outcome {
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

    pub(super) fn windows(&self, headers: &[Header], is_plain: bool) -> Outcome {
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
}
