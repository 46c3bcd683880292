pub mod crosswalk;
pub mod write;
