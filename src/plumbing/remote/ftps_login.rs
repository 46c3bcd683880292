//! Opens one FTP connection with explicit TLS. The password is sent only once the certificate has
//! been checked.

use super::{Account, Refusal};
use crate::plumbing::pattern::pattern;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::CertificateDer;
use rustls::{CertificateError, ClientConfig, RootCertStore, SupportedProtocolVersion, version};
use std::io;
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;
use suppaftp::types::FileType;
use suppaftp::{FtpError, Mode, RustlsConnector, RustlsFtpStream, Status};

const TO_CONNECT: Duration = Duration::from_secs(20);
/// How long the server may be silent.
const TO_ANSWER: Duration = Duration::from_secs(60);

pub struct Dialler {
    account: Account,
    authorities: Arc<RootCertStore>,
    tls: &'static SupportedProtocolVersion,
}

fn socket(address: SocketAddr) -> io::Result<TcpStream> {
    let socket = TcpStream::connect_timeout(&address, TO_CONNECT)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(TO_ANSWER))?;
    socket.set_write_timeout(Some(TO_ANSWER))?;
    Ok(socket)
}

/// The server's reply, or else what the system says.
pub fn words_of(error: &FtpError) -> String {
    let FtpError::UnexpectedResponse(reply) = error else { return error.to_string() };
    let text = String::from_utf8_lossy(&reply.body).replace(char::is_control, " ");
    text.split_whitespace().take(60).collect::<Vec<_>>().join(" ")
}

fn certificate_error(error: &FtpError) -> Option<&CertificateError> {
    let FtpError::ConnectionError(error) = error else { return None };
    match error.get_ref()?.downcast_ref()? {
        rustls::Error::InvalidCertificate(error) => Some(error),
        _ => None,
    }
}

fn refusal_of_certificate(error: &CertificateError) -> Refusal {
    match error {
        CertificateError::NotValidForNameContext { presented, .. } => {
            // They come as `DnsName("x.org")`.
            let name = |one: &String| Some(pattern!(r#"\("?([^")]+)"#).captures(one)?[1].into());
            Refusal::OtherName(presented.iter().filter_map(name).collect())
        }
        CertificateError::UnknownIssuer | CertificateError::Other(_) => Refusal::Certificate(
            "it is not signed by an authority that this computer trusts".into(),
        ),
        other => Refusal::Certificate(other.to_string()),
    }
}

impl Dialler {
    /// It also gives a first connection, on which nobody is logged in yet.
    ///
    /// Many servers demand that each transfer resumes this connection's TLS session. TLS 1.2 can do
    /// that as often as need be. In 1.3 each time costs a ticket, and ProFTPD sends no new one
    /// after an upload. So 1.3 is only for a server that has nothing else.
    pub fn new(
        account: &Account,
        authorities: Vec<CertificateDer<'static>>,
    ) -> Result<(Self, RustlsFtpStream), Refusal> {
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(authorities);
        let mut dialler =
            Self { account: account.clone(), authorities: store.into(), tls: &version::TLS12 };
        let first = match dialler.dial() {
            Err(Refusal::NoTls) => {
                dialler.tls = &version::TLS13;
                dialler.dial()
            }
            outcome => outcome,
        };
        Ok((dialler, first?))
    }

    pub fn uses_tickets(&self) -> bool {
        self.tls == &version::TLS13
    }

    pub fn dial(&self) -> Result<RustlsFtpStream, Refusal> {
        let Account { host, port, .. } = &self.account;
        let mut line = Err(io::ErrorKind::NotFound.into());
        let unreachable = |error: io::Error| Refusal::Unreachable(error.to_string());
        for address in (&**host, port.unwrap_or(21)).to_socket_addrs().map_err(unreachable)? {
            line = line.or_else(|_| socket(address));
        }
        let line = line.map_err(unreachable)?;
        let is_ipv6 = line.peer_addr().is_ok_and(|address| address.is_ipv6());
        let mut plain = RustlsFtpStream::connect_with_stream(line)
            .map_err(|error| Refusal::Unreachable(words_of(&error)))?
            .passive_stream_builder(|address| socket(address).map_err(FtpError::ConnectionError));
        plain.set_mode(if is_ipv6 { Mode::ExtendedPassive } else { Mode::Passive });
        // Transfers go to the server itself, whichever address it names for them.
        plain.set_passive_nat_workaround(true);
        // Each connection has its own memory of sessions, since it must resume its own.
        let settings = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_protocol_versions(&[self.tls])
            .map_err(|_| Refusal::NoTls)?
            .with_root_certificates(self.authorities.clone())
            .with_no_client_auth();
        let secured = plain.into_secure(RustlsConnector::from(Arc::new(settings)), host);
        secured.map_err(|error| {
            certificate_error(&error).map_or(Refusal::NoTls, refusal_of_certificate)
        })
    }

    pub fn log_in(&self, line: &mut RustlsFtpStream, password: &str) -> Result<(), Refusal> {
        let user = self.account.user.as_deref().unwrap_or_default();
        let ready = line.login(user, password).and_then(|()| line.transfer_type(FileType::Binary));
        ready.map_err(|error| {
            let said = words_of(&error);
            // ProFTPD has one code for a wrong password and for too many connections.
            let is_full = pattern!(r"(?i)maximum|too many").is_match(&said);
            match error {
                FtpError::UnexpectedResponse(reply)
                    if reply.status == Status::NotLoggedIn && !is_full =>
                {
                    Refusal::WrongPassword
                }
                _ => Refusal::Unreachable(said),
            }
        })
    }
}
