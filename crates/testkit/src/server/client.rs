//! One client's connection, as a protocol sees it. The transcript and the faults happen here.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::time::{Instant, sleep_until};

use super::injector::{Channel, FaultInjector};
use super::shared::Shared;
use super::socket::{Socket, aborted};
use crate::Received;
use crate::text::{lines, without_line_end};

/// The most that one request may hold: 1 MiB. A client that sends more is hung up on.
pub(crate) const MAX_REQUEST: usize = 1024 * 1024;

pub(crate) struct Client {
    pub(crate) socket: Socket,
    pub(crate) shared: Arc<Shared>,
    pub(crate) number: u64,
    buffer: Vec<u8>,
    /// How many of the buffered bytes came at what time.
    arrivals: VecDeque<(usize, Instant)>,
    /// When the request that is being answered arrived.
    requested_at: Instant,
    injector: FaultInjector,
}

impl Client {
    pub(super) fn new(socket: Socket, shared: &Arc<Shared>, number: u64) -> Self {
        Self {
            socket,
            shared: Arc::clone(shared),
            number,
            buffer: Vec::new(),
            arrivals: VecDeque::new(),
            requested_at: Instant::now(),
            injector: FaultInjector::default(),
        }
    }

    pub(crate) async fn start_tls(&mut self) -> io::Result<()> {
        // What came in the clear must not pass for encrypted.
        self.take(self.buffer.len());
        self.socket.start_tls(&self.shared).await
    }

    pub(crate) fn buffered(&self) -> &[u8] {
        &self.buffer
    }

    /// Waits for more input. False at its end. Nothing is lost if this is cancelled.
    pub(crate) async fn fill(&mut self) -> io::Result<bool> {
        let before = self.buffer.len();
        if before > MAX_REQUEST {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let has_more = self.socket.read(&mut self.buffer).await?;
        if has_more {
            self.arrivals
                .push_back((self.buffer.len() - before, Instant::now()));
        }
        Ok(has_more)
    }

    pub(crate) fn take(&mut self, length: usize) -> Vec<u8> {
        let mut left = length;
        while left > 0
            && let Some((count, time)) = self.arrivals.pop_front()
        {
            self.requested_at = time;
            if count > left {
                self.arrivals.push_front((count - left, time));
            }
            left = left.saturating_sub(count);
        }
        self.buffer.drain(..length).collect()
    }

    /// The next message, whose length `measure` gives once it has all arrived. `None` at the end.
    pub(crate) async fn read_message(
        &mut self,
        measure: impl Fn(&[u8]) -> Option<usize>,
    ) -> io::Result<Option<Vec<u8>>> {
        loop {
            if let Some(length) = measure(&self.buffer).filter(|&end| end <= self.buffer.len()) {
                return Ok(Some(self.take(length)));
            }
            if !self.fill().await? {
                return Ok(None);
            }
        }
    }

    /// The next line with its ending, unrecorded.
    pub(crate) async fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        self.read_message(|bytes| Some(memchr::memchr(b'\n', bytes)? + 1))
            .await
    }

    /// The next command line that no fault has answered, without its ending.
    pub(crate) async fn next_command(&mut self) -> io::Result<Option<Vec<u8>>> {
        while let Some(line) = self.read_line().await? {
            if self.begin_request(Received::text_of(&line), &line).await? {
                return Ok(Some(without_line_end(&line).to_vec()));
            }
        }
        Ok(None)
    }

    /// Records a request. False if a fault has answered it, so that the protocol must not.
    pub(crate) async fn begin_request(&mut self, text: String, bytes: &[u8]) -> io::Result<bool> {
        self.injector.begin_reply(&text);
        self.record(text, bytes);
        self.injector.refresh(&self.shared);
        match self.injector.replacement() {
            Some(reply) => self.send(reply).await.map(|()| false),
            None => Ok(true),
        }
    }

    /// Records something that wants no reply.
    pub(crate) fn record(&self, text: String, bytes: &[u8]) {
        self.shared.record(Received::new(self.number, text, bytes));
    }

    /// Records what arrived and was never read as a request, since a test may want to see it.
    pub(super) fn record_rest(&mut self) {
        let rest = self.take(self.buffer.len());
        if !rest.is_empty() {
            self.record(Received::text_of(&rest), &rest);
        }
    }

    /// Makes the test fail when it next checks the mock.
    pub(crate) fn complain(&self, complaint: String) {
        self.shared.state().complaints.push(complaint);
    }

    pub(crate) async fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.injector.refresh(&self.shared);
        let rewording = self.injector.rewording();
        let bytes = rewording.as_deref().unwrap_or(bytes.as_ref());
        self.prepare(bytes, Channel::Main).await?;
        self.injector
            .send(&mut self.socket, bytes, Channel::Main)
            .await
    }

    pub(crate) async fn send_line(&mut self, line: impl AsRef<[u8]>) -> io::Result<()> {
        self.send([line.as_ref(), b"\r\n"].concat()).await
    }

    /// Sends on FTP's data connection. False if that broke and the control connection lives on.
    pub(crate) async fn send_data(&mut self, data: &mut Socket, bytes: &[u8]) -> io::Result<bool> {
        self.injector.refresh(&self.shared);
        self.prepare(bytes, Channel::Data).await?;
        let mut injector = std::mem::take(&mut self.injector);
        let takes_abort = injector.leaves_main_channel_open();
        let outcome = tokio::select! {
            biased;
            outcome = injector.send(data, bytes, Channel::Data) => outcome,
            true = self.receives_abort(), if takes_abort => Err(aborted()),
        };
        self.injector = injector;
        match outcome {
            Err(error) if self.injector.is_fatal => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }

    /// Waits for FTP's `ABOR`, and leaves it unread. False if none can come.
    async fn receives_abort(&mut self) -> bool {
        let is_abort = |line: &[u8]| {
            let signals = line.iter().take_while(|byte| !byte.is_ascii()).count();
            line[signals..].eq_ignore_ascii_case(b"ABOR")
        };
        while !lines(&self.buffer).any(is_abort) {
            if !matches!(self.fill().await, Ok(true)) {
                return false;
            }
        }
        true
    }

    async fn prepare(&mut self, bytes: &[u8], channel: Channel) -> io::Result<()> {
        self.shared
            .sent
            .fetch_add(bytes.len() as u64, Ordering::Relaxed);
        let Some(due) = self
            .injector
            .delay(channel)
            .and_then(|by| self.requested_at.checked_add(by))
        else {
            return Ok(());
        };
        // Reading on gives pipelined requests their true time of arrival.
        let mut is_open = true;
        while Instant::now() < due {
            tokio::select! {
                () = sleep_until(due) => {}
                more = self.fill(), if is_open && self.buffer.len() < MAX_REQUEST => is_open = more?,
            }
        }
        Ok(())
    }
}
