//! Both kinds of Dublin Core are a root with an element for each statement.

use crate::model::protocol::Format;
use crate::model::protocol::format::{
    DC_NAMESPACE, DCTERMS_NAMESPACE, EDM_NAMESPACE, OAI_DC, OAI_QDC,
};
use crate::model::record::{Canonical, Payload};
use crate::model::statement::Served;
use crate::model::term::Term;
use crate::plumbing::xml::{WriteXml, written};
use foldhash::{HashSet, HashSetExt};
use std::sync::LazyLock;

struct Root {
    name: &'static str,
    start_tag: String,
}

static SIMPLE: LazyLock<Root> = LazyLock::new(|| {
    Root::new(
        "oai_dc:dc",
        &OAI_DC,
        &[("xmlns:oai_dc", &OAI_DC.namespace), ("xmlns:dc", DC_NAMESPACE)],
    )
});

static QUALIFIED: LazyLock<Root> = LazyLock::new(|| {
    let declarations = [
        ("xmlns:oai_qdc", &*OAI_QDC.namespace),
        ("xmlns:dc", DC_NAMESPACE),
        ("xmlns:dcterms", DCTERMS_NAMESPACE),
        ("xmlns:edm", EDM_NAMESPACE),
    ];
    Root::new("oai_qdc:qualifieddc", &OAI_QDC, &declarations)
});

impl Root {
    fn new(name: &'static str, format: &Format, declarations: &[(&str, &str)]) -> Self {
        Self {
            name,
            start_tag: written(|xml| {
                xml.open_root(name, declarations, &format.namespace, &format.schema)
            }),
        }
    }

    /// `served_as` gives the term that stands for another in this format, if one does.
    fn around(&self, statements: &[Served], served_as: fn(Term) -> Option<Term>) -> Payload {
        let size: usize = statements.iter().map(|statement| statement.text.len() + 40).sum();
        let mut xml = String::with_capacity(self.start_tag.len() + size + 40);
        let mut form = Canonical::with_capacity(size);
        let mut seen = HashSet::with_capacity(statements.len());
        xml.raw(&self.start_tag);
        for Served { term, text, lang, .. } in statements {
            let Some(term) = served_as(*term) else { continue };
            // No element says the same thing twice, even where two terms fold into it.
            if !seen.insert((term, text, lang)) {
                continue;
            }
            xml.begin_tag(term.prefixed(), &[]);
            form.part(b'E', term.name());
            if let Some(lang) = lang {
                xml.attribute("xml:lang", lang);
                form.part(b'L', lang);
            }
            xml.raw(">").text(text).close(term.prefixed());
            form.part(b'T', &**text);
        }
        Payload::new(xml.close(self.name), &form)
    }
}

/// In oai_dc a refinement folds into its element.
pub fn simple(statements: &[Served]) -> Payload {
    SIMPLE.around(statements, Term::element)
}

/// oai_qdc keeps refinements and EDM's links.
pub fn qualified(statements: &[Served]) -> Payload {
    QUALIFIED.around(statements, Some)
}

/// A record of one element, as descriptions and rights use it.
pub fn with_one(term: Term, text: &str) -> String {
    written(|xml| xml.raw(&SIMPLE.start_tag).element(term.prefixed(), text).close(SIMPLE.name))
}
