//! What the page can ask to have done. Each action is one change of the decisions.

mod act;
mod action;
mod column;
mod effect;
pub mod mending;
mod refusal;
pub mod target;
