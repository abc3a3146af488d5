//! The wire trace.

use std::fmt;
use std::sync::Arc;

/// What a line of the trace reports. It displays as curl's mark for it: `*`, `>` or `<`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceKind {
    /// A step of ours, such as dialling.
    Note,
    /// A command or header that we sent.
    Sent,
    /// A reply or header that we received.
    Received,
}

impl fmt::Display for TraceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "*",
            Self::Sent => ">",
            Self::Received => "<",
        })
    }
}

type Listener = dyn Fn(TraceKind, &str) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Tracer(pub(crate) Arc<Listener>);

impl fmt::Debug for Tracer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tracer")
    }
}
