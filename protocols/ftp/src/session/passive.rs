//! Opening data connections: by EPSV (RFC 2428), or else by PASV.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyget_core::{Context, Error, ErrorKind, Host, Result, Route, TraceKind};
use suppaftp::tokio::TransferStream;
use suppaftp::{FtpError, FtpResult, Mode, Status};
use sync_wrapper::SyncFuture;
use tokio::net::TcpStream;

use super::{Answer, Ftp, Session};
use crate::control::{Channel, spell};
use crate::reply::Reply;

/// How long the first port that EPSV names may take, where PASV is there to fall back on.
const EPSV_PATIENCE: Duration = Duration::from_secs(2);

pub(crate) type DataStream = TransferStream<Channel>;

/// What to send over a data connection.
#[derive(Clone, Copy)]
pub(crate) enum Transfer<'a> {
    File {
        name: &'a [u8],
        offset: u64,
    },
    /// The answer to this command.
    Listing(&'a [u8]),
}

/// How a session gets its data connections.
pub(super) struct Passive {
    mode: Mode,
    /// Whether a data connection has been made this way.
    is_proven: bool,
    /// Whether the server reads no command while it transfers. Others may abort the transfer.
    server_is_serial: bool,
    dialler: Arc<Dialler>,
}

/// Dials ports of the machine that the control connection reached, and by the same way.
struct Dialler {
    context: Context,
    route: Route,
    peer: SocketAddr,
    is_impatient: AtomicBool,
}

impl Dialler {
    async fn dial(&self, port: u16) -> Result<TcpStream> {
        let route = self.context.route_beside(&self.route, self.peer, port)?;
        let dialling = self.context.dial(&route);
        if !self.is_impatient.load(Ordering::Relaxed) {
            return dialling.await;
        }
        let dead = |_| Error::new(ErrorKind::Connect, format!("port {port} does not answer"));
        tokio::time::timeout(EPSV_PATIENCE, dialling)
            .await
            .map_err(dead)?
    }

    fn is_ipv6(&self) -> bool {
        match self.route.proxy() {
            Some(_) => matches!(self.route.target().host(), Host::Ipv6(_)),
            None => self.peer.is_ipv6(),
        }
    }
}

/// Marks an error of the dialler on its way through suppaftp: the session has not suffered.
#[derive(Debug)]
struct DialFailure(Error);

impl std::fmt::Display for DialFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for DialFailure {}

impl Passive {
    pub(super) fn new(route: Route, peer: SocketAddr, epsv: bool, context: &Context) -> Self {
        let dialler = Dialler {
            context: context.clone(),
            route,
            peer,
            is_impatient: AtomicBool::new(false),
        };
        Self {
            mode: if epsv || dialler.is_ipv6() {
                Mode::ExtendedPassive
            } else {
                Mode::Passive
            },
            is_proven: false,
            server_is_serial: false,
            dialler: Arc::new(dialler),
        }
    }

    /// Has suppaftp dial through us. It would trust the address in a reply, and know no proxy.
    pub(super) fn install(&mut self, ftp: Ftp) -> Ftp {
        self.server_is_serial = ftp
            .get_welcome_msg()
            .is_some_and(|text| text.contains("(vsFTPd "));
        let dialler = Arc::clone(&self.dialler);
        ftp.passive_stream_builder(move |address| {
            let dialler = Arc::clone(&dialler);
            Box::pin(SyncFuture::new(async move {
                let marked =
                    |error| FtpError::ConnectionError(io::Error::other(DialFailure(error)));
                dialler.dial(address.port()).await.map_err(marked)
            }))
        })
    }

    pub(super) fn command(&self) -> &'static [u8] {
        match self.mode {
            Mode::ExtendedPassive => b"EPSV",
            _ => b"PASV",
        }
    }

    fn can_fall_back(&self) -> bool {
        self.mode == Mode::ExtendedPassive && !self.is_proven
    }
}

impl Session {
    /// Starts a transfer. A refusal is that of REST or of the transfer's own command.
    pub(crate) async fn open(&mut self, transfer: Transfer<'_>) -> Result<Answer<DataStream>> {
        loop {
            let outcome = self.request(transfer).await;
            let no_port = match dial_failure(&outcome) {
                Some(error) => error,
                None => match self.settle(outcome)? {
                    Err(reply)
                        if reply.code == 425 || self.wire.lock().was_at(self.passive.command()) =>
                    {
                        no_port(&reply)
                    }
                    answer => {
                        self.passive.is_proven |= answer.is_ok();
                        return Ok(answer);
                    }
                },
            };
            if !self.passive.can_fall_back() {
                self.is_sound = false;
                return Err(no_port);
            }
            self.context.trace(
                TraceKind::Note,
                format_args!("{}: trying PASV", no_port.message()),
            );
            self.passive.mode = Mode::Passive;
        }
    }

    /// Calls a port that was asked for ahead and is not needed after all, and hangs up.
    ///
    /// Small servers read no further command until that call has come.
    pub(crate) async fn release_port(&mut self) -> Result<()> {
        let command = self.passive.command();
        if self.is_sound
            && !self.passive.server_is_serial
            && self.has_foreseen(command)
            && let Some(port) = self.ask(command).await?.passive_port()
        {
            let _ = tokio::time::timeout(EPSV_PATIENCE, self.passive.dialler.dial(port)).await;
        }
        Ok(())
    }

    /// Whether the last refusal was that of REST.
    pub(crate) fn refused_restart(&self) -> bool {
        self.wire.lock().was_at(b"REST")
    }

    async fn request(&mut self, transfer: Transfer<'_>) -> FtpResult<DataStream> {
        let passive = &self.passive;
        let is_impatient = passive.can_fall_back() && !passive.dialler.is_ipv6();
        passive
            .dialler
            .is_impatient
            .store(is_impatient, Ordering::Relaxed);
        // A second transfer suggests a third, whose port can be asked for now at no cost.
        let asks_ahead = self.pipelines && passive.is_proven && passive.server_is_serial;
        self.wire.lock().behind_transfer = asks_ahead.then(|| passive.command());
        self.ftp.set_mode(passive.mode);
        match transfer {
            Transfer::File { name, offset } => {
                self.ftp
                    .resume_transfer(offset.try_into().unwrap_or(usize::MAX))
                    .await?;
                self.ftp.retr_as_stream(spell(name)).await
            }
            Transfer::Listing(command) => {
                let started = self
                    .ftp
                    .custom_data_command(spell(command), &[Status::AboutToSend]);
                Ok(started.await?.1)
            }
        }
    }
}

fn dial_failure<T>(outcome: &FtpResult<T>) -> Option<Error> {
    let Err(FtpError::ConnectionError(error)) = outcome else {
        return None;
    };
    let DialFailure(error) = error.get_ref()?.downcast_ref()?;
    Some(
        error
            .clone()
            .with_hint("a firewall may be blocking the ports for FTP's data"),
    )
}

fn no_port(reply: &Reply) -> Error {
    match reply.code {
        425 => reply.error(ErrorKind::Connect, "the data connection could not be made"),
        400.. => reply.error(ErrorKind::Server, "the server refuses passive mode"),
        _ => reply.error(ErrorKind::Protocol, "the server named no port for the data"),
    }
}
