//! Says why a server could not be reached or written to, and what to do.

use super::address::ServerAddress;
use crate::model::problem::{Problem, Remedy, Topic};
use crate::plumbing::remote::{Fault, PASSWORD_VARIABLE, Refusal};

fn topic(server: &ServerAddress) -> Topic {
    if server.is_ftp { Topic::Ftps } else { Topic::Sftp }
}

pub fn cannot_connect(server: &ServerAddress, refusal: Refusal) -> Problem {
    let problem = |reason: &str, fix: &str| {
        Problem::error(topic(server), format!("cannot connect to {server}: {reason}"), fix)
    };
    let give_password = format!(
        "Take the user and the password from your host's welcome mail. A terminal asks for the \
         password; elsewhere, set {PASSWORD_VARIABLE}."
    );
    match refusal {
        Refusal::Unreachable(said) if server.is_ftp => problem(
            &said,
            "Check the server's name and port, and that your network lets FTP through.",
        ),
        Refusal::Unreachable(said) => problem(
            &said,
            "Check that the `sftp` command can log in there. In CI, the job needs the server's \
             line in known_hosts, and the private key or the password.",
        ),
        Refusal::NoPassword => {
            problem("it needs a password", &give_password).ended_by(Remedy::GivePassword)
        }
        Refusal::WrongPassword => problem("the password is wrong, or the user", &give_password)
            .ended_by(Remedy::GivePassword),
        Refusal::NewKey(key) => problem(
            &format!("this computer does not know the server's key yet, which is {key}"),
            "Log in there once with the `sftp` command, and accept the key if your host names the \
             same. In CI, the job needs the server's line in known_hosts.",
        )
        .ended_by(Remedy::AcceptServerKey(key)),
        Refusal::Greeting => problem(
            "the account's shell prints a greeting before SFTP begins",
            "On the server, take out what prints it, usually in ~/.bashrc or ~/.profile.",
        ),
        Refusal::NoReplacing if server.is_ftp => problem(
            "the server cannot replace a file in one step, so harvesters could get half of one",
            "Nothing was changed. Ask your host to allow renaming over a file, or for SFTP.",
        ),
        Refusal::NoReplacing => problem(
            "the server lacks the SFTP extension posix-rename, so it cannot replace a file in one \
             step",
            "Ask your host for it, and whether the account is read-only. Until then, build into a \
             folder and copy that with rsync, as the manual's page on publishing shows.",
        ),
        Refusal::NoTls => problem(
            "the server offers no current TLS, and without it anyone could read the password",
            "Ask your host for \"FTP with explicit TLS\", usually on port 21, or for SFTP.",
        ),
        Refusal::OtherName(names) => {
            let host = &server.account.host;
            let fix = match names.iter().find(|name| !name.starts_with('*')) {
                Some(name) => format!(
                    "That is usual on shared hosting. If the name is your host's, write {name} in \
                     the place of {host}."
                ),
                None => "Your host's welcome mail has a name for the server that fits.".into(),
            };
            problem(&format!("its certificate is for {}, not {host}", names.join(", ")), &fix)
        }
        Refusal::Certificate(reason) => problem(
            &format!("its certificate is not valid: {reason}"),
            "Ask your host for a valid one, or use SFTP. If your institution signs its own, add \
             its authority to this computer's.",
        ),
    }
}

/// `action` is such as "write".
pub fn cannot(server: &ServerAddress, action: &str, path: &str, fault: Fault) -> Problem {
    let (reason, fix) = match fault {
        Fault::Missing(said) | Fault::Denied(said) => (
            format!("the server denies permission, or has no such folder (it says {said:?})"),
            "Check the path, and that this account may write there. In a chroot, the path begins \
             at the account's own top folder. A path that begins with /~/ is in its home.",
        ),
        Fault::Full(said) => (
            format!(
                "most likely the server's disk is full or the quota is used up (it says {said:?})"
            ),
            "A quota may count bytes or files. Free some space there, and run the command again: \
             it goes on where it stopped.",
        ),
        Fault::Lost => (
            "the connection to the server was lost".into(),
            "Run the command again: it goes on where it stopped.",
        ),
        Fault::Other(said) => (said, "Check the path, and run the command again."),
    };
    let site = server.to_string();
    let cause = format!("cannot {action} {}/{path}: {reason}", site.trim_end_matches('/'));
    Problem::error(topic(server), cause, fix)
}
