//! A record's header as another repository sent it: nothing in it is checked yet.

use crate::plumbing::xml::{Element, Tree};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub identifier: String,
    pub datestamp: String,
    pub sets: Vec<String>,
    pub deleted: bool,
}

impl Header {
    pub fn of(header: Element) -> Self {
        Self {
            identifier: header.text_of("identifier"),
            datestamp: header.text_of("datestamp"),
            sets: header
                .all("setSpec")
                .map(Tree::content)
                .filter(|spec| !spec.is_empty())
                .collect(),
            deleted: header.attribute("status") == Some("deleted"),
        }
    }
}
