//! Shares a session's sending half between the caller and the receiver of files.
//!
//! During a transfer only the receiver sends. What the caller does is held back until its end.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};

use anyget_core::{Result, SessionSide, SessionSink, SessionWriter, WindowSize, async_trait};
use tokio::sync::Notify;

/// How much memory the caller's input may take while it is held back. More waits its turn.
const MAX_HELD_INPUT: usize = 1024 * 1024;
/// How much input is sent between two looks at whether a transfer has begun.
const PIECE_SIZE: usize = 16 * 1024;
/// How many replies may wait for a sender that does not read. Later ones are dropped.
const MAX_UNSENT_REPLIES: usize = 1024;

/// A call of one of the writer's methods.
enum Call {
    Send(Vec<u8>),
    Resize(WindowSize),
    Binary(SessionSide, bool),
    Finish,
}

impl Call {
    fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Send(data) => data.len(),
                _ => 0,
            }
    }
}

#[derive(Default)]
struct State {
    is_transferring: bool,
    /// Whether the receiver has calls to make. The caller's must not overtake them.
    is_receiver_busy: bool,
    is_cancelled: bool,
    held: VecDeque<Call>,
    held_size: usize,
}

struct Shared {
    writer: tokio::sync::Mutex<SessionWriter>,
    state: Mutex<State>,
    room_made: Notify,
    cancelled: Notify,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn perform(&self, call: Call) -> Result<()> {
        let mut writer = self.writer.lock().await;
        match call {
            Call::Send(data) => writer.send(data).await,
            Call::Resize(size) => writer.resize(size).await,
            Call::Binary(side, on) => writer.request_binary(side, on).await,
            Call::Finish => writer.finish().await,
        }
    }
}

pub(super) fn share(writer: SessionWriter) -> (CallerSink, Replies) {
    let shared = Arc::new(Shared {
        writer: writer.into(),
        state: Mutex::default(),
        room_made: Notify::new(),
        cancelled: Notify::new(),
    });
    let replies = Replies {
        shared: Arc::clone(&shared),
        queue: VecDeque::new(),
        running: None,
    };
    (CallerSink(shared), replies)
}

/// The caller's share.
pub(super) struct CallerSink(Arc<Shared>);

impl CallerSink {
    async fn perform_or_hold(&self, call: Call) -> Result<()> {
        loop {
            {
                let mut state = self.0.state();
                if !state.is_transferring && !state.is_receiver_busy {
                    break;
                }
                if state.held_size < MAX_HELD_INPUT {
                    state.held_size += call.size();
                    state.held.push_back(call);
                    return Ok(());
                }
            }
            self.0.room_made.notified().await;
        }
        self.0.perform(call).await
    }
}

#[async_trait]
impl SessionSink for CallerSink {
    async fn send(&mut self, data: &[u8]) -> Result<()> {
        for piece in data.chunks(PIECE_SIZE) {
            self.perform_or_hold(Call::Send(piece.to_vec())).await?;
        }
        Ok(())
    }

    async fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.perform_or_hold(Call::Resize(size)).await
    }

    async fn finish(&mut self) -> Result<()> {
        self.perform_or_hold(Call::Finish).await
    }

    async fn request_binary(&mut self, side: SessionSide, on: bool) -> Result<()> {
        self.perform_or_hold(Call::Binary(side, on)).await
    }

    fn cancel_download(&mut self) {
        self.0.state().is_cancelled = true;
        self.0.cancelled.notify_one();
    }
}

/// The receiver's share. It never waits to send, since the server may be waiting for us to read.
pub(super) struct Replies {
    shared: Arc<Shared>,
    queue: VecDeque<Call>,
    running: Option<Pin<Box<dyn Future<Output = Result<()>> + Send>>>,
}

impl Replies {
    pub(super) fn begin_transfer(&mut self) {
        let mut state = self.shared.state();
        (state.is_transferring, state.is_cancelled) = (true, false);
    }

    pub(super) fn end_transfer(&mut self) {
        let mut state = self.shared.state();
        (state.is_transferring, state.is_receiver_busy) = (false, true);
    }

    pub(super) fn send(&mut self, reply: Vec<u8>) {
        if self.queue.len() < MAX_UNSENT_REPLIES {
            self.queue.push_back(Call::Send(reply));
        }
    }

    /// Asks the server to start or stop sending bytes as they are.
    pub(super) fn request_binary(&mut self, on: bool) {
        // An unsent request is out of date, and a server that never reads must not pile them up.
        self.queue.retain(|call| !matches!(call, Call::Binary(..)));
        self.queue.push_back(Call::Binary(SessionSide::Server, on));
    }

    /// Sends what can be sent without waiting.
    pub(super) async fn flush(&mut self) {
        poll_fn(|cx| {
            self.advance(cx);
            Poll::Ready(())
        })
        .await;
    }

    /// Goes on sending until the caller cancels a download.
    ///
    /// A cancel with no sender at work is passed over. Else repeating it would restart every wait.
    pub(super) async fn until_cancelled(&mut self, is_sender_at_work: bool) {
        let shared = Arc::clone(&self.shared);
        while !(std::mem::take(&mut shared.state().is_cancelled) && is_sender_at_work) {
            let sending = poll_fn(|cx| {
                self.advance(cx);
                Poll::<()>::Pending
            });
            tokio::select! {
                () = sending => {}
                () = shared.cancelled.notified() => {}
            }
        }
    }

    fn advance(&mut self, cx: &mut Context<'_>) {
        // A failure to send is left for the reader to report, after the server's last words.
        while (self.running.as_mut()).is_none_or(|call| call.as_mut().poll(cx).is_ready()) {
            self.running = None;
            let Some(call) = self.queue.pop_front().or_else(|| self.take_held()) else {
                return;
            };
            let shared = Arc::clone(&self.shared);
            self.running = Some(Box::pin(async move { shared.perform(call).await }));
        }
    }

    fn take_held(&self) -> Option<Call> {
        let mut state = self.shared.state();
        if state.is_transferring {
            return None;
        }
        let call = state.held.pop_front();
        state.held_size -= call.as_ref().map_or(0, Call::size);
        state.is_receiver_busy = call.is_some();
        self.shared.room_made.notify_one();
        call
    }
}

/// Once nothing reads the session, nothing would send what is held back.
impl Drop for Replies {
    fn drop(&mut self) {
        *self.shared.state() = State::default();
        self.shared.room_made.notify_one();
    }
}
