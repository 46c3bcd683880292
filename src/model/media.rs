//! What an item's page shows beside its Dublin Core, whichever formats are served.

use super::values::Medium;

/// The site's own files go by their paths, so that `serve` and the preview can show them too.
#[derive(Debug, Default, Hash)]
pub struct Media {
    /// The smallest picture, for a list.
    pub thumbnail: Option<String>,
    /// The picture for the record's own page.
    pub picture: Option<String>,
    /// The digital object, and then its further views.
    pub views: Vec<View>,
    /// These two are here only if one of the item's records says them.
    pub institution: Option<String>,
    pub rights_holders: Vec<String>,
}

#[derive(Debug, Hash)]
pub struct View {
    pub address: String,
    pub medium: Option<Medium>,
    /// The smallest picture of it that a browser can show.
    pub thumbnail: Option<String>,
}
