//! Nothing is derived from a value that is understood only in part, or in two ways.

use crate::support::*;

const THESIS: &str = "title: T\ncreator: Doe\ndcterms:issued: 2020\ntype: thesis\nlanguage: en\n\
    identifier: https://x.org/a\n";

/// The record of `a.yaml` in a generated format, or the error that stands in its place.
fn generated(prefix: &str, yaml: &str) -> String {
    let archive = Archive::new(&format!("generate: [{prefix}]"), &[("a.yaml", yaml)]);
    archive.run("build --published-at 2025-01-01");
    archive.serve("public").record("a", prefix)
}

#[test]
fn a_licence_is_no_open_access_beside_anything_that_says_otherwise() {
    for (more, meant) in [
        ("", ">open access<"),
        ("dcterms:available: 2024-05-04", ">open access<"),
        ("dcterms:available: 2025-05-04T10:00:00Z", "\"Available\">2025-05-04<"),
        ("dcterms:available: after the defence", "cannotDisseminateFormat"),
        ("dcterms:accessRights: Reading room", "cannotDisseminateFormat"),
        ("dcterms:accessRights: restricted", ">restricted access<"),
        ("dcterms:license: Under embargo at the author's wish", "cannotDisseminateFormat"),
    ] {
        assert_says(
            &generated("oai_openaire", &format!("{THESIS}rights: CC BY 4.0\n{more}")),
            &[meant],
        );
    }
}

#[test]
fn only_a_whole_notice_gives_a_licence() {
    let link = "<a href='https://creativecommons.org/licenses/by/4.0/'>";
    for (rights, is_licensed) in [
        (format!("\"Licensed under {link}CC BY</a>.\""), true),
        (format!("\"The metadata is {link}CC BY</a>.\""), false),
        (format!("\"{link}CC BY-NC 4.0</a>\""), false),
        ("[All rights reserved, CC BY 4.0]".into(), false),
    ] {
        let record = generated("edm", &format!("{THESIS}rights: {rights}"));
        assert_eq!(record.contains("<edm:rights"), is_licensed, "{rights}");
    }
}

#[test]
fn an_album_has_only_the_rights_that_all_its_parts_share() {
    let csv = "id,of,title,rights\na,,A,\n1,a,x,CC0\n2,a,y,\nb,,B,\n3,b,x,CC0\n4,b,y,CC0\n";
    assert_eq!(
        archive_with("a.csv", csv, "children: {parent: of}").described(),
        ["a: title=A", "b: title=B|rights=CC0"]
    );
}

#[test]
fn the_time_of_an_upload_is_no_date_of_the_item() {
    let dates = "title: T\ndate: [2019-05-04T10:00:00Z, 1987]\ndc.date.accessioned: 2018-01-01\n";
    assert_eq!(
        archive_with("a.yaml", dates, "normalise: true").described(),
        ["a: title=T|date=1987|date=2019-05-04T10:00:00Z"]
    );
    let marc = generated("marc21", dates);
    assert!(marc.contains("000000s1987") && !marc.contains("2019"), "{marc}");
}

#[test]
fn marc_dates_go_by_the_rules_of_catalogues() {
    for (coded, imprint, meant) in [
        ("s1975", "c1975.", "1975"),
        ("s2021", "1400.", "2021"),
        ("s2021", "1400 [2021 or 2022]", "2021|date=1400 [2021 or 2022]"),
        ("s1975", "[ca. 1975]", "1975~"),
    ] {
        let text =
            format!("=LDR  00000n\n=008  750101{coded}\n=245  10$aT\n=260  \\\\$c{imprint}\n");
        let described = archive_with("a.mrk", &text, "normalise: true").described();
        assert!(described[0].contains(&format!("date={meant}|type")), "{described:?}");
    }
}

#[test]
fn marc_that_is_something_else_is_named() {
    let record = |field| format!("=LDR  00000nam  2200000   450 \n={field}\n");
    let unimarc = archive_with("a.mrk", record("200  1\\$aLe moulin"), "");
    assert_says(&unimarc.fails("build"), &["a.mrk:1: the record is UNIMARC"]);
    let referring = archive_with("a.mrk", record("245  10$aMiller&#x2019;s"), "");
    assert_eq!(referring.described(), ["a: title=Miller’s|type=Text"]);
}

#[test]
fn a_hash_in_yaml_stops_the_build_only_where_it_may_cut_a_public_value() {
    for line in [
        "title: Book #2",
        "title: Book # 2",
        "title: [A]\nsubject:\n  - Box #a",
        "title: T\nidentifier: #14",
    ] {
        let said = Archive::new("", &[("a.yaml", line)]).fails("build");
        assert_says(&said, &[&format!("a.yaml:{}: YAML takes", line.lines().count())]);
    }
    let meant = "title: 'Böök #2' #1\nsubject: C# # a language\nshelf: Box #14\n";
    assert_eq!(
        Archive::new("page_size: 9 #few", &[("a.yaml", meant)]).described(),
        ["a: title=Böök #2|subject=C#"]
    );
    let named = Archive::new("institution: School #2", &[("a.yaml", "title: T")]);
    assert_says(&named.fails("build"), &["oai-static.yaml:4: YAML takes"]);
}

#[test]
fn a_separator_spares_a_physical_description_unless_its_rule_names_it() {
    let csv = "id,title,format,size\na,T,245 p. ; 24 cm,1 m;2 m\nb,T,paper; ink,\n";
    let settings = "separator: ;, fields: {format: {field: size, separator: ;, add: true}}";
    assert_eq!(
        archive_with("a.csv", csv, settings).described(),
        [
            "a: title=T|format=245 p. ; 24 cm|format=1 m|format=2 m",
            "b: title=T|format=paper|format=ink"
        ]
    );
}

#[test]
fn a_rule_that_does_nothing_useful_says_so() {
    let csv = "id,title,From,To,Scan\na,T,1877,,scan 1.jpg\n";
    let archive = archive_with("a.csv", csv, "fields: {date: '{From}/{To}', edm:isShownAt: Scan}");
    assert_says(
        &archive.run("check"),
        &["no row has all of \"From\" and \"To\"", "\"scan 1.jpg\" (1 time) is no web address"],
    );
}

#[test]
fn a_lookup_finds_its_rows_under_a_key() {
    let with = |lookup| {
        let settings =
            format!("fields: {{creator: {{field: by, lookup: {{file: b.yaml, {lookup}}}}}}}");
        let archive = archive_with("a.csv", "id,title,by\na,T,1\n", &settings);
        archive.write("b.yaml", "all: [{code: 1, name: Doe}, {code: 2, name: Roe}]");
        archive
    };
    assert_says(&with("key: all.code, value: all.name").fails("build"), &["`records: "]);
    assert_eq!(
        with("records: all, key: code, value: name").described(),
        ["a: title=T|creator=Doe"]
    );
}

#[test]
fn lido_names_only_makers_and_keeps_their_qualifiers() {
    let event = |kind, name, more| {
        format!(
            "<eventSet><event><eventType><term>{kind}</term></eventType><eventActor><actorInRole>\
             <actor><nameActorSet><appellationValue>{name}</appellationValue></nameActorSet>\
             </actor>{more}</actorInRole></eventActor></event></eventSet>"
        )
    };
    let school = "<attributionQualifierActor>school of</attributionQualifierActor>";
    let events = event("Vervaardiging", "Doe", school)
        + &event("Reproduction", "Roe", "")
        + &event("Publication", "Press", "");
    let xml = format!(
        "<lido><descriptiveMetadata><eventWrap>{events}</eventWrap></descriptiveMetadata></lido>"
    );
    assert_eq!(
        archive_with("a.xml", &xml, "").described(),
        ["a: creator=Doe (school of)|publisher=Press"]
    );
}

#[test]
fn iiif_goes_by_what_its_content_says_it_is() {
    let json = r#"{"@context": "http://iiif.io/api/presentation/3/context.json", "type": "Manifest",
        "id": "https://x.org/m", "label": "T", "rights": "CC0",
        "items": [{"items": [{"items": [{"body":
        {"type": "Choice", "items": [{"type": "SpecificResource", "source":
        {"id": "https://x.org/a.mp4", "type": "Sound", "format": "audio/mp4"}}]}}]}]}]}"#;
    let archive = Archive::new("generate: [edm]\nsources: [{files: a.json}]", &[("a.json", json)]);
    assert_says(
        &archive.run("show a.json --as edm"),
        &["<edm:type>SOUND", "isShownBy rdf:resource=\"https://x.org/a.mp4"],
    );
}

#[test]
fn mods_is_written_as_each_hub_reads_it() {
    let yaml = "title: {value: T, lang: en}\ncreator: {value: Doe, role: painter}\nrights: Ask us\n\
        dcterms:issued: 1900\nidentifier: ['https://x.org/1/datastream/TN/view', 'doi:10.5555/a']";
    assert_says(
        &generated("mods", yaml),
        &[
            "<titleInfo><title xml:lang=\"en\">",
            ">creator</roleTerm></role><description>painter</description></name>",
            "<dateCreated encoding=\"edtf\">1900<",
            "usage=\"primary\" access=\"object in context\">https://doi.org/10.5555/a<",
            "access=\"preview\">https://x.org/1/datastream/TN/view<",
            "\"local rights statements\">Ask us<",
        ],
    );
}

#[test]
fn own_mods_gains_what_the_mapping_supplies() {
    let xml = "<m:mods xmlns:m='http://www.loc.gov/mods/v3'><m:titleInfo><m:title>T</m:title>\
        </m:titleInfo><m:location><m:shelfLocator>Cabinet 2</m:shelfLocator></m:location></m:mods>";
    let settings = "generate: [mods]\nsources: [{files: a.mods, fields: \
        {edm:isShownAt: 'https://x.org/{id}', rights: {text: In Copyright}}}]";
    let archive = Archive::new(settings, &[("a.mods", xml)]);
    assert_says(&archive.run("check --for dpla"), &["1 of 1"]);
    let shown = archive.run("show a --as mods");
    let record = roxmltree::Document::parse(&shown[shown.find("<m:mods").unwrap()..]).unwrap();
    let mut elements = record.descendants().filter(|node| node.is_element());
    assert!(elements.all(|one| one.tag_name().namespace() == Some("http://www.loc.gov/mods/v3")));
    assert_says(&shown, &["Cabinet 2</m:", ">https://x.org/a</url>", "vocab/InC/1.0/</accessC"]);
}

#[test]
fn marc_says_what_kind_of_thing_it_is_and_how_it_files() {
    for (yaml, meant) in [
        ("title: T\ntype: [Text, sheet music]", "00000ncm"),
        ("title: T\ntype: periodical\ndate: 1900-1910", "000000d19001910"),
        ("title: A orillas\nlanguage: es", "ind2=\"0\"><subfield code=\"a\">A orillas"),
        ("title: A mill\nlanguage: en", "ind2=\"2\"><subfield code=\"a\">A mill"),
        ("title: '\"The mill\"'", "\"245\" ind1=\"0\" ind2=\"5\""),
    ] {
        assert_says(&generated("marc21", yaml), &[meant]);
    }
}

#[test]
fn europeana_is_judged_by_its_own_ids_licences_and_tiers() {
    let item = |id| {
        format!(
            "- {{id: {id}, title: T, description: D, subject: S, dcterms:temporal: Baroque, type: \
             Image, rights: CC BY 2.1 JP, identifier: 'https://x.org/{id}.jpg'}}\n"
        )
    };
    let archive = Archive::new("generate: [edm]", &[("a.yaml", &(item("A-1") + &item("A.1")))]);
    assert_says(
        &archive.run("check --for europeana"),
        &["the same id there as oai:x.org:A-1", "1 of 2", "1 in 0"],
    );
}
