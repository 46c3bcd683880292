//! An item as the generated formats look at it: its values understood, and its links told apart.

use crate::model::config::Config;
use crate::model::item::{Item, Statement};
use crate::model::record::{Canonical, Payload};
use crate::model::term::Term;
use crate::model::values::{Language, Medium, ResourceType, Rights, media_type_of, web_address};
use std::collections::HashSet;

/// What an item must have for some format, and does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lack {
    /// Follows "no", and names the field.
    pub what: &'static str,
    pub fix: &'static str,
}

pub const NO_TITLE: Lack = Lack { what: "title", fix: "Fill it in, or map a field to `title`." };

/// Notes what is missing, so that one run names all of it.
#[derive(Default)]
pub struct Needs(Vec<Lack>);

impl Needs {
    pub fn need<T>(&mut self, found: Option<T>, lack: Lack) -> Option<T> {
        self.require(found.is_some(), lack);
        found
    }

    pub fn require(&mut self, holds: bool, lack: Lack) {
        self.0.extend((!holds).then_some(lack));
    }

    /// `all` is some if nothing is lacking.
    pub fn met<T>(self, all: Option<T>) -> Result<T, Vec<Lack>> {
        all.filter(|_| self.0.is_empty()).ok_or(self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Description<'a> {
    pub item: &'a Item,
    pub config: &'a Config,
}

#[derive(Default)]
pub struct Links {
    /// The item's own page.
    pub page: Option<String>,
    /// The digital object, and then its further files.
    pub files: Vec<String>,
    pub thumbnail: Option<String>,
}

impl Links {
    pub fn include(&self, text: &str) -> bool {
        let mut all = self.page.iter().chain(&self.files).chain(&self.thumbnail);
        web_address(text).is_some_and(|address| all.any(|link| *link == address))
    }
}

/// The XML of a generated record is always the same for the same content, so its bytes can be
/// hashed.
pub fn payload(xml: &str) -> Payload {
    let mut form = Canonical::with_capacity(xml.len() + 2);
    form.part(b'T', xml);
    Payload::new(xml, &form)
}

/// The attribute for a statement's language, if it has one.
pub fn language_of(statement: &Statement) -> Vec<(&'static str, &str)> {
    statement.lang.iter().map(|lang| ("xml:lang", &**lang)).collect()
}

impl<'a> Description<'a> {
    pub fn statements(self) -> impl Iterator<Item = &'a Statement> {
        self.item.interpreted.iter()
    }

    /// Those of an element with its refinements, or of one refinement.
    pub fn all(self, name: Term) -> impl Iterator<Item = &'a Statement> {
        self.statements().filter(move |statement| statement.is(name))
    }

    pub fn first(self, name: Term) -> Option<&'a Statement> {
        self.all(name).next()
    }

    pub fn institution(self) -> &'a str {
        self.first(Term::DataProvider).map_or(&self.config.institution, |own| &own.text)
    }

    pub fn languages(self) -> impl Iterator<Item = Language> {
        self.all(Term::Language).filter_map(|statement| Language::parse(&statement.text))
    }

    pub fn types(self) -> impl Iterator<Item = ResourceType> {
        self.all(Term::Type).filter_map(|statement| ResourceType::parse(&statement.text))
    }

    /// The first date that is understood, trying these terms in turn.
    pub fn main_date(self, terms: [Term; 3]) -> Option<&'a Statement> {
        terms.iter().find_map(|name| {
            self.statements().find(|one| one.term == *name && one.date().is_some())
        })
    }

    /// Those in `edm:rights` if there are any, and else all that are known.
    pub fn rights(self) -> Vec<Rights> {
        let known = |name| {
            let mut all: Vec<Rights> = Vec::new();
            for rights in self.all(name).filter_map(|statement| Rights::parse(&statement.text)) {
                all.extend((!all.contains(&rights)).then_some(rights));
            }
            all
        };
        Some(known(Term::EdmRights))
            .filter(|own| !own.is_empty())
            .unwrap_or_else(|| known(Term::Rights))
    }

    /// Those that are mapped as such; else an address in `identifier`, told apart by its file's
    /// ending.
    pub fn links(self) -> Links {
        let mapped =
            |name: Term| self.all(name).filter_map(|statement| web_address(&statement.text));
        let mut found = Links::default();
        let mut pages = Vec::new();
        for statement in self.statements().filter(|statement| statement.term == Term::Identifier) {
            let Some(address) = web_address(&statement.text) else { continue };
            match statement.role() {
                Some("preview") => found.thumbnail = found.thumbnail.or(Some(address)),
                Some("raw object") => found.files.push(address),
                None if media_type_of(&address).is_some() => found.files.push(address),
                _ => pages.push(address),
            }
        }
        let mut files: Vec<_> = mapped(Term::IsShownBy).collect();
        if files.is_empty() {
            files = found.files;
        }
        files.extend(mapped(Term::HasView));
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
        Links {
            page: mapped(Term::IsShownAt).chain(pages).next(),
            files,
            thumbnail: mapped(Term::Object)
                .chain(mapped(Term::Preview))
                .chain(found.thumbnail)
                .next(),
        }
    }

    /// As it is stated; else by the type, the format, or the file.
    pub fn medium(self, links: &Links) -> Option<Medium> {
        if let Some(stated) = self.first(Term::EdmType) {
            return Medium::parse(&stated.text);
        }
        let by_format =
            || self.all(Term::Format).find_map(|format| Medium::of_media_type(&format.text));
        let by_file = || Medium::of_media_type(media_type_of(links.files.first()?)?);
        self.types().find_map(ResourceType::medium).or_else(by_format).or_else(by_file)
    }
}
