//! What `init` asks, what its answers and flags do, and what it adds when it is run again.

use crate::init::{INIT, initialised, initialised_with, own_values};
use crate::support::*;
use crate::which_tables::open;

/// One question is open and a build stopped, whatever `--yes` does, until it has this answer.
#[track_caller]
fn asks(files: &[(&str, &str)], question: &str, answer: &str) -> Archive {
    let (archive, said) = initialised_with("--yes", files);
    assert_says(&said, &["A build would stop", "Open question:", question]);
    let report = archive.json("init --yes");
    let [open] = &report["questions"].as_array().unwrap()[..] else { panic!("{said}") };
    assert!(open["stops_build"] == true && open["proposed"].is_null(), "{open}");
    let stop = archive.fails("build");
    assert_says(
        &stop,
        &["fix: Settle it under Start in `oai-static preview`, or with `oai-static init`"],
    );
    let id = open["id"].as_str().unwrap();
    let report = archive.json(&format!("init --answer {id}={answer}"));
    assert_eq!(report["questions"], serde_json::json!([]));
    archive.run("build --published-at 2025-01-01");
    assert_eq!(archive.published("SECRET"), None);
    assert!(!archive.read("oai-static.yaml").contains("SECRET"));
    archive
}

fn titles(archive: &Archive) -> Vec<String> {
    let live = archive.records().into_iter().filter(|record| !record.deleted);
    let mut all: Vec<_> = live.map(|record| record.values[0].replace("title=", "")).collect();
    all.sort();
    all
}

#[test]
fn no_title_running_number_or_person_s_number_becomes_the_id_unasked() {
    let counted = asks(&[("a.csv", "No.,Title\n1,Hat\n2,Coat\n")], "What is to be the id", "no.");
    assert_eq!(ids(&counted.records()), ["1", "2"]);
    for sheet in ["Title\nHat\nCoat\n", "Inmate no,Title\nxSECRET-1,Hat\nxSECRET-2,Coat\n"] {
        let archive = asks(&[("a.csv", sheet)], "What is to be the id", "made-up-code");
        assert_eq!(titles(&archive), ["Coat", "Hat"]);
        assert!(archive.records().iter().all(|record| record.id.len() == 12));
        assert!(archive.described()[0].contains("/oai/records/"));
    }
    let (numbered, _) = initialised(&[("a.csv", "No.,Title,Accession no\n1,Hat,1987.1\n")]);
    assert_eq!(ids(&numbered.records()), ["1987.1"]);
}

#[test]
fn rows_without_an_id_or_with_another_s_are_all_published() {
    let blank = asks(&[("a.csv", "id,Title\n0,A\n1,B\n,C\n")], "1 row without one", "made-up-code");
    assert_eq!(titles(&blank), ["A", "B", "C"]);
    let twice = asks(&[("a.csv", "id,Title\n1,A\n2,B\n1,C\n")], "have the same id", "apart");
    assert_eq!(titles(&twice), ["A", "B", "C"]);
}

#[test]
fn of_two_exports_that_differ_one_can_be_chosen() {
    let files = [
        ("items 2023.csv", "id,Title,Date\n1,A,1800\n2,B,\n3,SECRET,\n"),
        ("items 2024.csv", "id,Title,Date\n1,A,1900\n2,B,\n"),
    ];
    let (archive, said) = initialised_with("--yes --answer tables=all", &files);
    assert_says(&said, &["Open question: Rows of items 2023.csv, items 2024.csv differ"]);
    archive.run("init --answer repeats:items-2023.csv=items-2024.csv");
    assert_eq!(own_values(&archive), ["1: title=A|date=1900", "2: title=B"]);
}

#[test]
fn only_the_rows_with_a_ticked_value_are_public() {
    for (heading, open, closed) in [
        ("Status", "Open", "Review"),
        ("Status", "", "Restricted"),
        ("Online?", "x", ""),
        ("Do not publish", "", "x"),
        ("Exclude", "", "x"),
        ("GDPR", "No", "Yes"),
        ("Access", "", "Closed: SECRET"),
        ("Restricted", "no", "yes"),
        ("Embargo until", "", "2080-01-01"),
        ("Sperrfrist", "", "2080"),
        ("Acceso", "Libre", "Restringido"),
        ("Openbaar", "ja", "nee"),
        ("Notes", "Ann Roe SECRET", "Ann Roe SECRET said: do not publish"),
        ("Public", "yes", ""),
    ] {
        let sheet = format!("id,Title,{heading}\n1,Hat,{open}\n2,SECRET,{closed}\n");
        let ticked = if open.is_empty() { "empty".into() } else { open.replace(' ', "-") };
        let archive = asks(&[("a.csv", &sheet)], "Which rows are public?", &ticked);
        assert_eq!(titles(&archive), ["Hat"], "{heading}");
    }
    let harmless = asks(&[("a.csv", "id,Title,Framed\n1,A,yes\n2,B,no\n")], "Framed", "all");
    assert_eq!(titles(&harmless), ["A", "B"]);
}

#[test]
fn a_table_with_unknown_headings_is_not_published_by_yes() {
    let (archive, said) = initialised_with("--yes", &[("a.csv", "id,Název\n1,Mlýn\n")]);
    assert_says(&said, &["Which column of a.csv holds the titles?", "[název] \"Název\""]);
    archive.fails("build");
}

const PHOTOS: &str = "Number,Caption,Rights,Type,Scan,Link\n\
    P-1,Market,In Copyright,Map,market day.jpg,https://y.org/1\n\
    P-2,Bridge,,,bridge.jpg,\n\
    P-3,Weir,Ask us,,https://z.org/weir.jpg,\n";

#[test]
fn answers_fill_gaps_and_replace_nothing() {
    let (archive, said) = initialised_with("--for europeana,dpla", &[("a.csv", PHOTOS)]);
    assert_says(
        &said,
        &["Europeana (edm): 0 of 3", "DPLA (mods): 1 of 3", "again with --file-url"],
    );
    let asked: Vec<_> = archive.json("init --for europeana")["questions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["id"].clone())
        .collect();
    assert_eq!(asked, ["rights:ask-us", "rights", "europeana-rights", "type", "file-url"]);
    let said = archive.run(
        "init --for europeana,dpla --yes --rights CC0 --europeana-rights CNE \
         --type Photograph --text-language en \
         --file-url https://x.org/scans/{Scan} --item-url https://x.org/p/{Number}",
    );
    assert_says(&said, &["Europeana (edm): 3 of 3", "DPLA (mods): 3 of 3"]);
    let edm = |id: &str| archive.run(&format!("show {id} --as edm"));
    assert_says(
        &edm("P-1"),
        &["vocab/InC/", "scans/market%20day.jpg", "isShownAt rdf:resource=\"https://y.org/1"],
    );
    assert_says(
        &edm("P-2"),
        &["publicdomain/zero", "Photograph", "https://x.org/p/P-2", "xml:lang=\"en\">Bridge"],
    );
    assert_says(&edm("P-3"), &["Ask us", "vocab/CNE/", "\"https://z.org/weir.jpg"]);
    assert!(!edm("P-1").contains("Photograph") && !(edm("P-1") + &edm("P-3")).contains("/zero"));
}

#[test]
fn a_template_that_cannot_work_is_refused_and_nothing_is_written() {
    for flag in ["--item-url https://x.org/{Nr}", "--item-url https://x.org/", "--file-url scans"] {
        let archive = Archive::empty();
        archive.write("a.csv", PHOTOS);
        assert_says(&archive.fails(&format!("{INIT} {flag}")), &["in braces"]);
        assert!(!archive.path("oai-static.yaml").exists());
    }
}

/// What release 0.1.0 served for these files and settings.
#[test]
fn run_again_it_writes_out_what_was_published_and_no_more() {
    let settings = "# ours\nnormalise: true  # beside\nsources:\n  - files: a.csv\n    \
        fields:\n      subject: {text: Ports, add: true}\n";
    let archive = Archive::new(
        settings,
        &[
            ("a.csv", "id,Schlagwort,Titel,title,Photographer\n1,Ships,Hafen,Port,x SECRET\n"),
            ("old/b.csv", "id,Titre,Keywords\n2,Pont,x SECRET\n"),
            ("c.yaml", "Titel: Werft\ndate: 1900\n"),
            ("d.yaml", "deleted: true\n"),
        ],
    );
    archive.fails("build");
    assert_says(&archive.run("init --yes"), &["[photographer] \"Photographer\", as Creator"]);
    let expected = [
        "1: title=Hafen|title=Port|subject=Ships|subject=Ports",
        "2: title=Pont",
        "c: title=Werft|date=1900",
    ];
    assert_eq!(archive.described(), expected);
    let records = archive.records();
    assert_eq!((&records[1].sets[..], records[3].deleted), (&["old".to_owned()][..], true));
    let written = archive.read("oai-static.yaml");
    assert_says(
        &written,
        &["# ours\nnormalise: true  # beside\n", "auto: false", "ignore: [Photographer]"],
    );
    assert_says(&archive.run("init --yes"), &["left as it is"]);
    assert_eq!(archive.read("oai-static.yaml"), written);
}

#[test]
fn run_again_it_takes_in_new_tables_and_keeps_the_filters_of_old_ones() {
    let sheet =
        |first: usize| format!("id,Title,Status\n{first},T{first},Open\n9{first},SECRET,Later\n");
    let (archive, _) = initialised_with("--answer rows:Status=Open", &[("a.csv", &sheet(1))]);
    archive.run("build --published-at 2024-01-01");
    archive.remove("a.csv");
    archive.write("renamed.csv", sheet(1));
    archive.run("init --answer same:a.csv=renamed.csv");
    archive.write("sequel.csv", sheet(2));
    archive.write("maps.csv", "id,Caption,Cartographer\nm1,Town,Roe\n");
    archive.write("broken.yaml", "title: [");
    assert_says(&archive.run("init --answer tables=all"), &["broken.yaml", "A build would stop"]);
    archive.remove("broken.yaml");
    assert_eq!(own_values(&archive), ["1: title=T1", "2: title=T2", "m1: title=Town|creator=Roe"]);
    assert_eq!(archive.records()[0].datestamp[..4], *"2024");
}

#[test]
fn columns_of_ticks_that_seem_harmless_are_one_question() {
    let sheet = "id,title,Highlight,Framed,Signed,Cleaned\n\
                 a,Mill,yes,no,no,yes\nb,Dam,no,yes,yes,no\nc,Weir,no,no,yes,no\n";
    let archive = asks(&[("a.csv", sheet)], "\"Framed\": \"no\" (2 rows)", "all");
    assert_eq!(titles(&archive), ["Dam", "Mill", "Weir"]);
}

#[test]
fn an_inventory_s_descriptions_are_its_titles_and_a_release_form_decides() {
    let sheet = "Item no.,Description,Author Last Name,Author First Name,Release form signed\n\
                 A1,Talk on the mill,Lee,Ann,yes\nA2,SECRET,Low,Ed,no\n";
    let archive = asks(&[("a.csv", sheet)], "under \"Release form signed\"", "yes");
    assert_eq!(archive.records()[0].values[..2], ["title=Talk on the mill", "creator=Lee, Ann"]);
}

#[test]
fn a_renamed_column_is_asked_about_and_never_guessed() {
    let (archive, _) = initialised(&[("a.csv", "id,title,creator,Shelf\na,Mill,Ann,B2\n")]);
    archive.write("a.csv", "id,title,Made by\na,Mill,Ann\n");
    let open = archive.json("init --yes")["questions"].clone();
    assert_says(open[0]["question"].as_str().unwrap(), &["no column \"creator\" any more"]);
    assert_eq!(open[0]["answers"][0]["answer"], "It is now called \"Made by\"");
    archive.fails("build");
    archive.run("init --answer column:a.csv-creator=made-by");
    assert_eq!(own_values(&archive), ["a: title=Mill|creator=Ann"]);
}

#[test]
fn a_line_at_the_end_of_the_file_is_told_where_it_belongs() {
    for (line, home) in [
        ("only_if: Status", "in an entry of `sources`"),
        ("rights: {text: CC0}", "write `defaults: {rights: …}`"),
        ("role: author", "in one rule under `fields`"),
        ("  generate: [edm]", "at the very start of its line"),
    ] {
        let (archive, _) = initialised(&[("a.csv", "id,title\na,Mill\n")]);
        archive.write("oai-static.yaml", format!("{}{line}\n", archive.read("oai-static.yaml")));
        assert_says(&archive.fails("check"), &[home]);
    }
}

#[test]
fn normalise_is_advised_only_where_it_helps() {
    let sheet = "id,title,creator,date,type,rights\na,Mill,Ann,c.1900,Book,CC0\n";
    let (archive, _) = initialised(&[("a.csv", sheet)]);
    let said = archive.run("check --for openaire");
    assert!(said.contains("`generate: [oai_openaire]`") && !said.contains("normalise"), "{said}");
    assert_eq!(archive.json("init --for openaire")["aggregators"][0]["accepted"], 1);
}

#[test]
fn remarks_are_ticked_by_the_restriction_in_them_and_never_written_down() {
    let rows: String = (0..60).map(|n| format!("{n},T,SECRET remark {n}\n")).collect();
    let sheet = format!("id,Title,Notes\n{rows}a,SECRET,SECRET: do not publish\nb,T,Draft\n");
    let archive = asks(&[("a.csv", &sheet)], "Any other text", "other,draft");
    assert_eq!(archive.records().len(), 61);
    archive.write("a.csv", format!("{sheet}c,SECRET,Restricted\n"));
    assert_says(&archive.fails("build"), &["a.csv:64"]);
}

#[test]
fn a_private_column_stops_the_build_when_it_comes_to_restrict_a_row() {
    let sheet = "id,title,Donor\n1,A,Private Smith\n";
    let archive = archive_with("a.csv", sheet, "ignore: [Donor]");
    archive.run("check");
    archive.write("a.csv", format!("{sheet}2,B,Private\n"));
    assert_says(&archive.fails("check"), &["a.csv:3", r#"`harmless: {"Donor":["Private*"]}`"#]);
    archive.run("init --answer rows:donor=all");
    archive.run("check");
    assert!(!archive.read("oai-static.yaml").contains("Smith"));
    archive.write("a.csv", format!("{sheet}2,B,Private\n3,C,Do not publish\n"));
    assert_says(&archive.fails("check"), &["a.csv:4"]);
}

#[test]
fn answers_come_in_any_order_and_a_wrong_one_changes_nothing() {
    let files = [("a.csv", "No.,Title,Status\n1,A,Open\n2,B,Review\n3,SECRET,Closed\n")];
    let answers =
        ["--answer id:a.csv=no.", "--answer rows:status=open,review", "--answer rights=cc0"];
    let (together, _) = initialised_with(&answers.join(" "), &files);
    let (apart, _) = initialised_with("--answer rows:status=all", &files);
    for answer in answers.iter().rev().chain(&answers) {
        apart.run(&format!("init {answer}"));
    }
    assert_eq!(titles(&apart), ["A", "B"]);
    assert_eq!(apart.described(), together.described());
    let before = apart.read("oai-static.yaml");
    for wrong in ["rows:status=opne", "rows:state=open", "row=open", "rights=free"] {
        assert_says(&apart.fails(&format!("init --type Map --answer {wrong}")), &[wrong]);
    }
    assert_eq!(apart.read("oai-static.yaml"), before);
}

#[test]
fn every_distinct_column_can_be_the_id_and_a_code_merges_no_rows_that_differ() {
    let sheet = "Titel,Kod,Owner,Shelf\nStreet,AB1,Ann,1\nStreet,AB2,Bo,1\n";
    assert_eq!(open(&initialised(&[("a.csv", sheet)]).0), ["id:a.csv=kod,owner,made-up-code"]);
    assert_eq!(titles(&asks(&[("a.csv", sheet)], "the id", "made-up-code")), ["Street", "Street"]);
    let (archive, _) = initialised(&[("a.csv", "Title,Status\nA,Open\nA,Later\n")]);
    archive.run("init --answer id:a.csv=made-up-code");
    assert_eq!(open(&archive), ["rows:status=later,open"]);
}

#[test]
fn a_heading_that_is_understood_only_in_part_is_offered_and_stops_nothing() {
    let sheet = "id,Title,Unredacted title,Harbour keywords,Proof\n\
        1,A,x SECRET,cats; dogs,https://x.org/SECRET.jpg\n";
    let (archive, _) = initialised_with("--yes", &[("a.csv", sheet)]);
    assert_eq!(own_values(&archive), ["1: title=A"]);
    assert_eq!(open(&archive), ["columns=harbour-keywords,proof,unredacted-title"]);
    archive.run("init --answer columns=harbour-keywords");
    assert_eq!(own_values(&archive), ["1: title=A|subject=cats|subject=dogs"]);
    assert_eq!((open(&archive), archive.published("SECRET")), (Vec::new(), None));
}

#[test]
fn one_keyword_raises_a_question_about_its_row_alone() {
    let files = [("a.csv", "id,Title,Keywords\n1,A,Mills\n2,B,Staff\n3,C,Trade\n")];
    assert_eq!(titles(&asks(&files, "The rows with \"Staff\"", "all")), ["A", "B", "C"]);
    let without = asks(&files, "The rows with \"Staff\"", "other-cells");
    assert_eq!(own_values(&without), ["1: title=A|subject=Mills", "3: title=C|subject=Trade"]);
}
