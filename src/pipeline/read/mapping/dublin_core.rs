//! Writes statements as oai_dc or oai_qdc.

use super::Term;
use super::html::{html_to_text, looks_like_html};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::protocol::format::{
    DC_NAMESPACE, DCTERMS_NAMESPACE, EDM_NAMESPACE, OAI_DC, OAI_QDC,
};
use crate::model::protocol::{Format, XSI_NAMESPACE, find_forbidden_char, is_xml_char};
use crate::pipeline::read::record::{Canonical, Payload};
use crate::pipeline::read::xml::{forbidden_character, push_text};
use std::borrow::Cow;
use std::sync::LazyLock;

pub struct Statement<'r> {
    pub term: Term,
    pub text: Cow<'r, str>,
    pub lang: Option<&'r str>,
    /// The text is HTML, to be reduced.
    pub html: bool,
    pub line: usize,
}

fn root(Format { prefix, namespace, schema }: &Format, name: &str, more: &str) -> String {
    let declarations = format!(
        r#"xmlns:{prefix}="{namespace}" xmlns:dc="{DC_NAMESPACE}"{more} xmlns:xsi="{XSI_NAMESPACE}""#
    );
    format!(r#"<{prefix}:{name} {declarations} xsi:schemaLocation="{namespace} {schema}">"#)
}

pub static OAI_DC_ROOT: LazyLock<String> = LazyLock::new(|| root(&OAI_DC, "dc", ""));
static OAI_QDC_ROOT: LazyLock<String> = LazyLock::new(|| {
    root(
        &OAI_QDC,
        "qualifieddc",
        &format!(r#" xmlns:dcterms="{DCTERMS_NAMESPACE}" xmlns:edm="{EDM_NAMESPACE}""#),
    )
});

fn is_language_tag(tag: &str) -> bool {
    let mut parts = tag.split(['-', '_']);
    let fits = |part: &str, allowed: fn(&u8) -> bool| {
        (1..=8).contains(&part.len()) && part.as_bytes().iter().all(allowed)
    };
    parts.next().is_some_and(|first| fits(first, u8::is_ascii_alphabetic))
        && parts.all(|part| fits(part, u8::is_ascii_alphanumeric))
}

/// Leaves only what XML can carry, and warns of whatever that costs.
pub fn clean(statements: &mut Vec<Statement>, problems: &mut Vec<Problem>) {
    statements.retain_mut(|Statement { term, text, lang, html, line }| {
        let name = term.refinement().or(term.element()).unwrap_or_default();
        if *html {
            *text = html_to_text(text).into();
        } else if looks_like_html(text) {
            let fix = "It is served as text, tags and all. Set `html: true` under `sources` to \
                       keep only the words.";
            problems.push(
                Problem::warning(Topic::HtmlInAValue, format!("{name} holds HTML tags"), fix)
                    .on_line(*line),
            );
        }
        if let Some(offset) = find_forbidden_char(text) {
            problems.push(
                forbidden_character(text[offset..].chars().next().map_or(0, u32::from), name)
                    .on_line(*line),
            );
            *text = text.replace(|c| !is_xml_char(c), "").trim().to_owned().into();
        }
        if text.contains('\r') {
            *text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        // DSpace writes * for any language.
        if let Some(tag) =
            lang.take_if(|tag| !is_language_tag(tag)).filter(|tag| !matches!(*tag, "" | "*"))
        {
            let cause =
                format!("{} is no language code, so {name} is served without one", quoted(tag));
            problems.push(
                Problem::warning(
                    Topic::LanguageCode,
                    cause,
                    "Write a code such as en, de or zh-Hans.",
                )
                .on_line(*line),
            );
        }
        !text.is_empty()
    });
}

fn write(
    statements: &[Statement],
    open: &str,
    close: &str,
    name: impl Fn(Term) -> Option<(&'static str, &'static str)>,
) -> Payload {
    let size: usize = statements.iter().map(|statement| statement.text.len() + 40).sum();
    let (mut xml, mut form) =
        (String::with_capacity(open.len() + size + close.len()), Canonical::with_capacity(size));
    xml.push_str(open);
    for statement in statements {
        let Some((prefix, name)) = name(statement.term) else { continue };
        xml.extend(["<", prefix, name]);
        form.part(b'E', name);
        if let Some(lang) = statement.lang {
            let lang = lang.replace('_', "-");
            xml.extend([" xml:lang=\"", &lang, "\""]);
            form.part(b'L', lang);
        }
        xml.push('>');
        push_text(&mut xml, &statement.text);
        form.part(b'T', &*statement.text);
        xml.extend(["</", prefix, name, ">"]);
    }
    xml.push_str(close);
    Payload { xml: xml.as_str().into(), hash: form.hash(), xml_ids: Box::default() }
}

pub fn simple(statements: &[Statement]) -> Payload {
    write(statements, &OAI_DC_ROOT, "</oai_dc:dc>", |term| Some(("dc:", term.element()?)))
}

pub fn qualified(statements: &[Statement]) -> Payload {
    let name = |term: Term| {
        term.refinement().map(|name| ("", name)).or(term.element().map(|name| ("dc:", name)))
    };
    write(statements, &OAI_QDC_ROOT, "</oai_qdc:qualifieddc>", name)
}
