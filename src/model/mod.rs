//! The vocabulary that every stage shares. Nothing here touches a disk or a network.

pub mod config;
pub mod dublin_core;
pub mod elements;
pub mod held_back;
pub mod item;
pub mod limits;
pub mod media;
pub mod node;
pub mod outline;
pub mod problem;
pub mod protocol;
pub mod record;
pub mod row;
pub mod scan;
pub mod site;
pub mod statement;
pub mod term;
pub mod values;
pub mod vocabulary;
