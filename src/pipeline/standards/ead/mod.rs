pub mod components;
pub mod crosswalk;
