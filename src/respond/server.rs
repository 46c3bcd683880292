//! Serves a built site over HTTP, as a host's rules would.

use super::Endpoint;
use crate::model::config::BaseUrl;
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::Datestamp;
use crate::model::site::paths;
use crate::pipeline::render::hosts::{BROWSER_TYPE, HAS_VERB};
use crate::plumbing::http_server::{Incoming, Listener, Outgoing, TEXT};
use crate::plumbing::pattern::pattern;
use std::net::SocketAddr;
use std::path::Path;
use std::{fs, io};

/// Lets `verify` know that the address under test is not meant to be the base URL.
pub const PREVIEW: &str = "oai-static preview";

fn unavailable(cause: &str) -> Outgoing {
    Outgoing::new(503, TEXT, format!("The site is incomplete: {cause}.\n"))
        .with("Retry-After", "60")
}

pub fn redirect(address: &str) -> Outgoing {
    Outgoing::new(302, TEXT, format!("The records are at {address}\n")).with("Location", address)
}

impl Endpoint {
    /// The path of the scan that is asked for, if one is.
    pub fn scan_in<'r>(&self, request: &'r Incoming) -> Option<&'r str> {
        let path = request.path.strip_prefix(&self.base_url.decoded_path())?.strip_prefix('/')?;
        (paths::is_scan(path) && paths::is_legal(path)).then_some(path)
    }

    /// `file` gives a file's text by its path from the top of the site.
    pub fn reply(&self, request: &Incoming, file: &dyn Fn(&str) -> Option<String>) -> Outgoing {
        let query = match &*request.method {
            "GET" | "HEAD" => request.query.as_bytes(),
            "POST" => &request.body,
            _ => {
                return Outgoing::new(405, TEXT, "Use GET or POST.\n")
                    .with("Allow", "GET, HEAD, POST");
            }
        };
        let is_browser = request.method == "GET" && request.header("accept").contains(BROWSER_TYPE);
        let path = self.base_url.path();
        let rest = request.path.strip_prefix(&self.base_url.decoded_path());
        let is_endpoint = matches!(rest, Some("" | "/"));
        let name =
            rest.and_then(|rest| rest.strip_prefix('/')).filter(|name| paths::is_public(name));
        let asks_nothing = || !pattern!(HAS_VERB).is_match(&request.query);
        let reply = if is_browser && asks_nothing() && (is_endpoint || request.path == "/") {
            let mark = if request.query.is_empty() { "" } else { "?" };
            redirect(&format!("{path}/{}{mark}{}", paths::PAGE, request.query))
        } else if is_endpoint {
            let in_data = |name: &str| file(&[paths::DATA, name].join("/"));
            match self.respond(query, Datestamp::now(), &in_data) {
                Ok(response) => Outgoing::new(200, paths::content_type(".xml"), response),
                Err(cause) => unavailable(&cause),
            }
        } else if let Some((name, text)) = name.and_then(|name| Some((name, file(name)?))) {
            Outgoing::new(200, paths::content_type(name), text)
        } else {
            Outgoing::new(404, TEXT, format!("Not found. The endpoint is at {path}/.\n"))
        };
        reply.with("Server", PREVIEW)
    }
}

pub fn cannot_listen(address: SocketAddr, error: &io::Error) -> Problem {
    let cause = format!("cannot listen on {address}: {error}");
    Problem::error(Topic::Preview, cause, "Choose another port with --port.")
}

/// The endpoint's address on this listener.
pub fn local_address(listener: &Listener, base_url: &BaseUrl) -> String {
    let slash = if base_url.as_str().ends_with('/') { "/" } else { "" };
    format!("http://{}{}{slash}", listener.address, base_url.path())
}

/// Serves until the process ends. `ready` hears the endpoint's address.
pub fn serve(site: &Path, address: SocketAddr, ready: impl FnOnce(&str)) -> Result<(), Problem> {
    let endpoint = Endpoint::open(site)?;
    let refused = |error| cannot_listen(address, &error);
    let listener = Listener::bind(address).map_err(refused)?;
    ready(&local_address(&listener, &endpoint.base_url));
    let site = site.to_owned();
    let reply = move |request: &Incoming| {
        let file = |path: &str| {
            let bytes = (paths::is_legal(path) || paths::is_public(path))
                .then(|| fs::read(site.join(path)).ok())??;
            str::from_utf8(&bytes).ok().map(str::to_owned)
        };
        // The site is opened anew each time, so that a rebuild shows at once.
        match Endpoint::open(&site) {
            Ok(endpoint) => {
                let scan = endpoint.scan_in(request).and_then(|path| {
                    let file = fs::File::open(site.join(path)).ok()?;
                    Outgoing::of_file(request, paths::content_type(path), file).ok()
                });
                scan.unwrap_or_else(|| endpoint.reply(request, &file))
            }
            Err(problem) => unavailable(&problem.cause),
        }
    };
    listener.serve(reply).map_err(refused)
}
