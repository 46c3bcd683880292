//! The form for the target, which is tried before it is saved.

use super::refusal::refusal;
use crate::model::problem::Result;
use crate::model::site::paths;
use crate::pipeline::run::Setup;
use crate::pipeline::store::address::{ServerAddress, refuse_password};
use crate::pipeline::store::location::{self, Purpose};
use crate::plumbing::remote::{Account, Login};
use crate::review::preview::desk::Desk;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Ftps,
    Sftp,
    Folder,
    S3,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    kind: Kind,
    /// With its port, if that is not the usual one. For a bucket, its name.
    server: String,
    user: String,
    folder: String,
    php: bool,
    #[serde(skip_serializing)]
    password: String,
    #[serde(skip_serializing)]
    server_key: Option<String>,
}

impl Form {
    /// Without a target, it proposes what shared hosting needs.
    pub fn of(target: Option<&str>, php: bool) -> Self {
        // An address with a password is not shown.
        let Some(target) = target.filter(|own| refuse_password(own).is_ok()) else {
            return Self { php: true, ..Self::default() };
        };
        let form = Self { php, ..Self::default() };
        if let Some(rest) = target.strip_prefix("s3://") {
            let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
            return Self { kind: Kind::S3, server: bucket.into(), folder: prefix.into(), ..form };
        }
        let Ok(ServerAddress { is_ftp, account, root }) = ServerAddress::parse(target) else {
            return Self { kind: Kind::Folder, folder: target.into(), ..form };
        };
        let Account { host, port, user } = account;
        Self {
            kind: if is_ftp { Kind::Ftps } else { Kind::Sftp },
            server: port.map_or(host.clone(), |port| format!("{host}:{port}")),
            user: user.unwrap_or_default(),
            folder: root.trim_start_matches("./").into(),
            ..form
        }
    }

    fn address(&self) -> Result<String> {
        let (user, folder) = (self.user.trim(), self.folder.trim());
        // A welcome mail may give the server as an address.
        let server =
            self.server.trim().rsplit("://").next().unwrap_or_default().trim_end_matches('/');
        if folder.is_empty() {
            return Err(refusal(
                "the folder is missing",
                "Give the feed one of its own, such as oai.",
            ));
        }
        match self.kind {
            Kind::Folder => return Ok(folder.into()),
            Kind::S3 => return Ok(format!("s3://{server}/{}", folder.trim_matches('/'))),
            Kind::Ftps | Kind::Sftp => {}
        }
        let named = ServerAddress::parse(&format!("sftp://{server}/")).ok();
        let Some(named) = named.filter(|_| !server.contains(['@', '/']) && !user.is_empty()) else {
            let fix = "Give the server's name alone, such as ftp.example.org, and the user below.";
            return Err(refusal("the server or the user is missing, or cannot be read", fix));
        };
        let in_home = format!("./{}", folder.trim_start_matches("~/").trim_start_matches("./"));
        let server = ServerAddress {
            is_ftp: self.kind == Kind::Ftps,
            account: Account { user: Some(user.into()), ..named.account },
            root: if folder.starts_with('/') { folder.into() } else { in_home },
        };
        Ok(server.to_string())
    }
}

impl Desk {
    /// Logs in, and writes a file and removes it again. It gives the target's address, and whether
    /// PHP is to answer there.
    pub fn try_target(&mut self, form: &Form) -> Result<(String, bool)> {
        let address = form.address()?;
        let known = self.state.login_for(&address);
        let login = Login {
            password: Some(form.password.clone()).filter(|own| !own.is_empty()).or(known.password),
            server_key: form.server_key.clone(),
            is_unattended: true,
        };
        let resolved = location::resolved(&address, &Setup::path(&self.options));
        let store = location::store(&resolved, Purpose::Publishing, &login)?;
        store.history()?;
        let trial = paths::JOB.path(&[&"f".repeat(16)]).text;
        store.put(&trial, b"{}").and_then(|()| store.remove(&trial))?;
        self.state.login = ServerAddress::parse(&address).ok().map(|server| (server, login));
        Ok((address, form.php && form.kind != Kind::S3))
    }
}
