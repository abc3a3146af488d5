//! Ends a reply at its closing dot when the server keeps the connection open.
//!
//! A lone dot with more text after it is content, so the dot alone does not end a text. The
//! server's close does, or else its silence.

use std::time::Duration;

use anyget_core::{Connection, ErrorKind, Result, TraceKind, wait_for_server};

/// How long a server may be silent after a lone dot before the dot counts as the end. It is long
/// enough for a lost packet to be sent again.
pub(crate) const SILENCE_AFTER_DOT: Duration = Duration::from_secs(3);

/// The last bytes of a reply so far.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tail([u8; 4]);

impl Tail {
    /// A reply begins at the start of a line.
    pub(crate) const START: Self = Self([b'\n'; 4]);

    pub(crate) fn followed_by(self, bytes: &[u8]) -> Self {
        let last = &bytes[bytes.len().saturating_sub(self.0.len())..];
        last.iter()
            .fold(self, |Self([_, a, b, c]), &byte| Self([a, b, c, byte]))
    }

    /// Waits for more of the reply. False at its end.
    pub(crate) async fn fill(self, connection: &mut Connection) -> Result<bool> {
        if !self.0.ends_with(b"\n.\r\n") && !self.0.ends_with(b"\n.\n") {
            return connection.fill().await;
        }
        match wait_for_server(SILENCE_AFTER_DOT, connection.fill()).await {
            Some(Err(error)) if matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Broken) => {}
            Some(result) => return result,
            None => {}
        }
        let note = "nothing follows the lone dot, so it is taken as the end";
        connection.context().trace(TraceKind::Note, note);
        Ok(false)
    }
}
