//! The ledger: what moves a datestamp, and what a rebuild refuses.

use crate::support::*;

fn on(day: u8) -> String {
    format!("build --published-at 2025-01-{day:02}")
}

fn since(archive: &Archive, day: u8) -> Vec<Record> {
    archive.serve("public").list(&format!("oai_dc&from=2025-01-{day:02}"))
}

#[test]
fn reformatting_reordering_and_a_fresh_checkout_write_nothing() {
    let mods = r#"<mods xmlns="http://www.loc.gov/mods/v3"><titleInfo type="a" usage="b">
    <title>T</title></titleInfo></mods>"#;
    let archive = Archive::new(
        "",
        &[
            ("all.yaml", "- {id: a, title: A, date: 1, sets: [x, y]}\n- {id: b, title: B}"),
            ("m.xml", mods),
        ],
    );
    assert_says(
        &archive.run(&on(1)),
        &["This is a first build", "name the published site with --previous"],
    );
    let before = archive.times("public");
    archive.write(
        "all.yaml",
        "# Tidied\r\nid: b\r\nTitle: 'B'\r\n---\r\ndate: \"1\"\r\nsets: [y, x]\r\ntitle:\r\n  - \
         A\r\nid: a\r\n",
    );
    archive.write(
        "m.xml",
        "<m:mods xmlns:m='http://www.loc.gov/mods/v3'>\n  <!-- c -->\n  <m:titleInfo usage='b' \
         type='a'>\n <m:title>&#84;</m:title>\n</m:titleInfo></m:mods>",
    );
    assert_eq!(archive.json("check")["changes"], serde_json::json!([]));
    archive.write("m.xml", mods);
    assert_eq!(archive.json("build")["files_written"], 0);
    assert_eq!(archive.times("public"), before);
    archive.run("build --out .fresh --previous public/ledger.jsonl");
    assert!(archive.files(".fresh") == archive.files("public"));
}

#[test]
fn exactly_what_is_served_differently_gets_a_new_datestamp() {
    let settings = |rights| {
        format!(
            "sources: [{{files: b.csv, fields: {{rights: {{text: {rights}}}}}}}, {{files: a.csv}}]"
        )
    };
    let archive = Archive::new(
        &settings("old"),
        &[("a.csv", "id,title,sets,note\na1,A,s,\na2,A,s,\na3,A,s,"), ("b.csv", "id,title\nb1,B")],
    );
    archive.run(&on(1));
    archive.write("a.csv", "id,title,sets,note\na1,Edited,s,\na2,A,t,\na3,A,s,foxed");
    archive.configure(&settings("new"));
    assert_says(
        &archive.accepting(&on(2)),
        &[
            "0 added, 3 changed, 0 deleted",
            "1 record would leave the set \"s\"",
            "Deploy by 2025-01-02T00:00:00Z",
        ],
    );
    assert_eq!(ids(&since(&archive, 2)), ["a1", "a2", "b1"]);
}

/// If this fails, a release would restamp every archive.
#[test]
fn the_canonical_hashes_are_pinned() {
    let archive = Archive::new(
        "qualified_dc: true\nabout: {rights: 'https://example.org/terms'}",
        &[
            ("a.yaml", "title: [Brief, {value: 书信, lang: zh}]\ndcterms:created: 1850"),
            (
                "a.mods.xml",
                r#"<mods xmlns="http://www.loc.gov/mods/v3"><note type="x">A <b>b</b></note>
                </mods>"#,
            ),
        ],
    );
    archive.run("build");
    let ledger = archive.read("public/ledger.jsonl");
    let hashes: Vec<_> = ledger
        .lines()
        .filter(|line| line.starts_with("{\"record\""))
        .map(|line| &line.split_once("\"hash\":\"").unwrap().1[..16])
        .collect();
    assert_eq!(hashes, ["f0846cea007d5ba9", "5df6dcd119b35b1a", "b2f4e2ff574f8d6e"]);
}

#[test]
fn a_ledger_of_format_1_opens_and_moves_nothing() {
    let archive = Archive::empty();
    let ledger = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/ledger-1");
    let summary = archive.json(&format!("build {ledger} --previous {ledger}/ledger.jsonl"));
    assert_eq!(
        (&summary["changes"], &summary["records"], &summary["deleted_records"]),
        (&serde_json::json!([]), &2.into(), &1.into())
    );
}

#[test]
fn a_removed_record_stays_deleted_in_its_sets_and_can_come_back() {
    let archive = Archive::new("", &[("Bücher/a.yaml", "id: a\ntitle: A"), ("b.yaml", "title: B")]);
    archive.run(&on(1));
    archive.remove("Bücher");
    archive.run(&on(2));
    archive.run(&on(3));
    let server = archive.serve("public");
    let gone = &records_in(&server.record("a", "oai_dc"))[0];
    assert_eq!(
        (gone.deleted, &*gone.datestamp, gone.values.len()),
        (true, "2025-01-02T00:00:00Z", 0)
    );
    assert_eq!(ids(&server.list(&format!("oai_dc&set={}", gone.sets[0]))), ["a"]);
    assert_eq!(texts(&server.get("verb=ListSets"), "setName"), gone.sets);
    archive.write("a.yaml", "title: A");
    archive.accepting(&on(4));
    assert_eq!(since(&archive, 4)[0].values, ["title=A"]);
}

#[test]
fn transient_forgets_in_time_and_no_at_once() {
    for (policy, kept) in [("transient\nkeep_deleted: 5d", [true, true, false]), ("no", [false; 3])]
    {
        let archive = Archive::new(
            &format!("deleted_records: {policy}"),
            &[("a.yaml", "title: A"), ("b.yaml", "title: B")],
        );
        archive.run(&on(1));
        archive.remove("a.yaml");
        for (day, kept) in [2, 6, 9].into_iter().zip(kept) {
            archive.run(&on(day));
            assert_says(
                &archive.serve("public").record("a", "oai_dc"),
                &[if kept { "status=\"deleted\"" } else { "idDoesNotExist" }],
            );
        }
    }
}

#[test]
fn declared_datestamps_count_in_a_first_build_or_when_trusted() {
    for (settings, said, stamp) in [
        ("", "declared datestamp overridden", "2025-01-02"),
        ("datestamps: declared", "will miss it", "2021-01-01"),
    ] {
        let archive = Archive::new(settings, &[("a.yaml", "title: A\ndatestamp: 2020-01-01")]);
        assert!(archive.records()[0].datestamp.starts_with("2020"));
        archive.write("a.yaml", "title: B\ndatestamp: 2021-01-01");
        assert_says(&archive.run(&on(2)), &[said, "a.yaml:1"]);
        assert!(archive.serve("public").list("oai_dc")[0].datestamp.starts_with(stamp));
    }
}

#[test]
fn changes_are_stamped_a_deploy_window_ahead() {
    let archive = Archive::numbered("deploy_window: 2h", 1);
    archive.run(&on(5));
    assert_says(&archive.fails(&on(4)), &["earlier than the ledger's last publication"]);
    archive.write("new.yaml", "title: t");
    let earliest = (chrono::Utc::now() + chrono::TimeDelta::hours(2)).format("%FT%TZ").to_string();
    let summary = archive.json("build");
    assert!(*summary["deploy_by"].as_str().unwrap() >= *earliest);
    assert_eq!(summary["deploy_by"], *since(&archive, 6)[0].datestamp);
}

#[test]
fn a_named_ledger_must_be_there_and_whole() {
    let archive = Archive::numbered("", 3);
    archive.run("build --out .live");
    let whole = archive.read(".live/ledger.jsonl");
    assert_says(&archive.fails("build --previous .nowhere"), &["missing", "--first-build"]);
    for (text, reason) in [
        (whole[..whole.len() / 2].to_owned(), "cut short"),
        (whole.replace("x.org:r1", "x.org:r7"), "corrupt"),
        (whole.replace("\"version\":1", "\"version\":2"), "newer format"),
        ("<html>".to_owned(), "not a ledger"),
    ] {
        archive.write(".bad/ledger.jsonl", text);
        assert_says(&archive.fails("build --previous .bad --first-build"), &[reason]);
    }
    let server = archive.serve(".live");
    let url = server.url.clone();
    archive.configure(&format!("previous: {url}"));
    assert_eq!(archive.json("build --dry-run")["first_build"], false);
    drop(server);
    assert_says(&archive.fails("build --first-build"), &["unreachable"]);
    assert!(!archive.path("public").exists());
    assert_eq!(archive.json("build --previous .nowhere --first-build")["first_build"], true);
}

#[test]
fn more_than_ten_deletions_or_all_need_approval() {
    for (before, after, refused) in [(50, 40, false), (550, 539, true), (2, 0, true)] {
        let archive = Archive::numbered("", before);
        archive.run("build");
        archive.write("all.yaml", numbered(0..after, "first"));
        assert_eq!(
            archive.exits("build", refused.into()).contains("--allow-mass-deletion"),
            refused
        );
        archive.run("build --allow-mass-deletion");
    }
}

#[test]
fn the_base_url_may_change_but_not_the_repository_identifier() {
    let archive = Archive::numbered("", 1);
    archive.run("build");
    archive.write("oai-static.yaml", CONFIG.replace("x.org", "new.org"));
    assert_says(&archive.fails("build"), &["repository_identifier: x.org"]);
    archive.write(
        "oai-static.yaml",
        CONFIG.replace("x.org", "new.org") + "repository_identifier: x.org",
    );
    assert_says(&archive.run("build"), &["No record has changed"]);
}

#[test]
fn a_dry_run_lists_changes() {
    let archive = Archive::new("", &[("a.yaml", "title: A"), ("b.yaml", "title: B")]);
    archive.run("build");
    let before = archive.times("public");
    archive.remove("a.yaml");
    archive.write("new.yaml", "title: New");
    archive.write("b.yaml", "title: Edited");
    assert_says(
        &archive.run("build --dry-run"),
        &["delete oai:x.org:a ", "change oai:x.org:b ", "add    oai:x.org:new "],
    );
    assert_eq!(archive.times("public"), before);
}

#[test]
fn damage_is_mended_and_stale_files_go_even_without_their_ledger() {
    let archive = Archive::numbered("page_size: 2", 5);
    archive.run(&on(1));
    let whole = archive.files("public");
    archive.remove("public/oai-data/lookup");
    archive.write(
        "public/oai-data/items/1/id-r1.xml",
        archive.read("public/oai-data/items/1/id-r1.xml").replace("first", "worst"),
    );
    archive.write("public/index.html", "");
    archive.run("build");
    assert!(archive.files("public") == whole);
    archive.write("all.yaml", numbered(0..2, "first"));
    archive.remove("public/ledger.jsonl");
    archive.run(&on(1));
    archive.run(&format!("{} --out .fresh", on(1)));
    assert!(archive.files("public") == archive.files(".fresh"));
}

#[test]
fn a_token_outlives_its_page_and_an_edit_rewrites_few_files() {
    let archive = Archive::numbered("page_size: 4", 10);
    archive.write("many.yaml", numbered(500..900, "first"));
    archive.run(&on(1));
    let server = archive.serve("public");
    let first = server.get("verb=ListRecords&metadataPrefix=oai_dc");
    archive.write(
        "all.yaml",
        numbered(0..1, "first") + &numbered(1..7, "second") + &numbered(7..10, "first"),
    );
    let summary = archive.json(&on(2));
    assert!(
        summary["files_written"].as_u64().unwrap() < 40
            && summary["files_removed"].as_u64().unwrap() > 0,
        "{summary}"
    );
    let seen: std::collections::BTreeSet<_> =
        server.follow(first).into_iter().map(|record| record.id).collect();
    assert_eq!(seen.len(), 410);
    assert_eq!(since(&archive, 2).len(), 6);
}

#[test]
fn a_picture_that_only_the_page_shows_is_replaced_and_restamps_nothing() {
    let with = |name: &str| format!("{{title: Mill, 'edm:preview': 'https://x.org/{name}.jpg'}}");
    let archive = Archive::new("", &[("a.yaml", &with("quagga"))]);
    archive.run(&on(1));
    let holders = |word: &str| {
        let files = archive.files("public");
        files.values().filter(|bytes| String::from_utf8_lossy(bytes).contains(word)).count()
    };
    assert_eq!(holders("quagga"), 3);
    archive.write("a.yaml", with("zebra"));
    assert_eq!(archive.json(&on(2))["changed"], 0);
    assert_eq!((holders("quagga"), holders("zebra")), (0, 3));
}
