//! JSON and JSON Lines. serde checks the syntax; the values are then taken from the text itself, so
//! that numbers stay as typed and each has its line.

use super::check_distinct;
use crate::model::limits;
use crate::model::node::{Field, Node, Value};
use crate::model::problem::{Problem, Topic};
use crate::pipeline::parse::text::Lines;
use serde_json::value::RawValue;
use std::borrow::Cow;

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
    let mut walker = Walker { text, at: 0, lines: Lines::new(text) };
    let checked = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let document = |raw: serde_json::Result<&RawValue>| {
        walker.at =
            raw.map_err(|error| syntax(&error, 1))?.get().as_ptr().addr() - text.as_ptr().addr();
        walker.node(0)
    };
    checked.map(document).collect()
}

/// The items of a file that is one list of several objects, each parsed only when it is asked for.
pub fn list_items(text: &str) -> Option<impl Iterator<Item = Result<Node<'_>, Problem>> + Clone> {
    let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
    let is_filled = |item: &&&RawValue| item.get().starts_with('{') && item.get().contains(':');
    items.iter().filter(is_filled).nth(1)?;
    let mut walker = Walker { text, at: 0, lines: Lines::new(text) };
    Some(items.into_iter().map(move |raw| {
        walker.at = raw.get().as_ptr().addr() - text.as_ptr().addr();
        walker.node(1)
    }))
}

/// Goes once through JSON that is known to be well-formed.
#[derive(Clone)]
struct Walker<'a> {
    text: &'a str,
    at: usize,
    lines: Lines,
}

impl<'a> Walker<'a> {
    /// Moves on to the next value or closing bracket, and gives its first byte.
    fn peek(&mut self) -> u8 {
        let rest = &self.text.as_bytes()[self.at..];
        let gap = rest.iter().take_while(|byte| b" \t\r\n,:".contains(byte)).count();
        self.at += gap;
        rest[gap]
    }

    fn closes(&mut self) -> bool {
        let closes = b"]}".contains(&self.peek());
        self.at += usize::from(closes);
        closes
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Problem> {
        let (rest, line) = (&self.text.as_bytes()[self.at..], self.lines.at(self.at));
        let mut end = 1;
        while rest[end] != b'"' {
            end += if rest[end] == b'\\' { 2 } else { 1 };
        }
        let raw = self.take(end + 1);
        if !raw.contains('\\') {
            return Ok(raw[1..end].into());
        }
        serde_json::from_str::<String>(raw).map(Cow::from).map_err(|error| syntax(&error, line))
    }

    fn node(&mut self, depth: usize) -> Result<Node<'a>, Problem> {
        let first = self.peek();
        let line = self.lines.at(self.at);
        if depth > limits::NESTING {
            return Err(limits::too_deep(line));
        }
        let value = match first {
            b'{' => Value::Map(self.fields(depth)?),
            b'[' => Value::List(self.items(depth)?),
            b'"' => Value::Text(self.string()?),
            _ => {
                let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                match self.take(self.text[self.at..].bytes().take_while(is_part).count()) {
                    "null" => Value::Empty,
                    typed => Value::Text(typed.into()),
                }
            }
        };
        Ok(Node { line, value })
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Node<'a>>, Problem> {
        let mut items = Vec::new();
        self.take(1);
        while !self.closes() {
            items.push(self.node(depth + 1)?);
        }
        Ok(items)
    }

    fn fields(&mut self, depth: usize) -> Result<Vec<Field<'a>>, Problem> {
        let mut fields = Vec::new();
        self.take(1);
        while !self.closes() {
            let (key, node) = (self.string()?, self.node(depth + 1)?);
            fields.push(Field::new(key, node.line, node));
        }
        check_distinct(&fields).map(|()| fields)
    }
}
