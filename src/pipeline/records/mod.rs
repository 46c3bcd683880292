//! From items to records. The standards write the XML, and this stage chooses what is served.

pub mod about;
mod choose;
mod left_out;
mod media;

use crate::model::config::Config;
use crate::model::elements::Elements;
use crate::model::held_back::{Held, HeldBack};
use crate::model::item::{Content, Item};
use crate::model::limits;
use crate::model::outline::Outline;
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::Format;
use crate::model::protocol::format::{OAI_DC, OAI_QDC};
use crate::model::protocol::{MetadataPrefix, SetSpec};
use crate::model::record::{Payload, Record};
use crate::pipeline::mapping::Keep;
use crate::pipeline::standards;
use crate::pipeline::standards::dc;
use crate::pipeline::standards::description::Description;
use choose::{Candidate, Standing};
use left_out::LeftOut;
use rayon::prelude::*;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
pub struct Formatted {
    /// Ordered by identifier, then format.
    pub records: Vec<Record>,
    /// For each live identifier, the item that its oai_dc is written from. Empty unless asked for.
    pub items: Vec<Item>,
    /// The originals that stand in for generated records. Empty unless items are asked for.
    pub originals: Vec<Record>,
    pub problems: Vec<Problem>,
    pub held_back: HeldBack,
    left_out: LeftOut,
    /// The first XML that was generated in each format. The others mostly repeat its markup.
    models: HashMap<&'static str, Arc<str>>,
}

/// `items` is ordered by identifier. Each item's statements are freed as soon as its records are
/// written, so that the two are never all in memory at once.
pub fn write_all(mut items: Vec<Item>, config: &Config, keep: Keep) -> Formatted {
    let write_one = |mut done: Formatted, namesakes: &mut [Item]| {
        done.add(namesakes, config, keep);
        for item in namesakes {
            item.statements = Vec::new();
        }
        done
    };
    let groups = items.par_chunk_by_mut(|a, b| a.identifier == b.identifier);
    let batches: Vec<_> = groups.fold(Formatted::default, write_one).collect();
    drop(items);

    let mut all = Formatted::default();
    all.records.reserve(batches.iter().map(|batch| batch.records.len()).sum());
    for batch in batches {
        all.records.extend(batch.records);
        all.items.extend(batch.items);
        all.originals.extend(batch.originals);
        all.problems.extend(batch.problems);
        all.held_back.append(batch.held_back);
        all.left_out.append(batch.left_out);
    }
    all.problems.extend(std::mem::take(&mut all.left_out).problems());
    all
}

impl Formatted {
    /// Adds the records of the items that have one identifier.
    fn add(&mut self, namesakes: &[Item], config: &Config, keep: Keep) {
        let offered = namesakes.iter().flat_map(|item| candidates(item, config)).collect();
        let mut chosen = choose::one_a_format(offered, &mut self.problems);
        let withheld = chosen.extract_if(.., |one| config.withholds(&one.record.prefix));
        self.held_back.add(
            Held::WithheldOriginals,
            withheld.filter(|one| one.record.metadata.is_some()).count(),
        );
        self.problems.extend(chosen.first().and_then(|one| too_many_sets(&one.record)));

        let first = self.records.len();
        let is_live_dc =
            |one: &&Candidate| one.record.prefix == OAI_DC.prefix && one.record.metadata.is_some();
        let mut shown = None;
        if let Some(main) = chosen.iter().find(is_live_dc).map(|one| one.item) {
            complete_originals(&mut chosen, main, config);
            // Beside `x.yaml`, it may be `x.mods.xml` that names the picture.
            let live = chosen.iter().filter(|one| one.record.metadata.is_some());
            let others = live.map(|one| one.item).filter(|item| !std::ptr::eq(*item, main));
            let media = [main].into_iter().chain(others).find_map(|item| media::of(item, config));
            shown = Some((main, media));
        }
        if let Some(main) = chosen.iter().find(is_live_dc) {
            // An item's own original wins.
            let is_free =
                |format: &&&Format| chosen.iter().all(|one| one.record.prefix != format.prefix);
            let description = LazyCell::new(|| Description::new(main.item, config));
            if keep != Keep::Trial {
                for format in config.generate.iter().filter(is_free) {
                    self.generate(format, main, &description);
                }
            }
            if keep >= Keep::Items {
                self.items.push(Item { sets: main.record.sets.clone(), ..main.item.clone() });
                let stands_in = |record: &&Record| {
                    config.generate.iter().any(|one| one.prefix == record.prefix)
                };
                self.originals
                    .extend(chosen.iter().map(|one| &one.record).filter(stands_in).cloned());
            }
        }
        self.records.extend(chosen.into_iter().map(|one| one.record));
        let own = &mut self.records[first..];
        own.sort_by(|a, b| a.prefix.cmp(&b.prefix));
        let media = shown.and_then(|(main, media)| media::with_credits(media, main, own));
        if let Some(record) = own.iter_mut().find(|record| record.prefix == OAI_DC.prefix) {
            record.media = media.map(Arc::new);
        }
    }

    /// From the item that oai_dc is written from, and with that record's header.
    fn generate(&mut self, format: &'static Format, main: &Candidate, description: &Description) {
        match standards::write(format, description) {
            Ok(payload) => {
                let model = self
                    .models
                    .entry(format.prefix.as_str())
                    .or_insert_with(|| payload.xml().into());
                let (prefix, payload) = (format.prefix.clone(), payload.packed_like(model));
                self.records.push(Record {
                    prefix,
                    metadata: Some(payload),
                    outline: None,
                    media: None,
                    ..main.record.clone()
                });
            }
            Err(lacks) => self.left_out.add(format, lacks, main.item),
        }
    }
}

fn complete_originals(chosen: &mut [Candidate], main: &Item, config: &Config) {
    for Candidate { record, .. } in chosen {
        let format = config.generate.iter().find(|format| format.prefix == record.prefix);
        if let Some(standard) =
            format.and_then(|format| standards::with_namespace(&format.namespace))
            && let Some(original) = &mut record.metadata
            && let Some(completed) = standard.complete(original, &Description::new(main, config))
        {
            *original = completed;
        }
    }
}

/// A record stands in the list of each of its sets, and names all of them there.
fn too_many_sets(record: &Record) -> Option<Problem> {
    let with_ancestors = || record.sets.iter().flat_map(SetSpec::lineage);
    with_ancestors().nth(limits::SETS)?;
    let count = with_ancestors().collect::<HashSet<_>>().len();
    (count > limits::SETS).then(|| {
        let cause = format!(
            "the record is in {count} sets, those above them included, which is more than the \
             limit of {}",
            limits::SETS
        );
        let fix = "Publish such terms as `subject`, and choose broader `sets`.";
        Problem::error(Topic::Limit, cause, fix).at(record.place.clone())
    })
}

/// The records that one item could be served as.
fn candidates<'a>(item: &'a Item, config: &Config) -> Vec<Candidate<'a>> {
    let is_live = !matches!(item.content, Content::Deleted(_));
    let about = if is_live { item.about.iter().map(about::write).collect() } else { Vec::new() };
    let candidate = |prefix: &MetadataPrefix, metadata, standing| {
        let record = Record {
            identifier: item.identifier.clone(),
            prefix: prefix.clone(),
            sets: item.sets.clone(),
            declared: item.declared,
            metadata,
            about: about.clone(),
            place: item.place.clone(),
            outline: None,
            media: None,
            scans: item.scans.clone(),
            withheld: item.withheld,
        };
        Candidate { item, record, standing, sets_from: item.sets_from }
    };

    let richer = match &item.content {
        Content::Original(prefix, xml) => Some(candidate(prefix, Some(xml.clone()), Standing::Own)),
        Content::Deleted(prefix) if *prefix != OAI_DC.prefix => {
            Some(candidate(prefix, None, Standing::Own))
        }
        Content::Deleted(_) | Content::Statements => None,
    };
    let standing = if richer.is_some() { Standing::Derived } else { Standing::Own };

    let statements = item.as_configured();
    let mut all =
        vec![candidate(&OAI_DC.prefix, is_live.then(|| dc::simple(&statements)), standing)];

    let others = item
        .statements
        .iter()
        .map(|one| one.term)
        .filter(|term| term.element().is_none() && config.serves(*term));
    let Record { metadata, outline, .. } = &mut all[0].record;
    *outline = metadata
        .as_ref()
        .and_then(Payload::dublin_core)
        .map(|record| Outline::new(record, Elements::of(others), &item.place));
    if config.qualified_dc {
        all.push(candidate(
            &OAI_QDC.prefix,
            is_live.then(|| dc::qualified(&statements)),
            Standing::Derived,
        ));
    }
    all.extend(richer);
    all
}
