//! Europeana ranks a record by its files too, from 0 to 4, and its search hides tier 0.

use super::fetch::{Fetched, Found};
use super::links::{Target, target};
use crate::model::values::{Medium, Rights};
use crate::pipeline::standards::description::Description;
use crate::pipeline::standards::edm::EdmRecord;
use crate::plumbing::pattern::pattern;

/// The tier that has been seen, and the one that links which nobody has checked may still give.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tier {
    pub least: u8,
    pub most: u8,
}

fn by_pixels(pixels: u64) -> u8 {
    match pixels {
        950_000.. => 4,
        420_000.. => 2,
        100_000.. => 1,
        _ => 0,
    }
}

fn cap(rights: &Rights) -> u8 {
    if pattern!("/publicdomain/|/licenses/by(?:-sa)?/").is_match(&rights.uri) {
        4
    } else if pattern!("/licenses/|/NoC-NC/|/NoC-OKLR/|/InC-EDU/").is_match(&rights.uri) {
        3
    } else {
        2
    }
}

fn of_file(target: &Target, medium: Medium) -> Tier {
    let shows = |own: Medium| own == medium || (own, medium) == (Medium::Image, Medium::Text);
    let (least, most) = match *target {
        Target::Seen(Found::Picture { pixels }) if shows(Medium::Image) => {
            (by_pixels(pixels), by_pixels(pixels))
        }
        Target::Seen(Found::File(own)) if shows(own) => match own {
            Medium::Text | Medium::Sound => (4, 4),
            // Nothing here counts a film's lines.
            Medium::Video | Medium::ThreeD => (1, 4),
            Medium::Image => (0, 4),
        },
        Target::Seen(Found::Other) if medium == Medium::ThreeD => (0, 4),
        Target::Unchecked(own) if own.is_none_or(shows) => (0, 4),
        _ => (0, 0),
    };
    Tier { least, most }
}

pub fn of(record: &EdmRecord, description: &Description, fetched: &Fetched) -> Tier {
    let (medium, mut all) = (record.medium, Vec::new());
    for file in &record.links.files {
        let target = target(file, description, fetched);
        let players =
            pattern!(r"^https?://(?:\w+\.)?(?:youtube\.com|youtu\.be|vimeo\.com|soundcloud\.com)/");
        let is_played = matches!(medium, Medium::Sound | Medium::Video) && players.is_match(file);
        all.push(match target {
            Target::Seen(Found::Page) if is_played => Tier { least: 4, most: 4 },
            _ => of_file(&target, medium),
        });
    }
    if let Some(page) = record.links.page.filter(|_| medium != Medium::Image) {
        all.push(match target(page, description, fetched) {
            Target::Seen(Found::Broken(_)) => Tier::default(),
            Target::Seen(_) => Tier { least: 1, most: 1 },
            Target::Unchecked(_) => Tier { least: 0, most: 1 },
        });
    }
    let best = |of: fn(&Tier) -> u8| all.iter().map(of).max().unwrap_or(0).min(cap(record.rights));
    Tier { least: best(|tier| tier.least), most: best(|tier| tier.most) }
}

/// Why nothing of a record would show.
pub fn why_none(record: &EdmRecord, description: &Description, fetched: &Fetched) -> String {
    let Some(file) = record.links.files.first().or(record.links.page.as_ref()) else {
        return "it has only a thumbnail".into();
    };
    match target(file, description, fetched) {
        _ if record.links.files.is_empty() && record.medium == Medium::Image => {
            "it has only a thumbnail".into()
        }
        Target::Seen(Found::Broken(reason)) => format!("{file} does not work: {reason}"),
        Target::Seen(Found::Page) => format!("{file} is a web page"),
        Target::Seen(Found::Picture { pixels }) if by_pixels(pixels) == 0 => {
            format!("its picture has only {pixels} pixels")
        }
        _ => format!("{file} is no {}", record.medium.name().to_lowercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_of_the_records_own_kind_counts() {
        let tier = |target, medium| of_file(&target, medium).most;
        let picture = |pixels| Target::Seen(Found::Picture { pixels });
        let sizes = [99_999, 100_000, 420_000, 950_000];
        assert_eq!(sizes.map(|pixels| tier(picture(pixels), Medium::Image)), [0, 1, 2, 4]);
        assert_eq!(tier(picture(950_000), Medium::Text), 4);
        assert_eq!(tier(picture(950_000), Medium::Sound), 0);
        assert_eq!(tier(Target::Unchecked(Some(Medium::Text)), Medium::Image), 0);
        assert_eq!(of_file(&Target::Unchecked(None), Medium::Image), Tier { least: 0, most: 4 });
    }

    #[test]
    fn rights_cap_the_tier() {
        let labels = ["CC0", "CC BY-SA 4.0", "CC BY-NC 4.0", "InC-EDU", "In Copyright"];
        assert_eq!(labels.map(|label| cap(&Rights::parse(label).unwrap())), [4, 4, 3, 3, 2]);
    }
}
