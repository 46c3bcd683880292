//! A site in an S3-compatible bucket, reached by the usual `AWS_*` variables.

use super::inventory::{Listed, Listing};
use super::remote::{Connection, Fetched, Mark};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::plumbing::gzip;
use crate::plumbing::http::{Client, HttpRequest, Reply};
use crate::plumbing::upload::Upload;
use crate::plumbing::xml::Tree;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rusty_s3::{Credentials, S3Action, UrlStyle};
use std::time::Duration;

const SIGNATURE_LIFE: Duration = Duration::from_secs(3600);

/// A smaller ledger is not worth packing, or copying within the bucket.
const LARGE_LEDGER: usize = 1 << 20;
/// Alibaba's, Huawei's and Tencent's stores refuse a bucket's name in the path.
const VIRTUAL_HOSTS_ONLY: [&str; 3] = [".aliyuncs.com", ".myhuaweicloud.com", ".myqcloud.com"];
/// What a store says of a condition that it does not know.
const NO_CONDITIONS: [&str; 5] =
    ["NotImplemented", "InvalidArgument", "InvalidRequest", "UnsupportedHeader", "BadRequest"];
const IN_KEYS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct Bucket {
    bucket: rusty_s3::Bucket,
    credentials: Credentials,
    /// Empty, or with a closing slash.
    prefix: String,
    client: Client,
    /// Large ledgers are stored with `Content-Encoding: gzip`.
    packs_ledgers: bool,
}

fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
}

fn url_style(name: &str, endpoint: Option<&str>, chosen: Option<&str>) -> UrlStyle {
    let is_virtual = match (chosen, endpoint) {
        (Some(style @ ("virtual" | "path")), _) => style == "virtual",
        (_, Some(endpoint)) => VIRTUAL_HOSTS_ONLY.iter().any(|host| endpoint.contains(host)),
        // Amazon's certificate covers no name with dots.
        (_, None) => !name.contains('.'),
    };
    if is_virtual { UrlStyle::VirtualHost } else { UrlStyle::Path }
}

/// The keys with their sizes, and the token for more. Google's listings are in a namespace of their
/// own, so only local names count.
fn parse_listing(text: &str) -> Result<(Listing, String), String> {
    let document = roxmltree::Document::parse(text).map_err(|error| error.to_string())?;
    let root = Some(document.root_element())
        .filter(|root| root.name() == "ListBucketResult")
        .ok_or("it is no listing")?;
    let objects = root.all("Contents").map(|object| {
        let time = chrono::DateTime::parse_from_rfc3339(&object.text_of("LastModified")).ok();
        let (size, modified) = (object.text_of("Size").parse().ok(), time.map(Into::into));
        (object.text_of("Key"), Listed { size, modified, is_closed: false })
    });
    Ok((objects.collect(), root.text_of("NextContinuationToken")))
}

impl Bucket {
    /// `address` is what follows `s3://`.
    pub fn from_environment(address: &str, packs_ledgers: bool) -> Result<Self, Problem> {
        let refusal = |cause: String, fix: &str| Problem::error(Topic::Bucket, cause, fix);
        let (name, prefix) = address.split_once('/').unwrap_or((address, ""));
        let keys = variable(&["AWS_ACCESS_KEY_ID"]).zip(variable(&["AWS_SECRET_ACCESS_KEY"]));
        let (key, secret) = keys.ok_or_else(|| {
            refusal(
                format!("there are no keys for s3://{address}"),
                "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
            )
        })?;
        let credentials = match variable(&["AWS_SESSION_TOKEN"]) {
            Some(token) => Credentials::new_with_token(key, secret, token),
            None => Credentials::new(key, secret),
        };
        let region = variable(&["AWS_REGION", "AWS_DEFAULT_REGION"]).unwrap_or("us-east-1".into());
        let custom = variable(&["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"]);
        let style =
            url_style(name, custom.as_deref(), variable(&["AWS_S3_ADDRESSING_STYLE"]).as_deref());
        let endpoint = custom.unwrap_or(format!("https://s3.{region}.amazonaws.com"));
        let is_name = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        let url = if is_name { endpoint.parse().ok() } else { None };
        let bucket =
            url.and_then(|url| rusty_s3::Bucket::new(url, style, name.to_owned(), region).ok());
        let fix =
            "Write s3://bucket/prefix, and AWS_ENDPOINT_URL as a whole address with https://.";
        let bucket = bucket.ok_or_else(|| {
            refusal(format!("s3://{address} at {endpoint} is no bucket's address"), fix)
        })?;
        let prefix = prefix
            .split('/')
            .filter(|part| !part.is_empty())
            .map(|part| format!("{part}/"))
            .collect();
        Ok(Self { bucket, credentials, prefix, client: Client::new(), packs_ledgers })
    }

    fn key(&self, path: &str) -> String {
        [&self.prefix, path].concat()
    }

    /// Messages never show the signed address, which would let a reader of the log write to the
    /// bucket.
    fn send(&self, request: &HttpRequest, path: &str, expected: &[u16]) -> Result<Reply, Problem> {
        let failure = |reason: String, fix| {
            Problem::error(
                Topic::Bucket,
                format!("{} {}/{path} failed: {reason}", request.method, self.address()),
                fix,
            )
        };
        let reply = self.client.send_with_retries(request).map_err(|reason| {
            failure(reason, "Check AWS_ENDPOINT_URL and the network, and run the command again.")
        })?;
        let code = reply.error_code();
        if expected.contains(&reply.status) && code != "NoSuchBucket" {
            return Ok(reply);
        }
        let fix = match reply.status {
            _ if reply.is_passing() => "Run the command again: it goes on where it stopped.",
            301 | 307 | 400 | 404 => "Check the bucket's name, AWS_REGION and AWS_ENDPOINT_URL.",
            401 | 403 => {
                "Check the keys. They need s3:ListBucket, s3:GetObject, s3:PutObject and \
                 s3:DeleteObject."
            }
            _ => "Run the command again: it goes on where it stopped.",
        };
        Err(failure(format!("HTTP {} {code}", reply.status), fix))
    }

    /// It has no body yet. `more` are further headers.
    fn request_to_put<'r>(&self, path: &str, more: &[(&'static str, &'r str)]) -> HttpRequest<'r> {
        let key = self.key(path);
        let mut headers =
            vec![("content-type", paths::content_type(path)), ("cache-control", "no-cache")];
        headers.extend(more);
        let mut action = self.bucket.put_object(Some(&self.credentials), &key);
        for &(name, value) in &headers {
            action.headers_mut().insert(name, value);
        }
        let url = action.sign(SIGNATURE_LIFE);
        HttpRequest { method: "PUT", headers, ..HttpRequest::get(url.as_str()) }
    }

    fn upload(
        &self,
        path: &str,
        bytes: &[u8],
        more: &[(&'static str, &str)],
        expected: &[u16],
    ) -> Result<Reply, Problem> {
        let packed = (self.packs_ledgers && paths::is_ledger(path) && bytes.len() > LARGE_LEDGER)
            .then(|| gzip::packed(bytes));
        let mut headers = more.to_vec();
        headers.extend(packed.as_ref().map(|_| ("content-encoding", "gzip")));
        let body = packed.as_deref().unwrap_or(bytes);
        self.send(&HttpRequest { body, ..self.request_to_put(path, &headers) }, path, expected)
    }

    /// The files whose paths begin so.
    fn list_from(&self, start: &str) -> Result<Listing, Problem> {
        let mut sizes = Listing::default();
        let mut action = self.bucket.list_objects_v2(Some(&self.credentials));
        action.with_prefix(self.key(start));
        // Stores differ in how they encode keys, and XML can carry all of a site's.
        action.query_mut().remove("encoding-type");
        loop {
            let reply =
                self.send(&HttpRequest::get(action.sign(SIGNATURE_LIFE).as_str()), "", &[200])?;
            let (objects, token) =
                parse_listing(&String::from_utf8_lossy(&reply.body)).map_err(|reason| {
                    let cause =
                        format!("the listing of {} cannot be read: {reason}", self.address());
                    Problem::error(Topic::Bucket, cause, "Check AWS_ENDPOINT_URL.")
                })?;
            let inside =
                |(key, size): (String, _)| Some((key.strip_prefix(&self.prefix)?.into(), size));
            sizes.extend(objects.into_iter().filter_map(inside));
            if token.is_empty() {
                return Ok(sizes);
            }
            action.with_continuation_token(token);
        }
    }

    /// Says whether the store did it.
    fn copy_pending(&self, mark: &Mark) -> bool {
        let source = format!("/{}/{}", self.bucket.name(), self.key(paths::PENDING));
        let source = utf8_percent_encode(&source, IN_KEYS).to_string();
        let headers = [("x-amz-copy-source", &*source), ("x-amz-copy-source-if-match", mark)];
        // S3 can report a failed copy with the status 200.
        let is_done =
            |reply: Reply| String::from_utf8_lossy(&reply.body).contains("CopyObjectResult");
        self.upload(paths::LEDGER, b"", &headers, &[200]).is_ok_and(is_done)
    }
}

impl Connection for Bucket {
    fn address(&self) -> String {
        format!("s3://{}/{}", self.bucket.name(), self.prefix).trim_end_matches('/').to_owned()
    }

    fn fetch(&self, path: &str, unless: Option<&Mark>) -> Result<Fetched, Problem> {
        let url =
            self.bucket.get_object(Some(&self.credentials), &self.key(path)).sign(SIGNATURE_LIFE);
        let mut request = HttpRequest::get(url.as_str());
        request.headers.extend(unless.map(|mark| ("if-none-match", mark.as_str())));
        let reply = self.send(&request, path, &[200, 304, 404])?;
        Ok(match (reply.status, reply.header("etag").to_owned()) {
            (200, mark) => Fetched::Found(reply.body, mark),
            (304, _) => Fetched::Unchanged,
            _ => Fetched::Absent,
        })
    }

    fn put(&self, path: &str, bytes: &[u8]) -> Result<Mark, Problem> {
        Ok(self.upload(path, bytes, &[], &[200])?.header("etag").into())
    }

    fn put_file(&self, path: &str, upload: Upload) -> Result<(), Problem> {
        let request = HttpRequest { upload: Some(upload), ..self.request_to_put(path, &[]) };
        self.send(&request, path, &[200]).map(drop)
    }

    fn put_new(&self, path: &str, bytes: &[u8]) -> Result<Option<Mark>, Problem> {
        let reply =
            self.upload(path, bytes, &[("if-none-match", "*")], &[200, 400, 409, 412, 501])?;
        match reply.status {
            200 => Ok(Some(reply.header("etag").into())),
            _ if reply.status == 501 || NO_CONDITIONS.contains(&&*reply.error_code()) => {
                self.put(path, bytes).map(Some)
            }
            400 => {
                let cause = format!(
                    "PUT {}/{path} failed: HTTP 400 {}",
                    self.address(),
                    reply.error_code()
                );
                Err(Problem::error(Topic::Bucket, cause, "Run the command again."))
            }
            _ => Ok(None),
        }
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        let url = self
            .bucket
            .delete_object(Some(&self.credentials), &self.key(path))
            .sign(SIGNATURE_LIFE);
        let request = HttpRequest { method: "DELETE", ..HttpRequest::get(url.as_str()) };
        self.send(&request, path, &[200, 204, 404]).map(drop)
    }

    /// The bucket may hold much else, so only the site's own names are asked for.
    fn list(&self) -> Result<Listing, Problem> {
        let folders = paths::FOLDERS.map(|folder| format!("{folder}/"));
        let starts = folders.iter().map(String::as_str).chain(paths::AT_TOP);
        std::thread::scope(|threads| {
            let all: Vec<_> = starts.map(|start| threads.spawn(|| self.list_from(start))).collect();
            let mut listing = Listing::default();
            for part in all {
                listing.extend(part.join().expect("listing does not panic")?);
            }
            Ok(listing)
        })
    }

    fn parallelism(&self) -> usize {
        crate::plumbing::http::MOST_CONNECTIONS
    }

    fn keeps_old_versions(&self) -> bool {
        self.bucket.base_url().host_str().is_some_and(|host| host.ends_with(".backblazeb2.com"))
    }

    fn promote(&self, pending: &[u8], mark: &Mark) -> Result<(), Problem> {
        if pending.len() <= LARGE_LEDGER || mark.is_empty() || !self.copy_pending(mark) {
            self.put(paths::LEDGER, pending)?;
        }
        self.remove(paths::PENDING)
    }

    fn clock_ahead(&self) -> i64 {
        self.client.clock_ahead()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_stands_in_the_host_where_the_store_wants_that() {
        let is_virtual = |name, endpoint, chosen| {
            matches!(url_style(name, endpoint, chosen), UrlStyle::VirtualHost)
        };
        assert!(is_virtual("a", None, None) && !is_virtual("a.b", None, None));
        assert!(is_virtual("a", Some("https://oss-cn-beijing.aliyuncs.com"), None));
        assert!(!is_virtual("a", Some("https://s3.example.org"), None));
        assert!(is_virtual("a", Some("https://s3.example.org"), Some("virtual")));
    }
}
