//! Answers the browser, and any harvester on this machine.

use super::desk::{Desk, State};
use super::views;
use crate::model::problem::Failure;
use crate::model::site::paths;
use crate::model::vocabulary;
use crate::pipeline::render::hosts::BROWSER_TYPE;
use crate::pipeline::render::page::assets;
use crate::plumbing::http_server::{Incoming, Outgoing, TEXT};
use crate::plumbing::locked;
use crate::plumbing::pattern::pattern;
use crate::plumbing::template::fill;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Mutex;

/// Under this path the page asks for what only a preview knows. It does not depend on the base URL,
/// which may be what is being edited.
const EXTRAS: &str = "/oai-static-preview/";
const MODULES: [&str; 16] = [
    include_str!("page/secret.js"),
    include_str!("page/records.js"),
    include_str!("page/ask.js"),
    include_str!("page/bar.js"),
    include_str!("page/controls.js"),
    include_str!("page/source.js"),
    include_str!("page/start.js"),
    include_str!("page/files.js"),
    include_str!("page/values.js"),
    include_str!("page/columns.js"),
    include_str!("page/defaults.js"),
    include_str!("page/problems.js"),
    include_str!("page/goal.js"),
    include_str!("page/target.js"),
    include_str!("page/publish.js"),
    include_str!("page/preview.js"),
];

const LOCKED: &str = "This address lacks the preview's secret. The right one is in the window in \
                      which oai-static runs.";

/// Another site could give its own name this machine's address, and so read private fields.
fn is_local(host: &str) -> bool {
    pattern!(r"(?i)^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$").is_match(host)
}

fn is_own_origin(request: &Incoming) -> bool {
    request.header("origin").strip_prefix("http://") == Some(request.header("host"))
}

/// A link from elsewhere may open the page, but no other page's script, form or frame is answered.
fn is_from_elsewhere(request: &Incoming) -> bool {
    let is_link = request.method == "GET"
        && request.header("sec-fetch-dest") == "document"
        && !request.path.starts_with(EXTRAS);
    let is_foreign = !["", "none", "same-origin"].contains(&request.header("sec-fetch-site"));
    (is_foreign && !is_link) || (!request.header("origin").is_empty() && !is_own_origin(request))
}

fn as_json(value: &Value) -> Outgoing {
    Outgoing::new(200, paths::content_type(".json"), value.to_string())
}

fn refusal(Failure(problems): Failure) -> Value {
    let errors = problems.iter().filter(|problem| problem.is_error());
    json!({ "refused": errors.map(views::in_words).collect::<Vec<_>>() })
}

/// The front page, its script and its style gain the preview's own views. Those can read the
/// version from the element `note`, and the page's words in English from `english`.
fn extended(path: &str, text: String, state: &State) -> String {
    if path == paths::PAGE {
        let version = views::version(state);
        let (note, english) = (html_escape::encode_text(&version), &vocabulary::english().page);
        let own = format!(
            "<p id=\"note\" hidden>{note}</p>\
             <script id=\"english\" type=\"application/json\">{}</script></body>",
            json!(english)
        );
        let locked =
            format!("<main><p id=\"locked\" class=\"notice\" lang=\"en\" hidden>{LOCKED}</p>");
        text.replace("</body>", &own).replacen("<main>", &locked, 1)
    } else if path == paths::SCRIPT.path(&["catalogue"]).text {
        text + &assets::joined(&MODULES)
    } else if path == paths::STYLE.path(&[]).text {
        text + include_str!("page/style.css")
    } else {
        text
    }
}

fn from_site(request: &Incoming, state: &State) -> Outgoing {
    let Some(shown) = &state.shown else {
        let script =
            assets::joined(&[include_str!("page/secret.js"), include_str!("page/waiting.js")]);
        let context = json!({ "script": script, "locked": LOCKED });
        let html = fill("waiting.html", include_str!("page/waiting.html"), &context);
        return Outgoing::new(503, paths::content_type(".html"), html);
    };
    if request.path == "/"
        && request.query.is_empty()
        && !request.header("accept").contains(BROWSER_TYPE)
        && !shown.config().base_url.path().is_empty()
    {
        return Outgoing::new(403, TEXT, format!("{LOCKED}\n"));
    }
    if let Some(scan) = shown.site.scan(request) {
        return scan;
    }
    let reply = shown.site.endpoint.reply(request, &|path| {
        // A harvester must not take a stopped build for an empty archive.
        let is_withheld = !shown.is_good && !request.query.is_empty() && path != paths::PAGE;
        Some(extended(path, shown.site.file(path).filter(|_| !is_withheld)?, state))
    });
    if request.path.ends_with(".html") {
        return reply;
    }
    // A script inside somebody's XML would otherwise run with the rights of the preview's page.
    reply.with("Content-Security-Policy", "script-src 'none'")
}

pub struct Preview {
    /// Whoever reads the sources or changes the configuration holds this.
    desk: Mutex<Desk>,
    /// A copy of the desk's, so that views need not wait for a reading to end.
    state: Mutex<State>,
    /// Other users of this computer can reach the port too.
    pub secret: String,
    /// It counts only from a program of the user who runs the preview.
    pub own_secret: String,
}

impl Preview {
    pub fn new(desk: Desk, secret: String, own_secret: String) -> Self {
        Self { state: desk.state.clone().into(), desk: desk.into(), secret, own_secret }
    }

    pub fn state(&self) -> State {
        locked(&self.state).clone()
    }

    fn admits(&self, request: &Incoming, token: Option<&String>) -> bool {
        // Hashes are compared in constant time.
        let hash = |text: &String| blake3::hash(text.as_bytes());
        let is_given = |secret| token.map(hash) == Some(hash(secret));
        is_given(&self.secret) || (is_given(&self.own_secret) && request.is_from_own_user())
    }

    pub fn at_desk<T>(&self, work: impl FnOnce(&mut Desk) -> T) -> T {
        let mut desk = locked(&self.desk);
        let outcome = work(&mut desk);
        *locked(&self.state) = desk.state.clone();
        outcome
    }

    fn act(&self, request: &Incoming) -> Outgoing {
        let is_json = request.header("content-type").starts_with("application/json");
        if request.method != "POST" || !is_own_origin(request) || !is_json {
            return Outgoing::new(403, TEXT, "Only the preview's own page can change anything.\n");
        }
        match serde_json::from_slice(&request.body) {
            Ok(order) => as_json(&self.at_desk(|desk| desk.act(order)).unwrap_or_else(refusal)),
            Err(error) => Outgoing::new(400, TEXT, format!("This is no action: {error}.\n")),
        }
    }

    pub fn reply(&self, request: &Incoming) -> Outgoing {
        if !is_local(request.header("host")) || is_from_elsewhere(request) {
            let text = "The preview shows private fields, so it answers only as localhost or \
                        127.0.0.1, and to no other site's page.\n";
            return Outgoing::new(403, TEXT, text);
        }
        let asked = url::form_urlencoded::parse(request.query.as_bytes());
        let (state, asked): (_, HashMap<_, _>) = (self.state(), asked.into_owned().collect());
        let reply = match request.path.strip_prefix(EXTRAS) {
            Some(_) if !self.admits(request, asked.get("token")) => {
                Outgoing::new(403, TEXT, format!("{LOCKED}\n"))
            }
            Some("act") => self.act(request),
            Some(view) => as_json(&views::answer(view, &asked, &state).unwrap_or_else(refusal)),
            None => from_site(request, &state),
        };
        reply
            .with("Cross-Origin-Resource-Policy", "same-origin")
            .with("X-Content-Type-Options", "nosniff")
            .with("X-Frame-Options", "DENY")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_own_names_are_local() {
        assert!(
            ["localhost", "LocalHost:80", "127.0.0.1:8080", "[::1]:1"].into_iter().all(is_local)
        );
        assert!(
            !["", "localhost.example.org", "127.0.0.1.example.org:80"].into_iter().any(is_local)
        );
    }
}
