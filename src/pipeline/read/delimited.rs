//! CSV and TSV.

use super::table::{HEADER_SEARCH, Line};
use super::{Reading, table};
use crate::model::problem::{Problem, Topic};
use crate::pipeline::read::Sink;
use crate::pipeline::read::text::Lines;

pub fn read(text: &str, reading: &Reading, sink: &mut dyn Sink) -> Result<(), Problem> {
    let numbers = Lines::new(text);
    // Excel's own way to name the delimiter.
    let named = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
    let start = if named.is_some() { "sep=;".len() } else { 0 };
    let delimiter = reading
        .layout
        .delimiter
        .or(named)
        .unwrap_or_else(|| likeliest_delimiter(text, &numbers, reading));
    table::read(lines(text, start, delimiter, &numbers), false, reading, sink)
}

/// The one under which the header has the most known names, and then the most cells.
fn likeliest_delimiter(text: &str, numbers: &Lines, reading: &Reading) -> u8 {
    let score = |&delimiter: &u8| {
        let readable =
            lines(text, 0, delimiter, numbers).take(10 * HEADER_SEARCH).map_while(Result::ok);
        let top: Vec<_> =
            readable.filter(|line| line.filled().next().is_some()).take(HEADER_SEARCH).collect();
        table::header_position(&top, reading)
            .map(|header| (top[header].known_names(reading), top[header].filled().count()))
    };
    b"|\t;,".iter().copied().max_by_key(score).unwrap_or(b',')
}

fn lines<'a>(
    text: &'a str,
    start: usize,
    delimiter: u8,
    numbers: &'a Lines,
) -> impl Iterator<Item = Result<Line, Problem>> + 'a {
    let bytes = &text.as_bytes()[start..];
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let from = reader.position().byte() as usize;
        let outcome = reader.read_record(&mut record);
        let raw = &bytes[from..reader.position().byte() as usize];
        let blank = raw.iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let number = numbers.at(start + from + blank);
        let syntax = |cause: String| {
            let fix = "Put the whole value in quotes and double each quote inside it, or export \
                       the file again.";
            Some(Err(Problem::error(Topic::Syntax, cause, fix).on_line(number)))
        };
        match outcome {
            Ok(false) => None,
            Err(error) => syntax(error.to_string()),
            Ok(true) => match quote_fault(&raw[blank..], delimiter) {
                Some(cause) => syntax(cause.into()),
                None => Some(Ok(Line { number, cells: record.iter().map(cell).collect() })),
            },
        }
    })
}

/// `a, "b"` means the value b, though CSV lets a quote open only right after the delimiter.
fn cell(text: &str) -> String {
    let quoted =
        text.strip_prefix(' ').and_then(|rest| rest.trim().strip_prefix('"')?.strip_suffix('"'));
    quoted
        .filter(|inside| !inside.replace("\"\"", "").contains('"'))
        .map_or_else(|| text.to_owned(), |inside| inside.replace("\"\"", "\""))
}

/// The parser forgives a stray quote by dropping it, or by swallowing the rows after it.
fn quote_fault(mut raw: &[u8], delimiter: u8) -> Option<&'static str> {
    memchr::memchr(b'"', raw)?;
    loop {
        if let Some(mut inside) = raw.strip_prefix(b"\"") {
            loop {
                let Some(quote) = memchr::memchr(b'"', inside) else {
                    return Some("a quote opens in this row and is never closed");
                };
                inside = &inside[quote + 1..];
                match inside.strip_prefix(b"\"") {
                    Some(rest) => inside = rest,
                    None => break,
                }
            }
            if inside
                .iter()
                .find(|&&byte| byte != b' ')
                .is_some_and(|byte| ![delimiter, b'\r', b'\n'].contains(byte))
            {
                return Some("a quoted value in this row has text after its closing quote");
            }
            raw = inside;
        }
        raw = &raw[memchr::memchr(delimiter, raw)? + 1..];
    }
}
