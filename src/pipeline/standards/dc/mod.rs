pub mod dspace;
pub mod read;
pub mod write;
