//! What any program needs. Nothing here knows of archives.

pub mod html;
pub mod http;
pub mod http_server;
pub mod markup;
pub mod pattern;
pub mod progress;
pub mod template;
pub mod xml;
