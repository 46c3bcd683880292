//! Omeka: the XML of Omeka Classic, and the JSON of Omeka S.

mod classic;
mod s;

pub use classic::OmekaClassic;
pub use s::OmekaS;
