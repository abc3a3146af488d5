//! A layer between hyper and the socket, for three things that hyper has no setting for.
//!
//! - It reads nothing before the request is written. A script may reply without waiting, which
//!   hyper takes for a fault.
//! - It spells the names of headers as the caller did.
//! - It keeps the head of the reply as it came, since hyper drops a `Content-Length` that stands
//!   beside `Transfer-Encoding: identity`.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker, ready};

use hyper::header::HeaderValue;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::settings::MAX_HEAD_SIZE;

pub(super) struct Wire<T> {
    inner: T,
    handle: WireHandle,
    /// What is left to write of a request that was respelled.
    respelled: Vec<u8>,
    has_written: bool,
    reader: Option<Waker>,
}

/// The sender's handle on a [`Wire`], which hyper owns.
#[derive(Clone, Default)]
pub(super) struct WireHandle(Arc<Mutex<Exchange>>);

#[derive(Default)]
struct Exchange {
    spellings: Vec<String>,
    /// What has arrived, while a head is awaited.
    received: Option<Vec<u8>>,
}

impl WireHandle {
    /// Call this before each request.
    pub(super) fn start(&self, spellings: &[String]) {
        *self.lock() = Exchange {
            spellings: spellings.to_vec(),
            received: Some(Vec::new()),
        };
    }

    /// Call this when the head of the reply has come.
    pub(super) fn finish(&self) -> RawHead {
        RawHead(self.lock().received.take().unwrap_or_default())
    }

    fn lock(&self) -> MutexGuard<'_, Exchange> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The start of a reply: any interim heads, the final one, and perhaps some content.
pub(super) struct RawHead(Vec<u8>);

fn is_final_status(line: &[u8]) -> bool {
    line.starts_with(b"HTTP/") && line.get(b"HTTP/1.1 ".len()) != Some(&b'1')
}

impl RawHead {
    /// All up to the content. HTTP/0.9 has nothing before it.
    pub(super) fn into_heads(mut self) -> Vec<u8> {
        let (mut length, mut is_final) = (0, false);
        let has_head = self.0.trim_ascii_start().starts_with(b"HTTP/");
        for line in self.0.split_inclusive(|&byte| byte == b'\n') {
            length += line.len();
            is_final |= is_final_status(line);
            if is_final && matches!(line, b"\n" | b"\r\n") {
                break;
            }
        }
        self.0.truncate(if has_head { length } else { 0 });
        self.0
    }

    pub(super) fn content_length(&self) -> Option<HeaderValue> {
        let lines = self.0.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let head = lines.skip_while(|line| !is_final_status(line));
        head.take_while(|line| !line.is_empty()).find_map(|line| {
            let (name, value) = str::from_utf8(line).ok()?.split_once(':')?;
            let is_length = name.trim().eq_ignore_ascii_case("content-length");
            is_length.then(|| value.trim().parse().ok())?
        })
    }
}

impl<T> Wire<T> {
    pub(super) fn new(inner: T) -> (Self, WireHandle) {
        let handle = WireHandle::default();
        let wire = Self {
            inner,
            handle: handle.clone(),
            respelled: Vec::new(),
            has_written: false,
            reader: None,
        };
        (wire, handle)
    }
}

/// The head of a request, with the same length, and with these names in this case.
fn respell(head: &[u8], spellings: &[String]) -> Vec<u8> {
    let mut head = head.to_vec();
    for line in head.split_mut(|&byte| byte == b'\n').skip(1) {
        if let Some(name) = line.split_mut(|&byte| byte == b':').next()
            && let Some(spelling) =
                (spellings.iter()).find(|it| name.eq_ignore_ascii_case(it.as_bytes()))
        {
            name.copy_from_slice(spelling.as_bytes());
        }
    }
    head
}

impl<T: AsyncRead + Unpin> AsyncRead for Wire<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if !self.has_written {
            self.reader = Some(cx.waker().clone());
            return Poll::Pending;
        }
        let start = into.filled().len();
        ready!(Pin::new(&mut self.inner).poll_read(cx, into))?;
        if let Some(received) = &mut self.handle.lock().received
            && received.len() < MAX_HEAD_SIZE as usize
        {
            received.extend_from_slice(&into.filled()[start..]);
        }
        Poll::Ready(Ok(()))
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for Wire<T> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let this = self.get_mut();
        this.has_written = true;
        if let Some(reader) = this.reader.take() {
            reader.wake();
        }
        let spellings = std::mem::take(&mut this.handle.lock().spellings);
        if !spellings.is_empty() {
            this.respelled = respell(bytes, &spellings);
        }
        if this.respelled.is_empty() {
            return Pin::new(&mut this.inner).poll_write(cx, bytes);
        }
        let written = ready!(Pin::new(&mut this.inner).poll_write(cx, &this.respelled))?;
        this.respelled.drain(..written);
        Poll::Ready(Ok(written))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(cx)
    }
}
