//! Workbooks for the tests, from the XML of one sheet.

use std::io::{Cursor, Write};

pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in files {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Text cells, one for each part between the bars.
pub fn cells(texts: &str) -> String {
    texts.split('|').map(|text| format!("<c t='inlineStr'><is><t>{text}</t></is></c>")).collect()
}

#[derive(Default)]
pub struct Xlsx<'a> {
    /// A cell's style number is its code's position here, plus one.
    pub formats: &'a [&'a str],
    pub in_workbook: &'a str,
    pub shared_text: &'a str,
    pub before_rows: &'a str,
    pub after_rows: &'a str,
    /// The address of the link `r1`.
    pub link: &'a str,
}

impl Xlsx<'_> {
    /// A row that is not wrapped in its own element is given one.
    pub fn with_rows(&self, rows: &[String]) -> Vec<u8> {
        let wrapped = |row: &String| {
            if row.starts_with("<row") { row.clone() } else { format!("<row>{row}</row>") }
        };
        let rows: String = rows.iter().map(wrapped).collect();
        let relation = |kind, target| {
            format!(
                "<Relationships><Relationship Id='r1' Type='urn:x/{kind}' \
                 Target='{target}'/></Relationships>"
            )
        };
        let ids = 164..164 + self.formats.len();
        let codes: String = ids
            .clone()
            .zip(self.formats)
            .map(|(id, code)| format!("<numFmt numFmtId='{id}' formatCode='{code}'/>"))
            .collect();
        let styles: String = ids.map(|id| format!("<xf numFmtId='{id}'/>")).collect();
        let Self { in_workbook, shared_text, before_rows, after_rows, .. } = self;
        zipped(&[
            ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
            (
                "xl/workbook.xml",
                &format!(
                    "<workbook>{in_workbook}<sheets><sheet name='Items' \
                     r:id='r1'/></sheets></workbook>"
                ),
            ),
            ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/sheet1.xml")),
            ("xl/worksheets/_rels/sheet1.xml.rels", &relation("hyperlink", self.link)),
            (
                "xl/styles.xml",
                &format!(
                    "<styleSheet><numFmts>{codes}</numFmts><cellXfs><xf/>{styles}</cellXfs></\
                     styleSheet>"
                ),
            ),
            (
                "xl/sharedStrings.xml",
                &format!("<sst><si><t>{shared_text}</t><rPh><t>guide</t></rPh></si></sst>"),
            ),
            (
                "xl/worksheets/sheet1.xml",
                &format!(
                    "<worksheet>{before_rows}<sheetData>{rows}</sheetData>{after_rows}</worksheet>"
                ),
            ),
        ])
    }
}

/// An ods of several sheets, each with its name and its rows. `|` parts a row's cells.
pub fn ods_of(sheets: &[(&str, &[&str])]) -> Vec<u8> {
    let sheet = |(name, rows): &(&str, &[&str])| {
        let rows: String = rows.iter().map(|row| ods_row("", &ods_cells(row))).collect();
        format!("<table:table table:name='{name}'>{rows}</table:table>")
    };
    ods_holding(&sheets.iter().map(sheet).collect::<String>())
}

pub fn ods_cell(attributes: &str, shown: &str) -> String {
    format!("<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>")
}

pub fn ods_cells(texts: &str) -> String {
    texts.split('|').map(|text| ods_cell("office:value-type='string'", text)).collect()
}

pub fn ods_row(attributes: &str, cells: &str) -> String {
    format!("<table:table-row {attributes}>{cells}</table:table-row>")
}

pub fn ods_with(styles: &str, table: &[String]) -> Vec<u8> {
    let table = format!("<table:table table:name='Items'>{}</table:table>", table.concat());
    ods_holding(&format!("{styles}{table}"))
}

fn ods_holding(content: &str) -> Vec<u8> {
    zipped(&[(
        "content.xml",
        &format!("<office:document-content>{content}</office:document-content>"),
    )])
}
