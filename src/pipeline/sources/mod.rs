//! From files to rows. `walk` finds the files and `load` opens them; each reader then parses bytes,
//! and leaves the meaning of what it finds to the mapping.

pub mod configuration;
pub mod delimited;
pub mod documents;
pub mod export;
pub mod file_type;
pub use crate::pipeline::parse::json;
pub use crate::pipeline::standards::iiif;
pub mod labels;
pub mod load;
pub use crate::pipeline::standards::marc::files as marc;
pub mod markdown;
pub use crate::pipeline::standards::omeka::s as omeka_s;
pub mod quotes;
pub mod row;
pub mod table;
pub use crate::pipeline::parse::text;
pub mod walk;
pub mod workbook;
pub mod xml;
pub use crate::pipeline::parse::yaml;

use crate::model::config::Layout;
use crate::model::problem::Problem;
use crate::model::protocol::Format;
pub use configuration::load_configuration;
use encoding_rs::UTF_8;
pub use export::Export;
pub use file_type::{FileType, Tooling};
pub use load::{Input, load};
pub use row::{Harvested, Original, Row, Sink, Visibility};
pub use walk::{IMPORT_NOTES, SourceFile, Walk, is_report};

/// What a reader is told beside the bytes.
pub struct Reading<'a> {
    pub layout: &'a Layout,
    pub declared_formats: &'a [Format],
    /// An entry of `sources` names the file, so it may be read as an [`Export`].
    pub is_named: bool,
    /// Whether anything would use a field of this name. That tells a table's header from a title.
    pub is_wanted: &'a dyn Fn(&str) -> bool,
    /// Sheets of this file that hold a look-up's table, and no records.
    pub look_up_sheets: &'a [&'a str],
}

pub fn read(
    input: &Input,
    file_type: FileType,
    reading: &Reading,
    sink: &mut dyn Sink,
) -> Result<(), Problem> {
    let decoded = || text::decode(&input.bytes, reading.layout.encoding.unwrap_or(UTF_8));
    match file_type {
        FileType::Yaml => documents::rows(yaml::documents(&decoded()?, 0)?, reading, sink),
        FileType::Json => documents::json_rows(&decoded()?, reading, sink),
        FileType::Markdown => markdown::read(&decoded()?, reading, sink),
        FileType::Delimited => delimited::read(&decoded()?, reading, sink),
        FileType::Workbook => workbook::read(&input.bytes, input.name, reading, sink),
        FileType::BinaryMarc => marc::read_binary(&input.bytes, reading, sink),
        FileType::TextMarc => marc::read_text(&input.bytes, reading, sink),
        FileType::Xml => xml::read(input, reading, sink),
    }
}

#[cfg(test)]
pub fn parse_yaml(text: &str) -> crate::model::node::Node<'_> {
    yaml::documents(text, 0).unwrap().remove(0)
}
