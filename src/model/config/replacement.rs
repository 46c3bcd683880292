//! `replace` and `replace_regex`: what takes the place of a value, or of a part of one.

use super::form::{Keys, Own, Spelt, put};
use super::rule::Rule;
use super::section::Section;
use crate::model::node::{Field, Node, Value};
use crate::model::problem::{Problem, Topic, quoted};
use crate::plumbing::pattern::pattern;
use regex::{Captures, Regex};
use std::borrow::Cow;

/// A whole value, or a pattern with a `*` in it, and what takes its place.
#[derive(Clone, PartialEq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
}

impl Replacement {
    fn from_field(field: &Field, problems: &mut Vec<Problem>) -> Self {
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
        Self { old: old.into(), new: new.into() }
    }

    /// It gives nothing if the text does not match.
    pub fn apply(&self, text: &str) -> Option<String> {
        let Some((start, end)) = self.old.rsplit_once('*') else {
            return (text == self.old).then(|| self.new.clone());
        };
        let between = text.strip_prefix(start)?.strip_suffix(end)?;
        Some(self.new.replace('*', between).trim().to_owned())
    }
}

/// A regular expression of the archive's own.
#[derive(Clone)]
pub struct Expression(pub Regex);

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl Expression {
    /// Fails with the reason.
    fn parse(text: &str) -> Result<Self, String> {
        let reason = |error: regex::Error| {
            error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
        };
        Regex::new(text).map(Self).map_err(reason)
    }
}

pub const EXPRESSION: Spelt<Expression> = Spelt(
    |text| {
        Expression::parse(text)
            .map_err(|reason| format!("Write a regular expression in single quotes: {reason}."))
    },
    |expression| expression.0.as_str().into(),
);

#[derive(Clone, PartialEq)]
pub struct RegexReplacement {
    pub pattern: Expression,
    /// Each group in it is written as `${1}`.
    pub new: String,
}

impl RegexReplacement {
    /// Takes out whatever one of the program's own patterns matches.
    pub fn removing(pattern: &Regex) -> Self {
        Self { pattern: Expression(pattern.clone()), new: String::new() }
    }

    /// A group is written `$1` or `\1`, whatever follows it.
    fn from_field(field: &Field, problems: &mut Vec<Problem>) -> Option<Self> {
        let mut refuse = |what: String| {
            let cause = format!("{} {what}", quoted(&field.key));
            let fix = "Write the pattern in single quotes, and its groups as $1 and $2: \
                       '^(.*)ff$': $1/..";
            problems.push(Problem::error(Topic::Setting, cause, fix).on_line(field.line));
        };
        let pattern = Expression::parse(&field.key)
            .map_err(|reason| refuse(format!("is no regular expression: {reason}")))
            .ok()?;
        let typed = if let Value::Text(text) = &field.node.value { text } else { "" };
        let new = pattern!(r"\$\$|[$\\]([0-9]+)").replace_all(typed, |found: &Captures| {
            found.get(1).map_or("$$".into(), |number| format!("${{{}}}", number.as_str()))
        });
        for found in pattern!(r"\$\$|\$\{?(\w+)").captures_iter(&new) {
            let Some(group) = found.get(1).map(|group| group.as_str()) else { continue };
            let by_number = group.parse().is_ok_and(|nth: usize| nth < pattern.0.captures_len());
            if !by_number && pattern.0.capture_names().all(|name| name != Some(group)) {
                refuse(format!("has no group {group}"));
            }
        }
        Some(Self { pattern, new: new.into_owned() })
    }
}

impl Rule {
    /// What is published in the place of just this value. With none, it stays as it is.
    pub fn set_form(&mut self, typed: &str, form: Option<&str>) {
        let whole = format!("^{}$", regex::escape(typed));
        self.replace.retain(|one| one.old != typed);
        self.replace_regex.retain(|one| one.pattern.0.as_str() != whole);
        let Some(form) = form else { return };
        // Under `replace`, a star would stand for any text.
        if !typed.contains('*') && !form.contains('*') {
            self.replace.insert(0, Replacement { old: typed.into(), new: form.into() });
        } else if let Ok(pattern) = Expression::parse(&whole) {
            self.replace_regex.push(RegexReplacement { pattern, new: form.replace('$', "$$") });
        }
    }

    /// The first of `replace` that fits, and then each of `replace_regex`.
    pub fn rewritten<'t>(&self, mut text: Cow<'t, str>) -> Cow<'t, str> {
        if let Some(new) = self.replace.iter().find_map(|replacement| replacement.apply(&text)) {
            text = new.into();
        }
        for RegexReplacement { pattern, new } in &self.replace_regex {
            text = pattern.0.replace_all(&text, new).trim().to_owned().into();
        }
        text
    }
}

fn put_pairs<'t>(keys: &mut Keys, key: &str, pairs: impl Iterator<Item = (&'t str, &'t str)>) {
    let pairs: Keys =
        pairs.map(|(old, new)| Field::text(old.to_owned(), new.to_owned(), 0)).collect();
    if !pairs.is_empty() {
        put(keys, key, Node::of_fields(pairs));
    }
}

pub const REPLACE: Own<Vec<Replacement>> = Own(
    |section: &mut Section| {
        let fields = section.entries("replace").iter();
        fields.map(|field| Replacement::from_field(field, section.problems)).collect()
    },
    |all, keys| put_pairs(keys, "replace", all.iter().map(|one| (&*one.old, &*one.new))),
);

pub const REPLACE_REGEX: Own<Vec<RegexReplacement>> = Own(
    |section: &mut Section| {
        let fields = section.entries("replace_regex").iter();
        fields.filter_map(|field| RegexReplacement::from_field(field, section.problems)).collect()
    },
    |all, keys| {
        put_pairs(keys, "replace_regex", all.iter().map(|one| (one.pattern.0.as_str(), &*one.new)));
    },
);
