//! Files on a server that is logged in to.

pub mod sftp;
mod sftp_replies;
