//! `show` and `check --report`.

use crate::support::*;

const SHEET: &str =
    "no,title,when,Donor,private\n7,=Mill,27.05.1902,Ann,\n8,Bücher,soon,Bob,\n9,Diary,,Cy,yes";

fn archive() -> Archive {
    let mapping = "normalise: true\nsources: [{files: a.csv, id: no, fields: {date: when, type: \
                   {text: Text}}}]";
    let omeka = "{title: [Open, {value: Shut, is_public: false}], dcterms:provenance: Sale}";
    Archive::new(mapping, &[("a.csv", SHEET), ("in/b.yaml", omeka)])
}

#[test]
fn show_prints_a_row_beside_its_result_by_any_of_its_names() {
    let archive = archive();
    let shown = archive.run("show 7");
    let expected =
        "oai:x.org:7 is published as oai_dc.\n\na.csv:2:\n  no: 7\n    (in the header)\n";
    assert!(shown.starts_with(expected), "{shown}");
    assert_says(
        &shown,
        &[
            "→ date: 1902-05-27  (cleaned from \"27.05.1902\")",
            "Donor: Ann\n    (not published)",
            "From no field:\n    → type: Text",
        ],
    );
    for name in ["oai:x.org:7", "a.csv:2"] {
        assert_eq!(archive.run(&format!("show {name}")), shown);
    }
    assert_says(&archive.run("show ./a.csv --as oai_dc"), &["<dc:title>=Mill", "has 2 more rows"]);
    assert_says(
        &archive.run("show 9"),
        &["is not published", "held back by its field \"private\""],
    );
    assert_says(&archive.fails("show in/c"), &["Did you mean \"in/b\"?"]);
    assert_eq!(archive.files("").len(), 3);
}

#[test]
fn show_tells_private_values_and_those_that_no_format_serves() {
    let fields = archive().json("show in/b.yaml")["rows"][0]["fields"].clone();
    assert_eq!(
        (&fields[0]["values"][0], &fields[0]["held_back"][0]),
        (&"Open".into(), &"Shut".into())
    );
    assert_eq!((&fields[0]["public"], &fields[1]["public"]), (&true.into(), &false.into()));
}

#[test]
fn the_report_has_a_row_for_each_problem_and_record_and_is_never_a_source() {
    let archive = archive();
    archive.run("check --for base --report problems.csv");
    let report = archive.read("problems.csv");
    assert!(
        report.starts_with("\u{feff}Severity,Problem,File,Line,Record,")
            && report.ends_with("\r\n")
    );
    assert_says(
        &report,
        &[
            "warning,unknown field,a.csv,2,oai:x.org:7,'=Mill,",
            "warning,unknown field,a.csv,3,oai:x.org:8,Bücher,",
            "warning,value not understood,a.csv,3,oai:x.org:8,",
            "BASE: no creator,in/b.yaml,1,oai:x.org:in/b,Open,",
        ],
    );
    archive.run("check --for base --report problems.csv");
    assert_eq!(archive.read("problems.csv"), report);
    assert_says(&archive.fails("check --report a.csv"), &["is no report"]);
    assert_eq!(archive.read("a.csv"), SHEET);
}
