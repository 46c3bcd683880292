//! Who logs in, with what, and why that can fail.

pub const PASSWORD_VARIABLE: &str = "OAI_STATIC_PASSWORD";

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub host: String,
    pub port: Option<u16>,
    pub user: Option<String>,
}

/// It has no `Debug`, so that a password cannot end up in a message.
#[derive(Clone, Default)]
pub struct Login {
    pub password: Option<String>,
    /// The fingerprint of a new server's key, which the user has accepted.
    pub server_key: Option<String>,
    /// Nobody is watching the terminal, so nothing may be asked there.
    pub is_unattended: bool,
}

impl Login {
    /// CI gives a secret that is not set as an empty one.
    pub fn password(&self) -> Option<String> {
        let of_environment = || std::env::var(PASSWORD_VARIABLE).ok();
        self.password.clone().or_else(of_environment).filter(|text| !text.is_empty())
    }
}

/// Why no connection came about.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// In the words of the system, of `ssh` or of the server.
    Unreachable(String),
    NoPassword,
    WrongPassword,
    /// `ssh` has never seen the key with this fingerprint.
    NewKey(String),
    /// Something other than SFTP came first.
    Greeting,
    NoReplacing,
    NoTls,
    /// The certificate is for these names.
    OtherName(Vec<String>),
    Certificate(String),
}
