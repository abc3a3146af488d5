//! How a handler shows the server's own bytes to an archive.

use std::fmt;
use std::sync::Arc;

use crate::{MediaType, Request};

/// Takes a copy of the server's own bytes, where a response is made from them and differs from them.
///
/// A recorder puts one among a request's [options](Request::with_options). A handler that ignores
/// it is recorded all the same, as the stream or the entries that it gives. A handler that taps the
/// bytes behind a stream must also [replay](crate::Handler::replay) them.
///
/// ```
/// use anyget_core::{MediaType, Request, Tap};
///
/// # let request: Request = "finger://people.example/".parse()?;
/// let tap = Tap::start(&request, MediaType::TEXT);
/// // Then, for each line that is read to make an entry:
/// tap.copy(b"ann  Ann Example  tty1\r\n");
/// # Ok::<(), anyget_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Tap(Option<Arc<Listener>>);

type Listener = dyn Fn(Tapped<'_>) + Send + Sync;

/// What a [`Tap`] hears. Each start replaces all that came before it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Tapped<'a> {
    /// Bytes of this type follow. They end when the response's body does.
    Start(&'a MediaType),
    /// The payload of an HTTP reply follows, with any transfer coding undone.
    ///
    /// The heads are in the syntax of HTTP/1, end in an empty line, and hold no secret.
    HttpStart {
        /// The head of the request.
        request: &'a [u8],
        /// The head of the reply.
        reply: &'a [u8],
        /// The protocol as ALPN names it, such as `h2`.
        protocol: &'a str,
    },
    /// The next bytes.
    Bytes(&'a [u8]),
    /// The payload of the HTTP reply is whole.
    HttpEnd,
}

impl Tap {
    /// A tap for a recorder, which hears everything through `listener`.
    pub fn new(listener: impl Fn(Tapped<'_>) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Tells the request's tap that bytes of this type follow. Without one, the result does nothing.
    pub fn start(request: &Request, media_type: MediaType) -> Self {
        let tap = request.options::<Self>().cloned().unwrap_or_default();
        tap.tell(Tapped::Start(&media_type));
        tap
    }

    /// Passes on the next of the server's bytes.
    pub fn copy(&self, bytes: &[u8]) {
        self.tell(Tapped::Bytes(bytes));
    }

    /// Passes on any event.
    #[doc(hidden)]
    pub fn tell(&self, event: Tapped<'_>) {
        if let Some(listener) = &self.0 {
            listener(event);
        }
    }
}

impl fmt::Debug for Tap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tap").finish_non_exhaustive()
    }
}
