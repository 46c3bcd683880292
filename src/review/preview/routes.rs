//! Answers the browser, and any harvester on this machine.

use super::{Preview, State, locked};
use crate::model::problem::Problem;
use crate::model::site::paths;
use crate::pipeline::render::page;
use crate::plumbing::http_server::{Incoming, Outgoing, TEXT};
use crate::plumbing::pattern::pattern;
use crate::plumbing::template::fill;
use serde_json::{Value, json};

/// Under this path the page asks for what only a preview knows. It does not depend on the base URL,
/// which may be what is being edited.
const EXTRAS: &str = "/oai-static-preview/";
const MODULES: [&str; 5] = [
    include_str!("page/ask.js"),
    include_str!("page/source.js"),
    include_str!("page/fields.js"),
    include_str!("page/problems.js"),
    include_str!("page/preview.js"),
];
const MOST_ERRORS: usize = 20;

/// Another site could give its own name this machine's address, and so read private fields.
fn is_local(host: &str) -> bool {
    pattern!(r"(?i)^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$").is_match(host)
}

fn as_json(value: &Value) -> Outgoing {
    Outgoing::new(200, paths::content_type(".json"), value.to_string())
}

fn status(state: &State) -> Value {
    let error = |Problem { place, cause, fix, .. }: &Problem| {
        let place = place.as_ref().map(ToString::to_string);
        json!({ "place": place, "cause": cause, "fix": fix })
    };
    let base_path = state.site.as_ref().map(|site| site.endpoint.base_url.path());
    json!({
        "version": state.version,
        "page": base_path.map(|path| format!("{path}/{}", paths::PAGE)),
        "count": state.errors.len(),
        "errors": state.errors.iter().take(MOST_ERRORS).map(error).collect::<Vec<_>>(),
    })
}

impl Preview {
    fn extra(&self, question: &str, query: &str, state: &State) -> Outgoing {
        if question == "status" {
            return as_json(&status(state));
        }
        let asked = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        match self.findings(state) {
            Ok(findings) => as_json(&findings.answer(question, &asked).unwrap_or_default()),
            Err(problem) => Outgoing::new(503, TEXT, problem.cause),
        }
    }

    pub(super) fn reply(&self, request: &Incoming) -> Outgoing {
        if !is_local(request.header("host")) {
            let text =
                "The preview shows private fields, so it answers only as localhost or 127.0.0.1.\n";
            return Outgoing::new(403, TEXT, text);
        }
        let state = locked(&self.state).clone();
        let reply = match (request.path.strip_prefix(EXTRAS), &state.site) {
            (Some(question), _) => self.extra(question, &request.query, &state),
            (None, None) => {
                let html = fill("waiting.html", include_str!("page/waiting.html"), &status(&state));
                Outgoing::new(503, paths::content_type(".html"), html)
            }
            (None, Some(site)) => site.endpoint.reply(request, &|path| {
                let text = site.file(path)?;
                if path != paths::PAGE {
                    return Some(text);
                }
                Some(page::extended(
                    &text,
                    &MODULES,
                    include_str!("page/style.css"),
                    &state.version,
                ))
            }),
        };
        reply.with("Cross-Origin-Resource-Policy", "same-origin").with("X-Frame-Options", "DENY")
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
