//! Runs the machine over a session and a folder.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use anyget_core::{
    Bytes, Download, DownloadState, Error, ErrorKind, Negotiated, Result, SessionEvent,
    SessionOption, SessionReader, SessionSide, Source, async_trait, wait_for_server,
};
use tokio::time::Instant;

use super::batch::FileStep;
use super::file::{OfferedFile, abandoned};
use super::machine::{Machine, Step};
use super::sending::Replies;

/// The least time between two events of progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// The least wait for the server. A caller that comes back late has not yet seen what arrived.
const LEAST_WAIT: Duration = Duration::from_millis(20);

/// The events of a session, with its transfers taken out of the output.
pub(super) struct Driver {
    reader: SessionReader,
    replies: Replies,
    folder: PathBuf,
    max_size: Option<u64>,
    machine: Machine,
    /// Output that the machine has not taken yet.
    unread: Bytes,
    events: VecDeque<SessionEvent>,
    file: Option<OfferedFile>,
    next_progress: Instant,
    /// Whether the server sends bytes as they are, and has not been asked to stop.
    is_binary: bool,
    has_asked_for_binary: bool,
    /// How the session ended, which is told after the events that came before.
    end: Option<Result<()>>,
}

impl Driver {
    pub(super) fn new(
        reader: SessionReader,
        replies: Replies,
        folder: PathBuf,
        max_size: Option<u64>,
    ) -> Self {
        Self {
            is_binary: is_binary(reader.negotiated()),
            reader,
            replies,
            folder,
            max_size,
            machine: Machine::new(Instant::now()),
            unread: Bytes::new(),
            events: VecDeque::new(),
            file: None,
            next_progress: Instant::now(),
            has_asked_for_binary: false,
            end: None,
        }
    }

    fn next_step(&mut self) -> Option<Step> {
        let mut rest = &self.unread[..];
        self.machine.set_time(Instant::now());
        let step = self.machine.next(&mut rest);
        self.unread = self.unread.slice_ref(rest);
        step
    }

    async fn take(&mut self, step: Step) {
        match step {
            Step::Text(text) => self.events.push_back(SessionEvent::Data(text.into())),
            Step::Begin => {
                self.replies.begin_transfer();
                self.reader.set_counts_size(self.max_size.is_none());
                self.has_asked_for_binary = !self.is_binary;
                match self.is_binary {
                    true => self.machine.answer(true),
                    false => self.replies.request_binary(true),
                }
            }
            Step::Send(reply) => self.replies.send(reply),
            Step::File(step) => self.take_file_step(step).await,
            Step::Fail(error) => self.end_file(Err(error)),
            Step::End => {
                self.abandon_file();
                if std::mem::take(&mut self.has_asked_for_binary) {
                    self.is_binary = false;
                    self.replies.request_binary(false);
                }
                self.replies.end_transfer();
                self.reader.set_counts_size(true);
            }
        }
    }

    async fn take_file_step(&mut self, step: FileStep) {
        match (step, &mut self.file) {
            (FileStep::Open(offer), _) => {
                self.abandon_file();
                let file = self.file.insert(OfferedFile::new(offer, self.max_size));
                let opened = file.open(&self.folder).await;
                self.report(DownloadState::Started);
                self.machine.decide(opened.is_ok());
                if let Err(error) = opened {
                    self.end_file(Err(error));
                }
            }
            (FileStep::Write(data), Some(file)) => match file.write(&data).await {
                Ok(()) if Instant::now() < self.next_progress => {}
                Ok(()) => self.report(DownloadState::Advanced),
                Err(error) => self.machine.cancel(error),
            },
            // The sender hears of it only now, since it may delete a file that has arrived.
            (FileStep::Close, Some(file)) => {
                let saved = file.save().await;
                self.machine.decide(saved.is_ok());
                self.end_file(saved);
            }
            (_, None) => {}
        }
    }

    fn report(&mut self, state: DownloadState) {
        let download = match &self.file {
            Some(file) => file.report(state),
            None => Download::new(None, None, 0, state),
        };
        self.events.push_back(SessionEvent::Download(download));
        self.next_progress = Instant::now() + PROGRESS_INTERVAL;
    }

    fn end_file(&mut self, outcome: Result<PathBuf>) {
        self.report(outcome.map_or_else(DownloadState::Failed, DownloadState::Saved));
        self.file = None;
    }

    fn abandon_file(&mut self) {
        if self.file.is_some() {
            self.end_file(Err(abandoned()));
        }
    }

    /// Waits for the server, the clock or the caller, and tells the machine.
    async fn wait(&mut self) {
        let (reading, deadline) = (self.reader.next_event(), self.machine.deadline());
        let reading = async {
            let Some(deadline) = deadline else {
                return Some(reading.await);
            };
            let limit = deadline.saturating_duration_since(Instant::now());
            wait_for_server(limit.max(LEAST_WAIT), reading).await
        };
        let read = tokio::select! {
            biased;
            () = self.replies.until_cancelled(self.machine.is_sender_at_work()) => None,
            read = reading => Some(read),
        };
        self.machine.set_time(Instant::now());
        match read {
            None => {
                let error = Error::new(ErrorKind::CutShort, "the transfer was cancelled");
                self.machine.cancel(error.with_retryable(false));
            }
            Some(None) => self.machine.time_out(),
            Some(Some(Ok(Some(event)))) => self.receive(event),
            Some(Some(end)) => {
                self.machine.stop();
                self.end = Some(end.map(drop));
            }
        }
    }

    fn receive(&mut self, event: SessionEvent) {
        if let SessionEvent::Negotiated(negotiated) = &event {
            self.is_binary = is_binary(negotiated);
            if self.is_binary {
                self.machine.answer(true);
            }
        }
        match event {
            SessionEvent::Data(data) => self.unread = data,
            event => self.events.push_back(event),
        }
    }
}

fn is_binary(negotiated: &Negotiated) -> bool {
    negotiated.is_on(SessionSide::Server, SessionOption::Binary)
}

#[async_trait]
impl Source for Driver {
    type Item = SessionEvent;

    async fn next(&mut self) -> Result<Option<SessionEvent>> {
        loop {
            // Replies go out before an event does, since the caller may not read again for a while.
            while self.events.is_empty() || self.machine.has_steps() {
                let Some(step) = self.next_step() else { break };
                self.take(step).await;
            }
            self.replies.flush().await;
            if let Some(event) = self.events.pop_front() {
                return Ok(Some(event));
            }
            match self.end.take() {
                Some(end) => return end.map(|()| None),
                None => self.wait().await,
            }
        }
    }
}
