//! Small values for the unit tests.

use crate::model::config::Config;
use crate::model::node::Node;
use crate::model::problem::Place;
use crate::model::protocol::format::OAI_DC;
use crate::model::protocol::{Datestamp, Identifier};
use crate::model::record::{Canonical, Payload, Record};
use crate::model::site::{Output, Recipe, SitePath};
use crate::pipeline::mapping::{Keep, LookUpTables, Scope};
use crate::pipeline::sources::FileType;
use std::collections::BTreeMap;
use std::sync::Mutex;

pub use crate::review::settings::print::on_one_line;

pub fn parse_yaml(text: &str) -> Node<'_> {
    crate::pipeline::parse::yaml::documents(text, 0).unwrap().remove(0)
}

pub fn config(settings: &str) -> Config {
    let text = format!("name: X\nbase_url: https://x.org/oai\nadmin_email: ab@x.org\n{settings}");
    let mut problems = Vec::new();
    let config = Config::from_node(
        &parse_yaml(&text),
        crate::pipeline::standards::built_in(),
        &mut problems,
    );
    assert!(problems.is_empty(), "{problems:?}");
    config
}

/// A day of January 2024.
pub fn day(number: u32) -> Datestamp {
    Datestamp::parse(&format!("2024-01-{number:02}")).unwrap()
}

pub fn record(id: &str, content: &str) -> Record {
    let mut form = Canonical::default();
    form.part(b'T', content);
    Record {
        outline: None,
        media: None,
        scans: None,
        withheld: Default::default(),
        identifier: Identifier::local("x.org", id).unwrap(),
        prefix: OAI_DC.prefix.clone(),
        sets: Vec::new(),
        declared: None,
        metadata: Some(Payload::new(content, &form)),
        about: Vec::new(),
        place: Place::file("a.yaml"),
    }
}

/// Keeps what is rendered.
#[derive(Default)]
pub struct Memory(pub Mutex<BTreeMap<String, String>>);

impl Output for Memory {
    fn keep(&self, _: Recipe) -> Option<SitePath> {
        None
    }

    fn put_made(&self, path: SitePath, text: &str, _: Option<Recipe>) {
        self.0.lock().unwrap().insert(path.text, text.to_owned());
    }
}

/// For a YAML file under an entry of `sources` with these settings.
pub fn with_scope<T>(settings: &str, test: impl FnOnce(Scope) -> T) -> T {
    let config = config(&format!("sources: [{{files: a, {settings}}}]"));
    test(Scope {
        file: &Place::file("a"),
        file_type: FileType::Yaml,
        config: &config,
        group: &config.sources[0],
        group_number: Some(0),
        tables: &LookUpTables::default(),
        keep: Keep::Records,
    })
}
