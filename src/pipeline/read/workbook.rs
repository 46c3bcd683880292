//! xlsx and ods. A row's number in its sheet stands for the line.

use super::table::{HEADER_SEARCH, Line};
use super::{Reading, Sink, table};
use crate::model::limits;
use crate::model::node::same_key;
use crate::model::problem::{Problem, Topic, quoted};
use calamine::{Data, Ods, OdsError, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::io;
use std::io::{Cursor, Read};

struct Sheet {
    name: String,
    /// Those that are filled, in reading order.
    cells: Vec<Cell>,
}

struct Cell {
    row: usize,
    column: usize,
    /// None for a formula whose result is not stored.
    value: Option<Data>,
}

fn unreadable(error: impl std::fmt::Display) -> Problem {
    let fix = "Open it and save it again as xlsx, ods or CSV, without a password; or list it \
               under `exclude`.";
    Problem::error(Topic::Syntax, format!("the workbook cannot be read: {error}"), fix)
}

pub fn read(
    bytes: &[u8],
    name: &str,
    reading: &Reading,
    sink: &mut dyn Sink,
) -> Result<(), Problem> {
    check_unpacked_size(bytes)?;
    let sheets = if name.to_ascii_lowercase().ends_with(".ods") {
        sheets(bytes, reading, ods_cells)
    } else {
        sheets(bytes, reading, xlsx_cells)
    }?;
    let has_header = |sheet: &Sheet| {
        sheet.lines().take(HEADER_SEARCH).flatten().any(|line| line.known_names(reading) >= 2)
    };
    let any_header = sheets.iter().any(has_header);
    for (position, sheet) in sheets.iter().enumerate() {
        if has_header(sheet) || (!any_header && position == 0) {
            table::read(sheet.lines(), true, reading, sink)?;
        } else {
            let cause = format!(
                "the sheet {} has no header with known fields, and is left out",
                quoted(&sheet.name)
            );
            sink.problem(Problem::warning(
                Topic::SheetNotRead,
                cause,
                "To read one sheet alone, name it with `sheet` under `sources`.",
            ));
        }
    }
    Ok(())
}

/// Unpacks to nowhere, because the sizes that an archive declares may be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut left = limits::FILE_BYTES;
    for position in 0..archive.len() {
        let part = archive.by_index(position).map_err(unreadable)?;
        let size = if part.size() > left {
            part.size()
        } else {
            io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?
        };
        left = left.checked_sub(size).ok_or_else(limits::too_large)?;
    }
    Ok(())
}

fn sheets<'a, R>(
    bytes: &'a [u8],
    reading: &Reading,
    cells_of: impl Fn(&mut R, &str) -> Result<Vec<Cell>, R::Error>,
) -> Result<Vec<Sheet>, Problem>
where
    R: Reader<Cursor<&'a [u8]>, Error: std::fmt::Display>,
{
    let mut workbook = R::new(Cursor::new(bytes)).map_err(unreadable)?;
    let wanted =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).filter(
            |sheet| match &reading.layout.sheet {
                Some(name) => same_key(name, &sheet.name),
                None => sheet.visible == SheetVisible::Visible,
            },
        );
    let names: Vec<_> = wanted.map(|sheet| sheet.name.clone()).collect();
    if let Some(name) = reading.layout.sheet.as_ref().filter(|_| names.is_empty()) {
        let fix = format!("Set `sheet` to one of: {}.", workbook.sheet_names().join(", "));
        return Err(Problem::error(
            Topic::Structure,
            format!("the workbook has no sheet {}", quoted(name)),
            fix,
        ));
    }
    let mut sheets = Vec::new();
    for name in names {
        let cells = cells_of(&mut workbook, &name).map_err(unreadable)?;
        sheets.extend((!cells.is_empty()).then_some(Sheet { name, cells }));
    }
    Ok(sheets)
}

/// Cell by cell: as a grid, one stray cell in the last row would cost gigabytes.
fn xlsx_cells(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Vec<Cell>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(name)?;
    let mut cells = Vec::new();
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        let value = Some(Data::from(cell.value)).filter(|value| *value != Data::Empty);
        if value.is_some() || cell.formula.is_some() {
            cells.push(Cell { row: cell.pos.0 as usize, column: cell.pos.1 as usize, value });
        }
    }
    cells.sort_by_key(|cell| (cell.row, cell.column));
    Ok(cells)
}

fn ods_cells(workbook: &mut Ods<Cursor<&[u8]>>, name: &str) -> Result<Vec<Cell>, OdsError> {
    let grid = workbook.worksheet_range(name)?;
    let (top, left) = grid.start().unwrap_or_default();
    let cell = |(row, column, value): (usize, usize, &Data)| Cell {
        row: top as usize + row,
        column: left as usize + column,
        value: Some(value.clone()),
    };
    Ok(grid.used_cells().map(cell).collect())
}

impl Sheet {
    fn lines(&self) -> impl Iterator<Item = Result<Line, Problem>> {
        self.cells.chunk_by(|a, b| a.row == b.row).map(|row| {
            let mut line = Line { number: row[0].row + 1, cells: Vec::new() };
            for cell in row {
                if cell.column >= limits::COLUMNS {
                    return Err(
                        unreadable("a cell lies beyond the last column").on_line(line.number)
                    );
                }
                line.cells.resize(cell.column, String::new());
                line.cells.push(
                    cell.value
                        .as_ref()
                        .ok_or_else(not_calculated)
                        .and_then(text)
                        .map_err(|problem| problem.on_line(line.number))?,
                );
            }
            Ok(line)
        })
    }
}

fn not_calculated() -> Problem {
    let fix = "Open the workbook in Excel or LibreOffice and save it, which stores the results.";
    Problem::error(Topic::Syntax, "a cell holds a formula that has never been calculated", fix)
}

fn text(cell: &Data) -> Result<String, Problem> {
    let without_midnight = |time: &str| time.trim_end_matches("T00:00:00").to_owned();
    Ok(match cell {
        Data::DateTime(serial) if serial.is_duration() || serial.as_f64() < 1.0 => {
            let seconds = (serial.as_f64() * 86_400.0).round() as i64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(serial) => serial
            .as_datetime()
            .map_or_else(|| cell.to_string(), |time| without_midnight(&format!("{time:?}"))),
        Data::DateTimeIso(time) => without_midnight(time),
        Data::Error(error) => {
            return Err(Problem::error(
                Topic::Syntax,
                format!("a cell shows the error {error}"),
                "Mend its formula.",
            ));
        }
        _ => cell.to_string(),
    })
}
