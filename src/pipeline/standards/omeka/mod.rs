pub mod classic;
pub mod s;
