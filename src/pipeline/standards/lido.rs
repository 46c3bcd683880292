//! LIDO 1.0 and 1.1. Only the making of an object names its creators: its other events name sellers
//! and donors.

use super::text::{attribute, first_filled, joined, words};
use super::{Derived, Standard};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::Format;
use crate::model::row::Export;
use crate::model::term::Term;
use crate::model::values::is_link;
use crate::model::vocabulary;
use crate::plumbing::pattern::pattern;
use crate::plumbing::xml::{Element, Tree};

static FORMATS: [Format; 1] = [Format::new(
    "lido",
    "http://www.lido-schema.org",
    "http://www.lido-schema.org/schema/v1.1/lido-v1.1.xsd",
)];

pub struct Lido;

impl Standard for Lido {
    fn formats(&self) -> &'static [Format] {
        &FORMATS
    }

    fn export(&self) -> Option<Export> {
        Some(Export::named("a LIDO export"))
    }

    fn collections(&self) -> &'static [&'static str] {
        &["lidoWrap"]
    }

    fn is_bare_record(&self, element: Element) -> bool {
        element.name() == "lido"
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        read(record, out);
    }
}

/// The preferred one of several names, or else the first.
fn preferred(holder: Element, path: &str) -> String {
    let names = holder.select(path);
    let is_preferred = |name: &&Element| {
        attribute(**name, "pref").contains("preferred")
            || attribute(**name, "pref").ends_with("lido00169")
    };
    names.iter().find(is_preferred).or(names.first()).map(|&name| words(name)).unwrap_or_default()
}

fn add_concepts(out: &mut Derived, key: Term, concepts: Vec<Element>) {
    for concept in concepts {
        let label =
            first_filled([preferred(concept, "term"), preferred(concept, "Concept/prefLabel")]);
        out.add_qualified(key, label, "", &concept.text_of("conceptID"));
    }
}

fn add_place(out: &mut Derived, holder: Element) {
    let name = first_filled([
        preferred(holder, "place/namePlaceSet/appellationValue"),
        holder.text_of("displayPlace"),
    ]);
    out.add_qualified(Term::Spatial, name, "", &preferred(holder, "place/placeID"));
}

fn add_institution(out: &mut Derived, name: String) {
    if !out.has(Term::DataProvider) {
        out.add(Term::Publisher, name.clone());
        out.add(Term::DataProvider, name);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Making,
    Publishing,
}

/// By the whole of its id or its name: a reproduction is no production.
fn kind_of(event: Element) -> Option<Event> {
    let kind = event.child("eventType")?;
    let parts = kind.descendants().filter(Element::is_element);
    let mut names =
        parts.flat_map(|part| [attribute(part, "about"), part.text().unwrap_or("").into()]);
    names.find_map(|text| {
        let name = if is_link(text.trim()) { text.rsplit('/').next()? } else { &text };
        match name.trim() {
            // These are production, creation, design and publication in LIDO's terminology.
            "lido00007" | "lido00012" | "lido00224" => Some(Event::Making),
            "lido00228" => Some(Event::Publishing),
            name if vocabulary::has(|words| &words.catalogues.making, name) => Some(Event::Making),
            name if vocabulary::has(|words| &words.catalogues.publishing, name) => {
                Some(Event::Publishing)
            }
            _ => None,
        }
    })
}

fn events(object: Element, out: &mut Derived) {
    let events = object.select("eventWrap/eventSet/event");
    let mut is_unknown = true;
    for &event in &events {
        if let Some(kind) = kind_of(event) {
            is_unknown = false;
            making(event, kind, out);
        }
    }
    if let Some(event) =
        events.iter().find(|event| is_unknown && event.child("eventActor").is_some())
    {
        let name = quoted(&preferred(*event, "eventType/term"));
        let cause = format!("the event {name} is not known to be a making, so it names no creator");
        let fix =
            "If it is one, give it the conceptID http://terminology.lido-schema.org/lido00007.";
        out.row
            .problems
            .push(Problem::note(Topic::NotUnderstood, cause, fix).on_line(out.row.line));
    }
}

fn making(event: Element, kind: Event, out: &mut Derived) {
    let (who, when) = if kind == Event::Making {
        (Term::Creator, Term::Created)
    } else {
        (Term::Publisher, Term::Issued)
    };
    for actor in event.select("eventActor") {
        let name = first_filled([
            preferred(actor, "actorInRole/actor/nameActorSet/appellationValue"),
            actor.text_of("displayActorInRole"),
        ]);
        let role = preferred(actor, "actorInRole/roleActor/term");
        // Somebody of a painter's school is not that painter, and has not that painter's URI.
        let qualifier = preferred(actor, "actorInRole/attributionQualifierActor");
        if qualifier.is_empty() || name.is_empty() {
            out.add_qualified(who, name, &role, &preferred(actor, "actorInRole/actor/actorID"));
        } else {
            out.add_qualified(who, format!("{name} ({qualifier})"), &role, "");
        }
    }
    for date in event.select("eventDate") {
        let range = match ["date/earliestDate", "date/latestDate"].map(|path| preferred(date, path))
        {
            [first, last] if first == last => first,
            ends => ends.map(|end| first_filled([end, "..".into()])).join("/"),
        };
        out.add(when, first_filled([range, date.text_of("displayDate")]));
    }
    for place in event.select("eventPlace") {
        add_place(out, place);
    }
    for materials in event.select("eventMaterialsTech") {
        let terms = materials.select("materialsTech/termMaterialsTech");
        if terms.is_empty() {
            out.copy(materials, &[(Term::Medium, "displayMaterialsTech")]);
        }
        add_concepts(out, Term::Medium, terms);
    }
}

fn description(object: Element, out: &mut Derived) {
    add_concepts(
        out,
        Term::Type,
        object.select("objectClassificationWrap/objectWorkTypeWrap/objectWorkType"),
    );
    add_concepts(
        out,
        Term::Subject,
        object.select("objectClassificationWrap/classificationWrap/classification"),
    );
    for identification in object.all("objectIdentificationWrap") {
        for title in identification.select("titleWrap/titleSet/appellationValue") {
            let kind =
                attribute(title, "pref") + &attribute(title.parent().unwrap_or(title), "type");
            out.add(
                if kind.to_lowercase().contains("alternat") {
                    Term::Alternative
                } else {
                    Term::Title
                },
                words(title),
            );
        }
        out.copy(
            identification,
            &[
                (
                    Term::Description,
                    "objectDescriptionWrap/objectDescriptionSet/descriptiveNoteValue",
                ),
                (
                    Term::Extent,
                    "objectMeasurementsWrap/objectMeasurementsSet/displayObjectMeasurements",
                ),
            ],
        );
        let is_former = |set: &Element| attribute(*set, "type").contains("former");
        for holder in identification
            .select("repositoryWrap/repositorySet")
            .into_iter()
            .filter(|set| !is_former(set))
        {
            out.copy(holder, &[(Term::Identifier, "workID")]);
            add_institution(
                out,
                preferred(holder, "repositoryName/legalBodyName/appellationValue"),
            );
        }
    }
    events(object, out);
    for subject in object.select("objectRelationWrap/subjectWrap/subjectSet/subject") {
        add_concepts(out, Term::Subject, subject.select("subjectConcept"));
        for actor in subject.select("subjectActor/actor") {
            out.add_qualified(
                Term::Subject,
                preferred(actor, "nameActorSet/appellationValue"),
                "",
                &actor.text_of("actorID"),
            );
        }
        for place in subject.all("subjectPlace") {
            add_place(out, place);
        }
    }
}

/// `recordRights` is left out: it is about the metadata.
fn administer(data: Element, out: &mut Derived) {
    // The record's source is often a portal, so the object's own repository comes first.
    add_institution(out, preferred(data, "recordWrap/recordSource/legalBodyName/appellationValue"));
    out.add(Term::IsShownAt, preferred(data, "recordWrap/recordInfoSet/recordInfoLink"));
    let resources = data.select("resourceWrap/resourceSet");
    for resource in &resources {
        let is_small = |one: &Element| {
            pattern!("(?i)thumb|preview|lido00451").is_match(&attribute(*one, "type"))
        };
        let (small, large): (Vec<_>, Vec<_>) =
            resource.all("resourceRepresentation").partition(is_small);
        let link = |ones: &[Element]| {
            joined(ones.iter().take(1).map(|one| one.text_of("linkResource")), "")
        };
        out.add(
            if out.has(Term::IsShownBy) { Term::HasView } else { Term::IsShownBy },
            link(&large),
        );
        if !out.has(Term::Preview) {
            out.add(Term::Preview, link(&small));
        }
    }
    let of_picture =
        resources.iter().take(1).flat_map(|resource| resource.select("rightsResource/rightsType"));
    // For the work, a bare term tells only which kind of right somebody holds.
    let mut of_work = data.select("rightsWorkWrap/rightsWorkSet/rightsType");
    of_work.retain(|kind| resources.is_empty() || !kind.select("conceptID|Concept").is_empty());
    for (key, kind) in of_picture
        .map(|kind| (Term::EdmRights, kind))
        .chain(of_work.into_iter().map(|kind| (Term::Rights, kind)))
    {
        let about = joined(kind.all("Concept").map(|concept| attribute(concept, "about")), "");
        out.add(key, first_filled([kind.text_of("conceptID"), about, preferred(kind, "term")]));
    }
}

fn read(lido: Element, out: &mut Derived) {
    for object in lido.all("descriptiveMetadata") {
        description(object, out);
    }
    for data in lido.all("administrativeMetadata").take(1) {
        administer(data, out);
    }
    out.offer_id(preferred(lido, "lidoRecID"));
}
