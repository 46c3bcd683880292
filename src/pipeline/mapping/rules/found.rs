//! Finds a field's values in a row, and remembers where in their lists they stood.

use crate::model::node::{Field, Node, Value, same_key};
use crate::model::problem::{Problem, Topic, quoted};
use crate::pipeline::mapping::extract::{Extraction, Part};
use crate::pipeline::sources::Row;
use std::borrow::Cow;

/// The position taken in one list on the way to a value.
#[derive(Clone, Copy)]
struct Step {
    /// Tells one list from another. A split text and a repeated column are lists too.
    list: ListId,
    length: usize,
    position: usize,
}

/// Each by its address in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ListId {
    Written(usize),
    Split(usize),
    Repeated { first: usize },
}

#[derive(Clone, Default)]
pub struct Found<'r> {
    pub text: Cow<'r, str>,
    pub lang: Option<&'r str>,
    pub line: usize,
    pub role: Option<Cow<'r, str>>,
    pub authority: Option<Cow<'r, str>>,
    steps: Vec<Step>,
}

/// Two lists of different lengths, whose values nobody can pair.
pub struct Uneven(pub usize, pub usize);

impl<'r> Found<'r> {
    pub fn fixed(text: &'r str, line: usize) -> Self {
        Self { text: text.into(), line, ..Self::default() }
    }

    /// With the role and the authority that a record may write beside a `value`.
    pub fn in_node(node: &'r Node, text: &'r str, lang: Option<&'r str>) -> Self {
        let [role, authority] = ["role", "uri"].map(|key| node.qualifier(&[key]).map(Cow::from));
        Self { lang, role, authority, ..Self::fixed(text, node.line) }
    }

    /// Whether it stands in some list.
    pub fn is_one_of_several(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Values go together at the same position: each surname with its own first name. That holds
    /// within one list, and between two that stand side by side.
    pub fn goes_with(&self, other: &Self) -> Result<bool, Uneven> {
        let in_list =
            |found: &Self, list| found.steps.iter().find(|step| step.list == list).copied();
        let differs = |step: &Step| {
            in_list(other, step.list).is_some_and(|theirs| theirs.position != step.position)
        };
        if self.steps.iter().any(differs) {
            return Ok(false);
        }
        let ours = self.steps.iter().filter(|step| in_list(other, step.list).is_none());
        let theirs = other.steps.iter().filter(|step| in_list(self, step.list).is_none());
        for (a, b) in ours.zip(theirs) {
            if a.length != b.length {
                return Err(Uneven(a.length, b.length));
            }
            if a.position != b.position {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn followed_by(&self, next: &Self) -> Self {
        let new_steps =
            next.steps.iter().filter(|step| self.steps.iter().all(|own| own.list != step.list));
        Self {
            text: if self.text.is_empty() {
                next.text.clone()
            } else {
                [&*self.text, &next.text].concat().into()
            },
            lang: self.lang.or(next.lang),
            line: self.line.max(next.line),
            role: self.role.clone().or(next.role.clone()),
            authority: self.authority.clone().or(next.authority.clone()),
            steps: self.steps.iter().chain(new_steps).copied().collect(),
        }
    }
}

/// Runs `inner` with one more step taken, unless the list has only one value.
fn stepping(steps: &mut Vec<Step>, step: Step, inner: impl FnOnce(&mut Vec<Step>)) {
    let before = steps.len();
    steps.extend((step.length > 1).then_some(step));
    inner(steps);
    steps.truncate(before);
}

type Visitor<'v, 'r> = &'v mut dyn FnMut(&'r Node<'r>, &mut Vec<Step>);

/// Calls `visit` for each value at `path`. A key may itself hold dots, as `dc.title` does.
fn descend<'r>(fields: &'r [Field], path: &str, steps: &mut Vec<Step>, visit: Visitor<'_, 'r>) {
    let named: Vec<_> = fields.iter().filter(|field| same_key(&field.key, path)).collect();
    let mut position = 0;
    for field in fields {
        let key = field.key.trim();
        if named.get(position).is_some_and(|next| std::ptr::eq(*next, field)) {
            let list = ListId::Repeated { first: std::ptr::from_ref(named[0]).addr() };
            let step = Step { list, length: named.len(), position };
            stepping(steps, step, |steps| through_lists(&field.node, steps, visit));
            position += 1;
        } else if let Some((head, rest)) = path.split_at_checked(key.len())
            && let Some(rest) = rest.strip_prefix('.')
            && same_key(key, head)
        {
            through_lists(&field.node, steps, &mut |node, steps| {
                descend(node.fields(), rest, steps, visit)
            });
        }
    }
}

fn through_lists<'r>(node: &'r Node, steps: &mut Vec<Step>, visit: Visitor<'_, 'r>) {
    let Value::List(items) = &node.value else { return visit(node, steps) };
    for (position, item) in items.iter().enumerate() {
        let step =
            Step { list: ListId::Written(items.as_ptr().addr()), length: items.len(), position };
        stepping(steps, step, |steps| through_lists(item, steps, visit));
    }
}

/// The values at `path` that are not blank.
pub fn filled<'r>(row: &'r Row, path: &str) -> Vec<&'r Node<'r>> {
    let mut nodes = Vec::new();
    descend(&row.fields, path, &mut Vec::new(), &mut |node, _| nodes.push(node));
    nodes.retain(|node| !node.is_blank());
    nodes
}

pub fn values<'r>(
    row: &'r Row,
    path: &str,
    how: Extraction,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    let mut found = Vec::new();
    descend(&row.fields, path, &mut Vec::new(), &mut |node, steps| {
        let mut parts = Vec::new();
        let Some(length) = how.each(path, node, problems, |part| parts.push(part)) else {
            return problems.extend(nested_field(path, node));
        };
        let list = ListId::Split(std::ptr::from_ref(node).addr());
        for Part { text, lang, position } in parts {
            stepping(steps, Step { list, length, position }, |steps| {
                found.push(Found { steps: steps.clone(), ..Found::in_node(node, text, lang) });
            });
        }
    });
    found
}

fn nested_field(path: &str, node: &Node) -> Option<Problem> {
    let example = format!("{path}.{}", node.fields().first()?.key);
    let cause = format!("{} holds keys of its own, not text, and is left out", quoted(path));
    let fix = format!("Name the key to publish, as in {}.", quoted(&example));
    Some(Problem::warning(Topic::NestedField, cause, fix).on_line(node.line))
}
