//! The spellings by which a field's name is known to mean a term.

use super::Term;
use crate::model::node::same_key;

/// In the order of [`ELEMENTS`].
const CHINESE: [&[&str]; 15] = [
    &["名称", "题名", "标题", "名稱", "題名", "標題"],
    &["创作者", "创建者", "創作者"],
    &["主题", "主題"],
    &["描述"],
    &["出版者"],
    &["其他责任者", "贡献者", "其他責任者", "貢獻者"],
    &["日期"],
    &["类型", "類型"],
    &["格式"],
    &["标识符", "識別碼"],
    &["来源", "來源"],
    &["语种", "语言", "語言"],
    &["关联", "關聯"],
    &["覆盖范围", "时空范围", "涵蓋範圍"],
    &["权限", "權限"],
];

/// German and French, in the order of the elements. Words that may as well name something private,
/// such as Ort, Standort or Bemerkung, are left out.
const TRANSLATED: [&[&str]; 15] = [
    &["titel", "titre", "intitulé"],
    &[
        "urheber",
        "urheberin",
        "autor",
        "autorin",
        "verfasser",
        "fotograf",
        "künstler",
        "créateur",
        "auteur",
        "photographe",
    ],
    &[
        "schlagwort",
        "schlagworte",
        "schlagwörter",
        "stichwort",
        "stichworte",
        "thema",
        "sujet",
        "sujets",
        "mots-clés",
        "mots clés",
        "mot-clé",
    ],
    &["beschreibung", "zusammenfassung", "résumé"],
    &["verlag", "verleger", "éditeur"],
    &["mitwirkende", "mitwirkender", "beteiligte", "contributeur"],
    &["datierung", "datum", "jahr", "laufzeit", "entstehungszeit", "datation", "année"],
    &["typ", "objekttyp", "dokumenttyp", "objektart", "type de document"],
    &["umfang", "maße"],
    &["identifikator", "signatur", "identifiant", "cote"],
    &["quelle"],
    &["sprache", "langue"],
    &["beziehung"],
    &["abdeckung", "ortsbezug", "couverture"],
    &["rechte", "lizenz", "rechtehinweis", "droits"],
];

/// The keys by which a record speaks of itself.
const OWN_KEYS: [&str; 6] = ["id", "sets", "datestamp", "deleted", "oai_identifier", "about"];

pub fn is_own_key(key: &str) -> bool {
    OWN_KEYS.iter().any(|own| same_key(own, key))
}

pub struct Recognised<'k> {
    pub term: Term,
    pub lang: Option<&'k str>,
}

/// A key's name without its `[language]` and its Dublin Core prefix, and whether it had such a
/// prefix.
fn dissect(key: &str) -> (String, Option<&str>, bool) {
    let key = key.trim();
    let (name, lang) = match key.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((name, lang)) => (name, Some(lang)),
        None => (key, None),
    };
    let name = name.trim().to_lowercase();
    let prefixes = ["dcterms", "dct", "dc", "dublin core"];
    match prefixes
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix([':', '.', '_', ' ', '-']))
    {
        Some(rest) => (rest.trim().to_owned(), lang, true),
        None => (name, lang, false),
    }
}

/// The field under which XML readers offer the id that a record carries, for use in a mapping.
pub const RECORD_ID: &str = "record_id";

/// Fields that are neither published nor reported. DSpace keeps submitters' addresses in its
/// provenance.
pub fn is_internal(key: &str) -> bool {
    key == RECORD_ID || dissect(key).0 == "description.provenance"
}

/// These count only where they are asked for, so that an upgrade publishes no further column.
pub fn recognise_translated(key: &str) -> Option<Recognised<'_>> {
    let (name, lang, _) = dissect(key);
    let element =
        TRANSLATED.iter().position(|names| names.iter().any(|known| same_key(known, &name)))?;
    Some(Recognised { term: Term::elements().nth(element)?, lang })
}

pub fn recognise(key: &str) -> Option<Recognised<'_>> {
    if let Some(term) = element_named(key) {
        return Some(Recognised { term, lang: None });
    }
    if is_own_key(key) || is_internal(key) {
        return None;
    }
    let (name, lang, prefixed) = dissect(key);
    let singular = name.strip_suffix("(s)").or(name.strip_suffix('s')).unwrap_or(&name);
    let chinese = || {
        CHINESE
            .iter()
            .position(|names| names.contains(&&*name))
            .and_then(|at| Term::elements().nth(at))
    };
    let refined = || match (
        name.strip_prefix("edm").and_then(|rest| rest.strip_prefix([':', '.', '_'])),
        name.split_once('.'),
    ) {
        (Some(local), _) => refinement_named("edm:", local),
        (None, _) if !prefixed => None,
        (None, Some(("contributor", "author"))) => Some(Term::Creator),
        (None, Some((element, qualifier))) => {
            let plain = element_named(element)?;
            Some(
                refinement_named("dcterms:", qualifier)
                    .filter(|term| term.is(plain))
                    .unwrap_or(plain),
            )
        }
        (None, None) => refinement_named("dcterms:", &name),
    };
    let term = element_named(&name)
        .or_else(|| element_named(singular))
        .or_else(chinese)
        .or_else(refined)?;
    Some(Recognised { term, lang })
}

fn element_named(name: &str) -> Option<Term> {
    Term::elements().find(|element| element.name().eq_ignore_ascii_case(name))
}

fn refinement_named(prefix: &str, name: &str) -> Option<Term> {
    let name = name.replace([' ', '_', '-'], "");
    let is_meant = |term: &Term| {
        term.name().strip_prefix(prefix).is_some_and(|local| local.eq_ignore_ascii_case(&name))
    };
    Term::ALL.iter().copied().find(is_meant)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(key: &str) -> Option<String> {
        let found = recognise(key)?;
        let name = found.term.name();
        Some(found.lang.map_or(name.to_owned(), |lang| format!("{name}@{lang}")))
    }

    #[test]
    fn usual_spellings_are_known() {
        for (key, term) in [
            (" Subjects ", "subject"),
            ("dc.title[en_US]", "title@en_US"),
            ("dc.contributor.author", "creator"),
            ("dc.date.issued", "dcterms:issued"),
            ("dc.date.spatial", "date"),
            ("edm_isShownAt", "edm:isShownAt"),
            ("其他责任者", "contributor"),
        ] {
            assert_eq!(meaning(key).as_deref(), Some(term), "{key}");
        }
    }

    #[test]
    fn a_refinement_needs_its_prefix_and_internal_fields_mean_nothing() {
        for key in ["provenance", "created", "dc.description.provenance", "sets", "xml:title"] {
            assert_eq!(meaning(key), None, "{key}");
        }
    }
}
