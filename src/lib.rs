//! oai-static turns a folder of records into an exact OAI-PMH 2.0 endpoint made of static files.
//!
//! The command line is the interface; [`run`] offers it to other programs. Data flows one way:
//! `source` reads records, `ledger` stamps them, `index` lists and pages them, `render` and `hosts`
//! write them out, and `publish` puts the files in place. `docs/design.md` gives the reasons.

mod advice;
mod build;
mod cli;
mod config;
mod hosts;
mod index;
mod ledger;
mod problem;
mod progress;
mod protocol;
mod publish;
mod remote;
mod render;
mod serve;
mod site;
mod source;
mod template;

// It needs a clock and a store that it can stop between any two files, which the command line does
// not offer.
#[cfg(test)]
#[path = "../tests/simulation/mod.rs"]
mod simulation;

pub use cli::run;
