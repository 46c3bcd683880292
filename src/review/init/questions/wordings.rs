//! For the records' own words about rights, which no aggregator understands. Each wording has its
//! own question, since "Ask us" and "Out of copyright" need different answers.

use super::lacks;
use super::question::{Answer, Question, about, id_of};
use crate::model::config::{AS_TYPED, Wording};
use crate::model::outline::name_hash;
use crate::model::problem::{counted, quoted};
use crate::model::values::Rights;
use crate::pipeline::standards::description::Description;
use crate::review::init::draft::Draft;
use crate::review::init::gaps::Gap;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// The commonest are asked about first, and the next ones once those are answered.
const AT_ONCE: usize = 12;
const LONGEST_ID: usize = 40;

/// Each wording with its question's id and the number of its records, the commonest first.
fn wordings(draft: &Draft) -> Vec<(String, String, usize)> {
    let (config, mut counts) = (draft.config(), BTreeMap::<String, (String, usize)>::new());
    for listed in &config.rights_wordings {
        counts.insert(listed.text.to_lowercase(), (listed.text.clone(), 0));
    }
    for item in &draft.trial().sources.findings.items {
        for text in Description::new(item, config).wordings() {
            counts.entry(text.to_lowercase()).or_insert_with(|| (text.to_owned(), 0)).1 += 1;
        }
    }
    let short = |text: &str| id_of(text).chars().take(LONGEST_ID).collect::<String>();
    let mut uses = HashMap::<_, usize>::new();
    for key in counts.keys() {
        *uses.entry(short(key)).or_default() += 1;
    }
    let mut all = Vec::new();
    for (key, (text, count)) in counts {
        let mut name = short(&key);
        if name.is_empty() || uses[&name] > 1 {
            name += &format!(" {:08x}", name_hash(&key));
        }
        all.push((about("rights", &name), text, count));
    }
    all.sort_by_key(|(_, _, count)| Reverse(*count));
    all
}

fn question((id, text, count): (String, String, usize)) -> Question {
    let (mut choices, mut wanted) = (Rights::versions_of(&text), "Which version is meant?");
    if choices.is_empty() {
        choices.extend(lacks::choices(Gap::Rights).iter().filter_map(|label| Rights::parse(label)));
        wanted = "Which statement says the same?";
    }
    let answer = |rights: Option<Rights>| {
        let name = rights.as_ref().map_or(AS_TYPED.to_owned(), |own| own.label.clone());
        let label = if rights.is_some() { &name } else { "None: leave it as typed" };
        let wording = Wording { text: text.clone(), rights };
        Answer::new(
            &name,
            label,
            Arc::new(move |config| {
                config.rights_wordings.retain(|listed| !listed.is(&wording.text));
                config.rights_wordings.push(wording.clone());
            }),
        )
    };
    let answers = choices.into_iter().map(Some).chain([None]).map(answer).collect();
    let question =
        format!("The rights of {} say {}. {wanted}", counted(count, "record"), quoted(&text));
    Question::open(id, question, answers).stopping_nothing()
}

/// Only the generated formats need a statement.
pub fn questions(draft: &Draft) -> Vec<Question> {
    let config = draft.config();
    if config.generate.is_empty() {
        return Vec::new();
    }
    let mut open = wordings(draft);
    open.retain(|(_, text, _)| !config.rights_wordings.iter().any(|listed| listed.is(text)));
    open.into_iter().take(AT_ONCE).map(question).collect()
}

pub fn by_id(id: &str, draft: &Draft) -> Option<Question> {
    id.strip_prefix("rights:")?;
    wordings(draft).into_iter().find(|(own, ..)| own == id).map(question)
}
