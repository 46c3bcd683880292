//! Chooses the pictures that stand for an item.

use crate::model::config::Config;
use crate::model::item::Item;
use crate::model::media::{Media, View};
use crate::model::record::Record;
use crate::model::site::paths;
use crate::model::statement::Served;
use crate::model::term::Term;
use crate::model::values::{Medium, media_type_of};
use crate::pipeline::standards::description::{Description, Links};
use std::collections::HashMap;

/// A master in TIFF or JPEG 2000 is large, and most browsers cannot show it.
const SHOWN_BY_BROWSERS: [&str; 4] = ["image/jpeg", "image/png", "image/gif", "image/webp"];

pub fn of(item: &Item, config: &Config) -> Option<Media> {
    let addresses = item.addresses();
    let links = Links::among(&addresses);
    if links.thumbnail.is_none() && links.files.is_empty() {
        return None;
    }
    let top = config.address_of("");
    let near = |address: &str| match address.strip_prefix(&top) {
        Some(path) if paths::is_scan(path) => path.to_owned(),
        _ => address.to_owned(),
    };
    // A PDF's picture has the PDF's number.
    let stem = |path: &str| path.rsplit_once('.').map(|(stem, _)| stem.to_owned());
    let thumbnails =
        item.scans().iter().filter_map(|scan| Some((stem(&scan.path), scan.thumbnail()?)));
    let (thumbnails, mut views, mut full) =
        (HashMap::<_, _>::from_iter(thumbnails), Vec::new(), None);
    for &file in &links.files {
        let medium = match media_type_of(file) {
            Some(media_type) => Medium::of_media_type(media_type),
            None if views.is_empty() => Description::new(item, config).medium(),
            None => None,
        };
        let can_be_shown = medium == Some(Medium::Image)
            && media_type_of(file).is_none_or(|kind| SHOWN_BY_BROWSERS.contains(&kind));
        full = full.or(can_be_shown.then_some(file));
        let address = near(file);
        let own = thumbnails.get(&stem(&address)).map(|path| path.to_string());
        let thumbnail = own.or_else(|| can_be_shown.then(|| address.clone()));
        views.push(View { address, medium, thumbnail });
    }
    let mapped = |term| addresses.iter().filter(|one| one.term == term).find_map(Served::link);
    let drawn = item.scans().iter().find(|scan| scan.thumbnail().is_some()).map(|scan| &*scan.path);
    let thumbnail = mapped(Term::Preview).or(links.thumbnail).or(full).map(near);
    let picture = mapped(Term::Object).or(full).or(drawn).or(links.thumbnail).map(near);
    Some(Media { thumbnail, picture, views, ..Media::default() })
}

/// Adds who holds the item and its rights, as far as one of its `records` says so too.
pub fn with_credits(media: Option<Media>, item: &Item, records: &[Record]) -> Option<Media> {
    let is_served = |text: &str| {
        let text = html_escape::encode_text(text);
        records.iter().flat_map(|record| &record.metadata).any(|own| own.xml().contains(&*text))
    };
    let served = |term| {
        let own =
            item.statements.iter().filter(move |one| one.term == term && is_served(&one.text));
        own.map(|one| one.text.to_string())
    };
    let institution = served(Term::DataProvider).next();
    let rights_holders: Vec<_> = served(Term::RightsHolder).collect();
    if institution.is_none() && rights_holders.is_empty() {
        return media;
    }
    Some(Media { institution, rights_holders, ..media.unwrap_or_default() })
}
