//! The address in a HYPERLINK formula. A file stores only such a formula's label.

use super::sheet::Position;
use regex::Regex;
use std::sync::LazyLock;

/// A spreadsheet's own limit for a text.
const LONGEST: usize = 32_767;

pub fn calls_hyperlink(formula: &str) -> bool {
    formula.to_ascii_uppercase().contains("HYPERLINK(")
}

/// There is none unless the address is made of texts and cells of this sheet, joined by `&`. A
/// formula that was filled down is written once, for the cell at `origin`.
pub fn link_address<'a>(
    formula: &str,
    origin: Position,
    at: Position,
    text_at: impl Fn(Position) -> &'a str,
) -> Option<String> {
    static TERM: LazyLock<Regex> = LazyLock::new(|| {
        let cell = r"(?:\[\.)?(?<cell>\$?[A-Z]{1,3}\$?[0-9]+)\]?";
        Regex::new(&format!(r#"^\s*(?:"(?<text>(?:[^"]|"")*)"|{cell})\s*(?<next>[&,;)])"#))
            .expect("the pattern is valid")
    });
    let call = formula.trim_start_matches("of:").trim_start_matches('=').trim_start();
    let (name, mut rest) = call.split_once('(')?;
    if !name.eq_ignore_ascii_case("HYPERLINK") {
        return None;
    }
    let mut address = String::new();
    while address.len() <= LONGEST {
        let term = TERM.captures(rest)?;
        match term.name("cell") {
            Some(cell) => address += text_at(shifted(cell.as_str(), origin, at)?),
            None => address += &term["text"].replace("\"\"", "\""),
        }
        if &term["next"] != "&" {
            return Some(address);
        }
        rest = &rest[term[0].len()..];
    }
    None
}

/// A `$` holds the column or the row in place.
fn shifted(name: &str, origin: Position, at: Position) -> Option<Position> {
    let Position { row, column } = Position::parse(name)?;
    Some(Position {
        row: if name[1..].contains('$') { row } else { (row + at.row).checked_sub(origin.row)? },
        column: if name.starts_with('$') {
            column
        } else {
            (column + at.column).checked_sub(origin.column)?
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(formula: &str) -> Option<String> {
        let cell = |name| Position::parse(name).unwrap();
        let text_at = |at: Position| ["one", "two", "three"][at.row];
        link_address(formula, cell("C2"), cell("C3"), text_at)
    }

    #[test]
    fn texts_and_cells_are_joined() {
        assert_eq!(address(r#"HYPERLINK("a""b","label")"#).unwrap(), "a\"b");
        assert_eq!(address(r#"hyperlink($A$1 & "/" & A2, B2)"#).unwrap(), "one/three");
        assert_eq!(address(r#"of:=HYPERLINK("x"&[.A$1];"label")"#).unwrap(), "xone");
    }

    #[test]
    fn any_other_formula_is_not_guessed_at() {
        for formula in
            [r#"HYPERLINK(LOWER(A2))"#, r#"IF(A2,HYPERLINK("a"))"#, "HYPERLINK(Other!A2)"]
        {
            assert_eq!(address(formula), None);
        }
    }
}
