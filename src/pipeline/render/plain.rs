//! `--plain`: finished responses, for servers that can only map a request to a file.
//! `docs/hosts/plain.md` describes the mapping.

use super::{verbs, xml};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::{Datestamp, ErrorCode, ListKind, Token, Verb};
use crate::model::site::{MARK, Output, SitePath, paths};
use crate::pipeline::index::{Index, List};
use crate::plumbing::progress::Progress;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct Windows {
    pub name: String,
    /// Every datestamp in the list. A window begins after the last one that is below `from`.
    pub stamps: Vec<Datestamp>,
    /// A window ends before the first of these that is above `until`.
    pub ends: Vec<Datestamp>,
}

/// What the rules must know to choose a file.
#[derive(Serialize, Deserialize)]
pub struct PlainMap {
    pub generator: String,
    /// Each prefix, with the part that it has in the names of record files.
    pub formats: BTreeMap<String, String>,
    pub has_sets: bool,
    pub set_tokens: Vec<String>,
    /// By `prefix:set`.
    pub lists: BTreeMap<String, Windows>,
    /// Each identifier, with the beginning of its files' names.
    pub items: BTreeMap<String, String>,
}

/// Every `stride`th stamp, counted from the last, since recent windows are asked for most.
fn ends(stamps: &[Datestamp], stride: usize) -> impl Iterator<Item = (usize, Datestamp)> {
    stamps
        .iter()
        .copied()
        .enumerate()
        .filter(move |(position, _)| (stamps.len() - position).is_multiple_of(stride))
}

/// The least stride at which the files for closed windows fit the budget.
fn stride(index: &Index, lists: &[(&List, Vec<Datestamp>)]) -> usize {
    let files = |stride| -> usize {
        let of_list = |(list, stamps): &(&List, Vec<Datestamp>)| -> usize {
            let pages_before = |end| {
                list.pages.partition_point(|page| {
                    index.entries[list.members[page.range.start]].datestamp < end
                })
            };
            ends(stamps, stride).map(|(position, end)| position + pages_before(end).max(1)).sum()
        };
        ListKind::ALL.len() * lists.iter().map(of_list).sum::<usize>()
    };
    let mut stride = 1;
    while files(stride) > index.config.plain_budget {
        stride += stride.div_ceil(4);
    }
    stride
}

struct Writer<'a> {
    index: &'a Index<'a>,

    out: &'a dyn Output,
}

pub fn write(
    index: &Index,
    out: &dyn Output,
    progress: &dyn Progress,
    problems: &mut Vec<Problem>,
) -> PlainMap {
    let writer = Writer { index, out };
    let stamps = |list: &List| {
        let mut stamps: Vec<_> =
            index.members(&list.members).map(|entry| entry.datestamp).collect();
        stamps.dedup();
        stamps
    };
    let lists: Vec<_> = index
        .lists
        .iter()
        .filter(|list| !list.pages.is_empty())
        .map(|list| (list, stamps(list)))
        .collect();
    let stride = stride(index, &lists);
    if stride > 1 {
        let cause = format!(
            "exact date windows would take more than the budget of {} files, so `until` is \
             widened by up to {} datestamps; `from` stays exact, and no record is lost",
            index.config.plain_budget,
            stride - 1
        );
        problems.push(Problem::warning(
            Topic::WindowsWidened,
            cause,
            "Raise `plain_budget`, or use a host that needs no --plain.",
        ));
    }
    progress.start("Writing", lists.len());
    let write_list = |(list, stamps): (&List, Vec<Datestamp>)| {
        let windows = Windows {
            name: list.name.clone(),
            ends: ends(&stamps, stride).map(|(_, end)| end).collect(),
            stamps,
        };
        windows
            .ends
            .par_iter()
            .copied()
            .map(Some)
            .chain([None])
            .for_each(|before| writer.windows(list, &windows.stamps, before));
        progress.advance(1);
        (list.selector(), windows)
    };
    let name_of = |text: &str, digits| (text.to_owned(), paths::digest(text, digits));
    PlainMap {
        generator: MARK.into(),
        lists: lists.into_par_iter().map(write_list).collect(),
        formats: index
            .formats
            .iter()
            .map(|format| name_of(format.prefix.as_str(), paths::FORMAT_DIGITS))
            .collect(),
        has_sets: !index.sets.is_empty(),
        set_tokens: writer.repository(),
        items: writer
            .items()
            .into_iter()
            .map(|identifier| name_of(identifier, paths::ITEM_DIGITS))
            .collect(),
    }
}

impl<'a> Writer<'a> {
    /// A file cannot know the time. Its responseDate is one up to which it has told everything,
    /// so a harvester that resumes from there misses nothing.
    fn put(&self, path: SitePath, date: Datestamp, body: &str) {
        self.out.put(path, &xml::response(&self.index.config.base_url, date, &[], body));
    }

    /// Returns the tokens of ListSets.
    fn repository(&self) -> Vec<String> {
        let (index, date) = (self.index, self.index.last_publication);
        let earliest = index.entries.iter().map(|entry| entry.datestamp).min().unwrap_or(date);
        for code in ErrorCode::ALL {
            self.put(paths::error(code), earliest, &code.element());
        }
        self.put(paths::verb(Verb::Identify), date, &verbs::identify(index));
        self.put(paths::verb(Verb::ListMetadataFormats), date, &verbs::formats(&index.formats));
        let write_page = |(token, body): (Option<String>, String)| {
            self.put(
                token.as_ref().map_or(paths::verb(Verb::ListSets), |token| {
                    paths::TAIL.path(&[&verbs::sets_key(token)])
                }),
                date,
                &body,
            );
            token
        };
        verbs::set_pages(index).into_iter().filter_map(write_page).collect()
    }

    fn items(&self) -> Vec<&'a str> {
        let index = self.index;
        let write_item = |item: &'a [crate::pipeline::index::Entry]| {
            let (identifier, date) = (item[0].version.identifier.as_str(), item[0].datestamp);
            self.put(
                paths::finished_item(identifier, None),
                date,
                &verbs::formats(verbs::formats_of(item, index)),
            );
            for format in &index.formats {
                let mut body = String::new();
                match item.iter().find(|entry| entry.version.prefix == format.prefix) {
                    Some(entry) => xml::push_get_record(&mut body, entry, index.config.granularity),
                    None => body = ErrorCode::CannotDisseminateFormat.element(),
                }
                self.put(
                    paths::finished_item(identifier, Some(format.prefix.as_str())),
                    date,
                    &body,
                );
            }
            identifier
        };
        index.items().into_par_iter().map(write_item).collect()
    }

    /// Every window that ends at `before`, and the tail pages that they share.
    fn windows(&self, list: &List, stamps: &[Datestamp], before: Option<Datestamp>) {
        let stamp_of = |member: usize| self.index.entries[member].datestamp;
        let end = list
            .members
            .partition_point(|&member| before.is_none_or(|before| stamp_of(member) < before));
        let until = before.map(Datestamp::digits);
        for kind in ListKind::ALL {
            let token = |key| Token { list: &list.name, kind, key, until }.to_string();
            let put_from = |path: SitePath, start: usize, attributes: &str, last_token: &str| {
                let next = list
                    .pages
                    .get(list.pages.partition_point(|page| page.range.start <= start))
                    .filter(|next| next.range.start < end);
                let members = &list.members[start..next.map_or(end, |next| next.range.start)];
                let more = next.and_then(|next| next.cut).map(|cut| {
                    format!("\n<resumptionToken{attributes}>{}</resumptionToken>", token(cut))
                });
                let mut body = format!("<{}>", kind.verb().name());
                xml::push_members(&mut body, self.index, members, kind);
                body += &format!(
                    "{}</{}>\n",
                    more.as_deref().unwrap_or(last_token),
                    kind.verb().name()
                );
                self.put(path, stamp_of(members[members.len() - 1]), &body);
            };
            for page in list.pages.iter().filter(|page| page.range.start < end) {
                if let Some(cut) = page.cut {
                    put_from(
                        paths::TAIL.path(&[&token(cut)]),
                        page.range.start,
                        "",
                        "<resumptionToken/>",
                    )
                }
            }
            for after in stamps
                .iter()
                .copied()
                .filter(|&stamp| before.is_none_or(|before| stamp < before))
                .map(Some)
                .chain([None])
            {
                let path = paths::window(&list.name, kind, after.map(Datestamp::digits), until);
                let start = list.members.partition_point(|&member| Some(stamp_of(member)) <= after);
                if start < end {
                    put_from(
                        path,
                        start,
                        &format!(r#" completeListSize="{}" cursor="0""#, end - start),
                        "",
                    );
                } else {
                    self.put(
                        path,
                        after.unwrap_or(stamps[0]),
                        &ErrorCode::NoRecordsMatch.element(),
                    );
                }
            }
        }
    }
}
