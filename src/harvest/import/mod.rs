//! Harvests an existing repository into a source folder.

mod provider;
mod record_folder;
mod settings;

use super::answer::Answer;
use crate::model::config;
use crate::model::config::BaseUrl;
use crate::model::problem::{Problem, Result, Topic, counted, stop_on_error};
use crate::model::protocol::{Datestamp, Format, Granularity, SetSpec};
use crate::pipeline::read::load_configuration;
use crate::pipeline::read::xml::standalone;
use crate::pipeline::store::{Folder, Origin, Store};
use crate::plumbing::progress::Progress;
use crate::plumbing::xml::{Tree, WriteXml, written};
use provider::{Ending, Provider};
use record_folder::RecordFolder;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

const STATE: &str = ".oai-static-import.json";

pub struct ImportOptions {
    pub url: String,
    pub source: PathBuf,
    /// None chosen means all that the provider offers.
    pub formats: Vec<String>,
    pub base_url: Option<BaseUrl>,
    pub provenance: bool,
    pub under: Option<SetSpec>,
}

/// What one run leaves for the next.
#[derive(Default, Serialize, Deserialize)]
struct State {
    provenance: bool,
    under: Option<SetSpec>,
    formats: BTreeMap<String, Bookmark>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Bookmark {
    /// When the last finished harvest began, by the provider's clock.
    from: Option<Datestamp>,
    /// When an unfinished one began, and the token to go on with.
    unfinished: Option<(Option<Datestamp>, String)>,
}

pub struct ImportSummary {
    pub folder: PathBuf,
    pub formats: Vec<String>,
    pub saved: usize,
    pub problems: Vec<Problem>,
}

struct Import<'a> {
    provider: &'a Provider,
    granularity: Granularity,
    state: State,
    records: RecordFolder<'a>,
    progress: &'a dyn Progress,
}

pub fn import(options: &ImportOptions, progress: &dyn Progress) -> Result<ImportSummary> {
    let (provider, mut problems) = (Provider::new(&options.url), Vec::new());
    let identify = provider.ask(&[("verb", "Identify")], &mut problems)?;
    if identify.kind != "Identify" {
        return Err(provider
            .failure(format!(
                "{} answered Identify with {} {}",
                provider.url, identify.kind, identify.error
            ))
            .into());
    }
    let name = record_folder::readable(
        provider.url.split_once("://").map_or(&*provider.url, |(_, rest)| rest),
    );
    let mut folder = Folder::new(&options.source.join(&name));
    let mut state: State = folder
        .read(STATE)?
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let chosen = if options.formats.is_empty() {
        state.formats.keys().cloned().collect()
    } else {
        options.formats.clone()
    };
    let formats = settings::formats(&provider, &chosen, &mut problems)?;
    folder.lock()?;
    let config_path = options.source.join(config::FILE_NAME);
    if !config_path.exists() {
        settings::write(&config_path, &provider, &identify, &formats, options)?;
    }
    let config = load_configuration(&config_path, &mut problems)?;
    problems.extend(settings::undeclared(&formats, &config, &config_path));
    stop_on_error(&mut problems)?;

    if (options.provenance && !state.provenance)
        || (options.under.is_some() && options.under != state.under)
    {
        state = State {
            provenance: state.provenance || options.provenance,
            under: options.under.clone().or(state.under),
            ..State::default()
        };
    }
    for format in &formats {
        state.formats.entry(format.prefix.to_string()).or_default();
    }
    let (under, provenance, known) =
        (state.under.clone(), state.provenance, RecordFolder::load(&folder)?);
    let records = RecordFolder {
        folder: &folder,
        name: &name,
        config: &config,
        base_url: &provider.url,
        provenance,
        under: under.as_ref().map(SetSpec::as_str),
        known,
        saved: 0,
    };
    let mut import = Import {
        provider: &provider,
        granularity: Granularity::declared_as(&identify.first("Identify/granularity")),
        state,
        records,
        progress,
    };
    let failure = import.sets(&identify, &mut problems).err();
    problems.extend(failure);
    for format in &formats {
        let failure = import.harvest(format, &mut problems).err();
        problems.extend(failure);
    }
    stop_on_error(&mut problems)?;
    Ok(ImportSummary {
        folder: folder.path(""),
        formats: formats.iter().map(|format| format.prefix.to_string()).collect(),
        saved: import.records.saved,
        problems,
    })
}

impl Import<'_> {
    fn sets(&self, identify: &Answer, problems: &mut Vec<Problem>) -> Result<(), Problem> {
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

    fn harvest(&mut self, format: &Format, problems: &mut Vec<Problem>) -> Result<(), Problem> {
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
