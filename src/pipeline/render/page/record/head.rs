//! What a page tells search engines, chats and reference managers.

use super::Page;
use crate::model::term::Term;
use crate::model::values::{Medium, is_link};
use crate::pipeline::render::page::catalogue::as_json;
use crate::pipeline::render::page::catalogue::card::shortened;
use crate::pipeline::render::page::html::WriteHtml;
use serde::Serialize;
use std::borrow::Cow;

const LONGEST_SUMMARY: usize = 200;

/// Zotero reads both kinds of tag.
const TAGS: [(&str, Term); 9] = [
    ("citation_author", Term::Creator),
    ("citation_publisher", Term::Publisher),
    ("DC.creator", Term::Creator),
    ("DC.contributor", Term::Contributor),
    ("DC.date", Term::Date),
    ("DC.type", Term::Type),
    ("DC.subject", Term::Subject),
    ("DC.language", Term::Language),
    ("DC.rights", Term::Rights),
];

/// Nothing says whether a creator is a person, so it has only its name.
#[derive(Serialize)]
struct Named<'a> {
    #[serde(rename = "@type", skip_serializing_if = "str::is_empty")]
    kind: &'a str,
    name: &'a str,
}

/// In the terms of schema.org.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Work<'a> {
    #[serde(rename = "@context")]
    context: &'a str,
    #[serde(rename = "@type")]
    kind: [&'a str; 2],
    url: &'a str,
    name: &'a str,
    description: &'a str,
    holding_archive: Named<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    creator: Vec<Named<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    copyright_holder: Vec<Named<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keywords: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date_created: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    license: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<&'a str>,
}

impl Page<'_> {
    fn summary(&self) -> Cow<'_, str> {
        if let Some(text) = self.all(Term::Description).find(|text| !is_link(text)) {
            return shortened(text, LONGEST_SUMMARY);
        }
        let date = self.date_in_words();
        let facts = [self.first(Term::Creator), date.as_deref(), Some(self.institution())];
        Vec::from_iter(facts.into_iter().flatten()).join(" · ").into()
    }

    fn work<'p>(&'p self, description: &'p str, image: Option<&'p str>) -> Work<'p> {
        let named = |name| Named { kind: "", name };
        let kind = match self.medium() {
            Some(Medium::Image) => "VisualArtwork",
            Some(Medium::Sound) => "AudioObject",
            Some(Medium::Video) => "VideoObject",
            _ => "CreativeWork",
        };
        let rights: Vec<_> = self.all(Term::Rights).collect();
        Work {
            context: "https://schema.org",
            kind: [kind, "ArchiveComponent"],
            url: &self.address,
            name: self.title(),
            description,
            holding_archive: Named { kind: "ArchiveOrganization", name: self.institution() },
            creator: self.all(Term::Creator).map(named).collect(),
            copyright_holder: self.media.rights_holders.iter().map(|name| named(name)).collect(),
            keywords: self.all(Term::Subject).collect(),
            date_created: self.exact_date(),
            license: self.glossary.licence(&rights),
            image,
        }
    }

    pub fn write_head(&self, html: &mut String) {
        let (title, summary) = (self.title(), self.summary());
        let image = self.media.picture.as_ref().map(|file| self.whole_address(file));
        html.raw("<title>").text(title).raw(" – ").text(&self.frame.config.name).raw("</title>\n");
        html.open("link", &[("rel", "canonical"), ("href", &self.address)]).raw("\n");
        html.raw("<link rel=\"schema.DC\" href=\"http://purl.org/dc/elements/1.1/\">\n");
        let mut meta = |key, name, content: Option<&str>| {
            if let Some(content) = content {
                html.open("meta", &[(key, name), ("content", content)]).raw("\n");
            }
        };
        meta("name", "description", Some(&summary));
        meta("property", "og:type", Some("article"));
        meta("property", "og:title", Some(title));
        meta("property", "og:description", Some(&summary));
        meta("property", "og:url", Some(&self.address));
        meta("property", "og:image", image.as_deref());
        meta("name", "citation_title", Some(title));
        meta("name", "citation_date", self.exact_date());
        let pdf = self.media.views.iter().find(|view| view.address.ends_with(".pdf"));
        meta(
            "name",
            "citation_pdf_url",
            pdf.map(|view| self.whole_address(&view.address)).as_deref(),
        );
        meta("name", "DC.title", Some(title));
        for (name, term) in TAGS {
            for text in self.all(term) {
                meta("name", name, Some(text));
            }
        }
        html.raw("<script type=\"application/ld+json\">");
        html.raw(&as_json(&self.work(&summary, image.as_deref()))).raw("</script>\n");
    }
}
