//! Passing one of FTP's data connections on.

use std::future::pending;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, timeout_at};

use super::log::ConnectionLog;

/// How long the relay goes on reading after the client has gone. The server may still report a whole
/// transfer, and then the recording must hold all of its data.
pub(super) const DRAINING_TIME: Duration = Duration::from_secs(2);

/// Ends when the server has closed. What the client sends is not recorded.
pub(super) async fn relay(
    listener: TcpListener,
    server: SocketAddr,
    log: ConnectionLog,
) -> io::Result<()> {
    let (mut client, _) = listener.accept().await?;
    let mut server = TcpStream::connect(server).await?;
    let ((mut from_client, mut to_client), (mut from_server, mut to_server)) =
        (client.split(), server.split());
    let upward = async {
        let _ = tokio::io::copy(&mut from_client, &mut to_server).await;
        let _ = to_server.shutdown().await;
        pending().await
    };
    let downward = async {
        let (mut chunk, mut deadline) = (vec![0; 64 * 1024], None);
        loop {
            let length = match deadline {
                Some(deadline) if Instant::now() > deadline => return Ok(()),
                Some(deadline) => timeout_at(deadline, from_server.read(&mut chunk)).await??,
                None => from_server.read(&mut chunk).await?,
            };
            if length == 0 {
                return to_client.shutdown().await;
            }
            log.add_data(&chunk[..length]);
            if deadline.is_none() && to_client.write_all(&chunk[..length]).await.is_err() {
                deadline = Some(Instant::now() + DRAINING_TIME);
            }
        }
    };
    tokio::select! {
        outcome = upward => outcome,
        outcome = downward => outcome,
    }
}
