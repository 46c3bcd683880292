//! Help for the archivist: a first configuration, what became of each row, and what aggregators ask
//! of records.

pub mod account;
pub mod aggregators;
pub mod coverage;
pub mod init;
pub mod preview;
pub mod problem_sheet;
mod rows;
pub mod settings;

pub use rows::Review;
