//! Evaluates field names and templates on a row.

use super::extract::{Extraction, Part};
use crate::model::config::{Piece, Rule};
use crate::model::limits;
use crate::model::node::{Field, Node, Value, same_key};
use crate::model::problem::{Problem, Topic, quoted};
use crate::pipeline::read::Row;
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
    steps: Vec<Step>,
}

/// Two lists of different lengths, whose values nobody can pair.
struct Uneven(usize, usize);

impl<'r> Found<'r> {
    /// Values go together at the same position: each surname with its own first name. That holds
    /// within one list, and between two that stand side by side.
    fn goes_with(&self, other: &Self) -> Result<bool, Uneven> {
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

    fn followed_by(&self, next: &Self) -> Self {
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

fn values<'r>(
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
                found.push(Found {
                    text: text.into(),
                    lang,
                    line: node.line,
                    steps: steps.clone(),
                });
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

/// The rule's values for this row. A template with an empty placeholder has none.
pub fn apply<'r>(
    rule: &'r Rule,
    row: &'r Row,
    how: Extraction,
    problems: &mut Vec<Problem>,
) -> Vec<Found<'r>> {
    let mut results = vec![Found { line: row.line, ..Found::default() }];
    for piece in &rule.pieces {
        let parts = match piece {
            Piece::Text(text) => vec![Found { text: text.into(), ..Found::default() }],
            Piece::Field(field) => values(row, &field.name, how, problems),
        };
        results = continued(&results, &parts, rule).unwrap_or_else(|problem| {
            problems.push(problem.on_line(row.line));
            Vec::new()
        });
    }
    for found in &mut results {
        if let Some(new) =
            rule.replace.iter().find_map(|replacement| replacement.apply(&found.text))
        {
            found.text = new.into();
        }
    }
    results.retain(|found| !found.text.is_empty());
    results
}

/// Each beginning, followed by each part that goes with it.
fn continued<'r>(
    beginnings: &[Found<'r>],
    parts: &[Found<'r>],
    rule: &Rule,
) -> Result<Vec<Found<'r>>, Problem> {
    let too_many = || {
        let cause = format!(
            "one mapping gives this record more than the limit of {} values",
            limits::TEMPLATE_VALUES
        );
        Problem::error(Topic::Limit, cause, "Map each list by itself.")
    };
    if parts.len() > limits::TEMPLATE_VALUES {
        return Err(too_many());
    }
    let mut longer = Vec::new();
    for beginning in beginnings {
        for part in parts {
            if beginning.goes_with(part).map_err(|lengths| uneven(rule, &lengths))? {
                longer.push(beginning.followed_by(part));
            }
        }
        if longer.len() > limits::TEMPLATE_VALUES {
            return Err(too_many());
        }
    }
    Ok(longer)
}

fn uneven(rule: &Rule, Uneven(first, second): &Uneven) -> Problem {
    let names: Vec<_> = rule.fields().map(|field| quoted(&field.name)).collect();
    let cause = format!(
        "{} differ in length ({first} and {second} values), so they cannot be paired and the \
         template gives nothing",
        names.join(" and ")
    );
    let fix = "Give them equally many values, with an empty one for each that is missing, or map \
               each by itself.";
    Problem::warning(Topic::UnevenLists, cause, fix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::config::Group;
    use crate::pipeline::read::parse_yaml;

    fn values_of(rule: &str, record: &str) -> Vec<String> {
        let mut problems = Vec::new();
        let rule = Rule::from_node(&parse_yaml(rule), &mut problems);
        let row = Row { fields: parse_yaml(record).fields().to_vec(), ..Row::default() };
        let group = Group { separator: Some(";".into()), ..Group::default() };
        let found = apply(&rule, &row, Extraction::new(Some(&rule), None, &group), &mut problems);
        let headings = problems.iter().map(|problem| problem.kind.heading().to_owned());
        found.into_iter().map(|value| value.text.into()).chain(headings).collect()
    }

    #[test]
    fn placeholders_in_one_list_go_together() {
        let record = "by: [{last: A, first: a}, {last: B}, {last: C, first: c}]";
        assert_eq!(values_of("'{by.last}, {by.first}'", record), ["A, a", "C, c"]);
    }

    #[test]
    fn cells_of_equal_length_are_read_side_by_side() {
        assert_eq!(values_of("'{x} {y} {z}'", "{x: A;B, y: a;b, z: 1}"), ["A a 1", "B b 1"]);
    }

    #[test]
    fn lists_stay_in_step_past_an_empty_value() {
        assert_eq!(values_of("'{x} {y}'", "{x: A;;C, y: [a, b, c]}"), ["A a", "C c"]);
        assert_eq!(
            values_of("'{x} {y} {z}'", "{x: [A, B], y: [a, b], z: 1;2}"),
            ["A a 1", "B b 2"]
        );
    }

    #[test]
    fn uneven_lists_invent_nothing() {
        for record in ["{x: A;B, y: a;b;c}", "{x: [A, B], y: [a, b, c]}", "{x: A, X: B, y: a;b;c}"]
        {
            assert_eq!(values_of("'{x} {y}'", record), ["uneven lists"]);
        }
        let nested = "by: [{name: A, at: [x, y]}, {name: B, at: [z]}]";
        assert_eq!(values_of("'{by.name} {by.at}'", nested), ["A x", "A y", "B z"]);
    }

    #[test]
    fn a_star_may_stand_anywhere() {
        let rule = "{field: x, replace: {'c.*': '*~', 'Before *': '../*', '*er Jahre': '*s'}}";
        assert_eq!(
            values_of(rule, "x: c.1900;Before 1950;1920er Jahre"),
            ["1900~", "../1950", "1920s"]
        );
        assert_eq!(values_of("{field: x, replace: {a: 'b*'}}", "x: a"), ["b*", "setting"]);
    }

    #[test]
    fn a_key_may_hold_dots_and_any_letter_case() {
        assert_eq!(values_of("dc.title", "{DC.Title: A, dc: {title: B}, dct: C}"), ["A", "B"]);
    }

    #[test]
    fn an_empty_placeholder_gives_no_value() {
        assert!(values_of("'Part of {parent}'", "{parent: ' '}").is_empty());
    }

    #[test]
    fn the_first_replacement_that_fits_counts() {
        let rule = "{field: x, replace: {a: whole, 'a*': 'A*', 'b*': B, c: ''}}";
        assert_eq!(values_of(rule, "x: a;ab;bc;c;d"), ["whole", "Ab", "B", "d"]);
    }
}
