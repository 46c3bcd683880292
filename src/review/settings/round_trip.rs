//! Seeded tests of decisions that are written and read again.

use super::print;
use super::text::Settings;
use crate::model::config::{Condition, Config, Group, Patterns, Rule, Settings as _, exactly};
use crate::model::term::Term;
use fastrand::Rng;
use serde_json::json;
use std::path::Path;

const REQUIRED: &str = "name: a\nbase_url: https://x.org/oai\nadmin_email: ab@x.org\n";

#[rustfmt::skip]
const TEXTS: [&str; 20] = [
    "plain", "a: b", "a #b", "- a", "[a]", "{a}", "*a", "null", "No", "007", "a, b", "'a\"", "none",
    "two\nlines", "书\u{85}信", "https://x.org/a", "[*]", "title", "subject",
    "a long heading that goes on, and on, and on, and on, and on",
];

/// Each key of a part of the configuration, with ways to type its value. TEXT, FIELD, RULE and
/// ENTRY stand for random ones.
type Keys = [(&'static str, &'static [&'static str])];

const FLAG: &[&str] = &["yes", "false"];
const RULES: &[&str] = &["RULE", "[RULE, RULE]"];
const CONDITIONS: &[&str] =
    &["TEXT", "{TEXT: TEXT}", "[TEXT, {TEXT: [TEXT, '', 'a*b']}]", "{a: x, b: y}"];
const TERMS: &[&str] =
    &["{Title: RULE}", "{'dc.title[en]': RULE, subject: [RULE, RULE], date: []}"];
const ABOUT: &[&str] =
    &["{rights: TEXT}", "{provenance: {base_url: 'https://y.org', harvest_date: 2024-03-01}}"];

#[rustfmt::skip]
const OF_RULE: &Keys = &[
    ("skip_if", CONDITIONS), ("cell", &["shown", "Link"]), ("separator", &["TEXT", "' '", "none"]),
    ("separator_regex", &["'[;/]'"]), ("encode", FLAG),
    ("replace", &["{TEXT: x, 'c.*': '*~', z: ''}"]),
    ("replace_regex", &[r"{'^(a)$': '\1x$$', b: ''}"]), ("roles_in_text", FLAG),
    ("lookup", &["{file: ./a.csv, key: TEXT, value: TEXT, sheet: TEXT, uri: TEXT}"]),
    ("base", &["'https://x.org/'"]), ("lang", &["de", "'{a}'"]),
    ("role", &["scribe", "'{a}'", "{text: TEXT}", "RULE"]), ("uri", &["'https://x.org/a'", "RULE"]),
    ("donors", &["skip", "publish"]), ("html", FLAG), ("normalize", FLAG), ("add", FLAG),
];

#[rustfmt::skip]
const OF_ENTRY: &Keys = &[
    ("sheet", &["TEXT", "[TEXT, TEXT]"]), ("encoding", &["latin1", "utf-16"]),
    ("encoding_guessed", FLAG),
    ("delimiter", &["tab", "';'"]), ("quotes", FLAG), ("header_row", &["3"]),
    ("records", &["TEXT"]), ("comment", &["'#'"]),
    ("namespaces", &["{dc: 'http://purl.org/dc/elements/1.1/'}"]),
    ("components", &["digitized", "none"]), ("skip_if", CONDITIONS), ("only_if", CONDITIONS),
    ("id", RULES), ("oai_identifier", RULES), ("datestamp", RULES),
    ("sets", &["none", "RULE", "[maps, {field: FIELD}, none]", "[none]"]),
    ("separator", &["TEXT", "''", "'; '"]),
    ("repeated_ids", &["first", "merge", "{tell_apart_by: RULE}"]),
    ("children", &["{parent: RULE}", "{before: {a: '*.cpd'}, unless: [TEXT], if: TEXT}"]),
    ("publish_private", FLAG), ("hidden", &["skip"]), ("struck_through", &["publish"]),
    ("damaged_records", &["skip", "error"]), ("empty_rows", &["skip"]),
    ("publish_parts", &["[590, TEXT]"]), ("placeholders", &["[]", "[null, TEXT]"]), ("html", FLAG),
    ("normalise", FLAG), ("text_language", &["German", "zh_Hans"]), ("date_order", &["dmy"]),
    ("about", ABOUT), ("auto", FLAG), ("fields", TERMS), ("defaults", TERMS),
    ("ignore", &["x", "['y: z', '#']"]), ("when_public", RULES),
    ("harmless", CONDITIONS), ("undecided", FLAG), ("private_sheets", &["TEXT", "[TEXT, a]"]),
    ("ask_about", &["x", "['y: z', '#']"]), ("scans_by_id", FLAG),
];

#[rustfmt::skip]
const OF_TOP: &Keys = &[
    ("scans", &["{folder: TEXT, pixels: 20000}", "{folder: [./a/, ../b], owners: {TEXT: TEXT}}"]),
    ("logo", &["TEXT"]), ("colour", &["'#8A1C1C'", "001122"]), ("website", &["'https://y.org'"]),
    ("description", &["TEXT"]), ("repository_identifier", &["y.org"]), ("institution", &["TEXT"]),
    ("aggregator", &["TEXT"]), ("page_url", &["'https://y.org/a'"]),
    ("granularity", &["day", "seconds"]), ("deleted_records", &["no", "transient"]),
    ("keep_deleted", &["400d", "180d"]), ("page_size", &["7"]), ("previous", &["TEXT"]),
    ("publish_to", &["TEXT"]), ("deploy_window", &["90s"]), ("datestamps", &["declared"]),
    ("plain", FLAG), ("plain_budget", &["0"]), ("static_repository", FLAG), ("normalize", FLAG),
    ("formats", &["{own: {namespace: 'https://y.org/n', schema: 'https://y.org/s'}}"]),
    ("qualified_dc", FLAG), ("generate", &["edm", "[mods, edm]"]), ("withhold", &["[ead]"]),
    ("about", ABOUT), ("sets", &["{a: TEXT, 'a:b': {description: TEXT}, c: {}}"]),
    ("publish_private", FLAG), ("exclude", &["drafts", "['*.bak', a/b]"]),
    ("withdrawn", &["TEXT", "[TEXT, a]"]),
    ("defaults", &["{rights: {text: TEXT}, edm:isShownAt: '{record_page}'}"]),
    ("rights_wordings", &["{'Ask us: we know': as typed, Ours: CC BY 3.0 DE, Old: Public Domain}"]),
    ("europeana_rights", &["InC", "'Copyright Not Evaluated'"]),
];

fn any_text(random: &mut Rng) -> &'static str {
    TEXTS[random.usize(..TEXTS.len())]
}

fn filled_in(typed: &str, random: &mut Rng, depth: usize) -> String {
    let blanks = regex::Regex::new("TEXT|FIELD|RULE").unwrap();
    let filling = |found: &regex::Captures| match &found[0] {
        "TEXT" => print::on_one_line(&Rule::text(any_text(random)).written().fields()[0].node),
        "FIELD" => print::on_one_line(&Rule::field(any_text(random)).to_node()),
        _ => any_rule(random, depth + 1),
    };
    blanks.replace_all(typed, filling).into()
}

fn some_of(keys: &Keys, random: &mut Rng, depth: usize) -> Vec<String> {
    let mut pairs = Vec::new();
    for (key, values) in keys {
        if random.usize(..3 + 6 * depth) == 0 {
            let value = values[random.usize(..values.len())];
            pairs.push(format!("{key}: {}", filled_in(value, random, depth)));
        }
    }
    pairs
}

fn any_rule(random: &mut Rng, depth: usize) -> String {
    let sources = [
        "field: FIELD",
        "text: TEXT",
        "field: '{a}, {{{b}'",
        "first: [RULE, RULE]",
        "hash: RULE",
        "from: RULE, to: RULE",
    ];
    if depth > 2 || random.bool() {
        return filled_in("FIELD", random, depth);
    }
    let source = filled_in(sources[random.usize(..sources.len())], random, depth);
    format!("{{{}}}", [vec![source], some_of(OF_RULE, random, depth)].concat().join(", "))
}

fn parsed(text: &str) -> Settings {
    Settings::parse(text.into(), Path::new("a")).unwrap_or_else(|error| panic!("{error:?}\n{text}"))
}

fn any_settings(random: &mut Rng) -> Settings {
    let mut text = format!("{REQUIRED}{}\nsources:\n", some_of(OF_TOP, random, 0).join("\n"));
    for number in 0..2 {
        text += &format!("  - files: '*.{number}'\n");
        text.extend(some_of(OF_ENTRY, random, 0).iter().map(|pair| format!("    {pair}\n")));
    }
    parsed(&text)
}

#[test]
fn any_decisions_are_equal_once_they_are_written_and_read_again() {
    for seed in 0..300 {
        let Settings { decisions, text, .. } = any_settings(&mut Rng::with_seed(seed));
        let written = print::as_block("", &decisions.written()).join("\n");
        assert!(parsed(&written).decisions == decisions, "{text}\nwas written as\n{written}");
    }
}

#[test]
fn any_text_can_be_changed_to_hold_any_decisions() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let (old, new) = (any_settings(&mut random), any_settings(&mut random));
        let changed = old.changed(|config| *config = new.decisions.clone());
        assert!(changed.is_ok(), "{}\nwas not changed to\n{}", old.text, new.text);
    }
}

fn layouts() -> [String; 6] {
    let required = json!({"name": "a", "base_url": "https://x.org/oai", "admin_email": "ab@x.org"});
    [
        format!("# top\n{REQUIRED}plain: no  # beside\nsources: [{{files: a.csv}}]  # last"),
        format!(
            "# top\nsources:\n  # beside\n  - files: a.csv\n    fields:\n      title: T\n    \
             ignore: [a, b]\n\n  - {{files: b.csv}}\n{REQUIRED}# last\n"
        ),
        format!(
            "# top\n{},  # beside\n \"sources\": [\n {{\"files\": \"a\",\n \"fields\": \
             {{\"title\": \"T\"}}}}\n]}}\n# last\n",
            required.to_string().trim_end_matches('}')
        ),
        format!(
            "---\n# top\n{REQUIRED}sources:\n- files: a  # beside\n  fields:\n  \
             ignore:\n  - a\n# last\n"
        )
        .replace('\n', "\r\n"),
        format!(
            "# top\n{REQUIRED}sources:\n    -   files: a  # beside\n        fields: &same\n    \
             \x20       title: T\n    -   files: b\n        fields: *same\n# last\n"
        ),
        format!("# top\n{REQUIRED}sources:  # beside\n  files: a\n# last\n"),
    ]
}

fn change_at_random(config: &mut Config, random: &mut Rng) {
    let (name, text, number) =
        (any_text(random), any_text(random), random.usize(..config.sources.len()));
    let entry = &mut config.sources[number];
    match random.u8(..10) {
        0 => entry.mapped_only = true,
        1 => entry.keep_private(name, &TEXTS),
        2 => entry.forget("a", &TEXTS),
        3 => entry.publish(name, Term::Title, &TEXTS),
        4 => entry
            .change_rules("T", &TEXTS, |rule| rule.skip_if.push(Condition::among(name, [text]))),
        5 => entry.publish_only(name, &[text, ""]),
        6 => config.sources.insert(number, Group::for_files(Patterns::of([exactly(name)]))),
        7 if config.sources.len() > 1 => drop(config.sources.remove(number)),
        8 => config.defaults.set(Term::Rights, Rule::text(text)),
        _ => config.exclude.add([exactly(name)]),
    }
}

#[test]
fn any_changes_in_any_layout_keep_the_comments() {
    for seed in 0..120 {
        let mut random = Rng::with_seed(seed);
        let mut settings = parsed(&layouts()[seed as usize % 6]);
        for _ in 0..8 {
            let changed = settings.changed(|config| change_at_random(config, &mut random));
            settings =
                changed.unwrap_or_else(|error| panic!("{seed}: {error:?} in\n{}", settings.text));
            for comment in ["# top", "# beside", "# last"] {
                assert!(settings.text.contains(comment), "{seed} gave\n{}", settings.text);
            }
        }
    }
}

#[test]
fn a_change_touches_only_its_own_lines() {
    let text = format!(
        "sources:\n  - files: 'a.csv'   # ours\n    html: no\n    only_if: {{a: x, b: y}}\n    \
         fields: {{Title: [T]}}\n    ignore: [a,   b]\n\nnormalize:   yes\n{REQUIRED}"
    );
    let changed = parsed(&text).changed(|config| {
        config.sources[0].ignore("c: d");
        config.sources[0].mapped_only = true;
    });
    assert_eq!(changed.unwrap().text, text.replace("b]\n", "b,   \"c: d\"]\n    auto: false\n"));
}
