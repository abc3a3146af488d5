//! A limit on servers that trickle.
//!
//! A browser that has left is noticed only when something is written to it. Without this limit, a
//! server that sends a page byte by byte would keep a connection of the gateway's for ever.

use std::time::Duration;

use anyget::{ByteStream, Context, Error, ErrorKind, Result};
use futures_util::stream;

use crate::reply::Reply;

/// How many idle timeouts may pass with nothing to send to the browser.
const IDLE_TIMEOUTS: u32 = 2;

/// The reply, if it begins in time. Each piece of its body must come in time too.
pub(crate) async fn watched(
    context: &Context,
    replying: impl Future<Output = Result<Reply>>,
) -> Result<Reply> {
    let Some(idle) = context.idle_timeout() else {
        return replying.await;
    };
    let limit = idle.saturating_mul(IDLE_TIMEOUTS);
    let mut reply = within(limit, replying).await?;
    reply.body =
        ByteStream::from_stream(stream::try_unfold(reply.body, move |mut body| async move {
            let chunk = within(limit, body.next_chunk()).await?;
            Ok(chunk.map(|chunk| (chunk, body)))
        }));
    Ok(reply)
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(limit, work).await.map_err(|_| {
        let message = format!(
            "the server sent too little to show in {} s",
            limit.as_secs_f64()
        );
        Error::new(ErrorKind::Timeout, message)
    })?
}
