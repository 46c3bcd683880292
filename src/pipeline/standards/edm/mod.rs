pub mod record;
pub mod write;
