//! What every page has around its content. `up` is the way from a page to the top of the site.

use super::html::{WriteHtml, direction};
use crate::model::config::Config;
use crate::model::site::{MARK, Recipe, paths};
use crate::model::vocabulary::Words;

const POLICY: &str = "default-src 'self'; img-src 'self' data: http: https:; media-src 'self' \
                      http: https:; object-src 'none'; base-uri 'none'";

pub struct Frame<'a> {
    pub config: &'a Config,
    pub words: &'static Words,
    /// Of all that pages take from the configuration.
    pub recipe: Recipe,
}

impl<'a> Frame<'a> {
    pub fn new(config: &'a Config, words: &'static Words) -> Self {
        let Config { name, admin_emails, institution, website, logo, .. } = config;
        let addresses = (config.base_url.as_str(), config.page_address(), website);
        let names = (name, institution, &config.repository_identifier, admin_emails);
        Self { config, words, recipe: Recipe::of((names, addresses, logo.is_some(), words.code)) }
    }

    pub fn say(&self, key: &str) -> &'static str {
        &self.words.page[key]
    }

    /// From the start of the file to where the page's own head begins.
    pub fn head(&self, up: &str) -> String {
        let mut html = format!(
            "<!doctype html>\n<html lang=\"{}\">\n<head>\n<meta charset=\"utf-8\">\n\
             <!-- This page is {MARK}. -->\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"referrer\" content=\"no-referrer\">\n\
             <link rel=\"stylesheet\" href=\"{up}{}\">\n",
            self.words.code,
            paths::STYLE.path(&[]).text
        );
        let logo = self.config.logo.as_ref().map(|_| [up, paths::SMALL_LOGO].concat());
        html.open("link", &[("rel", "icon"), ("href", logo.as_deref().unwrap_or("data:,"))]);
        html.open("meta", &[("property", "og:site_name"), ("content", &self.config.name)])
            .raw("\n");
        html
    }

    /// The archive's logo, its name in an element of this kind, and the link to its own site.
    pub fn masthead(&self, up: &str, kind: &str) -> String {
        let (Config { name, logo, website, .. }, mut html) = (self.config, String::new());
        html.raw("<div class=\"masthead\">");
        if logo.is_some() {
            html.open("img", &[("src", &[up, paths::SMALL_LOGO].concat()), ("alt", "")]);
        }
        html.open(kind, &[("class", "name"), ("dir", direction(name))]);
        html.element("a", &[("id", "name"), ("href", &[up, paths::PAGE].concat())], name)
            .close(kind);
        if let Some(website) = website {
            html.element("a", &[("class", "website"), ("href", website)], self.say("website"));
        }
        html.raw("</div>");
        html
    }

    /// From the end of the head to the start of the content, for any page but the front one.
    pub fn header(&self, up: &str) -> String {
        let (mut html, label) = (String::from("</head>\n<body>\n<header>"), self.say("search_all"));
        html.raw(&self.masthead(up, "p"));
        html.open(
            "form",
            &[("id", "search"), ("role", "search"), ("action", &[up, paths::PAGE].concat())],
        );
        html.open(
            "input",
            &[("name", "q"), ("type", "search"), ("aria-label", label), ("placeholder", label)],
        );
        html.element("button", &[], self.say("search")).raw("</form></header>\n<main>\n");
        html
    }
}

pub const END: &str = "</main>\n</body>\n</html>\n";
