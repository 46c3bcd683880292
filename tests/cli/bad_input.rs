//! Each mistake gets a place, a cause and a fix, and costs nothing.

use crate::support::*;

#[test]
fn one_run_reports_every_problem_and_leaves_the_output_alone() {
    let archive = Archive::new("", &[("good.yaml", "id: same\ntitle: One")]);
    archive.run("build");
    let before = archive.times("public");
    archive.configure("page_sise: 5");
    for (path, text) in [
        ("syntax.yaml", "title: t\ncreator: a: b"),
        ("twice.yaml", "title: a\ndate: 1\ntitle: b"),
        ("twice.json", "{\"title\": \"a\",\n\"title\": \"b\"}"),
        ("other.yaml", "id: same\ntitle: Two"),
        ("set.yaml", "title: t\nsets: [a b]"),
        ("date.yaml", "title: t\n\ndatestamp: 01/02/2024"),
        ("future.yaml", "title: t\ndatestamp: 2999-01-01"),
        ("empty.yaml", "colour: red"),
        ("unnamed.yaml", "- title: a\n- title: b"),
        ("broken.xml", "<a>\n<b></a>"),
        ("quote.csv", "id,title\n1,\"open\n2,b\n"),
    ] {
        archive.write(path, text);
    }
    let said = archive.fails("build");
    let expected = [
        "oai-static.yaml:4: unknown key \"page_sise\"",
        "Did you mean `page_size`?",
        "syntax.yaml:2: this is not valid YAML: mapping values",
        "twice.yaml:3: duplicate key",
        "twice.json:2: duplicate key",
        "other.yaml:1: \"oai:x.org:same\" is also the identifier of a different oai_dc record at \
         good.yaml:1",
        "set.yaml:2: \"a b\" is not a legal setSpec",
        "date.yaml:3: the datestamp",
        "future.yaml:1: the datestamp 2999",
        "empty.yaml:1: the record has no Dublin Core",
        "unnamed.yaml:1: the record has no id",
        "broken.xml:2",
        "quote.csv:2",
    ];
    assert_says(&said, &expected);
    assert_eq!(
        (said.matches("error: ").count(), said.matches("\n  fix: ").count()),
        (12, 12),
        "{said}"
    );
    assert_eq!(archive.times("public"), before);
}

#[test]
fn exit_codes_tell_usage_from_input() {
    let archive = Archive::empty();
    assert_says(&archive.fails("build"), &["no configuration", "oai-static init"]);
    for line in [
        "build --nope",
        "build --published-at soon",
        "build --base-url x",
        "deploy",
        "verify nowhere",
    ] {
        archive.exits(line, 2);
    }
    archive
        .write("oai-static.yaml", "name: n\nbase_url: https://x.org/a;b\"c\nadmin_email: nobody");
    assert_says(&archive.fails("build"), &["oai-static.yaml:2", "oai-static.yaml:3"]);
    assert!(!archive.path("public").exists());
}

#[test]
fn unknown_fields_are_reported_once_with_their_count_and_never_published() {
    let archive = Archive::new(
        "",
        &[
            ("a.yaml", "title: t\ndonor: Secretan"),
            ("b.yaml", "title: t\ndonor: Secretan"),
            ("README.md", "# Hello"),
            ("scan.jpg", "x"),
        ],
    );
    let said = archive.run("build");
    assert_says(&said, &["a.yaml:2: \"donor\" is not published (2 records)", "2 files not read"]);
    assert_eq!(said.matches("donor").count(), 1);
    assert!(
        archive
            .files("public")
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("Secretan"))
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let aliases: String =
        (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let entities: String = (1..10)
        .map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(20)))
        .collect();
    for (name, text) in [
        ("aliases.yaml", format!("title: t\na0: &a0 x\n{aliases}")),
        ("deep.yaml", format!("title: {}", "[".repeat(100_000))),
        ("block.yaml", "- ".repeat(100_000)),
        ("deep.json", format!("{}{}", "[".repeat(100_000), "]".repeat(100_000))),
        ("deep.xml", format!("{}{}", "<a>".repeat(100_000), "</a>".repeat(100_000))),
        (
            "wide.xml",
            format!(
                "<a {}/>",
                (0..100_000).map(|n| format!("xmlns:a{n}='urn:{n}' ")).collect::<String>()
            ),
        ),
        (
            "entities.xml",
            format!(
                "<!DOCTYPE r [<!ENTITY e0 \"ha\">{entities}]><r {DC}><dc:title>&e9;</dc:title></r>"
            ),
        ),
    ] {
        assert_says(&Archive::new("", &[(name, &text)]).fails("build"), &[name, "limit"]);
    }
    let archive = Archive::new("", &[]);
    std::fs::File::create(archive.path("huge.csv")).unwrap().set_len(600 << 20).unwrap();
    assert_says(&archive.fails("build"), &["huge.csv", "limit of 512 MB"]);
}

#[test]
fn no_external_entity_is_loaded() {
    let xml = format!(
        "<!DOCTYPE r [<!ENTITY e SYSTEM \"secret.txt\">]><r {DC}><dc:title>&e;</dc:title></r>"
    );
    let said = Archive::new("", &[("a.xml", &xml), ("secret.txt", "hidden words")]).fails("build");
    assert!(said.contains("a.xml:1") && !said.contains("hidden words"), "{said}");
}

#[test]
fn an_identifier_that_no_host_could_reach_is_refused() {
    for id in ["x".repeat(1001), "a/../b".into()] {
        assert_says(
            &Archive::new("", &[("a.yaml", &format!("id: {id}\ntitle: t"))]).fails("build"),
            &["a.yaml:1: no harvester could ask for"],
        );
    }
}

#[test]
fn files_of_others_are_neither_replaced_nor_removed() {
    let theirs = [
        ("public/index.html", "Our home page"),
        ("public/notes.txt", "x"),
        ("public/oai-data/theirs.xml", "<x/>"),
    ];
    let archive = Archive::new("", &[&theirs[..], &[("a.yaml", "title: t")]].concat());
    assert_says(&archive.run("build"), &["index.html was not written by oai-static"]);
    archive.run("build --plain");
    for (path, text) in &theirs {
        assert_eq!(archive.read(path), *text);
    }
    assert_says(&archive.fails("build --out ."), &["the output folder is the source folder"]);
}
