pub mod copy;
pub mod screen;
