//! Excel 97 to 2003.

use super::Fault;
use super::biff::Record;
use super::dates::Calendar;
use super::number_format::{CellFormat, Font, Style};
use super::package::Package;
use super::sheet::{Area, Position, Sheet, web_link};
use crate::model::node::{Cell, Link};
use crate::model::row::Visibility;
use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};
use std::sync::Arc;

const BEGIN: usize = 0x809;
const END: usize = 0x0a;
const PASSWORD: usize = 0x2f;
const DATE_MODE: usize = 0x22;
const FORMAT: usize = 0x41e;
const FONT: usize = 0x31;
const STYLE: usize = 0xe0;
const SHEET: usize = 0x85;
const STRINGS: usize = 0xfc;
const ROW: usize = 0x208;
const COLUMNS: usize = 0x7d;
const FILTERED: usize = 0x9b;
const MERGED: usize = 0xe5;
const LINK: usize = 0x1b8;
const SHARED_TEXT: usize = 0xfd;
const TEXT: usize = 0x204;
const NUMBER: usize = 0x203;
const COMPACT_NUMBER: usize = 0x27e;
const COMPACT_NUMBERS: usize = 0xbd;
const TRUTH_OR_ERROR: usize = 0x205;
const FORMULA: usize = 0x06;
const FORMULA_TEXT: usize = 0x207;

const URL_MONIKER: &[u8] = b"\xe0\xc9\xea\x79\xf9\xba\xce\x11\x8c\x82\x00\xaa\x00\x4b\xa9\x0b";
/// The number of the function HYPERLINK, with which such a formula ends.
const CALLS_HYPERLINK: &[u8] = b"\x67\x01";

#[derive(Default)]
struct Workbook {
    calendar: Calendar,
    strings: Vec<String>,
    /// By a cell's style number.
    styles: Vec<Style>,
    /// Each with where it begins.
    sheets: Vec<(usize, String, bool)>,
}

fn workbook(mut stream: &[u8]) -> Result<Workbook, String> {
    let (mut book, mut by_id) = (Workbook::default(), HashMap::new());
    let mut fonts = Vec::new();
    loop {
        let mut record = Record::next(&mut stream)?;
        match record.kind {
            END => return Ok(book),
            PASSWORD => return Err("it has a password".into()),
            DATE_MODE => book.calendar.from_1904 = record.number(2)? == 1,
            FORMAT => {
                drop(by_id.insert(record.number(2)?, Arc::new(CellFormat::parse(&record.text(2)?))))
            }
            FONT => {
                let is_struck = record.skip(2)?.number(1)? & 8 != 0;
                fonts.push(Font { is_struck, charset: record.skip(9)?.number(1)? });
            }
            STYLE => {
                let (font, id) = (record.number(2)?, record.number(2)?);
                let usual = || Arc::new(CellFormat::built_in(id as u32, &fonts));
                // No font has the number 4.
                let is_struck =
                    fonts.get(font - usize::from(font > 4)).is_some_and(|font| font.is_struck);
                book.styles.push(Style {
                    format: by_id.entry(id).or_insert_with(usual).clone(),
                    is_struck,
                });
            }
            SHEET => {
                let (start, is_hidden, is_table) =
                    (record.number(4)?, record.number(1)? & 3 != 0, record.number(1)? == 0);
                if is_table {
                    book.sheets.push((start, record.text(1)?, is_hidden));
                }
            }
            STRINGS => {
                book.strings = (0..record.skip(4)?.number(4)?)
                    .map(|_| record.text(2))
                    .collect::<Result<_, _>>()?
            }
            _ => {}
        }
    }
}

fn area(record: &mut Record) -> Result<Area, String> {
    let found = Area {
        rows: record.number(2)?..=record.number(2)?,
        columns: record.number(2)?..=record.number(2)?,
    };
    if found.rows.is_empty() || found.columns.is_empty() {
        Err("a range of cells runs backwards".into())
    } else {
        Ok(found)
    }
}

fn link(record: &mut Record) -> Result<Option<(Area, String)>, String> {
    let (area, has_fragment) = (area(record)?, record.skip(20)?.number(4)? & 8 != 0);
    let Some(start) = memchr::memmem::find(record.rest, URL_MONIKER) else { return Ok(None) };
    let bytes = record.skip(start + URL_MONIKER.len())?.number(4)?;
    let mut address = record.wide_text(bytes / 2)?;
    if has_fragment {
        let count = record.number(4)?;
        address += &format!("#{}", record.wide_text(count)?);
    }
    Ok(Some((area, address)))
}

struct SheetReader<'a> {
    book: &'a Workbook,
    sheet: Sheet,
    package: &'a mut Package<'static>,
    /// The cell whose formula's text comes next, its style, and whether it makes a link.
    awaited: Option<(Position, usize, bool)>,
}

impl SheetReader<'_> {
    fn format(&self, style: usize) -> &CellFormat {
        self.book.styles.get(style).map_or(&CellFormat::General, |style| &style.format)
    }

    fn number(&self, at: Position, style: usize, number: f64) -> Cell {
        let cell = Some(number).filter(|number| number.is_finite());
        cell.and_then(|number| self.format(style).number(number, self.book.calendar))
            .unwrap_or_else(|| self.sheet.no_date(at, self.format(style)))
    }

    fn truth_or_error(&self, at: Position, value: u64, is_error: bool) -> Cell {
        let errors = [
            (0, "#NULL!"),
            (7, "#DIV/0!"),
            (15, "#VALUE!"),
            (23, "#REF!"),
            (29, "#NAME?"),
            (36, "#NUM!"),
        ];
        match (is_error, errors.iter().find(|(code, _)| *code == value)) {
            (true, known) => self.sheet.error(at, known.map_or("#N/A", |(_, shown)| shown)),
            (false, _) => {
                Cell { shown: if value == 0 { "false" } else { "true" }.into(), ..Cell::default() }
            }
        }
    }

    fn put(&mut self, at: Position, style: usize, cell: Cell) -> Result<(), Fault> {
        let is_struck = self.book.styles.get(style).is_some_and(|style| style.is_struck);
        self.sheet.put(at, Cell { is_struck, ..cell }, Visibility::Shown, self.package)
    }

    fn cell(&mut self, record: &mut Record) -> Result<(), Fault> {
        let mut at = Position { row: record.number(2)?, column: record.number(2)? };
        let mut style = record.number(2)?;
        let cell = match record.kind {
            SHARED_TEXT => {
                let text = self
                    .book
                    .strings
                    .get(record.number(4)?)
                    .ok_or(String::from("a cell's text is missing"))?;
                self.format(style).text(text.clone())
            }
            TEXT => self.format(style).text(record.text(2)?),
            NUMBER => self.number(at, style, f64::from_bits(record.bits(8)?)),
            TRUTH_OR_ERROR => self.truth_or_error(at, record.bits(1)?, record.bits(1)? == 1),
            FORMULA => {
                let result = record.bits(8)?;
                match (result >> 48, result & 0xff) {
                    (0xffff, kind @ (1 | 2)) => {
                        self.truth_or_error(at, result >> 16 & 0xff, kind == 2)
                    }
                    (0xffff, _) => {
                        self.awaited = Some((at, style, record.rest.ends_with(CALLS_HYPERLINK)));
                        return Ok(());
                    }
                    _ => self.number(at, style, f64::from_bits(result)),
                }
            }
            _ => loop {
                let cell = self.number(at, style, record.compact_number()?);
                if record.rest.len() < 6 {
                    break cell;
                }
                self.put(at, style, cell)?;
                (at.column, style) = (at.column + 1, record.number(2)?);
            },
        };
        self.put(at, style, cell)
    }

    fn formula_text(&mut self, text: String) -> Result<(), Fault> {
        let Some((at, style, is_link)) = self.awaited.take() else { return Ok(()) };
        let mut cell = self.format(style).text(text);
        if is_link && web_link(&cell.shown) == Link::None {
            cell.link = Link::Computed;
        }
        self.put(at, style, cell)
    }

    fn read(mut self, stream: &mut &[u8]) -> Result<Sheet, Fault> {
        let (mut depth, mut hidden_rows, mut unseen) = (0, HashSet::new(), Visibility::Hidden);
        loop {
            let mut record = Record::next(stream)?;
            match record.kind {
                BEGIN => depth += 1,
                END if depth <= 1 => break,
                END => depth -= 1,
                // A chart has cells of its own.
                _ if depth != 1 => {}
                ROW => {
                    let row = record.number(2)?;
                    if record.skip(10)?.number(1)? & 0x20 != 0 {
                        hidden_rows.insert(row);
                    }
                }
                COLUMNS => {
                    let columns = record.number(2)?..=record.number(2)?;
                    if record.skip(4)?.number(1)? & 1 != 0 {
                        self.sheet.hidden_columns.push(columns);
                    }
                }
                FILTERED => unseen = Visibility::Filtered,
                MERGED => (0..record.number(2)?)
                    .try_for_each(|_| area(&mut record).map(|area| self.sheet.merged.push(area)))?,
                LINK => self.sheet.links.extend(link(&mut record)?),
                FORMULA_TEXT => self.formula_text(record.text(2)?)?,
                SHARED_TEXT | TEXT | NUMBER | COMPACT_NUMBER | COMPACT_NUMBERS | TRUTH_OR_ERROR
                | FORMULA => self.cell(&mut record)?,
                _ => {}
            }
        }
        for (_, line) in self.sheet.lines.iter_mut().filter(|(row, _)| hidden_rows.contains(row)) {
            line.visibility = unseen;
        }
        self.sheet.finish(self.package)
    }
}

/// Every sheet. Those that are not wanted are left empty.
pub fn sheets(bytes: &[u8], is_wanted: &dyn Fn(&str, bool) -> bool) -> Result<Vec<Sheet>, Fault> {
    let mut stream = Vec::new();
    cfb::CompoundFile::open(Cursor::new(bytes))
        .and_then(|mut file| {
            file.open_stream("Workbook")?.take(bytes.len() as u64).read_to_end(&mut stream)
        })
        .map_err(|error| format!("it is not in the format of Excel 97 to 2003 ({error})"))?;
    let (book, mut package) = (workbook(&stream)?, Package::unpacked(&stream));
    let one = |(start, name, is_hidden): &(usize, String, bool)| {
        let sheet = Sheet { name: name.clone(), is_hidden: *is_hidden, ..Sheet::default() };
        if !is_wanted(name, *is_hidden) {
            return Ok(sheet);
        }
        let mut rest = stream.get(*start..).unwrap_or_default();
        let before = rest.len();
        let sheet = SheetReader { book: &book, sheet, package: &mut package, awaited: None }
            .read(&mut rest)?;
        // Many sheets could point at the same records.
        package.spend(1, before - rest.len())?;
        Ok(sheet)
    };
    book.sheets.iter().map(one).collect()
}
