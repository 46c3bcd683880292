//! Reads the address of a server, and refuses what only looks like a folder.

use crate::model::problem::{Problem, Topic, quoted};
use crate::plumbing::pattern::pattern;
use crate::plumbing::remote::{Account, PASSWORD_VARIABLE};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

pub const KINDS_OF_TARGET: &str =
    "a folder, ftps://user@host/path, sftp://user@host/path or s3://bucket/prefix";

#[derive(Clone, Debug, PartialEq)]
pub struct ServerAddress {
    pub is_ftp: bool,
    pub account: Account,
    /// Absolute, or else it begins with `.` for the account's home.
    pub root: String,
}

fn mistake(cause: impl Into<String>, fix: impl Into<String>) -> Problem {
    Problem::error(Topic::Address, cause, fix)
}

/// It comes before any message that would repeat the address.
pub fn refuse_password(address: &str) -> Result<(), Problem> {
    let has_port = pattern!(r"^\w+:/+[^/:]*:\d+(?:/|$)").is_match(address);
    if has_port || !pattern!(r"(?s)^\w+:/+[^/:\[]*:.*@").is_match(address) {
        return Ok(());
    }
    let fix = format!(
        "Leave it out, as in ftps://user@host/path. You are asked for it; in CI, set the secret \
         {PASSWORD_VARIABLE}. If the address was shared, change the password."
    );
    Err(mistake("the address holds a password, which others could then read", fix))
}

pub fn nowhere(address: &str) -> Problem {
    if let Some(rest) = address.strip_prefix("ftp://") {
        let cause = "plain FTP would send the password for anyone on the way to read";
        return mistake(cause, format!("Write ftps://{rest}, which is the same server with TLS."));
    }
    let cause = format!("{address} is nowhere that a site can be put");
    mistake(cause, format!("Name {KINDS_OF_TARGET}. For a folder of just that name, put ./ first."))
}

/// Such as `sftp:/…`, rsync's `user@host:…` or `~other/…`. A drive's name has only one letter.
pub fn is_mistyped(path: &str) -> bool {
    pattern!(r"^(?:[\w.@+-]{2,}:|[^/\\]+@[\w.-]+(?:/|$)|(?i:s?ftps?|s3|https?)//|~)").is_match(path)
}

/// A shell would put the home in the place of a `~`, but the configuration has no shell.
pub fn in_home(path: &str) -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(Path::new(path).strip_prefix("~").ok()?))
}

impl ServerAddress {
    pub fn parse(address: &str) -> Result<Self, Problem> {
        refuse_password(address)?;
        let is_ftp = address.starts_with("ftps:");
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let is_whole = |url: &url::Url| {
            let has_more = url.query().is_some() || url.fragment().is_some();
            let has_user = !is_ftp || !url.username().is_empty();
            // A line break would begin another command.
            let is_text = !decoded(url.as_str()).contains(char::is_control);
            url.has_host() && !url.path().is_empty() && has_user && is_text && !has_more
        };
        let url = url::Url::parse(address).ok().filter(is_whole).ok_or_else(|| {
            let scheme = if is_ftp { "ftps" } else { "sftp" };
            let fix = format!(
                "Write {scheme}://user@host/var/www/oai, or {scheme}://user@host:2222/~/\
                 public_html/oai for another port and a folder in your home."
            );
            mistake(format!("the address {} cannot be read", quoted(address)), fix)
        })?;
        let account = Account {
            host: url.host_str().unwrap_or_default().trim_matches(['[', ']']).into(),
            port: url.port(),
            user: Some(decoded(url.username())).filter(|user| !user.is_empty()),
        };
        let path = decoded(url.path());
        let root = match path.trim_end_matches('/') {
            "/~" => ".".into(),
            path => path.strip_prefix("/~/").map_or(path.into(), |rest| format!("./{rest}")),
        };
        Ok(Self { is_ftp, account, root })
    }
}

impl std::fmt::Display for ServerAddress {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        const IN_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'?').add(b'#');
        const IN_USER: &AsciiSet = &IN_PATH.add(b'/').add(b':').add(b'\\');
        let Account { host, port, user } = &self.account;
        write!(out, "{}://", if self.is_ftp { "ftps" } else { "sftp" })?;
        if let Some(user) = user {
            write!(out, "{}@", utf8_percent_encode(user, IN_USER))?;
        }
        if host.contains(':') { write!(out, "[{host}]") } else { write!(out, "{host}") }?;
        if let Some(port) = port {
            write!(out, ":{port}")?;
        }
        let path =
            self.root.strip_prefix('.').map_or(self.root.clone(), |rest| format!("/~{rest}"));
        write!(out, "{}", utf8_percent_encode(if path.is_empty() { "/" } else { &path }, IN_PATH))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_written_as_it_was_read() {
        for text in ["ftps://web@x.org@ftp.x.org/a%20b", "sftp://[::1]:22/~/a@b", "ftps://a@b/"] {
            assert_eq!(ServerAddress::parse(text).unwrap().to_string(), text);
        }
        for text in ["ftps://x.org/a", "ftps://a@x.org", "ftps://a@x.org/a%0D%0ADELE%20b"] {
            assert!(ServerAddress::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_password_is_found_whatever_it_holds() {
        for text in ["ftp://a:b@c/d", "sftp://a:b/#?@c/d", "ftps://a@b.org:c@d/e", "sftp:/a:b@c"] {
            assert!(refuse_password(text).is_err(), "{text}");
        }
        for text in ["sftp://a@b:22/c@d", "C:/a@b", "s3://a/b:c@d"] {
            assert!(refuse_password(text).is_ok(), "{text}");
        }
    }

    #[test]
    fn only_what_looks_like_a_server_is_no_folder() {
        let mistyped = ["sftp:/a@b/c", "a@b.org:www", "a@b.org/www", "ftps//a/b", "~ann/www"];
        assert!(mistyped.into_iter().all(is_mistyped));
        assert!(!["C:\\www", "../www", "/a:b", "./sftp:", "www/a@b"].into_iter().any(is_mistyped));
    }
}
