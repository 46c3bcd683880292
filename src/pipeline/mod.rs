//! From source files to a published site. Each stage imports only those before it:
//!
//! ```text
//! files ─read→ rows ─map→ items ─formats→ records ─ledger→ ─index→ ─render→ site ─store→ target
//! ```
//!
//! `run` wires the stages together.

pub mod assemble;
pub mod index;
pub mod ledger;
pub mod mapping;
pub mod parse;
pub mod records;
pub mod render;
pub mod run;
pub mod sources;
pub mod standards;
pub mod store;
