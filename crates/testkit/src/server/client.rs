//! One client's connection, as a protocol sees it. The transcript and the faults happen here.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::time::{Instant, sleep_until};

use super::injector::{Channel, FaultInjector};
use super::shared::Shared;
use super::socket::Socket;
use crate::rule::{self, answer::Kind};
use crate::text::without_line_end;
use crate::{Answer, Received};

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
    pub(super) injector: FaultInjector,
    /// Whether the unread input belongs to a body, and so is no request.
    pub(crate) is_in_body: bool,
    can_send: fn(&Kind) -> bool,
    answer: Option<Answer>,
    /// The request being answered, if the mock is strict and no rule takes it.
    request_without_rule: Option<Received>,
}

impl Client {
    pub(super) fn new(
        socket: Socket,
        shared: &Arc<Shared>,
        number: u64,
        can_send: fn(&Kind) -> bool,
    ) -> Self {
        Self {
            socket,
            shared: Arc::clone(shared),
            number,
            buffer: Vec::new(),
            arrivals: VecDeque::new(),
            requested_at: Instant::now(),
            injector: FaultInjector::default(),
            is_in_body: false,
            can_send,
            answer: None,
            request_without_rule: None,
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

    /// The next command line that no fault or rule has answered, without its ending.
    pub(crate) async fn next_command(&mut self) -> io::Result<Option<Vec<u8>>> {
        while let Some(line) = self.read_line().await? {
            if self.begin_request(Received::text_of(&line), &line).await? {
                return Ok(Some(without_line_end(&line).to_vec()));
            }
        }
        Ok(None)
    }

    /// Records a request. False if a fault or a rule has answered it, so that the protocol must not.
    pub(crate) async fn begin_request(&mut self, text: String, bytes: &[u8]) -> io::Result<bool> {
        self.begin_reply(&text);
        self.dispatch(Received::new(self.number, text, bytes)).await
    }

    /// Lets the faults that are [`on`](crate::Fault::on) this request apply from now.
    pub(crate) fn begin_reply(&mut self, request: &str) {
        self.injector.begin_reply(request);
        self.injector.refresh(&self.shared);
    }

    pub(crate) fn has_replacement(&self) -> bool {
        self.injector.has_replacement()
    }

    /// The rest of [`begin_request`](Self::begin_request), once the request's body has come too.
    pub(crate) async fn dispatch(&mut self, request: Received) -> io::Result<bool> {
        let (mut rules, is_strict) = {
            let state = self.shared.state();
            (state.rules.clone(), state.is_strict)
        };
        rules.retain(|rule| rule.takes(&request));
        self.shared.record(request.clone());
        self.injector.refresh(&self.shared);
        let replacement = self.injector.replacement().map(Answer::from);
        let by_rule = || rules.iter().rev().find_map(|it| it.next_answer(&request));
        let answer = replacement.or_else(by_rule);
        self.request_without_rule = (is_strict && rules.is_empty()).then_some(request);
        self.answer = None;
        match answer {
            Some(Answer(Kind::Bytes(reply))) => return self.send(reply).await.map(|()| false),
            Some(answer) if !(self.can_send)(&answer.0) => {
                self.complain(format!(
                    "has a rule that replies with {answer:?}, which it can't send"
                ));
            }
            answer => self.answer = answer,
        }
        Ok(true)
    }

    /// A rule's reply to this request, which the protocol has to put into its own form.
    pub(crate) fn take_answer(&mut self) -> Option<Kind> {
        Some(self.answer.take()?.0)
    }

    /// Notes that the mock has nothing for this request, or that it changes something. A strict
    /// mock then wants a rule for it.
    pub(crate) fn note_unexpected(&mut self) {
        if let Some(request) = self.request_without_rule.take() {
            let rules = self.shared.state().rules.clone();
            self.complain(rule::unexpected(&request, &rules));
        }
    }

    /// Records something that wants no reply.
    pub(crate) fn record(&self, text: String, bytes: &[u8]) {
        self.shared.record(Received::new(self.number, text, bytes));
    }

    /// Records what arrived and was never read as a request, since a test may want to see it.
    pub(super) fn record_rest(&mut self) {
        let rest = self.take(self.buffer.len());
        if !rest.is_empty() && !self.is_in_body {
            self.record(Received::text_of(&rest), &rest);
        }
    }

    /// Makes the test fail when it next checks the mock.
    pub(crate) fn complain(&self, complaint: String) {
        self.shared.state().complain(complaint);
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

    /// Sends what is not yet the reply, so that no fault counts or rewords it.
    pub(crate) async fn send_interim(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.socket.write(bytes).await
    }

    pub(super) async fn prepare(&mut self, bytes: &[u8], channel: Channel) -> io::Result<()> {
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
