//! What the preview's page asks about the sources, as JSON.

use super::site::Site;
use crate::model::problem::{Place, Problem, Severity};
use crate::model::protocol::Identifier;
use crate::pipeline::mapping::RowTrace;
use crate::pipeline::run::Options;
use crate::plumbing::progress::Silent;
use crate::review::Review;
use crate::review::aggregators::{Aggregator, common_faults, judge};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

/// The problems of the build, or what one aggregator would say.
struct Section {
    title: &'static str,
    verdict: Vec<String>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
struct Group {
    severity: Severity,
    kind: &'static str,
    count: usize,
}

pub struct Findings {
    review: Review,
    of_build: Section,
    of_aggregators: OnceLock<Vec<Section>>,
}

impl Findings {
    pub fn read(options: &Options, site: Option<&Site>) -> Result<Self, Problem> {
        let mut review = Review::read(options, &Silent)?;
        let mut problems = std::mem::take(&mut review.sources.scan.problems);
        // Some are found only when the site is rendered.
        let known: std::collections::HashSet<_> =
            problems.iter().map(|one| one.kind.heading()).collect();
        let of_site = site.into_iter().flat_map(|site| &site.problems);
        problems.extend(of_site.filter(|one| !known.contains(one.kind.heading())).cloned());
        let of_build = Section { title: "The sources", verdict: Vec::new(), problems };
        Ok(Self { review, of_build, of_aggregators: OnceLock::new() })
    }

    fn sections(&self) -> impl Iterator<Item = &Section> {
        let (config, scan) = (&self.review.sources.config, &self.review.sources.scan);
        let of_aggregator = |&aggregator: &Aggregator| {
            let verdict = judge(aggregator, config, &scan.items, &scan.originals);
            Section {
                title: verdict.aggregator,
                verdict: verdict.in_words(),
                problems: verdict.all_problems().cloned().collect(),
            }
        };
        let of_aggregators = self.of_aggregators.get_or_init(|| {
            let common = Section {
                title: "Every aggregator",
                verdict: Vec::new(),
                problems: common_faults(config, &scan.items),
            };
            [common]
                .into_iter()
                .chain(Aggregator::value_variants().iter().map(of_aggregator))
                .collect()
        });
        [&self.of_build].into_iter().chain(of_aggregators)
    }

    fn overview(&self) -> Value {
        let section = |Section { title, verdict, problems }: &Section| {
            let mut groups = BTreeMap::<_, usize>::new();
            for problem in problems {
                *groups.entry((Reverse(problem.severity), problem.kind.heading())).or_default() +=
                    1 + problem.also_at.len();
            }
            let group = |((Reverse(severity), kind), count)| Group { severity, kind, count };
            let groups: Vec<_> = groups.into_iter().map(group).collect();
            json!({ "title": title, "verdict": verdict, "groups": groups })
        };
        self.sections().map(section).collect()
    }

    /// One line of a list, which leads to its row.
    fn entry(
        &self,
        problem: Option<&Problem>,
        place: Option<&Place>,
        row: Option<&RowTrace>,
    ) -> Value {
        let identifier = row.and_then(|row| row.identifier.as_ref()).map(Identifier::as_str);
        json!({
            "cause": problem.map(|problem| &problem.cause),
            "fix": problem.map(|problem| &problem.fix),
            "place": place.map(Place::to_string),
            "title": row.and_then(|row| self.review.title_of(row)).or(identifier.map(Into::into)),
            "record": row.and_then(|row| self.review.item_of(row)).map(|item| &item.identifier),
            "row": row.map(|row| row.place.row_name()),
        })
    }

    /// There is none for a question that has no answer.
    pub fn answer(&self, question: &str, asked: &HashMap<String, String>) -> Option<Value> {
        let review = &self.review;
        let number = |name: &str| asked.get(name)?.parse::<usize>().ok();
        let page = |entries: Vec<_>| {
            let shown = entries.iter().take(number("end")?).skip(number("start")?);
            let shown: Vec<_> =
                shown.map(|&(problem, (place, row))| self.entry(problem, place, row)).collect();
            Some(json!({ "total": entries.len(), "entries": shown }))
        };
        match question {
            "fields" => Some(json!(review.coverage())),
            "problems" => Some(self.overview()),
            "problem" => {
                let kind = asked.get("kind")?;
                let problems = self
                    .sections()
                    .flat_map(|section| &section.problems)
                    .filter(|one| one.kind.heading() == kind);
                page(
                    problems
                        .flat_map(|one| {
                            review.occurrences(one).map(move |found| (Some(one), found))
                        })
                        .collect(),
                )
            }
            "left-out" => {
                let rows = review.rows().iter().filter(|row| review.item_of(row).is_none());
                page(rows.map(|row| (None, (Some(&row.place), Some(row)))).collect())
            }
            "item" => {
                let row = match asked.get("record") {
                    Some(name) => review
                        .rows_of(&Identifier::parse(name).ok()?)
                        .max_by_key(|row| row.is_admitted),
                    None => review.row(&(
                        asked.get("file")?.as_str().into(),
                        number("row")?.try_into().ok()?,
                    )),
                };
                Some(json!(review.account(row?, self.sections().flat_map(|one| &one.problems))))
            }
            _ => None,
        }
    }
}
