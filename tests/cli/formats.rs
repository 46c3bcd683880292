//! The richer formats, and the Dublin Core derived from them.

use crate::support::*;

pub const MODS: &str = r#"<mods xmlns="http://www.loc.gov/mods/v3"><titleInfo>
    <nonSort>The </nonSort><title>Harbour</title><subTitle>a survey</subTitle></titleInfo>
<name><namePart>Survey Office</namePart><role><roleTerm type="text">author</roleTerm></role>
    </name><originInfo><dateIssued>1850</dateIssued></originInfo>
<subject><topic>Ports</topic></subject><language><languageTerm type="code">eng</languageTerm>
    </language>
<location><url>https://example.org/1</url></location><accessCondition>Free</accessCondition>
    </mods>"#;
pub const MARC: &str = r#"<collection xmlns="http://www.loc.gov/MARC21/slim"><record>
    <leader>00000nam a2200000 c 4500</leader><controlfield tag="001">m1</controlfield>
<controlfield tag="008">000101s1850    xx            000 0 eng d</controlfield><datafield
    tag="110" ind1="2" ind2=" "><subfield code="a">Survey Office</subfield></datafield>
<datafield tag="245" ind1="1" ind2="0"><subfield code="a">The Harbour :</subfield><subfield
    code="b">a survey /</subfield></datafield>
<datafield tag="260" ind1=" " ind2=" "><subfield code="c">1850</subfield></datafield><datafield
    tag="540" ind1=" " ind2=" "><subfield code="a">Free</subfield></datafield>
<datafield tag="650" ind1=" " ind2="0"><subfield code="a">Ports</subfield></datafield><datafield
    tag="856" ind1="4" ind2="0"><subfield code="u">https://example.org/1</subfield></datafield>
    </record>
<record><controlfield tag="001">m2</controlfield><datafield tag="245" ind1="0" ind2="0"><subfield
    code="a">Second</subfield></datafield></record></collection>"#;
pub const EAD: &str = r#"<?xml version="1.0"?><!DOCTYPE ead SYSTEM "ead.dtd" [<!ENTITY office
    "Survey Office">]>
<ead><eadheader><eadid url="https://example.org/1">e1</eadid></eadheader><archdesc level="fonds">
    <did><unittitle>The Harbour</unittitle><unitdate normal="1850">1850</unitdate>
<origination><corpname>&office;</corpname></origination><langmaterial><language
    langcode="eng">English</language></langmaterial></did>
<userestrict><p>Free</p></userestrict><controlaccess><subject>Ports</subject></controlaccess>
    </archdesc></ead>"#;
pub const TEI: &str = r#"<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="same"><?pi x?>
    <teiHeader><fileDesc><titleStmt><title>The Harbour</title><author>Survey Office</author>
    </titleStmt>
<publicationStmt><date when="1850"/><idno type="URL">https://example.org/1</idno><availability>
    <p>Free</p></availability></publicationStmt></fileDesc>
<profileDesc><langUsage><language ident="eng"/></langUsage><textClass><keywords>
    <term>Ports</term></keywords></textClass></profileDesc></teiHeader>
<text><body><!--#echo var="x" --><p>A <hi>b</hi> <hi>c</hi><![CDATA[<d>]]></p></body></text>
    </TEI>"#;

#[test]
fn each_format_is_served_whole_and_gives_useful_dublin_core() {
    let mets = format!(
        r#"<m:mets xmlns:m="http://www.loc.gov/METS/"><m:dmdSec ID="d"><m:mdWrap MDTYPE="MODS">
        <m:xmlData>{MODS}</m:xmlData></m:mdWrap></m:dmdSec></m:mets>"#
    );
    let bare = MODS.replace(r#" xmlns="http://www.loc.gov/mods/v3""#, "");
    for (prefix, xml, id) in [
        ("mods", MODS, "a"),
        ("mods", &bare, "a"),
        ("marc21", MARC, "m1"),
        ("mets", &mets, "a"),
        ("ead", EAD, "a"),
        ("tei", TEI, "a"),
    ] {
        let archive = Archive::new("", &[("a.xml", xml)]);
        let values = archive.records()[0].values.join("|");
        assert_says(
            &values,
            &[
                "title=The Harbour",
                "creator=Survey Office",
                "subject=Ports",
                "date=1850",
                "language=eng",
                "identifier=https://example.org/1",
                "rights=Free",
            ],
        );
        let server = archive.serve("public");
        let response = server.record(id, prefix);
        let cut =
            response.split_once("<metadata>").unwrap().1.rsplit_once("</metadata>").unwrap().0;
        let namespace = texts(&server.get("verb=ListMetadataFormats"), "metadataNamespace").pop();
        assert_eq!(
            roxmltree::Document::parse(cut).unwrap().root_element().tag_name().namespace(),
            namespace.as_deref()
        );
        assert!(
            cut.contains("schemaLocation=") && !cut.contains("<!") && !cut.contains("<?"),
            "{cut}"
        );
    }
}

#[test]
fn mixed_content_keeps_its_spaces_and_records_that_share_an_xml_id_part() {
    let archive = Archive::new("", &[("a.xml", TEI), ("b.xml", TEI)]);
    archive.run("build");
    let server = archive.serve("public");
    assert_says(&server.record("a", "tei"), &["<p>A <hi>b</hi> <hi>c</hi>&lt;d&gt;</p>"]);
    assert_eq!(
        (
            records_in(&server.get("verb=ListRecords&metadataPrefix=tei")).len(),
            server.list("tei").len()
        ),
        (1, 2)
    );
}

#[test]
fn two_files_are_one_item_and_each_format_has_its_own_history() {
    let archive = Archive::new(
        "",
        &[("x.yaml", "id: item\ntitle: Own"), ("x.mods.xml", MODS), ("y.yaml", "title: Y")],
    );
    let records = archive.records();
    assert_eq!((ids(&records), &*records[0].values.concat()), (vec!["item", "y"], "title=Own"));
    let server = archive.serve("public");
    assert_eq!(ids(&server.list("mods")), ["item"]);
    assert_says(&server.record("y", "mods"), &["cannotDisseminateFormat"]);
    archive.remove("x.mods.xml");
    archive.run("build --published-at 2025-02-02");
    assert!(
        server.list("mods&from=2025-02-02")[0].deleted
            && server.list("oai_dc&from=2025-02-02").is_empty()
    );
    assert_eq!(
        texts(&server.get("verb=ListMetadataFormats&identifier=oai:x.org:item"), "metadataPrefix"),
        ["oai_dc"]
    );
}

#[test]
fn any_format_can_be_declared() {
    let files = [
        ("x.yaml", "title: T"),
        ("x.lido.xml", r#"<lido xmlns="http://www.lido-schema.org"><a>b</a></lido>"#),
    ];
    let archive = Archive::new(
        "formats:\n  lido: {namespace: 'http://www.lido-schema.org', schema: \
         'http://example.org/lido.xsd'}",
        &files,
    );
    assert_eq!(ids(&archive.records()), ["x"]);
    assert_says(
        &archive.serve("public").record("x", "lido"),
        &["<a>b</a>", "http://www.lido-schema.org http://example.org/lido.xsd"],
    );
}

#[test]
fn qualified_dublin_core_keeps_refinements_and_links() {
    let archive = Archive::new(
        "qualified_dc: true",
        &[(
            "a.yaml",
            "title: T\ndcterms:created: 1850\nedm:isShownAt: https://x.org/a\nedm:preview: \
             https://x.org/a.jpg",
        )],
    );
    assert_eq!(archive.records()[0].values, ["title=T", "date=1850", "identifier=https://x.org/a"]);
    assert_eq!(
        archive.serve("public").list("oai_qdc")[0].values,
        ["title=T", "created=1850", "isShownAt=https://x.org/a", "preview=https://x.org/a.jpg"]
    );
}

#[test]
fn about_containers_come_from_the_record_a_saved_response_or_the_default() {
    let own = "title: T\nabout:\n  rights: Ask first\n  provenance:\n    \
               base_url: 'https://old.org/oai'\n    harvest_date: 2020-01-01";
    let saved = crate::records::harvested("oai:x.org:c", "2020-01-01", "s", "T")
        .replace("</record>", "<about><n xmlns='urn:n'>kept</n></about></record>");
    let archive = Archive::new(
        "about: {rights: 'https://example.org/cc0'}",
        &[("a.yaml", own), ("b.yaml", "title: T"), ("c.xml", &saved)],
    );
    archive.run("build");
    let server = archive.serve("public");
    assert_says(
        &server.record("a", "oai_dc"),
        &["Ask first", "<baseURL>https://old.org/oai</baseURL>"],
    );
    assert!(!server.record("a", "oai_dc").contains("cc0"));
    assert_says(
        &server.record("b", "oai_dc"),
        &[r#"<rightsReference ref="https://example.org/cc0"/>"#],
    );
    assert_says(&server.record("c", "oai_dc"), &[">kept</n></about>"]);
}
