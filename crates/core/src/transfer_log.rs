//! What happened while one request was served.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::{Metadata, Url};

tokio::task_local! {
    /// Dialling knows no request, so it finds the log here.
    static CURRENT: TransferLog;
}

/// Gathers the times, sizes and reply heads of the [request](crate::Request::with_log) that has it.
///
/// Clones share one record. It starts afresh each time the request is opened, as for a retry.
#[derive(Clone, Debug, Default)]
pub struct TransferLog(Arc<Mutex<Record>>);

#[derive(Debug, Default)]
struct Record {
    start: Option<Instant>,
    keeps_heads: bool,
    report: TransferReport,
}

/// What a [`TransferLog`] has gathered. Times count from when the request was opened, and are zero
/// for a step that did not happen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TransferReport {
    /// The last URL that was asked for, without its password.
    pub url: Option<Url>,
    /// What the last reply told, even if it was a redirect or an HTTP error.
    pub metadata: Option<Metadata>,
    /// The status line and headers of every HTTP reply, if the log [keeps](TransferLog::with_heads) them.
    pub heads: Vec<u8>,
    /// How many redirects were followed.
    pub redirects: u32,
    /// How many connections were made.
    pub connections: u32,
    /// The server or proxy that was dialled, or that an HTTP connection was kept to.
    pub peer: Option<SocketAddr>,
    /// The bytes of content that the server sent, before any decompression.
    pub downloaded: u64,
    /// When the last name had been looked up.
    pub lookup_time: Duration,
    /// When the last connection stood. For `https:` that may include the TLS handshake.
    pub connect_time: Duration,
    /// When the last TLS handshake ended.
    pub tls_time: Duration,
    /// When the last redirect was followed.
    pub redirect_time: Duration,
    /// When the last reply began.
    pub reply_time: Duration,
    /// When the report was taken.
    pub total_time: Duration,
}

impl TransferLog {
    /// An empty log.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the heads of HTTP's replies, spelled as they came. With a TLS server that has no
    /// HTTP/2, that costs a second handshake.
    #[must_use]
    pub fn with_heads(self, keeps_heads: bool) -> Self {
        self.with_record(|record| record.keeps_heads = keeps_heads);
        self
    }

    /// Whether the heads of HTTP's replies are kept.
    #[doc(hidden)]
    pub fn keeps_heads(&self) -> bool {
        self.with_record(|record| record.keeps_heads)
    }

    /// All that is known by now.
    pub fn report(&self) -> TransferReport {
        self.record(|report, total_time| TransferReport {
            total_time,
            ..report.clone()
        })
    }

    /// Empties the log and starts its clock.
    #[doc(hidden)]
    pub fn start(&self) {
        self.with_record(|record| {
            record.start = Some(Instant::now());
            record.report = TransferReport::default();
        });
    }

    /// Changes the report. `change` also gets the time since the start.
    #[doc(hidden)]
    pub fn record<T>(&self, change: impl FnOnce(&mut TransferReport, Duration) -> T) -> T {
        self.with_record(|record| {
            let elapsed = record.start.map(|start| start.elapsed());
            change(&mut record.report, elapsed.unwrap_or_default())
        })
    }

    /// Awaits some work, and records the connections that it makes.
    #[doc(hidden)]
    pub async fn watch<T>(&self, work: impl Future<Output = T>) -> T {
        CURRENT.scope(self.clone(), work).await
    }

    /// Changes the report of the log that watches this work, if one does.
    #[doc(hidden)]
    pub fn record_current(change: impl FnOnce(&mut TransferReport, Duration)) {
        let _ = CURRENT.try_with(|log| log.record(change));
    }

    pub(crate) fn is_watching() -> bool {
        CURRENT.try_with(|_| ()).is_ok()
    }

    fn with_record<T>(&self, work: impl FnOnce(&mut Record) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
