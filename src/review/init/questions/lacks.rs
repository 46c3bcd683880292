//! For what the aggregators miss. These questions stop no build.

use super::question::{Answer, Question};
use crate::model::problem::counted;
use crate::model::term::Term;
use crate::review::aggregators::Verdict;
use crate::review::init::draft::Draft;
use crate::review::init::gaps::Gap;
use crate::review::init::links;
use std::collections::{BTreeMap, BTreeSet};

/// The answers that are offered for a gap.
pub fn choices(gap: Gap) -> &'static [&'static str] {
    match gap {
        Gap::Rights => &[
            "Copyright Not Evaluated",
            "In Copyright",
            "In Copyright - Educational Use Permitted",
            "No Copyright - United States",
            "No Known Copyright",
            "Public Domain Mark",
            "CC0",
            "CC BY 4.0",
            "CC BY-SA 4.0",
            "CC BY-NC 4.0",
            "CC BY-NC-SA 4.0",
            "CC BY-ND 4.0",
            "CC BY-NC-ND 4.0",
        ],
        Gap::EuropeanaRights => &["Copyright Not Evaluated", "In Copyright"],
        Gap::Access => &["open access", "restricted access", "metadata only access"],
        Gap::Type => &[
            "Photograph",
            "Postcard",
            "Map",
            "Image",
            "Letter",
            "Book",
            "Journal article",
            "Report",
            "Text",
            "Sound",
            "Moving image",
            "Physical object",
        ],
        Gap::Language => &["undetermined"],
        Gap::TextLanguage | Gap::ItemUrl | Gap::FileUrl => &[],
    }
}

fn about_gap(gap: Gap, count: usize, draft: &Draft) -> Question {
    let records = counted(count, "record");
    let question = match gap {
        Gap::Rights => format!("Who may use the items that state no rights ({records})?"),
        Gap::EuropeanaRights => format!(
            "Europeana does not take the rights of {records}. What is it to be told beside them?"
        ),
        Gap::Access => format!("Who may see the items, where nothing says so ({records})?"),
        Gap::Type => format!("What kind of thing are the items without a type ({records})?"),
        Gap::Language => format!("In which language are the texts that name none ({records})?"),
        Gap::TextLanguage => "In which language are the records written?".into(),
        Gap::ItemUrl => format!(
            "Where are the pages of the {records} without a link? Write it like \
             https://example.org/items/{{id}}."
        ),
        Gap::FileUrl => format!(
            "Where are the files of {records} on the web? Write it like \
             https://example.org/scans/{{file}}. If they are only on this computer, give their \
             folder with --scans."
        ),
    };
    let answer = |text: &&str| Some(Answer::new(text, *text, gap.filled(text, draft).ok()?));
    let answers = choices(gap).iter().filter_map(answer).collect();
    let mut question = Question::open(gap.name(), question, answers).stopping_nothing();
    // Only "undetermined" is true of any record.
    question.proposed = (gap == Gap::Language).then_some(0);
    question.flag = Some(gap);
    question
}

/// An answer for all records holds whatever the aggregators miss today.
pub fn by_id(id: &str, draft: &Draft) -> Option<Question> {
    let gap: Gap = serde_json::from_value(id.into()).ok()?;
    let items = draft.trial().sources.findings.items.iter();
    let lacking =
        items.filter(|item| gap.term().is_some_and(|term| links::is_lacking(draft, item, term)));
    Some(about_gap(gap, lacking.count(), draft))
}

/// For what the aggregators miss, and for files that are named only by their paths.
pub fn questions(draft: &Draft, verdicts: &[Verdict]) -> Vec<Question> {
    let (items, mut lacking) =
        (&draft.trial().sources.findings.items, BTreeMap::<_, BTreeSet<_>>::new());
    for (item, judgement) in verdicts.iter().flat_map(|verdict| items.iter().zip(&verdict.records))
    {
        for term in judgement.refusals.iter().filter_map(|refusal| refusal.term) {
            if let Some(gap) = Gap::for_term(term)
                .filter(|gap| *gap == Gap::EuropeanaRights || links::is_lacking(draft, item, term))
            {
                lacking.entry(gap).or_default().insert(&item.identifier);
            }
        }
    }
    for number in 0..draft.config().sources.len() {
        let mut without = items
            .iter()
            .filter(|item| {
                item.group == Some(number) && links::is_lacking(draft, item, Term::IsShownBy)
            })
            .peekable();
        let has_paths = || {
            links::has_relative_files(draft, number)
                || links::paths_of(draft, number).iter().any(|paths| paths.term == Term::IsShownBy)
        };
        if without.peek().is_some() && has_paths() {
            lacking.entry(Gap::FileUrl).or_default().extend(without.map(|item| &item.identifier));
        }
    }
    if draft.config().scans.are_published() {
        lacking.remove(&Gap::FileUrl);
    }
    lacking.into_iter().map(|(gap, records)| about_gap(gap, records.len(), draft)).collect()
}
