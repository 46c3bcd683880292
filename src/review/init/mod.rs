//! Proposes a configuration, or what an existing one lacks. This is the only part that guesses.
//!
//! `layout` and `survey` look into the files. `headings`, `meaning`, `personal`, `doubtful`, `ids`,
//! `qualifiers` and `rows` say what is in them, with `systems` for known exports. `finds` and
//! `look_ups` sort new files. `place`, `entry`, `rules`, `update`, `mend` and `gaps` turn all that
//! into changes of a `draft`, in the order that `propose` gives. `questions` has what is left to
//! decide, and `answering` takes the answers. `holdings` has what has been decided of each file,
//! and `aside` keeps that while the file is private.

pub mod answering;
pub mod aside;
pub mod doubtful;
pub mod draft;
mod entry;
pub mod files;
mod filter;
mod finds;
pub mod gaps;
mod headings;
pub mod holdings;
mod ids;
mod kinds;
mod layout;
pub mod links;
mod look_ups;
mod meaning;
pub mod mend;
mod personal;
mod place;
pub mod propose;
mod qualifiers;
pub mod questions;
mod rows;
mod rules;
mod scans;
mod survey;
mod systems;
mod update;
