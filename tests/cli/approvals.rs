//! What a publish does not do until somebody has approved it, and what it never holds up.

use crate::support::*;
use crate::workbooks::{ods_cells, ods_row, ods_with};

const PUBLISH: &str = "publish --to public --no-verify";

fn published(archive: Archive) -> Archive {
    archive.run(&format!("{PUBLISH} --first-build"));
    archive
}

/// The kinds of loss for which a publish would stop.
#[track_caller]
fn stops_for(archive: &Archive) -> Vec<String> {
    let report = archive.report(&format!("{PUBLISH} --dry-run"));
    let losses = report["losses"].as_array().into_iter().flatten();
    let kinds: Vec<_> = losses.map(|loss| loss["kind"].as_str().unwrap().to_owned()).collect();
    assert_eq!(report["ok"] == true, kinds.is_empty(), "{report}");
    kinds
}

fn sheet(heading: &str, usual: &str, last: &str) -> String {
    let rows: String = (1..30).map(|number| format!("{number},T{number},{usual}\n")).collect();
    format!("id,title,{heading}\n{rows}30,Last,{last}\n")
}

#[test]
fn a_row_goes_unasked_only_if_it_says_so() {
    for (settings, heading, usual, slips, refusals) in [
        ("only_if: {Web: [Y]}", "Web", "Y", "Yes||Review", "N|no|Restricted"),
        ("only_if: Web", "Web", "yes", "", "no|pending"),
        ("only_if: {Exclude: ['']}", "Exclude", "", "no|-", "x|Closed"),
        ("skip_if: {State: [later, '']}", "State", "now", "", "later"),
        ("", "is_public", "true", "", "false"),
    ] {
        let archive = published(archive_with("a.csv", sheet(heading, usual, usual), settings));
        for (cells, kinds) in [(slips, &["left_out"][..]), (refusals, &[])] {
            for cell in cells.split('|') {
                archive.write("a.csv", sheet(heading, usual, cell));
                assert_eq!(stops_for(&archive), kinds, "{settings}: {cell}");
            }
        }
    }
}

#[test]
fn a_hidden_row_asks_unless_it_is_marked_or_withdrawn_too() {
    let book = |style: &str, mark: &str| {
        let rows = [("", "id|title|draft"), ("", "a|A|no"), (style, &format!("b|B|{mark}"))];
        ods_with("", &rows.map(|(style, cells)| ods_row(style, &ods_cells(cells))))
    };
    let archive = published(archive_with("a.ods", book("", "no"), "hidden: skip"));
    archive.write("a.ods", book("table:visibility='collapse'", "yes"));
    assert_eq!(stops_for(&archive), [""; 0]);
    archive.write("a.ods", book("table:visibility='collapse'", "no"));
    assert_eq!(stops_for(&archive), ["left_out"]);
    archive.configure("withdrawn: [b]");
    assert_eq!(stops_for(&archive), [""; 0]);
}

#[test]
fn a_fifth_of_a_small_archive_does_not_vanish_unasked() {
    for (all, left, asks) in [(4, 2, false), (14, 11, true), (15, 12, false), (99, 88, true)] {
        let archive = published(Archive::numbered("", all));
        archive.write("all.yaml", numbered(0..left, "first"));
        assert_eq!(stops_for(&archive).len(), usize::from(asks), "{left} of {all}");
    }
}

#[test]
fn a_file_that_is_in_the_cloud_is_not_gone() {
    for placeholder in [".b.yaml.icloud", "b.yaml.nextcloud", "letters.cloudf"] {
        let files = [("a.yaml", "title: A"), (placeholder, ""), (".findings.tif.icloud", "")];
        let said = Archive::new("", &files).fails("build");
        assert!(said.contains(placeholder) && !said.contains("scan.tif"), "{said}");
    }
    let files = [("a.yaml", "title: A"), (".b.yaml.icloud", "")];
    assert!(!Archive::new("exclude: [b.yaml]", &files).run("build").contains("warning"));
}

#[test]
fn an_older_copy_undoes_no_takedown_however_deletions_are_kept() {
    for kept in ["persistent", "no"] {
        let settings = format!("deleted_records: {kept}\n");
        let archive = published(Archive::numbered(&settings, 3));
        archive.configure(&format!("{settings}withdrawn: [r1]"));
        archive.run(PUBLISH);
        archive.configure(&settings);
        assert_eq!(stops_for(&archive), ["relapse"]);
        archive.accepting(PUBLISH);
        assert_eq!(ids(&archive.serve("public").list("oai_dc")), ["r0", "r1", "r2"]);
        assert_eq!(stops_for(&archive), [""; 0]);
    }
}

#[test]
fn an_older_copy_undoes_no_correction() {
    let archive = published(Archive::numbered("", 2));
    for title in ["second", "third"] {
        archive.write("all.yaml", numbered(0..2, title));
        archive.run(PUBLISH);
    }
    archive.write("all.yaml", numbered(0..1, "first") + &numbered(1..2, "fourth"));
    assert_says(&archive.fails(PUBLISH), &["1 record would return to an earlier text", ":r0"]);
    archive.accepting(PUBLISH);
    assert_eq!(stops_for(&archive), [""; 0]);
}

#[test]
fn an_id_that_was_never_public_leaves_no_trace() {
    let files = [("a.yaml", "title: A"), ("SECRET.yaml", "title: B")];
    let archive = published(Archive::new("withdrawn: [SECRET]", &files));
    archive.write("c.yaml", "title: C");
    archive.run(PUBLISH);
    assert_eq!(archive.published("SECRET"), None);
    archive.configure("");
    assert_eq!(stops_for(&archive), [""; 0]);
}

#[test]
fn the_address_that_init_made_up_is_not_published() {
    let archive = Archive::empty();
    archive.write("a.yaml", "title: A");
    archive.run("init");
    archive.run("build --out .trial");
    for line in [&*format!("{PUBLISH} --first-build"), "deploy .trial public"] {
        assert_says(&archive.fails(line), &["base_url is only an example"]);
    }
    let stated = archive.read("oai-static.yaml") + "repository_identifier: archive.example.org\n";
    archive.write("oai-static.yaml", stated);
    published(archive);
}

#[test]
fn only_a_stated_choice_replaces_a_plain_site() {
    let archive = published(Archive::numbered("plain: true", 2));
    archive.configure("");
    archive.run("build --out .next --previous public");
    for line in [PUBLISH, "deploy .next public"] {
        assert_says(&archive.fails(line), &["the published site is a plain one"]);
    }
    archive.configure("plain: false");
    archive.run("build --out .next --previous public");
    archive.run("deploy .next public");
}

#[test]
fn harvesters_hear_of_a_text_that_is_mended_at_the_target() {
    for restored in ["items", "lists"] {
        let archive = published(Archive::numbered("generate: [marc21]", 4));
        let folder = format!("public/oai-data/{restored}");
        let backup = archive.files(&folder);
        archive.write("all.yaml", numbered(0..1, "mended") + &numbered(1..3, "first"));
        archive.run(PUBLISH);
        let before = archive.serve("public").list("oai_dc");
        for (path, bytes) in backup {
            archive.write(&format!("{folder}/{}", path.display()), bytes);
        }
        archive.run(&format!("{PUBLISH} --repair"));
        let after = archive.serve("public").list("oai_dc");
        let is_later = before.iter().zip(&after).map(|(old, new)| new.datestamp > old.datestamp);
        assert_eq!(Vec::from_iter(is_later), [true, false, false, true], "{restored}");
    }
}
