//! The handler that the tests save from.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::{
    ByteStream, Bytes, Capability, Context, Entry, EntryKind, Error, ErrorKind, Handler, Listing,
    Metadata, Request, Response, Result, Source, Timestamp, Url, async_trait,
};

pub(super) const DATE: i64 = 1_322_656_496;
const CHUNK: usize = 10_000;

/// What happens to one request.
pub(super) enum Fault {
    Refuse(Error),
    /// The stream fails at this place in the resource.
    BreakAt(usize),
    /// The server reports a fault of its own at this place.
    ComplainAt(usize),
    /// The stream ends here as if it were whole.
    EndAt(usize),
    StallAt(usize),
    /// The stream starts here, whatever was asked.
    StartAt(usize),
    /// The content is this from now on.
    Replace(Vec<u8>),
}

#[derive(Default)]
pub(super) struct State {
    /// If empty, each URL's content is the URL.
    pub(super) content: Bytes,
    pub(super) etag: Option<String>,
    pub(super) modified: Option<i64>,
    pub(super) hides_size: bool,
    pub(super) name: Option<String>,
    pub(super) suggests_last_segment: bool,
    pub(super) converts: bool,
    pub(super) faults: VecDeque<Fault>,
    /// How long each chunk takes.
    pub(super) pace: Duration,
    pub(super) connection_limit: Option<usize>,
    /// The first byte that each request asked for.
    pub(super) asked: Vec<u64>,
    pub(super) most_at_once: usize,
    at_once: usize,
}

/// Serves `http:` with ranges, and `plain:` without. A path that ends in `/` is a listing in `plain:`.
#[derive(Clone)]
pub(super) struct Server(Arc<Mutex<State>>);

impl Server {
    pub(super) fn new(content: &[u8]) -> Self {
        Self(Arc::new(Mutex::new(State {
            content: Bytes::copy_from_slice(content),
            etag: Some("\"one\"".into()),
            modified: Some(DATE),
            ..State::default()
        })))
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub(super) fn plan(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state().faults.extend(faults);
    }

    pub(super) fn drop_validators(&self) {
        let mut state = self.state();
        (state.etag, state.modified) = (None, None);
    }

    pub(super) fn asked(&self) -> Vec<u64> {
        std::mem::take(&mut self.state().asked)
    }
}

pub(super) fn busy() -> Error {
    Error::new(ErrorKind::Unavailable, "too many connections").with_busy(true)
}

pub(super) fn broken() -> Error {
    Error::new(ErrorKind::Broken, "the connection broke")
}

#[async_trait]
impl Handler for Server {
    fn schemes(&self) -> &[&str] {
        &["http", "plain", "talk"]
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        matches!(
            (url.scheme(), capability),
            ("http", Capability::Range) | ("talk", Capability::Session)
        )
    }

    async fn open(&self, request: Request, _: &Context) -> Result<Response> {
        let (url, mut state) = (request.url(), self.state());
        let first = request.range().and_then(|range| range.first());
        state.asked.push(first.unwrap_or(0));
        if state.connection_limit.is_some_and(|n| state.at_once >= n) {
            return Err(busy());
        }
        if url.scheme() == "plain" && url.path().ends_with('/') {
            let entry = Entry::new(EntryKind::File, "a b").with_url(url.join("a%20b")?);
            let listing = Listing::from_entries([entry]);
            return Ok(Response::new(Metadata::new(url), listing));
        }
        let fault = state.faults.pop_front();
        match &fault {
            Some(Fault::Refuse(error)) => return Err(error.clone()),
            Some(Fault::Replace(content)) => state.content = content.clone().into(),
            _ => {}
        }
        let content = match state.content.is_empty() {
            true => url.to_string().into(),
            false => state.content.clone(),
        };
        let size = content.len() as u64;
        let position = match (&fault, request.range()) {
            (Some(Fault::StartAt(position)), _) => *position,
            (_, Some(range)) if !state.converts => range.within(size)?.start as usize,
            _ => 0,
        };
        let name = match state.suggests_last_segment {
            true => url
                .path()
                .rsplit('/')
                .next()
                .map(|name| name.replace("%20", " ")),
            false => state.name.clone(),
        };
        let metadata = Metadata::new(url)
            .with_size((!state.hides_size).then_some(size))
            .with_offset(position as u64)
            .with_etag(state.etag.clone())
            .with_modified(state.modified.and_then(Timestamp::from_unix))
            .with_name(name)
            .with_converted(state.converts);
        state.at_once += 1;
        state.most_at_once = state.most_at_once.max(state.at_once);
        let sending = Sending {
            server: self.clone(),
            content,
            position,
            fault,
            pace: state.pace,
        };
        Ok(Response::new(metadata, ByteStream::new(sending)))
    }
}

struct Sending {
    server: Server,
    content: Bytes,
    position: usize,
    fault: Option<Fault>,
    pace: Duration,
}

#[async_trait]
impl Source for Sending {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        if !self.pace.is_zero() {
            tokio::time::sleep(self.pace).await;
        }
        let end = match self.fault {
            Some(Fault::BreakAt(at) | Fault::EndAt(at) | Fault::StallAt(at)) => at,
            Some(Fault::ComplainAt(at)) => at,
            _ => self.content.len(),
        };
        match self.fault {
            _ if self.position < end => {}
            Some(Fault::BreakAt(_)) => return Err(broken()),
            Some(Fault::ComplainAt(_)) => return Err(Error::new(ErrorKind::Server, "a fault")),
            Some(Fault::StallAt(_)) => return std::future::pending().await,
            _ => return Ok(None),
        }
        let start = self.position;
        self.position = end.min(start + CHUNK);
        Ok(Some(self.content.slice(start..self.position)))
    }
}

impl Drop for Sending {
    fn drop(&mut self) {
        self.server.state().at_once -= 1;
    }
}
