//! What a harvester reads from a response.

use crate::model::protocol::{Header, NAMESPACE};
use crate::pipeline::parse::xml;
use crate::plumbing::xml::{Element, Tree};

pub struct Answer {
    pub text: String,
    pub date: String,
    pub echo: Vec<(String, String)>,
    /// It is empty where there is none, as is `token`.
    pub error: String,
    pub token: String,
    pub list_size: Option<usize>,
    /// The name of the element that holds the answer: the verb.
    pub kind: String,
    pub headers: Vec<Header>,
}

impl Answer {
    /// Fails with what the text is instead.
    pub fn parse(text: String) -> Result<Self, String> {
        let document = xml::parse(&text).map_err(|problem| problem.cause)?;
        let root = document.root_element();
        if !root.has_tag_name((NAMESPACE, "OAI-PMH")) {
            return Err(format!("its root is <{}>", root.name()));
        }
        let body = root.elements().last().unwrap_or(root);
        let token = body.child("resumptionToken");
        let echo = root.all("request").flat_map(|request| request.attributes());
        let headers = body.elements().filter_map(|item| {
            if item.name() == "header" { Some(item) } else { item.child("header") }
        });
        Ok(Self {
            date: root.text_of("responseDate"),
            echo: echo
                .map(|argument| (argument.name().to_owned(), argument.value().to_owned()))
                .collect(),
            error: root
                .child("error")
                .map(|error| error.attribute("code").unwrap_or("unnamed").to_owned())
                .unwrap_or_default(),
            token: token.map(Tree::content).unwrap_or_default(),
            list_size: token.and_then(|token| token.attribute("completeListSize")?.parse().ok()),
            kind: body.name().to_owned(),
            headers: headers.map(Header::of).collect(),
            text: text.clone(),
        })
    }

    /// Maps the elements at a path such as `ListSets/set`.
    pub fn each<T>(&self, path: &str, map: impl FnMut(Element) -> T) -> Vec<T> {
        xml::parse(&self.text)
            .map(|document| document.root_element().select(path).into_iter().map(map).collect())
            .unwrap_or_default()
    }

    pub fn texts(&self, path: &str) -> Vec<String> {
        self.each(path, |element| element.content())
    }

    pub fn first(&self, path: &str) -> String {
        self.texts(path).into_iter().next().unwrap_or_default()
    }
}
