//! Only the archive says which tables are public, and a decision outlives a table's name.

use crate::init::{INIT, initialised, initialised_with, own_values};
use crate::preview::Preview;
use crate::support::*;
use crate::workbooks::ods_of;
use serde_json::json;

const PHOTOS: (&str, &[&str]) =
    ("Photos", &["id|Caption|Photographer", "1|Mill|Roe", "2|Weir|Doe"]);
const MAPS: (&str, &[&str]) = ("Maps", &["id|Title", "m1|Town"]);
const CLOSED: (&str, &[&str]) = ("Closed records", &["id|Title", "9|SECRET"]);

/// Each open question's id, with the ids of its answers.
#[track_caller]
pub fn open(archive: &Archive) -> Vec<String> {
    let in_short = |question: &serde_json::Value| {
        let answers = question["answers"].as_array().unwrap().iter();
        let ids: Vec<_> = answers.map(|answer| answer["id"].as_str().unwrap()).collect();
        format!("{}={}", question["id"].as_str().unwrap(), ids.join(","))
    };
    archive.json("init --yes")["questions"].as_array().unwrap().iter().map(in_short).collect()
}

fn with_workbook(sheets: &[(&str, &[&str])], answers: &str) -> Archive {
    let archive = Archive::empty();
    archive.write("a.ods", ods_of(sheets));
    archive.run(format!("{INIT} {answers}").trim());
    archive
}

#[test]
fn no_name_and_no_likeness_decides_for_the_archive() {
    let files = [
        ("Old Town.csv", "id,title\n1,A\n2,B"),
        ("Backups/Town.csv", "id,title\n1,A\n2,B\n3,SECRET"),
        ("Internal combustion.csv", "id,title\n7,C"),
        ("list.json", r#"[{"id": 8, "title": "SECRET"}, {"id": 9, "title": "D"}]"#),
        ("people.csv", "id,Name,Phone\n1,SECRET,555-0101"),
    ];
    let (archive, said) = initialised_with("--yes", &files);
    assert_says(
        &said,
        &["Old Town.csv, with 2 rows: \"A\", \"B\"", "people.csv, with 1 row under"],
    );
    assert_says(&archive.fails("build"), &["whether this table is public (5 places"]);
    archive.run("init --answer tables=old-town.csv,internal-combustion.csv");
    assert_eq!(own_values(&archive), ["1: title=A", "2: title=B", "7: title=C"]);
    assert!(archive.described()[0].contains("/oai/records/") && open(&archive).is_empty());
    archive.run("init --answer tables=old-town.csv,internal-combustion.csv");
    assert_says(&archive.fails("init --answer tables=old-town.csv"), &["has been answered"]);
}

#[test]
fn a_private_name_is_asked_about_even_where_it_stands_alone() {
    let (table, _) = initialised_with("--yes", &[("drafts/a.csv", "id,title\n1,A")]);
    assert_eq!(open(&table), ["tables=drafts-a.csv"]);
    for (answer, expected) in [("private", &["a"][..]), ("publish", &["a", "drafts/b"])] {
        let (archive, _) =
            initialised(&[("a.yaml", "caption: A"), ("drafts/b.yaml", "caption: B")]);
        assert_eq!(open(&archive), ["name:drafts=private,publish"]);
        archive.run(&format!("init --answer name:drafts={answer}"));
        assert_eq!(ids(&archive.records()), expected);
    }
}

#[test]
fn flags_and_answers_may_come_before_the_ticks() {
    let sheet = |n| format!("Number,Title,Scan,Status\nP{n},T,{n}.jpg,Open\nQ{n},SECRET,,Later\n");
    let (archive, _) = initialised(&[("a.csv", &sheet(1)), ("b.csv", &sheet(2))]);
    for step in ["--file-url https://x.org/s/{file}", "--answer rows:status=open"] {
        archive.run(&format!("init {step}"));
        archive.fails("build");
    }
    archive.run("init --answer tables=all --for europeana");
    assert_eq!(ids(&archive.records()), ["P1", "P2"]);
    assert_says(&archive.run("show P2 --as oai_dc"), &["https://x.org/s/2.jpg"]);
}

#[test]
fn tables_that_number_other_things_alike_are_asked_about() {
    let files = [("a.csv", "id,title\n1,A\n2,B"), ("in/b.csv", "id,title\n1,C\n2,D")];
    let (archive, _) = initialised_with("--answer tables=all", &files);
    assert_eq!(open(&archive), ["repeats:a.csv=prefix,apart,merge,in-b.csv,a.csv"]);
    archive.run("init --answer repeats:a.csv=prefix");
    assert_eq!(ids(&archive.records()), ["1", "2", "in-b-1", "in-b-2"]);
}

#[test]
fn a_new_sheet_is_private_and_named_until_it_is_decided() {
    let archive = with_workbook(&[PHOTOS, CLOSED], "--answer tables=a.ods-photos");
    assert!(!archive.run("check").contains("warning:"));
    archive.write("a.ods", ods_of(&[PHOTOS, CLOSED, MAPS, ("Sheet4", &[])]));
    for _ in ["before init", "after it"] {
        let said = archive.run("check");
        assert!(
            said.contains("Maps") && !said.contains("Sheet4") && !said.contains("Closed"),
            "{said}"
        );
        assert_eq!(ids(&archive.records()), ["1", "2"]);
        assert_eq!(open(&archive), ["tables=a.ods-maps"]);
    }
    let preview = Preview::of(&archive);
    assert_eq!(preview.ask("start")["questions"][0]["stops_build"], false);
    preview.does(json!({"do": "answer", "question": "tables", "answer": "a.ods-maps"}));
    assert_eq!(preview.served().len(), 3);
    assert_says(&archive.run("show m1"), &["Town", "a.ods:Maps:2"]);
    assert!(!archive.run("check").contains("warning:"));
}

#[test]
fn a_heading_that_is_guarded_in_one_table_is_so_in_the_next() {
    let settings =
        "auto: false, fields: {title: Title}, ignore: [Description], only_if: {Fit: [A]}";
    let archive = archive_with("a.csv", "id,Title,Description,Fit\n1,A,x SECRET,A\n", settings);
    archive.write("b.csv", "id,Caption,Description,Fit\n2,B,x SECRET,A\n3,SECRET,,C\n");
    archive.run("init --answer tables=all");
    assert_eq!(open(&archive)[0], "rows:fit=a,c");
    archive.run("init --answer rows:fit=a");
    assert_eq!(own_values(&archive), ["1: title=A", "2: title=B"]);
}

#[test]
fn a_list_of_files_is_looked_in_only_if_it_is_ticked() {
    let files = [
        ("items.csv", "id,Title,Picture\n1,A,p1\n2,B,p2\n"),
        ("pictures.csv", "id,File\np1,https://x.org/1.jpg\np2,https://x.org/2.jpg\n"),
    ];
    for (ticked, has_files) in [("all", true), ("items.csv", false)] {
        let (archive, _) = initialised_with(&format!("--answer tables={ticked}"), &files);
        assert_eq!(ids(&archive.records()), ["1", "2"]);
        assert_eq!(archive.published("x.org/1.jpg").is_some(), has_files);
    }
}

#[test]
fn a_table_under_a_new_name_keeps_its_decisions_or_is_retired() {
    let settings = "auto: false, fields: {title: Title}, ignore: [Description, Donor]";
    for (answer, expected) in
        [("b.ods-list", "1: title=A"), ("retire --answer tables=all", "1: title=A|description=D")]
    {
        let archive = archive_with("a.csv", "", settings);
        archive.remove("a.csv");
        archive.write("b.ods", ods_of(&[("List", &["id|Title|Description|Giver", "1|A|D|Roe"])]));
        assert_says(&archive.fails("build"), &["`oai-static preview`"]);
        assert_eq!(open(&archive), ["same:a.csv=b.ods-list,retire"]);
        archive.run(&format!("init --yes --answer same:a.csv={answer}"));
        assert_eq!(own_values(&archive), [expected]);
    }
}

#[test]
fn a_workbook_and_its_sheets_can_be_renamed_together() {
    let archive = with_workbook(&[PHOTOS, MAPS, CLOSED], "--answer tables=a.ods-photos,a.ods-maps");
    let before = archive.records();
    archive.remove("a.ods");
    archive.write("b.ods", ods_of(&[PHOTOS, ("Plans", MAPS.1), CLOSED]));
    assert_eq!(open(&archive), ["same:a.ods=b.ods,retire"]);
    archive.run("init --answer same:a.ods=b.ods");
    assert_eq!(open(&archive), ["same:b.ods-maps=b.ods-plans,retire"]);
    archive.run("init --answer same:b.ods:Maps=b.ods:Plans");
    assert_eq!((archive.records(), open(&archive)), (before, Vec::new()));
}

#[test]
fn an_export_that_may_hold_private_works_is_warned_of() {
    let (_, said) = initialised(&[("a.csv", "source_identifier,model,title_1\nw1,Image,Mill\n")]);
    assert_says(&said, &["warning", "without the column \"visibility\""]);
}
