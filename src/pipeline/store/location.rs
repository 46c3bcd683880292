//! What a folder, or an `http(s)://`, `s3://`, `sftp://` or `ftps://` address stands for.

use super::address::{in_home, is_mistyped, nowhere, refuse_password};
use super::bucket::Bucket;
use super::remote::Remote;
use super::server::Server;
use super::{Folder, Origin, Store};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::pipeline::ledger::History;
use crate::plumbing::http::{Client, HttpRequest};
use crate::plumbing::pattern::pattern;
use crate::plumbing::remote::Login;
use std::path::Path;

/// A live endpoint, whose host serves the ledger beside it.
struct Website {
    base: String,
    client: Client,
}

impl Origin for Website {
    fn address(&self) -> String {
        self.base.clone()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let url = format!("{}/{path}", self.base.trim_end_matches('/'));
        let unreachable = |reason| {
            let fix = "Check the address and the server, and run the command again. Without the \
                       ledger, changes cannot be told from what is live.";
            Problem::error(
                Topic::Ledger,
                format!("the ledger at {url} is unreachable: {reason}"),
                fix,
            )
        };
        let reply =
            self.client.send_with_retries(&HttpRequest::past_caches(&url)).map_err(unreachable)?;
        match reply.status {
            200 => Ok(Some(reply.body)),
            404 | 410 => Ok(None),
            // A public bucket says 403 for a missing key. That is believed only of the file that is
            // usually missing.
            403 if path == paths::PENDING => Ok(None),
            status => Err(unreachable(format!("HTTP {status}"))),
        }
    }

    /// Edge functions list nothing.
    fn jobs(&self) -> Vec<String> {
        let url = format!("{}/{}", self.base.trim_end_matches('/'), paths::JOBS_FOLDER);
        let reply = self.client.send(&HttpRequest::past_caches(&url)).ok();
        let listing =
            reply.filter(|reply| reply.status == 200).map(|reply| reply.body).unwrap_or_default();
        let listing = String::from_utf8_lossy(&listing);
        let names = pattern!(r#"href="([0-9a-f]{16})\.json""#).captures_iter(&listing);
        names.map(|found| found[1].to_owned()).collect()
    }

    fn clock_ahead(&self) -> i64 {
        self.client.clock_ahead()
    }
}

pub fn is_remote(address: &str) -> bool {
    address.contains("://")
}

/// The address with a folder's path made whole. A relative one lies beside this file.
pub fn resolved(address: &str, beside: &Path) -> String {
    match in_home(address) {
        Some(folder) => folder.display().to_string(),
        None if is_mistyped(address) => address.into(),
        None => beside.with_file_name(address).display().to_string(),
    }
}

pub fn origin(address: &str) -> Result<Box<dyn Origin>, Problem> {
    match address.split_once("://") {
        Some(("http" | "https", _)) => {
            Ok(Box::new(Website { base: address.to_owned(), client: Client::new() }))
        }
        _ => Ok(store(address, Purpose::Reading, &Login::default())?),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Reading,
    /// Copies a built site as it is.
    Deploying,
    /// May keep the ledger in whatever form costs least.
    Publishing,
}

pub fn store(address: &str, purpose: Purpose, login: &Login) -> Result<Box<dyn Store>, Problem> {
    refuse_password(address)?;
    let address = &resolved(address, Path::new(""));
    let for_writing = purpose != Purpose::Reading;
    match address.split_once("://") {
        Some(("s3", rest)) => Ok(Box::new(Remote::new(Bucket::from_environment(
            rest,
            purpose == Purpose::Publishing,
        )?))),
        Some(("sftp" | "ftps", _)) => {
            Ok(Box::new(Remote::new(Server::connect(address, for_writing, login)?)))
        }
        _ if is_remote(address) || is_mistyped(address) => Err(nowhere(address)),
        _ => {
            let mut folder = Folder::new(Path::new(address));
            if for_writing {
                folder.lock()?;
            }
            Ok(Box::new(folder))
        }
    }
}

/// A ledger's own address split into its site's and its name; a site's address is kept.
pub fn site_and_ledger(address: &str) -> (&str, &str) {
    let names_file =
        address.ends_with(".jsonl") || (!is_remote(address) && Path::new(address).is_file());
    match address.rsplit_once(['/', std::path::MAIN_SEPARATOR]) {
        _ if !names_file => (address, paths::LEDGER),
        Some(("", name)) => ("/", name),
        Some(parts) => parts,
        None => (".", address),
    }
}

/// The past that `--previous` names.
pub fn previous(address: &str, first_build: bool) -> Result<History, Problem> {
    let (site, name) = site_and_ledger(address);
    let site = origin(site)?;
    let history = if name == paths::LEDGER {
        site.history()?
    } else {
        History {
            ledger: site.ledger(name)?,
            clock_ahead: site.clock_ahead(),
            ..History::default()
        }
    };
    if history.base().is_none() && !first_build {
        return Err(missing_ledger(address));
    }
    Ok(history)
}

pub fn missing_ledger(address: &str) -> Problem {
    let fix = "Check the address. If nothing has been published there yet, run the command once \
               with --first-build.";
    Problem::error(Topic::Ledger, format!("the ledger is missing: there is none at {address}"), fix)
}
