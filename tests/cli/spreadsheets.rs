//! A spreadsheet is read as it is shown.

use crate::support::*;
use crate::workbooks::*;

fn number(style: usize, value: &str) -> String {
    format!("<c s='{style}'><v>{value}</v></c>")
}

#[test]
fn number_formats_apply_and_the_old_id_can_be_kept() {
    let book = Xlsx { formats: &["000", "0.000", "mmm yyyy", "yyyy-mm-dd"], ..Xlsx::default() };
    let rows = [
        cells("id|identifier|date|date"),
        [number(1, "7"), number(2, "1987.1"), number(3, "18264"), number(4, "-18198")].concat(),
    ];
    let described = |group| archive_with("a.xlsx", book.with_rows(&rows), group).described();
    assert_eq!(described(""), ["007: date=1950-01|date=1850-03-04|identifier=1987.100"]);
    assert!(described("id: {field: id, cell: stored}")[0].starts_with("7: date=1950-01|"));

    let from_1904 = Xlsx { in_workbook: "<workbookPr date1904='1'/>", ..book };
    let rows = [cells("id|date"), cells("a") + &number(4, "-19660")];
    assert_eq!(
        archive_with("a.xlsx", from_1904.with_rows(&rows), "").described(),
        ["a: date=1850-03-04"]
    );
}

#[test]
fn an_ods_gives_the_same() {
    let styles = "<number:date-style \
                  style:name='N1'><number:year/></number:date-style><style:style \
                  style:name='year' style:data-style-name='N1'/>";
    let typed = |attributes, shown| ods_cell(&format!("office:value-type={attributes}"), shown);
    let link = "<text:a xlink:href='https://x.org/1'>View</text:a>";
    let comment =
        "Mill</text:p><office:annotation><text:p>SECRET</text:p></office:annotation><text:p>";
    let first = typed("'float' office:value='7'", "007")
        + &ods_cells(comment)
        + &typed("'date' office:date-value='1850-03-04' table:style-name='year'", "1850")
        + &ods_cells(link)
        + &typed("'string' table:number-rows-spanned='2'", "Ports");
    let table = [
        ods_row("", &ods_cells("id|title|date|identifier|subject")),
        ods_row("", &first),
        ods_row(
            "table:visibility='filter'",
            &(ods_cells("b|Weir||") + "<table:covered-table-cell/>"),
        ),
        ods_row("table:visibility='collapse'", &ods_cells("c|SECRET")),
    ];
    let with = |group| archive_with("a.ods", ods_with(styles, &table), group);
    assert_says(
        &with("").fails("build"),
        &["a.ods:3: the row is filtered", "a.ods:4: the row is hidden"],
    );
    let archive = with("hidden: publish, skip_if: {id: c}");
    assert_eq!(
        archive.described(),
        [
            "007: title=Mill|subject=Ports|date=1850|identifier=https://x.org/1",
            "b: title=Weir|subject=Ports"
        ]
    );
    assert_eq!(archive.published("SECRET"), None);
}

#[test]
fn a_merged_cell_fills_its_rows_and_hides_what_it_covers() {
    let merges = "<mergeCells><mergeCell ref='C2:D4'/></mergeCells>";
    let rows = ["id|title|creator|subject", "a|A|Ann", "b|B|SECRET|SECRET", "|", "c|C"].map(cells);
    let archive =
        archive_with("a.xlsx", Xlsx { after_rows: merges, ..Xlsx::default() }.with_rows(&rows), "");
    assert_eq!(
        archive.described(),
        ["a: title=A|creator=Ann", "b: title=B|creator=Ann", "c: title=C"]
    );
}

#[test]
fn a_link_gives_its_address_where_a_link_is_wanted() {
    let formula = |text| format!("<c t='str'><f>HYPERLINK({text},\"View\")</f><v>View</v></c>");
    let rows = [
        cells("id|title|identifier"),
        cells("a|Mill|View"),
        cells("b|Weir") + &formula("\"https://x.org/\"&amp;A3"),
        cells("c|Lock") + &formula("LOWER(A4)"),
    ];
    let links = "<hyperlinks><hyperlink ref='B2:C2' r:id='r1'/></hyperlinks>";
    let book = |link| Xlsx { after_rows: links, link, ..Xlsx::default() }.with_rows(&rows);
    let archive = archive_with("a.xlsx", book("https://x.org/a?b&amp;c"), "");
    assert_says(
        &archive.fails("check"),
        &["a.xlsx:4: a formula computes the link in \"identifier\"", "cell: shown"],
    );
    let labels = "fields: {identifier: {field: identifier, cell: shown}}";
    let labelled = archive_with("a.xlsx", book("https://x.org/a"), labels);
    assert_eq!(labelled.described()[2], "c: title=Lock|identifier=View");
    archive.configure("withdrawn: c");
    assert_eq!(
        archive.described(),
        [
            "a: title=Mill|identifier=https://x.org/a?b&c",
            "b: title=Weir|identifier=https://x.org/b"
        ]
    );
    let on_a_disk =
        archive_with("a.xlsx", book("file:///C:/Users/SECRET/a.pdf"), "skip_if: {id: c}");
    assert_eq!(on_a_disk.described()[0], "a: title=Mill|identifier=View");
}

#[test]
fn what_is_hidden_stays_out_until_a_setting_says_what_it_means() {
    let hidden = |texts| format!("<row hidden='1'>{}</row>", cells(texts));
    let rows = [
        cells("id|description|title"),
        cells("a|Note|A"),
        hidden("b||Filtered"),
        hidden("c||Hidden"),
    ];
    let book = Xlsx {
        before_rows: "<cols><col min='1' max='2' hidden='1'/></cols>",
        after_rows: "<autoFilter ref='A1:C3'><filterColumn \
                     colId='2'><filters/></filterColumn></autoFilter>",
        ..Xlsx::default()
    };
    let with = |group| archive_with("a.xlsx", book.with_rows(&rows), group);
    let said = [
        "a.xlsx:2: the column \"description\" is hidden, and is left out",
        "a.xlsx:3: the row is filtered out of view",
        "a.xlsx:4: the row is hidden, and",
    ];
    assert_says(&with("").fails("check"), &said);
    assert_eq!(with("hidden: skip").described(), ["a: title=A"]);
    assert_eq!(
        with("hidden: publish").described(),
        ["a: title=A|description=Note", "b: title=Filtered", "c: title=Hidden"]
    );
    with("hidden: skip").run("check --strict");
    with("hidden: publish").run("check --strict");
}

#[test]
fn an_error_matters_only_where_its_value_is_needed() {
    let error = "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>";
    let rows =
        [cells("id|title|keep|price"), cells("a|A|yes") + error, cells("b") + error + &cells("no")];
    let with = |group| archive_with("a.xlsx", Xlsx::default().with_rows(&rows), group);
    assert_eq!(with("only_if: keep").described(), ["a: title=A"]);
    let said = with("").fails("build");
    assert_says(
        &said,
        &["a.xlsx:3: the cell B3 of the sheet \"Items\" shows the error \"#DIV/0!\""],
    );
    assert!(!said.contains("D2"));
    assert_says(&with("only_if: keep, skip_if: price").fails("build"), &["the cell D2"]);
}

#[test]
fn a_placeholder_is_dropped_or_published_as_the_archive_says() {
    let csv = "id,title,creator,role\na,Mill,NULL|Ann,scribe|NULL\nb,Weir,NULL,NULL";
    let with = |more| {
        let group =
            format!("separator: '|', fields: {{contributor: '{{creator}} ({{role}})'}}, {more}");
        archive_with("a.csv", csv, &group)
    };
    assert_says(
        &with("").fails("check"),
        &["a.csv:2: \"creator\" holds \"NULL\"", "placeholders: ['NULL']"],
    );
    assert_eq!(
        with("placeholders: [NULL]").described(),
        ["a: title=Mill|creator=Ann", "b: title=Weir"]
    );
    with("placeholders: []").run("check --strict");
}

#[test]
fn a_quote_in_a_tsv_is_text_unless_the_file_is_quoted() {
    let described = |text: &str, group| archive_with("a.tsv", text, group).described();
    let typed = "id\ttitle\na\t\"Old mill\nb\tPlate, 5\"\nc\t\"Weir\" : a history\n";
    assert_eq!(
        described(typed, ""),
        ["a: title=\"Old mill", "b: title=Plate, 5\"", "c: title=\"Weir\" : a history"]
    );
    assert_eq!(described("\"id\"\t\"title\"\n1\t\"Mill\"\n", ""), ["1: title=Mill"]);
    let ambiguous = "id\ttitle\na\t\"Mill\"\n";
    assert_eq!(described(ambiguous, "quotes: true"), ["a: title=Mill"]);
    assert_eq!(described(ambiguous, ""), ["a: title=\"Mill\""]);
    assert_says(
        &archive_with("a.tsv", ambiguous, "").run("check"),
        &["a.tsv:2: the quotes around"],
    );
}

#[test]
fn a_csv_swallows_no_row_in_silence() {
    let csv = "id,title,date\na,\"Old mill,1900\nb,Plate 5\",1901\n";
    assert_says(
        &archive_with("a.csv", csv, "").fails("check"),
        &["a.csv:2: a quoted value runs over 2 lines"],
    );
    assert_eq!(archive_with("a.csv", csv, "quotes: false").records().len(), 2);
}
