//! A record's picture, its players, and its further views.

use super::{Page, from_page};
use crate::model::media::View;
use crate::model::values::{Medium, media_type_of};
use crate::pipeline::render::page::html::WriteHtml;

/// The element that plays it. An address with no file's ending may well be that of a web page.
fn player_for(view: &View) -> Option<&'static str> {
    match view.medium.filter(|_| media_type_of(&view.address).is_some())? {
        Medium::Sound => Some("audio"),
        Medium::Video => Some("video"),
        _ => None,
    }
}

impl Page<'_> {
    fn label(&self, position: usize, view: &View) -> String {
        let is_recording = matches!(view.medium, Some(Medium::Sound | Medium::Video));
        let key = match (position, is_recording) {
            (0, true) => "recording",
            (0, false) => "full_file",
            (_, true) => "further_recording",
            (_, false) => "further_view",
        };
        self.frame.say(key).replace("{number}", &(position + 1).to_string())
    }

    fn write_picture(&self, picture: &str, html: &mut String) {
        let first = self.media.views.first().filter(|view| view.medium == Some(Medium::Image));
        let large =
            first.filter(|view| view.thumbnail.is_some()).map_or(picture, |view| &view.address);
        let alt = self.frame.say("picture_of").replace("{title}", self.title());
        let spare =
            self.media.thumbnail.as_deref().filter(|small| *small != picture).map(from_page);
        html.open(
            "a",
            &[
                ("class", "picture"),
                ("href", &from_page(large)),
                ("title", self.frame.say("enlarge")),
            ],
        );
        html.open(
            "img",
            &[
                ("src", &from_page(picture)),
                ("alt", &alt),
                ("data-spare", &spare.unwrap_or_default()),
            ],
        );
        html.raw("</a>\n");
    }

    pub(super) fn write_media(&self, html: &mut String) {
        let (picture, views) = (&self.media.picture, &self.media.views);
        if picture.is_none() && views.is_empty() {
            return;
        }
        html.raw("<div class=\"media\">\n");
        if let Some(picture) = picture {
            self.write_picture(picture, html);
        }
        let (mut thumbnails, mut files) = (String::new(), String::new());
        for (position, view) in views.iter().enumerate() {
            let (address, label) = (from_page(&view.address), self.label(position, view));
            if let Some(player) = player_for(view) {
                let attributes =
                    [("src", &*address), ("controls", "controls"), ("preload", "none")];
                html.element(player, &[&attributes[..], &[("aria-label", &*label)]].concat(), "")
                    .raw("\n");
            }
            match &view.thumbnail {
                Some(small) if position > 0 && picture.as_ref() != Some(&view.address) => {
                    thumbnails.raw("<li>").open("a", &[("href", &address)]);
                    thumbnails.open(
                        "img",
                        &[("src", &from_page(small)), ("alt", &label), ("loading", "lazy")],
                    );
                    thumbnails.raw("</a></li>\n");
                }
                _ => {
                    files.raw("<li>").element("a", &[("href", &address)], &label).raw("</li>\n");
                }
            }
        }
        for (class, lines) in [("views", thumbnails), ("files", files)] {
            if !lines.is_empty() {
                html.open("ul", &[("class", class)]).raw("\n").raw(&lines).raw("</ul>\n");
            }
        }
        html.raw("</div>\n");
    }
}
