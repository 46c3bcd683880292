//! Proves that what is live is a given build.

use super::probe::{COPY, Probe, Sending};
use super::{LIST, Outcome, require};
use crate::model::problem::Topic;
use crate::model::protocol::{ErrorCode, Granularity};
use crate::model::site::paths;
use crate::pipeline::ledger::Ledger;
use crate::pipeline::store::{Built, Folder};
use std::path::Path;

/// This many of the newest records are fetched, and as many spread over the rest.
const SAMPLES: usize = 12;

impl Probe<'_> {
    /// The ledger names every record and file by its hash; the samples show that the files behind
    /// it are live too.
    pub(super) fn same_build(&self, site: &Path) -> Outcome {
        let folder = Folder::new(site);
        let ledger = Built::open(&folder)?.ledger;
        let live = self.file(paths::LEDGER)?;
        require(
            live.status == 200,
            Topic::NoLedger,
            format!(
                "ledger.jsonl is not served (HTTP {}), so the next build cannot read it",
                live.status
            ),
            COPY,
        )?;
        let same = Ledger::from_bytes(&live.body, self.url)? == ledger;
        require(
            same,
            Topic::AnotherBuild,
            format!("the live ledger is not that of {}", site.display()),
            "Deploy this build, and purge any cache in front of the server.",
        )?;
        self.same_records(&ledger)
    }

    pub(super) fn same_records(&self, ledger: &Ledger) -> Outcome {
        require(
            self.file(paths::PENDING)?.status != 200,
            Topic::UnfinishedDeploy,
            "a deploy is running, or did not finish",
            "Run the deploy again.",
        )?;
        self.scans(ledger)?;
        let mut versions: Vec<_> = ledger.versions.iter().collect();
        versions.sort_by_key(|version| std::cmp::Reverse(version.sequence));
        let (newest, older) = versions.split_at(SAMPLES.min(versions.len()));
        let mut samples =
            newest.iter().chain(older.iter().step_by(older.len().div_ceil(SAMPLES).max(1)));
        samples.try_for_each(|version| {
            let headers =
                self.record(version.identifier.as_str(), version.prefix.as_str())?.headers;
            let stamps =
                Granularity::NAMED.map(|(_, granularity)| version.datestamp.text(granularity));
            let cause = format!(
                "{} is not served with its datestamp, {}",
                version.identifier, version.datestamp
            );
            let fix = "Check that the base URL leads to where the site was put, and purge any \
                       cache in front of the server.";
            require(
                headers.first().is_some_and(|header| stamps.contains(&header.datestamp)),
                Topic::AnotherBuild,
                cause,
                fix,
            )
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
