//! One statement in its normal form.

use crate::model::item::Statement;
use crate::model::term::Term;
use crate::model::values::{
    Access, Date, DateReading, DayOrder, Language, Medium, ResourceType, Rights, is_link,
    is_media_type, read_dates, web_address,
};
use crate::plumbing::markup;
use crate::plumbing::xml::{find_forbidden_char, is_xml_char};

/// What could not be understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Date,
    DayOrMonth,
    Language,
    Type,
    Rights,
}

/// A list of dates or languages gives several statements, and "undated" none.
pub fn normal_forms(
    statement: &Statement,
    order: Option<DayOrder>,
) -> (Vec<Statement>, Option<Doubt>) {
    let plain = without_markup(statement);
    if plain.text.is_empty() {
        return (Vec::new(), None);
    }
    let understood = match plain.term.element() {
        Some(Term::Date) => dates(&plain, order),
        Some(Term::Language) => languages(&plain),
        Some(Term::Type) => kind(&plain),
        Some(Term::Rights) => rights(&plain),
        _ => return (vec![plain], None),
    };
    understood.map_or_else(|doubt| (vec![plain], Some(doubt)), |normal| (normal, None))
}

fn with_text(statement: &Statement, text: &str) -> Statement {
    Statement { text: text.into(), lang: None, ..statement.clone() }
}

fn without_markup(statement: &Statement) -> Statement {
    let mut plain = statement.clone();
    if let Some((label, address)) = markup::sole_link(&statement.text) {
        let is_rights = statement.is(Term::Rights) && Rights::parse(&address).is_some();
        let address = web_address(&address);
        match address {
            Some(address) if statement.term.wants_link() || is_rights || label.is_empty() => {
                plain.text = address.into()
            }
            _ => {
                plain.text = label.into();
                plain.details_mut().authority =
                    address.or(statement.authority().map(str::to_owned));
            }
        }
    } else if !is_link(&statement.text) {
        plain.text = markup::to_text(&statement.text).into();
    }
    // An entity may stand for a character that XML forbids.
    if find_forbidden_char(&plain.text).is_some() {
        plain.text = plain.text.replace(|c| !is_xml_char(c), "").into();
    }
    plain
}

fn dates(statement: &Statement, order: Option<DayOrder>) -> Result<Vec<Statement>, Doubt> {
    // OpenAIRE's way to say when an embargo ends.
    if statement.text.starts_with("info:eu-repo/date/") {
        return Ok(vec![statement.clone()]);
    }
    let dates = match read_dates(&statement.text, order) {
        DateReading::Dates(dates) => dates,
        DateReading::Ambiguous => return Err(Doubt::DayOrMonth),
        DateReading::Unknown => return Err(Doubt::Date),
    };
    let is_alone = dates.len() == 1;
    let normal = |date: Date| {
        let mut normal = with_text(statement, &date.to_string());
        let label = if is_alone { &statement.text } else { &normal.text }.to_string();
        normal.details_mut().date = Some((date, label));
        normal
    };
    Ok(dates.into_iter().map(normal).collect())
}

fn languages(statement: &Statement) -> Result<Vec<Statement>, Doubt> {
    let languages = Language::all_in(&statement.text).ok_or(Doubt::Language)?;
    Ok(languages.iter().map(|language| with_text(statement, language.code())).collect())
}

/// A local term stays as it is, and gains DCMI's later.
fn kind(statement: &Statement) -> Result<Vec<Statement>, Doubt> {
    if statement.is(Term::EdmType) {
        return Ok(vec![with_text(
            statement,
            Medium::parse(&statement.text).ok_or(Doubt::Type)?.name(),
        )]);
    }
    let kind = ResourceType::parse(&statement.text).ok_or(Doubt::Type)?;
    Ok(vec![if kind.is_spelt_as(&statement.text) {
        with_text(statement, kind.dcmi)
    } else {
        statement.clone()
    }])
}

fn rights(statement: &Statement) -> Result<Vec<Statement>, Doubt> {
    let text = &statement.text;
    match (Rights::parse(text), Rights::cited_in(text)) {
        (Some(rights), _) => Ok(vec![with_text(statement, &rights.uri)]),
        (None, Some(cited)) => Ok(vec![statement.clone(), with_text(statement, &cited.uri)]),
        (None, None) => Access::parse(text).map(|_| vec![statement.clone()]).ok_or(Doubt::Rights),
    }
}

pub fn is_dcmi_type(statement: &Statement) -> bool {
    statement.is(Term::Type)
        && ResourceType::parse(&statement.text).is_some_and(|kind| *statement.text == *kind.dcmi)
}

/// Whether the value is words in some language, and not a name, a code or an address.
pub fn is_prose(statement: &Statement) -> bool {
    let element = statement.term.broadest();
    let has_words = [
        Term::Title,
        Term::Subject,
        Term::Description,
        Term::Type,
        Term::Format,
        Term::Source,
        Term::Relation,
        Term::Coverage,
        Term::Rights,
        Term::Provenance,
        Term::Audience,
    ];
    let text = &statement.text;
    let is_code = is_link(text)
        || text.starts_with("info:")
        || (statement.is(Term::Format) && is_media_type(text))
        || statement.is(Term::EdmType);
    has_words.contains(&element) && !is_code
}
