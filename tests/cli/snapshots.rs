//! The common messages and the generated rules, to the letter. `UPDATE_EXPECT=1 cargo test` accepts
//! a change.

use crate::support::*;
use expect_test::expect_file;

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    expect_file![format!("{}/tests/snapshots/{name}", env!("CARGO_MANIFEST_DIR"))].assert_eq(text);
}

/// The commands and what they print, without the times that differ from run to run.
fn transcript(archive: &Archive, commands: &[(&str, i32)]) -> String {
    let seconds = regex::Regex::new(r"in \d+\.\d\d s").unwrap();
    let said = |&(line, status): &(&str, i32)| {
        format!(
            "$ oai-static {line}\n{}\n",
            seconds.replace(&archive.exits(line, status), "in … s")
        )
    };
    commands.iter().map(said).collect()
}

#[test]
fn the_rules() {
    let archive = Archive::new("", &[("a/b.yaml", "title: T")]);
    archive.run("build --published-at 2025-01-01");
    archive.run("build --published-at 2025-01-01 --plain --out .plain");
    for (path, name) in [
        ("public/hosts/nginx.conf", "nginx.conf"),
        ("public/.htaccess", "htaccess.conf"),
        ("public/oai-data/apache-entry.xml", "apache-entry.xml"),
        ("public/hosts/settings.mjs", "settings.mjs.txt"),
        (".plain/hosts/caddy.conf", "caddy.conf"),
        (".plain/hosts/cloudfront-function.js", "cloudfront-function.js.txt"),
    ] {
        assert_snapshot(&format!("rules/{name}"), &archive.read(path));
    }
}

#[test]
fn a_first_build_an_edit_and_a_deploy() {
    let archive =
        Archive::new("", &[("a.yaml", "title: A"), ("b.yaml", "title: B"), ("c.jpg", "")]);
    let mut said =
        transcript(&archive, &[("build --published-at 2025-01-01", 0), ("deploy .live", 0)]);
    archive.write("a.yaml", "title: Edited");
    archive.remove("b.yaml");
    let later =
        [("build --published-at 2025-01-02 --dry-run", 0), ("build --published-at 2025-01-02", 0)];
    said += &transcript(&archive, &later);
    said += &transcript(&archive, &[("deploy .live", 1)]);
    // The size of a deploy follows that of the rules.
    assert_snapshot(
        "messages/publishing.txt",
        &regex::Regex::new(r"\d+ KB").unwrap().replace(&said, "… KB"),
    );
}

#[test]
fn warnings() {
    let files = [
        ("a.csv", "Our list\nid,title,titel2,craetor\n1,<p>A</p>,Ansicht,Doe\n2,B,,\n"),
        ("b.xml", "<inventory/>"),
        ("c.yaml", "title: \"C\\vD\""),
    ];
    let archive = Archive::new("exclude: ['*.bak']", &files);
    assert_snapshot("messages/warnings.txt", &transcript(&archive, &[("check", 0)]));
}

#[test]
fn errors() {
    let files = [
        ("a.csv", "file,title\nx.pdf,T\ny.pdf,U"),
        ("b.yaml", "title: a\ntitle: b"),
        ("c.yaml", "id: d\ntitle: One\nsets: [a b]\ndatestamp: 01/02/2024"),
        ("d.yaml", "title: Two"),
        ("e.xml", "<a>\n<b></a>"),
        ("f.yaml", "colour: red"),
    ];
    let archive = Archive::new("page_sise: 5", &files);
    assert_snapshot("messages/errors.txt", &transcript(&archive, &[("build", 1)]));
}
