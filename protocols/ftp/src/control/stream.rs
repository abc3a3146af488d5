//! Carries the control connection's bytes over a socket, under the idle timeout.

use std::io;
use std::pin::Pin;
use std::task::{self, Poll, ready};

use anyget_core::{Context, Result};
use bytes::{Buf, Bytes};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::dialogue::SharedDialogue;

const READ_SIZE: usize = 2048;

type IdleTimer = Pin<Box<dyn Future<Output = Result<()>> + Send>>;

/// The control connection as suppaftp sees it. Each write must be one whole command.
pub(crate) struct ControlStream<S> {
    pub(super) socket: S,
    dialogue: SharedDialogue,
    context: Context,
    /// The part of a reply that suppaftp has yet to read.
    reply: Bytes,
    /// Runs while we are waiting for the socket.
    idle_timer: Option<IdleTimer>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> ControlStream<S> {
    pub(crate) fn new(socket: S, dialogue: &SharedDialogue, context: &Context) -> Self {
        // What arrived before a TLS handshake is not authenticated.
        dialogue.lock().inbox.clear();
        Self {
            socket,
            dialogue: dialogue.clone(),
            context: context.clone(),
            reply: Bytes::new(),
            idle_timer: None,
        }
    }

    fn poll_reply(&mut self, cx: &mut task::Context<'_>) -> Poll<io::Result<Vec<u8>>> {
        let mut dialogue = self.dialogue.lock();
        loop {
            if let Some(reply) = dialogue.read()? {
                return Poll::Ready(Ok(reply));
            }
            let mut space = [0; READ_SIZE];
            let mut buffer = ReadBuf::new(&mut space);
            match ready!(Pin::new(&mut self.socket).poll_read(cx, &mut buffer)) {
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
                    return Poll::Ready(Err(error));
                }
                _ if buffer.filled().is_empty() => dialogue.close()?,
                _ => dialogue.inbox.extend_from_slice(buffer.filled()),
            }
            self.idle_timer = None;
        }
    }

    fn poll_send(&mut self, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        let outbox = &mut self.dialogue.lock().outbox;
        while !outbox.is_empty() {
            match ready!(Pin::new(&mut self.socket).poll_write(cx, outbox))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => outbox.advance(count),
            }
            self.idle_timer = None;
        }
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn unless_idle<T>(
        &mut self,
        cx: &mut task::Context<'_>,
        step: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        if step.is_pending() {
            let idle_timer = self.idle_timer.get_or_insert_with(|| {
                let context = self.context.clone();
                Box::pin(async move { context.unless_idle(std::future::pending()).await })
            });
            let silence = ready!(idle_timer.as_mut().poll(cx));
            self.idle_timer = None;
            silence?;
        }
        self.idle_timer = None;
        step
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncRead for ControlStream<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut task::Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.reply.is_empty() {
            let step = self.poll_reply(cx);
            self.reply = ready!(self.unless_idle(cx, step))?.into();
        }
        let count = self.reply.len().min(into.remaining());
        into.put_slice(&self.reply.split_to(count));
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncWrite for ControlStream<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut task::Context<'_>,
        command: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.dialogue.lock().write(command);
        Poll::Ready(Ok(command.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        let step = self.poll_send(cx);
        self.unless_idle(cx, step)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}
