//! Binary MARC and its text form. Each record in turn becomes MARCXML, and goes that format's way.

use super::Marc;
use super::marc8;
use super::{MARC21, binary, mnemonic};
use crate::model::row::{Row, Sink};
use crate::pipeline::parse::text;
use crate::pipeline::parse::xml::{parse, without_forbidden};
use crate::pipeline::standards::original;
use crate::pipeline::standards::{Input, Reading, XmlFile};

use crate::model::problem::{Problem, Remedy, Topic};
use crate::pipeline::parse::text::Lines;
use crate::plumbing::xml::{WriteXml, written};
use encoding_rs::UTF_8;

pub const SUBFIELD: char = '\u{1f}';

pub struct Record {
    pub leader: String,
    /// Each tag with its content, in which [`SUBFIELD`] stands before each code.
    pub fields: Vec<(String, String)>,
}

/// The places that describe the binary form, which is gone, get the values that MARCXML asks for.
fn leader(given: &str) -> String {
    let padded = given.chars().chain(std::iter::repeat(' ')).take(24).enumerate();
    let place = |(position, given): (usize, char)| match position {
        9 => 'a',
        10 | 11 => '2',
        20..=23 => ['4', '5', '0', '0'][position - 20],
        0..=4 | 12..=16 if !given.is_ascii_digit() => '0',
        _ if given.is_ascii_alphanumeric() => given,
        6 => 'a',
        _ => ' ',
    };
    padded.map(place).collect()
}

fn write_data_field(xml: &mut String, tag: &str, content: &str) {
    let mut parts = content.split(SUBFIELD);
    let head = parts.next().unwrap_or_default();
    // Text without a code, as in a note that ran on into another field, counts as subfield a.
    let (indicators, uncoded) = if head.chars().count() > 3 { ("", head) } else { (head, "") };
    let [first, second] = [0, 1].map(|position| {
        let given = indicators.chars().nth(position);
        given.filter(|c| c.is_ascii_digit() || c.is_ascii_lowercase()).unwrap_or(' ').to_string()
    });
    let coded = parts.filter_map(|part| match part.split_at_checked(1) {
        Some((code, text)) if code.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Some((code, text))
        }
        _ => (!part.is_empty()).then_some(("a", part)),
    });
    let subfields: Vec<_> = if uncoded.is_empty() {
        coded.collect()
    } else {
        [("a", uncoded)].into_iter().chain(coded).collect()
    };
    if !subfields.is_empty() {
        xml.open_with("datafield", &[("tag", tag), ("ind1", &first), ("ind2", &second)]);
        for (code, text) in subfields {
            xml.element_with("subfield", &[("code", code)], text);
        }
        xml.close("datafield");
    }
}

fn as_xml(record: &Record) -> String {
    written(|xml| {
        xml.open_with("record", &[("xmlns", &MARC21.namespace)])
            .element("leader", &leader(&record.leader));
        let (control, data): (Vec<_>, Vec<_>) =
            record.fields.iter().partition(|(tag, _)| tag.starts_with("00"));
        for (tag, content) in control {
            xml.element_with("controlfield", &[("tag", tag)], &content.replace(SUBFIELD, ""));
        }
        for (tag, content) in data {
            if record.leader.chars().nth(9) == Some('a') {
                write_data_field(xml, tag, content);
            } else {
                write_data_field(xml, tag, &marc8::with_references_resolved(content));
            }
        }
        xml.close("record")
    })
}

/// `line` is the record's number in a binary file.
fn as_row(
    record: &Record,
    line: usize,
    input: &Input,
    reading: &Reading,
) -> Result<Row<'static>, String> {
    let (xml, mut problems) = (as_xml(record), Vec::new());
    let xml = without_forbidden(&xml, &mut |problem| problems.push(problem.on_line(line)));
    let document = parse(&xml).map_err(|problem| problem.cause)?;
    let (root, file) = (document.root_element(), XmlFile::new(&xml, line, input, reading));
    let mut row = original::row(root, &MARC21, &Marc, &file);
    row.problems.append(&mut problems);
    Ok(row)
}

fn deliver(
    row: Result<Row, String>,
    line: usize,
    alone: bool,
    reading: &Reading,
    sink: &mut dyn Sink,
) {
    match row {
        // A record that is a whole file is named by its path.
        Ok(row) if alone => sink.row(Row { alone, own_id: None, ..row }),
        Ok(row) => sink.row(row),
        Err(reason) => {
            let cause = format!("a MARC record cannot be read: {reason}");
            let problem = if reading.entry.is_some_and(|entry| entry.skips_damaged_records) {
                Problem::note(
                    Topic::DamagedRecord,
                    cause,
                    "It is left out, as you have chosen. To publish it, export it again.",
                )
            } else {
                let fix = "Export it again, as UTF-8 or as MARCXML. To publish the others \
                    without it, set `damaged_records: skip` under `sources`.";
                Problem::error(Topic::DamagedRecord, cause, fix)
                    .ended_by(Remedy::AskAboutDamagedRecords)
            };
            sink.problem(problem.on_line(line));
        }
    }
}

pub fn read_binary(input: &Input, reading: &Reading, sink: &mut dyn Sink) -> Result<(), Problem> {
    let bytes = &input.bytes;
    let alone = binary::records(bytes).nth(1).is_none();
    for (position, bytes) in binary::records(bytes).enumerate() {
        if reading.layout.encoding.is_none() && binary::may_be_encoded_twice(bytes) {
            let cause = "the record's length suggests that it was encoded twice, so its accents \
                         may be garbled";
            let fix =
                "Read its accented words. If they are wrong, export it again from the catalogue.";
            sink.problem(Problem::warning(Topic::Encoding, cause, fix).on_line(position + 1));
        }
        let number = position + 1;
        let record = binary::record(bytes, reading.layout.encoding)
            .map_err(|reason| format!("number {number}: {reason}"));
        deliver(
            record.and_then(|record| as_row(&record, number, input, reading)),
            number,
            alone,
            reading,
            sink,
        );
    }
    Ok(())
}

pub fn read_text(input: &Input, reading: &Reading, sink: &mut dyn Sink) -> Result<(), Problem> {
    let text = text::decode(&input.bytes, reading.layout.encoding.unwrap_or(UTF_8))?;
    let (lines, starts) = (Lines::new(&text), mnemonic::starts(&text));
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    for (&start, end) in starts.iter().zip(ends) {
        let (record, line) = (mnemonic::record(&text[start..end]), lines.at(start));
        let row = record.and_then(|record| as_row(&record, line, input, reading));
        deliver(row, line, starts.len() == 1, reading, sink);
    }
    Ok(())
}
