//! A site in an S3-compatible bucket, reached by the usual `AWS_*` variables.

use super::{Origin, Store};
use crate::model::problem::{Problem, Topic};
use crate::model::site::{SiteFile, paths};
use crate::pipeline::ledger::History;
use crate::plumbing::http::{Client, HttpRequest, Reply};
use rusty_s3::actions::ListObjectsV2;
use rusty_s3::{Credentials, S3Action, UrlStyle};
use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

const SIGNATURE_LIFE: Duration = Duration::from_secs(3600);

pub struct Bucket {
    bucket: rusty_s3::Bucket,
    credentials: Credentials,
    /// Empty, or with a closing slash.
    prefix: String,
    client: Client,
    /// The size of each object, once they have been listed.
    listing: OnceLock<HashMap<String, Option<u64>>>,
}

fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
}

impl Bucket {
    /// `address` is what follows `s3://`.
    pub fn from_environment(address: &str) -> Result<Self, Problem> {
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
        let style = if custom.is_some() || name.contains('.') {
            UrlStyle::Path
        } else {
            UrlStyle::VirtualHost
        };
        let endpoint = custom.unwrap_or(format!("https://s3.{region}.amazonaws.com"));
        let is_name = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        let bucket = endpoint
            .parse()
            .ok()
            .filter(|_| is_name)
            .and_then(|url| rusty_s3::Bucket::new(url, style, name.to_owned(), region).ok());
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
        Ok(Self { bucket, credentials, prefix, client: Client::new(), listing: OnceLock::new() })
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
        let text = String::from_utf8_lossy(&reply.body[..reply.body.len().min(1000)]);
        let code = text
            .split_once("<Code>")
            .and_then(|(_, rest)| rest.split('<').next())
            .filter(|_| reply.status >= 300)
            .unwrap_or_default();
        if expected.contains(&reply.status) && code != "NoSuchBucket" {
            return Ok(reply);
        }
        let fix = match reply.status {
            301 | 307 | 400 | 404 => "Check the bucket's name, AWS_REGION and AWS_ENDPOINT_URL.",
            401 | 403 => {
                "Check the keys. They need s3:ListBucket, s3:GetObject, s3:PutObject and \
                 s3:DeleteObject."
            }
            _ => "Run the command again: it goes on where it stopped.",
        };
        Err(failure(format!("HTTP {} {code}", reply.status), fix))
    }

    fn upload(&self, path: &str, bytes: &[u8], only_if_new: bool) -> Result<Reply, Problem> {
        let key = self.key(path);
        let mut headers =
            vec![("content-type", paths::content_type(path)), ("cache-control", "no-cache")];
        headers.extend(only_if_new.then_some(("if-none-match", "*")));
        let mut action = self.bucket.put_object(Some(&self.credentials), &key);
        headers.iter().for_each(|&(name, value)| action.headers_mut().insert(name, value));
        let request = HttpRequest {
            method: "PUT",
            url: action.sign(SIGNATURE_LIFE).as_str().to_owned(),
            headers,
            body: bytes,
        };
        self.send(&request, path, if only_if_new { &[200, 409, 412, 501] } else { &[200] })
    }

    fn sizes(&self) -> Result<HashMap<String, Option<u64>>, Problem> {
        let mut sizes = HashMap::new();
        for start in
            [self.key(&format!("{}/", paths::DATA)), self.key(&format!("{}/", paths::HOSTS))]
        {
            let mut action = self.bucket.list_objects_v2(Some(&self.credentials));
            action.with_prefix(start);
            loop {
                let reply =
                    self.send(&HttpRequest::get(action.sign(SIGNATURE_LIFE).as_str()), "", &[200])?;
                let unreadable = |error| {
                    Problem::error(
                        Topic::Bucket,
                        format!("the listing of {} cannot be read: {error}", self.address()),
                        "Check AWS_ENDPOINT_URL.",
                    )
                };
                let listing = ListObjectsV2::parse_response(&String::from_utf8_lossy(&reply.body))
                    .map_err(unreadable)?;
                sizes.extend(listing.contents.into_iter().map(|object| (object.key, object.size)));
                let Some(token) = listing.next_continuation_token else { break };
                action.with_continuation_token(token);
            }
        }
        Ok(sizes)
    }

    fn overtaken(&self) -> Problem {
        let fix = format!(
            "Let one job deploy at a time. When the other has ended, build again with `--previous \
             {}`, and deploy that.",
            self.address()
        );
        Problem::error(
            Topic::DeployRefused,
            format!("another deploy to {} is running", self.address()),
            fix,
        )
    }
}

impl Origin for Bucket {
    fn address(&self) -> String {
        format!("s3://{}/{}", self.bucket.name(), self.prefix).trim_end_matches('/').to_owned()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let url =
            self.bucket.get_object(Some(&self.credentials), &self.key(path)).sign(SIGNATURE_LIFE);
        let reply = self.send(&HttpRequest::get(url.as_str()), path, &[200, 404])?;
        Ok((reply.status == 200).then_some(reply.body))
    }
}

impl Store for Bucket {
    fn put(&self, path: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.upload(path, bytes, false).map(drop)
    }

    fn remove(&self, path: &str) -> Result<(), Problem> {
        let url = self
            .bucket
            .delete_object(Some(&self.credentials), &self.key(path))
            .sign(SIGNATURE_LIFE);
        self.send(
            &HttpRequest { method: "DELETE", ..HttpRequest::get(url.as_str()) },
            path,
            &[200, 204, 404],
        )
        .map(drop)
    }

    fn has(&self, path: &str) -> bool {
        self.listing.get().is_some_and(|sizes| sizes.contains_key(&self.key(path)))
    }

    /// The ledgers say what each object holds, and the listing shows that it is still there.
    fn lacking<'a>(
        &self,
        files: &'a [SiteFile],
        live: &History,
    ) -> Result<Vec<&'a SiteFile>, Problem> {
        let listed = self.sizes()?;
        let sizes = self.listing.get_or_init(|| listed);
        let mut lacking = Vec::new();
        for file in files {
            let said: Vec<_> = live
                .both()
                .filter_map(|ledger| SiteFile::find(&ledger.files, &file.path))
                .collect();
            let is_there = match file.path.contains('/') {
                true => {
                    !said.is_empty()
                        && said.iter().all(|old| *old == file)
                        && sizes.get(&self.key(&file.path)) == Some(&Some(file.size))
                }
                false => self.read(&file.path)?.is_some_and(|bytes| file.is(&bytes)),
            };
            lacking.extend((!is_there).then_some(file));
        }
        Ok(lacking)
    }

    fn claim(&self, pending: &[u8], live: &History) -> Result<(), Problem> {
        let unchanged = |path, known: &Option<_>| {
            if self.ledger(path)? == *known { Ok(()) } else { Err(self.overtaken()) }
        };
        // Some stores ignore the condition below, so look first as well.
        unchanged(paths::PENDING, &live.pending)?;
        match self.upload(paths::PENDING, pending, live.pending.is_none())?.status {
            200 => {}
            501 => self.put(paths::PENDING, pending)?,
            // A retry can meet its own first attempt.
            _ => self.check_claim(pending)?,
        }
        unchanged(paths::LEDGER, &live.ledger).inspect_err(|_| drop(self.remove(paths::PENDING)))
    }

    fn check_claim(&self, pending: &[u8]) -> Result<(), Problem> {
        if self.read(paths::PENDING)?.as_deref() == Some(pending) {
            Ok(())
        } else {
            Err(self.overtaken())
        }
    }

    fn parallelism(&self) -> usize {
        16
    }
}
