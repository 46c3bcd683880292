//! The vocabulary that every stage shares. Nothing here touches a disk or a network.

pub mod config;
pub mod problem;
pub mod protocol;
pub mod site;
