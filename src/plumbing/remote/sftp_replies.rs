//! Passes an SFTP server's replies on to the client library, which would drop the connection
//! without a reason at anything that it does not expect.

use std::io;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

const VERSION: u8 = 2;
const STATUS: u8 = 101;
const FAILURE: u32 = 4;
/// Later codes belong to later versions, but ProFTPD sends them in version 3 too.
const LAST_KNOWN_STATUS: u32 = 8;
const LONGEST_PACKET: u32 = 1 << 20;

/// It ends when the server does. It fails with `InvalidData` if the server says anything else.
pub async fn relay(
    mut server: impl AsyncRead + Unpin,
    mut client: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    let mut is_first = true;
    loop {
        let length = server.read_u32().await?;
        if !(1..=LONGEST_PACKET).contains(&length) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut packet = vec![0; length as usize];
        server.read_exact(&mut packet).await?;
        if std::mem::take(&mut is_first) && packet[0] != VERSION {
            return Err(io::ErrorKind::InvalidData.into());
        }
        if packet[0] == STATUS
            && let Some(code) = packet.get_mut(5..9)
            && *code > LAST_KNOWN_STATUS.to_be_bytes()[..]
        {
            code.copy_from_slice(&FAILURE.to_be_bytes());
        }
        client.write_all(&[&length.to_be_bytes(), &packet[..]].concat()).await?;
    }
}
