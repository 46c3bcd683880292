//! One change of the configuration, as data.

use super::Yaml;
use crate::model::term::{Term, recognise};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Step {
    Key(String),
    Item(usize),
}

/// The way from the top of the configuration to a setting.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Path(Vec<Step>);

/// `init --json` prints it, so its names are an interface.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Edit {
    Set {
        at: Path,
        value: Yaml,
    },
    /// Into a list, at its end unless `before` gives a position. What it has already is not added.
    Add {
        at: Path,
        value: Yaml,
        before: Option<usize>,
    },
    /// A list or a mapping that is left empty goes too.
    Remove {
        at: Path,
    },
}

impl Path {
    pub fn top(key: &str) -> Self {
        Self::default().key(key)
    }

    /// To an entry of `sources`.
    pub fn entry(number: usize) -> Self {
        Self::top("sources").item(number)
    }

    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.into())]].concat())
    }

    pub fn item(&self, position: usize) -> Self {
        Self([&self.0[..], &[Step::Item(position)]].concat())
    }

    /// From an entry to a term's rules, however the entry spells the term.
    pub fn rules_for(&self, term: Term, root: &Yaml) -> Self {
        let fields = self.key("fields");
        let is_it = |key: &&String| {
            recognise(key).is_some_and(|key| key.term == term && key.lang.is_none())
        };
        let key = fields.within(root).pairs().iter().map(|(key, _)| key).find(is_it);
        fields.key(key.map_or(term.name(), |key| key))
    }

    pub fn set(self, value: impl Into<Yaml>) -> Edit {
        Edit::Set { at: self, value: value.into() }
    }

    pub fn add(self, value: impl Into<Yaml>) -> Edit {
        Edit::Add { at: self, value: value.into(), before: None }
    }

    pub fn insert(self, position: usize, value: impl Into<Yaml>) -> Edit {
        Edit::Add { at: self, value: value.into(), before: Some(position) }
    }

    pub fn remove(self) -> Edit {
        Edit::Remove { at: self }
    }

    /// What is not there is empty.
    pub fn within<'y>(&self, root: &'y Yaml) -> &'y Yaml {
        self.0.iter().fold(root, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Item(position) => value.items().get(*position).unwrap_or(&Yaml::Empty),
        })
    }
}

/// Puts what `change` makes of the value at the end of these steps in its place.
fn changed(value: &Yaml, steps: &[Step], change: &dyn Fn(&Yaml) -> Yaml) -> Yaml {
    match steps {
        [] => change(value),
        [Step::Item(0), rest @ ..] if !matches!(value, Yaml::List(_)) => {
            changed(value, rest, change)
        }
        [Step::Item(position), rest @ ..] => {
            let mut items = value.items().to_vec();
            if *position < items.len() {
                let new = Some(changed(&items[*position], rest, change));
                items.splice(*position..=*position, new.filter(|new| *new != Yaml::Empty));
            }
            if items.is_empty() { Yaml::Empty } else { Yaml::List(items) }
        }
        [Step::Key(key), rest @ ..] => {
            let mut pairs = value.pairs().to_vec();
            match (
                pairs.iter().position(|(own, _)| own == key),
                changed(value.get(key), rest, change),
            ) {
                (None, Yaml::Empty) => {}
                (None, new) => pairs.push((key.clone(), new)),
                (Some(position), Yaml::Empty) => drop(pairs.remove(position)),
                (Some(position), new) => pairs[position].1 = new,
            }
            if pairs.is_empty() { Yaml::Empty } else { Yaml::Map(pairs) }
        }
    }
}

impl Edit {
    /// Orders edits so that removing an entry does not shift those that the others are about.
    pub fn last_entries_first(edits: &mut [Self]) {
        edits.sort_by_key(|(Self::Set { at, .. } | Self::Add { at, .. } | Self::Remove { at })| {
            std::cmp::Reverse(if let Some(Step::Item(number)) = at.0.get(1) { *number } else { 0 })
        });
    }

    pub fn applied_to(&self, root: &Yaml) -> Yaml {
        match self {
            Self::Set { at, value } => changed(root, &at.0, &|_| value.clone()),
            Self::Remove { at } => changed(root, &at.0, &|_| Yaml::Empty),
            Self::Add { at, value, before } => changed(root, &at.0, &|list| {
                let mut items = list.items().to_vec();
                let new: Vec<_> = value.items().iter().filter(|one| !items.contains(one)).collect();
                if new.is_empty() {
                    return list.clone();
                }
                if *list == Yaml::Empty {
                    return value.clone();
                }
                let position = before.unwrap_or(items.len()).min(items.len());
                items.splice(position..position, new.into_iter().cloned());
                Yaml::List(items)
            }),
        }
    }
}
