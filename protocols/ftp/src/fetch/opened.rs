//! A target whose content is ready to be read, and the response that it becomes.

use anyget_core::{Body, ByteStream, Listing, MediaType, Metadata, Pooled, Request, Response, Tap};

use crate::body::{Chunks, Download, Folder, Text};
use crate::listing::Entries;
use crate::session::{Session, release};

pub(crate) struct Opened {
    pub(super) metadata: Metadata,
    /// `None` if there is nothing to read.
    pub(super) download: Option<Download>,
    pub(super) form: Form,
}

/// What is to be made of the data.
pub(super) enum Form {
    Bytes,
    /// Text with this system's line ends.
    Text,
    Listing(Box<Entries>),
}

impl Opened {
    pub(crate) fn into_response(self, session: Pooled<Session>, request: &Request) -> Response {
        // A file is recorded as it is delivered.
        let tap = match self.form {
            Form::Listing(_) => Tap::start(request, MediaType::TEXT),
            _ => Tap::default(),
        };
        let Some(download) = self.download else {
            release(session);
            return match self.form {
                Form::Listing(_) => Response::new(self.metadata, Listing::empty()),
                _ => Response::new(self.metadata, ByteStream::empty()),
            };
        };
        let chunks = Chunks::new(download, session, tap);
        let body: Body = match self.form {
            Form::Bytes => ByteStream::new(chunks).into(),
            Form::Text => ByteStream::new(Text::new(chunks)).into(),
            Form::Listing(entries) => Listing::new(Folder::new(chunks, *entries)).into(),
        };
        Response::new(self.metadata, body)
    }
}
