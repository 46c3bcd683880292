//! The program as users run it. These tests need only Rust: answers come from `oai-static serve`.

mod bad_input;
mod commands;
mod crashes;
mod deploys;
mod formats;
mod fuzz;
mod layers;
mod mapping;
mod protocol;
mod rebuilds;
mod records;
mod saved_files;
mod snapshots;
mod support;
