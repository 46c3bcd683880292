//! Chooses the pictures that stand for an item.

use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::media::Media;
use crate::model::site::paths;
use crate::model::statement::Served;
use crate::model::term::Term;
use crate::model::values::{Medium, media_type_of};
use crate::pipeline::standards::description::{Description, Links};

/// A master in TIFF or JPEG 2000 is large, and most browsers cannot show it.
const SHOWN_BY_BROWSERS: [&str; 4] = ["image/jpeg", "image/png", "image/gif", "image/webp"];

pub fn of(item: &Item, config: &Config) -> Option<Media> {
    let addresses = item.addresses();
    let links = Links::among(&addresses);
    if links.thumbnail.is_none() && links.files.is_empty() {
        return None;
    }
    let mut files = Vec::new();
    for &file in &links.files {
        let medium = match media_type_of(file) {
            Some(media_type) => Medium::of_media_type(media_type),
            None if files.is_empty() => Description::new(item, config).medium(),
            None => None,
        };
        files.push((file.to_owned(), medium));
    }
    let can_be_shown = |(file, medium): &&(String, Option<Medium>)| {
        *medium == Some(Medium::Image)
            && media_type_of(file).is_none_or(|kind| SHOWN_BY_BROWSERS.contains(&kind))
    };
    let full = files.iter().find(can_be_shown).map(|(file, _)| file.as_str());
    let mapped = |term| addresses.iter().filter(|one| one.term == term).find_map(Served::link);
    // The site's own files go by their paths, so that `serve` and the preview can show them too.
    let top = config.address_of("");
    let near = |address: &str| match address.strip_prefix(&top) {
        Some(path) if paths::is_scan(path) => path.to_owned(),
        _ => address.to_owned(),
    };
    let drawn = item.scans().iter().find(|scan| scan.thumbnail().is_some()).map(|scan| &*scan.path);
    let thumbnail = mapped(Term::Preview).or(links.thumbnail).or(full).map(near);
    let picture = mapped(Term::Object).or(full).or(drawn).or(links.thumbnail).map(near);
    let files = files.iter().map(|(address, medium)| (near(address), *medium)).collect();
    Some(Media { thumbnail, picture, files })
}
