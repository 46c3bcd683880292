//! Makes edits in the configuration's text, and reads the result back to be sure of it.

use super::{Edit, Yaml};
use crate::model::config::FILE_NAME;
use crate::model::problem::{Place, Problem, Topic};
use crate::pipeline::parse::yaml;
use yaml_edit::{Mapping, Sequence, SyntaxKind, YamlFile, YamlNode, lex};

/// An edit inside an anchor changes its aliases too, and a further round puts those right.
const ROUNDS: usize = 3;

/// The configuration as text, and as what that says.
#[derive(Clone)]
pub struct Settings {
    pub text: String,
    pub tree: Yaml,
}

impl Settings {
    pub fn parse(text: String) -> Result<Self, Problem> {
        let documents = yaml::documents(text.trim_start_matches('\u{feff}'), 0)
            .map_err(|problem| problem.in_file(&Place::file(FILE_NAME)))?;
        let tree = documents.iter().find(|one| !one.is_blank()).map(Yaml::of).unwrap_or_default();
        Ok(Self { text, tree })
    }

    pub fn edited(&self, edits: &[Edit]) -> Result<Self, Problem> {
        let mut settings = self.clone();
        for edit in edits {
            let wanted = edit.applied_to(&settings.tree);
            let edited = settings.clone().saying(&wanted).ok_or_else(|| refusal(edit))?;
            settings = edited.with_comments_of(&settings.text);
        }
        Ok(settings)
    }

    /// A comment goes with the setting that it stands in. It is put back on a line of its own,
    /// where the two texts part or, if that is inside a value, at the top.
    fn with_comments_of(self, old: &str) -> Self {
        let mut lost = comments(old);
        for kept in comments(&self.text) {
            if let Some(position) = lost.iter().position(|one| *one == kept) {
                lost.remove(position);
            }
        }
        if lost.is_empty() {
            return self;
        }
        let lines = self.text.split_inclusive('\n').zip(old.split_inclusive('\n'));
        let parting: usize = lines.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum();
        let top = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let line_break = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let put_at = |at: usize| {
            let indent: String = old[at..].chars().take_while(|c| *c == ' ').collect();
            let lines = lost.iter().map(|comment| [&indent, *comment, line_break].concat());
            let text = [&self.text[..at], &lines.collect::<String>(), &self.text[at..]].concat();
            Self::parse(text).ok().filter(|new| new.tree == self.tree)
        };
        put_at(parting).or_else(|| put_at(top)).unwrap_or(self)
    }

    fn saying(mut self, wanted: &Yaml) -> Option<Self> {
        for _ in 0..ROUNDS {
            if is_alike(&self.tree, wanted) {
                return Some(self);
            }
            let file: YamlFile = self.text.parse().ok()?;
            let root = file.documents().find_map(|document| document.as_mapping())?;
            change_mapping(&root, &self.tree, wanted)?;
            self = Self::parse(file.to_string()).ok()?;
        }
        None
    }
}

fn comments(text: &str) -> Vec<&str> {
    let all = lex(text).into_iter().filter(|(kind, _)| *kind == SyntaxKind::COMMENT);
    all.map(|(_, comment)| comment.trim_end()).collect()
}

/// A key that was merged in from an anchor changes its position once it is written out.
fn is_alike(a: &Yaml, b: &Yaml) -> bool {
    match (a, b) {
        (Yaml::Map(ours), Yaml::Map(theirs)) => {
            ours.len() == theirs.len() && ours.iter().all(|(key, one)| is_alike(one, b.get(key)))
        }
        (Yaml::List(ours), Yaml::List(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| is_alike(a, b))
        }
        _ => a == b,
    }
}

fn refusal(edit: &Edit) -> Problem {
    let cause = format!(
        "this change cannot be made in the file as it is laid out: {}",
        serde_json::json!(edit)
    );
    let fix = "Write out what `<<` or an anchor stands for there, or make the change by hand.";
    Problem::error(Topic::Configuration, cause, fix).at(Place::file(FILE_NAME))
}

/// The key and the value as the editor's nodes.
fn nodes(key: &str, value: &Yaml) -> Option<(YamlNode, YamlNode)> {
    let file: YamlFile = (value.under(key).join("\n") + "\n").parse().ok()?;
    file.document()?.as_mapping()?.iter().next()
}

/// It gives nothing where the node must be replaced as a whole.
fn change(node: &YamlNode, key: &str, old: &Yaml, new: &Yaml) -> Option<()> {
    match (old, new) {
        (Yaml::Map(_), Yaml::Map(_)) => change_mapping(node.as_mapping()?, old, new),
        (Yaml::List(old), Yaml::List(new)) => change_list(node.as_sequence()?, key, old, new),
        _ => None,
    }
}

fn change_mapping(mapping: &Mapping, old: &Yaml, new: &Yaml) -> Option<()> {
    for (key, value) in new.pairs().iter().filter(|(key, value)| !is_alike(old.get(key), value)) {
        let node = mapping.get(key.as_str());
        if node.and_then(|node| change(&node, key, old.get(key), value)).is_none() {
            let (key, value) = nodes(key, value)?;
            mapping.set(key, value);
        }
    }
    for (key, _) in old.pairs() {
        if new.pairs().iter().all(|(kept, _)| kept != key) {
            mapping.remove(key.as_str());
        }
    }
    Some(())
}

fn change_list(list: &Sequence, key: &str, old: &[Yaml], new: &[Yaml]) -> Option<()> {
    let item = |value: &Yaml| {
        let text = format!("k:\n{}\n", Yaml::List(vec![value.clone()]).as_block(key).join("\n"));
        text.parse::<YamlFile>().ok()?.document()?.as_mapping()?.get_sequence("k")?.get(0)
    };
    if old.len() == new.len() {
        for (position, (old, new)) in old.iter().zip(new).enumerate() {
            if !is_alike(old, new) && change(&list.get(position)?, "", old, new).is_none() {
                list.set(position, item(new)?);
            }
        }
        return Some(());
    }
    // An edit adds or removes one run of items.
    let start = old.iter().zip(new).take_while(|(old, new)| is_alike(old, new)).count();
    for _ in new.len()..old.len() {
        list.remove(start);
    }
    for (position, added) in
        new.iter().enumerate().skip(start).take(new.len().saturating_sub(old.len()))
    {
        if position < list.len() {
            list.insert(position, item(added)?);
        } else {
            list.push(item(added)?);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::settings::Path;

    const LAYOUTS: [&str; 6] = [
        "# top\nname: a  # beside\nsources: [{files: a.csv}]  # last",
        "\u{feff}# top\nsources:\n  # beside\n  - files: a.csv\n    fields:\n      title: T\n    \
         ignore: [a, b]\n\n  - {files: b.csv}\n# last\n",
        "# top\n{\"name\": \"a\",  # beside\n \"sources\": [\n {\"files\": \"a\",\n \"fields\": \
         {\"title\": \"T\"}}\n]}\n# last\n",
        "---\r\n# top\r\nsources:\r\n- files: a  # beside\r\n  fields:\r\n  ignore:\r\n  - a\r\n\
         # last\r\n",
        "# top\nsources:\n    -   files: a  # beside\n        fields: &same\n    \
         \x20       title: T\n    \
         -   files: b\n        fields: *same\n# last\n",
        "# top\nname: a  # beside\nsources:\n  files: a\n# last\n",
    ];

    #[rustfmt::skip]
    const TEXTS: [&str; 16] = [
        "plain", "a: b", "a #b", "- a", "[a]", "{a}", "*a", "null", "No", "007", "a, b", "'a\"",
        "two\nlines", "书\u{85}信", " a",
        "a long heading that goes on, and on, and on, and on, and on",
    ];

    fn random_edit(random: &mut fastrand::Rng, tree: &Yaml) -> Edit {
        let entry = Path::entry(random.usize(..tree.get("sources").items().len()));
        let mut text = || Yaml::from(TEXTS[random.usize(..TEXTS.len())]);
        let (one, other) = (text(), text());
        let rule =
            Yaml::pair("field", one.clone()).with("replace", Yaml::pair("a: b", other.clone()));
        let new_entry =
            Yaml::pair("files", one.clone()).with("fields", Yaml::pair("title", rule.clone()));
        match random.u8(..9) {
            0 => entry.key("auto").set("false"),
            1 => entry.key("ignore").add(Yaml::list([one])),
            2 => entry.key("ignore").item(0).remove(),
            3 => entry.key("fields").key("title").insert(0, rule),
            4 => entry.key("fields").key("title").item(0).remove(),
            5 => entry.key("fields").key("edm:object").set(Yaml::list([rule, other])),
            6 => Path::top("sources").insert(random.usize(..3), Yaml::list([new_entry])),
            7 => Path::top("defaults").key("rights").set(Yaml::pair("text", one)),
            _ => Path::top("exclude").add(Yaml::list([one])),
        }
    }

    #[test]
    fn any_edits_in_any_layout_keep_the_comments_and_the_texts() {
        for seed in 0..120 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut settings = Settings::parse(LAYOUTS[seed as usize % 6].into()).unwrap();
            for _ in 0..8 {
                let edit = random_edit(&mut random, &settings.tree);
                let wanted = edit.applied_to(&settings.tree);
                let edited = settings.edited(std::slice::from_ref(&edit));
                settings = edited.unwrap_or_else(|_| panic!("{edit:?} in\n{}", settings.text));
                assert!(is_alike(&settings.tree, &wanted));
                for comment in ["# top", "# beside", "# last"] {
                    assert!(settings.text.contains(comment), "{edit:?} gave\n{}", settings.text);
                }
            }
        }
    }

    #[test]
    fn an_edit_touches_only_its_own_lines() {
        let text = "sources:\n  - files: 'a.csv'   # ours\n    ignore: [a,   b]\n\nname:   A\n";
        let edits =
            [Path::entry(0).key("ignore").add("c: d"), Path::entry(0).key("auto").set("false")];
        assert_eq!(
            Settings::parse(text.into()).unwrap().edited(&edits).unwrap().text,
            text.replace("b]\n", "b,   \"c: d\"]\n    auto: false\n")
        );
    }
}
