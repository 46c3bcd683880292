//! JSON and JSON Lines. Values are taken raw, so numbers stay as typed and each has its line.

use super::documents::check_distinct;
use crate::model::limits;
use crate::model::node::{Field, Node, Value};
use crate::model::problem::{Problem, Topic};
use crate::pipeline::read::text::Lines;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// An object's members in their order, repeated keys included.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

fn syntax(error: &serde_json::Error, first_line: usize) -> Problem {
    let message = error.to_string();
    let cause = format!(
        "this is not valid JSON: {}",
        message.split(" at line ").next().unwrap_or_default()
    );
    let fix = "Check the commas, quotes and brackets there. JSON allows no comments, and no comma \
               before } or ].";
    Problem::error(Topic::Syntax, cause, fix).on_line(first_line + error.line().saturating_sub(1))
}

pub fn documents(text: &str) -> Result<Vec<Node<'_>>, Problem> {
    let lines = Lines::new(text);
    let line_of = |raw: &str| lines.at(raw.as_ptr().addr() - text.as_ptr().addr());
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    values.map(|raw| node(raw.map_err(|error| syntax(&error, 1))?.get(), &line_of, 0)).collect()
}

fn node<'a>(
    raw: &'a str,
    line_of: &impl Fn(&str) -> usize,
    depth: usize,
) -> Result<Node<'a>, Problem> {
    let line = line_of(raw);
    if depth > limits::NESTING {
        return Err(limits::too_deep(line));
    }
    let invalid = |error| syntax(&error, line);
    let child = |raw: &'a RawValue| node(raw.get(), line_of, depth + 1);
    let value = match raw.as_bytes().first() {
        Some(b'{') => {
            let members = serde_json::from_str::<Members>(raw).map_err(invalid)?.0.into_iter();
            let fields = members.map(|(key, raw)| {
                child(raw).map(|node| Field { key: key.into(), line: node.line, node })
            });
            let fields = fields.collect::<Result<Vec<_>, _>>()?;
            check_distinct(&fields)?;
            Value::Map(fields)
        }
        Some(b'[') => Value::List(
            serde_json::from_str::<Vec<_>>(raw)
                .map_err(invalid)?
                .into_iter()
                .map(child)
                .collect::<Result<_, _>>()?,
        ),
        Some(b'"') => Value::Text(serde_json::from_str::<String>(raw).map_err(invalid)?.into()),
        Some(b'n') => Value::Empty,
        _ => Value::Text(raw.into()),
    };
    Ok(Node { line, value })
}
