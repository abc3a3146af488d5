//! A mock that passes requests to a real server, and keeps its replies.

use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, io};

use tokio::net::TcpStream;

use super::exchange::Recording;
use super::log::{ConnectionLog, Log};
use super::origin::Origin;
use super::relay::Relay;
use crate::server::{Client, Serve};
use crate::{Mock, Setup, lock};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// A relay to one real server, which makes a [`Recording`] of what that says.
///
/// If the server can't be reached, or its replies pass 64 MiB, the test fails.
///
/// ```no_run
/// # use anyget_testkit::{RecordingMock, Setup};
/// let relay = RecordingMock::relay_to("ftp://ftp.example", Setup::new())?;
/// // Let a client fetch `relay.url("/pub/a.txt")`.
/// std::fs::write("odd-server.txt", relay.recording().to_string())?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub type RecordingMock = Mock<Recorder>;

/// The protocol of a [`RecordingMock`].
pub struct Recorder {
    server: Origin,
    log: Arc<Mutex<Log>>,
}

impl Mock<Recorder> {
    /// Starts a relay to the scheme, host and port of the URL. It speaks no TLS.
    pub fn relay_to(url: &str, setup: Setup) -> io::Result<Self> {
        let server = Origin::parse(url)
            .map_err(|fault| io::Error::new(io::ErrorKind::InvalidInput, fault))?;
        let (scheme, log) = (server.scheme(), Arc::default());
        let site = Arc::new(Mutex::new(Recorder { server, log }));
        Ok(Self::serving(site, setup.without_tls()?, |_| {})?.with_scheme(scheme))
    }

    /// What the server has said so far. It waits up to two seconds for open connections to end.
    pub fn recording(&self) -> Recording {
        drop(self.server.shared.wait_while(|state| state.open > 0));
        let site = self.site();
        Recording {
            server: site.server.clone(),
            connections: lock(&site.log).connections.clone(),
        }
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recorder({})", self.server)
    }
}

impl Serve for Recorder {
    const SCHEME: &str = "relay";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let (server, log) = {
            let site = lock(site);
            (site.server.clone(), Arc::clone(&site.log))
        };
        let connecting = TcpStream::connect((server.bare_host(), server.port));
        let connected = tokio::time::timeout(CONNECT_TIMEOUT, connecting).await;
        match connected.unwrap_or_else(|late| Err(late.into())) {
            Ok(stream) => {
                let log = ConnectionLog::begin(log, &client.shared);
                Relay::new(&server, stream, client, log)?.run().await
            }
            Err(error) => {
                client.complain(format!("can't reach {server}: {error}"));
                Err(client.socket.reset())
            }
        }
    }
}
