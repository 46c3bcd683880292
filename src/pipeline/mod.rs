//! From source files to a published site. Each stage imports only those before it:
//!
//! ```text
//! files ─read→ rows ─map→ items ─formats→ records ─ledger→ ─index→ ─render→ site ─store→ target
//! ```
//!
//! `run` wires the stages together.

pub mod formats;
pub mod index;
pub mod ledger;
pub mod map;
pub mod read;
pub mod render;
pub mod run;
pub mod store;
