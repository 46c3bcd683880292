pub mod binary;
pub mod crosswalk;
pub mod files;
pub mod isbd;
pub mod marc8;
pub mod mnemonic;
pub mod write;
