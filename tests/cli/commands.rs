//! `init`, `check` and the smaller commands.

use crate::support::*;

const SHEET: &str = "objectid,parentid,title,subject,rightsstatement,latitude\n\
                     a,,Mill,x; y,https://rightsstatements.org/page/InC/1.0/,46\na_1,a,Page 1,,,\
                      \nb,,Dam,z,http://rightsstatements.org/vocab/InC/1.0/,47\n";

#[test]
fn init_proposes_a_mapping_that_builds() {
    let archive = Archive::empty();
    archive.write("_data/[old] sheet.csv", SHEET);
    archive.write("_data/menu.yml", "- {page: Home, stub: /}");
    assert_says(
        &archive.run("init --name A:\"B\" --base-url https://x.org/oai --admin-email ab@x.org"),
        &["menu.yml"],
    );
    assert_says(&archive.read("oai-static.yaml"), &["ignore: [latitude]"]);
    let records = archive.records();
    assert_eq!(ids(&records), ["a", "b"]);
    assert_eq!(
        records[0].values,
        [
            "title=Mill",
            "subject=x",
            "subject=y",
            "identifier=a",
            "identifier=https://x.org/oai/records/8/a-8ebb0b252406.html",
            "rights=http://rightsstatements.org/vocab/InC/1.0/"
        ]
    );
    assert_eq!(texts(&archive.serve("public").get("verb=Identify"), "repositoryName"), ["A:\"B\""]);
}

#[test]
fn init_fills_an_empty_folder_and_overwrites_nothing() {
    let archive = Archive::empty();
    assert_says(
        &archive.run("init --host s3"),
        &["example-record.yaml", ".github/workflows/oai-static.yml", "placeholders"],
    );
    assert_says(&archive.run("check --strict --for dpla,base"), &["1 record,"]);
    let before = archive.times("");
    assert_says(&archive.run("init --name Other --host nginx"), &["is there already"]);
    assert_eq!(archive.times(""), before);
}

#[test]
fn check_gives_each_aggregators_advice_and_writes_nothing() {
    let archive = Archive::new(
        "page_size: 10\nsources: [{files: a.csv, id: objectid, fields: {rights: rightsstatement, \
         date: latitude}}]",
        &[("a.csv", SHEET)],
    );
    let dpla = [
        "DPLA: no rights URI (2)",
        "a.csv:2: oai:x.org:a has the rights \"https:",
        "DPLA: no link to the item (3)",
        "looks like a single page (1)",
        "skip_if",
    ];
    assert_says(&archive.run("check --for dpla"), &dpla);
    assert_says(
        &archive.run("check --for base"),
        &["BASE: no creator (3)", "BASE: date is not ISO 8601 (2)", "BASE: page size"],
    );
    assert_says(
        &archive.run("check --for openaire"),
        &["OpenAIRE: no set", "OpenAIRE: no access term (3)"],
    );
    assert_says(&archive.fails("check --strict"), &["--strict allows no warnings"]);
    assert_eq!(archive.files("").len(), 2);
}

#[test]
fn check_speaks_json_and_github_annotations() {
    let archive = Archive::new("", &[("in/a,b.yaml", "title: t\nsets: [\"50%\\n::error::x\"]")]);
    let line = "check in --config oai-static.yaml --format";
    let report: serde_json::Value =
        serde_json::from_str(&archive.fails(&format!("{line} json"))).unwrap();
    assert_eq!(
        (&report["ok"], &report["problems"][0]["file"], &report["problems"][0]["line"]),
        (&false.into(), &"a,b.yaml".into(), &2.into())
    );
    let annotations = archive.fails(&format!("{line} github"));
    assert!(
        annotations.starts_with(
            "::error file=in/a%2Cb.yaml,line=2,title=illegal set::a,b.yaml:2: \"50%25"
        ),
        "{annotations}"
    );
    assert_eq!(annotations.lines().filter(|line| line.starts_with("::")).count(), 1);
}

#[test]
fn a_static_repository_comes_with_its_limits() {
    let archive = Archive::empty();
    assert_says(&archive.run("build SAMPLE --static-repository"), &["only through a gateway"]);
    assert_eq!(texts(&archive.read("public/static-repository.xml"), "header").len(), 39 * 5 + 1);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(
            &Archive::empty().run(&format!("completions {shell}")),
            &["allow-mass-deletion"],
        );
    }
}
