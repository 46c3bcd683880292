//! The Dublin Core that is derived from each richer format.

use crate::support::*;

#[track_caller]
fn derived(xml: &str) -> String {
    Archive::new("", &[("a.xml", xml)]).records()[0].values.join("|")
}

/// Each field is its tag, two indicators, and subfields that begin with `$`.
fn marc(fields: &[&str]) -> String {
    let field = |field: &&str| {
        let subfield = |text: &str| {
            format!("<subfield code='{}'>{}</subfield>", &text[..1], text[1..].replace('<', "&lt;"))
        };
        let subfields: String = field[5..].split('$').skip(1).map(subfield).collect();
        format!(
            "<datafield tag='{}' ind1='{}' ind2='{}'>{subfields}</datafield>",
            &field[..3],
            &field[3..4],
            &field[4..5]
        )
    };
    let fixed = "<controlfield tag='008'>200101s1999</controlfield>";
    derived(&format!("<record>{fixed}{}</record>", fields.iter().map(field).collect::<String>()))
}

#[test]
fn marc_scripts_marks_and_punctuation() {
    let linked = [
        "1001 $6880-02$aWang, Mou.",
        "24510$6880-01$aMo fang /$cWang.",
        "88010$6245-01$a磨坊.",
        "8801 $6100-02$a王某.",
    ];
    assert_eq!(marc(&linked), "title=Mo fang|title=磨坊|creator=Wang, Mou|creator=王某|date=1999");
    assert_eq!(
        marc(&["24510$a<<Die>> Mühle.", "1001 $aDoe, J. ¬von¬"]),
        "title=Die Mühle|creator=Doe, J. von|date=1999"
    );
    assert_eq!(
        marc(&[
            "60010$aDoe, J.,$d1800-1850$xLetters.",
            "653  $aMills$aWeirs",
            "0411 $aengger$hfre"
        ]),
        "subject=Doe, J., \
         1800-1850--Letters|subject=Mills|subject=Weirs|date=1999|language=eng|language=ger"
    );
}

#[test]
fn marc_imprints_and_dates() {
    let imprints = [
        "264 4$c©1998",
        "264 2$aCity :$bDepot",
        "264 1$aTown :$bMill & Co.,$c2000.",
        "264 3$bPrintworks,$c2002",
    ]
    .map(|field| field.replace('&', "&amp;"));
    assert_eq!(
        marc(&imprints.each_ref().map(String::as_str)),
        "publisher=Town : Mill & Co.|date=2000|date=1998"
    );
    assert_eq!(marc(&["260  $bPress$canfangs"]), "publisher=Press|date=1999");
    assert_eq!(marc(&["264 0$c[ca. 2000]"]), "date=[ca. 2000]");
}

#[test]
fn marc_relators_and_links() {
    let names = [
        "1001 $aA,$eeditor.",
        "7001 $aB$4http://id.loc.gov/vocabulary/relators/cre",
        "7001 $aC,$eauthor.",
        "7001 $aD$4trl",
    ];
    assert_eq!(marc(&names), "creator=B|creator=C|contributor=A|contributor=D|date=1999");
    let links = [
        "85642$uhttps://x.org/review",
        "8564 $3Cover image$uhttps://x.org/c.jpg",
        "85641$uhttps://x.org/copy",
        "85640$uhttps://x.org/1",
        "856 2$u1292000",
    ];
    assert_eq!(
        marc(&links),
        "date=1999|identifier=https://x.org/1|identifier=https://x.org/copy|\
         relation=https://x.org/review|relation=https://x.org/c.jpg"
    );
}

#[test]
fn mods_articles_dates_and_links() {
    for (parts, title) in [
        (
            "<title>Teich</title><subTitle>ein Bild</subTitle><nonSort>Der</nonSort>",
            "Der Teich: ein Bild",
        ),
        ("<nonSort>L’</nonSort><title>eau</title>", "L’eau"),
        ("<nonSort>al-</nonSort><title>Kitab</title>", "al-Kitab"),
        ("<nonSort>The </nonSort><title>boys' mill</title>", "The boys' mill"),
    ] {
        assert_eq!(
            derived(&format!("<mods><titleInfo>{parts}</titleInfo></mods>")),
            format!("title={title}")
        );
    }
    for (dates, meant) in [
        (&[("qualifier='approximate'", "1891")][..], "1891~"),
        (&[("qualifier='questionable'", "1891")], "1891?"),
        (&[("qualifier='inferred'", "1891")], "[1891]"),
        (&[("point='start'", "1900")], "1900/.."),
        (&[("point='end'", "1900")], "../1900"),
        (
            &[("point='end'", "1880"), ("point='start' qualifier='approximate'", "1860")],
            "1860~/1880",
        ),
    ] {
        let dates: String = dates
            .iter()
            .map(|(marks, date)| format!("<dateIssued {marks}>{date}</dateIssued>"))
            .collect();
        assert_eq!(
            derived(&format!("<mods><originInfo>{dates}</originInfo></mods>")),
            format!("date={meant}")
        );
    }
    let thumbnail = "<location><url access='preview'>t.jpg</url></location>";
    for page in ["<location><url>page</url></location>", "<identifier type='uri'>page</identifier>"]
    {
        assert_eq!(
            derived(&format!("<mods>{thumbnail}{page}</mods>")),
            "identifier=page|identifier=t.jpg"
        );
    }
}

#[test]
fn ead_titles_donors_and_subdivisions() {
    let ead = "<ead><archdesc><did><unittitle>Mill papers<num>MS.1</num></unittitle><origination \
               label='Source'><persname>Giver</persname></origination><origination><persname \
               role='Donor (dnr)'>Giver</persname><persname \
               role='col'>Ann</persname></origination></did><controlaccess><subject>Mills |z \
               Germany |x History</subject><persname>Doe, J., |d \
               1800-</persname><subject><part>Weirs</part><part>Maps</part></subject></\
               controlaccess></archdesc></ead>";
    assert_eq!(
        derived(ead),
        "title=Mill papers MS.1|creator=Ann|subject=Mills--Germany--History|subject=Doe, J., \
         1800-|subject=Weirs--Maps|type=Collection"
    );
}

#[test]
fn tei_manuscripts() {
    let tei = |title, description| {
        format!(
            "<TEI xmlns='http://www.tei-c.org/ns/1.0'><teiHeader><fileDesc><titleStmt><title>\
             {title}</title></titleStmt>\
                 <sourceDesc>{description}</sourceDesc></fileDesc></teiHeader></TEI>"
        )
    };
    let description = "<msDesc><msIdentifier><repository>Town Library</repository><idno>Ms \
                       1</idno></msIdentifier><msContents><textLang \
                       mainLang='la'/><msItem><author>Bede</author><title>Psalter</title></\
                       msItem></msContents><history><origin><origDate notBefore='1400' \
                       notAfter='1450'/></origin></history></msDesc>";
    assert_eq!(
        derived(&tei("", description)),
        "title=Psalter|creator=Bede|date=1400/1450|type=Text|identifier=Ms 1|source=Town Library, \
         Ms 1|language=la"
    );
    let title =
        "To <choice><abbr>Dr</abbr><expan>Doctor</expan></choice> Mill<note>uncertain</note>";
    assert_eq!(derived(&tei(title, "")), "title=To Doctor Mill|type=Text");
    assert_says(&Archive::new("", &[("a.xml", &tei("", ""))]).run("check"), &["nothing to derive"]);
}

#[test]
fn a_volume_in_mets_has_its_own_description() {
    let mets = |own: &str, structure: &str| {
        let section = |id, mods: &str| {
            format!(
                "<dmdSec ID='{id}'><mdWrap><xmlData><mods xmlns='http://www.loc.gov/mods/v3'>\
                 {mods}</mods></xmlData></mdWrap></dmdSec>"
            )
        };
        let sections =
            section('p', "<titleInfo><title>Works</title></titleInfo>") + &section('v', own);
        derived(&format!(
            "<mets xmlns='http://www.loc.gov/METS/'>{sections}<structMap>{structure}</structMap>\
             </mets>"
        ))
    };
    let poems = "<titleInfo><title>Poems</title></titleInfo>";
    let volume = "<div TYPE='multivolume_work' DMDID='p'><div TYPE='volume' DMDID='v'/></div>";
    assert_eq!(mets(poems, volume), "title=Poems");
    assert_eq!(mets("<part><detail><number>2</number></detail></part>", volume), "title=Works. 2");
    assert_eq!(
        mets(
            poems,
            "<div DMDID='p'><mptr/><div TYPE='year'><div TYPE='issue' DMDID='v'/></div></div>"
        ),
        "title=Poems"
    );
    assert_eq!(
        mets(poems, "<div TYPE='monograph' DMDID='p'><div TYPE='chapter' DMDID='v'/></div>"),
        "title=Works"
    );
    assert_eq!(
        mets(poems, "<div TYPE='multivolume_work' DMDID='p'><div DMDID='v'><mptr/></div></div>"),
        "title=Works"
    );
}
