//! Turns lines of cells into rows, for CSV files and spreadsheets alike.

use super::{Reading, Row, Sink};
use crate::model::node::Field;
use crate::model::problem::{Problem, Topic, counted, quoted};

/// How far down the header may stand.
pub const HEADER_SEARCH: usize = 20;

pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    /// How many cells are names of fields that the mapping would use.
    pub fn known_names(&self, reading: &Reading) -> usize {
        self.filled().filter(|cell| (reading.is_wanted)(cell)).count()
    }
}

/// The first line with the most known names, or else the first that is as wide as the table.
pub fn header_position(top: &[Line], reading: &Reading) -> Option<usize> {
    if let Some(number) = reading.layout.header_row {
        return top.iter().position(|line| line.number >= number);
    }
    let known = top
        .iter()
        .map(|line| line.known_names(reading))
        .enumerate()
        .rev()
        .max_by_key(|&(_, count)| count)?;
    let widest = top.iter().map(|line| line.filled().count()).max()?;
    let wide = top.iter().position(|line| line.filled().count() * 2 > widest)?;
    // One known word further down is more likely a value, such as the genre "Title", than a header.
    Some(if known.1 >= 2 || (known.1 == 1 && known.0 <= wide) { known.0 } else { wide })
}

/// `ragged` is the format's own way to leave out empty cells at the end of a line.
pub fn read(
    lines: impl Iterator<Item = Result<Line, Problem>>,
    ragged: bool,
    reading: &Reading,
    sink: &mut dyn Sink,
) -> Result<(), Problem> {
    let mut lines =
        lines.filter(|line| line.as_ref().map_or(true, |line| line.filled().next().is_some()));
    let mut top = lines
        .by_ref()
        .take(HEADER_SEARCH + reading.layout.header_row.unwrap_or(0))
        .collect::<Result<Vec<_>, _>>()?;
    let Some(position) = header_position(&top, reading) else { return Ok(()) };
    let below = top.split_off(position + 1);
    let header = &top[position];
    if position > 0 && reading.layout.header_row.is_none() {
        let cause = format!(
            "this is taken as the header, and {} above it as a title",
            counted(position, "line")
        );
        sink.problem(
            Problem::note(
                Topic::Header,
                cause,
                "If that is wrong, set `header_row` under `sources`.",
            )
            .on_line(header.number),
        );
    }
    let width =
        header.cells.iter().rposition(|name| !name.trim().is_empty()).map_or(0, |last| last + 1);
    let name_of = |column: usize| match header.cells.get(column).map_or("", |name| name.trim()) {
        "" => format!("column {}", column + 1).into(),
        name => std::borrow::Cow::Borrowed(name),
    };
    for line in below.into_iter().map(Ok).chain(lines) {
        let line = line?;
        if line.filled().eq(header.filled()) {
            continue;
        }
        let beyond = line.cells.iter().skip(width).find(|cell| !cell.trim().is_empty());
        if let Some(extra) = beyond.filter(|_| !ragged && line.cells.len() > header.cells.len()) {
            let cause =
                format!("the row has more cells than the header: {} is left over", quoted(extra));
            let fix =
                "Put quotes around a value that holds the delimiter, or give the column a name.";
            sink.problem(Problem::error(Topic::Syntax, cause, fix).on_line(line.number));
            continue;
        }
        if !ragged && line.cells.len() < width {
            let cause = format!(
                "the row has {}, and the header {width}",
                counted(line.cells.len(), "cell")
            );
            let fix = "Check that its values stand in the right columns, and that the file is not \
                       cut short.";
            sink.problem(Problem::warning(Topic::ShortRow, cause, fix).on_line(line.number));
        }
        let filled = line.cells.into_iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty());
        let fields =
            filled.map(|(column, cell)| Field::text(name_of(column), cell, line.number)).collect();
        sink.row(Row { line: line.number, fields, ..Row::default() });
    }
    Ok(())
}
