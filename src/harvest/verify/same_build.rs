//! Proves that what is live is a given build.

use super::probe::{COPY, Probe, Sending};
use super::{LIST, Outcome, require};
use crate::model::problem::Topic;
use crate::model::protocol::ErrorCode;
use crate::model::site::paths;
use crate::pipeline::store::Folder;
use crate::pipeline::store::deploy::Built;
use crate::plumbing::http::HttpRequest;
use std::path::Path;

/// This many of the newest records are fetched, and as many spread over the rest.
const SAMPLES: usize = 12;

impl Probe<'_> {
    /// The ledger names every record and file by its hash; the samples show that the files behind
    /// it are live too.
    pub(super) fn same_build(&self, site: &Path) -> Outcome {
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
