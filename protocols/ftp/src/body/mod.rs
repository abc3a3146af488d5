//! What a data connection becomes for the caller: bytes, text or entries.

mod download;

use anyget_core::{Bytes, Entry, Error, Result, Source, async_trait};

pub(crate) use download::Download;

use crate::listing::Entries;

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
    download: Option<Download>,
    entries: Entries,
    if_empty: Option<Error>,
}

impl Folder {
    pub(crate) fn new(download: Download, entries: Entries, if_empty: Option<Error>) -> Self {
        Self {
            download: Some(download),
            entries,
            if_empty,
        }
    }
}

#[async_trait]
impl Source for Folder {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        loop {
            if let Some(entry) = self.entries.pop() {
                self.if_empty = None;
                return Ok(Some(entry));
            }
            let Some(download) = &mut self.download else {
                return self.if_empty.take().map_or(Ok(None), Err);
            };
            match download.next().await? {
                Some(chunk) => self.entries.push(&chunk)?,
                None => {
                    self.download = None;
                    self.entries.finish();
                }
            }
        }
    }
}
