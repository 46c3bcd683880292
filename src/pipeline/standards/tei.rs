//! TEI P5. There is no official crosswalk for its header; this follows the TEI in Libraries
//! guidelines.

use super::marks::{Mark, Marks, states};
use super::text::{attribute, first_filled, is_read, joined, words};
use super::{Derived, Standard};
use crate::model::protocol::Format;
use crate::model::term::Term;
use crate::plumbing::xml::{Element, Tree};

static FORMATS: [Format; 1] = [Format::new(
    "tei",
    "http://www.tei-c.org/ns/1.0",
    "https://tei-c.org/release/xml/tei/custom/schema/xsd/tei_all.xsd",
)];

pub struct Tei;

impl Standard for Tei {
    fn formats(&self) -> &'static [Format] {
        &FORMATS
    }

    fn xml_endings(&self) -> &'static [&'static str] {
        &["tei"]
    }

    fn collections(&self) -> &'static [&'static str] {
        &["teiCorpus"]
    }

    fn is_preamble(&self, element: Element) -> bool {
        element.name() == "teiHeader"
    }

    fn marks(&self) -> Option<&dyn Marks> {
        Some(self)
    }

    fn describe(&self, record: Element, out: &mut Derived) {
        read(record, out);
    }
}

impl Marks for Tei {
    fn mark(&self, element: Element) -> Option<Mark> {
        let has_status = |status| {
            element.name() == "TEI"
                && states(element, "teiHeader/revisionDesc", "status", &[status])
        };
        if has_status("embargoed") {
            Some(Mark::Suppressed)
        } else if has_status("withdrawn") {
            Some(Mark::Deleted)
        } else {
            None
        }
    }

    /// TEI lets nearly everything be empty, but not missing.
    fn least_children(&self, element: Element) -> Option<usize> {
        let is_tei = element.tag_name().namespace() == Some(&FORMATS[0].namespace);
        (is_tei && element.name() != "notesStmt").then_some(0)
    }
}

/// A person as `Surname, Forename` where the parts are marked, and without any identifiers.
fn person(holder: Element) -> String {
    let name = holder.select("persName|orgName|name").first().copied().unwrap_or(holder);
    let parts = |path| joined(name.select(path).into_iter().map(words), " ");
    let unmarked = name
        .children()
        .filter(|part| {
            !matches!(part.name(), "idno" | "email" | "affiliation" | "note") && is_read(*part)
        })
        .map(words);
    match parts("surname") {
        surname if surname.is_empty() => joined(unmarked, " "),
        surname => joined([surname, parts("forename|nameLink")], ", "),
    }
}

fn date(element: Element) -> String {
    let span = |from, to| match [attribute(element, from), attribute(element, to)] {
        [from, to] if from.is_empty() && to.is_empty() => String::new(),
        ends => ends.map(|end| first_filled([end, "..".into()])).join("/"),
    };
    first_filled([
        attribute(element, "when"),
        span("from", "to"),
        span("notBefore", "notAfter"),
        words(element),
    ])
}

/// A citation's parts, which are marked up and not punctuated.
fn citation(source: Element) -> String {
    let is_kept = |text: &Element| {
        text.ancestors().skip(1).take_while(|holder| *holder != source).all(is_read)
    };
    joined(source.descendants().filter(Element::is_text).filter(is_kept).map(words), " ")
}

/// Fills in what the header leaves to the description of the manuscript.
fn manuscript(description: Element, out: &mut Derived) {
    let first_found = |paths: &[&str]| {
        paths
            .iter()
            .map(|path| description.select(path))
            .find(|found| {
                found.iter().any(|part| !words(*part).is_empty() || part.attributes().len() > 0)
            })
            .unwrap_or_default()
    };
    let shelfmark =
        joined(description.select("msIdentifier/idno").into_iter().take(1).map(words), "");
    let holder = description
        .select("msIdentifier/settlement|institution|repository|collection")
        .into_iter()
        .map(words);
    let cited = joined(holder.chain([shelfmark.clone()]), ", ");
    if !out.has(Term::Title) {
        let titles = first_found(&[
            "head/title",
            "head",
            "msIdentifier/msName",
            "msContents/msItem|msItemStruct/title",
        ]);
        for title in titles {
            out.add(Term::Title, words(title));
        }
    }
    if !out.has(Term::Title) {
        out.add(Term::Title, cited.clone());
    }
    if !out.has(Term::Creator) {
        for author in description.select("msContents/msItem|msItemStruct/author") {
            out.add(Term::Creator, person(author));
        }
    }
    let origin = description.select("head").into_iter().chain(description.select("history/origin"));
    let origin: Vec<_> = origin.flat_map(|part| part.descendants()).collect();
    if !out.has(Term::Created) {
        for when in origin.iter().filter(|part| part.name() == "origDate") {
            out.add(Term::Created, date(*when));
        }
    }
    for place in origin.iter().filter(|part| part.name() == "origPlace") {
        out.add(Term::Spatial, words(*place));
    }
    if !out.has(Term::Language) {
        let languages =
            first_found(&["msContents/textLang", "msContents/msItem/textLang", "head/textLang"]);
        for language in languages {
            out.add(
                Term::Language,
                first_filled([attribute(language, "mainLang"), words(language)]),
            )
        }
    }
    out.copy(
        description,
        &[(Term::Abstract, "msContents/summary"), (Term::Description, "head/note")],
    );
    out.add(Term::Identifier, shelfmark);
    out.add(Term::Source, cited);
}

fn read(tei: Element, out: &mut Derived) {
    let at = |path: &str| tei.select(&format!("teiHeader/{path}"));
    for title in at("fileDesc/titleStmt/title") {
        let is_main =
            matches!(title.attribute("type"), None | Some("main")) || !out.has(Term::Title);
        out.add(if is_main { Term::Title } else { Term::Alternative }, words(title));
    }
    for author in at("fileDesc/titleStmt/author") {
        out.add(Term::Creator, person(author));
    }
    let helpers = at("fileDesc/titleStmt/editor")
        .into_iter()
        .chain(at("fileDesc/titleStmt/respStmt/persName|orgName|name"));
    for helper in helpers {
        out.add(Term::Contributor, person(helper));
    }
    for body in at("fileDesc/publicationStmt/publisher|distributor|authority") {
        out.add(Term::Publisher, person(body));
    }
    for when in at("profileDesc/creation/date") {
        out.add(Term::Created, date(when));
    }
    for when in at("fileDesc/publicationStmt/date") {
        out.add(Term::Issued, date(when));
    }
    for event in tei.select("standOff/listEvent/event") {
        match event.attribute("type") {
            Some("written") => out.add(Term::Created, date(event)),
            Some("print") => out.add(Term::Issued, date(event)),
            _ => {}
        }
    }
    for terms in at("fileDesc/publicationStmt/availability") {
        for licence in terms.all("licence") {
            let links = licence.descendants().map(|part| attribute(part, "target"));
            out.add(
                Term::Rights,
                first_filled([
                    links.into_iter().find(|link| !link.is_empty()).unwrap_or_default(),
                    words(licence),
                ]),
            );
        }
        out.copy(terms, &[(Term::Rights, "p")]);
    }
    for source in at("fileDesc/sourceDesc/bibl|biblStruct|biblFull") {
        out.add(Term::Source, citation(source));
    }
    for language in at("profileDesc/langUsage/language") {
        out.add(Term::Language, first_filled([attribute(language, "ident"), words(language)]))
    }
    for description in at("fileDesc/sourceDesc/msDesc") {
        manuscript(description, out);
    }
    if !out.has(Term::Language) {
        for holder in [tei].into_iter().chain(tei.child("text")) {
            out.add(Term::Language, attribute(holder, "lang"));
        }
    }
    out.copy(
        tei,
        &[
            (Term::Subject, "teiHeader/profileDesc/textClass/keywords/term"),
            (Term::Subject, "teiHeader/profileDesc/textClass/keywords/list/item"),
            (Term::Abstract, "teiHeader/profileDesc/abstract"),
            (Term::Description, "teiHeader/fileDesc/notesStmt/note"),
            (Term::IsPartOf, "teiHeader/fileDesc/seriesStmt/title"),
            (Term::Identifier, "teiHeader/fileDesc/publicationStmt/idno"),
        ],
    );
    out.add(Term::Type, "Text".into());
    out.offer_id(attribute(tei, "id"));
    for id in at("fileDesc/publicationStmt/idno") {
        out.offer_id(id.content());
    }
}
