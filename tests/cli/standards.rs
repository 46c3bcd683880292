//! A standard works the same alone, in a collection, in a saved response and inside METS.

use crate::support::*;

const MODS: &str = r#"<mods xmlns="http://www.loc.gov/mods/v3">
<titleInfo><title>Mill</title></titleInfo>
<identifier>a</identifier><note type="private">SECRET</note></mods>"#;
const MARC: &str = r#"<record xmlns="http://www.loc.gov/MARC21/slim">
<controlfield tag="001">a</controlfield>
<datafield tag="245" ind1="0" ind2="0"><subfield code="a">Mill.</subfield></datafield>
<datafield tag="541" ind1="0" ind2=" "><subfield code="a">SECRET</subfield></datafield></record>"#;
const LIDO: &str = r#"<lido xmlns="http://www.lido-schema.org"><lidoRecID>a</lidoRecID>
<descriptiveMetadata><objectIdentificationWrap><titleWrap><titleSet>
<appellationValue>Mill</appellationValue></titleSet></titleWrap></objectIdentificationWrap>
</descriptiveMetadata></lido>"#;
const DATACITE: &str = r#"<resource xmlns="http://datacite.org/schema/kernel-4">
<identifier identifierType="DOI">10.1/a</identifier><titles><title>Mill</title></titles>
<publicationYear>1900</publicationYear></resource>"#;
const DUBLIN_CORE: &str = r#"<dc xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title>Mill</dc:title><dc:subject>Water</dc:subject></dc>"#;
const OMEKA: &str = r#"<item xmlns="http://omeka.org/schemas/omeka-xml/v5" itemId="1">
<fileContainer><file public="0"><src>https://x.org/SECRET.jpg</src></file></fileContainer>
<tagContainer><tag><name>Mill</name></tag></tagContainer></item>"#;

fn values(xml: &str) -> Vec<String> {
    let archive = Archive::new("qualified_dc: true\nsources: [{files: a.xml}]", &[("a.xml", xml)]);
    let [record] = &archive.records()[..] else { panic!("not one record in {xml}") };
    assert_eq!(archive.published("SECRET"), None, "{xml}");
    record.values.clone()
}

#[test]
fn a_record_says_the_same_wherever_it_stands() {
    for (record, collection) in [
        (MODS, "modsCollection"),
        (MARC, "collection"),
        (LIDO, "lidoWrap"),
        (DATACITE, "all"),
        (DUBLIN_CORE, "all"),
        (OMEKA, "itemContainer"),
    ] {
        let alone = values(record);
        assert!(alone.iter().any(|value| value.ends_with("=Mill")), "{alone:?}");
        let collected = format!("<{collection}>{record}</{collection}>");
        let header =
            "<header><identifier>urn:a</identifier><datestamp>2020-01-01</datestamp></header>";
        let saved = format!("<record>{header}<metadata>{record}</metadata></record>");
        let in_mets = |inner: &str| {
            format!(
                "<mets xmlns='http://www.loc.gov/METS/'><dmdSec \
                 ID='d'><mdWrap><xmlData>{inner}</xmlData></mdWrap></dmdSec></mets>"
            )
        };
        for wrapped in [&collected, &saved, &in_mets(record), &in_mets(&collected)] {
            assert_eq!(values(wrapped), alone, "{wrapped}");
        }
    }
}

#[test]
fn no_element_says_the_same_thing_twice() {
    let record = "title: [Mill, Mill]\ndcterms:alternative: Mill\nsubject: [Mill, a, Mill]";
    let archive = Archive::new("", &[("a.yaml", record)]);
    assert_eq!(archive.described(), ["a: title=Mill|subject=Mill|subject=a"]);
}
