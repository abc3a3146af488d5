//! Runs the machine over a connection.
//!
//! Both halves of a session write: one what is typed, the other our answers. They share a queue,
//! and the reader never waits for it to drain, since the server may be waiting for us to read.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{self, Poll, ready};

use anyget_core::{
    Connection, Context, Error, ErrorKind, Result, Session, SessionEvent, SessionSide, SessionSink,
    Source, TraceKind, WindowSize, async_trait, wait_for_server,
};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::machine::{Event, Machine, Traced};
use crate::wire::TooLong;

/// How many bytes are read, or queued by the caller, at a time.
const PIECE_SIZE: usize = 16 * 1024;

/// The most bytes that may wait for a server which asks questions and reads no answers.
const MAX_UNSENT: usize = 1024 * 1024;

pub(crate) fn start(
    transport: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    machine: Machine,
    context: &Context,
) -> Session {
    let state = Shared(Arc::new(Mutex::new(State {
        connection: Connection::new(transport, context),
        machine,
        writer_is_waiting: false,
        has_input: false,
    })));
    let reader = Reader {
        state: state.clone(),
        buffer: vec![0; PIECE_SIZE],
        context: context.clone(),
    };
    Session::new(reader, Writer(state))
}

#[derive(Clone)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct State {
    connection: Connection,
    machine: Machine,
    /// A socket wakes only the last task that tried to write, so the reader then leaves it alone.
    writer_is_waiting: bool,
    /// Whether the caller has sent anything.
    has_input: bool,
}

impl State {
    fn poll_drain(&mut self, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        self.trace();
        let outgoing = &mut self.machine.outgoing;
        while !outgoing.is_empty() {
            match ready!(Pin::new(&mut self.connection).poll_write(cx, outgoing)) {
                Ok(count @ 1..) => drop(outgoing.drain(..count)),
                failed => {
                    outgoing.clear();
                    return Poll::Ready(failed.and(Err(io::ErrorKind::WriteZero.into())));
                }
            }
        }
        Poll::Ready(Ok(()))
    }

    /// Sends what answers it can, and gives the machine what arrives. False at the end.
    fn poll_receive(
        &mut self,
        cx: &mut task::Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<Result<bool>> {
        self.send_answers(cx);
        let mut buffer = ReadBuf::new(buffer);
        match ready!(Pin::new(&mut self.connection).poll_read(cx, &mut buffer)) {
            // A server that closes with input unread always resets, so that is a proper end.
            Err(error) if error.kind() == io::ErrorKind::ConnectionReset && self.has_input => {}
            outcome => outcome?,
        }
        let received = self.machine.receive(buffer.filled());
        self.send_answers(cx);
        let failure = |kind, message| Err(Error::new(kind, message));
        Poll::Ready(match (received, buffer.filled()) {
            (Err(TooLong), _) => failure(
                ErrorKind::Limit,
                "the server sent a subnegotiation longer than 64 KiB",
            ),
            _ if self.machine.outgoing.len() > MAX_UNSENT => failure(
                ErrorKind::Limit,
                "the server has left 1 MiB of our answers unread",
            ),
            (_, []) if self.machine.is_inside_command() => failure(
                ErrorKind::CutShort,
                "the server closed in the middle of a command",
            ),
            (_, bytes) => Ok(!bytes.is_empty()),
        })
    }

    fn send_answers(&mut self, cx: &mut task::Context<'_>) {
        self.trace();
        if !self.writer_is_waiting {
            // A server that has stopped reading may still have output for us.
            let _ = self.poll_drain(cx);
        }
    }

    fn trace(&mut self) {
        let context = self.connection.context();
        for traced in self.machine.traced.drain(..) {
            match traced {
                Traced::Received(command) => context.trace(TraceKind::Received, command),
                Traced::Sent(command) => context.trace(TraceKind::Sent, command),
            }
        }
    }
}

struct Reader {
    state: Shared,
    buffer: Vec<u8>,
    context: Context,
}

impl Reader {
    async fn receive(&mut self) -> Result<bool> {
        let receiving = poll_fn(|cx| self.state.lock().poll_receive(cx, &mut self.buffer));
        let Some(limit) = self.context.session_idle_timeout() else {
            return receiving.await;
        };
        wait_for_server(limit, receiving).await.ok_or_else(|| {
            let message = format!(
                "timed out: the server was silent for {} s",
                limit.as_secs_f64()
            );
            Error::new(ErrorKind::Timeout, message)
        })?
    }
}

#[async_trait]
impl Source for Reader {
    type Item = SessionEvent;

    async fn next(&mut self) -> Result<Option<SessionEvent>> {
        loop {
            let event = self.state.lock().machine.events.pop_front();
            match event {
                Some(Event::Data(data)) => return Ok(Some(SessionEvent::Data(data.into()))),
                Some(Event::Echo(echo)) => return Ok(Some(SessionEvent::RemoteEcho(echo))),
                Some(Event::Negotiated(now)) => return Ok(Some(SessionEvent::Negotiated(now))),
                None if self.receive().await? => {}
                None => return Ok(None),
            }
        }
    }
}

/// The end of input is not passed on: a server takes a half-closed connection for a hang-up.
struct Writer(Shared);

impl Writer {
    async fn drain(&self) -> Result<()> {
        let _waiting = Waiting(&self.0);
        let draining = poll_fn(|cx| {
            let mut state = self.0.lock();
            let drained = state.poll_drain(cx);
            state.writer_is_waiting = drained.is_pending();
            drained
        });
        Ok(draining.await?)
    }
}

#[async_trait]
impl SessionSink for Writer {
    async fn send(&mut self, data: &[u8]) -> Result<()> {
        for piece in data.chunks(PIECE_SIZE) {
            {
                let mut state = self.0.lock();
                state.has_input = true;
                state.machine.send(piece);
            }
            self.drain().await?;
        }
        Ok(())
    }

    async fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.0.lock().machine.resize(size.columns(), size.rows());
        self.drain().await
    }

    async fn request_binary(&mut self, side: SessionSide, on: bool) -> Result<()> {
        self.0.lock().machine.request_binary(side, on);
        self.drain().await
    }
}

/// Gives the queue back to the reader if the writer is cancelled.
struct Waiting<'a>(&'a Shared);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.lock().writer_is_waiting = false;
    }
}
