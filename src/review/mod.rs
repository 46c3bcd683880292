//! Help for the archivist: a first configuration, and what aggregators ask of records.

pub mod aggregators;
mod exports;
pub mod init;
mod proposal;
mod survey;
