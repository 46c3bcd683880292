//! xlsx and ods. A row's number in its sheet stands for the line.

use super::table::{self, HEADER_SEARCH, Line};
use crate::config::Group;
use crate::problem::{Problem, quoted};
use crate::source::{Sink, limits, node::same_key};
use calamine::{Data, Ods, Range, Reader, SheetVisible, Xlsx};
use std::io::{self, Cursor, Read};

fn unreadable(error: impl std::fmt::Display) -> Problem {
    let fix = "Open it and save it again as xlsx, ods or CSV, without a password; or list it under `exclude`.";
    Problem::error("syntax", format!("the workbook cannot be read: {error}"), fix)
}

pub fn read(bytes: &[u8], name: &str, group: &Group, sink: &mut dyn Sink) -> Result<(), Problem> {
    check_unpacked_size(bytes)?;
    let sheets =
        if name.to_ascii_lowercase().ends_with(".ods") { sheets::<Ods<_>>(bytes, group) } else { sheets::<Xlsx<_>>(bytes, group) }?;
    let has_header = |cells: &Range<Data>| lines(cells).take(HEADER_SEARCH).flatten().any(|line| line.known_names(group) >= 2);
    let any_header = sheets.iter().any(|(_, cells)| has_header(cells));
    for (position, (name, cells)) in sheets.iter().enumerate() {
        if has_header(cells) || (!any_header && position == 0) {
            table::read(lines(cells), true, group, sink)?;
        } else {
            let cause = format!("the sheet {} has no header with known fields, and is left out", quoted(name));
            sink.problem(Problem::warning("sheet not read", cause, "To read one sheet alone, name it with `sheet` under `sources`."));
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
        let size =
            if part.size() > left { part.size() } else { io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)? };
        left = left.checked_sub(size).ok_or_else(limits::too_large)?;
    }
    Ok(())
}

fn sheets<'a, R>(bytes: &'a [u8], group: &Group) -> Result<Vec<(String, Range<Data>)>, Problem>
where
    R: Reader<Cursor<&'a [u8]>, Error: std::fmt::Display>,
{
    let mut workbook = R::new(Cursor::new(bytes)).map_err(unreadable)?;
    let wanted = workbook.sheets_metadata().iter().filter(|sheet| match &group.sheet {
        Some(name) => same_key(name, &sheet.name),
        None => sheet.visible == SheetVisible::Visible,
    });
    let names: Vec<_> = wanted.map(|sheet| sheet.name.clone()).collect();
    if let Some(name) = group.sheet.as_ref().filter(|_| names.is_empty()) {
        let fix = format!("Set `sheet` to one of: {}.", workbook.sheet_names().join(", "));
        return Err(Problem::error("structure", format!("the workbook has no sheet {}", quoted(name)), fix));
    }
    let mut sheets = Vec::new();
    for name in names {
        let cells = workbook.worksheet_range(&name).map_err(unreadable)?;
        sheets.extend((!cells.is_empty()).then_some((name, cells)));
    }
    Ok(sheets)
}

fn lines(cells: &Range<Data>) -> impl Iterator<Item = Result<Line, Problem>> {
    let first = cells.start().map_or(0, |(row, _)| row as usize) + 1;
    cells.rows().zip(first..).map(|(row, number)| {
        let cells = row.iter().map(text).collect::<Result<_, _>>().map_err(|problem| problem.on_line(number))?;
        Ok(Line { number, cells })
    })
}

fn text(cell: &Data) -> Result<String, Problem> {
    let without_midnight = |time: &str| time.trim_end_matches("T00:00:00").to_owned();
    Ok(match cell {
        Data::DateTime(serial) if serial.is_duration() || serial.as_f64() < 1.0 => {
            let seconds = (serial.as_f64() * 86_400.0).round() as i64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(serial) => serial.as_datetime().map_or_else(|| cell.to_string(), |time| without_midnight(&format!("{time:?}"))),
        Data::DateTimeIso(time) => without_midnight(time),
        Data::Error(error) => return Err(Problem::error("syntax", format!("a cell shows the error {error}"), "Mend its formula.")),
        _ => cell.to_string(),
    })
}
