//! A setting's value, and how it is written.

use crate::model::node::{Node, Value};
use crate::plumbing::pattern::pattern;
use serde::{Serialize, Serializer};

/// A longer value is written over several lines.
const WIDTH: usize = 80;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Yaml {
    #[default]
    Empty,
    Text(String),
    List(Vec<Self>),
    Map(Vec<(String, Self)>),
}

impl<T: AsRef<str>> From<T> for Yaml {
    fn from(text: T) -> Self {
        Self::Text(text.as_ref().into())
    }
}

impl Serialize for Yaml {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Empty => serializer.serialize_none(),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(pairs) => serializer.collect_map(pairs.iter().map(|(key, one)| (key, one))),
        }
    }
}

/// Quotes whatever any reader of YAML could take for something other than this text.
fn scalar(text: &str) -> String {
    let is_plain = pattern!(r"^(?:\p{L}(?:[\w ./-]*\w)?|(?:dcterms|edm):\w+|[1-9][0-9]{0,8})$");
    let is_keyword = pattern!(r"(?i)^(?:null|y|n|yes|no|on|off|true|false)$");
    if ["true", "false"].contains(&text) || (is_plain.is_match(text) && !is_keyword.is_match(text))
    {
        return text.into();
    }
    // JSON leaves some characters as they are that YAML would take for line breaks, or refuse.
    let json = serde_json::json!(text).to_string();
    let escape = |found: &regex::Captures| {
        format!("\\u{:04x}", found[0].chars().next().map_or(0, u32::from))
    };
    pattern!("[\u{7f}-\u{a0}\u{2028}\u{2029}\u{feff}]").replace_all(&json, escape).into_owned()
}

impl Yaml {
    pub fn of(node: &Node) -> Self {
        match &node.value {
            Value::Empty => Self::Empty,
            Value::Text(text) => text.into(),
            Value::Cell(cell) => (&cell.shown).into(),
            Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Value::Map(fields) => Self::Map(
                fields.iter().map(|one| (one.key.to_string(), Self::of(&one.node))).collect(),
            ),
        }
    }

    pub fn map<'k>(pairs: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Map(pairs.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn pair(key: &str, value: impl Into<Self>) -> Self {
        Self::map([(key, value.into())])
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// One value stands for a list of one.
    pub fn one_or_list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        match Self::list(items) {
            Self::List(mut items) if items.len() == 1 => items.remove(0),
            list => list,
        }
    }

    /// The rule that names this field.
    pub fn field(name: &str) -> Self {
        name.replace('{', "{{").replace('}', "}}").into()
    }

    /// The same, with the language that the field's name states.
    pub fn field_in(name: &str, lang: Option<&str>) -> Self {
        lang.map_or(Self::field(name), |lang| Self::field(name).with("lang", lang))
    }

    /// The rule with one more option.
    pub fn with(self, option: &str, value: impl Into<Self>) -> Self {
        let mut pairs = match self {
            Self::Map(pairs) => pairs,
            name => vec![("field".into(), name)],
        };
        pairs.retain(|(key, _)| key != option);
        pairs.push((option.into(), value.into()));
        Self::Map(pairs)
    }

    /// The rule without that option.
    pub fn without(self, option: &str) -> Self {
        let Self::Map(mut pairs) = self else { return self };
        pairs.retain(|(key, _)| key != option);
        if pairs.len() == 1 && pairs[0].0 == "field" { pairs.remove(0).1 } else { Self::Map(pairs) }
    }

    pub fn pairs(&self) -> &[(String, Self)] {
        if let Self::Map(pairs) = self { pairs } else { &[] }
    }

    /// A list's items. Any other value counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Empty => &[],
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn get(&self, key: &str) -> &Self {
        self.pairs().iter().find(|(own, _)| own == key).map_or(&Self::Empty, |(_, value)| value)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn on_one_line(&self) -> String {
        match self {
            Self::Empty => "null".into(),
            Self::Text(text) => scalar(text),
            Self::List(items) => {
                format!("[{}]", items.iter().map(Self::on_one_line).collect::<Vec<_>>().join(", "))
            }
            Self::Map(pairs) => {
                let pair = |(key, value): &(String, Self)| {
                    format!("{}: {}", scalar(key), value.on_one_line())
                };
                format!("{{{}}}", pairs.iter().map(pair).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Entries and mappings get a line for each key, since that is where people add their own.
    fn needs_lines(&self, key: &str) -> bool {
        let is_section = ["sources", "fields", "defaults", "exclude"].contains(&key);
        match self {
            Self::Empty | Self::Text(_) => false,
            _ if self.items().is_empty() || *self == Self::Map(Vec::new()) => false,
            _ => is_section || self.on_one_line().chars().count() > WIDTH,
        }
    }

    /// The lines of a mapping that has this value under this key.
    pub fn under(&self, key: &str) -> Vec<String> {
        if !self.needs_lines(key) {
            return vec![format!("{}: {}", scalar(key), self.on_one_line())];
        }
        let inner = self.as_block(key).into_iter().map(|line| format!("  {line}"));
        [format!("{}:", scalar(key))].into_iter().chain(inner).collect()
    }

    /// The lines of a list or a mapping that stands under this key.
    pub fn as_block(&self, key: &str) -> Vec<String> {
        let Self::List(items) = self else {
            return self.pairs().iter().flat_map(|(key, value)| value.under(key)).collect();
        };
        let mut lines = Vec::new();
        for item in items {
            let own =
                if item.needs_lines(key) { item.as_block("") } else { vec![item.on_one_line()] };
            for (position, line) in own.iter().enumerate() {
                lines.push(format!("{} {line}", if position == 0 { '-' } else { ' ' }));
            }
        }
        lines
    }
}
