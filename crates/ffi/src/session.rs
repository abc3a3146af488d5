//! A session as bytes to read and send, which can be polled.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use anyget::text::Decoder;
use anyget::{Bytes, Charset, Download, DownloadState, Result, SessionEvent, WindowSize, blocking};

use crate::client::Shared;
use crate::facts::Facts;
use crate::guard::{c_text, lock};

/// How many ended downloads are kept for a caller that does not ask for them.
const MAX_ENDED_DOWNLOADS: usize = 10_000;

#[derive(Debug)]
pub(crate) struct Session {
    session: blocking::Session,
    shared: Arc<Shared>,
    ended_downloads: VecDeque<Facts>,
    unread: Bytes,
    has_ended: bool,
    conversion: Option<Conversion>,
}

/// Between the server's charset and the caller's UTF-8.
#[derive(Debug)]
struct Conversion {
    charset: Charset,
    output: Decoder,
    input: Decoder,
}

impl Session {
    pub(crate) fn start(response: blocking::Response, shared: &Arc<Shared>) -> Result<Self> {
        Ok(Self {
            session: match shared.zmodem_receiver() {
                Some(receiver) => response.into_session_with(receiver)?,
                None => response.into_session()?,
            },
            shared: Arc::clone(shared),
            ended_downloads: VecDeque::new(),
            unread: Bytes::new(),
            has_ended: false,
            conversion: None,
        })
    }

    pub(crate) fn convert_from(&mut self, charset: Charset) {
        if self.conversion.is_none() {
            let mut output = charset.decoder().for_terminal();
            self.unread = output.decode(&self.unread, false).into();
            self.conversion = Some(Conversion {
                charset,
                output,
                input: Charset::UTF_8.decoder(),
            });
        }
    }

    /// Whether a read would return at once. It waits this long at most for that to be so.
    pub(crate) fn poll(&mut self, limit: Duration) -> Result<bool> {
        let started = Instant::now();
        while !self.is_ready() {
            let left = limit.saturating_sub(started.elapsed());
            match self.session.next_event_within(left)? {
                Poll::Ready(event) => self.take(event),
                Poll::Pending => break,
            }
            // Events that bring no output must not keep the caller waiting.
            if left.is_zero() {
                break;
            }
        }
        Ok(self.is_ready())
    }

    /// Up to `size` bytes, and none only at the end.
    pub(crate) fn read(&mut self, size: usize) -> Result<Bytes> {
        while !self.is_ready() {
            let event = self.session.next_event()?;
            self.take(event);
        }
        Ok(self.unread.split_to(size.min(self.unread.len())))
    }

    pub(crate) fn send(&mut self, data: &[u8]) -> Result<()> {
        match &mut self.conversion {
            Some(Conversion { charset, input, .. }) => {
                (self.session).send(charset.encode(&input.decode(data, false)))
            }
            None => self.session.send(data),
        }
    }

    pub(crate) fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.session.resize(size)
    }

    pub(crate) fn is_remote_echo(&self) -> bool {
        self.session.is_remote_echo()
    }

    pub(crate) fn cancel_download(&mut self) {
        self.session.cancel_download();
    }

    pub(crate) fn next_ended_download(&mut self) -> Option<Facts> {
        self.ended_downloads.pop_front()
    }

    fn note(&mut self, download: &Download) {
        if let DownloadState::Started | DownloadState::Advanced = download.state() {
            let (progress, name) = (*lock(&self.shared.progress), download.name());
            let name = c_text(name.unwrap_or_default());
            return progress.report(&name, download.received(), download.size());
        }
        if self.ended_downloads.len() == MAX_ENDED_DOWNLOADS {
            self.ended_downloads.pop_front();
        }
        self.ended_downloads.push_back(Facts::of_download(download));
    }

    fn is_ready(&self) -> bool {
        self.has_ended || !self.unread.is_empty()
    }

    fn take(&mut self, event: Option<SessionEvent>) {
        self.has_ended = event.is_none();
        let data = match event {
            Some(SessionEvent::Data(data)) => data,
            Some(SessionEvent::Download(download)) => return self.note(&download),
            Some(_) => return,
            None => Bytes::new(),
        };
        self.unread = match &mut self.conversion {
            Some(conversion) => conversion.output.decode(&data, self.has_ended).into(),
            None => data,
        };
    }
}
