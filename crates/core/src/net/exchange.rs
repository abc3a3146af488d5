//! Running a request on a kept connection, and again on a new one if that has gone stale.

use super::pool::{Pool, PoolKey, Pooled};
use crate::{Context, Error, ErrorKind, Result, TraceKind};

/// One request of a handler that keeps its connections, for [`Pool::run`].
pub trait Exchange: Sync {
    /// A connection that is ready for requests.
    type Connection: Send + 'static;
    /// What the request gives, such as a [`Response`](crate::Response).
    type Output;

    /// Makes a new connection, and logs in.
    fn dial(&self) -> impl Future<Output = Result<Self::Connection>> + Send;

    /// Makes the request. It, or the body that it gives, [releases](Pooled::release) the
    /// connection after the closing reply.
    fn run(
        &self,
        connection: Pooled<Self::Connection>,
    ) -> impl Future<Output = Result<Self::Output>> + Send;

    /// Whether an idle connection with the right key can serve this request. By default it can.
    fn can_reuse(&self, idle: &Self::Connection) -> bool {
        let _ = idle;
        true
    }

    /// Whether this error of a reused connection may only mean that the server had dropped it.
    fn may_be_stale(&self, error: &Error) -> bool {
        matches!(error.kind(), ErrorKind::EmptyReply | ErrorKind::Broken)
    }
}

impl<T: Send + 'static> Pool<T> {
    /// Runs the exchange on an idle connection, or on a new one if there is none or it is stale.
    pub async fn run<E: Exchange<Connection = T>>(
        &self,
        key: &PoolKey,
        context: &Context,
        exchange: &E,
    ) -> Result<E::Output> {
        if let Some(idle) = self.take(key).filter(|idle| exchange.can_reuse(idle)) {
            let server = key.endpoint();
            let note = format!("reusing the connection to {server}");
            context.trace(TraceKind::Note, note);
            match exchange.run(self.lend(key, idle)).await {
                Err(error) if exchange.may_be_stale(&error) => {
                    context.trace(TraceKind::Note, "the kept connection has gone stale");
                }
                result => return result,
            }
        }
        let fresh = exchange.dial().await?;
        exchange.run(self.lend(key, fresh)).await
    }
}
