//! Plants SECRET under each kind of private mark, at random depths, and KEPT beside it.

use crate::support::*;
use fastrand::Rng;

/// Fills a template: each `@` becomes one of the choices, which may hold `@` themselves.
fn grow(rng: &mut Rng, template: &str, choices: &[&str], depth: usize) -> String {
    let mut parts = template.split('@');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let allowed: Vec<_> =
            choices.iter().filter(|choice| depth > 0 || !choice.contains('@')).collect();
        let choice = allowed[rng.usize(..allowed.len())];
        text += &grow(rng, choice, choices, depth.saturating_sub(1));
        text += part;
    }
    text
}

fn ead(rng: &mut Rng) -> String {
    let parts = [
        "<scopecontent><p>KEPT</p>@</scopecontent>",
        "<c><did><unittitle>KEPT</unittitle></did>@@</c>",
        "<descgrp>@@</descgrp>",
        "<c audience='internal' id='SECRET'><did \
         audience='external'><unittitle>SECRET</unittitle></did></c>",
        "<scopecontent audience='internal'><p>SECRET</p></scopecontent>",
        "<userestrict><p>KEPT <emph><persname audience=' \
         Internal'>SECRET</persname></emph></p></userestrict>",
        "<controlaccess><subject audience='internal' \
         source='SECRET'>SECRET</subject></controlaccess>",
        "<dao href='https://x.org/SECRET' audience='internal'/>",
    ];
    let template = "<ead xmlns='urn:isbn:1-931666-22-9'><eadheader><eadid audience='internal' \
                    url='SECRET'>SECRET</eadid></eadheader><archdesc><did><unittitle>KEPT</\
                    unittitle><origination \
                    audience='internal'>SECRET</origination></did>@@@</archdesc></ead>";
    grow(rng, template, &parts, 6)
}

fn mods(rng: &mut Rng) -> String {
    let parts = [
        "<relatedItem><titleInfo><title>KEPT</title></titleInfo>@@</relatedItem>",
        "<extension><mods>@</mods></extension>",
        "<abstract shareable='no'>SECRET</abstract>",
        "<tableOfContents shareable='no'>SECRET</tableOfContents>",
        "<note type='Private'>SECRET</note>",
        "<note displayLabel='Internal note'>SECRET</note>",
        "<location><holdingSimple><copyInformation><note \
         type='nonpublic'>SECRET</note></copyInformation></holdingSimple></location>",
    ];
    let template = "<mods xmlns='http://www.loc.gov/mods/v3'><titleInfo><title>KEPT</title>\
     </titleInfo>@@@</mods>";
    grow(rng, template, &parts, 6)
}

fn marc(rng: &mut Rng) -> String {
    let field = |tag: &str, first: &str, subfields: &[(&str, &str)]| {
        let subfields: String = subfields
            .iter()
            .map(|(code, text)| format!("<subfield code='{code}'>{text}</subfield>"))
            .collect();
        format!("<datafield tag='{tag}' ind1='{first}' ind2=' '>{subfields}</datafield>")
    };
    let private = rng.choice(["361", "541", "542", "561", "583"]).unwrap();
    let noted = rng.choice(["526", "583", "852", "856", "857", "866", "876"]).unwrap();
    let mut fields = [
        field("245", "0", &[("a", "KEPT")]),
        field(private, "0", &[("6", "880-01"), ("a", "SECRET")]),
        field("880", " ", &[("6", &format!("{private}-01/$1")), ("a", "SECRET")]),
        field(noted, "1", &[("a", "KEPT"), ("x", "SECRET")]),
        field("880", "1", &[("6", &format!("{noted}-00")), ("x", "SECRET")]),
        field("650", "0", &[("a", "KEPT"), ("x", "KEPT")]),
    ];
    rng.shuffle(&mut fields);
    format!("<record xmlns='http://www.loc.gov/MARC21/slim'>{}</record>", fields.concat())
}

fn omeka_xml(rng: &mut Rng) -> String {
    let parts = [
        "<fileContainer>@@</fileContainer>",
        "<file public='0'><title>SECRET</title></file>",
        "<collection public='0'><title>SECRET</title></collection>",
    ];
    grow(rng, "<item xmlns='urn:omeka' public='1'><title>KEPT</title>@@</item>", &parts, 4)
}

fn omeka_json(rng: &mut Rng) -> String {
    let parts = [
        "[@, @]",
        r#"{"is_public": true, "x": @}"#,
        r#"{"is_public": false, "value": "SECRET"}"#,
        r#"{"o:is_public": false, "x": "SECRET"}"#,
    ];
    grow(rng, r#"{"title": "KEPT", "dcterms:description": [@, @], "x": @}"#, &parts, 4)
}

fn in_mets(main: &str, other: &str) -> String {
    let section = |id, xml| {
        format!("<m:dmdSec ID='{id}'><m:mdWrap><m:xmlData>{xml}</m:xmlData></m:mdWrap></m:dmdSec>")
    };
    let structure =
        "<m:structMap><m:div DMDID='a'><m:div DMDID='b' LABEL='SECRET'/></m:div></m:structMap>";
    format!(
        "<m:mets xmlns:m='http://www.loc.gov/METS/'>{}{}{structure}</m:mets>",
        section('a', main),
        section('b', other)
    )
}

#[test]
fn no_marker_under_a_private_mark_reaches_any_file() {
    let settings = "qualified_dc: true\nformats: {omeka: {namespace: 'urn:omeka', schema: \
                    'urn:omeka.xsd'}}\nsources: [{files: '*.json', sets: x, fields: {subject: [x, \
                    x.x, x.x.x]}}, {files: '*.xml', sets: description}]\n";
    let (mut rng, archive) = (Rng::with_seed(11), Archive::new(settings, &[]));
    let mut public = 0;
    for round in 0..12 {
        let private_ead = ead(&mut rng).replace("KEPT", "SECRET").replacen(
            "<ead ",
            "<ead audience='internal' ",
            1,
        );
        for (kind, make) in [ead, mods, marc, omeka_xml].into_iter().enumerate() {
            archive.write(&format!("{round}-{kind}.xml"), make(&mut rng));
            archive.write(
                &format!("{round}-{kind}-wrapped.xml"),
                in_mets(&make(&mut rng), &private_ead),
            );
            public += 2;
        }
        archive.write(&format!("{round}.json"), omeka_json(&mut rng));
        archive.write(&format!("xSECRETx/{round}.xml"), &private_ead);
        archive.write(
            &format!("xSECRETx/{round}-wrapped.xml"),
            in_mets(&private_ead, &mods(&mut rng).replace("KEPT", "SECRET")),
        );
        archive.write(
            &format!("xSECRETx/{round}.json"),
            r#"{"title": "SECRET", "o:is_public": false}"#,
        );
        public += 1;
    }
    for options in [" --plain", " --static-repository"] {
        archive.run(&format!("build --published-at 2025-01-01{options}"));
        assert_eq!(archive.published("SECRET"), None);
    }
    assert_eq!(
        archive.described().iter().filter(|record| record.contains("title=KEPT")).count(),
        public
    );
    // No public text has gone with the private.
    let server = archive.serve("public");
    for (kind, prefix) in ["ead", "mods", "marc21", "omeka"].into_iter().enumerate() {
        let (source, served) =
            (archive.read(&format!("0-{kind}.xml")), server.record(&format!("0-{kind}"), prefix));
        assert_eq!(
            served.split_once("<metadata>").unwrap().1.matches("KEPT").count(),
            source.matches("KEPT").count()
        );
    }
    archive.configure(&format!("{settings}publish_private: true"));
    archive.remove("public");
    archive.run("build");
    assert!(archive.published("SECRET").is_some());
}
