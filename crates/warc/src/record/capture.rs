//! Gathering one exchange while it runs.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget::{Entry, Handler, Request, Result, Tap, Tapped};

use super::records::{BodySource, Ending, Exchange};
use crate::description::{Description, entry_line};
use crate::format::Writer;

/// An exchange that goes into the archive when it is saved, or else when it is dropped.
pub(super) struct Capture(Arc<Shared>);

struct Shared {
    writer: Arc<Writer>,
    /// `None` once it has been saved.
    exchange: Mutex<Option<Exchange>>,
}

impl Capture {
    pub(super) fn new(writer: &Arc<Writer>, handler: &dyn Handler, request: &Request) -> Self {
        Self(Arc::new(Shared {
            writer: Arc::clone(writer),
            exchange: Mutex::new(Some(Exchange::new(writer, handler, request))),
        }))
    }

    pub(super) fn tap(&self) -> Tap {
        // A handler may keep its request, and that must not keep the archive open.
        let shared = Arc::downgrade(&self.0);
        Tap::new(move |event| {
            if let Some(shared) = shared.upgrade() {
                shared.change(|exchange| apply_tapped(exchange, event, &shared.writer));
            }
        })
    }

    pub(super) fn describe(&mut self, description: Option<Description>) {
        if let Some(exchange) = &mut *self.0.lock() {
            exchange.description = description;
        }
    }

    /// Takes bytes that are delivered. They count only if the handler taps no others.
    pub(super) fn add_chunk(&mut self, chunk: &[u8]) -> Result<()> {
        self.0.change(|exchange| match exchange.source {
            BodySource::Delivered => exchange.bytes.push(chunk),
            _ => Ok(()),
        });
        self.0.writer.check()
    }

    /// Takes an entry, or `None` at the end.
    pub(super) fn add_entry(&mut self, entry: Option<&Entry>, is_cut_now: bool) -> Result<()> {
        self.0.change(|exchange| {
            if let Some(Description::Listing {
                entries, is_cut, ..
            }) = &mut exchange.description
            {
                *entries += u64::from(entry.is_some());
                *is_cut = is_cut_now;
            }
            entry.map_or(Ok(()), |it| {
                exchange.entries.push(entry_line(it).as_bytes())
            })
        });
        self.0.writer.check()
    }

    /// Returns when the records are in the file.
    pub(super) async fn save(&mut self, ending: Ending) -> Result<()> {
        let exchange = self.0.lock().take();
        let records = exchange.map(|it| it.into_records(ending));
        let Some(records) = records.filter(|records| !records.is_empty()) else {
            return Ok(());
        };
        let writer = Arc::clone(&self.0.writer);
        match tokio::task::spawn_blocking(move || writer.append(&records)).await {
            Ok(outcome) => outcome,
            Err(error) => {
                self.0.writer.fail(error.into());
                self.0.writer.check()
            }
        }
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        if let Some(exchange) = self.0.lock().take() {
            // The writer keeps a failure for the next request, and for the end of the run.
            _ = (self.0.writer).append(&exchange.into_records(Ending::Dropped));
        }
    }
}

impl Shared {
    fn change(&self, change: impl FnOnce(&mut Exchange) -> io::Result<()>) {
        if let Some(Err(error)) = self.lock().as_mut().map(change) {
            self.writer.fail(error);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Exchange>> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn apply_tapped(exchange: &mut Exchange, event: Tapped<'_>, writer: &Writer) -> io::Result<()> {
    let source = match (event, &mut exchange.source) {
        (Tapped::Start(media_type), _) => BodySource::Tapped(media_type.clone()),
        (
            Tapped::HttpStart {
                request,
                reply,
                protocol,
            },
            _,
        ) => BodySource::Http {
            request: request.to_vec(),
            reply: reply.to_vec(),
            protocol: protocol.escape_default().to_string(),
            is_whole: false,
        },
        (Tapped::Bytes(bytes), BodySource::Tapped(_) | BodySource::Http { .. }) => {
            return exchange.bytes.push(bytes);
        }
        (Tapped::HttpEnd, BodySource::Http { is_whole, .. }) => {
            *is_whole = true;
            return Ok(());
        }
        _ => return Ok(()),
    };
    (exchange.source, exchange.bytes) = (source, writer.spool());
    Ok(())
}
