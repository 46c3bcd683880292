//! What a folder, an `http(s)://` address or an `s3://` address stands for.

use super::bucket::Bucket;
use super::{Folder, Origin, Store};
use crate::model::problem::{Problem, Topic};
use crate::model::site::paths;
use crate::pipeline::ledger::History;
use crate::plumbing::http::{Client, HttpRequest};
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
        let reply = self
            .client
            .send_with_retries(&HttpRequest::get(&url).header("cache-control", "no-cache"))
            .map_err(unreachable)?;
        match reply.status {
            200 => Ok(Some(reply.body)),
            404 | 410 => Ok(None),
            // A public bucket says 403 for a missing key. That is believed only of the file that is
            // usually missing.
            403 if path == paths::PENDING => Ok(None),
            status => Err(unreachable(format!("HTTP {status}"))),
        }
    }
}

pub fn is_remote(address: &str) -> bool {
    address.contains("://")
}

pub fn origin(address: &str) -> Result<Box<dyn Origin>, Problem> {
    match address.split_once("://") {
        Some(("http" | "https", _)) => {
            Ok(Box::new(Website { base: address.to_owned(), client: Client::new() }))
        }
        _ => Ok(store(address, false)?),
    }
}

pub fn store(address: &str, for_writing: bool) -> Result<Box<dyn Store>, Problem> {
    match address.split_once("://") {
        Some(("s3", rest)) => Ok(Box::new(Bucket::from_environment(rest)?)),
        Some(_) => {
            let fix = "Name a folder or s3://bucket/prefix. For a web server, run `deploy --check \
                       URL` and copy with rsync.";
            Err(Problem::error(
                Topic::Address,
                format!("{address} is neither a folder nor a bucket"),
                fix,
            ))
        }
        None => {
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
        History { ledger: site.ledger(name)?, pending: None }
    };
    if history.base().is_none() && !first_build {
        let fix = "Check the address. If nothing has been published there yet, build once with \
                   --first-build.";
        return Err(Problem::error(
            Topic::Ledger,
            format!("the ledger is missing: there is none at {address}"),
            fix,
        ));
    }
    Ok(history)
}
