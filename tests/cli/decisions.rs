//! A build stops for what the configuration leaves open, and its advice works when followed.

use crate::support::*;
use crate::workbooks::*;

fn with_sheet(settings: &str, csv: &str) -> Archive {
    archive_with("a.csv", csv, settings)
}

#[test]
fn a_column_that_a_setting_names_must_be_there() {
    for setting in [
        "ignore: [Sorce]",
        "skip_if: Sorce",
        "only_if: Sorce",
        "fields: {subject: Sorce}",
        "id: Sorce",
    ] {
        let said = with_sheet(setting, "id,title,Source\n1,T,x y\n").fails("build");
        assert_says(&said, &["\"Sorce\"", "Did you mean \"Source\"?"]);
    }
    let both = with_sheet("ignore: [n], fields: {subject: n}", "id,title,n\n1,T,s\n");
    assert_says(&both.fails("build"), &["under `ignore`, but `fields` publishes it"]);
}

#[test]
fn a_column_that_may_restrict_needs_a_decision() {
    for (heading, public, private) in [
        ("Status", "open", "ask SECRET"),
        ("Sperrvermerk", "", "bis SECRET"),
        ("Remarks", "foxed", "SECRET: do not publish"),
        ("Q", "", "x"),
        ("是否公开", "是", "否"),
    ] {
        let csv = format!("id,title,{heading}\n1,T,{public}\n2,SECRET,{private}\n");
        let said = with_sheet("", &csv).fails("check --json");
        assert!(said.contains(heading) && !said.contains("SECRET"), "{said}");
        let listed = with_sheet(&format!("only_if: {{{heading}: ['{public}']}}"), &csv);
        assert_eq!(listed.described(), ["1: title=T"]);
        assert_eq!(
            with_sheet(&format!("ignore: [{heading}], harmless: [{heading}]"), &csv)
                .records()
                .len(),
            2
        );
    }
}

#[test]
fn a_value_near_one_of_skip_if_needs_a_decision() {
    for value in ["closd", "Closed until 2040", "clo", "restricted"] {
        let archive =
            with_sheet("skip_if: {State: closed}", &format!("id,title,State\n1,T,{value}\n"));
        assert_says(&archive.fails("build"), &["a.csv:2", "near one of `skip_if`"]);
    }
}

#[test]
fn a_struck_row_needs_a_decision() {
    let styles = "<style:style style:name='s'><style:text-properties \
     style:text-line-through-style='solid'/></style:style>";
    let struck = ods_cells("b") + &ods_cell("table:style-name='s'", "B");
    let table = [ods_cells("id|title"), ods_cells("a|A"), struck].map(|cells| ods_row("", &cells));
    let with = |setting| archive_with("a.ods", ods_with(styles, &table), setting);
    assert_says(&with("").fails("build"), &["a.ods:3: text in the row is struck through"]);
    assert_eq!(ids(&with("struck_through: skip").records()), ["a"]);
    assert_eq!(ids(&with("struck_through: publish").records()), ["a", "b"]);
}

#[test]
fn a_private_name_needs_a_decision_and_a_recycle_bin_is_never_read() {
    let files = [
        ("a.yaml", "title: A"),
        ("Intern/b.yaml", "title: B"),
        ("$RECYCLE.BIN/c.yaml", "title: C"),
    ];
    let archive = Archive::new("", &files);
    assert_says(
        &archive.fails("build"),
        &["\"./Intern\" under `exclude`", "`- files: \"./Intern\"`"],
    );
    archive.configure("exclude: [./Intern]");
    assert_eq!(ids(&archive.records()), ["a"]);
    assert_eq!(Archive::new("sources: [{files: ./Intern}]", &files).records().len(), 2);
}

#[test]
fn staff_parts_stay_out_unless_they_are_asked_for() {
    let field = |tag, text| {
        format!(
            "<datafield tag='{tag}' ind1=' ' ind2=' '><subfield \
             code='a'>{text}</subfield></datafield>"
        )
    };
    let xml = format!(
        "<record xmlns='http://www.loc.gov/MARC21/slim'>{}{}{}</record>",
        field(245, "T"),
        field(541, "Seller"),
        field(590, "Bookplate")
    );
    for (settings, has_note) in
        [("", false), ("sources: [{files: a.xml, publish_parts: [59X]}]", true)]
    {
        let archive = Archive::new(settings, &[("a.xml", &xml)]);
        archive.run("build");
        assert_eq!(archive.published("Seller"), None);
        assert_eq!(archive.published("Bookplate").is_some(), has_note);
    }
}

#[test]
fn a_takedown_covers_copies_links_and_sets_and_never_asks() {
    let csv = |set| format!("id,title,sets,relation\na,SECRET,{set},\nb,B,,a\n");
    let archive = Archive::new("", &[("a.csv", &csv("old"))]);
    archive.run("build");
    archive.write("a.csv", csv("new"));
    archive.accepting("build");
    archive.write("copy.yaml", "id: a\ntitle: SECRET too");
    archive.configure("withdrawn: ['oai:x.org:a']");
    archive.run("build");
    assert_eq!(archive.published("SECRET"), None);
    let server = archive.serve("public");
    for set in ["old", "new"] {
        assert!(server.list(&format!("oai_dc&set={set}"))[0].deleted);
    }
    assert_eq!(server.list("oai_dc")[1].values, ["title=B"]);
    archive.configure("withdrawn: [a, aa]");
    assert_says(&archive.fails("build"), &["\"aa\"", "withdrawn"]);
}

fn twelve(heading: &str) -> String {
    let rows: String = (0..12).map(|number| format!("r{number},Title {number},Doe\n")).collect();
    format!("id,title,{heading}\n{rows}")
}

#[test]
fn a_code_accepts_just_its_own_loss() {
    let archive = Archive::new("", &[("a.csv", &twelve("creator"))]);
    archive.run("build");
    archive.write("a.csv", twelve("maker"));
    let (before, report) = (archive.files("public"), archive.report("build"));
    assert_eq!(report["losses"][0]["kind"], "lost_element");
    assert_says(&archive.fails("build --allow-mass-deletion"), &["creator: 12 → 0"]);
    assert_eq!(archive.files("public"), before);
    let accepting = format!("build --accept {}", report["accept"].as_str().unwrap());
    archive.run(&accepting);
    archive.write("a.csv", twelve("creator").replace("Doe", "Roe"));
    archive.run(&accepting);
    archive.write("a.csv", twelve("maker"));
    assert_says(&archive.fails(&accepting), &["stands for another loss"]);
}

/// The fixture was written by the program at commit 7dc9ff2.
#[test]
fn the_ledger_of_the_first_release_gains_outlines_and_restamps_nothing() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/ledger-0.1.0");
    let archive = Archive::empty();
    for name in ["oai-static.yaml", "Bücher/items.csv"] {
        archive.write(
            name,
            std::fs::read(format!("{fixture}/{}", name.replace("Bücher/", ""))).unwrap(),
        );
    }
    archive.write(".old.jsonl", std::fs::read(format!("{fixture}/ledger.jsonl")).unwrap());
    let csv = archive.read("Bücher/items.csv");
    archive.write("Bücher/items.csv", "");
    assert_says(&archive.fails("build --previous .old.jsonl"), &["12 records would be deleted"]);

    archive.write("Bücher/items.csv", &csv);
    let report = archive.json("build --previous .old.jsonl");
    assert_eq!(
        (&report["changes"], &report["deleted_records"]),
        (&serde_json::json!([]), &1.into())
    );
    let records = archive.serve("public").list("oai_dc");
    assert!(records.iter().all(|one| one.datestamp.starts_with("2025-01-0")));
    archive.write("Bücher/items.csv", csv.replace("creator", "maker"));
    assert_says(&archive.fails("build"), &["creator: 12 → 0"]);
}

/// The fixture was written by `init --yes` and `build` at commit 29ca76f.
#[test]
fn what_the_second_release_guessed_stays_and_no_identifier_changes() {
    let archive = Archive::empty();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/ledger-0.2.0");
    for file in std::fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap().replace("ledger", ".old");
        archive.write(&name, std::fs::read(file.path()).unwrap());
    }
    assert_says(&archive.fails("build --previous .old.jsonl"), &["photos.csv:3", "\"Notes\""]);
    let questions = archive.json("init --yes")["questions"].clone();
    assert_eq!((&questions[0]["id"], questions[1].is_null()), (&"rows:notes".into(), true));
    archive.run("init --answer rows:notes=all");
    let report = archive.json("build --previous .old.jsonl");
    assert_eq!((&report["added"], &report["deleted"]), (&0.into(), &0.into()));
    let served = archive.serve("public").list("oai_dc");
    assert_eq!(ids(&served)[2..], ["maps-1", "maps-2", "photos-1", "photos-2", "photos-4"]);
    // The address of a record's own page is all that has changed.
    for record in served.iter().filter(|record| !record.deleted) {
        let has_page = record.values.iter().any(|value| value.contains("/oai/records/"));
        assert_eq!(record.datestamp != "2026-06-01T00:00:00Z", has_page, "{}", record.id);
    }
}
