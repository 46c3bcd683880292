//! How to cite a record: as a line to copy, and as RIS for a reference manager.

use super::Page;
use crate::model::term::Term;
use crate::model::values::Medium;
use crate::pipeline::render::page::dates::date_in_words;
use crate::pipeline::render::page::html::{WriteHtml, direction};
use crate::plumbing::pattern::pattern;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use std::borrow::Cow;

#[rustfmt::skip]
const NOT_IN_DATA_URL: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?').add(b'[').add(b']')
    .add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

impl Page<'_> {
    pub(super) fn medium(&self) -> Option<Medium> {
        let stated = self.all(Term::Type).find_map(|text| self.glossary.medium_of(text));
        stated.or(self.media.views.first()?.medium)
    }

    pub(super) fn date_in_words(&self) -> Option<Cow<'_, str>> {
        Some(date_in_words(self.first(Term::Date)?, self.frame.words))
    }

    /// The item's date, if it is a year or a day of which nobody is in doubt.
    pub(super) fn exact_date(&self) -> Option<&str> {
        self.first(Term::Date)
            .filter(|text| pattern!(r"^[0-9]{4}(?:-[0-9]{2}-[0-9]{2})?$").is_match(text))
    }

    /// What the archive itself calls the item.
    fn shelf_mark(&self) -> &str {
        let is_mark = |text: &&str| !text.contains(':') && text.len() < 80;
        self.all(Term::Identifier).find(is_mark).unwrap_or(&self.id)
    }

    fn citation(&self) -> String {
        let (creators, date) =
            (Vec::from_iter(self.all(Term::Creator)).join("; "), self.date_in_words());
        let holding = [self.institution(), self.shelf_mark()].join(", ");
        let parts = [&creators, self.title(), date.as_deref().unwrap_or_default(), &holding];
        let mut line = String::new();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            line.extend([part, if part.ends_with(['.', '?', '!', '。']) { " " } else { ". " }]);
        }
        line + &self.address
    }

    fn ris(&self) -> String {
        let mut ris = String::new();
        // A line break in a value would begin another field.
        let mut add = |tag: &str, text: &str| {
            let text =
                text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ");
            ris.extend([tag, "  - ", &text, "\r\n"]);
        };
        let kind = match self.medium() {
            Some(Medium::Image) => "ART",
            Some(Medium::Sound) => "SOUND",
            Some(Medium::Video) => "VIDEO",
            _ => "GEN",
        };
        add("TY", kind);
        add("TI", self.title());
        for (tag, term) in [("AU", Term::Creator), ("PB", Term::Publisher), ("LA", Term::Language)]
        {
            for text in self.all(term) {
                add(tag, text);
            }
        }
        match (self.exact_date(), self.date_in_words()) {
            (Some(date), _) => {
                add("PY", &date[..4]);
                add("DA", &date.replace('-', "/"));
            }
            (None, Some(said)) => add("DA", &said),
            (None, None) => {}
        }
        add("DB", self.institution());
        add("AN", self.shelf_mark());
        add("UR", &self.address);
        add("ER", "");
        ris
    }

    /// The RIS stands in its link, since a file for each record would add a half to the site's.
    pub(super) fn write_citation(&self, html: &mut String) {
        let (say, citation) = (|key| self.frame.say(key), self.citation());
        html.element("h2", &[], say("cite"));
        html.element("p", &[("id", "citation"), ("dir", direction(&citation))], &citation);
        html.raw("\n<p class=\"buttons\">");
        let copy = [
            ("id", "copy"),
            ("type", "button"),
            ("data-done", say("copied")),
            ("hidden", "hidden"),
        ];
        html.element("button", &copy, say("copy"));
        let mut data = String::from("data:application/x-research-info-systems;charset=utf-8,");
        data.extend(utf8_percent_encode(&self.ris(), NOT_IN_DATA_URL));
        html.element("a", &[("href", &data), ("download", "citation.ris")], say("download_ris"));
        html.raw("</p>\n");
    }
}
