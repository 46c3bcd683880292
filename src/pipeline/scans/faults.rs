//! What is said of a file that cannot be published.

use crate::plumbing::picture::{Fault, MOST_PIXELS, Size};

/// The cause, which follows the file's name, and the fix.
pub fn in_words(fault: &Fault) -> (String, &'static str) {
    match fault {
        Fault::Damaged(reason) => {
            (format!("is damaged: {reason}"), "Copy it again from the master, or scan it again.")
        }
        Fault::Unsupported(what) => (
            format!("is {what}"),
            "Save a picture as JPEG, PNG or TIFF, a document as PDF, a sound as MP3 and a film as \
             MP4. If the file is not meant to be published, list it under `exclude`.",
        ),
        Fault::TooLarge(Size { width, height }) => (
            format!(
                "has {width} by {height} pixels, which is more than the limit of {} million",
                MOST_PIXELS / 1_000_000
            ),
            "Put a smaller copy in its place.",
        ),
        Fault::Script => (
            "holds a script, which a visitor's browser would run".into(),
            "Print it to a new PDF, which has none, and put that in its place.",
        ),
    }
}
