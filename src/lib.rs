//! oai-static turns a folder of records into an exact OAI-PMH 2.0 endpoint made of static files.
//! The command line is the interface; [`run`] offers it to other programs. Each module imports only
//! those above it in this list, and `docs/design.md` gives the reasons:
//!
//! | Module | Job |
//! |---|---|
//! | `plumbing` | What any program needs: XML, HTTP, templates |
//! | `model` | The vocabulary: the protocol, items, the configuration, problems |
//! | `pipeline` | From source files to a published site |
//! | `respond` | Answers requests from a built site |
//! | `review` | Says what is missing or doubtful, and proposes a configuration |
//! | `harvest` | The OAI-PMH client, under `import` and `verify` |
//! | `commands` | Arguments in, a report out |

mod commands;
mod harvest;
mod model;
mod pipeline;
mod plumbing;
mod respond;
mod review;

// It needs a clock and a store that it can stop between any two files, which the command line does
// not offer.
#[cfg(test)]
#[path = "../tests/simulation/mod.rs"]
mod simulation;

#[cfg(test)]
#[path = "../tests/unit/support.rs"]
mod support;

pub use commands::run;
