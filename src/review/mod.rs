//! Help for the archivist: a first configuration, and what aggregators ask of records.

pub mod aggregators;
pub mod init;
mod proposal;
mod survey;
