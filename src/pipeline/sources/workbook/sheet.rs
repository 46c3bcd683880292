//! A sheet as both file types fill it: only the cells that hold something.

use super::number_format::CellFormat;
use super::package::Package;
use super::{Fault, formula};
use crate::model::limits;
use crate::model::node::{Cell, Link, Value};
use crate::model::problem::{Problem, Topic, quoted};
use crate::model::row::Visibility;
use crate::pipeline::sources::table::Line;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone)]
pub struct Area {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
}

impl Position {
    /// As in `B7` or `$B$7`.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.replace('$', "");
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
        let column = letters
            .bytes()
            .take(4)
            .fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1);
        Some(Self {
            row: (digits.parse::<u32>().ok()? as usize).checked_sub(1)?,
            column: column.checked_sub(1)?,
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let numbers = std::iter::successors(Some(self.column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<_> = numbers.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        write!(f, "{}{}", letters.iter().rev().collect::<String>(), self.row + 1)
    }
}

impl Area {
    /// As in `B7` or `B7:C9`.
    pub fn parse(name: &str) -> Option<Self> {
        let (first, last) = name.split_once(':').unwrap_or((name, name));
        let (first, last) = (Position::parse(first)?, Position::parse(last)?);
        (first.row <= last.row)
            .then_some(Self { rows: first.row..=last.row, columns: first.column..=last.column })
    }
}

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// By row.
    pub lines: BTreeMap<usize, Line>,
    pub hidden_columns: Vec<RangeInclusive<usize>>,
    pub merged: Vec<Area>,
    pub links: Vec<(Area, String)>,
    /// Each cell whose formula calls HYPERLINK, that formula, and the cell that it was written
    /// for.
    pub link_formulas: Vec<(Position, Arc<str>, Position)>,
}

fn edit(value: &mut Value<'static>, change: impl FnOnce(&mut Cell)) {
    let mut cell = match std::mem::replace(value, Value::Empty) {
        Value::Cell(cell) => *cell,
        Value::Text(text) => Cell { shown: text.into(), ..Cell::default() },
        _ => Cell::default(),
    };
    change(&mut cell);
    *value = cell.into();
}

/// A link into the workbook, or to a file on somebody's disk, is of no use to the public.
pub fn web_link(address: &str) -> Link {
    let scheme = address.trim().split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    match scheme.as_deref() {
        Some("http" | "https" | "ftp") => Link::Address(address.trim().to_owned()),
        _ => Link::None,
    }
}

fn size(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::Cell(cell) => {
            size_of::<Cell>()
                + cell.shown.len()
                + if let Link::Address(address) = &cell.link { address.len() } else { 0 }
                + if cell.fault.is_some() { 300 } else { 0 }
        }
        _ => 0,
    }
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn put(
        &mut self,
        at: Position,
        cell: Cell,
        visibility: Visibility,
        package: &mut Package,
    ) -> Result<(), Fault> {
        if cell.shown.trim().is_empty() && cell.fault.is_none() {
            return Ok(());
        }
        if at.column >= limits::COLUMNS {
            return Err(String::from("a cell lies beyond the last column").into());
        }
        let is_struck = cell.is_struck;
        let value = Value::from(cell);
        package.spend(1, size(&value))?;
        let line = self.lines.entry(at.row).or_insert_with(|| Line {
            number: at.row + 1,
            visibility,
            ..Line::default()
        });
        line.set(at.column, value);
        line.is_struck |= is_struck;
        Ok(())
    }

    /// A cell that has no value to give. `what` follows its name in the message.
    pub fn faulty(&self, at: Position, what: &str, fix: &str) -> Cell {
        let cause = format!("the cell {at} of the sheet {} {what}", quoted(&self.name));
        Cell { fault: Some(Problem::error(Topic::Syntax, cause, fix).into()), ..Cell::default() }
    }

    pub fn error(&self, at: Position, shown: &str) -> Cell {
        self.faulty(
            at,
            &format!("shows the error {}", quoted(shown)),
            "Mend its formula, or list its column under `ignore`.",
        )
    }

    pub fn no_date(&self, at: Position, format: &CellFormat) -> Cell {
        if matches!(format, CellFormat::OfUnknownCountry) {
            let what =
                "has a date format that means one thing in China, and another in Japan or Korea";
            return self.faulty(at, what, "Give its column a custom format, such as yyyy-mm-dd.");
        }
        let what = "has a date's format, but its number stands for no day";
        self.faulty(at, what, "Type the date again, or empty the cell.")
    }

    pub fn not_calculated(&self, at: Position) -> Cell {
        let fix =
            "Open the workbook in Excel or LibreOffice and save it, which stores the results.";
        self.faulty(at, "holds a formula that has never been calculated", fix)
    }

    /// Once all cells are there: gives them their links, fills merged ones, and marks hidden ones.
    pub fn finish(mut self, package: &mut Package) -> Result<Self, Fault> {
        self.follow_formulas(package)?;
        for (area, address) in std::mem::take(&mut self.links) {
            for line in self.lines.range_mut(area.rows).map(|(_, line)| line) {
                let cells = line.within(&area.columns);
                package.spend(1 + cells.len(), address.len())?;
                for (_, value) in &mut line.cells[cells] {
                    edit(value, |cell| cell.link = web_link(&address));
                }
            }
        }
        for area in std::mem::take(&mut self.merged) {
            self.merge(&area, package)?;
        }
        self.mark_hidden_columns(package)?;
        self.lines.retain(|_, line| !line.cells.is_empty());
        Ok(self)
    }

    fn value(&self, at: Position) -> Option<&Value<'static>> {
        let line = self.lines.get(&at.row)?;
        line.cells[line.within(&(at.column..=at.column))].first().map(|(_, value)| value)
    }

    fn follow_formulas(&mut self, package: &mut Package) -> Result<(), Fault> {
        for (at, formula, origin) in std::mem::take(&mut self.link_formulas) {
            // A formula sees a number without its format.
            let text_at = |other| match self.value(other) {
                Some(Value::Text(text)) => &**text,
                Some(Value::Cell(cell)) => cell.stored.as_deref().unwrap_or(&cell.shown),
                _ => "",
            };
            let address = formula::link_address(&formula, origin, at, text_at);
            package.spend(1, formula.len() + address.as_ref().map_or(0, String::len))?;
            let Some(line) = self.lines.get_mut(&at.row) else { continue };
            let cells = line.within(&(at.column..=at.column));
            for (_, value) in &mut line.cells[cells] {
                edit(value, |cell| match &address {
                    Some(address) => cell.link = web_link(address),
                    None if web_link(&cell.shown) == Link::None => cell.link = Link::Computed,
                    None => {}
                });
            }
        }
        Ok(())
    }

    /// The value goes down the area's first column, and what the area covers is not shown.
    fn merge(&mut self, area: &Area, package: &mut Package) -> Result<(), Fault> {
        let (top, left) = (*area.rows.start(), *area.columns.start());
        let value = self.value(Position { row: top, column: left }).cloned();
        for (&row, line) in self.lines.range_mut(area.rows.clone()) {
            package.spend(1, value.as_ref().map_or(0, size))?;
            let covered = line.within(&area.columns);
            line.cells.drain(covered);
            if let Some(value) = &value {
                line.set(left, value.clone());
                if row > top {
                    line.filled_down.push(left);
                }
            }
        }
        Ok(())
    }

    fn mark_hidden_columns(&mut self, package: &mut Package) -> Result<(), Fault> {
        if self.hidden_columns.is_empty() {
            return Ok(());
        }
        let mut is_hidden = vec![false; limits::COLUMNS];
        for columns in &self.hidden_columns {
            let last = (*columns.end()).min(limits::COLUMNS - 1);
            let flags = is_hidden.get_mut(*columns.start()..=last).unwrap_or_default();
            package.spend(1, flags.len())?;
            flags.fill(true);
        }
        let cells = self.lines.values_mut().flat_map(|line| &mut line.cells);
        for (_, value) in cells.filter(|(column, _)| is_hidden[*column]) {
            edit(value, |cell| cell.hidden = true);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_written_as_it_is_read() {
        for (name, row, column) in
            [("A1", 0, 0), ("Z9", 8, 25), ("AA10", 9, 26), ("XFD1048576", 1_048_575, 16_383)]
        {
            assert_eq!(Position::parse(name), Some(Position { row, column }));
            assert_eq!(Position { row, column }.to_string(), name);
        }
        assert_eq!(["A0", "7", "B", "b7"].map(Position::parse), [None; 4]);
    }
}
