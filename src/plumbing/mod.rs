//! What any program needs. Nothing here knows of archives.

pub mod html;
pub mod http;
pub mod markup;
pub mod pattern;
pub mod progress;
pub mod template;
pub mod xml;
