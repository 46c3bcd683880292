//! What the page's catalogue keeps of an item, whose statements are freed once its records are
//! written.

use super::statement::Served;
use super::term::Term;
use super::values::is_link;

const LONGEST_LABEL: usize = 300;

/// It holds only what oai_dc says too.
#[derive(Clone)]
pub struct Card {
    pub title: Option<Box<str>>,
    /// The title's language.
    pub lang: Box<str>,
    /// The first creator and the first date.
    pub byline: Box<str>,
    /// Every text that a search looks in, each on a line.
    pub searched: Box<str>,
}

impl Card {
    pub fn of(statements: &[Served]) -> Self {
        let first = |term| statements.iter().find(|statement| statement.is(term));
        let byline: Vec<_> = [Term::Creator, Term::Date]
            .into_iter()
            .filter_map(first)
            .map(|one| shortened(&one.text))
            .collect();
        // Nobody searches for the words in a licence's address.
        let is_searched = |one: &&Served| {
            one.term.element().is_some() && !(one.is(Term::Rights) && is_link(&one.text))
        };
        let searched: Vec<_> =
            statements.iter().filter(is_searched).map(|one| &*one.text).collect();
        Self {
            title: first(Term::Title).map(|title| shortened(&title.text).into()),
            lang: first(Term::Title).and_then(|title| title.lang).unwrap_or_default().into(),
            byline: byline.join(" · ").into(),
            searched: searched.join("\n").into(),
        }
    }
}

pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
