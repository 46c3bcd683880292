//! One catalogue, saved the many ways that people save it.

use crate::support::*;
use crate::workbooks::*;

const CSV: &str = "id,title,date\n007,\"Bücher, alt\",1850\n8,Zwei,1850-03-01\n";
const YAML: &str =
    "- id: 007\n  title: Bücher, alt\n  date: 1850\n- id: 8\n  title: Zwei\n  date: 1850-03-01\n";

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

pub fn xlsx() -> Vec<u8> {
    xlsx_ending_in("")
}

fn xlsx_ending_in(last_cells: &str) -> Vec<u8> {
    Xlsx::default().with_rows(&[
        cells("Our catalogue"),
        cells("id|title|date"),
        cells("007|Bücher, alt") + "<c><v>1850</v></c>",
        format!("<c><v>8</v></c>{}", cells("Zwei|1850-03-01")),
        last_cells.into(),
    ])
}

pub fn ods() -> Vec<u8> {
    let number =
        |value| format!("<table:table-cell office:value-type='float' office:value='{value}'/>");
    let date = "<table:table-cell office:value-type='date' office:date-value='1850-03-01'/>";
    let rows = [
        ods_cells("id|title|date"),
        ods_cells("007|Bücher, alt") + &number(1850),
        number(8) + &ods_cells("Zwei") + date,
    ];
    ods_with("", &rows.map(|cells| ods_row("", &cells)))
}

#[test]
fn every_way_of_saving_gives_the_same_records() {
    let clean = Archive::new("", &[("a.csv", CSV)]).records();
    assert_eq!(
        (ids(&clean), &*clean[0].values.join("|")),
        (vec!["007", "8"], "title=Bücher, alt|date=1850")
    );
    let json = [
        r#"{"id": "007", "title": "B\u00fccher, alt", "date": 1850}"#,
        r#"{"id": 8, "title": "Zwei", "date": "1850-03-01", "rights": null}"#,
    ];
    let variants: [(&str, Vec<u8>); 19] = [
        ("totals.csv", format!("{CSV}Total,,3700\n").into()),
        ("bom.csv", format!("\u{feff}{}", CSV.replace('\n', "\r\n")).into()),
        ("utf16.csv", utf16(CSV)),
        ("mac.CSV", CSV.replace('\n', "\r").into()),
        (
            "semicolons.csv",
            "ID ; Title;DATE;;\n;;;;\n007;Bücher, alt;1850;;\n\n8;Zwei;1850-03-01;;\n".into(),
        ),
        ("titled.csv", format!("Our catalogue,,\nExported 2024,,\n,,\n{CSV}").into()),
        ("excel.csv", "sep=;\nid;title;date\n007;Bücher, alt;1850\n8;Zwei;1850-03-01".into()),
        ("tabs.tsv", "id\ttitle\tdate\n007\tBücher, alt\t1850\n8\tZwei\t1850-03-01\n".into()),
        ("bom.yaml", format!("\u{feff}{}", YAML.replace('\n', "\r\n")).into()),
        ("utf16.yml", utf16(YAML)),
        (
            "merges.yaml",
            "- &first {id: !!str 007, title: 'Bücher, alt', date: 1850}\n- {<<: *first, id: 8, \
             title: !text Zwei, date: 1850-03-01}"
                .into(),
        ),
        ("wrapped.yaml", YAML.replace("Bücher, alt", "\"Bücher,\nalt\"").into()),
        ("list.json", format!("[{}]", json.join(",")).into()),
        ("lines.jsonl", format!("\u{feff}{}\r\n\r\n", json.join("\r\n")).into()),
        ("utf16.json", utf16(&format!("[{}]", json.join(",")))),
        ("book.xlsx", xlsx()),
        ("stray.xlsx", xlsx_ending_in(r#"<c r="XFD1048576" t="inlineStr"><is><t> </t></is></c>"#)),
        (
            "filled-down.xlsx",
            xlsx_ending_in(r#"<c t="str"><f>T(A9)</f><v></v></c><c t="str"><f>T(A9)</f><v/></c>"#),
        ),
        ("book.ods", ods()),
    ];
    for (name, bytes) in variants {
        let archive = Archive::new("", &[]);
        archive.write(name, bytes);
        assert_eq!(archive.records(), clean, "{name}");
    }
}

#[test]
fn another_encoding_is_named_and_never_guessed() {
    let archive = Archive::new("", &[]);
    archive.write("a.csv", latin1(CSV));
    archive.write(
        "b.xml",
        latin1(&format!(
            "<?xml version='1.0' encoding='ISO-8859-1'?><r {DC}><dc:title>Bücher, \
             alt</dc:title></r>"
        )),
    );
    assert_says(
        &archive.fails("build"),
        &["a.csv:2: the text is not valid UTF-8", "encoding: windows-1252"],
    );
    archive.configure("sources: [{files: a.csv, encoding: windows-1252}]");
    let records = archive.records();
    assert_eq!([&records[0].values[0], &records[2].values[0]], ["title=Bücher, alt"; 2]);
}

#[test]
fn an_unquoted_delimiter_is_not_misread() {
    assert_says(
        &Archive::new("", &[("a.csv", &CSV.replace('"', ""))]).fails("build"),
        &["a.csv:2: the row has more cells than the header"],
    );
}

#[test]
fn a_no_break_space_after_a_key_is_named() {
    assert_says(
        &Archive::new("", &[("a.yaml", "id: a\ntitle:\u{a0}T\ndate: 1")]).fails("build"),
        &["Line 2 has a no-break space"],
    );
}

#[test]
fn a_formula_gives_its_stored_result_and_is_never_taken_as_empty() {
    let archive = Archive::new("", &[]);
    archive
        .write("a.xlsx", xlsx_ending_in(r#"<c><v>9</v></c><c t="str"><f>B4</f><v>Zwei</v></c>"#));
    assert_eq!(archive.records()[2].values, ["title=Zwei"]);
    archive
        .write("a.xlsx", xlsx_ending_in("<c><v>9</v></c><c><f>B4</f><v/></c><c><v>1850</v></c>"));
    assert_says(
        &archive.fails("build"),
        &["a.xlsx:5: the cell B5 of the sheet \"Items\" holds a formula that has never been"],
    );
}
