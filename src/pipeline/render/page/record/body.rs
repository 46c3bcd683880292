//! What a record says, in words: its rights, its values, who holds it, and where it comes from.

use super::links::write_linked;
use super::{Page, UP};
use crate::model::dublin_core::Element;
use crate::model::protocol::Granularity;
use crate::model::record::Payload;
use crate::model::site::paths;
use crate::model::term::Term;
use crate::model::values::is_link;
use crate::model::vocabulary::words_of;
use crate::pipeline::render::page::catalogue::card::LONGEST_LABEL;
use crate::pipeline::render::page::dates::date_in_words;
use crate::pipeline::render::page::glossary::Terms;
use crate::pipeline::render::page::html::{WriteHtml, direction};
use std::borrow::Cow;
use url::form_urlencoded::byte_serialize;

/// Writes a list of labels and values. A label stands once above its values.
struct Definitions<'h> {
    html: &'h mut String,
    class: &'static str,
    label: Option<String>,
}

impl<'h> Definitions<'h> {
    fn new(html: &'h mut String, class: &'static str) -> Self {
        Self { html, class, label: None }
    }

    /// The caller writes the `dd`.
    fn under(&mut self, label: &str) -> &mut String {
        if self.label.is_none() {
            self.html.open("dl", &[("class", self.class)]);
        }
        if self.label.as_deref() != Some(label) {
            self.html.raw("\n").element("dt", &[], label);
            self.label = Some(label.into());
        }
        self.html
    }

    fn add_text(&mut self, label: &str, text: &str, lang: Option<&str>) {
        let attributes = [("dir", direction(text)), ("lang", lang.unwrap_or_default())];
        write_linked(self.under(label).open("dd", &attributes), text);
        self.html.close("dd");
    }

    /// The value leads to the other records that have it.
    fn add_filter(
        &mut self,
        label: &str,
        (field, value): (&str, &str),
        said: &str,
        lang: Option<&str>,
    ) {
        let mut address = [UP, paths::PAGE, "?", field, "="].concat();
        address.extend(byte_serialize(value.as_bytes()));
        self.under(label)
            .open("dd", &[("dir", direction(said)), ("lang", lang.unwrap_or_default())]);
        self.html.element("a", &[("href", &address)], said).close("dd");
    }

    fn add_terms(&mut self, label: &str, terms: &Terms) {
        let html = self.under(label).raw("<dd><strong>");
        match &terms.address {
            Some(address) => html.element("a", &[("href", address)], &terms.label),
            None => html.text(&terms.label),
        };
        html.raw("</strong>");
        if !terms.conditions.is_empty() {
            html.raw(" (").text(&terms.conditions).raw(")");
        }
        html.close("dd");
    }

    fn end(self) {
        if self.label.is_some() {
            self.html.raw("\n</dl>\n");
        }
    }
}

/// The filter through which an element's value leads to its other records.
fn filter_of(term: Term) -> Option<&'static str> {
    match term {
        Term::Subject => Some("subject"),
        Term::Creator | Term::Contributor => Some("name"),
        Term::Coverage => Some("place"),
        Term::Type => Some("type"),
        _ => None,
    }
}

impl<'a> Page<'a> {
    /// The statements that are understood come first.
    fn write_rights(&self, html: &mut String) {
        let (say, mut list) = (|key| self.frame.say(key), Definitions::new(html, "rights"));
        let mut said = Vec::new();
        for terms in self.all(Term::Rights).filter_map(|text| self.glossary.terms_of(text)) {
            if !said.contains(&&terms.label) {
                list.add_terms(say("rights"), terms);
                said.push(&terms.label);
            }
        }
        let rights = self.elements.iter().filter(|one| one.term == Term::Rights);
        for own in rights.filter(|one| self.glossary.terms_of(one.text).is_none()) {
            list.add_text(say("rights"), own.text, own.lang);
        }
        for name in &self.media.rights_holders {
            list.add_text(say("rights_holder"), name, None);
        }
        list.add_text(say("held_by"), self.institution(), None);
        for email in &self.frame.config.admin_emails {
            let mut address =
                ["mailto:", &email.replace('%', "%25").replace('?', "%3F"), "?subject="].concat();
            address.extend(
                byte_serialize(self.id.as_bytes())
                    .map(|part| if part == "+" { "%20" } else { part }),
            );
            list.under(say("contact"))
                .raw("<dd>")
                .element("a", &[("href", &address)], email)
                .close("dd");
        }
        list.end();
    }

    fn in_words(&self, element: &Element<'a>) -> Cow<'a, str> {
        match element.term {
            Term::Date | Term::Coverage => date_in_words(element.text, self.frame.words),
            Term::Type => self.glossary.type_of(element.text).into(),
            Term::Language => self.glossary.language_of(element.text).into(),
            _ => element.text.into(),
        }
    }

    fn write_values(&self, html: &mut String) {
        let heading = self.elements.iter().position(|one| one.term == Term::Title);
        // The page is its own address, and shows its own scans.
        let scans = self.frame.config.address_of(paths::SCANS_FOLDER);
        let is_shown = |one: &Element| {
            one.term != Term::Rights && one.text != self.address && !one.text.starts_with(&scans)
        };
        let others = self
            .elements
            .iter()
            .enumerate()
            .filter(|(at, one)| Some(*at) != heading && is_shown(one));
        let mut values: Vec<_> = others.map(|(_, one)| one).collect();
        values.sort_by_key(|one| one.term);
        let (mut list, mut coded) = (Definitions::new(html, ""), Vec::new());
        for element in values {
            let (label, said) = (self.frame.say(element.term.name()), self.in_words(element));
            // Two codes may have one meaning, which is then said once.
            if matches!(element.term, Term::Type | Term::Language) {
                if coded.contains(&said) {
                    continue;
                }
                coded.push(said.clone());
            }
            let lang = element.lang.filter(|_| said == element.text);
            let value = if element.term == Term::Type { &said } else { element.text };
            match filter_of(element.term) {
                Some(field) if !is_link(value) && value.chars().count() <= LONGEST_LABEL => {
                    list.add_filter(label, (field, value), &said, lang);
                }
                _ => list.add_text(label, &said, lang),
            }
        }
        list.end();
    }

    /// A container of rights speaks of the description, and not of the item.
    fn add_container(&self, container: &Payload, list: &mut Definitions) {
        let xml = container.xml();
        let Ok(document) = roxmltree::Document::parse(&xml) else { return };
        let kind = document.root_element().tag_name().name();
        for node in document.descendants().filter(|node| node.is_element()) {
            let attributes = node.attributes().filter(|one| one.namespace().is_none());
            let text = node.text().filter(|_| node.first_element_child().is_none());
            let own = text.map(|text| (node.tag_name().name(), text.trim()));
            let all = attributes.map(|one| (one.name(), one.value())).chain(own);
            for (name, text) in all.filter(|(_, text)| !text.is_empty()) {
                let name = words_of(name).join(" ");
                match (kind, self.glossary.terms_of(text)) {
                    ("rights", Some(terms)) => {
                        list.add_terms(self.frame.say("metadata_licence"), terms)
                    }
                    ("rights", None) => {
                        list.add_text(self.frame.say("metadata_licence"), text, None)
                    }
                    ("provenance", _) => list.add_text(
                        &self.frame.say("origin").replace("{name}", &name),
                        text,
                        None,
                    ),
                    _ => list.add_text(&name, text, None),
                }
            }
        }
    }

    fn write_about(&self, html: &mut String) {
        let (say, version) = (|key| self.frame.say(key), self.entry.version);
        let mut list = Definitions::new(html.element("h2", &[], say("about_record")), "");
        for set in version.sets.iter().map(|set| set.as_str()) {
            list.add_filter(say("set"), ("set", set), self.glossary.set_name(set), None);
        }
        for container in self.entry.record.iter().flat_map(|record| &record.about) {
            self.add_container(container, &mut list);
        }
        let day = self.entry.datestamp.text(Granularity::Day);
        list.under(say("last_changed")).element("dd", &[], &date_in_words(&day, self.frame.words));
        list.under(say("oai_identifier")).element("dd", &[], version.identifier.as_str());
        let config = self.frame.config;
        // A trial runs at another address than the base URL, so the link is a relative one.
        let endpoint = if config.page_url.is_none() { UP } else { config.base_url.as_str() };
        let identifier = String::from_iter(byte_serialize(version.identifier.as_str().as_bytes()));
        list.under(say("formats")).raw("<dd class=\"formats\">");
        for prefix in self.formats {
            let address =
                [endpoint, "?verb=GetRecord&metadataPrefix=", prefix, "&identifier=", &identifier]
                    .concat();
            list.html.element("a", &[("href", &address), ("rel", "nofollow")], prefix).raw(" ");
        }
        list.html.close("dd");
        list.end();
    }

    pub fn write_body(&self, html: &mut String) {
        let lang =
            self.elements.iter().find(|one| one.term == Term::Title).and_then(|one| one.lang);
        html.raw("<article>\n").prose("h1", self.title(), lang).raw("\n<div class=\"record\">\n");
        self.write_media(html);
        html.raw("<div>\n");
        self.write_values(html);
        self.write_rights(html);
        html.raw("</div>\n</div>\n");
        self.write_citation(html);
        self.write_about(html);
        html.raw("</article>\n");
    }
}
