//! `normalise`, and the rules that reshape values.

use crate::support::{Archive, assert_says};

fn sheet(settings: &str, csv: &str) -> Archive {
    Archive::new(&format!("sources: [{{files: a.csv, {settings}}}]"), &[("a.csv", csv)])
}

const MESSY: &str = "id,title,date,language,type,rights,subject
1,A **bold** plan,c.1900,German,photograph,CC \
                     BY 4.0,[Ships](http://x.org/s); Ships
";

#[test]
fn values_are_normalised_only_on_request() {
    assert_eq!(
        sheet("separator: ';', normalize: true", MESSY).described(),
        ["1: title=A bold plan|subject=Ships|date=1900~|type=photograph|type=Image|\
          language=deu|rights=http://creativecommons.org/licenses/by/4.0/"]
    );
    let one_field = sheet("fields: {date: {field: date, normalise: true}}", MESSY).described();
    assert_says(&one_field[0], &["**bold**", "date=1900~", "German", "CC BY 4.0"]);
}

#[test]
fn day_and_month_are_told_apart_by_the_column_or_a_setting() {
    let first = |settings: &str, other: &str| {
        let archive = sheet(settings, &format!("id,date\n1,3/4/1900\n2,{other}\n"));
        archive.described().remove(0)
    };
    assert_eq!(first("normalise: true", "25/4/1900"), "1: date=1900-04-03");
    assert_eq!(first("normalise: true", "4/25/1900"), "1: date=1900-03-04");
    assert_eq!(first("normalise: true", "5/4/1900"), "1: date=3/4/1900");
    assert_eq!(first("normalise: true", "25/4/1900\n3,4/25/1900"), "1: date=3/4/1900");
    assert_eq!(first("normalise: true, date_order: dmy", "1900"), "1: date=1900-04-03");
}

#[test]
fn what_is_not_understood_stays_and_is_counted() {
    let archive = sheet("normalise: true", "id,date\n1,long ago\n2,long ago\n");
    assert_says(&archive.run("check"), &["a.csv:2: the date \"long ago\" (2 times)"]);
    assert_eq!(archive.described(), ["1: date=long ago", "2: date=long ago"]);
}

#[test]
fn repeated_ids_are_resolved_as_asked() {
    let csv = "id,title,subject\n1,Front,a\n1,Back,b\n2,Other,c\n";
    assert_says(&sheet("", csv).fails("build"), &["repeated_ids"]);
    let with = |how: &str| sheet(&format!("repeated_ids: {how}"), csv).described();
    assert_eq!(with("first")[0], "1: title=Front|subject=a");
    assert_eq!(with("merge")[0], "1: title=Front|title=Back|subject=a|subject=b");
    assert_eq!(
        with("{tell_apart_by: title}"),
        [
            "1-Back: title=Back|subject=b",
            "1-Front: title=Front|subject=a",
            "2: title=Other|subject=c"
        ]
    );
}

#[test]
fn children_fill_their_parent_unless_they_are_private() {
    let archive = Archive::new(
        "generate: [mods]
sources:
  - files: a.csv
    children: {parent: parent}
    skip_if: closed
    \
         fields: {'edm:isShownBy': 'https://x.org/{file}', rights: {text: CC0}}",
        &[(
            "a.csv",
            "id,parent,title,date,file,closed\n1,,Letter,,,\n2,1,Front,1900,a.jpg,\n3,1,Back,1901,\
             b.jpg,\n4,1,Note,,secret.jpg,x\n5,,Diary,,,x\n6,5,Page,,secret2.jpg,\n",
        )],
    );
    let described = archive.described();
    assert_eq!(described.len(), 1);
    assert_says(&described[0], &["title=Letter|date=1900|"]);
    assert_says(&archive.serve("public").record("1", "mods"), &["/a.jpg", "/b.jpg"]);
    assert_eq!(archive.published("secret"), None);
}

#[test]
fn rules_choose_replace_add_and_encode() {
    let archive = sheet(
        r"fields: {
            title: {first: [name, caption]},
            source: {field: box, replace_regex: {'^B(\d+)$': 'Box $1'}},
            subject: {field: tags, add: true},
            identifier: 'https://x.org/{box}/{caption}?q={caption}'}",
        "id,name,caption,box,subject,tags\n1,,A & é,B7,Ships,Tea\n",
    );
    assert_eq!(
        archive.described(),
        ["1: title=A & é|subject=Ships|subject=Tea|\
          identifier=https://x.org/B7/A%20&%20%C3%A9?q=A%20%26%20%C3%A9|source=Box 7"]
    );
}

#[test]
fn a_value_is_looked_up_in_another_table() {
    let archive = Archive::new(
        "generate: [mods]
sources:
  - files: a.csv
    fields:
      rights: {text: CC0}
      identifier: \
         'https://x.org/{id}'
      creator:
        field: who
        role: photographer
        lookup: {file: people.csv, key: code, value: name, uri: gnd}",
        &[
            ("a.csv", "id,title,who\n1,T,p1\n2,U,p9\n"),
            (
                "people.csv",
                "code,name,gnd,title\np1,\"Doe, Jane\",https://d-nb.info/gnd/1,secret\n",
            ),
        ],
    );
    assert_says(&archive.fails("check"), &["a.csv:3: people.csv has no row"]);
    archive.write("people.csv", archive.read("people.csv") + "p9,,,\n");
    assert_says(
        &archive.described().join("\n"),
        &["1: title=T|creator=Doe, Jane|", "2: title=U|id"],
    );
    let mods = archive.serve("public").record("1", "mods");
    assert_says(&mods, &["valueURI=\"https://d-nb.info/gnd/1\"", "hotographer<"]);
    assert_eq!(archive.published("secret"), None);
}

#[test]
fn a_template_takes_the_id_from_the_path() {
    let archive = Archive::new(
        "sources: [{files: '*.yaml', fields: {identifier: 'https://x.org/{id}.html'}}]",
        &[("letter 1.yaml", "title: T")],
    );
    assert_says(&archive.described()[0], &["identifier=https://x.org/letter%201.html"]);
}

#[test]
fn german_and_french_columns_stop_a_build_until_init_maps_them() {
    for header in ["Titel,Urheber,Datierung,Schlagwort,Rechte", "Titre,Auteur,Date,Sujet,Droits"] {
        let archive = sheet("normalise: true", &format!("id,{header}\n1,T,C,1900,S,R\n"));
        assert_says(&archive.fails("check"), &["is not mapped", "Run `oai-static init`"]);
        archive.run("init");
        assert_eq!(archive.described(), ["1: title=T|creator=C|subject=S|date=1900|rights=R"]);
    }
}

#[test]
fn record_page_is_the_address_of_the_record_as_it_is_finally_named() {
    let mapping = "sources: [{files: a.csv, repeated_ids: {tell_apart_by: title}, fields: \
                   {edm:isShownAt: '{record_page}'}}]";
    let archive = Archive::new(mapping, &[("a.csv", "id,title\na/ü&,A\nb,B\nb,C")]);
    let links =
        || archive.records().iter().map(|record| record.values[1].clone()).collect::<Vec<_>>();
    assert!(links()[1].contains("/b-b-") && links()[2].contains("/b-c-"));
    for link in links() {
        let path = link.strip_prefix("identifier=https://x.org/oai/").unwrap();
        assert_says(&archive.read(&format!("public/{path}")), &["<h1>"]);
    }
    archive.configure(&format!("{mapping}\npage_url: https://y.org/a/list.html"));
    assert!(links()[1].starts_with("identifier=https://y.org/a/records/"));
}

#[test]
fn values_are_read_in_the_text_language_and_in_english_only() {
    let csv = "id,date,type,language\n1,15. listopada 1920,Foto,Deutsch\n2,May 1902,Map,German\n";
    let read = |language: &str| sheet(&format!("normalise: true, {language}"), csv).described();
    assert_eq!(
        read("text_language: hr")[0],
        "1: date=15. listopada 1920|type=Foto|language=Deutsch"
    );
    assert_says(&read("text_language: pl")[0], &["date=1920-11-15", "language=Deutsch"]);
    assert_says(&read("text_language: de-AT")[0], &["listopada", "type=Image", "language=deu"]);
    assert_eq!(read("text_language: hr")[1], read("")[1]);
}

#[test]
fn a_default_does_not_keep_a_column_from_proving_its_day_order() {
    let settings = "normalise: true, defaults: {rights: {text: CC0}}";
    let archive = sheet(settings, "id,date\n1,25/4/1900\n2,3/4/1900\n");
    assert_says(&archive.described()[1], &["date=1900-04-03"]);
}
