//! What `init` decides unasked builds, loses nothing, and discloses nothing.

use crate::support::*;

pub const INIT: &str = "init --name T --base-url https://x.org/oai --admin-email ab@x.org";

/// With what `init` said.
pub fn initialised_with(flags: &str, files: &[(&str, &str)]) -> (Archive, String) {
    let archive = Archive::empty();
    for (path, text) in files {
        archive.write(path, text);
    }
    let said = archive.run(format!("{INIT} {flags}").trim());
    (archive, said)
}

pub fn initialised(files: &[(&str, &str)]) -> (Archive, String) {
    initialised_with("", files)
}

/// The records, without the links to their own pages.
#[track_caller]
pub fn own_values(archive: &Archive) -> Vec<String> {
    let link = regex::Regex::new(r"\|identifier=https://x.org/oai/records/[^|]*").unwrap();
    archive.described().iter().map(|record| link.replace(record, "").into()).collect()
}

#[track_caller]
pub fn gives(name: &str, text: &str, expected: &[&str]) -> String {
    let (archive, said) = initialised(&[(name, text)]);
    assert_eq!(own_values(&archive), expected, "{}", archive.read("oai-static.yaml"));
    assert_eq!(archive.published("SECRET"), None);
    assert!(!archive.read("oai-static.yaml").contains("SECRET") && !said.contains("SECRET"));
    said
}

#[test]
fn each_column_has_its_own_separator() {
    gives(
        "a.csv",
        "id,title,creator,subject,source\n1,A; B,\"Roe, A.|Doe, B.\",cats; dogs,Box 1; Folder 2",
        &["1: title=A; B|creator=Roe, A.|creator=Doe, B.|subject=cats|subject=dogs|source=Box 1; \
           Folder 2"],
    );
    gives("a.csv", "id,title,subject\n1,A,cats|~|dogs", &["1: title=A|subject=cats|subject=dogs"]);
}

#[test]
fn headings_are_read_in_nine_languages() {
    for text in [
        "Signatura;Título;Fotógrafo;Fecha;Tipo;Idioma;Donante\n\
         F-1;T;C;hacia 1900;Imagen;latín;x SECRET",
        "Segnatura;Titolo;Autore;Datazione;Tipo;Lingua;Prezzo\n\
         F-1;T;C;1900 ca.;Immagine;latino;x SECRET",
        "Objectnummer;Titel;Vervaardiger;Datering;Soort;Taal;Schenker\n\
         F-1;T;C;omstreeks 1900;Afbeelding;Latijn;x SECRET",
        "Cota;Título;Autoria;Data;Tipologia;Língua;Doador\n\
         F-1;T;C;cerca de 1900;Imagem;latim;x SECRET",
        "Sygnatura;Tytuł;Twórca;Data powstania;Rodzaj;Język;Uwagi\n\
         F-1;T;C;ok. 1900;Obraz;łacina;x SECRET",
        "Signatur;Titel;Urheber;Datierung;Typ;Sprache;Standort\n\
         F-1;T;C;um 1900;Bild;Latein;x SECRET",
    ] {
        let kind = text.rsplit(';').nth(2).unwrap();
        let record = format!(
            "F-1: title=T|creator=C|date=1900~|type={kind}|type=Image|identifier=F-1|language=lat"
        );
        gives("a.csv", text, &[&record]);
    }
}

#[test]
fn a_hand_kept_sheet_gives_only_its_items() {
    let sheet = "Prints of the town,,,,,\n\
        Object ID,Title,Makers,Start year,End year,Part of\n\
        Required. Do not edit,\"Required, free text\",e.g. Roe (printer),YYYY,YYYY,Optional\n\
        C0,The whole collection,,1800,1900,\n\
        P1,Mill,\"Roe, A. (printer), Doe, B. (engraver), Poe, SECRET (donor)\",1850,0,C0\n\
        P2,Weir,0,1860,1865,C0\n"
        .replace("Part of", "Parent");
    gives(
        "prints 2024-03-01.csv",
        &sheet,
        &[
            "C0: title=The whole collection|date=1800/1900|identifier=C0",
            "P1: title=Mill|creator=Roe, A.|creator=Doe, B.|date=1850|identifier=P1",
            "P2: title=Weir|date=1860/1865|identifier=P2",
        ],
    );
}

#[test]
fn the_next_export_takes_the_place_of_a_dated_one() {
    let (archive, _) = initialised(&[("items_2024-03-01.csv", "id,Title\n1,A\n")]);
    archive.remove("items_2024-03-01.csv");
    archive.write("items_2025-01-31.csv", "id,Title\n1,B\n");
    assert_eq!(own_values(&archive), ["1: title=B"]);
}

#[test]
fn only_pages_fold() {
    let sheet = "id,parent,title,creator\nall,,Maps,\np,all,Town plan,\n\
        p1,p,Front,Doe\np2,p,Back,\nq,all,Harbour chart,\n";
    let (archive, said) = initialised(&[("a.csv", sheet)]);
    assert_eq!(ids(&archive.records()), ["all", "p", "q"]);
    assert_says(&said, &["2 pages"]);
}

#[test]
fn each_known_system_is_named_and_its_traps_are_avoided() {
    let cases: [(&str, &str, &str, &[&str]); 8] = [
        (
            "CONTENTdm",
            "export.txt",
            "Title\tDate\tDate created\tReference URL\tCONTENTdm number\tCONTENTdm file name\n\
             Mill\t1911\t2015-03-04\thttp://c.org/1\t1\t2.jp2\n\
             Page 1\t1910\t2015-03-04\thttp://c.org/2\t2\t3.jp2\n\
             Letter\t1910\t2015-03-04\thttp://c.org/3\t3\t4.cpd\n",
            &[
                "1: title=Mill|date=1911|identifier=http://c.org/1",
                "3: title=Letter|date=1910|identifier=http://c.org/3",
            ],
        ),
        (
            "Islandora Workbench",
            "a.csv",
            "id,parent_id,field_model,title,field_linked_agent,field_note\n\
             1,,Collection,Town,,\n#2,1,Image,SECRET\n\
             3,1,Paged Content,Diary,relators:aut:person:Roe|relators:dnr:person:SECRET,x SECRET\n\
             4,3,Page,Page 1,,\n",
            &["1: title=Town|type=Collection", "3: title=Diary|creator=Roe|type=Paged Content"],
        ),
        (
            "AtoM",
            "a.csv",
            "legacyId,title,levelOfDescription,subjectAccessPoints,acquisition,publicationStatus,\
             descriptionStatus,culture\n1,Port,Series,Ships|NULL,x SECRET,Published,Draft,en\n\
             1,Le port,,,,,,fr\n2,SECRET,File,,,Draft,,en\n2,SECRET,,,,,,fr\n",
            &["1: title@en=Port|title@fr=Le port|subject@en=Ships|type=Series"],
        ),
        (
            "DSpace",
            "a.csv",
            "id,collection,dc.title[en],dc.contributor.author,dc.date.accessioned,\
             dc.date.available,dc.date.issued,dc.description.internal\n\
             u1,1/2,Mill,\"Roe, A.||Doe, B.\",2015-01-01T10:00:00Z,2015-01-01,1911,x SECRET\n",
            &["u1: title@en=Mill|creator=Roe, A.|creator=Doe, B.|date=1911"],
        ),
        (
            "Hyrax",
            "a.csv",
            "source_identifier,model,parents,title_1,keyword_1,keyword_2,visibility,depositor\n\
             w1,Image,,Mill,a,b,open,x SECRET\nf1,FileSet,w1,scan.tif,,,open,x SECRET\n\
             w2,Image,,SECRET,,,authenticated,SECRET\nw3,Image,,SECRET,,,,SECRET\n",
            &["w1: title=Mill|subject=a|subject=b"],
        ),
        (
            "ArchivesSpace",
            "a.csv",
            "ArchivesSpace field code (please don't edit this row),ref_id,title,level,publish,\
             begin,end,n_scopecontent,p_scopecontent,n_acqinfo\n\
             Field name,REF ID,Title,Level,Publish?,Begin,End,Scope,Publish?,Acquisition\n\
             ,r1,Mill,Item,TRUE,1900,1910,Deeds,TRUE,x SECRET\n\
             ,r2,Weir,Item,TRUE,1920,,SECRET,FALSE,\n,r3,SECRET,Item,FALSE,,,,,\n",
            &[
                "r1: title=Mill|description=Deeds|date=1900/1910|type=Item",
                "r2: title=Weir|date=1920|type=Item",
            ],
        ),
        (
            "Omeka",
            "a.csv",
            "Item Id,Item URI,Dublin Core:Title,Dublin Core:Subject,tags,public,featured\n\
             7,http://o.org/7,Mill,a^^b,c,1,0\n8,http://o.org/8,SECRET,,,0,1\n",
            &["7: title=Mill|subject=a|subject=b|subject=c|identifier=7|identifier=http://o.org/7"],
        ),
        (
            "PastPerfect",
            "a.csv",
            "OBJECTID,ACCESSNO,OBJNAME,TITLE,DESCRIP,EARLYDATE,LATEDATE,SOURCE,HOMELOC,STATUS\n\
             1987.1.1,1987.1,Hat,Top hat,Felt,1900,0,x SECRET,x SECRET,OK\n",
            &["1987.1.1: title=Top hat|description=Felt|date=1900|type=Hat|identifier=1987.1.1"],
        ),
    ];
    for (system, name, text, expected) in cases {
        assert_says(&gives(name, text, expected), &[system]);
    }
}

#[test]
fn yaml_and_xml_get_an_entry_only_where_they_need_one() {
    let rdf = format!(
        r#"<r {DC}><d><dc:title>A</dc:title><dc:identifier>a1</dc:identifier></d>
           <d><dc:title>B</dc:title><dc:identifier>a2</dc:identifier></d></r>"#
    );
    gives("a.xml", &rdf, &["a1: title=A|identifier=a1", "a2: title=B|identifier=a2"]);
    gives(
        "a.xml",
        "<r><dc:title>A</dc:title><dcterms:created>1900</dcterms:created></r>",
        &["a: title=A|date=1900"],
    );
    gives(
        "a.yaml",
        "title: A\nauthors: [{name: Ann, surname: Doe, phone: x SECRET}]\nurl: https://y.org/a",
        &["a: title=A|creator=Doe, Ann|identifier=https://y.org/a"],
    );
    gives(
        "a.json",
        r#"{"title": "Our list", "data":
            {"items": [{"id": 1, "title": "A"}, {"id": 2, "title": "B"}]}}"#,
        &["1: title=A", "2: title=B"],
    );
    let (plain, _) =
        initialised(&[("a.yaml", "title: A\nsubject: [x, y]"), ("b.yaml", "title: B")]);
    assert!(!plain.read("oai-static.yaml").contains("\nsources:"));
}

#[test]
fn what_looks_private_stays_so_whatever_its_heading() {
    let sheet = "id,Title,Source,Creator,Rights,Description,Location,Notes\n\
        1,12 Elm Street,\"Roe, 3 SECRET Road\",Roe (+44 20 7946 0958),\"Ask the Town Archive, \
        ta@x.org\",Felt,Room SECRET,x SECRET\n\
        2,Hat,,Doe,\"Ask the Town Archive, ta@x.org\",Bought for £40 SECRET,,\n";
    let (archive, said) = initialised(&[("a.csv", sheet)]);
    assert_says(
        &said,
        &["a.csv:2: \"Source\" stays private", "Private: \"Source\", \"Location\", \"Notes\""],
    );
    archive.run("init --answer cells:a.csv-creator=other-cells");
    archive.run("init --answer cells:a.csv-description=other-cells");
    let rights = "rights=Ask the Town Archive, ta@x.org";
    assert_eq!(
        own_values(&archive),
        [
            format!("1: title=12 Elm Street|description=Felt|{rights}"),
            format!("2: title=Hat|creator=Doe|{rights}")
        ]
    );
    assert!(!archive.read("oai-static.yaml").contains("SECRET"));
}

#[test]
fn a_later_column_stays_private_and_is_named() {
    let (archive, _) = initialised(&[("a.csv", "id,Title\n1,Hat\n")]);
    archive.write("a.csv", "id,Title,Source\n1,Hat,Gift of Ann\n");
    assert_says(&archive.run("check"), &["\"Source\" is not published"]);
    assert_eq!(own_values(&archive), ["1: title=Hat"]);
}

#[test]
fn headings_stay_text_in_the_configuration() {
    let odd = ["{title}", "a: b #c", "*x", "- y", "null", "'", "two\nlines", "a,b]"];
    let header: Vec<_> = odd.iter().map(|heading| format!("\"{heading}\"")).collect();
    let sheet = format!("id,{}\n1,Hat{}\n", header.join(","), ",x SECRET".repeat(odd.len() - 1));
    gives("[a] {b}.csv", &sheet, &["1: title=Hat"]);
}

#[test]
fn a_row_with_nothing_to_publish_is_named_and_not_counted() {
    let said = gives("a.csv", "id,Title,Donor\n1,Hat,\n2,,x SECRET\n", &["1: title=Hat"]);
    assert_says(&said, &["a.csv:3: the row has nothing", "1 record would become public"]);
}

#[test]
fn only_an_empty_folder_gets_the_example() {
    assert_eq!(ids(&initialised(&[]).0.records()), ["example-001"]);
    for (name, text, way_out) in [
        ("a.xls", "<html><table></table></html>", "save it again"),
        ("a.numbers", "PK", "as CSV or xlsx"),
        ("a.xml", "<r xmlns:dc='http://dc.org/'><dc:title>A</dc:title></r>", "purl.org/dc/"),
    ] {
        let (archive, said) = initialised(&[(name, text)]);
        assert_says(&said, &[name, way_out]);
        assert!(!archive.path("example-record.yaml").exists());
    }
}

#[test]
fn a_file_that_would_stop_the_build_is_set_aside_and_named() {
    let (archive, said) = initialised(&[("a.yaml", "title: A"), ("b.yaml", "title: [")]);
    assert_says(&said, &["b.yaml:", "listed under `exclude`"]);
    assert_eq!(ids(&archive.records()), ["a"]);
    assert_says(&archive.read(".gitignore"), &["/public/"]);
}

#[test]
fn trial_builds_come_with_a_way_out() {
    let archive = Archive::empty();
    archive.write("a.yaml", "title: A");
    archive.run("init");
    archive.run("build");
    archive.configure("");
    assert_says(
        &archive.fails("build"),
        &["If nothing was ever deployed, you can also delete the folder public"],
    );
    archive.remove("public");
    archive.run("build");
    archive.write("a.yaml", "id: other\ntitle: A");
    archive.accepting("build");
    assert_says(&archive.run("deploy .live"), &["this first deploy holds 1 deleted record"]);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_configuration_or_none() {
    let archive = Archive::empty();
    let fails_on_a_full_disk = || {
        let line =
            format!("trap '' XFSZ; ulimit -f 0; exec {} init", env!("CARGO_BIN_EXE_oai-static"));
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &line]).current_dir(archive.path("")).output().unwrap();
        assert_says(&String::from_utf8_lossy(&output.stderr), &["cannot write"]);
    };
    archive.write("a.csv", "id,title\n1,Mill\n");
    fails_on_a_full_disk();
    assert_eq!(archive.files("").len(), 1);
    archive.run(INIT);
    archive.write("a.csv", "id,title,Shelf\n1,Mill,B2\n");
    let before = archive.files("");
    fails_on_a_full_disk();
    assert_eq!(archive.files(""), before);
}
