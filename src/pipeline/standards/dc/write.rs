//! Both kinds of Dublin Core are a root with an element for each statement.

use crate::model::dublin_core::{DublinCore, Element, Root};
use crate::model::protocol::Format;
use crate::model::protocol::format::{
    DC_NAMESPACE, DCTERMS_NAMESPACE, EDM_NAMESPACE, OAI_DC, OAI_QDC,
};
use crate::model::record::Payload;
use crate::model::statement::Served;
use crate::model::term::Term;
use crate::plumbing::xml::{WriteXml, written};
use foldhash::{HashSet, HashSetExt};
use std::sync::LazyLock;

static SIMPLE: LazyLock<Root> = LazyLock::new(|| {
    root("oai_dc:dc", &OAI_DC, &[("xmlns:oai_dc", &OAI_DC.namespace), ("xmlns:dc", DC_NAMESPACE)])
});

static QUALIFIED: LazyLock<Root> = LazyLock::new(|| {
    let declarations = [
        ("xmlns:oai_qdc", &*OAI_QDC.namespace),
        ("xmlns:dc", DC_NAMESPACE),
        ("xmlns:dcterms", DCTERMS_NAMESPACE),
        ("xmlns:edm", EDM_NAMESPACE),
    ];
    root("oai_qdc:qualifieddc", &OAI_QDC, &declarations)
});

fn root(name: &'static str, format: &Format, declarations: &[(&str, &str)]) -> Root {
    Root {
        name,
        start_tag: written(|xml| {
            xml.open_root(name, declarations, &format.namespace, &format.schema)
        }),
    }
}

/// `served_as` gives the term that stands for another in this format, if one does.
fn payload(
    root: &'static Root,
    statements: &[Served],
    served_as: fn(&Served) -> Option<Term>,
) -> Payload {
    let mut elements = Vec::with_capacity(statements.len());
    let mut seen = HashSet::with_capacity(statements.len());
    for statement @ Served { text, lang, .. } in statements {
        let Some(term) = served_as(statement) else { continue };
        let element = Element { term, lang: *lang, text };
        // No element says the same thing twice, even where two terms fold into it.
        if seen.insert(element) {
            elements.push(element);
        }
    }
    Payload::of_dublin_core(DublinCore::new(root, &elements))
}

/// In oai_dc a refinement folds into its element. The site's own file and thumbnail, which alone
/// say what they lead to, become the last identifiers, where hubs look for them.
pub fn simple(statements: &[Served]) -> Payload {
    payload(&SIMPLE, statements, |one| match one.leads_to {
        Some(_) if one.term.is_file() => Some(Term::Identifier),
        _ => one.term.element(),
    })
}

/// oai_qdc keeps refinements and EDM's links.
pub fn qualified(statements: &[Served]) -> Payload {
    payload(&QUALIFIED, statements, |one| Some(one.term))
}

/// A record of one element, as descriptions and rights use it.
pub fn with_one(term: Term, text: &str) -> String {
    written(|xml| xml.raw(&SIMPLE.start_tag).element(term.prefixed(), text).close(SIMPLE.name))
}
