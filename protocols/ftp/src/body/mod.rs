//! What a data connection becomes for the caller: bytes, text or entries.

mod download;

use anyget_core::{Bytes, Entry, Error, Pooled, Result, Source, Tap, async_trait};

pub(crate) use download::{Content, Download};

use crate::listing::Entries;
use crate::session::{Session, release};

/// The bytes of a download. At its end, the session goes back to the pool.
pub(crate) struct Chunks {
    download: Download,
    session: Option<Pooled<Session>>,
    tap: Tap,
}

impl Chunks {
    pub(crate) fn new(download: Download, session: Pooled<Session>, tap: Tap) -> Self {
        let session = Some(session);
        Self {
            download,
            session,
            tap,
        }
    }
}

#[async_trait]
impl Source for Chunks {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let Some(session) = &mut self.session else {
            return Ok(None);
        };
        let chunk = self.download.next(session).await;
        if let Some(session) = self.session.take_if(|_| !matches!(chunk, Ok(Some(_)))) {
            release(session);
        }
        if let Ok(Some(bytes)) = &chunk {
            self.tap.copy(bytes);
        }
        chunk
    }
}

/// Text with each CR LF of the wire turned into LF.
pub(crate) struct Text<S> {
    chunks: Option<S>,
    /// Whether the last chunk ended in a CR, which is held back until its next byte is known.
    holds_cr: bool,
}

impl<S> Text<S> {
    pub(crate) fn new(chunks: S) -> Self {
        Self {
            chunks: Some(chunks),
            holds_cr: false,
        }
    }
}

#[async_trait]
impl<S: Source<Item = Bytes>> Source for Text<S> {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let Some(chunks) = &mut self.chunks else {
            return Ok(None);
        };
        let Some(chunk) = chunks.next().await? else {
            self.chunks = None;
            return Ok(self.holds_cr.then(|| Bytes::from_static(b"\r")));
        };
        let mut text = Vec::with_capacity(chunk.len() + 1);
        for byte in chunk {
            if self.holds_cr && byte != b'\n' {
                text.push(b'\r');
            }
            self.holds_cr = byte == b'\r';
            if !self.holds_cr {
                text.push(byte);
            }
        }
        Ok(Some(text.into()))
    }
}

/// The entries of a folder as they arrive.
pub(crate) struct Folder {
    chunks: Option<Chunks>,
    entries: Entries,
    /// Why the listing broke off. It is given after the entries that came whole.
    failure: Option<Error>,
}

impl Folder {
    pub(crate) fn new(chunks: Chunks, entries: Entries) -> Self {
        Self {
            chunks: Some(chunks),
            entries,
            failure: None,
        }
    }
}

#[async_trait]
impl Source for Folder {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        loop {
            if let Some(entry) = self.entries.pop() {
                return Ok(Some(entry));
            }
            let Some(chunks) = &mut self.chunks else {
                self.failure.take().map_or(Ok(()), Err)?;
                return self.entries.check_for_refusal().map(|()| None);
            };
            match chunks.next().await {
                Ok(Some(chunk)) => self.failure = self.entries.push(&chunk).err(),
                Ok(None) => {
                    self.chunks = None;
                    self.entries.finish();
                }
                Err(error) => self.failure = Some(error),
            }
            if self.failure.is_some() {
                self.chunks = None;
                self.entries.cut();
            }
        }
    }
}
