//! The preview's HTTP server.

use super::{Endpoint, files_in};
use crate::model::problem::{Problem, Topic};
use crate::model::protocol::Datestamp;
use crate::model::protocol::grammar::LONGEST_QUERY;
use crate::model::site::paths;
use flate2::Compression;
use flate2::write::GzEncoder;
use percent_encoding::percent_decode_str;
use std::fs;
use std::io::{Read, Write};
use std::net::SocketAddr;
use std::path::Path;
use tiny_http::{Header, Method, Request, Response};

/// Lets `verify` know that the address under test is not meant to be the base URL.
pub const PREVIEW: &str = "oai-static preview";
const TEXT: &str = "text/plain; charset=utf-8";
const THREADS: usize = 8;

struct Outgoing {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

impl Outgoing {
    fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        let headers = [
            ("Content-Type", content_type),
            ("Cache-Control", "no-cache"),
            ("Vary", "Accept-Encoding"),
            ("Server", PREVIEW),
        ];
        Self {
            status,
            headers: headers.map(|(name, value)| (name, value.to_owned())).into(),
            body: body.into(),
        }
    }

    fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    fn unavailable(cause: &str) -> Self {
        Self::new(503, TEXT, format!("The site is incomplete: {cause}.\n"))
            .with("Retry-After", "60")
    }

    fn gzipped(self) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        match encoder.write_all(&self.body).and_then(|()| encoder.finish()) {
            Ok(body) => Self { body, ..self }.with("Content-Encoding", "gzip"),
            Err(_) => self,
        }
    }
}

fn accepts_gzip(request: &Request) -> bool {
    let values = request.headers().iter().filter(|header| header.field.equiv("Accept-Encoding"));
    values.flat_map(|header| header.value.as_str().split(',')).any(|coding| {
        let (name, quality) = coding.split_once(';').unwrap_or((coding, "q=1"));
        name.trim() == "gzip" && quality.contains(|c| matches!(c, '1'..='9'))
    })
}

/// The site is opened anew each time, so that a rebuild shows at once.
fn reply(request: &mut Request, site: &Path) -> Outgoing {
    let endpoint = match Endpoint::open(site) {
        Ok(endpoint) => endpoint,
        Err(problem) => return Outgoing::unavailable(&problem.cause),
    };
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let (path, mut query) =
        (percent_decode_str(path).decode_utf8_lossy().into_owned(), query.as_bytes().to_vec());
    match request.method() {
        Method::Get | Method::Head => {}
        Method::Post => {
            query.clear();
            if request.as_reader().take(LONGEST_QUERY as u64 + 1).read_to_end(&mut query).is_err() {
                return Outgoing::new(400, TEXT, "The request's body cannot be read.\n");
            }
        }
        _ => {
            return Outgoing::new(405, TEXT, "Use GET or POST.\n").with("Allow", "GET, HEAD, POST");
        }
    }
    let public = |name: &str| {
        Some((
            fs::read(site.join(
                paths::PUBLIC.into_iter().find(|file| name.strip_prefix('/') == Some(file))?,
            ))
            .ok()?,
            paths::content_type(name),
        ))
    };
    match path.strip_prefix(&endpoint.base_url.decoded_path()) {
        Some("" | "/") => match endpoint.respond(&query, Datestamp::now(), &files_in(site)) {
            Ok(response) => Outgoing::new(200, paths::content_type(".xml"), response),
            Err(cause) => Outgoing::unavailable(&cause),
        },
        rest => match rest.and_then(public) {
            Some((body, content_type)) => Outgoing::new(200, content_type, body),
            None => Outgoing::new(
                404,
                TEXT,
                format!("Not found. The endpoint is at {}/.\n", endpoint.base_url.path()),
            ),
        },
    }
}

/// Serves until the process ends. `ready` hears the endpoint's address.
pub fn serve(site: &Path, address: SocketAddr, ready: impl FnOnce(&str)) -> Result<(), Problem> {
    let endpoint = Endpoint::open(site)?;
    let refused = |error| {
        Problem::error(
            Topic::Preview,
            format!("cannot listen on {address}: {error}"),
            "Choose another port with --port.",
        )
    };
    let server = tiny_http::Server::http(address).map_err(refused)?;
    let slash = if endpoint.base_url.as_str().ends_with('/') { "/" } else { "" };
    ready(&format!("http://{}{}{slash}", server.server_addr(), endpoint.base_url.path()));
    let work = || {
        for mut request in server.incoming_requests() {
            let reply = reply(&mut request, site);
            let Outgoing { status, headers, body } =
                if accepts_gzip(&request) { reply.gzipped() } else { reply };
            let headers = headers
                .into_iter()
                .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
            // A client that has gone away is no concern of the server's.
            let _ =
                request.respond(headers.fold(
                    Response::from_data(body).with_status_code(status),
                    Response::with_header,
                ));
        }
    };
    std::thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(work))));
    Ok(())
}
