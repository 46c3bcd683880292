//! From source files to a published site.

pub mod index;
pub mod ledger;
pub mod read;
pub mod render;
pub mod run;
pub mod store;
