//! Starts the system's `ssh`, and answers what it asks. It takes a password only from a terminal or
//! from a program that it runs, so it is told to run this program again.

use super::{Account, Login, PASSWORD_VARIABLE, Refusal};
use crate::plumbing::pattern::pattern;
use std::process::Stdio;
use tokio::process::Command;

/// What the `sftp` command sets too, and compression, since ledgers and pages shrink to a fifth.
const OPTIONS: [&str; 8] = [
    "ForwardX11=no",
    "ForwardAgent=no",
    "PermitLocalCommand=no",
    "ClearAllForwardings=yes",
    "RequestTTY=no",
    "Compression=yes",
    "ServerAliveInterval=10",
    "ConnectTimeout=30",
];
/// It is set when this program is run by `ssh`, and holds the fingerprint that may be accepted.
const ACCEPTED_KEY: &str = "OAI_STATIC_ANSWERS_SSH";
const GAVE_PASSWORD: &str = "(a password was given)";
const NEW_KEY: &str = "(a new key was refused)";

pub fn command(account: &Account, login: &Login) -> Command {
    let mut ssh = Command::new("ssh");
    ssh.args(OPTIONS.map(|option| format!("-o{option}")));
    let password = login.password();
    if (password.is_some() || login.is_unattended)
        && let Ok(this_program) = std::env::current_exe()
    {
        ssh.env("SSH_ASKPASS", this_program).env("SSH_ASKPASS_REQUIRE", "force");
        ssh.env(ACCEPTED_KEY, login.server_key.as_deref().unwrap_or("none"));
        // Hosts lock an account out after a few wrong tries.
        ssh.arg(format!("-oNumberOfPasswordPrompts={}", u8::from(password.is_some())));
        ssh.env(PASSWORD_VARIABLE, password.unwrap_or_default());
    }
    ssh.args(account.user.iter().flat_map(|user| ["-l", user]));
    ssh.args(account.port.map(|port| format!("-p{port}")));
    ssh.args(["-s", "--", &account.host, "sftp"]);
    ssh.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    ssh
}

fn fingerprint_in(text: &str) -> Option<&str> {
    Some(pattern!(r"SHA256:[A-Za-z0-9+/]{43}").find(text)?.as_str())
}

/// If `ssh` has run this program to ask something, it gives the answer to print. What it notes on
/// the way goes to where `ssh` writes its own errors.
pub fn answer_for_ssh(question: &str) -> Option<String> {
    let accepted = std::env::var(ACCEPTED_KEY).ok()?;
    if question.contains("(yes/no") {
        let offered = fingerprint_in(question).unwrap_or_default();
        if offered == accepted {
            return Some("yes".into());
        }
        eprintln!("{NEW_KEY} {offered}");
        return Some("no".into());
    }
    // A key's passphrase is not the server's password.
    if question.contains("passphrase") {
        return Some(String::new());
    }
    eprintln!("{GAVE_PASSWORD}");
    Login::default().password().or(Some(String::new()))
}

/// From what `ssh` has said before it ended.
pub fn refusal(said: &str) -> Refusal {
    let new_key = said.split_once(NEW_KEY).and_then(|(_, rest)| fingerprint_in(rest));
    if let Some(key) = new_key {
        return Refusal::NewKey(key.into());
    }
    let was_given = said.contains(GAVE_PASSWORD) || said.contains("please try again");
    if was_given && said.contains("Permission denied") {
        return Refusal::WrongPassword;
    }
    if pattern!(r"Permission denied \([^)]*(?:password|keyboard-interactive)").is_match(said) {
        return Refusal::NoPassword;
    }
    let said = said.replace(GAVE_PASSWORD, "");
    Refusal::Unreachable(said.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_called_wrong_only_if_one_was_given() {
        let denied = "a@x.org: Permission denied (publickey,password).";
        assert_eq!(refusal(denied), Refusal::NoPassword);
        assert_eq!(refusal(&format!("{GAVE_PASSWORD}\n{denied}")), Refusal::WrongPassword);
        let keys_only = "Permission denied (publickey).";
        assert_eq!(refusal(keys_only), Refusal::Unreachable(keys_only.into()));
    }
}
