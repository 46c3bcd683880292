//! From source files to a published site. Each stage imports only those before it:
//!
//! ```text
//! files ─sources→ rows ─mapping→ items ─assemble→ items ─records→ records
//!       ─ledger→ versions ─index→ lists ─render→ site ─store→ target
//! ```
//!
//! `parse` and `standards` come first, since `sources` reads with them. `scans` lists and
//! decodes the files that `assemble` gives to the items. `run` wires the stages together.

pub mod assemble;
pub mod index;
pub mod ledger;
pub mod mapping;
pub mod parse;
pub mod records;
pub mod render;
pub mod run;
pub mod scans;
pub mod sources;
pub mod standards;
pub mod store;
