//! The preview's actions, as its page sends them, on configurations as people write them.

use crate::support::*;
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct Preview {
    server: Server,
    root: String,
}

impl Preview {
    pub fn of(archive: &Archive) -> Self {
        let server = archive.start("preview --port 0");
        Self { root: server.url.trim_end_matches("/oai").into(), server }
    }

    fn address(&self, view: &str) -> String {
        let mark = if view.contains('?') { '&' } else { '?' };
        format!("{}/oai-static-preview/{view}{mark}token={}", self.root, self.server.token)
    }

    pub fn ask(&self, view: &str) -> Value {
        let mut response = ureq::get(self.address(view)).call().unwrap();
        serde_json::from_reader(response.body_mut().as_reader()).unwrap()
    }

    pub fn act(&self, mut action: Value) -> Value {
        if action["basis"].is_null() {
            action["basis"] = self.ask("status")["basis"].take();
        }
        if action["do"] == "undo" && action["step"].is_null() {
            action["step"] =
                self.ask("status")["steps"].as_array().unwrap().last().unwrap()[0].clone();
        }
        let request = ureq::post(self.address("act"));
        let request = request.header("Origin", &self.root).content_type("application/json");
        serde_json::from_reader(request.send(action.to_string()).unwrap().body_mut().as_reader())
            .unwrap()
    }

    #[track_caller]
    pub fn does(&self, action: Value) {
        let outcome = self.act(action);
        assert!(outcome["said"].is_string(), "{outcome}");
    }

    pub fn served(&self) -> Vec<String> {
        self.server.list("oai_dc").iter().map(|record| record.values.join("|")).collect()
    }

    fn columns(&self) -> BTreeMap<String, Value> {
        let view = self.ask("fields");
        let columns = view["sources"][0]["columns"].as_array().unwrap().iter();
        columns.map(|one| (one["filling"]["name"].as_str().unwrap().into(), one.clone())).collect()
    }
}

pub fn on_column(entry: impl Into<Value>, name: &str, change: Value) -> Value {
    json!({"do": "column", "entry": entry.into(), "name": name, "change": change})
}

pub fn using(purpose: &str, term: &str) -> Value {
    json!({"use": {"purpose": purpose, "term": term}})
}

#[rustfmt::skip]
const HEADINGS: [&str; 16] = [
    "a: b", "# no", "{x}", "yes", "null", "- [c]", "it's \"q\"", "书名", "*y &z", "007", "none",
    "a\\b", "%, |", "creator", "subject", "dc:subject",
];

const TOP: &str = "# first\n\
    name: \"Town Archive\"   # after the name\nbase_url: https://x.org/oai\n\
                   admin_email:\n  - oai@example.org  # in a list\n\n";

const BLOCKS: &str = r##"sources:
    # above the entry
    - files: a.csv  # after files
      id: Ref
      auto: false
      fields:
          # above the title
          title: Title  # after the title
          subject:
              - "a: b"  # after a rule
              # between rules
              - {field: 'yes', separator: ";"}  # after a mapping
          creator: "{creator} ({007})"  # after a template
      ignore:
          - "# no"  # after a name
          - 书名
      # below the entry
generate: [mods]  # after a flow list
# last
"##;

const FLOW: &str = r#"sources:
- {files: a.csv, id: Ref, fields: {title: Title, date: [none, "007"]}, ignore: [书名]}  # after
defaults:
  # only a default
  rights: &ours {text: In Copyright}  # an anchor
...
"#;

fn archive(layout: &str) -> Archive {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["Ref", "Title", "id"].iter().chain(&HEADINGS)).unwrap();
    for row in 0..4 {
        let values = (0..HEADINGS.len()).map(|column| format!("w {row}; v{column}"));
        let names = [format!("r{row}"), format!("Title {row}"), format!("i{row}")];
        table.write_record(names.into_iter().chain(values)).unwrap();
    }
    let archive = Archive::empty();
    archive.write("a.csv", table.into_inner().unwrap());
    archive.write("oai-static.yaml", format!("{TOP}{layout}"));
    archive
}

fn comments(text: &str) -> Vec<String> {
    let bare = regex::Regex::new(r#""(?:[^"\\\n]|\\.)*""#).unwrap().replace_all(text, "");
    let comment = regex::Regex::new(r"(?m)(?:^|\s|\x{feff})(#.*)").unwrap();
    let mut all: Vec<_> =
        comment.captures_iter(&bare).map(|found| found[1].trim().into()).collect();
    all.sort();
    all
}

fn any_action(random: &mut Rng, preview: &Preview) -> Value {
    let view = preview.ask("fields");
    let column = random.choice(view["sources"][0]["columns"].as_array().unwrap()).unwrap();
    let (entry, name) = (
        view["sources"][0]["source"]["entry"].clone(),
        column["filling"]["name"].as_str().unwrap(),
    );
    let term = random.choice(["", "", "title", "creator", "subject", "dcterms:spatial"]).unwrap();
    let text = random.choice(HEADINGS).unwrap();
    let identifier = format!("oai:x.org:r{}", random.u8(..4));
    match (random.u8(..18), column["control"]["ticks"].as_array()) {
        (0..5, _) => on_column(entry, name, using("none", term)),
        (5..8, _) => {
            on_column(entry, name, using(random.choice(["id", "set", "rows"]).unwrap(), term))
        }
        (8, _) => on_column(entry, name, json!({"role": "a: #b"})),
        (9, Some(ticks)) => {
            on_column(entry, name, json!({"public": [ticks[0]["text"], ticks[1]["text"]]}))
        }
        (9..12, _) => {
            on_column(entry, name, json!({"separator": random.choice(["", ";", "\n", "#"])}))
        }
        (12, _) => json!({"do": "fill", "gap": "rights", "text": random.choice(["", text])}),
        (13, _) => json!({"do": "fill", "gap": "item-url", "text": "https://x.org/{a: b}#{id}"}),
        (14, _) => {
            let texts = json!({"name": text, "description": term, "admin_email": "ab@x.org"});
            json!({"do": "set", "texts": texts})
        }
        (15, _) => {
            let aggregator = random.choice(["dpla", "europeana"]);
            json!({"do": "aim", "aggregator": aggregator, "is_on": random.bool()})
        }
        (16, _) => json!({"do": random.choice(["withdraw", "restore"]), "identifier": identifier}),
        _ => json!({"do": "complete"}),
    }
}

/// Of the columns that no template joins with another.
fn terms_but_for(name: &Value, mut columns: BTreeMap<String, Value>) -> Vec<(String, Value)> {
    columns.retain(|own, _| name != own && !["creator", "007", "id", "a: b"].contains(&&**own));
    columns.into_iter().map(|(own, column)| (own, column["control"]["term"].clone())).collect()
}

fn act_at_random(layout: &str, seed: u64) {
    let archive = archive(layout);
    if seed % 2 == 1 {
        let text = archive.read("oai-static.yaml").replace('\n', "\r\n");
        archive.write("oai-static.yaml", format!("\u{feff}{text}"));
    }
    let (preview, mut random) = (Preview::of(&archive), Rng::with_seed(seed));
    let original = archive.read("oai-static.yaml");
    for _ in 0..30 {
        let (action, before) = (any_action(&mut random, &preview), preview.columns());
        let (outcome, text) = (preview.act(action.clone()), archive.read("oai-static.yaml"));
        let story = format!("seed {seed}: {action} gave {outcome}\n{text}");
        assert_eq!(comments(&text), comments(&original), "{story}");
        assert!(seed.is_multiple_of(2) || !text.replace("\r\n", "").contains('\n'), "{story}");
        let status = preview.ask("status");
        assert!(!status["errors"].to_string().contains("oai-static.yaml"), "{story}");
        if let Some(cause) = outcome["refused"][0]["cause"].as_str() {
            assert_eq!(cause, "records need an id", "{story}");
        } else if status["count"] != 0 {
            preview.does(json!({"do": "undo"}));
        } else if let Some(name) = action["name"].as_str() {
            let after = preview.columns();
            if let Some(wanted) = action["change"].get("use") {
                let [purpose, term] = ["purpose", "term"].map(|key| &after[name]["control"][key]);
                assert_eq!(json!({"purpose": purpose, "term": term}), *wanted, "{story}");
                let is_private = purpose == "none" && term == "";
                assert!(!is_private || after[name]["filling"]["public"] == 0, "{story}");
            }
            assert_eq!(
                terms_but_for(&action["name"], after),
                terms_but_for(&action["name"], before),
                "{story}"
            );
        }
    }
    while preview.ask("status")["steps"] != json!([]) {
        preview.does(json!({"do": "undo"}));
    }
    assert_eq!(archive.read("oai-static.yaml"), original);
}

#[test]
fn any_action_keeps_the_comments_and_the_other_columns_and_can_be_undone() {
    for seed in 0..std::env::var("SEEDS").map_or(2, |seeds| seeds.parse().unwrap()) {
        for layout in ["# last, with no line break", BLOCKS, FLOW] {
            act_at_random(layout, seed);
        }
    }
}

#[test]
fn a_separator_for_one_column_leaves_later_values_of_the_others_public() {
    let archive = Archive::new("", &[("a.csv", "id,title,subject,rights\n1,Mill,a;b,\n")]);
    Preview::of(&archive).does(on_column((), "subject", json!({"separator": ";"})));
    archive.write("a.csv", "id,title,subject,rights\n1,Mill,a;b,CC0\n");
    assert_eq!(archive.described(), ["1: title=Mill|subject=a|subject=b|rights=CC0"]);
}

#[test]
fn neither_the_preview_nor_an_editor_overwrites_the_other() {
    let archive = archive(BLOCKS);
    let preview = Preview::of(&archive);
    let by_hand = |old: &str, new: &str| {
        let text = archive.read("oai-static.yaml").replace(old, new);
        archive.write("oai-static.yaml", &text);
        text
    };
    let rights = json!({"do": "fill", "gap": "rights", "text": "CC0"});
    let mut outdated = rights.clone();
    outdated["basis"] = preview.ask("status")["basis"].take();
    let edited = by_hand("Town", "City");
    assert_says(&preview.act(outdated)["refused"].to_string(), &["changed elsewhere"]);
    assert_eq!(archive.read("oai-static.yaml"), edited);

    preview.does(rights.clone());
    by_hand("City", "County");
    preview.does(json!({"do": "undo"}));
    assert_eq!(archive.read("oai-static.yaml"), edited.replace("City", "County"));

    preview.does(rights);
    let edited = by_hand("CC0", "In Copyright");
    assert_says(&preview.act(json!({"do": "undo"}))["refused"].to_string(), &["changed by hand"]);
    assert_eq!(archive.read("oai-static.yaml"), edited);
}

#[test]
fn a_first_configuration_never_replaces_one_that_has_appeared() {
    let archive = archive(BLOCKS);
    let by_hand = archive.read("oai-static.yaml");
    archive.remove("oai-static.yaml");
    let preview = Preview::of(&archive);
    preview.does(json!({"do": "fill", "gap": "rights", "text": "CC0"}));
    assert_eq!(archive.files("").len(), 1);
    archive.write("oai-static.yaml", &by_hand);
    assert!(preview.act(json!({"do": "save"}))["refused"].is_array());
    assert_eq!(archive.read("oai-static.yaml"), by_hand);
}

#[test]
fn what_a_rule_holds_back_stays_so_however_its_column_is_used() {
    let csv = "id,Title,People,Asked\n1,A,Ann,\n2,B,Quagga (donor),not yet\n";
    let rules = [
        "{field: People, skip_if: {Asked: not yet}}",
        "{field: People, roles_in_text: true, donors: skip}",
        "{field: People, replace_regex: {Quagga: someone}}",
        "{field: '{People}', skip_if: {Asked: not yet}}",
        "{first: [{field: People, skip_if: {Asked: not yet}}, Title]}",
    ];
    for (rule, auto) in rules.into_iter().flat_map(|rule| [(rule, true), (rule, false)]) {
        let fields = format!("fields: {{title: Title, contributor: {rule}}}");
        let archive =
            archive_with("a.csv", csv, &format!("auto: {auto}, {fields}, ignore: [Asked]"));
        let preview = Preview::of(&archive);
        for term in ["", "", "creator", "subject", "", "contributor"] {
            preview.does(on_column(0, "People", using("none", term)));
            let served = preview.served().concat();
            assert_eq!(
                (served.contains("Ann"), served.contains("Quagga")),
                (!term.is_empty(), false)
            );
            assert_eq!(preview.ask("status")["count"], 0);
        }
        assert!(!archive.read("oai-static.yaml").contains("when_public"));
    }
}
