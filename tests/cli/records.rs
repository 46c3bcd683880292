//! Records in YAML and Dublin Core XML.

use crate::support::*;

pub const OAI: &str = r#"xmlns="http://www.openarchives.org/OAI/2.0/""#;

pub fn harvested(identifier: &str, stamp: &str, set: &str, title: &str) -> String {
    let header = format!(
        "<header><identifier>{identifier}</identifier><datestamp>{stamp}</\
         datestamp><setSpec>{set}</setSpec></header>"
    );
    format!(
        r#"<record {OAI}>{header}<metadata><o:dc
        xmlns:o="http://www.openarchives.org/OAI/2.0/oai_dc/" {DC}><dc:title>{title}</dc:title>
        </o:dc></metadata></record>"#
    )
}

#[test]
fn values_stay_as_typed_and_in_order() {
    let yaml = "title: [Brief, {value: Letter, lang: en}]\ndate: 1850\nidentifier: [007, 1.10, \
                no, 0x1F]\ndescription: p < 0.05 &amp; more";
    let values = &Archive::new("", &[("a.yaml", yaml)]).records()[0].values;
    let expected = "title=Brief|title@en=Letter|description=p < 0.05 &amp; \
                    more|date=1850|identifier=007|identifier=1.10|identifier=no|identifier=0x1F";
    assert_eq!(values.join("|"), expected);
}

#[test]
fn a_file_holds_one_record_a_list_or_several_documents() {
    let files = [
        ("x/one.v2.yml", "title: t\ndatestamp: 2024-03-01"),
        ("list.yaml", "- {id: a, title: t}\n- {id: b, deleted: true}"),
        ("documents.yaml", "id: c\ntitle: t\n---\noai_identifier: hdl:1/2\ntitle: t\n"),
        (".hidden/no.yaml", "title: t"),
        ("drafts/no.yaml", "title: t"),
    ];
    let archive = Archive::new("exclude: ['drafts/**']", &files);
    archive.records();
    let records = archive.records();
    assert_eq!(ids(&records), ["a", "b", "c", "hdl:1/2", "x/one.v2"]);
    assert!(records[1].deleted && records[1].values.is_empty());
    assert_eq!(
        [&records[0].datestamp, &records[4].datestamp],
        ["2025-01-01T00:00:00Z", "2024-03-01T00:00:00Z"]
    );
}

#[test]
fn folders_become_legal_distinct_stable_sets_that_keep_their_names() {
    let files =
        ["Letters 1900/a.yaml", "Letters-1900/b.yaml", "Bücher/c.yaml", "Bucher/书信/d.yaml"]
            .map(|path| (path, "title: t"));
    let archive = Archive::new("sets:\n  Bucher: {name: Books, description: Bound}", &files);
    archive.run("build");
    let sets = archive.serve("public").get("verb=ListSets");
    assert_eq!(
        texts(&sets, "setSpec"),
        [
            "Bucher",
            "Bucher-92f835fa",
            "Bucher:set-824b4dfd",
            "Letters-1900",
            "Letters-1900-9674b0c4"
        ]
    );
    assert_eq!(
        texts(&sets, "setName"),
        ["Books", "Bücher", "书信", "Letters-1900", "Letters 1900"]
    );
    assert_eq!(texts(&sets, "description"), ["Bound"]);
}

#[test]
fn xml_is_read_by_namespace_under_any_root() {
    let list = format!(
        r#"<OAI-PMH {OAI}><ListRecords>{}<record><header status="deleted">
        <identifier>oai:old.org:2</identifier><datestamp>2011-01-01</datestamp></header></record>
        </ListRecords></OAI-PMH>"#,
        harvested("oai:old.org:1", "2010-01-02T03:04:05Z", "a b:c", "Saved")
    );
    let files = [
        (
            "any.xml",
            r#"<item xmlns:dc="urn:not-dc"><title xmlns="http://purl.org/dc/elements/1.1/"
            xml:lang="de">Echt</title><dc:title>Other</dc:title></item>"#,
        ),
        ("list.xml", &list),
        (
            "record.xml",
            &harvested("no uri", "2012-01-01", "s", "<![CDATA[<!--#echo var=\"x\" -->]]>"),
        ),
        ("other.xml", "<project/>"),
    ];
    let archive = Archive::new("", &files);
    assert_says(
        &archive.run("check"),
        &["other.xml:1: the file is XML of no known kind", "\"no uri\" is not a URI"],
    );
    let records = archive.records();
    assert_eq!(ids(&records), ["any", "no uri", "oai:old.org:1", "oai:old.org:2"]);
    assert_eq!(
        [&records[0].values[..], &records[1].values],
        [["title@de=Echt"], ["title=<!--#echo var=\"x\" -->"]]
    );
    assert_eq!((&*records[2].datestamp, records[3].deleted), ("2010-01-02T03:04:05Z", true));
    assert!(records[2].sets[0].starts_with("a-b-") && records[2].sets[0].ends_with(":c"));
}

#[test]
fn metadata_cut_out_as_text_parses_alone() {
    let archive = Archive::new(
        "",
        &[("a.xml", &format!("<?xml version=\"1.0\"?>\n<r {DC}><dc:title>t</dc:title></r>"))],
    );
    archive.run("build");
    let response = archive.serve("public").record("a", "oai_dc");
    assert_eq!(response.rfind("<?xml"), Some(0));
    let cut = response.split_once("<metadata>").unwrap().1.split_once("</metadata>").unwrap().0;
    let location = "http://www.openarchives.org/OAI/2.0/oai_dc/ \
     http://www.openarchives.org/OAI/2.0/oai_dc.xsd";
    let document = roxmltree::Document::parse(cut).unwrap();
    assert_eq!(
        document
            .root_element()
            .attribute(("http://www.w3.org/2001/XMLSchema-instance", "schemaLocation")),
        Some(location)
    );
}

#[test]
fn identical_records_merge_and_a_later_harvest_wins() {
    let files = [
        ("a.xml", &*harvested("oai:x.org:1", "2010-01-01", "s", "Old")),
        ("b.xml", &harvested("oai:x.org:1", "2011-01-01", "s", "New")),
        ("c.yaml", "id: 2\ntitle: Same"),
        ("d.json", r#"{"id": 2, "Title": "Same"}"#),
    ];
    let archive = Archive::new("", &files);
    assert_says(&archive.run("check"), &["older version", "a.xml"]);
    assert_eq!(
        archive.records().iter().map(|record| &*record.values[0]).collect::<Vec<_>>(),
        ["title=New", "title=Same"]
    );
}

#[test]
fn forbidden_characters_go_with_a_warning_and_others_stay() {
    let xml = format!("<r {DC}>\n<dc:title>a\u{b}&#x1A;\u{92}b</dc:title></r>");
    let archive = Archive::new(
        "",
        &[
            ("a.yaml", "date: 1\ntitle: a\u{fffe}\u{1a}\u{92}b"),
            ("b.xml", &xml),
            ("c.json", r#"{"title": "a\u0001\u0092b"}"#),
        ],
    );
    assert_says(
        &archive.run("check"),
        &["a.yaml:2: title holds the character U+FFFE", "b.xml:2: dc:title holds", "c.json:1"],
    );
    let titles: Vec<_> = archive.records().into_iter().map(|one| one.values[0].clone()).collect();
    assert_eq!(titles, ["title=a\u{92}b", "title=a \u{92}b", "title=a\u{92}b"]);
}
