//! What lies at a record's addresses, as far as anybody has seen.

use super::fetch::{Fetched, Found};
use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::scan::Making;
use crate::model::values::{Medium, media_type_of};
use crate::pipeline::standards::description::Description;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// What an address is known or presumed to lead to.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Seen(Found),
    /// Nobody has looked. Its ending suggests this medium.
    Unchecked(Option<Medium>),
}

pub fn is_sharing_page(address: &str) -> bool {
    static PAGES: LazyLock<Regex> = LazyLock::new(|| {
        let lines = include_str!("sharing_pages.txt").lines().filter(|line| !line.starts_with('#'));
        let any = lines.collect::<Vec<_>>().join("|");
        Regex::new(&format!("^https?://(?:{any})")).expect("the patterns are valid")
    });
    PAGES.is_match(address)
}

/// It is what a formula or a template leaves where the file's name is missing.
pub fn is_stub(address: &str) -> bool {
    let name = address.rsplit(['/', '=']).next().unwrap_or_default();
    address.ends_with('=') || (name.starts_with('.') && media_type_of(name).is_some())
}

/// What the build itself puts at the address.
fn own(address: &str, item: &Item, config: &Config) -> Option<Found> {
    if address == config.record_page(&item.identifier) {
        return Some(Found::Page);
    }
    let path = address.strip_prefix(&config.address_of(""))?;
    let scan = item.scans().iter().find(|scan| scan.paths().any(|own| own == path))?;
    Some(match scan.making {
        Making::Picture { pixels, .. } => Found::Picture { pixels },
        Making::Copy => Found::File(media_type_of(path).and_then(Medium::of_media_type)?),
    })
}

pub fn target(address: &str, description: &Description, fetched: &Fetched) -> Target {
    let seen = own(address, description.item, description.config);
    match seen.or_else(|| Some(fetched.get(address)?.found.clone())) {
        Some(found) => Target::Seen(found),
        None if is_sharing_page(address) => Target::Seen(Found::Page),
        None if is_stub(address) => Target::Seen(Found::Broken("it lacks the file's name".into())),
        None => Target::Unchecked(media_type_of(address).and_then(Medium::of_media_type)),
    }
}

/// The addresses of the items' pages, files and thumbnails that are not this site's own.
pub fn elsewhere(config: &Config, items: &[Item]) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for item in items {
        let links = Description::new(item, config).links;
        all.extend(links.all().filter(|link| own(link, item, config).is_none()).map(String::from));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_about_a_file_is_told_from_the_file() {
        for page in [
            "https://drive.google.com/file/d/abc/view?usp=sharing",
            "https://www.dropbox.com/scl/fi/abc/mill.jpg?rlkey=x&dl=0",
            "https://1drv.ms/i/s!Abc?e=x",
            "https://town.sharepoint.com/:i:/s/archive/Eab?e=x",
            "https://commons.wikimedia.org/wiki/File:Mill.jpg",
            "https://cloud.example.org/index.php/s/AbCdEfGhIjKlMnO",
        ] {
            assert!(is_sharing_page(page), "{page}");
        }
        for file in [
            "https://www.dropbox.com/scl/fi/abc/mill.jpg?rlkey=x&raw=1",
            "https://town.sharepoint.com/:i:/s/archive/Eab?e=x&download=1",
            "https://cloud.example.org/s/AbCdEfGhIjKlMnO/download",
            "https://example.org/dropbox.com/s/mill.jpg",
        ] {
            assert!(!is_sharing_page(file) && !is_stub(file), "{file}");
        }
        assert!(is_stub("https://x.org/view?file=") && is_stub("https://x.org/scans/.jpg"));
    }
}
