//! The archive's pictures, PDFs and recordings: which there are, what their names say, what they
//! hold, and the files that a site gets from them.

mod faults;
mod folder;
mod inspect;
mod logo;
mod make;
mod names;

pub use faults::in_words;
pub use folder::{Listed, Shelf, may_be_scan};
pub use inspect::Inspector;
pub use logo::logo;
pub use make::{Made, make};
pub use names::{Lookup, Names, Way, has_ending, stem_of};
