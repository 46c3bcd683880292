//! LIDO 1.0 and 1.1. Only the making of an object names its creators: its other events name sellers
//! and donors.

use super::text::{attribute, first_filled, joined, words};
use super::{Derived, Standard};
use crate::model::protocol::Format;
use crate::model::row::Export;
use crate::model::term::Term;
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
    if !out.has(Term::Publisher) {
        out.add(Term::Publisher, name.clone());
        out.add(Term::DataProvider, name);
    }
}

fn is_making(event: &Element) -> bool {
    let making = pattern!(&{
        let words = vocabulary::list(|words| &words.catalogues.making).map(regex::escape);
        // These are production, creation, design and publication in LIDO's terminology.
        format!("(?i){}|lido00(?:007|012|224|228)", vocabulary::any_of(words))
    });
    event.select("eventType").into_iter().any(|kind| {
        making.is_match(&kind.content())
            || kind.descendants().any(|part| making.is_match(&attribute(part, "about")))
    })
}

fn making(event: Element, out: &mut Derived) {
    for actor in event.select("eventActor") {
        let name = first_filled([
            preferred(actor, "actorInRole/actor/nameActorSet/appellationValue"),
            actor.text_of("displayActorInRole"),
        ]);
        out.add_qualified(
            Term::Creator,
            name,
            &preferred(actor, "actorInRole/roleActor/term"),
            &preferred(actor, "actorInRole/actor/actorID"),
        );
    }
    for date in event.select("eventDate") {
        let range = match ["date/earliestDate", "date/latestDate"].map(|path| preferred(date, path))
        {
            [first, last] if first == last => first,
            ends => ends.map(|end| first_filled([end, "..".into()])).join("/"),
        };
        out.add(Term::Created, first_filled([range, date.text_of("displayDate")]));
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
    for event in object.select("eventWrap/eventSet/event").into_iter().filter(is_making) {
        making(event, out);
    }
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
