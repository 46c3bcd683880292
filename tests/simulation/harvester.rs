//! Harvesters that make one request at a time, and resume the ways that real ones do.

use crate::model::protocol::{Datestamp, Granularity};
use crate::pipeline::read::xml::parse;
use crate::plumbing::xml::Tree;
use crate::respond::{Endpoint, Read};
use std::collections::BTreeMap;
use std::time::Duration;

const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Copy, Debug)]
pub enum Resumes {
    /// As VuFind does.
    ByResponseDate,
    /// As DSpace does, with `until` set to now.
    ByOwnClock,
    /// As metha does: whole days, a month at a time, up to yesterday.
    Monthly,
}

pub struct Harvester {
    pub resumes: Resumes,
    pub set: Option<&'static str>,
    /// Each identifier's title.
    pub mirror: BTreeMap<String, String>,
    from: Datestamp,
    /// The token, and what `from` becomes when the list ends.
    running: Option<(String, Datestamp)>,
}

impl Harvester {
    pub fn new(resumes: Resumes, set: Option<&'static str>, from: Datestamp) -> Self {
        Self { resumes, set, mirror: BTreeMap::new(), from, running: None }
    }

    pub fn has_seen_all_before(&self, time: Datestamp) -> bool {
        self.running.is_none() && self.from > time
    }

    fn window(&self, now: Datestamp, unit: Granularity) -> Option<(String, Datestamp)> {
        let from = self.from.text(unit);
        Some(match self.resumes {
            Resumes::ByResponseDate => (format!("from={from}"), now),
            Resumes::ByOwnClock => (format!("from={from}&until={}", now.text(unit)), now),
            Resumes::Monthly => {
                let end = self.from.plus(30 * DAY).min(now).truncated(Granularity::Day);
                let days = [self.from, end.minus(DAY)].map(|day| day.text(Granularity::Day));
                (days[0] <= days[1])
                    .then(|| (format!("from={}&until={}", days[0], days[1]), end))?
            }
        })
    }

    pub fn step(&mut self, endpoint: &Endpoint, read: Read, now: Datestamp, unit: Granularity) {
        let set = self.set.map(|set| format!("&set={set}")).unwrap_or_default();
        let (arguments, next) = match (self.running.take(), self.window(now, unit)) {
            (Some((token, next)), _) => (format!("resumptionToken={token}"), next),
            (None, Some((window, next))) => (format!("metadataPrefix=oai_dc&{window}{set}"), next),
            (None, None) => return,
        };
        let text = endpoint
            .respond(format!("verb=ListRecords&{arguments}").as_bytes(), now, read)
            .expect(&arguments);
        let document = parse(&text).unwrap();
        let answer = document.root_element().elements().last().unwrap();
        assert!(
            answer.child("record").is_some() || answer.attribute("code") == Some("noRecordsMatch"),
            "{text}"
        );
        for record in answer.all("record") {
            let identifier = record.select("header/identifier")[0].content();
            match record.select("metadata/dc/title").first() {
                Some(title) => self.mirror.insert(identifier, title.content()),
                None => self.mirror.remove(&identifier),
            };
        }
        match answer.text_of("resumptionToken") {
            token if token.is_empty() => self.from = next,
            token => self.running = Some((token, next)),
        }
    }
}
