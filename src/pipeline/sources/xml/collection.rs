//! Cuts an export's collection into its records, so that only one of them is a tree at a time.

use quick_xml::events::Event;
use std::ops::Range;

/// The roots that are cut up, each with the name of its records.
const KINDS: [(&str, &str); 2] = [("lidoWrap", "lido"), ("itemContainer", "item")];

pub struct Collection<'a> {
    text: &'a str,
    pub start_tag: &'a str,
    root: String,
    pub records: Vec<Range<usize>>,
}

impl<'a> Collection<'a> {
    /// None for any other file, and for one that must be parsed whole for its entities or its
    /// faults.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut reader = quick_xml::Reader::from_str(text);
        let (mut found, mut record_name, mut depth, mut start) = (None, "", 0, 0);
        loop {
            let before = reader.buffer_position() as usize;
            let event = reader.read_event().ok()?;
            let after = reader.buffer_position() as usize;
            match (event, depth, &mut found) {
                (Event::Start(root), 0, None) => {
                    record_name =
                        KINDS.iter().find(|(name, _)| root.local_name().as_ref() == *name)?.1;
                    let (start_tag, root) = (&text[before..after], root.name().as_ref().to_owned());
                    (found, depth) = (Some(Self { text, start_tag, root, records: Vec::new() }), 1);
                }
                (Event::DocType(_), ..)
                | (Event::Start(_) | Event::Empty(_) | Event::End(_), 0, _) => return None,
                (Event::Start(_), 1, _) => (start, depth) = (before, 2),
                (Event::Start(_), ..) => depth += 1,
                (Event::End(tag), 2, Some(found)) => {
                    found
                        .records
                        .extend((tag.local_name().as_ref() == record_name).then_some(start..after));
                    depth = 1;
                }
                (Event::End(_), ..) => depth -= 1,
                (Event::Eof, ..) => {
                    return found.filter(|found| depth == 0 && found.records.len() > 1);
                }
                _ => {}
            }
        }
    }

    /// The collection with this record alone in it.
    pub fn around(&self, record: &Range<usize>) -> String {
        format!("{}{}</{}>", self.start_tag, &self.text[record.clone()], self.root)
    }
}
