//! An item's pictures and files. The page for people shows them, whichever formats are served.

use super::values::Medium;

#[derive(Debug, Hash)]
pub struct Media {
    /// The smallest picture, for a list.
    pub thumbnail: Option<String>,
    /// The picture for the record's own view.
    pub picture: Option<String>,
    /// The digital object and then its further views, each with what it is, if that is known.
    pub files: Vec<(String, Option<Medium>)>,
}
