//! One entry of `replace`: a whole value, or a pattern with a `*` in it, and what takes its place.

use crate::model::node::Field;
use crate::model::problem::{Problem, Topic, quoted};

pub struct Replacement {
    start: String,
    /// What follows the `*`, if there is one.
    end: Option<String>,
    new: String,
}

impl Replacement {
    pub fn from_field(field: &Field, problems: &mut Vec<Problem>) -> Self {
        let (old, new) = (&*field.key, field.node.text().unwrap_or_default());
        let doubt = match (old.matches('*').count(), new.contains('*')) {
            (0, true) => Some(format!(
                "{} has no *, so the * in {} is published as text",
                quoted(old),
                quoted(new)
            )),
            (2.., _) => Some(format!("only the last * in {} stands for any text", quoted(old))),
            _ => None,
        };
        let fix =
            "Write one * in the pattern, and a * where its text should go, as in \"c.*\": \"*~\".";
        problems.extend(
            doubt.map(|cause| Problem::warning(Topic::Setting, cause, fix).on_line(field.line)),
        );
        let (start, end) =
            old.rsplit_once('*').map_or((old, None), |(start, end)| (start, Some(end)));
        Self { start: start.into(), end: end.map(str::to_owned), new: new.into() }
    }

    /// It gives nothing if the text does not match.
    pub fn apply(&self, text: &str) -> Option<String> {
        let Some(end) = &self.end else { return (text == self.start).then(|| self.new.clone()) };
        let between = text.strip_prefix(&self.start)?.strip_suffix(end)?;
        Some(self.new.replace('*', between).trim().to_owned())
    }
}
