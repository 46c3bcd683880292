//! Follows the provider's lists of sets and records, and saves what they hold.

use super::provider::{Ending, Provider};
use super::record_folder;
use super::record_folder::RecordFolder;
use super::state::{Bookmark, STATE, State};
use crate::harvest::answer::Answer;
use crate::model::problem::{Problem, Topic, counted};
use crate::model::protocol::{Datestamp, Format, Granularity};
use crate::pipeline::read::xml::standalone;
use crate::pipeline::store::Store;
use crate::plumbing::progress::Progress;
use crate::plumbing::xml::{Tree, WriteXml, written};
use std::collections::{BTreeMap, BTreeSet};

pub struct Import<'a> {
    pub provider: &'a Provider,
    pub granularity: Granularity,
    pub state: State,
    pub records: RecordFolder<'a>,
    pub progress: &'a dyn Progress,
}

impl Import<'_> {
    pub fn sets(&self, identify: &Answer, problems: &mut Vec<Problem>) -> Result<(), Problem> {
        let mut sets = BTreeMap::new();
        if let Some(spec) = self.records.under {
            let name = identify.first("Identify/repositoryName");
            sets.insert(spec.to_owned(), written(|xml| xml.element("setName", &name)));
        }
        self.provider.follow(
            "ListSets",
            self.provider.ask(&[("verb", "ListSets")], problems)?,
            problems,
            |page, _| {
                let before = sets.len();
                sets.extend(page.each("ListSets/set", |set| {
                    let parts = set
                        .select("setName|setDescription")
                        .into_iter()
                        .map(|part| standalone(part, None).xml.to_string());
                    (self.records.nested(&set.text_of("setSpec")), parts.collect::<String>())
                }));
                Ok(sets.len() > before)
            },
        )?;
        if sets.is_empty() {
            return Ok(());
        }
        let body = written(|xml| {
            xml.open("ListSets").newline();
            for (spec, rest) in &sets {
                xml.open("set").element("setSpec", spec).raw(rest).close("set").newline();
            }
            xml.close("ListSets")
        });
        self.records.folder.put("sets.xml", record_folder::response("<request/>", &body).as_bytes())
    }

    fn remember(&mut self, format: &Format, bookmark: Bookmark) -> Result<(), Problem> {
        self.state.formats.insert(format.prefix.to_string(), bookmark);
        self.records.folder.put(STATE, format!("{:#}\n", serde_json::json!(self.state)).as_bytes())
    }

    fn save_all(
        &mut self,
        page: &Answer,
        format: &Format,
        problems: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        self.progress.advance(page.headers.len());
        page.each("ListRecords|GetRecord/record", |record| {
            self.records.save(record, format, problems)
        })
        .into_iter()
        .collect()
    }

    pub fn harvest(&mut self, format: &Format, problems: &mut Vec<Problem>) -> Result<(), Problem> {
        let (provider, prefix) = (self.provider, ("metadataPrefix", format.prefix.as_str()));
        let Bookmark { from, unfinished } = self.state.formats[format.prefix.as_str()].clone();
        let since = from.map(|from| from.text(self.granularity));
        let selection = |verb| {
            [("verb", verb), prefix]
                .into_iter()
                .chain(since.as_deref().map(|since| ("from", since)))
                .collect::<Vec<_>>()
        };
        let resumed = unfinished.map(|(began, token)| {
            provider
                .ask(&[("verb", "ListRecords"), ("resumptionToken", &token)], problems)
                .map(|page| (began, page))
        });
        let (began, first) = match resumed.transpose()?.filter(|(_, page)| page.error.is_empty()) {
            Some(resumed) => resumed,
            // A token that has expired costs only time: what is saved already is not written again.
            None => provider
                .ask(&selection("ListRecords"), problems)
                .map(|page| (Datestamp::parse(&page.date), page))?,
        };
        let announced = first.list_size;
        self.progress.start("Importing", announced.unwrap_or(0));

        let mut seen = BTreeSet::new();
        let mut ending = provider.follow("ListRecords", first, problems, |page, problems| {
            self.save_all(page, format, problems)?;
            self.remember(
                format,
                Bookmark {
                    from,
                    unfinished: (!page.token.is_empty()).then(|| (began, page.token.clone())),
                },
            )?;
            Ok(page.headers.iter().filter(|header| seen.insert(header.identifier.clone())).count()
                > 0)
        })?;
        if ending == Ending::Loop {
            // The other list verb may be sound, and then each record can be fetched by itself.
            let mut listed = BTreeSet::new();
            ending = provider.follow(
                "ListIdentifiers",
                provider.ask(&selection("ListIdentifiers"), problems)?,
                problems,
                |page, problems| {
                    for header in
                        page.headers.iter().filter(|header| seen.insert(header.identifier.clone()))
                    {
                        self.save_all(
                            &provider.ask(
                                &[
                                    ("verb", "GetRecord"),
                                    prefix,
                                    ("identifier", &header.identifier),
                                ],
                                problems,
                            )?,
                            format,
                            problems,
                        )?;
                    }
                    Ok(page
                        .headers
                        .iter()
                        .filter(|header| listed.insert(header.identifier.clone()))
                        .count()
                        > 0)
                },
            )?;
        }
        if ending == Ending::Loop {
            let cause = format!(
                "the provider's tokens for {} go round in a loop; {} came before it",
                format.prefix,
                counted(seen.len(), "record")
            );
            let fix = "Compare that with the number that the repository should have before you \
                       switch it off.";
            let is_short = announced.is_some_and(|size| seen.len() < size);
            problems.push(if is_short {
                Problem::error(Topic::LoopingToken, cause, fix)
            } else {
                Problem::warning(Topic::LoopingToken, cause, fix)
            });
        }
        self.remember(
            format,
            Bookmark {
                from: began.filter(|_| ending == Ending::Complete).or(from),
                unfinished: None,
            },
        )
    }
}
