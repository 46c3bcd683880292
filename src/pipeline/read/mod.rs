//! From a folder of files to records: walk, read, map, merge.

mod about;
mod crosswalk;
pub mod imported;
pub mod limits;
mod mapping;
mod merge;
mod node;
mod readers;
mod record;
mod row;
mod scan;
mod text;
mod walk;
pub mod xml;

pub use about::{About, PROVENANCE_NAMESPACE, Provenance};
pub use mapping::{
    ELEMENTS, OAI_DC_ROOT, Term, is_internal, is_own_key, looks_like_html, recognise,
};
pub use node::{Entry, Node, Value};
pub use readers::{Kind, read, read_yaml_file};
pub use record::{Hash, Record};
pub use row::{Header, Row, Sink};
pub use scan::{Scan, records_in, scan};
pub use text::read_bytes;
pub use walk::{SourceFile, walk};
