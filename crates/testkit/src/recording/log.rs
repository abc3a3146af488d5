//! Writing one connection's exchanges down, within a bound.

use std::sync::{Arc, Mutex};

use super::exchange::{Ending, Exchange};
use crate::lock;
use crate::server::Shared;
use crate::text::ftp_command;

const MAX_MIB: usize = 64;

/// What an exchange costs besides its bytes.
const EXCHANGE_OVERHEAD: usize = 100;

#[derive(Default)]
pub(super) struct Log {
    pub(super) connections: Vec<Vec<Exchange>>,
    size: usize,
}

/// A handle to one connection's exchanges.
#[derive(Clone)]
pub(super) struct ConnectionLog {
    all: Arc<Mutex<Log>>,
    shared: Arc<Shared>,
    index: usize,
}

impl ConnectionLog {
    pub(super) fn begin(all: Arc<Mutex<Log>>, shared: &Arc<Shared>) -> Self {
        let index = {
            let mut log = lock(&all);
            log.size += EXCHANGE_OVERHEAD;
            if log.size <= MAX_MIB << 20 {
                log.connections.push(vec![Exchange::default()]);
                log.connections.len() - 1
            } else {
                usize::MAX
            }
        };
        let shared = Arc::clone(shared);
        Self { all, shared, index }
    }

    pub(super) fn add_request(&self, request: Vec<u8>) {
        self.change(EXCHANGE_OVERHEAD + request.len(), |all| {
            all.push(Exchange {
                request,
                ..Exchange::default()
            });
        });
    }

    pub(super) fn add_reply(&self, bytes: &[u8]) {
        self.change(bytes.len(), |all| {
            if let Some(last) = all.last_mut() {
                last.reply.extend(bytes);
            }
        });
    }

    /// It belongs to the last transfer, which an `ABOR` may have followed.
    pub(super) fn add_data(&self, bytes: &[u8]) {
        self.change(bytes.len(), |all| {
            if let Some(transfer) = all
                .iter_mut()
                .rfind(|it| ftp_command(&it.request).0 != "ABOR")
            {
                transfer.data.extend(bytes);
            }
        });
    }

    pub(super) fn end(&self, ending: Ending) {
        self.change(0, |all| {
            if let Some(last) = all.last_mut() {
                last.ending = Some(ending);
            }
        });
    }

    /// Past the bound, a reply ends in a reset, so that its start never replays as the whole.
    fn change(&self, cost: usize, change: impl FnOnce(&mut Vec<Exchange>)) {
        let mut log = lock(&self.all);
        log.size = log.size.saturating_add(cost);
        let is_full = log.size > MAX_MIB << 20;
        let Some(exchanges) = log.connections.get_mut(self.index) else {
            return;
        };
        match exchanges.last_mut() {
            Some(last) if is_full => {
                (last.reply, last.data, last.ending) =
                    (Vec::new(), Vec::new(), Some(Ending::Reset));
                let complaint = format!("could not record all, as a recording holds {MAX_MIB} MiB");
                self.shared.state().complain(complaint);
            }
            _ => change(exchanges),
        }
    }
}
