//! The program as users run it. These tests need only Rust: answers come from `oai-static serve`.

mod bad_input;
mod commands;
mod crashes;
mod crosswalks;
mod deploys;
mod exports;
mod formats;
mod fuzz;
mod generated;
mod init;
mod layers;
mod limits;
mod mapping;
mod ownership;
mod privacy;
mod private_markers;
mod protocol;
mod rebuilds;
mod records;
mod review;
mod saved_files;
mod snapshots;
mod spreadsheets;
mod support;
mod values;
mod workbooks;
