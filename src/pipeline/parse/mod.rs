pub mod json;
pub mod text;
pub mod xml;
pub mod yaml;
