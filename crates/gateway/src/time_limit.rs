//! A limit on servers that trickle.
//!
//! A browser that has left is noticed only when something is written to it. Without this limit, a
//! server that sends a page byte by byte would keep a connection of the gateway's for ever.

use std::time::Duration;

use anyget::{ByteStream, Context, Error, ErrorKind, Result};
use futures_util::stream;
use tokio::time::{Instant, timeout};

/// How many idle timeouts may pass with nothing to send to the browser.
const IDLE_TIMEOUTS: u32 = 2;

/// How long a server may take in all. Time spent waiting for the gateway's own turn is not its.
#[derive(Clone, Copy)]
pub(crate) struct TimeLimit {
    limit: Option<Duration>,
    spent: Duration,
}

impl TimeLimit {
    pub(crate) fn new(context: &Context) -> Self {
        Self {
            limit: context
                .idle_timeout()
                .map(|idle| idle.saturating_mul(IDLE_TIMEOUTS)),
            spent: Duration::ZERO,
        }
    }

    /// Waits for the server, for as long as is left.
    pub(crate) async fn wait_for<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let Some(limit) = self.limit else {
            return work.await;
        };
        let start = Instant::now();
        let done = timeout(limit.saturating_sub(self.spent), work).await;
        self.spent += start.elapsed();
        done.map_err(|_| {
            let message = format!(
                "the server sent too little to show in {} s",
                limit.as_secs_f64()
            );
            Error::new(ErrorKind::Timeout, message)
        })?
    }

    /// Gives each piece of a body the whole time anew.
    pub(crate) fn for_each_piece(self, body: ByteStream) -> ByteStream {
        ByteStream::from_stream(stream::try_unfold(body, move |mut body| async move {
            let mut fresh = Self {
                spent: Duration::ZERO,
                ..self
            };
            let chunk = fresh.wait_for(body.next_chunk()).await?;
            Ok(chunk.map(|chunk| (chunk, body)))
        }))
    }
}
