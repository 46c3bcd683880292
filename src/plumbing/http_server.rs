//! An HTTP server for a function from requests to responses. A stalled client holds up no other.

use futures_util::stream;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Bytes, Frame};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::io::{self, Read, Seek, SeekFrom};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

pub const TEXT: &str = "text/plain; charset=utf-8";
/// A longer body is cut here.
const LONGEST_BODY: usize = 16 << 10;

pub struct Incoming {
    pub method: String,
    /// Decoded.
    pub path: String,
    pub query: String,
    pub body: Vec<u8>,
    headers: hyper::HeaderMap,
    /// The client's end of the connection, and the server's.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    ends: (SocketAddr, SocketAddr),
}

impl Incoming {
    /// Whether the client is seen to run on this computer, as the same user as the server.
    #[cfg(target_os = "linux")]
    pub fn is_from_own_user(&self) -> bool {
        procfs::net::tcp().unwrap_or_default().iter().any(|socket| {
            (socket.local_address, socket.remote_address) == self.ends
                // Linux lists a socket that is being closed as root's.
                && socket.state == procfs::net::TcpState::Established
                && socket.uid == rustix::process::geteuid().as_raw()
        })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn is_from_own_user(&self) -> bool {
        false
    }

    /// It is empty if the header is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    fn accepts_gzip(&self) -> bool {
        self.header("accept-encoding").split(',').any(|coding| {
            let (name, quality) = coding.split_once(';').unwrap_or((coding, "q=1"));
            name.trim() == "gzip" && quality.contains(|c| matches!(c, '1'..='9'))
        })
    }
}

pub struct Outgoing {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
    /// It takes the place of the body, and is read as the client takes it.
    stream: Option<Box<dyn Read + Send>>,
}

/// The bytes that a Range header asks for. There are none if it is not one plain range, and the
/// range is empty if it lies past the end.
fn range_in(header: &str, size: u64) -> Option<std::ops::Range<u64>> {
    let (first, last) = header.strip_prefix("bytes=")?.split_once('-')?;
    Some(match (first, last) {
        ("", count) => size.saturating_sub(count.parse().ok()?)..size,
        (first, "") => first.parse().ok()?..size,
        (first, last) => first.parse().ok()?..last.parse::<u64>().ok()?.saturating_add(1).min(size),
    })
}

impl Outgoing {
    /// All of a file, or the part of it that a player asks for.
    pub fn of_file(
        request: &Incoming,
        content_type: &str,
        mut file: impl Read + Seek + Send + 'static,
    ) -> io::Result<Self> {
        let size = file.seek(SeekFrom::End(0))?;
        let (reply, part) = match range_in(request.header("range"), size) {
            None => (Self::new(200, content_type, ""), 0..size),
            Some(part) if part.is_empty() => {
                return Ok(
                    Self::new(416, TEXT, "").with("Content-Range", &format!("bytes */{size}"))
                );
            }
            Some(part) => {
                let stated = format!("bytes {}-{}/{size}", part.start, part.end - 1);
                (Self::new(206, content_type, "").with("Content-Range", &stated), part)
            }
        };
        file.seek(SeekFrom::Start(part.start))?;
        let length = part.end - part.start;
        let reply = Self { stream: Some(Box::new(file.take(length))), ..reply };
        Ok(reply.with("Accept-Ranges", "bytes").with("Content-Length", &length.to_string()))
    }

    pub fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into(), stream: None }
            .with("Content-Type", content_type)
            .with("Cache-Control", "no-cache")
            .with("Vary", "Accept-Encoding")
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    fn gzipped(self) -> Self {
        Self { body: super::gzip::packed(&self.body), ..self }.with("Content-Encoding", "gzip")
    }
}

type Handler = Arc<dyn Fn(&Incoming) -> Outgoing + Send + Sync>;
type AnyError = Box<dyn std::error::Error + Send + Sync>;

async fn answer(
    request: hyper::Request<hyper::body::Incoming>,
    ends: (SocketAddr, SocketAddr),
    handler: Handler,
) -> Result<hyper::Response<UnsyncBoxBody<Bytes, io::Error>>, AnyError> {
    let (head, mut arriving) = request.into_parts();
    let mut body = Vec::new();
    while body.len() < LONGEST_BODY
        && let Some(frame) = arriving.frame().await
    {
        body.extend(frame?.into_data().unwrap_or_default());
    }
    let request = Incoming {
        method: head.method.to_string(),
        path: percent_encoding::percent_decode_str(head.uri.path()).decode_utf8_lossy().into(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        body,
        headers: head.headers,
        ends,
    };
    let work = move || {
        let reply = handler(&request);
        if request.accepts_gzip() && reply.stream.is_none() { reply.gzipped() } else { reply }
    };
    let Outgoing { status, headers, body, stream } = tokio::task::spawn_blocking(work).await?;
    let start = hyper::Response::builder().status(status);
    let head = headers.into_iter().fold(start, |head, (name, value)| head.header(name, value));
    let Some(mut file) = stream else {
        return Ok(head.body(Full::from(body).map_err(|never| match never {}).boxed_unsync())?);
    };
    let chunks = std::iter::from_fn(move || {
        let mut chunk = Vec::new();
        let read = file.by_ref().take(1 << 16).read_to_end(&mut chunk);
        read.map(|count| (count > 0).then(|| Frame::data(chunk.into()))).transpose()
    });
    Ok(head.body(StreamBody::new(stream::iter(chunks)).boxed_unsync())?)
}

pub struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
}

impl Listener {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = TcpListener::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    /// Returns only if it cannot start.
    pub fn serve(
        self,
        handler: impl Fn(&Incoming) -> Outgoing + Send + Sync + 'static,
    ) -> io::Result<()> {
        let handler: Handler = Arc::new(handler);
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.max_blocking_threads(8).enable_all().build()?.block_on(async {
            let socket = tokio::net::TcpListener::from_std(self.socket)?;
            loop {
                // Running out of file handles passes when other clients leave.
                let Ok((stream, client)) = socket.accept().await else {
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                };
                let _ = stream.set_nodelay(true);
                let (handler, ends) = (handler.clone(), (client, self.address));
                let service = service_fn(move |request| answer(request, ends, handler.clone()));
                let mut connection = http1::Builder::new();
                connection.timer(TokioTimer::new()).title_case_headers(true).half_close(true);
                tokio::spawn(connection.serve_connection(TokioIo::new(stream), service));
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_ends_with_the_file() {
        let asked = ["bytes=2-3", "bytes=8-", "bytes=-3", "bytes=5-99", "bytes=0-1,4-5", ""];
        let parts = [Some(2..4), Some(8..10), Some(7..10), Some(5..10), None, None];
        assert_eq!(asked.map(|header| range_in(header, 10)), parts);
        assert!(range_in("bytes=10-", 10).unwrap().is_empty());
    }
}
