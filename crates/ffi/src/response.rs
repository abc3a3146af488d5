//! What is behind a response's handle.

use std::ffi::c_int;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyget::save::Destination;
use anyget::text::Page;
use anyget::{
    Body, Bytes, Charset, Entry, EntryKind, Error, Form, Reading, Request, Result, attribute,
    blocking,
};

use crate::client::Shared;
use crate::codes::{ANYGET_LISTING, ANYGET_SESSION, ANYGET_STREAM};
use crate::facts::Facts;
use crate::guard::{c_path, lock, misuse};
use crate::session::Session;

/// An opened URL: a stream, a listing or a session.
#[derive(Debug)]
pub struct Response {
    pub(crate) shared: Arc<Shared>,
    pub(crate) state: Mutex<State>,
}

impl Response {
    pub(crate) fn open(shared: &Arc<Shared>, request: Request) -> Result<Self> {
        let (client, retry) = (shared.blocking()?, lock(&shared.options).retry());
        let response = client.open_with_retry(request.clone(), retry, |_, _| {})?;
        let kind = match response.body() {
            Body::Listing(_) => ANYGET_LISTING,
            Body::Session(_) => ANYGET_SESSION,
            _ => ANYGET_STREAM,
        };
        let state = State {
            client,
            request: response.request().cloned().unwrap_or(request),
            kind,
            metadata: Facts::of_metadata(response.metadata()),
            content: match kind {
                ANYGET_SESSION => Content::Session(Box::new(Session::start(response, shared)?)),
                _ => Content::Unread(Box::new(response)),
            },
            links: None,
            entry: None,
            failure: None,
        };
        Ok(Self {
            shared: Arc::clone(shared),
            state: Mutex::new(state),
        })
    }
}

#[derive(Debug)]
pub(crate) struct State {
    /// The one that opened it, with the options and the cancel handle of that time.
    client: blocking::Client,
    pub(crate) request: Request,
    pub(crate) kind: c_int,
    pub(crate) metadata: Facts,
    content: Content,
    /// An HTML page that has been made text, and how many of its links have been given out.
    links: Option<(Page, usize)>,
    entry: Option<Facts>,
    /// Kept so that reading on after a failure can't look like a proper end.
    failure: Option<Error>,
}

#[derive(Debug)]
enum Content {
    Unread(Box<blocking::Response>),
    Stream(blocking::ByteStream),
    Listing(blocking::Listing),
    Session(Box<Session>),
    /// It has been saved, or could not be made text.
    Gone,
}

impl State {
    /// Up to `size` bytes, and none only at the end.
    pub(crate) fn read(&mut self, size: usize) -> Result<Bytes> {
        if self.kind == ANYGET_LISTING {
            return Err(misuse("this is a listing").with_hint("use anyget_next_entry"));
        }
        self.reading(|content| match content {
            Content::Session(session) => session.read(size),
            Content::Stream(stream) => {
                let mut chunk = stream.next_chunk()?.unwrap_or_default();
                stream.unread(chunk.split_off(size.min(chunk.len())));
                Ok(chunk)
            }
            _ => Err(gone()),
        })
    }

    /// Moves to the next entry. `false` at the end.
    pub(crate) fn next_entry(&mut self) -> Result<bool> {
        self.entry = None;
        if let Content::Session(session) = &mut self.content {
            self.entry = session.next_ended_download();
            return Ok(self.entry.is_some());
        }
        let entry = match (self.kind, &mut self.links) {
            (_, Some((page, given))) => next_link(page, given),
            (ANYGET_LISTING, None) => self.reading(|content| match content {
                Content::Listing(listing) => listing.next_entry(),
                _ => Err(gone()),
            })?,
            // A text that is not HTML has no links.
            _ if !self.metadata.get(b"anchor").is_null() => None,
            _ => return Err(misuse("this is not a listing").with_hint("use anyget_read")),
        };
        self.entry = entry.as_ref().map(Facts::of_entry);
        Ok(self.entry.is_some())
    }

    pub(crate) fn entry(&self) -> Result<&Facts> {
        let none = || misuse("there is no entry").with_hint("call anyget_next_entry first");
        self.entry.as_ref().ok_or_else(none)
    }

    pub(crate) fn make_text(&mut self, shared: &Shared, columns: u16) -> Result<()> {
        let options = lock(&shared.options).clone();
        match self.kind {
            ANYGET_LISTING => return Err(misuse("a listing has entries, and no text")),
            ANYGET_SESSION => {
                let charset = options.charset.unwrap_or(Charset::UTF_8);
                self.session()?.convert_from(charset);
                return Ok(());
            }
            _ => {}
        }
        let reading = Reading::new()
            .with_form(Form::Readable)
            .with_width(columns.into())
            .with_charset(options.charset)
            .with_link_numbers(options.numbers_links);
        let response = self.take_unread()?;
        let document = self.client.read(response, &reading)?;
        let anchor = match (document.anchor(), document.missing_anchor()) {
            (Some(_), _) => "found",
            (None, Some(_)) => "missing",
            (None, None) => "none",
        };
        self.metadata.add("anchor", Some(anchor));
        (self.metadata).add("title", document.page().and_then(Page::title));
        self.links = document.page().map(|page| (page.clone(), 0));
        self.content = Content::Stream(document.into_stream());
        Ok(())
    }

    pub(crate) fn save(&mut self, shared: &Shared, path: &Path) -> Result<()> {
        if self.kind == ANYGET_SESSION {
            return Err(misuse("a session can't be saved"));
        }
        let destination = match path.is_dir() {
            true => Destination::folder(path),
            false => Destination::file(path),
        };
        let listener = lock(&shared.progress).save_listener();
        let options = lock(&shared.options).for_saving().with_progress(listener);
        let response = self.take_unread()?;
        let saved = self.client.save_response(response, destination, &options)?;
        self.metadata.add_exact("path", c_path(saved.path()));
        Ok(())
    }

    pub(crate) fn session(&mut self) -> Result<&mut Session> {
        match &mut self.content {
            Content::Session(session) => Ok(session),
            _ => Err(misuse("this is not a session")),
        }
    }

    /// Whether a read of the session would return at once.
    pub(crate) fn poll(&mut self, limit: std::time::Duration) -> Result<bool> {
        self.session()?;
        self.reading(|content| match content {
            Content::Session(session) => session.poll(limit),
            _ => Err(gone()),
        })
    }

    fn reading<T>(&mut self, read: impl FnOnce(&mut Content) -> Result<T>) -> Result<T> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.start_reading();
        read(&mut self.content).inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn start_reading(&mut self) {
        self.content = match std::mem::replace(&mut self.content, Content::Gone) {
            Content::Unread(response) => match response.into_body() {
                blocking::Body::Stream(stream) => Content::Stream(stream),
                blocking::Body::Listing(listing) => Content::Listing(listing),
                _ => Content::Gone,
            },
            started => started,
        };
    }

    fn take_unread(&mut self) -> Result<blocking::Response> {
        match std::mem::replace(&mut self.content, Content::Gone) {
            Content::Unread(response) => Ok(*response),
            started => {
                self.content = started;
                Err(gone())
            }
        }
    }
}

fn gone() -> Error {
    misuse("the content has been read, made text or saved already").with_hint("open it again")
}

/// The page's next link that has a URL, as an entry with the number that the text shows.
fn next_link(page: &Page, given: &mut usize) -> Option<Entry> {
    page.links()[*given..].iter().find_map(|link| {
        *given += 1;
        let kind = match link.is_search() {
            true => EntryKind::Search,
            false => EntryKind::Link,
        };
        let label: Vec<_> = page.text()[link.range()].split_whitespace().collect();
        let entry = Entry::new(kind, label.join(" ")).with_url(link.url()?);
        Some(entry.with_value(attribute::NUMBER, *given as u64))
    })
}
