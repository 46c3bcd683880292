//! Harvesters that make one request at a time, and resume the ways that real ones do.

use crate::model::protocol::{Datestamp, Granularity, Verb};
use crate::model::site::paths;
use crate::pipeline::parse::xml::parse;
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
    /// Up to when the last finished harvest reached, by the real clock.
    reached: Datestamp,
    running: Option<Running>,
}

struct Running {
    /// The next request's arguments.
    arguments: String,
    /// What `from` and `reached` become when the list ends.
    from: Datestamp,
    reached: Datestamp,
}

/// The host as a harvester finds it at one moment.
pub struct Site<'a> {
    pub endpoint: &'a Endpoint,
    pub read: Read<'a>,
    pub now: Datestamp,
    pub unit: Granularity,
    pub plain: bool,
}

impl Site<'_> {
    /// A plain host sends the date that its file was written with.
    fn identify_date(&self) -> Datestamp {
        if !self.plain {
            return self.now;
        }
        let file = (self.read)(paths::verb(Verb::Identify).in_data()).unwrap();
        Datestamp::parse(&parse(&file).unwrap().root_element().text_of("responseDate")).unwrap()
    }
}

impl Harvester {
    pub fn new(resumes: Resumes, set: Option<&'static str>, from: Datestamp) -> Self {
        Self { resumes, set, mirror: BTreeMap::new(), from, reached: from, running: None }
    }

    pub fn has_seen_all_before(&self, time: Datestamp) -> bool {
        self.running.is_none() && self.reached > time
    }

    /// Another server does not know the token, so the harvest begins again.
    pub fn lose_token(&mut self) {
        self.running = None;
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

    fn begin(&self, site: &Site) -> Option<Running> {
        let (window, reached) = self.window(site.now, site.unit)?;
        let set = self.set.map(|set| format!("&set={set}")).unwrap_or_default();
        let from = match self.resumes {
            Resumes::ByResponseDate => site.identify_date(),
            _ => reached,
        };
        Some(Running { arguments: format!("metadataPrefix=oai_dc&{window}{set}"), from, reached })
    }

    pub fn step(&mut self, site: &Site) {
        let Some(running) = self.running.take().or_else(|| self.begin(site)) else { return };
        let query = format!("verb=ListRecords&{}", running.arguments);
        let response = site.endpoint.respond(query.as_bytes(), site.now, site.read);
        // A plain host may have lost the page in a deploy. The harvester then begins again.
        if site.plain && response.as_ref().map_or(true, |text| text.contains("badResumptionToken"))
        {
            return;
        }
        let text = response.expect(&query);
        // So it does if the granularity has changed since it chose its dates.
        if site.unit == Granularity::Day && running.arguments.contains('Z') {
            return;
        }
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
            token if token.is_empty() => {
                (self.from, self.reached) = (running.from, running.reached)
            }
            token => {
                self.running =
                    Some(Running { arguments: format!("resumptionToken={token}"), ..running })
            }
        }
    }
}
