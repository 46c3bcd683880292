//! The HTTP client, with patience for servers that are busy.

use super::locked;
use super::upload::Upload;
use rustls::pki_types::CertificateDer;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, SystemTime};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy, http};

const USER_AGENT: &str = concat!("oai-static/", env!("CARGO_PKG_VERSION"));
/// To one server. A request waits for its answer, so small files need many to fill a line.
pub const MOST_CONNECTIONS: usize = 48;
const ATTEMPTS: u32 = 5;
/// For a server that asks its clients to slow down: about a minute and a half in all.
const ATTEMPTS_WHEN_THROTTLED: u32 = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const LARGEST_BODY: u64 = 2 << 30;

pub struct HttpRequest<'a> {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, &'a str)>,
    pub body: &'a [u8],
    /// It takes the place of the body.
    pub upload: Option<Upload<'a>>,
}

impl<'a> HttpRequest<'a> {
    pub fn get(url: &str) -> Self {
        Self { method: "GET", url: url.to_owned(), headers: Vec::new(), body: &[], upload: None }
    }

    /// Many caches ignore a client's wish for a fresh copy, but none has seen this query before.
    pub fn past_caches(url: &str) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let url = if url.contains('?') { url.into() } else { format!("{url}?fresh={now}") };
        Self::get(&url).header("cache-control", "no-cache")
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
    /// It is empty if the header is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// The name that an S3 server gives to its failure, if this is one.
    pub fn error_code(&self) -> String {
        let text = String::from_utf8_lossy(&self.body[..self.body.len().min(1000)]);
        let code = text.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
        if self.status < 300 { String::new() } else { code.unwrap_or_default().into() }
    }

    /// Whether the same request may well succeed in a moment.
    pub fn is_passing(&self) -> bool {
        matches!(self.status, 408 | 429 | 500 | 502..=504) || self.error_code() == "RequestTimeout"
    }

    fn is_throttled(&self) -> bool {
        self.status == 429 || self.error_code() == "SlowDown"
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

/// The system's authorities, among which an institution keeps its own, and Mozilla's, since a small
/// container has none.
pub fn authorities() -> Vec<CertificateDer<'static>> {
    let mut all = rustls_native_certs::load_native_certs().certs;
    all.extend_from_slice(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    all
}

/// As curl chooses it: by the address's scheme, and never for this machine itself.
fn proxy_for(url: &str) -> Option<String> {
    let uri: http::Uri = url.parse().ok()?;
    let is_local = matches!(uri.host()?, "localhost" | "[::1]")
        || uri.host()?.parse().is_ok_and(|ip: std::net::Ipv4Addr| ip.is_loopback());
    let proxy = Proxy::try_from_env().filter(|proxy| !is_local && !proxy.is_no_proxy(&uri))?;
    // Without any such variable, it comes from the settings of Windows.
    let is_variable = |name: &str| ["http_proxy", "https_proxy", "all_proxy"].contains(&name);
    if !std::env::vars_os().any(|(name, _)| is_variable(&name.to_string_lossy().to_lowercase())) {
        return Some(proxy.uri().to_string());
    }
    let names = [format!("{}_proxy", uri.scheme_str()?), "all_proxy".into()];
    let mut values =
        names.iter().flat_map(|name| [name.clone(), name.to_uppercase()]).flat_map(std::env::var);
    values.find(|value| !value.is_empty())
}

pub struct Client {
    /// One for each proxy, or for none.
    agents: Mutex<HashMap<Option<String>, Agent>>,
    redirects: u32,
    to_connect: Duration,
    /// How long the server may be silent.
    to_answer: Duration,
    /// Whether to wait as long as a server's Retry-After asks.
    patient: bool,
    /// The most seconds by which a Date header was ahead of this machine's clock. A cache's lags.
    ahead: AtomicI64,
}

impl Client {
    pub fn new() -> Self {
        Self::with_limits(5, Duration::from_secs(20), Duration::from_secs(60))
    }

    pub fn with_limits(redirects: u32, to_connect: Duration, to_answer: Duration) -> Self {
        let (agents, ahead) = (Mutex::default(), i64::MIN.into());
        Self { agents, redirects, to_connect, to_answer, patient: false, ahead }
    }

    pub fn patient() -> Self {
        Self { patient: true, to_answer: Duration::from_secs(300), ..Self::new() }
    }

    pub fn without_redirects() -> Self {
        Self { redirects: 0, ..Self::new() }
    }

    /// How far the server's clock is ahead, in seconds; 0 if it has not said.
    pub fn clock_ahead(&self) -> i64 {
        Some(self.ahead.load(Ordering::Relaxed)).filter(|&seconds| seconds != i64::MIN).unwrap_or(0)
    }

    fn agent(&self, url: &str) -> Agent {
        let new = |proxy: &Option<String>| {
            let silence = Some(self.to_answer);
            let config = Agent::config_builder()
                .http_status_as_error(false)
                .max_redirects(self.redirects)
                .user_agent(USER_AGENT)
                .proxy(proxy.as_ref().and_then(|address| Proxy::new(address).ok()))
                .tls_config(
                    TlsConfig::builder()
                        .root_certs(RootCerts::from(
                            authorities().iter().map(|der| Certificate::from_der(der).to_owned()),
                        ))
                        .build(),
                )
                .timeout_connect(Some(self.to_connect))
                .timeout_per_read(silence)
                .timeout_per_write(silence);
            config
                .max_idle_connections(MOST_CONNECTIONS)
                .max_idle_connections_per_host(MOST_CONNECTIONS)
                .build()
                .into()
        };
        locked(&self.agents).entry(proxy_for(url)).or_insert_with_key(new).clone()
    }

    /// A GET whose body is read only as far as the caller wants. It also gives the status and the
    /// Content-Type, and fails with the reason.
    pub fn open(&self, url: &str) -> Result<(u16, String, impl std::io::Read + use<>), String> {
        let (head, body) =
            self.agent(url).get(url).call().map_err(|error| error.to_string())?.into_parts();
        let kind = head.headers.get("content-type").and_then(|value| value.to_str().ok());
        Ok((head.status.as_u16(), kind.unwrap_or_default().to_lowercase(), body.into_reader()))
    }

    /// One attempt. Fails with the reason.
    pub fn send(&self, request: &HttpRequest) -> Result<Reply, String> {
        let head = http::Request::builder().method(request.method).uri(&request.url);
        let head =
            request.headers.iter().fold(head, |head, &(name, value)| head.header(name, value));
        let run = || -> Result<Reply, ureq::Error> {
            let has_body = matches!(request.method, "POST" | "PUT");
            let (parts, body) = if let Some(upload) = request.upload {
                let (head, mut file) = (head.header("content-length", upload.size), upload.open()?);
                self.agent(&request.url).run(head.body(ureq::SendBody::from_reader(&mut file))?)
            } else if has_body {
                self.agent(&request.url).run(head.body(request.body)?)
            } else {
                self.agent(&request.url).run(head.body(())?)
            }?
            .into_parts();
            let date = parts.headers.get("date").and_then(|value| value.to_str().ok());
            if let Some(Ok(date)) = date.map(chrono::DateTime::parse_from_rfc2822) {
                self.ahead.fetch_max(
                    date.timestamp() - chrono::Utc::now().timestamp(),
                    Ordering::Relaxed,
                );
            }
            // The limit is on what the body unpacks to.
            // A 304 may name an encoding, but has no body.
            let limit = if parts.status == 304 { 0 } else { LARGEST_BODY + 1 };
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(
                &mut std::io::Read::take(body.into_reader(), limit),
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
                Ok(reply) if !reply.is_passing() => {
                    return outcome;
                }
                Ok(reply) => {
                    if self.patient {
                        reply.retry_after()
                    } else {
                        None
                    }
                }
                Err(_) => None,
            };
            failures += u32::from(asked.is_none_or(|wait| wait.is_zero()));
            let wait = asked.unwrap_or(Duration::from_millis(100 << failures));
            waited = waited.saturating_add(wait);
            let is_throttled = outcome.as_ref().is_ok_and(Reply::is_throttled);
            if failures >= if is_throttled { ATTEMPTS_WHEN_THROTTLED } else { ATTEMPTS }
                || waited > LONGEST_WAIT
            {
                return outcome;
            }
            std::thread::sleep(wait);
        }
    }
}
