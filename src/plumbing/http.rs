//! The HTTP client, with patience for servers that are busy.

use std::time::{Duration, SystemTime};
use ureq::{Agent, http};

const USER_AGENT: &str = concat!("oai-static/", env!("CARGO_PKG_VERSION"));
const ATTEMPTS: u32 = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const LARGEST_BODY: u64 = 2 << 30;

pub struct HttpRequest<'a> {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, &'a str)>,
    pub body: &'a [u8],
}

impl<'a> HttpRequest<'a> {
    pub fn get(url: &str) -> Self {
        Self { method: "GET", url: url.to_owned(), headers: Vec::new(), body: &[] }
    }

    pub fn header(mut self, name: &'static str, value: &'a str) -> Self {
        self.headers.push((name, value));
        self
    }
}

pub struct Reply {
    pub status: u16,
    headers: http::HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    /// Empty if the header is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after");
        let date = || {
            Some(
                SystemTime::from(chrono::DateTime::parse_from_rfc2822(value).ok()?)
                    .duration_since(SystemTime::now())
                    .unwrap_or_default(),
            )
        };
        value.parse().ok().map(Duration::from_secs).or_else(date)
    }
}

pub struct Client {
    agent: Agent,
    /// Whether to wait as long as a server's Retry-After asks.
    patient: bool,
}

impl Client {
    pub fn new() -> Self {
        Self::with(5, false)
    }

    pub fn patient() -> Self {
        Self::with(5, true)
    }

    pub fn without_redirects() -> Self {
        Self::with(0, false)
    }

    fn with(redirects: u32, patient: bool) -> Self {
        let silence = Some(Duration::from_secs(if patient { 300 } else { 60 }));
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(redirects)
            .user_agent(USER_AGENT);
        let config = config
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_per_read(silence)
            .timeout_per_write(silence);
        Self {
            agent: config.max_idle_connections(32).max_idle_connections_per_host(32).build().into(),
            patient,
        }
    }

    /// One attempt. Fails with the reason.
    pub fn send(&self, request: &HttpRequest) -> Result<Reply, String> {
        let head = http::Request::builder().method(request.method).uri(&request.url);
        let head =
            request.headers.iter().fold(head, |head, &(name, value)| head.header(name, value));
        let run = || -> Result<Reply, ureq::Error> {
            let has_body = matches!(request.method, "POST" | "PUT");
            let (parts, body) = if has_body {
                self.agent.run(head.body(request.body)?)
            } else {
                self.agent.run(head.body(())?)
            }?
            .into_parts();
            // The limit is on what the body unpacks to.
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(
                &mut std::io::Read::take(body.into_reader(), LARGEST_BODY + 1),
                &mut bytes,
            )?;
            if bytes.len() as u64 > LARGEST_BODY {
                return Err(ureq::Error::BodyExceedsLimit(LARGEST_BODY));
            }
            Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, body: bytes })
        };
        run().map_err(|error| error.to_string())
    }

    /// Tries again after a broken connection or a server's own failure.
    pub fn send_with_retries(&self, request: &HttpRequest) -> Result<Reply, String> {
        let mut failures = 0;
        let mut waited = Duration::ZERO;
        loop {
            let outcome = self.send(request);
            let asked = match &outcome {
                Ok(reply) if !matches!(reply.status, 408 | 429 | 500 | 502..=504) => {
                    return outcome;
                }
                Ok(reply) => reply.retry_after().filter(|_| self.patient),
                Err(_) => None,
            };
            failures += u32::from(asked.is_none_or(|wait| wait.is_zero()));
            let wait = asked.unwrap_or(Duration::from_millis(100 << failures));
            waited = waited.saturating_add(wait);
            if failures == ATTEMPTS || waited > LONGEST_WAIT {
                return outcome;
            }
            std::thread::sleep(wait);
        }
    }
}
